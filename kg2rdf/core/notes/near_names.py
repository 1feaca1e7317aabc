"""Finds the notes whose name, title or alias is most like a name that means none."""

import bisect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from kg2rdf.base.errors import nearest

_COMPARE_ALL = 5000
CUTOFF = 75
"""How alike, out of 100, a name has to be for a finding to suggest it."""


def _ends(spelling: str) -> tuple[tuple[str, str], ...]:
    return (spelling[:2], ""), ("", spelling[-2:])


class NearNames:
    def __init__(self, indexes: Sequence[Mapping[str, list[str]]]):
        """Each index has paths by a folded spelling. The first to have a spelling says which note it means."""
        self._indexes = indexes
        self._spellings = sorted(set[str]().union(*indexes))
        self._by_end: dict[tuple[str, str], list[str]] = {}

    def _path(self, spelling: str) -> str | None:
        return next((min(index[spelling]) for index in self._indexes if spelling in index), None)

    def _choices(self, wanted: str) -> Collection[str]:
        if len(self._spellings) <= _COMPARE_ALL:
            return self._spellings
        if not self._by_end:
            for spelling in self._spellings:
                for end in _ends(spelling):
                    self._by_end.setdefault(end, []).append(spelling)
        # A slip seldom changes both ends of a name.
        return [spelling for end in _ends(wanted) for spelling in self._by_end.get(end, ())]

    def nearest(self, wanted: str, limit: int, cutoff: int) -> list[str]:
        found = nearest(wanted, self._choices(wanted), limit * 6, cutoff)
        return list(dict.fromkeys(filter(None, map(self._path, found))))[:limit]

    def revise(self, spellings: Collection[str]) -> Callable[[Iterable[str]], bool]:
        """Follow the indexes in these. Returns a test of whether a suggestion for one of some names may differ."""
        compared_all = len(self._spellings) <= _COMPARE_ALL
        for spelling in spellings:
            by_end = [self._by_end.setdefault(end, []) for end in _ends(spelling)] if self._by_end else []
            for listed in (self._spellings, *by_end):
                start, end = bisect.bisect_left(listed, spelling), bisect.bisect_right(listed, spelling)
                listed[start:end] = [spelling] if self._path(spelling) else []
        if compared_all != (len(self._spellings) <= _COMPARE_ALL):
            return lambda names: True
        return lambda names: any(nearest(name, spellings, 1, CUTOFF) for name in names)
