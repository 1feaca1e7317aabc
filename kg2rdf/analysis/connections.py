"""`traverse`, `path`, `common` and `bidirectional`: what joins particular notes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Unpack

import pyoxigraph as ox

from kg2rdf.analysis.computed.network import Pair
from kg2rdf.analysis.computed.notegraph import NoteGraph
from kg2rdf.analysis.computed.walks import Arrival, route, walk
from kg2rdf.analysis.reading import Selection, ask, read, require_count, require_two
from kg2rdf.analysis.report import Note, Report, named, note_of, notes_of
from kg2rdf.session.vault import Vault


@dataclass(frozen=True)
class Step(Note):
    hop: int
    direction: str | None
    """out if `via` links here, in if this note links to `via`, both, or tag. None where a route starts."""
    edge: str | None
    """The types of the edges between the two, `link` if they have none, or the shared `#tag`."""
    via: Note | None
    edges_out: tuple[str, ...] = ()
    """The types that `via` writes, and those that this note writes."""
    edges_in: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link(Report):
    source: str
    target: str
    types: tuple[str, ...]


@dataclass(frozen=True)
class Traversal(Report):
    start: Note
    hops: int
    nodes: tuple[Step, ...]
    omitted: int
    links: tuple[Link, ...]
    """Every link between the notes shown, the start included, by path."""


@dataclass(frozen=True)
class Route(Report):
    a: Note
    b: Note
    directed: bool
    path: tuple[Step, ...]
    """Both ends included. Empty if there is no route."""


@dataclass(frozen=True)
class Common(Report):
    a: Note
    b: Note
    outgoing: tuple[Note, ...]
    incoming: tuple[Note, ...]


@dataclass(frozen=True)
class Mutual(Report):
    a: Note
    b: Note


@dataclass(frozen=True)
class Bidirectional(Report):
    note: Note | None
    pairs: tuple[Mutual, ...]


def _step(graph: NoteGraph, arrival: Arrival, types: Mapping[Pair, tuple[str, ...]]) -> Step:
    note, hop, via, direction, tag = arrival
    if not hop:
        return Step(*named(graph, note), 0, None, None, None)
    out, in_ = types.get((via, note), ()), types.get((note, via), ())
    edge = f"#{tag}" if tag else ", ".join(dict.fromkeys(out + in_)) or "link"
    return Step(*named(graph, note), hop, direction, edge, note_of(graph, via), out, in_)


def traverse(
    vault: Vault, note: str, *, hops: int = 2, limit: int = 50, **selection: Unpack[Selection]
) -> Traversal:
    """The notes within `hops` of a note, either way, the nearest first."""
    require_count("hops", hops)
    require_count("limit", limit)

    def job(graph: NoteGraph, start: int) -> Traversal:
        arrivals = list(walk(graph, start, hops))
        shown = {start, *(arrival.note for arrival in arrivals[:limit])}
        types = graph.edge_types(shown)
        links = (
            Link(graph.paths[a], graph.paths[b], types.get((a, b), ()))
            for a in sorted(shown)
            for b in sorted(graph.outgoing[a] & shown)
        )
        steps = tuple(_step(graph, arrival, types) for arrival in arrivals[:limit])
        return Traversal(note_of(graph, start), hops, steps, len(arrivals) - len(steps), tuple(links))

    return read(vault.session, selection, job, note)


def path(vault: Vault, a: str, b: str, *, directed: bool = False, **selection: Unpack[Selection]) -> Route:
    """A shortest route from one note to another."""

    def job(graph: NoteGraph, start: int, goal: int) -> Route:
        arrivals = route(graph, start, goal, directed)
        types = graph.edge_types([arrival.note for arrival in arrivals])
        steps = tuple(_step(graph, arrival, types) for arrival in arrivals)
        return Route(note_of(graph, start), note_of(graph, goal), directed, steps)

    return read(vault.session, selection, job, a, b)


def common(vault: Vault, a: str, b: str, **selection: Unpack[Selection]) -> Common:
    """The notes that both link to, and those that link to both."""

    def job(graph: NoteGraph, one: int, other: int) -> Common:
        require_two(graph, one, other)
        rows = ask(
            graph, "graph/common", {"a": ox.NamedNode(graph.iris[one]), "b": ox.NamedNode(graph.iris[other])}
        )
        outgoing, incoming = (
            notes_of(graph, (graph.number[iri] for direction, iri, _ in rows if direction == wanted))
            for wanted in ("outgoing", "incoming")
        )
        return Common(note_of(graph, one), note_of(graph, other), outgoing, incoming)

    return read(vault.session, selection, job, a, b)


def bidirectional(vault: Vault, note: str | None = None, **selection: Unpack[Selection]) -> Bidirectional:
    """The pairs that link both ways: all of them, or those of one note."""

    def job(graph: NoteGraph, only: int | None = None) -> Bidirectional:
        bindings = {} if only is None else {"note": ox.NamedNode(graph.iris[only])}
        pairs = sorted(
            (graph.number[a], graph.number[b]) for a, b in ask(graph, "graph/bidirectional", bindings)
        )
        return Bidirectional(
            None if only is None else note_of(graph, only),
            tuple(Mutual(note_of(graph, a), note_of(graph, b)) for a, b in pairs),
        )

    return read(vault.session, selection, job, *([] if note is None else [note]))
