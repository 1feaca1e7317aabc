"""What ties one note to another. graph/strength.rq turns these measures into points."""

import math
import posixpath
from collections.abc import Iterator

from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report
from kg2rdf.analysis.walks import walk

_FARTHEST = 3


class Tie(Report):
    """The evidence for a connection between the notes a and b."""

    a_mentions_b: int
    b_mentions_a: int
    a_links_to: int
    """How many third notes."""
    b_links_to: int
    both_link_to: tuple[Note, ...]
    folder: str | None
    distance: int | None
    """None past three."""
    maps: tuple[Note, ...]
    tags: tuple[str, ...]
    types: tuple[str, ...]


def cosine(tie: Tie) -> float:
    """Of the two sets of third notes. Rounded, since a store's decimals have only so many digits."""
    return round(len(tie.both_link_to) / math.sqrt(tie.a_links_to * tie.b_links_to or 1), 12)


def ties(graph: NoteGraph, note: int, only: int | None = None) -> Iterator[tuple[int, Tie]]:
    """With one other note, or else with each that has anything in common with `note`."""
    distances = {arrival.note: arrival.hop for arrival in walk(graph, note, _FARTHEST)}
    maps = [(map_, members) for map_, members in graph.maps.items() if note in members]
    own, folder = graph.outgoing[note], posixpath.dirname(graph.paths[note])

    def mentions(a: int, b: int) -> int:
        # A link that is no mention of its own, such as a relationship with no type, is still one.
        return graph.mentions((a, b)) if b in graph.outgoing[a] else 0

    for other in range(len(graph)) if only is None else [only]:
        same_folder = folder if folder == posixpath.dirname(graph.paths[other]) else ""
        shared_maps = [map_ for map_, members in maps if other in members]
        tags, types = graph.tags(note) & graph.tags(other), graph.types(note) & graph.types(other)
        # A link, or a note that both link to, gives them a distance.
        alike = other != note and (other in distances or same_folder or shared_maps or tags or types)
        if alike or only is not None:
            theirs = graph.outgoing[other]
            tie = Tie(
                mentions(note, other),
                mentions(other, note),
                len(own) - (other in own),
                len(theirs) - (note in theirs),
                graph.notes(own & theirs),
                same_folder or None,
                distances.get(other),
                graph.notes(shared_maps),
                tuple(sorted(tags)),
                tuple(sorted(types)),
            )
            yield other, tie
