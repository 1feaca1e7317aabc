"""What ties one note to another, and the points that each factor of connection strength earns."""

import heapq
import math
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg2rdf.analysis.computed.notegraph import NoteGraph
from kg2rdf.analysis.computed.walks import walk

_NEARNESS = {1: 10, 2: 5, 3: 2}


@dataclass(frozen=True)
class Tie:
    other: int
    mentions: tuple[int, int]
    """Of the other note, and by it."""
    targets: tuple[int, int]
    """How many third notes each links to."""
    common: set[int]
    folder: str
    """The one that both are in, or empty."""
    distance: int | None
    """None past three."""
    maps: set[int]
    tags: set[str]
    types: set[str]

    def factors(self) -> tuple[int, int, int, int]:
        """Direct, shared, structural and metadata."""
        directions = sum(map(bool, self.mentions))
        direct = 10 * directions + min(10, 5 * (sum(self.mentions) - directions))
        # 25 times the cosine, rounded half up, in whole numbers so that an exact half is one.
        shared = (math.isqrt(2500 * len(self.common) ** 2 // (math.prod(self.targets) or 1)) + 1) // 2
        structural = 10 * bool(self.folder) + _NEARNESS.get(self.distance or 0, 0) + 5 * bool(self.maps)
        return direct, shared, structural, min(14, 3 * len(self.tags)) + 6 * bool(self.types)


def ties(graph: NoteGraph, note: int, others: Iterable[int]) -> Iterator[Tie]:
    distances = {arrival.note: arrival.hop for arrival in walk(graph, note, max(_NEARNESS))}
    maps = [(map_, members) for map_, members in graph.maps.items() if note in members]
    own, folder, tags = graph.outgoing[note], posixpath.dirname(graph.paths[note]), graph.tags(note)

    def mentions(a: int, b: int) -> int:
        # A link that is no mention of its own, such as a relationship with no type, is still one.
        return max(1, graph.mentions[a, b]) if b in graph.outgoing[a] else 0

    for other in others:
        theirs = graph.outgoing[other]
        yield Tie(
            other,
            (mentions(note, other), mentions(other, note)),
            (len(own) - (other in own), len(theirs) - (note in theirs)),
            own & theirs,
            folder if folder == posixpath.dirname(graph.paths[other]) else "",
            distances.get(other),
            {map_ for map_, members in maps if other in members},
            tags & graph.tags(other),
            graph.types(note) & graph.types(other),
        )


def strongest(graph: NoteGraph, note: int, limit: int) -> list[Tie]:
    every = ties(graph, note, (other for other in range(len(graph)) if other != note))
    best = heapq.nsmallest(limit, every, key=lambda tie: (-sum(tie.factors()), tie.other))
    return [tie for tie in best if any(tie.factors())]
