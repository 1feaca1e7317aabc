"""The part of the graph that is drawn: some notes, and a bounded number of neighbours for each."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import edge_name
from kg2rdf.base.text import fold
from kg2rdf.core.store.named import package_query
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import (
    Edge,
    Json,
    cards,
    edges_from,
    edges_to,
    is_aside,
    mentions_from,
)
from kg2rdf.server.explorer.note_types import by_type_key, type_key, type_spellings
from kg2rdf.server.explorer.routing import json_route, on_snapshot, reading, switch, whole_number
from kg2rdf.session.snapshot import Snapshot

MOST_NEIGHBOURS = 120
MOST_CENTRES = 20
MOST_BETWEEN = 1500
"""Of the edges that join one neighbour to another."""
_LINK = "(link)"
_UNTYPED, _MISSING, _ATTACHMENT = "(no type)", "(missing)", "(attachment)"

Hidden = Mapping[str, Sequence[str]]
"""By `type_key`, each way in which the address spells a type that it hides."""


def _kind(card: Json) -> str:
    return card["type"] or (_UNTYPED if card["path"] else _ATTACHMENT if card["attachment"] else _MISSING)


def _label(edge: Edge) -> str:
    return edge.type or _LINK


def _distinct(snapshot: Snapshot, edges: set[Edge], infer: bool) -> set[Edge]:
    """Each statement once. The link that spells a typed edge is that edge, and no plain link."""
    edges = {e for e in edges if not e.inferred or (infer and e._replace(inferred=False) not in edges)}
    typed = {frozenset((e.source, e.target)) for e in edges if e.type and not e.inferred}
    doubtful = {e for e in edges if not e.type and frozenset((e.source, e.target)) in typed}
    return edges - (doubtful - mentions_from(snapshot, {e.source for e in doubtful}))


def _edges_at(snapshot: Snapshot, centres: Collection[str], infer: bool) -> set[Edge]:
    """A template or an excluded file is drawn only when it is asked for by name."""
    near = edges_from(snapshot, centres) | edges_to(snapshot, centres)
    ends = {end for e in near for end in (e.source, e.target)}.difference(centres)
    aside = {iri for iri in ends if is_aside(snapshot, iri)}
    return _distinct(snapshot, {e for e in near if aside.isdisjoint((e.source, e.target))}, infer)


def _edges_among(snapshot: Snapshot, iris: Collection[str], infer: bool) -> set[Edge]:
    return _distinct(snapshot, {e for e in edges_from(snapshot, iris) if e.target in iris}, infer)


def _neighbours(centre: str, edges: Iterable[Edge], known: Mapping[str, Json]) -> list[str]:
    """Written before inferred, typed before plain, outgoing before incoming, and then by title."""
    ends = {e: e.target if e.source == centre else e.source for e in edges if centre in (e.source, e.target)}
    ranks = {e: (e.inferred, not e.type, e.source != centre, fold(known[ends[e]]["title"]), e) for e in ends}
    return list(dict.fromkeys(ends[e] for e in sorted(ends, key=ranks.__getitem__) if ends[e] != centre))


def _filters(there: Sequence[str], drawn: Sequence[str], hidden: Hidden) -> list[Json]:
    """A row for each type that is there or is hidden. The lists name a type once for each note or edge."""
    totals, counts, spelt = Counter(there), Counter(drawn), by_type_key(there)
    return [
        {
            "name": names[0],
            "total": sum(totals[name] for name in names),
            "drawn": sum(counts[name] for name in names),
            "hidden_as": hidden.get(key, []),
        }
        for key, names in sorted({**hidden, **spelt}.items())
    ]


def _unmatched(parameter: str, hidden: Hidden, used: Collection[str]) -> Iterator[str]:
    for key in sorted(hidden.keys() - set(map(type_key, used))):
        given = hidden[key][0]
        yield f'{parameter} "{given}" matches nothing in the vault.{did_you_mean(given, used)}'


def _edge_notices(snapshot: Snapshot, hidden: Hidden, here: Iterable[str]) -> Iterator[str]:
    """The whole graph is read only for a name that no edge here has."""
    if hidden.keys() - by_type_key([_LINK, *here]).keys():
        rows = snapshot.dataset().select(package_query("server/explorer", "edges-in-use"))
        yield from _unmatched("hide-edge", hidden, [_LINK, *(edge_name(edge) for (edge,) in rows)])


def _type_notices(snapshot: Snapshot, hidden: Hidden, neighbours: Iterable[Json]) -> Iterator[str]:
    used = [names[0] for names in type_spellings(snapshot).values()] if hidden else []
    yield from _unmatched("hide-type", hidden, [_UNTYPED, _MISSING, _ATTACHMENT, *used])
    for key, names in by_type_key(name for card in neighbours for name in card["types"]).items():
        if key in hidden:
            yield f'Notes that are also "{names[0]}" stay: a note is hidden by the type of its colour.'


def neighbourhood(
    snapshot: Snapshot,
    names: Sequence[str],
    hide_edges: Sequence[str],
    hide_types: Sequence[str],
    infer: bool,
    limit: int,
) -> Json:
    """Types are hidden before neighbours are chosen, so hiding one makes room for the rest."""
    if not names:
        raise Kg2rdfError('Give a note, as in /graph?note=NOTE, or choose "Explore the graph" on its page.')
    if len(names) > MOST_CENTRES:
        raise Kg2rdfError(
            f"At most {MOST_CENTRES} notes can be expanded at once. Go back, or start from another."
        )
    centres = dict.fromkeys(snapshot.iris.of(snapshot.names.find(name)) for name in names)
    hidden_edges, hidden_types = by_type_key(hide_edges), by_type_key(hide_types)

    def visible(edges: set[Edge]) -> list[Edge]:
        hidden = {label for label in set(map(_label, edges)) if type_key(label) in hidden_edges}
        return [edge for edge in edges if _label(edge) not in hidden]

    near = _edges_at(snapshot, centres, infer)
    known = cards(snapshot, {*centres, *(e.source for e in near), *(e.target for e in near)})
    allowed = {iri for iri in known if type_key(_kind(known[iri])) not in hidden_types}.union(centres)
    kept = [e for e in visible(near) if {e.source, e.target} <= allowed]

    shown, wanted = dict.fromkeys(centres), set(centres)
    for centre in centres:
        others = _neighbours(centre, kept, known)
        shown |= dict.fromkeys(others[: min(limit, MOST_NEIGHBOURS)])
        wanted.update(others)
    among = _edges_among(snapshot, shown, infer) - near
    between = sorted(visible(among), key=lambda e: (e.inferred, not e.type, e))
    drawn = [e for e in kept if e.source in shown and e.target in shown] + between[:MOST_BETWEEN]

    labels = list(map(_label, near | among))
    too_many = [f"limit is at most {MOST_NEIGHBOURS}, not {limit:,}."] if limit > MOST_NEIGHBOURS else []
    return {
        "nodes": [
            {
                **known[iri],
                "iri": iri,
                "kind": _kind(known[iri]),
                "centre": iri in centres,
            }
            for iri in shown
        ],
        "edges": [edge._asdict() for edge in sorted(drawn)],
        "omitted": len(wanted) - len(shown),
        "filtered": len(known) - len(wanted),
        "omitted_edges": len(between[MOST_BETWEEN:]),
        "inferred": infer,
        "next_limit": min(max(2 * limit, 30), MOST_NEIGHBOURS) if limit < MOST_NEIGHBOURS else None,
        "most_centres": MOST_CENTRES,
        "edge_types": _filters(labels, list(map(_label, drawn)), hidden_edges),
        "note_types": _filters(
            list(map(_kind, known.values())), [_kind(known[iri]) for iri in shown], hidden_types
        ),
        "notices": [
            *_edge_notices(snapshot, hidden_edges, labels),
            *_type_notices(snapshot, hidden_types, (known[iri] for iri in shown if iri not in centres)),
            *too_many,
        ],
    }


def routes(backend: Backend) -> list[Route]:
    async def graph(request: Request) -> Json:
        lists = [request.query_params.getlist(name) for name in ("note", "hide-edge", "hide-type")]
        choices = switch(request, "inferred"), whole_number(request, "limit", 30)
        return await backend.page(request, on_snapshot, neighbourhood, *lists, *choices)

    return [json_route("/graph", graph), json_route("/colours", reading(backend, type_spellings))]
