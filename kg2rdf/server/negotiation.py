"""Picks a media type from an Accept header, and writes an answer in it."""

import re
from collections.abc import Mapping

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.export.rdf import NOT_XML, serialise
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.dataset import Answer, as_ntriples

# In the order that breaks a tie.
RESULT_TYPES = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
GRAPH_TYPES = {
    "text/turtle": "turtle",
    "application/n-triples": "nt",
    "application/ld+json": "jsonld",
    "application/rdf+xml": "rdfxml",
    "application/json": "jsonld",
    "application/xml": "rdfxml",
    "text/n3": "turtle",
    "text/plain": "nt",
}
_QUALITY = re.compile(r";\s*q\s*=\s*([01](?:\.[0-9]*)?|\.[0-9]+)")


class NotAcceptable(Kg2rdfError):
    """The answer cannot be written in a type that the client takes."""


def negotiate(accept: str, offers: Mapping[str, str]) -> str:
    """The offer with the highest quality. The most specific range gives it, and wins a tie."""
    qualities = {}
    for item in (accept.strip().lower() or "*/*").split(","):
        found = _QUALITY.search(item)
        name = item.partition(";")[0].strip()
        qualities["*/*" if name == "*" else name] = float(found[1]) if found else 1.0

    def rank(offer: str) -> tuple[float, int]:
        ranges = (offer, offer.partition("/")[0] + "/*", "*/*")
        return next(((qualities[name], -n) for n, name in enumerate(ranges) if name in qualities), (0, 0))

    best = max(offers, key=rank)
    if not rank(best)[0]:
        raise NotAcceptable(f"This answer can be sent as: {', '.join(offers)}.")
    return best


def write_answer(answer: Answer, prefixes: Mapping[str, str], accept: str) -> tuple[bytes, str]:
    """The body and its media type."""
    offers = GRAPH_TYPES if isinstance(answer, list) else RESULT_TYPES
    media_type = negotiate(accept, offers)
    format = offers[media_type]
    if isinstance(answer, list):
        return serialise({"": as_ntriples(answer)}, format, prefixes), media_type
    body = QueryResult(answer, prefixes, {}).serialize("json" if format == "xml" else format).encode()
    if format == "xml":
        results = ox.parse_query_results(body, ox.QueryResultsFormat.JSON)
        body = results.serialize(format=ox.QueryResultsFormat.XML) or b""
        if found := NOT_XML.search(body.decode()):
            raise NotAcceptable(
                f"XML cannot hold U+{ord(found[0]):04X}, which is in the answer. Ask for JSON."
            )
        body = body.replace(b"\r", b"&#13;")  # a parser would read a bare one as a line feed
    return body, media_type
