"""The product's own shapes, compiled, with what each says about how to report it."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import KG, SH
from kg2rdf.core.shacl.checks import Check
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.core.store.tokens import tokenise

if TYPE_CHECKING:
    from kg2rdf.core.ontology.model import Ontology
    from kg2rdf.core.reasoning.rules import Rules

USER_CODE = "KG900"
LINK_CODES = ("KG520", "KG521")


class Rule(NamedTuple):
    """A shape's annotations. docs/shapes.md says what each means. Paths are in SPARQL syntax."""

    code: str
    severity: str
    """The IRI."""
    message: str
    remedy: str
    fixable: bool
    local: bool
    suggests: str
    at: frozenset[str]
    shows: tuple[str, ...]
    expects: str
    among: str
    on_cycle_of: tuple[tuple[str, bool], ...]
    """Properties, each with whether it is followed backwards."""
    path: str
    path_turtle: str

    def reads(self) -> set[str]:
        """The properties that wording a result reads."""
        return iris_in(" ".join((*self.shows, self.expects, self.among)))


def _paths(shapes: ShapesGraph, node: Any, predicate: str) -> list[tuple[str, str]]:
    try:
        return [shapes.path(path) for path in shapes.all(node, predicate)]
    except Unsupported:
        return []


def read_rule(shapes: ShapesGraph, node: Any, parent: Any = None) -> Rule:
    """A property shape takes the code and the remedy of the node shape that it is in."""

    def text(name: str) -> str:
        return shapes.text(node, KG + name) or shapes.text(parent, KG + name)

    def path(name: str) -> str:
        return next((sparql for sparql, _ in _paths(shapes, node, KG + name)), "")

    own_path, turtle = next(iter(_paths(shapes, node, f"{SH}path")), ("", ""))
    at = [str(term) for term in shapes.all(node, f"{KG}at")] or [f"<{iri}>" for iri in iris_in(own_path)]
    cycle = itertools.pairwise(tokenise(f"({path('onCycleOf')})"))
    return Rule(
        code=text("code") or USER_CODE,
        severity=shapes.text(node, f"{SH}severity") or f"{SH}Violation",
        message=shapes.text(node, f"{SH}message"),
        remedy=text("remedy"),
        fixable=text("fixable") == "true",
        local=text("local") == "true",
        suggests=text("suggests"),
        at=frozenset(at),
        shows=tuple(sparql for sparql, _ in _paths(shapes, node, f"{KG}shows")),
        expects=path("expects"),
        among=path("among"),
        on_cycle_of=tuple(
            (step.text[1:-1], before.text == "^") for before, step in cycle if step.kind == "iri"
        ),
        path=own_path,
        path_turtle=turtle,
    )


def read_all_rules(shapes: ShapesGraph) -> dict[str, Rule]:
    """By shape, for every node that a result could name."""
    parents = {child: node for node in shapes.subjects() for child in shapes.all(node, f"{SH}property")}
    return {str(node): read_rule(shapes, node, parents.get(node)) for node in shapes.subjects()}


@dataclass(frozen=True)
class Rulebook:
    rules: Mapping[str, Rule]
    """By shape."""
    checks: tuple[Check, ...]

    def terms(self, links: bool) -> set[str]:
        """The properties and classes whose triples validation reads."""
        terms = {f"{KG}path"}
        for check in self.checks:
            if links or self.rules[check.shape].code not in LINK_CODES:
                terms |= check.reads | self.rules[check.shape].reads()
        return terms


def own_shapes(ontology: "Ontology", rules: "Rules", links: bool = True) -> list[ox.Triple]:
    """The shapes in shapes/ and those generated from the ontology."""
    from kg2rdf.core.store.rdffile import stable_blank_nodes
    from kg2rdf.core.validation.generated import generate_shapes

    files = [path for path in sorted(shipped("shapes").glob("*.ttl")) if links or path.name != "links.ttl"]
    texts = [*(path.read_text(encoding="utf-8") for path in files), generate_shapes(ontology, rules)]
    return stable_blank_nodes(ox.parse("\n".join(texts), ox.RdfFormat.TURTLE), "shape")


def compile_rulebook(ontology: "Ontology", rules: "Rules") -> Rulebook:
    from kg2rdf.core.shacl.compiler import compile_shapes

    shapes = ShapesGraph(own_shapes(ontology, rules))
    checks, left = compile_shapes(shapes, lambda _: ())
    assert not left, f"shipped shapes must compile: {left}"
    return Rulebook({str(node): read_rule(shapes, node) for node in shapes.targeted()}, tuple(checks))
