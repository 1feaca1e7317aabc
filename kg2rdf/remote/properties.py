"""Which properties a query reads, and so how much of a remote graph it needs."""

from collections.abc import Iterator, Mapping

from rdflib import URIRef, Variable
from rdflib.paths import NegatedPath, Path
from rdflib.plugins.sparql import prepareQuery

from kg2rdf.core.store.sparql import drop_tables


def _steps(path: object) -> Iterator[str | None]:
    if isinstance(path, URIRef):
        yield str(path)
    elif isinstance(path, Variable | NegatedPath) or not isinstance(path, Path):
        yield None
    else:
        for step in getattr(path, "args", None) or [
            getattr(path, "arg", None) or getattr(path, "path", None)
        ]:
            yield from _steps(step)


def _properties(node: object) -> Iterator[str | None]:
    """Those that a parsed query reads, with None for any at all."""
    if isinstance(node, dict):
        for key, value in {**node, **getattr(node, "__dict__", {})}.items():
            if key != "triples":
                yield from _properties(value)
                continue
            for terms in value:
                for path in terms[1::3]:
                    yield from _steps(path)
    elif isinstance(node, list | tuple):
        for item in node:
            yield from _properties(item)


def properties_read(query: str, prefixes: Mapping[str, str]) -> set[str] | None:
    """None if it may read any."""
    # Computed rows name no property that is read, and thousands of them would take rdflib minutes to parse.
    query = drop_tables(query, lambda table: table.bracketed)
    found = set(_properties(prepareQuery(query, initNs=prefixes).algebra))
    return None if None in found else set(filter(None, found))
