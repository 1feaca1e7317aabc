"""Between offsets in a text and the protocol's positions."""

import bisect
import re
from typing import NamedTuple

from lsprotocol import types

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.editing.splices import LINE_END

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
BOM = "\ufeff"


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self.end


def require_plain_line_ends(path: str, written: str) -> None:
    """The protocol ends a line at a lone carriage return, and Neovim and Helix do not, so no position is safe."""
    if lone := re.search(r"\r(?!\n)", written):
        message = (
            "A carriage return stands alone here, and editors disagree on whether it ends a line. "
            "Remove it, or save and make the change with the `kg2rdf` command."
        )
        raise Kg2rdfError(message, path, written.count("\n", 0, lone.start()) + 1)


class Lines:
    """`text` has no byte order mark. With `has_bom`, the editor's has one, and counts it as a character."""

    def __init__(self, text: str, encoding: str, has_bom: bool = False):
        self.text = text
        self._codec, self._unit = _UNITS[encoding]
        self._bom = self._length(BOM) * has_bom
        # Not pygls's document, which also ends a line at a form feed or U+2028, where no editor does.
        ends = [end.span() for end in LINE_END.finditer(text)]
        self._starts = [0, *(after for _, after in ends)]
        self._ends = [*(before for before, _ in ends), len(text)]

    def _length(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def line(self, number: int) -> Span:
        """Of the line with this number, from 1 as in a finding, less its end. Past the last, it is the last."""
        index = min(max(number, 1), len(self._starts)) - 1
        return Span(self._starts[index], self._ends[index])

    def number(self, offset: int) -> int:
        return bisect.bisect(self._starts, offset)

    def position(self, offset: int) -> types.Position:
        line = self.number(offset) - 1
        return types.Position(
            line, self._length(self.text[self._starts[line] : offset]) + self._bom * (not line)
        )

    def range(self, span: tuple[int, int]) -> types.Range:
        return types.Range(*map(self.position, span))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line means that end, and one inside a character its start."""
        if position.line >= len(self._starts):
            return len(self.text)
        start, end = self.line(position.line + 1)
        units = position.character - self._bom * (not position.line)
        offsets = range(start + 1, end + 1)
        return start + bisect.bisect(offsets, units, key=lambda offset: self._length(self.text[start:offset]))
