"""A string of a JSON or YAML file, and where each of its characters is written."""

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property

_UNITS = {
    '"': re.compile(r"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|x..|u....|U........|.)|\S", re.DOTALL),
    "'": re.compile(r"''|\S"),
}
_NOT_SPACE = re.compile(r"\S")
_SPACE_ESCAPE = re.compile(r"\\[\stnrvfNLP_]").fullmatch


def _is_space(unit: str) -> bool:
    return bool(_SPACE_ESCAPE(unit)) or (len(unit) in (4, 6, 10) and chr(int(unit[2:], 16)).isspace())


@dataclass(frozen=True)
class WrittenString:
    value: str
    text: str = field(repr=False)
    """The whole file."""
    start: int
    """Where the value starts in the file, after any quote or block header."""
    style: str = '"'
    """Its quote or block indicator, or empty."""

    @cached_property
    def _places(self) -> dict[int, tuple[int, int]]:
        # Folding and indenting move only white space, so the other characters pair off in order.
        found = _UNITS.get(self.style, _NOT_SPACE).finditer(self.text, self.start)
        units = (unit.span() for unit in found if not _is_space(unit[0]))
        return dict(zip((char.start() for char in _NOT_SPACE.finditer(self.value)), units, strict=False))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `value[start:end]` is written. It has no space at its ends, and is empty only at 0."""
        nowhere = (self.start, self.start)
        return self._places.get(start, nowhere)[0], self._places.get(end - 1, nowhere)[1]


class LineFinder:
    """The line of each position in a text."""

    def __init__(self, text: str):
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def __call__(self, position: int) -> int:
        return bisect.bisect_right(self.starts, position)
