"""The notes along a chain of deprecated_by pointers, as many of them as a report can list."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.chains import Chains

# Every note on a chain is a conflict that lists the rest of the chain, so a whole report grows with the square.
MOST_POINTERS = 20_000
ALWAYS_WHOLE = 10


class Abridged(NamedTuple):
    hops: list[str]
    """The first note, its successor and the head."""
    omitted: int
    involved: list[str]
    """The hops, and if none of them was asked about, the first omitted note that was."""


class Successions:
    def __init__(self, successors: Mapping[str, str], asked_about: Callable[[str], bool]):
        self._successors, self._asked_about = successors, asked_about
        self._to_head = Chains(successors.get)
        self._to_asked = Chains(lambda note: None if asked_about(note) else successors.get(note))

    @cached_property
    def _are_too_long(self) -> bool:
        return sum(end.steps for end in map(self._to_head.end, self._successors) if end) > MOST_POINTERS

    def abridged(self, first: str, head: str) -> Abridged | None:
        """None if the chain is to be listed whole."""
        end = self._to_head.end(first)
        if not (end and end.last == head and end.steps >= ALWAYS_WHOLE and self._are_too_long):
            return None
        hops, asked = [first, self._successors[first], head], self._to_asked.end(first)
        between = [asked.last] if asked and not any(map(self._asked_about, hops)) else []
        return Abridged(hops, end.steps - 2, list(dict.fromkeys([*hops[:2], *between, head])))
