"""Constraints on published things, and the shapes that aim each at just the things that it is for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import literal
from kg2rdf.core.export.public.graph import PublicGraph


class Constraint(NamedTuple):
    owner: str
    """What its shape is named after."""
    rule: str
    """As a notice would name it."""
    name: str
    """Of the field or the edge."""
    description: str
    is_warning: bool
    path: str
    """In Turtle. Empty, if the test is of the thing itself."""
    test: str
    focus: Set[str]
    """The things that it must judge."""
    harmed: Set[str] | None
    """The only things that it could find fault with, or None if that is any."""
    targets: Mapping[str, Set[str]]
    """Targets in Turtle that may suit, each with its focus nodes."""


def any_of(tests: Sequence[str]) -> str:
    if len(tests) > 1:
        return f"sh:or ( [ {' ] [ '.join(tests)} ] )"
    return tests[0] if tests else "sh:in ()"


def either(steps: Sequence[str]) -> str:
    """A path."""
    return steps[0] if len(steps) == 1 else f"[ sh:alternativePath ( {' '.join(steps)} ) ]"


def listed(terms: Iterable[str]) -> list[str]:
    """Tests that these pass. A blank node has no name by which a shape in another file could list it."""
    terms = list(terms)
    named = [term for term in terms if term[0] != "_"]
    return [f"sh:in ( {' '.join(named)} )"] * bool(named) + ["sh:nodeKind sh:BlankNode"] * (named != terms)


def admitting(good: Set[str], bad: Set[str], classes: Iterable[str], graph: PublicGraph) -> list[str]:
    """Tests that tell the good things from the bad: by these classes as far as they go, and then by name."""
    tests, left = [], set(good)
    for kind in classes:
        if (instances := graph.instances(kind)) and instances.isdisjoint(bad):
            tests.append(f"sh:class {kind}")
            left -= graph.written.instances(kind)
    return tests + listed(sorted(left))


def _aimed(constraint: Constraint) -> tuple[str, list[str]] | None:
    """A target, and those of its focus nodes that are to be spared. The shorter list of names wins."""
    focus, harmed = constraint.focus, constraint.harmed
    choices = [
        (target, sorted(nodes - focus if harmed is None else (nodes & harmed) - focus))
        for target, nodes in constraint.targets.items()
        if focus <= nodes
    ]
    most = 0 if "sh:sparql" in constraint.test.partition(" ")[0] else len(focus)
    choices = [one for one in choices if len(one[1]) <= most and not any(node[0] == "_" for node in one[1])]
    if choices:
        return min(choices, key=lambda choice: len(choice[1]))
    return (
        None if any(node[0] == "_" for node in focus) else (f"sh:targetNode {', '.join(sorted(focus))}", [])
    )


def _severity(constraint: Constraint) -> str:
    return " ; sh:severity sh:Warning" * constraint.is_warning


def _properties(constraints: Sequence[Constraint]) -> Iterator[str]:
    """One property shape for a field, unless it would have a parameter twice."""
    for alike in grouped(((one.path, one.name, one.is_warning), one) for one in constraints).values():
        first, shapes = alike[0], list[dict[str, str]]()
        for test in (one.test for one in alike):
            parameter = test.partition(" ")[0]
            if not (shape := next((shape for shape in shapes if parameter not in shape), None)):
                shapes.append(shape := {})
            shape[parameter] = test
        about = f"sh:path {first.path} ; sh:name {literal(first.name)}{_severity(first)}"
        about += f" ; sh:description {literal(first.description)}" * bool(first.description)
        yield from (f"sh:property [ {about} ; {' ; '.join(shape.values())} ]" for shape in shapes)


def as_shapes(constraints: Iterable[Constraint], namespace: str) -> tuple[str, list[Constraint]]:
    """In Turtle, without the prefixes. Then those that cannot be aimed."""
    bodies: list[tuple[str, str]] = []
    together: dict[tuple[str, str], list[Constraint]] = {}
    left = []
    for one in (one for one in constraints if one.focus):
        if not (aim := _aimed(one)):
            left.append(one)
        elif one.path and not aim[1]:
            together.setdefault((one.owner, aim[0]), []).append(one)
        else:
            test = f"sh:path {one.path} ; {one.test}" if one.path else one.test
            test = any_of([*listed(aim[1]), test])
            bodies.append(
                (
                    one.owner,
                    f"{aim[0]} ; sh:message {literal(f'Does not keep {one.rule}')}{_severity(one)} ; {test}",
                )
            )
    grouped_bodies = [
        (owner, " ; ".join([aim, *_properties(some)])) for (owner, aim), some in together.items()
    ]
    lines = []
    for owner, texts in grouped([*grouped_bodies, *bodies]).items():
        for number, body in enumerate(texts, 1):
            # No term of the vault's own has a dot in its name.
            name = f"<{namespace}{owner}.shape{number if number > 1 else ''}>" if namespace else "[]"
            lines.append(f"{name} a sh:NodeShape ; {body} .\n")
    return "".join(lines), left
