"""Validates a whole dataset against a shapes graph, on the dataset's engine."""

from collections.abc import Sequence

from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.store.dataset import REASONED, Dataset


def validate_dataset(dataset: Dataset, shapes: ShapesGraph, graphs: Sequence[str] = REASONED) -> set[Result]:
    """The results over the union of `graphs`. Raises ShapesError."""
    results: set[Result] = set()
    left = shapes.targeted()
    if not dataset.is_reference:

        def subclasses(kind: str) -> list[str]:
            query = f"SELECT DISTINCT ?c {{ ?c rdfs:subClassOf+ <{kind}> FILTER isIRI(?c) }}"
            return [name for (name,) in dataset.select(query, graphs=graphs) if name != kind]

        checks, left = compile_shapes(shapes, subclasses)
        results.update(*(run_check(dataset, check, graphs) for check in checks))
    if left:
        from kg2rdf.core.shacl.fallback import run_pyshacl

        results |= run_pyshacl(
            (triple for graph in graphs for triple in dataset.triples(graph)), shapes, left
        )
    return results
