"""The front page's figures."""

from starlette.routing import Route

from kg2rdf.base.terms import edge_name
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, cards, select, type_counts
from kg2rdf.server.explorer.routing import (
    json_route,
    reading,
)
from kg2rdf.session.snapshot import Snapshot

_MOST = 12
_MOST_TYPES = 30


def overview(snapshot: Snapshot) -> Json:
    linked = [(iri, links) for iri, links in select(snapshot, "most-linked") if snapshot.iris.path(iri)]
    edges = [(edge_name(edge), count) for edge, count in select(snapshot, "edge-types")]
    paths = [path for path in snapshot.names.notes if not snapshot.settings.obsidian.sets_aside(path)]
    top = dict(linked[:_MOST]) or {snapshot.iris.of(path): 0 for path in sorted(paths)[:_MOST]}
    return {
        "notes": len(paths),
        "set_aside": len(snapshot.names.notes) - len(paths),
        "links": sum(links for _, links in linked),
        "edges": sum(count for _, count in edges),
        "most_linked": [{**card, "links": top[iri]} for iri, card in cards(snapshot, top).items()],
        "edge_types": edges[:_MOST_TYPES],
        "note_types": sorted(type_counts(snapshot).items(), key=lambda item: (-item[1], item[0]))[
            :_MOST_TYPES
        ],
    }


def routes(backend: Backend) -> list[Route]:
    return [json_route("/overview", reading(backend, overview))]
