"""The hunks of a unified diff, in time that grows with the text rather than with its square."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_LINES = re.compile(r"[^\n]*\n|[^\n]+").findall
_CONTEXT = 3
_FEW_LINES = 100


class _Block(NamedTuple):
    """Lines of the old text, counted from 0, and those that take their place."""

    start: int
    end: int
    new_start: int
    new_end: int


def _spliced(old: str, splices: Iterable[tuple[int, int, str]]) -> list[_Block]:
    """The lines that the splices touch. The last block may end one line past the text."""
    blocks: list[_Block] = []
    position = line = gained = 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        first = line + old.count("\n", position, start)
        position, line = end, first + old.count("\n", start, end)
        new_first = first + gained
        gained += text.count("\n") - (line - first)
        if blocks and first <= blocks[-1].end:
            first, _, new_first, _ = blocks.pop()
        blocks.append(_Block(first, line + 1, new_first, line + 1 + gained))
    return blocks


def _covers(blocks: Sequence[_Block], old: list[str], new: list[str]) -> bool:
    """Whether the two texts are the same outside these blocks."""
    at = new_at = 0
    for start, end, new_start, new_end in blocks:
        if not (at <= start <= min(end, len(old)) and new_at <= new_start <= min(new_end, len(new))):
            return False
        if old[at:start] != new[new_at:new_start]:
            return False
        at, new_at = end, new_end
    return old[at:] == new[new_at:]


def _matches(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of lines that stay, in order."""
    if max(len(old), len(new)) <= _FEW_LINES:  # difflib aligns as a reader would, but is quadratic
        for at, new_at, size in difflib.SequenceMatcher(None, old, new).get_matching_blocks():
            yield from zip(range(at, at + size), range(new_at, new_at + size), strict=True)
        return
    from rapidfuzz.distance import Levenshtein

    # A line that only one side has cannot stay, and most edits leave little to align without those.
    in_new = set(new)
    shared = {line: number for number, line in enumerate(dict.fromkeys(old)) if line in in_new}
    places, new_places = ([at for at, line in enumerate(lines) if line in shared] for lines in (old, new))
    numbers, new_numbers = [shared[old[at]] for at in places], [shared[new[at]] for at in new_places]
    # With a hint it searches a band that it widens as needed, and not the whole square.
    for run in Levenshtein.editops(numbers, new_numbers, score_hint=64).as_matching_blocks():
        yield from zip(places[run.a : run.a + run.size], new_places[run.b : run.b + run.size], strict=True)


def _changes(block: _Block, old: list[str], new: list[str]) -> Iterator[_Block]:
    """The parts of a block that differ."""
    start, new_start = block.start, block.new_start
    lines, new_lines = old[start : block.end], new[new_start : block.new_end]
    at = new_at = 0
    for same, new_same in (*_matches(lines, new_lines), (len(lines), len(new_lines))):
        if at < same or new_at < new_same:
            yield _Block(start + at, start + same, new_start + new_at, new_start + new_same)
        at, new_at = same + 1, new_same + 1


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _hunk(changes: list[_Block], old: list[str], new: list[str]) -> Iterator[str]:
    first, last = changes[0], changes[-1]
    above, below = min(_CONTEXT, first.start), min(_CONTEXT, len(old) - last.end)
    at, stop = first.start - above, last.end + below
    yield f"@@ -{_range(at, stop)} +{_range(first.new_start - above, last.new_end + below)} @@\n"
    for start, end, new_start, new_end in changes:
        for sign, lines in ((" ", old[at:start]), ("-", old[start:end]), ("+", new[new_start:new_end])):
            yield from (sign + line for line in lines)
        at = end
    yield from (" " + line for line in old[at:stop])


def hunks(old_text: str, new_text: str, splices: Iterable[tuple[int, int, str]] = ()) -> str:
    """Only the lines that `splices` touch are compared, unless those are not all that differ."""
    old, new = _LINES(old_text), _LINES(new_text)
    if not _covers(blocks := _spliced(old_text, splices), old, new):
        blocks = [_Block(0, len(old), 0, len(new))]
    groups: list[list[_Block]] = []
    for change in (change for block in blocks for change in _changes(block, old, new)):
        if groups and change.start - groups[-1][-1].end <= 2 * _CONTEXT:
            groups[-1].append(change)
        else:
            groups.append([change])
    lines = (line for group in groups for line in _hunk(group, old, new))
    return "".join(line if line[-1] == "\n" else line + "\n\\ No newline at end of file\n" for line in lines)
