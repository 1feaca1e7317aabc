"""A shapes graph, indexed for reading: its shapes, lists and property paths."""

import functools
from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import OWL, RDF, RDFS, SH

TARGETS = tuple(SH + name for name in ("targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf"))
_VALIDATORS = {SH + name for name in ("validator", "nodeValidator", "propertyValidator")}
_REPEATS = {f"{SH}zeroOrMorePath": "*", f"{SH}oneOrMorePath": "+", f"{SH}zeroOrOnePath": "?"}


class Unsupported(Exception):
    """The compiler cannot promise pySHACL's answer for this shape, ill-formed ones included."""


class ShapesError(Kg2rdfError):
    """A shapes graph that is ill-formed, or that asks for something that is not allowed."""

    def __init__(
        self,
        message: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        *,
        node: Any = None,
        predicate: str | None = None,
    ):
        """`node` and `predicate` are where in the graph, for whoever knows the files."""
        super().__init__(message, path, line)
        self.node, self.predicate = node, predicate


class ShapeQueryError(ShapesError):
    """A fault in a query of a shapes graph. Its `line` is the query's, until `ShapeFiles` finds the file's."""


class PropertyPath(NamedTuple):
    sparql: str = ""
    turtle: str = ""
    steps: tuple[tuple[str, bool], ...] = ()
    """The properties in it, each with whether it is followed backwards."""


class ShapesGraph:
    def __init__(self, triples: Sequence[ox.Triple]):
        self.triples = triples
        self.origins: dict[Any, Any] = {}
        """For a node that is in no file, the one that it was made from."""
        self._about: dict[Any, dict[str, list[Any]]] = {}
        for triple in dict.fromkeys(triples):
            about = self._about.setdefault(triple.subject, {})
            about.setdefault(triple.predicate.value, []).append(triple.object)

    def subjects(self) -> list[Any]:
        return list(self._about)

    def having(self, predicate: str) -> list[Any]:
        return [node for node, about in self._about.items() if predicate in about]

    def instances(self, kind: str) -> list[Any]:
        return [node for node in self._about if ox.NamedNode(kind) in self.all(node, f"{RDF}type")]

    @functools.cached_property
    def components(self) -> list[Any]:
        """The constraint components that the graph itself declares."""
        typed = set(self.instances(f"{SH}ConstraintComponent"))
        return [
            node
            for node in self.having(f"{SH}parameter")
            if not node.value.startswith(SH) and (node in typed or _VALIDATORS & self.about(node).keys())
        ]

    @functools.cached_property
    def parameters(self) -> set[str]:
        """The properties that give a shape a constraint of one of those."""
        declared = (each for node in self.components for each in self.all(node, f"{SH}parameter"))
        return {path.value for parameter in declared for path in self.all(parameter, f"{SH}path")}

    def within(self, top: Any) -> list[ox.Triple]:
        """The triples of a shape, of all that it leads to, and of the functions."""
        reached = {top, *self.instances(f"{SH}SPARQLFunction")}
        for node in (waiting := list(reached)):
            new = {value for values in self.about(node).values() for value in values} - reached
            reached |= new
            waiting += new
        return [triple for triple in self.triples if triple.subject in reached]

    def about(self, node: Any) -> dict[str, list[Any]]:
        return self._about.get(node, {})

    def all(self, node: Any, predicate: str) -> list[Any]:
        return self.about(node).get(predicate, [])

    def one(self, node: Any, predicate: str) -> Any:
        values = self.all(node, predicate)
        if len(values) > 1:
            raise Unsupported(f"there are several values of {predicate.replace(SH, 'sh:')}")
        return values[0] if values else None

    def text(self, node: Any, predicate: str) -> str:
        """The value in English or in no language, if there is one."""
        if not (values := self.all(node, predicate)):
            return ""
        return str(min(values, key=lambda v: (getattr(v, "language", None) or "en")[:2] != "en").value)

    def is_class(self, node: Any) -> bool:
        return any(kind.value in (f"{RDFS}Class", f"{OWL}Class") for kind in self.all(node, f"{RDF}type"))

    def is_deactivated(self, node: Any) -> bool:
        return ox.Literal(True) in self.all(node, f"{SH}deactivated")

    def targeted(self) -> list[Any]:
        """The shapes that have focus nodes of their own."""
        return [
            node
            for node, about in self._about.items()
            if any(key in about for key in (*TARGETS, f"{SH}target"))
            or (self.is_class(node) and any(key.startswith(SH) for key in about))
        ]

    def members(self, node: Any) -> list[Any]:
        found: list[Any] = []
        while node != ox.NamedNode(f"{RDF}nil"):
            if (first := self.one(node, f"{RDF}first")) is None or len(found) > len(self._about):
                raise Unsupported("not a list")
            found.append(first)
            node = self.one(node, f"{RDF}rest")
        return found

    def path(self, node: Any, depth: int = 0) -> PropertyPath:
        if isinstance(node, ox.NamedNode):
            return PropertyPath(str(node), str(node), ((node.value, False),))
        about = self.about(node)
        if depth > 32 or not about or (len(about) > 1 and f"{RDF}first" not in about):
            raise Unsupported("not a path")
        if f"{RDF}first" in about:
            return self._joined(node, "/", depth)
        (kind,) = about
        if kind == f"{SH}alternativePath":
            sparql, turtle, steps = self._joined(self.one(node, kind), "|", depth)
        elif kind == f"{SH}inversePath" or kind in _REPEATS:
            sparql, turtle, steps = self.path(self.one(node, kind), depth + 1)
            sparql = f"({sparql}{_REPEATS[kind]})" if kind in _REPEATS else f"(^{sparql})"
            steps = tuple((iri, backwards == (kind in _REPEATS)) for iri, backwards in steps)
        else:
            raise Unsupported("not a path")
        return PropertyPath(sparql, f"[ <{kind}> {turtle} ]", steps)

    def _joined(self, node: Any, operator: str, depth: int) -> PropertyPath:
        parts = [self.path(member, depth + 1) for member in self.members(node)]
        if len(parts) < 2:
            raise Unsupported("a path list needs two members")
        sparql, turtle, steps = zip(*parts, strict=True)
        return PropertyPath(f"({operator.join(sparql)})", f"( {' '.join(turtle)} )", sum(steps, ()))
