"""Whether the notes of a group are tied to one another more often than chance would have it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

_PRIOR = 5


class Ties(NamedTuple):
    """Those that stay inside a group, and how many would if the group were drawn by lot."""

    found: float = 0
    expected: float = 0

    def ratio(self, otherwise: float = 1) -> float:
        """Near `otherwise` while there are too few to tell."""
        return (self.found + _PRIOR * otherwise) / (self.expected + _PRIOR)


def pooled(ties: Iterable[Ties]) -> Ties:
    return Ties(*map(sum, zip(*ties, strict=True)))


class LinkTies:
    """Links, taken both ways. A note with many is the likelier end of any one."""

    def __init__(self, outgoing: Sequence[set[int]], incoming: Sequence[set[int]]):
        self._near = [a | b for a, b in zip(outgoing, incoming, strict=True)]
        self._ends = sum(map(len, self._near))

    def within(self, group: Collection[int]) -> Ties:
        members, degrees = set(group), [len(self._near[note]) for note in group]
        found = sum(len(self._near[note] & members) for note in group)
        return Ties(found / 2, (sum(degrees) ** 2 - sum(d * d for d in degrees)) / (2 * self._ends or 1))


class WordTies:
    """Shared terms. Each term of a note is one tie, divided among the other notes that have it."""

    def __init__(self, terms: Sequence[Collection[str]]):
        self._terms, self._uses = terms, Counter(chain.from_iterable(terms))

    def within(self, group: Collection[int]) -> Ties:
        inside = Counter(term for note in group for term in self._terms[note] if self._uses[term] > 1)
        found = sum(n * (n - 1) / (self._uses[term] - 1) for term, n in inside.items())
        return Ties(found / 2, inside.total() * (len(group) - 1) / max(len(self._terms) - 1, 1) / 2)
