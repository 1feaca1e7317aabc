"""The arguments that several tools share, and the check that keeps a path where it belongs."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import real_path_inside

Note = Annotated[str, Field(description="A note's id, path, file name, title or alias.")]
Edge = Annotated[str, Field(description="An edge type, such as part_of. get_vocabulary lists them.")]
Limit = Annotated[int, Field(ge=1, le=200, description="The most items to return in a list.")]
Offset = Annotated[int, Field(ge=0, description="How many items to skip, for the next page.")]
Paths = Annotated[tuple[str, ...], Field(description="Only these notes or folders, from the vault's root.")]
DryRun = Annotated[bool, Field(description="Return the diff and write nothing.")]


def under(root: Path, path: str) -> Path:
    """`path`, taken from `root`. An assistant can be talked into asking for anything, so it may not lead out."""
    if (real := real_path_inside(root, path)) is None:
        raise Kg2rdfError(
            f'"{path}" lies outside {root}, which is all that this server reads. Give a path in it.'
        )
    return real
