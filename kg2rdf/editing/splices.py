"""Replaces stretches of a text, keeping every line end as it is written."""

import bisect
import re
from collections.abc import Iterable
from typing import NamedTuple

LINE_END = re.compile(r"\r\n|\r|\n")


class UnsafeEdit(Exception):
    """An edit that cannot be made without changing more than was meant. Its text says why."""


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def apply(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep the order that they came in."""
    parts, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start < position:
            raise UnsafeEdit("Two edits overlap. Make the change by hand.")
        parts += [text[position:start], new]
        position = end
    return "".join([*parts, text[position:]])


def as_written(written: str, splices: Iterable[Splice]) -> list[Splice]:
    """Splices on `unix_lines(written)`, as splices on `written`. A new line ends as the one before it."""
    if "\r" not in written:
        return list(splices)
    ends = list(LINE_END.finditer(written))
    places, lost = [], [0]
    for match in ends:
        places.append(match.start() - lost[-1])
        lost.append(lost[-1] + len(match[0]) - 1)

    def placed(splice: Splice) -> Splice:
        first, last = bisect.bisect_left(places, splice.start), bisect.bisect_left(places, splice.end)
        text = splice.text.replace("\n", ends[max(first - 1, 0)][0])
        return Splice(splice.start + lost[first], splice.end + lost[last], text)

    return list(map(placed, splices))


def apply_as_written(written: str, splices: Iterable[Splice]) -> str:
    return apply(written, as_written(written, splices))
