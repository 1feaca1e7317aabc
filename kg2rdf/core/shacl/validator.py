"""Validates a whole dataset against a shapes graph, on the dataset's engine."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, SH, prefixed
from kg2rdf.core.shacl.checks import Check, Result, run_check
from kg2rdf.core.shacl.compiler import Subclasses, compile_shapes, focus_query
from kg2rdf.core.shacl.graph import TARGETS, ShapesGraph, Unsupported
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.shacl.queries import THIS, groups_to_bind
from kg2rdf.core.store.dataset import REASONED, Dataset


def _subclasses(dataset: Dataset, graphs: Sequence[str]) -> Subclasses:
    def below(kind: str) -> list[str]:
        query = f"SELECT DISTINCT ?c {{ ?c rdfs:subClassOf+ <{kind}> FILTER isIRI(?c) }}"
        return [name for (name,) in dataset.select(query, graphs=graphs) if name != kind]

    return below


def _focus_nodes(dataset: Dataset, shapes: ShapesGraph, shape: Any, graphs: Sequence[str]) -> Iterator[str]:
    """In N-Triples syntax. Raises Unsupported."""
    query = focus_query(shapes, _subclasses(dataset, graphs), shape)
    return (str(row["this"]) for row in dataset.solutions(query, graphs))


def _concerns(
    vault: Dataset, shapes: ShapesGraph, shape: Any, graphs: Sequence[str]
) -> Callable[[str], bool]:
    """Whether a focus node is the vault's to answer for: a note describes it, or it is one without the data too."""
    try:
        targeted = set(_focus_nodes(vault, shapes, shape, graphs))
    except Unsupported:
        targeted = {str(triple.object) for triple in vault.triples(ASSERTED)}

    def concerns(focus: str) -> bool:
        return focus in targeted or (
            focus[0] == "<" and any(vault.triples(ASSERTED, ox.NamedNode(focus[1:-1])))
        )

    return concerns


def _of_the_vault(
    results: set[Result], vault: Dataset, shapes: ShapesGraph, graphs: Sequence[str]
) -> Iterator[Result]:
    for top in shapes.targeted():
        within = [top]
        for shape in within:
            within += [child for child in shapes.all(shape, f"{SH}property") if child not in within]
        names = set(map(str, within))
        if found := [result for result in results if result.shape in names]:
            concerns = _concerns(vault, shapes, top, graphs)
            yield from (result for result in found if concerns(result.focus))


def _planned(dataset: Dataset, check: Check, graphs: Sequence[str]) -> Check:
    """A SPARQL constraint runs once for each focus node, so its EXISTS are put in order here, once."""
    if not check.select or (select := dataset.planned(check.select, graphs, [THIS])) == check.select:
        return check
    blocks = tuple(start for start, _ in groups_to_bind(select)) if check.blocks else ()
    return check._replace(select=select, blocks=blocks)


def validate_dataset(dataset: Dataset, shapes: ShapesGraph, graphs: Sequence[str] = REASONED) -> set[Result]:
    """The results over the union of `graphs`. Raises ShapesError.

    Outside data is there to be looked up, and its own resources are not reported on.
    """
    results: set[Result] = set()
    shapes = plain_shapes(shapes, dataset.prefixes)
    left = shapes.targeted()
    if not dataset.is_reference:
        checks, left = compile_shapes(shapes, _subclasses(dataset, graphs))
        try:
            results.update(
                *(run_check(dataset, _planned(dataset, check, graphs), graphs) for check in checks)
            )
        except Unsupported:
            left = shapes.targeted()
    if left:
        from kg2rdf.core.shacl.fallback import run_pyshacl
        from kg2rdf.core.store.exists.in_rdflib import ordered_exists

        with contextlib.nullcontext() if dataset.is_reference else ordered_exists():
            triples = (triple for graph in graphs for triple in dataset.triples(graph))
            results |= run_pyshacl(triples, shapes, left)
    vault = dataset.without_data
    return set(_of_the_vault(results, vault, shapes, graphs)) if vault else results


def unfocused(dataset: Dataset, shapes: ShapesGraph) -> Iterator[tuple[Any, str]]:
    """The shapes whose targets are nothing in the graph, each with words for it: by its name or else by its target."""
    for shape in shapes.targeted():
        with contextlib.suppress(Unsupported):
            nodes, vault = _focus_nodes(dataset, shapes, shape, REASONED), dataset.without_data
            if not any(map(_concerns(vault, shapes, shape, REASONED), nodes) if vault else nodes):
                short = functools.partial(prefixed, namespaces=dataset.prefixes)
                targets = [short(term.value) for name in TARGETS for term in shapes.all(shape, name)]
                named = f"{short(shape.value)} " if isinstance(shape, ox.NamedNode) else ""
                yield (
                    shape,
                    (
                        f"the shape {named}for {', '.join(targets)}"
                        if targets
                        else f"the shape {named}".strip()
                    ),
                )
