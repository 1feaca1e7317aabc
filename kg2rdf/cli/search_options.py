"""The options that the commands of search share."""

from pathlib import Path
from typing import Annotated

import typer

DbOption = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="Keep the index here, not in the cache folder.")
]
SemanticOption = Annotated[
    bool, typer.Option("--semantic", help="Also match by meaning. Needs the extra kg2rdf[semantic].")
]
TagsOption = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only notes with this tag, or one below it. Repeat for both."),
]
TypeOption = Annotated[str | None, typer.Option("--type", metavar="TYPE", help="Only notes of this type.")]
