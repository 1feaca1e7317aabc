"""The front page's figures, and the table of each type."""

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.terms import edge_name
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, cards, select
from kg2rdf.server.explorer.paging import page_number
from kg2rdf.server.explorer.parameters import refuse_others
from kg2rdf.server.explorer.routing import KeptReport, json_route, on_snapshot, switch, texts
from kg2rdf.server.explorer.tables.columns import TITLE
from kg2rdf.server.explorer.tables.members import VaultTypes
from kg2rdf.server.explorer.tables.outline import kept_outline
from kg2rdf.server.explorer.tables.table import TableChoices, table
from kg2rdf.session.snapshot import Snapshot

_MOST = 12
_FILTER = "f."


def overview(snapshot: Snapshot) -> Json:
    linked = [(iri, links) for iri, links in select(snapshot, "most-linked") if snapshot.iris.path(iri)]
    edges = [(edge_name(edge), count) for edge, count in select(snapshot, "edge-types")]
    types = VaultTypes(snapshot)
    top = dict(linked[:_MOST]) or dict.fromkeys(sorted(types.paths, key=types.paths.__getitem__)[:_MOST], 0)
    return {
        "notes": len(types.paths),
        "set_aside": len(snapshot.names.notes) - len(types.paths),
        "links": sum(links for _, links in linked),
        "edges": sum(count for _, count in edges),
        "most_linked": [{**card, "links": top[iri]} for iri, card in cards(snapshot, top).items()],
        "edge_types": edges,
        "types": [
            {
                "name": kind.name,
                "notes": len(kind.notes),
                "inferred": len(types.inferred.get(kind.name, ())),
                "parents": types.parents(kind.name),
            }
            for kind in types.listed()
        ],
        "untyped": len(types.untyped.notes),
        "has_schema": types.ontology.has_schema,
        "type_field": snapshot.settings.type_field,
    }


def _choices(request: Request) -> TableChoices:
    refuse_others(
        request, ("name", "untyped", "inferred", "q", "sort", "desc", "page"), ("show", "hide"), _FILTER
    )
    given, (words, sort) = request.query_params, texts(request, "q", "sort")
    return TableChoices(
        words,
        {key.removeprefix(_FILTER): text for key, text in given.items() if key.startswith(_FILTER)},
        sort or TITLE,
        switch(request, "desc"),
        given.getlist("show"),
        given.getlist("hide"),
        page_number(request),
    )


def routes(backend: Backend) -> list[Route]:
    kept = KeptReport(backend, lambda: backend.page(None, on_snapshot, overview))

    async def one_table(request: Request) -> Json:
        choices, (name,) = _choices(request), texts(request, "name")
        outline = kept_outline(backend, name, switch(request, "untyped"), switch(request, "inferred"))
        return await backend.page(request, on_snapshot, table, await outline.current(), choices)

    return [
        json_route("/overview", lambda _: kept.current()),
        json_route("/type", one_table),
    ]
