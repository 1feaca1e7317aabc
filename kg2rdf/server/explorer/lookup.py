"""What the explorer asks of the graph: how to show a note, and the edges at it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import INFERRED, REL, edge_name
from kg2rdf.core.store.dataset import UNREASONED, Rows
from kg2rdf.core.store.named import package_query
from kg2rdf.session.snapshot import Snapshot

Json = dict[str, Any]
_BATCH = 500  # given many more VALUES, Oxigraph scans the graph instead


class Edge(NamedTuple):
    source: str
    type: str
    """Empty for a plain link."""
    target: str
    inferred: bool


def select(snapshot: Snapshot, name: str) -> Rows:
    return snapshot.dataset(infer=False).select(package_query("server/explorer", name), graphs=UNREASONED)


def _about(snapshot: Snapshot, name: str, variable: str, iris: Collection[str], infer: bool = False) -> Rows:
    dataset, terms = snapshot.dataset(infer), list(map(ox.NamedNode, iris))
    batches = (terms[start : start + _BATCH] for start in range(0, len(terms), _BATCH))
    query = package_query("server/explorer", name)
    return [row for batch in batches for row in dataset.select(query, {variable: batch})]


def cards(snapshot: Snapshot, iris: Collection[str]) -> dict[str, Json]:
    """By IRI: title, type and path. A missing note has no path."""
    found = {
        iri: (str(label), kind)
        for iri, label, kind in sorted(_about(snapshot, "cards", "note", iris), key=str)
    }
    result = {}
    for iri in iris:
        path, (label, kind) = snapshot.iris.path(iri), found.get(iri, (iri, None))
        result[iri] = {"title": snapshot.names.title(path) if path else label, "path": path, "type": kind}
    return result


def _edges(rows: Rows) -> set[Edge]:
    return {
        Edge(s, edge_name(p) if p.startswith(REL) else "", t, graph == INFERRED) for s, p, t, graph in rows
    }


def edges_from(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(_about(snapshot, "outgoing", "source", iris, infer=True))


def edges_to(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(_about(snapshot, "incoming", "target", iris, infer=True))
