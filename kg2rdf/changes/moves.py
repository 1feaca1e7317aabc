"""Which note of one revision is which of another. Swapping the two gives the same pairs."""

import posixpath
from collections.abc import Callable, Hashable, Iterable

from kg2rdf.base.grouping import grouped, sole_pairs
from kg2rdf.changes.versions import Version

_LEAST_SHARED = 0.5
_MOST_HOLDERS = 20  # a line that more notes have is a template's, and suggests no pair


def _identifier(version: Version, path: str) -> str | None:
    note = version.iris.names.notes[path]
    return note.id or note.declared or note.imported or None


def _name(version: Version, path: str) -> str:
    return posixpath.basename(path)


def _lines(version: Version, path: str) -> frozenset[str]:
    return frozenset(map(str.strip, version.lone_texts.get(path, "").splitlines())) - {"", "---"}


_SIGNS: tuple[Callable[[Version, str], Hashable], ...] = (
    _identifier,
    lambda version, path: (_name(version, path), _lines(version, path)),
    _lines,
    _name,
)
"""Surest first. One counts only where a single note on each side has it."""


def _sole_best(scores: Iterable[tuple[str, tuple[float, str]]]) -> dict[str, str]:
    ranked = {path: sorted(options, reverse=True) for path, options in grouped(scores).items()}
    return {path: best[0][1] for path, best in ranked.items() if not best[1:] or best[0][0] > best[1][0]}


def _alike(before: Version, after: Version, gone: set[str], come: set[str]) -> dict[str, str]:
    """Notes that share half their text, and that are each other's best match."""
    old, new = {p: _lines(before, p) for p in gone}, {p: _lines(after, p) for p in come}
    had, has = (grouped((line, path) for path in side for line in side[path]) for side in (old, new))
    rare = (line for line in had.keys() & has.keys() if len(had[line]) + len(has[line]) <= _MOST_HOLDERS)
    scores = {}
    for one, other in {(one, other) for line in rare for one in had[line] for other in has[line]}:
        shared, *sizes = (sum(map(len, lines)) for lines in (old[one] & new[other], old[one], new[other]))
        are_two = _identifier(before, one) and _identifier(after, other)
        if not are_two and shared >= _LEAST_SHARED * max(sizes):
            scores[one, other] = shared / max(sizes)
    forward = _sole_best((one, (score, other)) for (one, other), score in scores.items())
    backward = _sole_best((other, (score, one)) for (one, other), score in scores.items())
    return {one: other for one, other in forward.items() if backward.get(other) == one}


def paired(before: Version, after: Version) -> dict[str, str]:
    """The later path of each note that is in both, by its earlier path."""
    old, new = before.iris.names.notes.keys(), after.iris.names.notes.keys()
    pairs, gone, come = {path: path for path in old & new}, old - new, new - old
    for sign in _SIGNS:
        pairs |= sole_pairs(((sign(before, p), p) for p in gone), ((sign(after, p), p) for p in come))
        gone, come = gone - pairs.keys(), come - set(pairs.values())
    return pairs | _alike(before, after, gone, come)
