"""Says in words what a constraint of a user's shape expects."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import SH, XSD
from kg2rdf.base.text import count, listed, shorten
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.shacl.graph import Unsupported
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.core.store.tokens import substitute

_OF_A_TERM = {
    "class": "something of the type {}",
    "minInclusive": "at least {}",
    "maxInclusive": "at most {}",
    "minExclusive": "more than {}",
    "maxExclusive": "less than {}",
    "pattern": "text that matches {}",
    "hasValue": "the value {}",
    "equals": "the same values as {}",
    "disjoint": "no value that {} also has",
    "lessThan": "less than every value of {}",
    "lessThanOrEquals": "no more than any value of {}",
}
_COUNTED = {
    "minCount": ("at least", "value"),
    "maxCount": ("at most", "value"),
    "minLength": ("at least", "character"),
    "maxLength": ("at most", "character"),
    "qualifiedMinCount": ("at least", "value"),
    "qualifiedMaxCount": ("at most", "value"),
}
_DATATYPES = {
    f"{XSD}string": "text",
    f"{XSD}integer": "a whole number",
    f"{XSD}decimal": "a number with a decimal point",
    f"{XSD}boolean": "true or false",
    f"{XSD}date": "a date, as YYYY-MM-DD",
    f"{XSD}dateTime": "a date and time, as YYYY-MM-DDThh:mm:ss",
}
_NODE_KINDS = {
    "IRI": "a link or a URL",
    "Literal": "a plain value, not a link",
    "BlankNode": "a blank node",
    "BlankNodeOrIRI": "a link, a URL or a blank node",
    "BlankNodeOrLiteral": "a plain value or a blank node, not a link",
    "IRIOrLiteral": "a link, a URL or a plain value",
}
_LOGICAL = {"and": "all", "or": "one or more", "xone": "exactly one"}
_DEEPEST = 3


def path_in_words(files: ShapeFiles, sparql: str) -> str:
    return substitute(sparql, {f"<{iri}>": files.short(iri) for iri in iris_in(sparql)})


def _term(files: ShapeFiles, term: Any) -> str:
    if isinstance(term, ox.Literal):
        return (
            f'"{shorten(term.value)}"'
            if term.language or term.datatype.value == f"{XSD}string"
            else term.value
        )
    return files.short(term.value) if isinstance(term, ox.NamedNode) else "a blank node"


def _shape(files: ShapeFiles, shape: Any, depth: int) -> str:
    """All that a shape expects, in brackets, after its name if it has one."""
    shapes = files.graph
    name = f"{files.short(shape.value)} " if isinstance(shape, ox.NamedNode) else ""
    if depth >= _DEEPEST:
        return name.strip() or "(…)"
    said = shapes.text(shape, f"{SH}message").rstrip(". ")
    keys = (key.removeprefix(SH) for key in shapes.about(shape) if key.startswith(SH))
    parts = [said] if said else [part for key in keys for part in _parts(files, shape, key, depth + 1)]
    path = shapes.one(shape, f"{SH}path")
    of = f"{path_in_words(files, shapes.path(path).sparql)}: " if path else ""
    return f"{name}({of}{(' and ' if path else '; ').join(parts)})" if parts else name.strip() or "(…)"


def _parts(files: ShapeFiles, shape: Any, name: str, depth: int) -> Iterator[str]:
    shapes = files.graph
    for value in shapes.all(shape, SH + name):
        if name in _OF_A_TERM:
            yield _OF_A_TERM[name].format(_term(files, value))
        elif name in _COUNTED and value.value.isdecimal():
            bound, noun = _COUNTED[name]
            wanted = shapes.one(shape, f"{SH}qualifiedValueShape") if name.startswith("qualified") else None
            fitting = f" to fit {_shape(files, wanted, depth)}" if wanted else ""
            yield f"{bound} {count(int(value.value), noun)}{fitting}".replace("at most 0 values", "no value")
        elif name == "datatype":
            yield f"{_DATATYPES.get(value.value, 'a value of the datatype')} ({_term(files, value)})"
        elif name == "nodeKind":
            yield _NODE_KINDS.get(value.value.removeprefix(SH), _term(files, value))
        elif name in ("in", "languageIn"):
            choices = listed([_term(files, member) for member in shapes.members(value)])
            kind = "one of" if name == "in" else "text in one of the languages"
            yield f"{kind} {choices}" if choices else "no value"
        elif name in _LOGICAL:
            members = [_shape(files, member, depth) for member in shapes.members(value)]
            yield f"it to fit {_LOGICAL[name]} of {listed(members)}"
        elif name in ("node", "not"):
            yield f"it {'not ' * (name == 'not')}to fit {_shape(files, value, depth)}"
        elif name == "property" and not shapes.is_deactivated(value):
            inner = _shape(files, value, depth)
            yield inner[1:-1] if inner[0] == "(" else inner
        elif name == "uniqueLang" and value == ox.Literal(True):
            yield "at most one value in each language"
        elif name == "closed" and value == ox.Literal(True):
            yield "only the properties that the shape lists"
        elif name in ("sparql", "expression"):
            path, line = files.place(value) if shapes.about(value) else files.place(shape, SH + name)
            at = f"{path.name}:{line}" if line else path.name
            yield (
                f"the query at {at} to find nothing"
                if name == "sparql"
                else f"the expression at {at} to be true"
            )


def expectation(files: ShapeFiles, shape: Any, component: str) -> tuple[str, str]:
    """The name of a component's constraint, and what the shape expects by it, which may be nothing."""
    shapes = files.graph
    if component.startswith(SH):
        local = component.removeprefix(SH).removesuffix("ConstraintComponent")
        name = "sparql" if local == "SPARQL" else local[:1].lower() + local[1:]
        with contextlib.suppress(Unsupported):
            return f"sh:{name}", " and ".join(_parts(files, shape, name, 0))
        return f"sh:{name}", ""
    paths = [shapes.text(each, f"{SH}path") for each in shapes.all(ox.NamedNode(component), f"{SH}parameter")]
    given = [
        f"{files.short(path)} {_term(files, value)}" for path in paths for value in shapes.all(shape, path)
    ]
    return files.short(component), f"it to keep {' and '.join(given)}" if given else ""
