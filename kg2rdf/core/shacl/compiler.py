"""Compiles a shapes graph to SPARQL, a query per constraint. A shape that it cannot do whole is left out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import FIELD, LINK_NAME, SH
from kg2rdf.core.shacl.checks import Check
from kg2rdf.core.shacl.conditions import Conditions, constant, is_true, one_of
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.shacl.plain import COMPONENT
from kg2rdf.core.shacl.queries import (
    groups_to_bind,
    query_of,
    subqueries,
    with_open_where,
)
from kg2rdf.core.shacl.suspects import faulty_values, sharing_a_value, suspects_of
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.sparql import QueryError, iris_in
from kg2rdf.core.store.tokens import form_of, tokenise

Subclasses = Callable[[str], Sequence[str]]

_COUNTS = {"minCount": 1, "maxCount": 0}  # up to these limits, EXISTS is quicker than counting
_NEEDS_PYSHACL = {"SERVICE", "GRAPH", "FROM", "?shapesGraph", "?currentShape", "?failure"}


def _targets(build: Conditions, shape: Any) -> tuple[list[str], str]:
    """Patterns that bind ?this to the focus nodes, and a test of whether ?this is one."""
    shapes = build.shapes
    classes = [*shapes.all(shape, f"{SH}targetClass"), *([shape] if shapes.is_class(shape) else [])]
    patterns = [f"?this a {name}" for kind in classes for name in build.classes(kind)]
    patterns += [f"?this {build.read(p)} []" for p in shapes.all(shape, f"{SH}targetSubjectsOf")]
    patterns += [f"[] {build.read(p)} ?this" for p in shapes.all(shape, f"{SH}targetObjectsOf")]
    tests = [f"EXISTS {{ {pattern} }}" for pattern in patterns]
    if nodes := [constant(node) for node in shapes.all(shape, f"{SH}targetNode")]:
        patterns.append(f"VALUES ?this {{ {' '.join(nodes)} }}")
        tests += [f"sameTerm(?this, {node})" for node in nodes]
    return patterns, one_of(tests)


def focus_query(shapes: ShapesGraph, subclasses: Subclasses, shape: Any) -> str:
    """Selects the shape's focus nodes. Raises Unsupported."""
    patterns, _ = _targets(Conditions(shapes, subclasses), shape)
    if shapes.all(shape, f"{SH}target"):
        raise Unsupported("a target of SHACL's advanced features")
    return f"SELECT ?this {{ {' UNION '.join(f'{{ {pattern} }}' for pattern in patterns)} }}"


def _select(shapes: ShapesGraph, constraint: Any) -> tuple[str, tuple[int, ...]]:
    """A SPARQL constraint's query, and the places in it that need the focus node as a VALUES block."""
    text = with_open_where(query_of(shapes, constraint, f"{SH}select"))
    tokens = tokenise(text)
    words, nested = {token.text for token in tokens}, list(subqueries(tokens))
    if words & _NEEDS_PYSHACL:
        raise Unsupported("this SPARQL constraint")
    try:
        columns = check_syntax(text, {})
    except QueryError:
        raise Unsupported("a query that Oxigraph cannot run") from None
    if form_of(text) != "SELECT" or not columns:
        raise Unsupported("not a SELECT that Oxigraph can run")
    # Oxigraph plans a query before it substitutes, as if $this were unbound wherever no pattern binds it.
    groups = groups_to_bind(text)
    can_substitute = (
        all(binds for _, binds in groups) and "this" in columns and not nested and "GROUP" not in words
    )
    return text, () if can_substitute else tuple(start for start, _ in groups)


