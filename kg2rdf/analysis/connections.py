"""`traverse`, `path`, `common` and `bidirectional`: what joins particular notes."""

from collections.abc import Mapping
from typing import Unpack

from kg2rdf.analysis.algorithms.network import Pair
from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report
from kg2rdf.analysis.selection import Selection, require_count, require_two, with_graph
from kg2rdf.analysis.walks import Arrival
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import edge_name
from kg2rdf.session.vault import Vault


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


class Link(Report):
    source: str
    target: str
    types: tuple[str, ...]


class Unwritten(Report):
    title: str
    edge: str


class Traversal(Report):
    start: Note
    hops: int
    nodes: tuple[Step, ...]
    omitted: int
    links: tuple[Link, ...]
    """Every link between the notes shown, the start included, by path."""
    unwritten: tuple[Unwritten, ...] = ()
    """The missing notes that the start's link fields name, such as a director who has no note."""


class Route(Report):
    a: Note
    b: Note
    directed: bool
    path: tuple[Step, ...]
    """Both ends included. Empty if there is no route."""


class Common(Report):
    a: Note
    b: Note
    outgoing: tuple[Note, ...]
    incoming: tuple[Note, ...]


class Mutual(Report):
    a: Note
    b: Note


class Bidirectional(Report):
    note: Note | None
    pairs: tuple[Mutual, ...]


def _step(graph: NoteGraph, arrival: Arrival, types: Mapping[Pair, tuple[str, ...]]) -> Step:
    note, hop, direction, via = arrival
    if not hop:
        return Step(*graph.named(note), 0, None, None, None)
    out, in_ = types.get((via, note), ()), types.get((note, via), ())
    tag = min(graph.tags(via) & graph.tags(note), default="") if direction == "tag" else ""
    edge = f"#{tag}" if tag else ", ".join(dict.fromkeys(out + in_)) or "link"
    return Step(*graph.named(note), hop, direction, edge, graph.note(via), out, in_)


def _unwritten(graph: NoteGraph, note: int) -> list[Unwritten]:
    if graph.only.drops_notes or not graph.link_fields:  # a missing note has no folder, tag or type
        return []
    rows = sorted(graph.rows("graph/edges-from", {"note": graph.node(note)}), key=lambda row: (row[3], row))
    edges = ((to, edge_name(e)) for _, e, to, _ in rows if e in graph.link_fields and to in graph.missing)
    return [
        Unwritten(graph.missing[to], ", ".join(dict.fromkeys(names))) for to, names in grouped(edges).items()
    ]


def traverse(
    vault: Vault, note: str, *, hops: int = 2, limit: int = 50, **selection: Unpack[Selection]
) -> Traversal:
    """The notes within `hops` of a note, either way, the nearest first."""
    require_count("hops", hops)
    require_count("limit", limit)

    def job(graph: NoteGraph, start: int) -> Traversal:
        run = QueryRun(graph, "graph/traverse", {"note": graph.node(start), "hops": hops})
        arrivals = list(map(Arrival._make, run.rows("reached hop direction via")))
        shown = {start, *(arrival.note for arrival in arrivals[:limit])}
        types = graph.edge_types(shown)
        links = (
            Link(graph.paths[a], graph.paths[b], types.get((a, b), ()))
            for a in sorted(shown)
            for b in sorted(graph.outgoing[a] & shown)
        )
        steps = tuple(_step(graph, arrival, types) for arrival in arrivals[:limit])
        omitted, unwritten = len(arrivals) - len(steps), tuple(_unwritten(graph, start))
        return Traversal(graph.note(start), hops, steps, omitted, tuple(links), unwritten)

    return with_graph(vault.session, selection, job, note)


def path(vault: Vault, a: str, b: str, *, directed: bool = False, **selection: Unpack[Selection]) -> Route:
    """A shortest route from one note to another."""

    def job(graph: NoteGraph, start: int, goal: int) -> Route:
        given = {"a": graph.node(start), "b": graph.node(goal), "directed": int(directed)}
        rows = QueryRun(graph, "graph/path", given).rows("note step direction")
        before = [start, *(note for note, _, _ in rows)]
        arrivals = [Arrival._make((*row, before[place])) for place, row in enumerate(rows)]
        types = graph.edge_types([arrival.note for arrival in arrivals])
        steps = tuple(_step(graph, arrival, types) for arrival in arrivals)
        return Route(graph.note(start), graph.note(goal), directed, steps)

    return with_graph(vault.session, selection, job, a, b)


def common(vault: Vault, a: str, b: str, **selection: Unpack[Selection]) -> Common:
    """The notes that both link to, and those that link to both."""

    def job(graph: NoteGraph, one: int, other: int) -> Common:
        require_two(graph, one, other)
        run = QueryRun(graph, "graph/common", {"a": graph.node(one), "b": graph.node(other)})
        found = grouped((direction, graph.note(note)) for direction, note in run.rows("direction note"))
        outgoing, incoming = tuple(found.get("outgoing", ())), tuple(found.get("incoming", ()))
        return Common(graph.note(one), graph.note(other), outgoing, incoming)

    return with_graph(vault.session, selection, job, a, b)


def bidirectional(vault: Vault, note: str | None = None, **selection: Unpack[Selection]) -> Bidirectional:
    """The pairs that link both ways: all of them, or those of one note."""

    def job(graph: NoteGraph, only: int | None = None) -> Bidirectional:
        run = QueryRun(graph, "graph/bidirectional", {} if only is None else {"note": graph.node(only)})
        return Bidirectional(
            None if only is None else graph.note(only),
            tuple(Mutual(graph.note(a), graph.note(b)) for a, b in run.rows("a b")),
        )

    return with_graph(vault.session, selection, job, *([] if note is None else [note]))
