"""Breadth-first walks: the notes near a note, and a shortest route between two."""

from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.analysis.notegraph import NoteGraph


class Arrival(NamedTuple):
    note: int
    hop: int
    direction: str
    """out if `via` links to the note, in if the note links to `via`, both, or tag."""
    via: int


def walk(graph: NoteGraph, start: int, hops: int | None = None, directed: bool = False) -> Iterator[Arrival]:
    """Each other note once, by hop and then by path. A link is preferred to a shared tag."""
    outgoing, incoming = graph.outgoing, graph.incoming
    unused_tags = dict(graph.shared_tags) if graph.only.tag_edges else {}
    seen, frontier, hop = {start}, [start], 0
    while frontier and (hops is None or hop < hops):
        hop += 1
        reached: dict[int, Arrival] = {}
        for via in frontier:
            out, in_ = outgoing[via], incoming[via]
            for note in (out if directed else out | in_) - seen:
                direction = "in" if note not in out else "both" if note in in_ else "out"
                reached[note] = Arrival(note, hop, direction, via)
                seen.add(note)
        for via in frontier if unused_tags else ():
            for tag in sorted(graph.tags(via)):
                for note in set(unused_tags.pop(tag, ())) - seen:
                    reached[note] = Arrival(note, hop, "tag", via)
                    seen.add(note)
        frontier = sorted(reached)
        yield from (reached[note] for note in frontier)


def route(graph: NoteGraph, start: int, goal: int, directed: bool = False) -> list[Arrival]:
    """From `start`, which is hop 0, to `goal`. Empty if there is none."""
    arrivals = {start: Arrival(start, 0, "", start)}
    steps = walk(graph, start, directed=directed)
    while goal not in arrivals:
        if (arrival := next(steps, None)) is None:
            return []
        arrivals[arrival.note] = arrival
    found = [arrivals[goal]]
    while found[-1].hop:
        found.append(arrivals[found[-1].via])
    return found[::-1]