def _checks(shapes: ShapesGraph, subclasses: Subclasses, top: Any, shape: Any) -> Iterator[Check]:
    """The checks of `shape`, at the focus nodes of `top`."""
    for name, parameter in Conditions(shapes, subclasses).constraints(shape):
        build = Conditions(shapes, subclasses)
        patterns, is_focus = _targets(build, top)
        union = " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)
        nodes, has_focus = f"SELECT DISTINCT ?this {{ {union} }}", f"SELECT ?this {{ {union} }} LIMIT 1"
        only_focus = f"FILTER ({is_focus})"
        path = build.path(shape)
        component = f"{SH}{name[0].upper()}{name[1:]}ConstraintComponent"
        forms: list[tuple[str, tuple[str, str]]] = []
        # Many types may share a field, so a check starts from its own focus nodes, or from the few suspects.
        is_field, suspects = bool(path and path.startswith((f"<{FIELD}", f"<{LINK_NAME}"))), ""
        if name == "property":
            if path or not shapes.all(parameter, f"{SH}path"):
                raise Unsupported("a property shape inside a property shape")
            yield from _checks(shapes, subclasses, top, parameter)
        elif name == "sparql":
            select, blocks = _select(shapes, parameter)
            message, chosen = shapes.text(parameter, f"{SH}message"), ("SELECT ?this", f"{only_focus} }}")
            component = shapes.text(parameter, COMPONENT) or f"{SH}SPARQLConstraintComponent"
            reads = frozenset(build.reads | iris_in(select))
            check = Check(str(shape), component, nodes, chosen, reads, has_focus, select, message, not path)
            yield check._replace(blocks=blocks, own_path=path or "")
        elif path and name == "maxCount" and build.walks_back(shape) and build.count_limit(shape, name) == 1:
            # Counting would walk from each of the notes that share a value to all of the others.
            test = f"FILTER ({build.more_than('?this', path, 1)})"
            forms.append(
                (f"SELECT ?this {{ {{ {nodes} }} {test} }}", ("SELECT ?this", f"{only_focus} {test} }}"))
            )
            suspects = sharing_a_value(build, shape)
        elif path and name in _COUNTS and build.count_limit(shape, name) > _COUNTS[name]:
            breach = f"{'<' if name == 'minCount' else '>'} {parameter.value}"
            having = f"GROUP BY ?this HAVING (COUNT(DISTINCT ?v) {breach})"
            values = f"OPTIONAL {{ ?this {path} ?v }}" if name == "minCount" else f"?this {path} ?v"
            start = f"SELECT ?this {{ {{ {nodes} }} {values} }} {having}"
            forms.append((start, ("SELECT ?this", f"{only_focus} {values} }} {having}")))
            if is_field and name == "maxCount":
                suspects = f"SELECT ?this {{ {values} }} GROUP BY ?this HAVING (COUNT(*) {breach})"
        elif name == "closed" and not path:
            if is_true(parameter):
                forms.append(_closed(shapes, shape, nodes, only_focus))
        else:
            for broken in build.violations(shape, name, parameter, "?this"):
                head = "SELECT DISTINCT ?this" + (f" ({broken.value} AS ?value)" if broken.value else "")
                test = f"{broken.pattern} FILTER (!({broken.ok}))"
                whole = f"{head} {{ {{ {nodes} }} {test} }}"
                suspects = "" if is_field else suspects_of(build, shape, name, parameter, broken, union)
                if is_field and name == "node" and build.walks_back(*shapes.all(parameter, f"{SH}property")):
                    # Such a test may pass every note that shares the value, so it is made once for each value.
                    whole = f"{head} {{ {faulty_values(broken)} {only_focus} }}"
                elif is_field and broken.pattern and name not in ("equals", "disjoint"):
                    suspects = f"SELECT DISTINCT ?this {{ {test} }}"
                elif broken.pattern.startswith("?this <"):
                    # One scan of the property costs less than a look-up per focus node.
                    whole = f"{head} {{ {broken.pattern} FILTER (IF({broken.ok}, false, {is_focus})) }}"
                forms.append((whole, (head, f"{only_focus} {test} }}")))
        for whole, restricted in forms:
            reads = frozenset(build.reads)
            yield Check(str(shape), component, whole, restricted, reads, has_focus, suspects=suspects)


def _closed(shapes: ShapesGraph, shape: Any, nodes: str, only_focus: str) -> tuple[str, tuple[str, str]]:
    ignored = shapes.one(shape, f"{SH}ignoredProperties")
    allowed = [shapes.one(child, f"{SH}path") for child in shapes.all(shape, f"{SH}property")]
    allowed += shapes.members(ignored) if ignored else []
    names = ", ".join(str(term) for term in allowed if isinstance(term, ox.NamedNode))
    head, rest = "SELECT ?this ?value ?path", f"?this ?path ?value FILTER (?path NOT IN ({names})) }}"
    return f"{head} {{ {{ {nodes} }} {rest}", (head, f"{only_focus} {rest}")


def _may_stay_outside(shapes: ShapesGraph, shape: Any) -> bool:
    """Oxigraph has no path of length zero from a node that is in no triple, as a sh:targetNode may be."""
    return bool(shapes.all(shape, f"{SH}targetNode")) and any(
        triple.predicate.value.startswith(f"{SH}zeroOr") for triple in shapes.within(shape)
    )


def compile_shapes(shapes: ShapesGraph, subclasses: Subclasses) -> tuple[list[Check], list[Any]]:
    """The checks, and the targeted shapes that are left for pySHACL. A user's must be `plain_shapes`."""
    checks, left = [], []
    for shape in shapes.targeted():
        if shapes.all(shape, f"{SH}target") or _may_stay_outside(shapes, shape):
            left.append(shape)
            continue
        try:
            checks += list(_checks(shapes, subclasses, shape, shape))
        except Unsupported:
            left.append(shape)
    return checks, left
