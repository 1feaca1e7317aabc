"""What the explorer asks of the graph: how to show a note, and the edges at it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import INFERRED, REL, edge_name
from kg2rdf.core.store.dataset import REASONED, UNREASONED, Dataset, Rows, as_table
from kg2rdf.core.store.named import package_query
from kg2rdf.server.explorer.note_types import type_counts, type_key, written_types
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


def path_of(snapshot: Snapshot, name: str) -> str:
    return snapshot.names.find(name)


def is_aside(snapshot: Snapshot, iri: str) -> bool:
    """Whether it is a template or an excluded file."""
    return bool((path := snapshot.iris.path(iri)) and snapshot.settings.obsidian.sets_aside(path))


def _batches(iris: Iterable[str]) -> Iterator[list[ox.NamedNode]]:
    terms = list(map(ox.NamedNode, iris))
    return (terms[start : start + _BATCH] for start in range(0, len(terms), _BATCH))


def _about(dataset: Dataset, query: str, variable: str, iris: Collection[str]) -> Rows:
    return [row for batch in _batches(iris) for row in dataset.select(query, {variable: batch})]


def select_each(
    dataset: Dataset, name: str, variable: str, iris: Iterable[str], graphs: Sequence[str] = REASONED
) -> Iterator[tuple[Any, ...]]:
    """The rows of one of the explorer's queries for each of many things, as RDF terms."""
    query = package_query("server/explorer", name)
    for batch in _batches(iris):
        yield from as_table(dataset.query(query, {variable: batch}, graphs=graphs)).rows


def cards(snapshot: Snapshot, iris: Collection[str]) -> dict[str, Json]:
    """By IRI: title, types and path. A missing note has no path.

    `type` is the one that colours it: the node type that says most, or else a value that the note writes.
    """
    dataset, written = snapshot.dataset(infer=False), written_types(snapshot)
    titles, counts = titles_of(set(iris), dataset, snapshot), type_counts(snapshot)
    lineage, attachments = snapshot.model.ontology.with_supertypes, snapshot.iris.attachment("")

    def card(iri: str) -> Json:
        path, names = (
            snapshot.iris.path(iri),
            sorted((kind.name for kind in written.get(iri, ())), reverse=True),
        )
        own = snapshot.names.notes[path].types if path and names else ()
        spelt = set(map(type_key, own))
        types = sorted(own, key=lambda name: (counts[name], -len(lineage(name)), name))
        types += (name for key, name in {type_key(name): name for name in names}.items() if key not in spelt)
        kinds = {"type": next(iter(types), None), "types": types, "attachment": iri.startswith(attachments)}
        return {"title": titles.get(iri, iri), "path": path, **kinds}

    return {iri: card(iri) for iri in iris}


def _edges(snapshot: Snapshot, name: str, variable: str, iris: Collection[str]) -> set[Edge]:
    rows = _about(snapshot.dataset(), package_query("server/explorer", name), variable, iris)
    return {
        Edge(s, edge_name(p) if p.startswith(REL) else "", t, graph == INFERRED) for s, p, t, graph in rows
    }


def edges_from(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(snapshot, "outgoing", "source", iris)


def edges_to(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    return _edges(snapshot, "incoming", "target", iris)


def mentions_from(snapshot: Snapshot, iris: Collection[str]) -> set[Edge]:
    """The plain links alone. `edges_from` also gives a link for each typed edge."""
    rows = _about(snapshot.dataset(infer=False), package_query("server/explorer", "mentions"), "source", iris)
    return {Edge(source, "", target, False) for source, target in rows}
