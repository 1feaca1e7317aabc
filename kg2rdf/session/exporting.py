"""A whole vault in any export format."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.terms import ASSERTED, INFERRED, SH, SHAPE, SHAPES, VOCABULARY, prefixes
from kg2rdf.core.contents.terms import EVERY_GRAPH, OF_THIS_COPY
from kg2rdf.core.export.edges import COLUMNS, EDGE_FORMATS, Row, inferred_rows, serialise_rows, written_rows
from kg2rdf.core.export.ordering import ordered
from kg2rdf.core.export.rdf import RDF_FORMATS, serialise, serialise_ordered
from kg2rdf.core.model import Model
from kg2rdf.core.store.dataset import Dataset, as_ntriples
from kg2rdf.core.validation.rulebook import LINK_CODES, own_shapes
from kg2rdf.session.cache.exported import ordered_asserted
from kg2rdf.session.findings import read_user_shapes
from kg2rdf.session.snapshot import Snapshot

FORMATS = (*RDF_FORMATS, *EDGE_FORMATS, "graphml")


def _user_shapes(paths: Sequence[Path]) -> Sequence[ox.Triple]:
    return shapes.graph.triples if (shapes := read_user_shapes(paths)) else ()


def check_format(format: str, extras: bool, public: bool = False, contents: bool = False) -> None:
    if public and contents:
        raise Kg2rdfError("A public export never has tasks, sections or files. Leave out --with-contents.")
    if choose("format", format, FORMATS) not in RDF_FORMATS and public:
        raise Kg2rdfError(
            f"A public export is RDF, and {format} is not. Use one of: {', '.join(RDF_FORMATS)}."
        )
    if format not in RDF_FORMATS and (extras or contents):
        what = "the vocabulary or shapes" if extras else "the contents"
        raise Kg2rdfError(f"{format} cannot hold {what}. Use one of: {', '.join(RDF_FORMATS)}.")


def exported_contents(snapshot: Snapshot) -> dict[str, bytes]:
    """N-Triples by graph name, without what differs between two copies of the vault."""
    snapshot.refresh_contents(EVERY_GRAPH)
    dataset, unwanted = snapshot.dataset(False), set(map(ox.NamedNode, OF_THIS_COPY))
    return {
        graph: as_ntriples(triple for triple in dataset.triples(graph) if triple.predicate not in unwanted)
        for graph in sorted(EVERY_GRAPH)
    }


def graphs_of(
    snapshot: Snapshot, infer: bool, vocabulary: bool = False, shapes: bool = False, contents: bool = False
) -> dict[str, bytes]:
    """N-Triples by graph name, each in an export's order."""
    settings, model = snapshot.settings, snapshot.model
    graphs = {INFERRED: snapshot.dataset().dump(INFERRED)} if infer else {}
    if contents:
        graphs |= exported_contents(snapshot)
    if vocabulary:
        graphs[VOCABULARY] = model.vocabulary.encode()
    if shapes:
        users = _user_shapes(settings.shapes)
        graphs[SHAPES] = as_ntriples([*own_shapes(model.ontology, model.rules, settings.links), *users])
    return {ASSERTED: ordered_asserted(snapshot)} | {name: ordered(text) for name, text in graphs.items()}


def edge_rows(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[Row]:
    for number, path in enumerate(paths):
        progress.step("Listing edges", number, len(paths))
        yield from written_rows(snapshot.facts(path), snapshot.names)


def export(
    snapshot: Snapshot, format: str, infer: bool, vocabulary: bool, shapes: bool, contents: bool = False
) -> bytes:
    if format in RDF_FORMATS:
        names = snapshot.prefixes | {"shape": SHAPE}
        return serialise_ordered(
            graphs_of(snapshot, infer, vocabulary, shapes, contents), format, names, snapshot.iris.owner
        )
    if format == "graphml":
        from kg2rdf.core.export.graphml import as_graphml

        return as_graphml(snapshot.dataset(infer), snapshot.iris, infer)
    rows = edge_rows(snapshot, sorted(snapshot.names.notes))
    if not infer:
        return serialise_rows(rows, format)
    marked = [
        *(row | {"inferred": False} for row in rows),
        *(
            row | {"inferred": True}
            for row in inferred_rows(snapshot.dataset(), snapshot.iris, snapshot.settings.profile)
        ),
    ]
    return serialise_rows(marked, format, (*COLUMNS, "inferred"))


def compiled_ontology(model: Model, links: bool) -> dict[str, bytes]:
    """The OWL vocabulary and every shape, as Turtle, by file name.

    Without `links` the shapes about plain links are deactivated, so that any engine reports what `validate` does.
    """
    triples = own_shapes(model.ontology, model.rules)
    codes = [] if links else [ox.Literal(code) for code in LINK_CODES]
    off = ox.NamedNode(f"{SH}deactivated"), ox.Literal(True)
    shapes = as_ntriples([*triples, *(ox.Triple(t.subject, *off) for t in triples if t.object in codes)])
    return {
        "vocabulary.ttl": serialise({"": model.vocabulary.encode()}, "turtle", prefixes()),
        "shapes.ttl": serialise({"": shapes}, "turtle", prefixes() | {"shape": SHAPE}),
    }


def export_dataset(dataset: Dataset, format: str, vocabulary: bool, shapes: Sequence[Path]) -> bytes:
    """A dataset that is not a vault's, in an RDF format."""
    graphs = {name: dataset.dump(name) for name in [ASSERTED, VOCABULARY][: 1 + vocabulary]}
    graphs[SHAPES] = as_ntriples(_user_shapes(shapes))
    return serialise(graphs, format, dataset.prefixes)
