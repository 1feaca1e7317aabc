"""What the explorer asks of the graph: how to show a note, and the edges at it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import INFERRED, REL, edge_name, field_iri
from kg2rdf.core.store.dataset import UNREASONED, Dataset, Rows
from kg2rdf.core.store.named import named_query, package_query
from kg2rdf.core.store.sparql import bind
from kg2rdf.session.querying import titles_of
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


def _about(dataset: Dataset, query: str, variable: str, iris: Collection[str]) -> Rows:
    terms = list(map(ox.NamedNode, iris))
    batches = (terms[start : start + _BATCH] for start in range(0, len(terms), _BATCH))
    return [row for batch in batches for row in dataset.select(query, {variable: batch})]


def cards(snapshot: Snapshot, iris: Collection[str]) -> dict[str, Json]:
    """By IRI: title, type and path. A missing note has no path. Of several types, one is shown."""
    dataset, field = snapshot.dataset(infer=False), ox.NamedNode(field_iri(snapshot.settings.type_field))
    query = bind(named_query("graph/types").text, {"field": field})
    types = {note: name for note, name, *_ in sorted(_about(dataset, query, "note", iris), key=str)}
    titles = titles_of(set(iris), dataset, snapshot)
    return {
        iri: {"title": titles.get(iri, iri), "path": snapshot.iris.path(iri), "type": types.get(iri)}
        for iri in iris
    }


def _edges(snapshot: Snapshot, name: str, variable: str, iris: Collection[str]) -> set[Edge]:
    rows = _about(snapshot.dataset(), package_query("server/explorer", name), variable, iris)
    return {
        Edge(s, edge_name(p) if p.startswith(REL) else "", t, graph == INFERRED) for s, p, t, graph in rows
    }


def edges_from(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(snapshot, "outgoing", "source", iris)


def edges_to(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(snapshot, "incoming", "target", iris)
