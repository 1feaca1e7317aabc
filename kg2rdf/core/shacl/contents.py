"""Shapes about tasks, sections and files. Those that name none of their terms never see them."""

import contextlib
from collections.abc import Iterator, Mapping

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, SH
from kg2rdf.core.contents.terms import GRAPH_OF, graphs_for
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.shacl.queries import QUERIES, query_of
from kg2rdf.core.store.sparql import iris_in

_IGNORED, _FIRST, _REST, _NIL = map(
    ox.NamedNode, (f"{SH}ignoredProperties", f"{RDF}first", f"{RDF}rest", f"{RDF}nil")
)


def _iris(shapes: ShapesGraph, prefixes: Mapping[str, str]) -> Iterator[str]:
    for subject, predicate, value in shapes.triples:
        yield from (term.value for term in (subject, value) if isinstance(term, ox.NamedNode))
        if predicate.value in (*QUERIES, f"{SH}construct"):
            with contextlib.suppress(Unsupported):  # refused when the shapes are run
                yield from iris_in(query_of(shapes, subject, predicate.value), prefixes)


def contents_named(shapes: ShapesGraph, prefixes: Mapping[str, str]) -> frozenset[str]:
    return graphs_for(_iris(shapes, prefixes))


def open_to_contents(shapes: ShapesGraph) -> ShapesGraph:
    """The same, but that each closed shape ignores the kg: properties of contents."""
    triples = list(shapes.triples)
    for number, shape in enumerate(shapes.having(f"{SH}closed")):
        rest = next(iter(shapes.all(shape, _IGNORED.value)), _NIL)
        triples = [triple for triple in triples if triple != ox.Triple(shape, _IGNORED, rest)]
        for place, iri in enumerate(GRAPH_OF):
            cell = ox.BlankNode(f"ignored{number}n{place}")
            triples += [ox.Triple(cell, _FIRST, ox.NamedNode(iri)), ox.Triple(cell, _REST, rest)]
            rest = cell
        triples.append(ox.Triple(shape, _IGNORED, rest))
    return ShapesGraph(triples)
