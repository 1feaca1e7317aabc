"""The product's own shapes, compiled, with what each says about how to report it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import KG, SH
from kg2rdf.core.shacl.checks import Check
from kg2rdf.core.shacl.footprint import Walk, footprint
from kg2rdf.core.shacl.graph import PropertyPath, ShapesGraph, Unsupported

if TYPE_CHECKING:
    from kg2rdf.core.ontology.model import Ontology
    from kg2rdf.core.reasoning.rules import Rules

USER_CODE = "KG900"
FIELD_CODES = tuple(f"KG{number}" for number in range(600, 608))
FILE_FINDINGS = {
    "KG524": (
        "The canvas or base cannot be read",
        "Mend this line or the file. Until then it refers to nothing, and no edit rewrites it.",
    ),
    "KG525": (
        "A canvas or base refers to a file that is not there",
        "Correct the name, or remove the card or the link.",
    ),
}
"""The message and the remedy of those that are not about a note, and so have no shape."""
LINK_CODES = ("KG520", "KG521", "KG522", "KG523", *FILE_FINDINGS)


class Rule(NamedTuple):
    """A shape's annotations. docs/shapes.md says what each means."""

    code: str
    severity: str
    """The IRI."""
    message: str
    remedy: str
    fixable: bool
    local: bool
    suggests: str
    at: frozenset[str]
    shows: tuple[PropertyPath, ...]
    expects: PropertyPath
    among: PropertyPath
    on_cycle_of: tuple[tuple[str, bool], ...]
    """Properties, each with whether it is followed backwards."""
    path: PropertyPath
    expected: str
    choices: tuple[str, ...]
    shared_by: tuple[str, ...]
    """Classes, in N-Triples syntax."""
    within: str

    def reads(self) -> set[str]:
        """The properties that wording a result reads."""
        return {iri for path in (*self.shows, self.expects, self.among) for iri, _ in path.steps}


def _paths(shapes: ShapesGraph, node: Any, predicate: str) -> tuple[PropertyPath, ...]:
    try:
        return tuple(map(shapes.path, shapes.all(node, predicate)))
    except Unsupported:
        return ()


def read_rule(shapes: ShapesGraph, node: Any, parent: Any = None) -> Rule:
    """A property shape takes the code and the remedy of the node shape that it is in."""

    def text(name: str) -> str:
        return shapes.text(node, KG + name) or shapes.text(parent, KG + name)

    def path(predicate: str) -> PropertyPath:
        return next(iter(_paths(shapes, node, predicate)), PropertyPath())

    own_path = path(f"{SH}path")
    at = [str(term) for term in shapes.all(node, f"{KG}at")] or [f"<{iri}>" for iri, _ in own_path.steps]
    return Rule(
        code=text("code") or USER_CODE,
        severity=shapes.text(node, f"{SH}severity") or f"{SH}Violation",
        message=shapes.text(node, f"{SH}message"),
        remedy=text("remedy"),
        fixable=text("fixable") == "true",
        local=text("local") == "true",
        suggests=text("suggests"),
        at=frozenset(at),
        shows=_paths(shapes, node, f"{KG}shows"),
        expects=path(f"{KG}expects"),
        among=path(f"{KG}among"),
        on_cycle_of=path(f"{KG}onCycleOf").steps,
        path=own_path,
        expected=text("expected"),
        choices=tuple(str(term.value) for term in shapes.all(node, f"{KG}choice")),
        shared_by=tuple(
            str(term) for term in shapes.all(node, f"{KG}sharedBy") if type(term) is ox.NamedNode
        ),
        within=text("within"),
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
    footprints: Mapping[str, frozenset[Walk] | None]
    """By shape, for those that are not local."""

    def reads(self, shape: str) -> set[str]:
        """The properties and classes whose triples can change a finding of this shape."""
        own = (check.reads for check in self.checks if check.shape == shape)
        return {f"{KG}path"}.union(self.rules[shape].reads(), *own)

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
    rulebook = {str(node): read_rule(shapes, node) for node in shapes.targeted()}
    wider = {
        str(node): footprint(shapes, node) for node in shapes.targeted() if not rulebook[str(node)].local
    }
    return Rulebook(rulebook, tuple(checks), wider)
