"""What the query editor needs: the named queries, the vocabulary, and answers with titles."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, select
from kg2rdf.server.explorer.routing import (
    json_route,
    reading,
    switch,
)
from kg2rdf.server.protocol import read_body
from kg2rdf.session.own_queries import readable_queries
from kg2rdf.session.sandbox.queries import answer
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

MOST_ROWS = 1000
_NOT_FOR_A_VAULT = ("rules/", "paper/")


def catalogue(snapshot: Snapshot) -> Json:
    prefixes = snapshot.prefixes
    shipped = (named_query(name) for name in query_names() if not name.startswith(_NOT_FOR_A_VAULT))
    return {
        "queries": [query.to_json() for query in (*readable_queries(snapshot.settings), *shipped)],
        "prefixes": prefixes,
        "terms": sorted(
            f"{name}:{iri[len(start) :]}"
            for (iri,) in select(snapshot, "terms")
            for name, start in prefixes.items()
            if iri.startswith(start)
        ),
    }


def table(vault: Vault, query: str, parameters: Mapping[str, str], infer: bool, as_of: str) -> Json:
    result = answer(vault, query, parameters, infer, as_of)
    iris = vault.session.read(lambda snapshot: snapshot.iris)

    def cell(value: Any, shown: Any) -> Any:
        if value != shown and isinstance(value, str) and (path := iris.path(value)):
            return {"title": shown, "path": path}
        # As text: JSON has no NaN, and JavaScript rounds a long integer.
        return "" if shown is None else str(shown).lower() if isinstance(shown, bool) else str(shown)

    rows = zip(islice(result, MOST_ROWS), result.titled(), strict=False)
    return {
        "kind": result.kind,
        "holds": bool(result),
        "count": len(result),
        "hints": result.hints,
        "variables": result.variables,
        "rows": [list(map(cell, values.values(), shown.values())) for values, shown in rows],
    }


def download(vault: Vault, query: str, parameters: Mapping[str, str], infer: bool, as_of: str) -> str:
    result = answer(vault, query, parameters, infer, as_of)
    return result.serialize("turtle" if result.kind == "graph" else "csv")


def routes(backend: Backend) -> list[Route]:
    async def query(request: Request) -> Any:
        try:
            text = await read_body(request)
        except UnicodeError:
            raise Kg2rdfError("The query must be in UTF-8.") from None
        given = request.query_params
        parameters = {key[2:]: value for key, value in given.items() if key.startswith("p.") and value}
        job: Callable[..., Any] = download if "download" in given else table
        return await backend.query(
            request, job, text, parameters, not switch(request, "no-infer"), given.get("as-of")
        )

    return [json_route("/catalogue", reading(backend, catalogue)), json_route("/query", query, "POST")]
