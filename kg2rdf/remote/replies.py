"""A store's reply, read as the answer to a query."""

import json
import re
from typing import Any

import httpx
import pyoxigraph as ox

from kg2rdf.core.store.dataset import Answer, Solutions
from kg2rdf.core.store.oxigraph import as_answer
from kg2rdf.core.store.sparql import Term

ACCEPT_ROWS = "application/sparql-results+json, application/sparql-results+xml;q=0.5"
ACCEPT_TRIPLES = "application/n-triples, text/turtle;q=0.8, application/rdf+xml;q=0.5"


def _term(binding: Any) -> Term | None:
    if binding is None:
        return None
    kind, value = binding["type"], binding["value"]
    if kind == "uri":
        return ox.NamedNode(value)
    if kind == "bnode":  # Virtuoso's labels, such as nodeID://b1, are not legal ones
        return ox.BlankNode(re.sub(r"[^A-Za-z0-9]", lambda found: f"_{ord(found[0]):x}_", value))
    if kind not in ("literal", "typed-literal"):
        raise ValueError(kind)
    if language := binding.get("xml:lang"):
        return ox.Literal(value, language=language)
    return ox.Literal(value, datatype=ox.NamedNode(binding["datatype"]) if "datatype" in binding else None)


def _media_type(reply: httpx.Response) -> str:
    return str(reply.headers.get("Content-Type", "")).partition(";")[0].strip()


def _rows(reply: httpx.Response) -> Answer:
    if _media_type(reply).endswith("xml"):
        return as_answer(ox.parse_query_results(reply.content, ox.QueryResultsFormat.XML))
    document = json.loads(reply.content, strict=False)
    if isinstance(document.get("boolean"), bool):
        return bool(document["boolean"])
    names = document["head"]["vars"]
    rows = document["results"]["bindings"]
    return Solutions(names, [tuple(_term(row.get(name)) for name in names) for row in rows])


def read_answer(reply: httpx.Response, form: str) -> Answer | None:
    """None unless it is, from first byte to last, an answer to a query of this form."""
    try:
        if form in ("SELECT", "ASK"):
            answer = _rows(reply)
            return answer if isinstance(answer, bool) == (form == "ASK") else None
        syntax = ox.RdfFormat.from_media_type(_media_type(reply))
        if syntax is None:
            return None
        return list(dict.fromkeys(quad.triple for quad in ox.parse(reply.content, syntax, lenient=True)))
    except (SyntaxError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
