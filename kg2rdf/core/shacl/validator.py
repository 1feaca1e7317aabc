"""Validates a whole dataset against a shapes graph, on the dataset's engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE
from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.conditions import survives_store
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.store.dataset import REASONED, Dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset


@dataclass(frozen=True)
class Outcome:
    results: set[Result]
    compiled: bool
    """Whether every shape ran as SPARQL."""


def validate_dataset(dataset: Dataset, shapes: ShapesGraph, graphs: Sequence[str] = REASONED) -> Outcome:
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
    return Outcome(results, not left)


def validate_triples(data: Sequence[ox.Triple], shapes: ShapesGraph) -> Outcome:
    """The same for triples from anywhere. Those that the store would rewrite go to pySHACL as they are.

    A vault's triples never need that: the mapping leaves such a value as text.
    """
    if not all(survives_store(triple.object) for triple in data):
        from kg2rdf.core.shacl.fallback import run_pyshacl

        return Outcome(run_pyshacl(data, shapes, shapes.targeted()), False)
    dataset = OxigraphDataset(DEFAULT_BASE)
    dataset.add(data, ASSERTED)
    return validate_dataset(dataset, shapes, [ASSERTED])
