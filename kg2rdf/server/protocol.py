"""`/sparql`: the query operation of the SPARQL 1.1 Protocol, and the service description."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import parse_qsl

import pyoxigraph as ox
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.server.backend import Backend
from kg2rdf.server.negotiation import write_answer
from kg2rdf.session.querying import QueryRequest, from_text
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

MOST_BODY_BYTES = 1024 * 1024
_NO_GRAPH = ("", "urn:x-rdflib:default")  # how a web form and rdflib say that they name none
_DESCRIPTION = Path(__file__).with_name("description.ttl")


def _evaluate(
    vault: Vault, query: str, default: Sequence[str], named: Sequence[str], accept: str
) -> tuple[bytes, str]:
    request = QueryRequest(from_text(query), contents=bool(graphs_for([*default, *named])))

    def job(snapshot: Snapshot) -> tuple[bytes, str]:
        dataset = request.dataset(snapshot)
        dataset = dataset.narrowed(default, named) if default or named else dataset
        return write_answer(request.answer(dataset, snapshot), dataset.prefixes, accept)

    return vault.session.read(job)


async def read_body(request: Request) -> str:
    """Raises UnicodeError."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY_BYTES:
            raise HTTPException(413, f"A request may hold {MOST_BODY_BYTES:,} bytes at most.")
    return body.decode()


async def _parameters(request: Request) -> list[tuple[str, str]]:
    try:
        pairs = parse_qsl(request.scope["query_string"].decode(), keep_blank_values=True, errors="strict")
        if request.method != "POST":
            return pairs
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if media_type == "application/x-www-form-urlencoded":
            return pairs + parse_qsl(await read_body(request), keep_blank_values=True, errors="strict")
        if media_type in ("application/sparql-query", "application/sparql-update"):
            return [*pairs, (media_type.rpartition("-")[2], await read_body(request))]
    except UnicodeError:
        raise HTTPException(400, "The request must be in UTF-8.") from None
    raise HTTPException(415, "POST application/sparql-query or application/x-www-form-urlencoded.")


def _describe(request: Request, accept: str) -> Response:
    if accept.startswith("text/html"):
        return RedirectResponse("/query", 303, {"Vary": "Accept"})
    quads = ox.parse(path=_DESCRIPTION, base_iri=f"{request.base_url}sparql", lenient=True)
    body, media_type = write_answer([quad.triple for quad in quads], quads.prefixes, accept)
    return Response(body, headers={"Vary": "Accept"}, media_type=media_type)


async def sparql(backend: Backend, request: Request) -> Response:
    pairs = await _parameters(request)
    accept = ",".join(request.headers.getlist("accept"))
    if not pairs and request.method != "POST":
        return _describe(request, accept)
    queries, updates, default, named = (
        [value for key, value in pairs if key == name]
        for name in ("query", "update", "default-graph-uri", "named-graph-uri")
    )
    if updates:
        raise HTTPException(403, "Updates are refused: this endpoint only reads. Edit the notes instead.")
    if len(queries) != 1:
        raise HTTPException(400, f'Give exactly one "query" parameter, not {len(queries)}.')
    graphs = [[iri for iri in iris if iri not in _NO_GRAPH] for iris in (default, named)]
    body, media_type = await backend.query(request, _evaluate, queries[0], *graphs, accept)
    return Response(body, headers={"Vary": "Accept"}, media_type=media_type)
