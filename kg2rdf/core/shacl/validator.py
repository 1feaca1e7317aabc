"""Validates a whole dataset against a shapes graph, on the dataset's engine."""

import contextlib
from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from kg2rdf.base.terms import compact
from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.shacl.compiler import Subclasses, compile_shapes, focus_query
from kg2rdf.core.shacl.graph import TARGETS, ShapesGraph, Unsupported
from kg2rdf.core.store.dataset import REASONED, Dataset


def _subclasses(dataset: Dataset, graphs: Sequence[str]) -> Subclasses:
    def below(kind: str) -> list[str]:
        query = f"SELECT DISTINCT ?c {{ ?c rdfs:subClassOf+ <{kind}> FILTER isIRI(?c) }}"
        return [name for (name,) in dataset.select(query, graphs=graphs) if name != kind]

    return below


def validate_dataset(dataset: Dataset, shapes: ShapesGraph, graphs: Sequence[str] = REASONED) -> set[Result]:
    """The results over the union of `graphs`. Raises ShapesError."""
    results: set[Result] = set()
    left = shapes.targeted()
    if not dataset.is_reference:
        checks, left = compile_shapes(shapes, _subclasses(dataset, graphs))
        results.update(*(run_check(dataset, check, graphs) for check in checks))
    if left:
        from kg2rdf.core.shacl.fallback import run_pyshacl

        results |= run_pyshacl(
            (triple for graph in graphs for triple in dataset.triples(graph)), shapes, left
        )
    return results


def unfocused(dataset: Dataset, shapes: ShapesGraph) -> Iterator[str]:
    """The shapes whose targets are nothing in the graph, each by its name or else by its target."""
    for shape in shapes.targeted():
        with contextlib.suppress(Unsupported):
            if not dataset.select(
                focus_query(shapes, _subclasses(dataset, REASONED), shape), graphs=REASONED
            ):
                targets = [compact(term.value) for name in TARGETS for term in shapes.all(shape, name)]
                named = f"{compact(shape.value)} " if isinstance(shape, ox.NamedNode) else ""
                yield (
                    f"the shape {named}for {', '.join(targets)}" if targets else f"the shape {named}".strip()
                )
