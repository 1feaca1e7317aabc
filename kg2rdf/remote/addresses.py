"""Where things are in a store: the URLs of its services, and the name of a vault's graph."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import segment

STAGING = "urn:kg2rdf:staging:"
LOCAL_GRAPHS = "urn:kg2rdf:graph:"
EXPECTED = "The URL is the store's Graph Store Protocol address, such as /store or /sparql-graph-crud-auth."

# How the Graph Store address ends, and what stands in its place for queries and for updates.
_LAYOUTS = {
    "/store": ("/query", "/update"),  # Oxigraph
    "/sparql-graph-crud-auth": ("/sparql-auth", "/sparql-auth"),  # Virtuoso
    "/sparql-graph-crud": ("/sparql", "/sparql"),
    "/data": ("/query", "/update"),  # Fuseki
    "/rdf-graphs/service": ("", "/statements"),  # RDF4J and GraphDB
}


@dataclass(frozen=True)
class Services:
    store: str
    query: str
    update: str


def checked_url(url: str) -> str:
    """No message here repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname)
        if "@" not in parts.netloc:
            usable = usable and parts.port != 0 and bool(httpx.URL(url).host.encode("idna"))
    except (ValueError, httpx.InvalidURL):
        usable = False
    if not usable:
        raise Kg2rdfError("That is not the URL of a store. Write one such as http://localhost:7878/store.")
    if "@" in parts.netloc:
        raise Kg2rdfError(
            "The URL holds credentials, which would show in the shell's history and the process list. "
            "Set KG2RDF_STORE_USER and KG2RDF_STORE_PASSWORD instead."
        )
    return url


def shown(url: str) -> str:
    """Without its query string, where some stores take a key."""
    return re.split(r"[?#]", url)[0]


def services_of(url: str, query_url: str | None, update_url: str | None) -> Services:
    parts = urlsplit(checked_url(url))
    if {"graph", "default"} & dict(parse_qsl(parts.query, keep_blank_values=True)).keys():
        raise Kg2rdfError("Leave the graph out of the URL, and name it with --graph.")
    path = parts.path.rstrip("/")
    for ending, siblings in _LAYOUTS.items():
        if path.endswith(ending):
            url, query, update = (
                parts._replace(path=path.removesuffix(ending) + end).geturl() for end in (ending, *siblings)
            )
            break
    else:
        query = update = query_url or url
    return Services(url, checked_url(query_url or query), checked_url(update_url or update))


def default_graph(root: Path) -> str:
    return f"urn:kg2rdf:vault:{segment(root.name)}"


def public_graph(base: str) -> str:
    """The address that the notes are published under."""
    if base.startswith("urn:kg2rdf:"):
        raise Kg2rdfError(
            "A public push goes to the graph that `base` names, and there is none. "
            "Give `--base https://example.org/`, or name the graph with --graph."
        )
    return base


def checked_graph(iri: str) -> str:
    try:
        ox.NamedNode(iri)
    except ValueError:
        raise Kg2rdfError(f'"{iri}" is not an IRI. Name the graph like https://example.org/notes.') from None
    return iri
