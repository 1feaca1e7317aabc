"""Compiles a shapes graph to SPARQL, a query per constraint. A shape that it cannot do whole is left out."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import FIELD, LINK_NAME, RDF, SH
from kg2rdf.core.shacl.checks import Check
from kg2rdf.core.shacl.conditions import Conditions, constant, is_true, one_of
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.store.guards import refuse_service
from kg2rdf.core.store.sparql import QueryError, iris_in
from kg2rdf.core.store.tokens import tokenise

Subclasses = Callable[[str], Sequence[str]]

_COMPONENT = ox.NamedNode(f"{SH}ConstraintComponent")
_COUNTS = {"minCount": 1, "maxCount": 0}  # up to these limits, EXISTS is quicker than counting
# What SHACL forbids under pre-binding, and the variables that it gives a meaning.
_NEEDS_PYSHACL = {
    *("MINUS", "VALUES", "SERVICE", "GRAPH", "FROM", "GROUP", "BOUND"),
    *("?PATH", "?SHAPESGRAPH", "?CURRENTSHAPE", "?FAILURE"),
}


def _needs_pyshacl(select: str) -> bool:
    words = [token.text.upper() for token in tokenise(select)]
    has_subquery = words.count("SELECT") > 1
    return (
        has_subquery or ("AS", "?THIS") in itertools.pairwise(words) or not _NEEDS_PYSHACL.isdisjoint(words)
    )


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


def _select(shapes: ShapesGraph, constraint: Any) -> str:
    select = shapes.one(constraint, f"{SH}select")
    if select is None or shapes.all(constraint, f"{SH}deactivated") or _needs_pyshacl(select.value):
        raise Unsupported("this SPARQL constraint")
    prologue = "".join(
        f"PREFIX {shapes.text(declared, f'{SH}prefix')}: <{shapes.text(declared, f'{SH}namespace')}>\n"
        for owner in shapes.all(constraint, f"{SH}prefixes")
        for declared in shapes.all(owner, f"{SH}declare")
    )
    text: str = prologue + select.value
    try:
        refuse_service(text, {})
        rows = ox.Store().query(text, substitutions={ox.Variable("this"): ox.NamedNode("urn:x")})
    except (SyntaxError, RuntimeError, QueryError):
        raise Unsupported("a query that Oxigraph cannot pre-bind") from None
    if not isinstance(rows, ox.QuerySolutions):
        raise Unsupported("not a SELECT")
    return text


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
            select = _select(shapes, parameter)
            message, chosen = shapes.text(parameter, f"{SH}message"), ("SELECT ?this", f"{only_focus} }}")
            component, reads = f"{SH}SPARQLConstraintComponent", frozenset(build.reads | iris_in(select))
            yield Check(str(shape), component, nodes, chosen, reads, has_focus, select, message, not path)
        elif path and name == "maxCount" and build.walks_back(shape) and build.count_limit(shape, name) == 1:
            # Counting would walk from each of the notes that share a value to all of the others.
            test = f"FILTER ({build.more_than('?this', path, 1)})"
            forms.append(
                (f"SELECT ?this {{ {{ {nodes} }} {test} }}", ("SELECT ?this", f"{only_focus} {test} }}"))
            )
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
                suspects = ""
                if is_field and name == "node" and build.walks_back(*shapes.all(parameter, f"{SH}property")):
                    # Such a test may pass every note that shares the value, so it is made once for each value.
                    # Oxigraph would move the filter inside a DISTINCT, and leaves it outside a GROUP BY.
                    values = f"SELECT {broken.value} {{ {broken.pattern} }} GROUP BY {broken.value}"
                    faulty = f"{{ {{ {values} }} FILTER (!({broken.ok})) }} {broken.pattern}"
                    whole = f"{head} {{ {faulty} {only_focus} }}"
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


def compile_shapes(shapes: ShapesGraph, subclasses: Subclasses) -> tuple[list[Check], list[Any]]:
    """The checks, and the targeted shapes that are left for pySHACL."""
    custom = any(
        f"{SH}parameter" in about or f"{SH}entailment" in about or _COMPONENT in about.get(f"{RDF}type", ())
        for about in map(shapes.about, shapes.subjects())
    )
    if custom:  # the graph declares components of its own
        return [], shapes.targeted()
    checks, left = [], []
    for shape in shapes.targeted():
        try:
            checks += list(_checks(shapes, subclasses, shape, shape))
        except Unsupported:
            left.append(shape)
    return checks, left
