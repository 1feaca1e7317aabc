"""Queries for the nodes that may break a constraint, so that the constraint itself is tried on those alone.

A suspect need not be at fault, nor even a focus node, but no focus node that is at fault may be missed.
Each query is a scan or two, which costs Oxigraph far less than a look-up for every focus node.
"""

from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, SH
from kg2rdf.core.shacl.conditions import Conditions, Violation, constant


def faulty_values(broken: Violation) -> str:
    """A pattern for the values that fail a test which looks at nothing else. Each is tested once."""
    # Oxigraph would move the filter inside a DISTINCT, and leaves it outside a GROUP BY.
    values = f"SELECT {broken.value} {{ {broken.pattern} }} GROUP BY {broken.value}"
    return f"{{ {{ {values} }} FILTER (!({broken.ok})) }} {broken.pattern}"


def _can_scan(build: Conditions, shape: Any) -> bool:
    """Whether it has a path with no more pairs than the graph has triples: a property, or a choice of them."""
    shapes = build.shapes
    path = shapes.one(shape, f"{SH}path")
    choice = shapes.one(path, f"{SH}alternativePath")
    return all(isinstance(step, ox.NamedNode) for step in (shapes.members(choice) if choice else [path]))


def _conforming(build: Conditions, shape: Any, name: str, parameter: Any) -> list[str]:
    """Patterns that bind ?this only to nodes that meet the constraint."""
    path = build.path(shape)
    if name == "or" and not path:
        members = ((member, build.constraints(member)) for member in build.shapes.members(parameter))
        return [
            pattern
            for member, constraints in members
            if len(constraints) == 1
            for pattern in _conforming(build, member, *constraints[0])
        ]
    if name == "hasValue" and _can_scan(build, shape):
        return [f"?this {path} {constant(parameter)}"]
    if name == "minCount" and _can_scan(build, shape) and build.count_limit(shape, name) == 1:
        return [f"?this {path} []"]
    return []


def suspects_of(
    build: Conditions, shape: Any, name: str, parameter: Any, broken: Violation, focus: str
) -> str:
    """Nothing if there is no such query. `focus` is a pattern that binds ?this to the focus nodes."""
    if patterns := _conforming(build, shape, name, parameter):
        pattern = " ".join([f"{{ {focus} }}", *(f"MINUS {{ {pattern} }}" for pattern in patterns)])
    elif broken.expected_by:
        pattern = f"{broken.pattern} MINUS {{ ?this {broken.expected_by} {broken.value} }}"
    elif broken.pattern and broken.value and name not in ("equals", "disjoint") and _can_scan(build, shape):
        pattern = faulty_values(broken)
    else:
        return ""
    return f"SELECT DISTINCT ?this {{ {pattern} }}"


def sharing_a_value(build: Conditions, shape: Any) -> str:
    """For a path that goes along a property and back: the nodes from which it may reach another. Else nothing."""
    shapes = build.shapes
    path = shapes.one(shape, f"{SH}path")
    steps = shapes.members(path) if shapes.all(path, f"{RDF}first") else []
    if (
        len(steps) != 2
        or not isinstance(steps[0], ox.NamedNode)
        or shapes.one(steps[1], f"{SH}inversePath") != steps[0]
    ):
        return ""
    values = f"?this {steps[0]} ?v"
    return f"SELECT DISTINCT ?this {{ {{ SELECT ?v {{ {values} }} GROUP BY ?v HAVING (COUNT(*) > 1) }} {values} }}"
