"""What a canvas or a base refers to, and which file of the vault that is."""

from typing import Literal, NamedTuple

from kg2rdf.base.paths import is_note
from kg2rdf.core.notes.names import Names

Kind = Literal["link", "path", "folder", "source"]


class MalformedFile(Exception):
    """A canvas or base that does not parse, or has the wrong structure."""

    def __init__(self, reason: str, line: int):
        super().__init__(reason, line)
        self.reason = reason
        self.line = line


class Reference(NamedTuple):
    name: str
    anchor: str
    """The heading, or `^block`, without its `#`."""
    line: int
    exact: bool = False
    """Whether `name` is a whole path from the root, rather than a name as a link has it."""
    kind: Kind = "link"
    """A filter compares with a `path` or a `folder`, and Dataview's FROM has a `source`. These are no links."""


def referred_to(reference: Reference, names: Names, source: str) -> str | None:
    """The path of the note or other file that a reference in the file at `source` means, if there is one."""
    if reference.kind == "folder":
        return None
    if not reference.exact:
        return names.resolve(reference.name, source).path or names.file(reference.name, source)
    from_root = "/" + reference.name.lstrip("/")
    return names.resolve(from_root).path if is_note(from_root) else names.file(from_root)
