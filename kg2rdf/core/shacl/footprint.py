"""Which triples a shape reads from a focus node, and so which focus nodes a changed triple can affect."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, SH
from kg2rdf.core.reasoning.rules import Directed
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.store.dataset import Dataset

Walk = tuple[Directed, ...]

_TYPE: Directed = (f"{RDF}type", False)
_NESTED = ("node", "property", "not", "qualifiedValueShape")
_LISTED = ("and", "or", "xone")
_PAIRS = ("equals", "disjoint", "lessThan", "lessThanOrEquals")
_UNBOUNDED = ("sparql", "closed", "target", "qualifiedValueShapesDisjoint")
_DEEPEST = 8


def _spelt_out(shapes: ShapesGraph, path: Any) -> list[Walk]:
    """The walks that a path stands for."""
    if isinstance(path, ox.NamedNode):
        return [((path.value, False),)]
    if inverse := shapes.one(path, f"{SH}inversePath"):
        return [tuple((iri, not back) for iri, back in walk[::-1]) for walk in _spelt_out(shapes, inverse)]
    if choices := shapes.one(path, f"{SH}alternativePath"):
        return [walk for choice in shapes.members(choices) for walk in _spelt_out(shapes, choice)]
    walks: list[Walk] = [()]
    for member in shapes.members(path):  # a repeated path is no list, and is refused here
        walks = [start + rest for start in walks for rest in _spelt_out(shapes, member)]
    return walks


def _walks(shapes: ShapesGraph, shape: Any, depth: int) -> Iterator[Walk]:
    def values(*names: str) -> list[Any]:
        return [value for name in names for value in shapes.all(shape, SH + name)]

    if depth > _DEEPEST or values(*_UNBOUNDED):
        raise Unsupported("a shape that may read anything")
    inner = [*values(*_NESTED), *(member for listed in values(*_LISTED) for member in shapes.members(listed))]
    onward: set[Walk] = {(), *(walk for child in inner for walk in _walks(shapes, child, depth + 1))}
    onward.update([(_TYPE,)] if values("class") else [])
    starts = _spelt_out(shapes, path) if (path := shapes.one(shape, f"{SH}path")) else [()]
    yield from (start + rest for start in starts for rest in onward)
    yield from (((other.value, False),) for other in values(*_PAIRS, "targetSubjectsOf"))
    yield from (((other.value, True),) for other in values("targetObjectsOf"))
    yield from [(_TYPE,)] if values("targetClass") else []


def footprint(shapes: ShapesGraph, shape: Any) -> frozenset[Walk] | None:
    """Every walk from a focus node whose last triple the shape reads. None if there is no such list.

    Subclasses are not looked for, so it holds for shapes that are compiled with none.
    """
    try:
        return frozenset(walk[: n + 1] for walk in _walks(shapes, shape, 0) for n in range(len(walk)))
    except Unsupported:
        return None


def neighbours(dataset: Dataset, graph: str, node: Any, step: Directed) -> list[Any]:
    predicate, backwards = ox.NamedNode(step[0]), step[1]
    if backwards:
        return [triple.subject for triple in dataset.triples(graph, None, predicate, node)]
    return [] if type(node) is ox.Literal else [t.object for t in dataset.triples(graph, node, predicate)]


def affected(dataset: Dataset, graph: str, walks: Iterable[Walk], changed: list[ox.Triple]) -> set[Any]:
    """The nodes from which one of `walks` ends in a triple that came or went.

    The graph as it is now will do: of the changed triples on a walk, the first is reached by unchanged ones.
    """
    found = set()
    for *way, (last, backwards) in walks:
        nodes = {t.object if backwards else t.subject for t in changed if t.predicate.value == last}
        for iri, back in reversed(way):
            nodes = {near for node in nodes for near in neighbours(dataset, graph, node, (iri, not back))}
        found |= nodes
    return found
