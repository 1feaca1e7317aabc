"""What ties one note to another. graph/strength.rq turns these measures into points."""

import math
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.walks import walk

_FARTHEST = 3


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

    @property
    def cosine(self) -> float:
        """Of the two sets of third notes. Rounded, since a store's decimals have only so many digits."""
        return round(len(self.common) / math.sqrt(math.prod(self.targets) or 1), 12)


def ties(graph: NoteGraph, note: int, only: int | None = None) -> Iterator[Tie]:
    """With one other note, or else with each that has anything in common with `note`."""
    distances = {arrival.note: arrival.hop for arrival in walk(graph, note, _FARTHEST)}
    maps = [(map_, members) for map_, members in graph.maps.items() if note in members]
    own, folder, tags = graph.outgoing[note], posixpath.dirname(graph.paths[note]), graph.tags(note)

    def mentions(a: int, b: int) -> int:
        # A link that is no mention of its own, such as a relationship with no type, is still one.
        return max(1, graph.mentions[a, b]) if b in graph.outgoing[a] else 0

    for other in range(len(graph)) if only is None else [only]:
        theirs = graph.outgoing[other]
        tie = Tie(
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
        # A link, or a note that both link to, gives them a distance.
        if only is not None or (
            other != note and any((tie.distance, tie.folder, tie.maps, tie.tags, tie.types))
        ):
            yield tie
