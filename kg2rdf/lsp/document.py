"""A file's text as the editor has it, or would on opening it."""

from dataclasses import dataclass
from functools import cached_property

from kg2rdf.base.text import unix_lines
from kg2rdf.lsp.positions import BOM, Lines
from kg2rdf.lsp.slots import Frontmatter


@dataclass(eq=False)
class Document:
    path: str
    uri: str
    written: str
    encoding: str
    """The one in which positions count."""
    version: int | None = None
    """None unless it is open."""

    @cached_property
    def text(self) -> str:
        """As a note's reader has it. Every offset is one in this text."""
        return unix_lines(self.written.removeprefix(BOM))

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text, self.encoding, self.written.startswith(BOM))

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return Frontmatter(self.text)
