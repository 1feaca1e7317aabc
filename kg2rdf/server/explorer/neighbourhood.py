"""The part of the graph that is drawn: some notes, and a bounded number of neighbours for each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.locating import locate
from kg2rdf.server.explorer.lookup import Edge, Json, cards, edges_from, edges_to
from kg2rdf.server.explorer.routing import (
    json_route,
    on_snapshot,
    switch,
    whole_number,
)
from kg2rdf.session.snapshot import Snapshot

MOST_NEIGHBOURS = 120
MOST_CENTRES = 20
_LINK = "(link)"
_UNTYPED, _MISSING, _ATTACHMENT = "(no type)", "(missing)", "(attachment)"


def _kind(card: Json) -> str:
    return card["type"] or (_UNTYPED if card["path"] else _ATTACHMENT if card["attachment"] else _MISSING)


def _neighbours(centre: str, edges: Iterable[Edge], known: Mapping[str, Json]) -> list[str]:
    """Written before inferred, typed before plain, outgoing before incoming, and then by title."""
    ends = {e: e.target if e.source == centre else e.source for e in edges if centre in (e.source, e.target)}
    ranks = {e: (e.inferred, not e.type, e.source != centre, fold(known[ends[e]]["title"]), e) for e in ends}
    return list(dict.fromkeys(ends[e] for e in sorted(ends, key=ranks.__getitem__)))


def neighbourhood(
    snapshot: Snapshot,
    names: Sequence[str],
    hidden_edges: Sequence[str],
    hidden_types: Sequence[str],
    infer: bool,
    limit: int,
) -> Json:
    """Types are hidden before neighbours are chosen, so hiding one makes room for the rest.

    A template or an excluded file is drawn only when it is asked for by name.
    """
    if not 0 < len(names) <= MOST_CENTRES:
        raise Kg2rdfError(
            f"From 1 to {MOST_CENTRES} notes can be expanded at once. Go back, or start from another."
        )
    centres = list(dict.fromkeys(snapshot.iris.of(locate(snapshot, name)) for name in names))
    # An inferred edge into a centre is nearly always the inverse of one out of it.
    near = {e for e in edges_from(snapshot, centres) if infer or not e.inferred}
    near |= {e for e in edges_to(snapshot, centres) if not e.inferred}
    paths = {end: snapshot.iris.path(end) for e in near for end in (e.source, e.target) if end not in centres}
    aside = {iri for iri, path in paths.items() if path and snapshot.settings.obsidian.sets_aside(path)}
    near = {e for e in near if aside.isdisjoint((e.source, e.target))}
    typed = {frozenset((e.source, e.target)) for e in near if e.type}
    near = {e for e in near if e.type or frozenset((e.source, e.target)) not in typed}
    ends = {*centres, *(e.source for e in near), *(e.target for e in near)}
    known = cards(snapshot, ends)
    allowed = {iri for iri in ends if _kind(known[iri]) not in hidden_types}.union(centres)
    kept = [e for e in near if (e.type or _LINK) not in hidden_edges and {e.source, e.target} <= allowed]

    shown, wanted = dict.fromkeys(centres), set(centres)
    for centre in centres:
        others = _neighbours(centre, kept, known)
        shown |= dict.fromkeys(others[: min(limit, MOST_NEIGHBOURS)])
        wanted.update(others)
    between = {e for e in edges_from(snapshot, shown) if e.type and not e.inferred and e.target in shown}
    drawn = {
        e for e in (*kept, *between) if e.source in shown and e.target in shown and e.type not in hidden_edges
    }
    return {
        "nodes": [
            {**known[iri], "iri": iri, "kind": _kind(known[iri]), "centre": iri in centres} for iri in shown
        ],
        "edges": [edge._asdict() for edge in sorted(drawn)],
        "omitted": len(wanted) - len(shown),
        "next_limit": min(max(2 * limit, 30), MOST_NEIGHBOURS) if limit < MOST_NEIGHBOURS else None,
        "edge_types": sorted(
            (dict.fromkeys(hidden_edges, 0) | Counter(e.type or _LINK for e in near | between)).items()
        ),
        "note_types": sorted((dict.fromkeys(hidden_types, 0) | Counter(map(_kind, known.values()))).items()),
    }


def routes(backend: Backend) -> list[Route]:
    async def graph(request: Request) -> Json:
        lists = [request.query_params.getlist(name) for name in ("note", "hide-edge", "hide-type")]
        choices = switch(request, "inferred"), whole_number(request, "limit", 30)
        return await backend.page(request, on_snapshot, neighbourhood, *lists, *choices)

    return [json_route("/graph", graph)]
