"""The query editor's routes: the named queries, what an address opens, a text's fields, and its answer."""

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.named import NamedQuery, named_query, query_names
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer import completion
from kg2rdf.server.explorer.answers import download, table
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.query_fields import choices_of, fields_of
from kg2rdf.server.explorer.remedies import for_the_page
from kg2rdf.server.explorer.routing import json_route, on_snapshot, reading, switch
from kg2rdf.server.protocol import read_body
from kg2rdf.session.own_queries import own_queries, query_called
from kg2rdf.session.sandbox.queries import client_query
from kg2rdf.session.snapshot import Snapshot

_NOT_FOR_A_VAULT = ("rules/", "paper/")


def _group_of(query: NamedQuery) -> str:
    return (
        "graph"
        if query.name.startswith("graph/")
        else "conflicts"
        if "check" in query.directives
        else "everyday"
    )


def catalogue(snapshot: Snapshot) -> Json:
    """The vault's own queries come first. One that cannot be read is listed with the reason."""
    queries = []
    for own in own_queries(snapshot.settings):
        try:
            summary, is_faulty = own.read(snapshot.settings).summary, False
        except Kg2rdfError as error:
            summary, is_faulty = f"{own.place}: {error.message}", True
        queries.append({"name": own.name, "summary": summary, "group": own.setting, "faulty": is_faulty})
    shipped = (named_query(name) for name in query_names() if not name.startswith(_NOT_FOR_A_VAULT))
    queries += ({"name": q.name, "summary": q.summary, "group": _group_of(q)} for q in shipped)
    notices = list(snapshot.settings.on_unmatched("rules", "checks"))
    return {"queries": queries, "notices": notices, "prefixes": snapshot.prefixes}


def fields(snapshot: Snapshot, text: str) -> Json:
    return fields_of(snapshot, client_query(text, lambda: snapshot.settings))


def opening(snapshot: Snapshot, name: str) -> Json | None:
    """The query that the address names, if any."""
    try:
        named = query_called(name, lambda: snapshot.settings) if name else None
    except Kg2rdfError as error:
        raise Kg2rdfError(for_the_page(error.message), error.path, error.line) from None
    return {"name": named.name, "text": str(named.text)} if named else None


async def _text(request: Request) -> str:
    try:
        return await read_body(request)
    except UnicodeError:
        raise Kg2rdfError("The query must be in UTF-8.") from None


def routes(backend: Backend) -> list[Route]:
    async def opened(request: Request) -> Json:
        name, version = request.query_params.get("name", ""), await backend.version()
        named = await backend.page(request, on_snapshot, opening, name)
        found = {"named": named, "version": version, "unreasoned": False}
        try:
            found["unreasoned"] = switch(request, "no-infer")
            choices_of(request)
        except Kg2rdfError as error:
            found["fault"] = str(error)
        return found

    async def fields_of_text(request: Request) -> Json:
        return await backend.page(request, on_snapshot, fields, await _text(request))

    async def answered(request: Request) -> Json:
        text, choices, version = await _text(request), choices_of(request), await backend.version()
        return await backend.query(request, table, text, *choices) | {"version": version}

    async def downloaded(request: Request) -> str:
        return await backend.query(request, download, await _text(request), *choices_of(request))

    return [
        json_route("/catalogue", reading(backend, catalogue)),
        json_route("/query-opening", opened),
        json_route("/query-fields", fields_of_text, "POST"),
        json_route("/query", answered, "POST"),
        json_route("/query-download", downloaded, "POST"),
        *completion.routes(backend),
    ]
