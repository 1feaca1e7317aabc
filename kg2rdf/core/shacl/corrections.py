"""Keeps pySHACL to the standard where it would give a wrong answer: in comparisons, and on inverted sequences."""

import contextlib
import contextvars
import datetime
import decimal
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox
import rdflib
from pyshacl.constraints import CONSTRAINT_PARAMETERS_MAP

from kg2rdf.base.terms import RDF, SH, XSD
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported

_STRICT = contextvars.ContextVar("strict", default=False)
_BOUNDS = ("minInclusive", "minExclusive", "maxInclusive", "maxExclusive")
_PAIRS = ("lessThan", "lessThanOrEquals")
_DURATIONS = {XSD + name for name in ("duration", "dayTimeDuration", "yearMonthDuration")}


def _kind(literal: rdflib.Literal) -> str | None:
    """Only literals of one kind have an order. NaN has none."""
    value, datatype = literal.value, str(literal.datatype)
    if type(value) in (int, float, decimal.Decimal):
        return "number" if value == value else None
    if isinstance(value, str | datetime.datetime):
        return type(value).__name__
    return "duration" if datatype in _DURATIONS else datatype


def _have_no_order(value: Any, other: Any) -> bool:
    are_literals = isinstance(value, rdflib.Literal) and isinstance(other, rdflib.Literal)
    return are_literals and (_kind(value) is None or _kind(value) != _kind(other))


def _strict(name: str) -> Any:
    """pySHACL orders a date and a number by their datatypes, so one of the two always passes."""
    parameter = rdflib.URIRef(SH + name)
    component: Any = CONSTRAINT_PARAMETERS_MAP[parameter]

    def evaluate(self: Any, executor: Any, data: Any, values: Any, path: Any) -> tuple[bool, list[Any]]:
        conforms, results = component.evaluate(self, executor, data, values, path)
        given = list(self.shape.objects(parameter))
        for focus in values if _STRICT.get() else ():
            others = given if name in _BOUNDS else [o for key in given for o in data.objects(focus, key)]
            for value in values[focus]:
                if any(_have_no_order(value, other) for other in others):
                    conforms = False
                    results.append(self.make_v_result(data, focus, value_node=value))
        return conforms, results

    return type(component.__name__, (component,), {"evaluate": evaluate})


_COMPONENTS = {rdflib.URIRef(SH + name): _strict(name) for name in (*_BOUNDS, *_PAIRS)}


@contextlib.contextmanager
def strict_comparisons() -> Iterator[None]:
    """Within this, a value fails a comparison with one of another kind. Other callers of pySHACL see no change."""
    CONSTRAINT_PARAMETERS_MAP.update(_COMPONENTS)
    token = _STRICT.set(True)
    try:
        yield
    finally:
        _STRICT.reset(token)


def _copied(shapes: ShapesGraph, path: Any, is_inverted: bool, triples: list[ox.Triple]) -> Any:
    def new(*statements: tuple[str, Any]) -> ox.BlankNode:
        node = ox.BlankNode()
        triples.extend(ox.Triple(node, ox.NamedNode(key), value) for key, value in statements)
        return node

    def listed(members: list[Any]) -> Any:
        rest: Any = ox.NamedNode(f"{RDF}nil")
        for member in reversed(members):
            rest = new((f"{RDF}first", _copied(shapes, member, is_inverted, triples)), (f"{RDF}rest", rest))
        return rest

    if isinstance(path, ox.NamedNode):
        return path
    if shapes.all(path, f"{RDF}first"):
        return listed(shapes.members(path)[:: -1 if is_inverted else 1])
    ((kind, (inner,)),) = shapes.about(path).items()
    if kind == f"{SH}alternativePath":
        return new((kind, listed(shapes.members(inner))))
    return new((kind, _copied(shapes, inner, is_inverted != (kind == f"{SH}inversePath"), triples)))


def reordered_path(shapes: ShapesGraph, path: Any) -> tuple[Any, list[ox.Triple]]:
    """A copy with each inverted sequence reversed, and its triples. pySHACL inverts the steps and keeps their order."""
    try:
        shapes.path(path)
    except Unsupported:
        return path, []  # pySHACL reports it
    triples: list[ox.Triple] = []
    return _copied(shapes, path, False, triples), triples
