"""Reduces a shapes graph to what validation reads, in the few forms that both validators run rightly.

A custom constraint component becomes a sh:sparql and a target type a sh:SPARQLTarget, since pySHACL skips some
values of both. Queries get their prefixes and ?today written out. Rules are the reasoner's, and are left out.
"""

import datetime
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import KG, RDF, SH, XSD
from kg2rdf.core.shacl.graph import TARGETS, ShapesError, ShapesGraph, Unsupported
from kg2rdf.core.shacl.queries import (
    QUERIES,
    THIS,
    assigns,
    checked_query_of,
    expanded,
    groups_to_bind,
    inside,
    selects,
    subqueries,
    with_closed_subqueries,
    with_open_where,
    with_values,
)
from kg2rdf.core.store.sparql import iris_in, is_free
from kg2rdf.core.store.tokens import (
    TOP,
    Token,
    form_of,
    groups_around,
    splice,
    substitute,
    tokenise,
    variables_in,
)

COMPONENT = f"{KG}component"
"""From a sh:sparql to the custom component that it stands for."""

_TRUE = ox.Literal(True)
_LEFT_OUT = {SH + name for name in ("rule", "prefixes", "declare", "group", "defaultValue")}
_NAME_DATA = {*TARGETS, f"{SH}class", f"{SH}hasValue", f"{RDF}type"}
_WHEN_DEACTIVATED = {*TARGETS, f"{SH}deactivated", f"{SH}path", f"{RDF}type"}


def _triple(subject: Any, predicate: str, value: Any) -> ox.Triple:
    return ox.Triple(subject, ox.NamedNode(predicate), ox.Literal(value) if isinstance(value, str) else value)


def _variable_of(shapes: ShapesGraph, parameter: Any) -> str:
    return re.split(r"[#/:]", shapes.text(parameter, f"{SH}path"))[-1]


def _arguments(shapes: ShapesGraph, owner: Any, node: Any) -> list[dict[str, Any]]:
    """By variable, each choice of the values that `node` has for the parameters of `owner`."""
    choices = {}
    for parameter in shapes.all(owner, f"{SH}parameter"):
        if values := shapes.all(node, shapes.text(parameter, f"{SH}path")):
            choices[_variable_of(shapes, parameter)] = values
        elif _TRUE not in shapes.all(parameter, f"{SH}optional"):
            return []
    for name, values in choices.items():
        if any(isinstance(value, ox.BlankNode) for value in values):
            raise Unsupported(f'the value of its parameter "{name}" is a list or a blank node')
    return [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]


def target_query(shapes: ShapesGraph, target: Any) -> str:
    """The SELECT of a sh:target. Raises Unsupported."""
    if shapes.all(target, f"{SH}select"):
        return checked_query_of(shapes, target, f"{SH}select")
    for kind in shapes.all(target, f"{RDF}type"):
        if shapes.all(kind, f"{SH}select"):
            if len(arguments := _arguments(shapes, kind, target)) != 1:
                raise Unsupported(f"a target of the type {kind} needs one value for each parameter")
            return with_values(checked_query_of(shapes, kind, f"{SH}select"), arguments[0])
    kinds = " ".join(map(str, shapes.all(target, f"{RDF}type"))).replace(f"<{SH}JSTarget>", "sh:JSTarget")
    raise Unsupported(f"no shapes file gives a sh:select for the target {kinds or target}")


def _validator_query(
    shapes: ShapesGraph, validator: Any, arguments: Mapping[str, Any], has_path: bool
) -> str:
    is_ask = bool(shapes.all(validator, f"{SH}ask"))
    text = checked_query_of(shapes, validator, f"{SH}ask" if is_ask else f"{SH}select")
    for name in [*arguments, *["value"] * is_ask]:
        if assigns(text, name):
            raise Unsupported(f"its validator gives ${name} a value of its own")
    text = with_values(text, arguments)
    if not is_ask:
        return text
    tokens = tokenise(text := with_open_where(text))
    if form_of(text) != "ASK" or tokens[-1].text != "}" or "{" not in (token.text for token in tokens):
        raise Unsupported("its sh:ask is not a plain ASK query")
    word, opening = (next(t for t in tokens if t.text == wanted) for wanted in ("ASK", "{"))
    prologue, body = text[: word.start], text[opening.start : tokens[-1].end]
    if not has_path:
        return substitute(f"{prologue}SELECT $this WHERE {{ FILTER NOT EXISTS {body} }}", {"?value": "$this"})
    # Within NOT EXISTS, rdflib hides the value from a BIND and from an inner group.
    values = " $this $PATH ?value . "
    body = splice(body, ((at, at, values) for at, _ in groups_to_bind(body, "?value")))
    passes = f"OPTIONAL {{ {body} BIND (true AS ?_passes) }} FILTER (!BOUND(?_passes))"
    return f"{prologue}SELECT DISTINCT $this ?value WHERE {{{values}{passes} }}"


def _is_lookup(tokens: Sequence[Token], subquery: int) -> bool:
    """Whether it gives the rest of the query values, such as a count, and pre-binding can reach its $this."""
    own = inside(tokens, subquery)
    words = {token.text for token in own}
    if THIS in words and any(tokens[g - 1].text == "EXISTS" for g in groups_around(tokens, own[0])[:-1]):
        return False
    others = (token.text for token in tokens if token.kind == "variable" and token not in own)
    return "AS" in words or not (words - {THIS}).isdisjoint(others)


def _refuse_forbidden(query: str) -> None:
    """SHACL gives these no meaning under pre-binding. pySHACL notices some, and answers wrongly for the rest."""
    tokens, form = tokenise(query), form_of(query)
    if form in ("ASK", "CONSTRUCT", "DESCRIBE"):
        raise Unsupported("its query is not a SELECT")
    if form == "SELECT" and not selects(tokens, TOP, THIS, "?value", "?path", "*"):
        raise Unsupported("its query does not select $this")
    for word, instead in (("MINUS", "FILTER NOT EXISTS"), ("VALUES", "FILTER with IN")):
        if any(token.text == word for token in tokens):
            raise Unsupported(f"SHACL forbids {word} in its query, for which {instead} will do")
    if assigns(query, "this"):
        raise Unsupported("its query gives $this a value of its own")
    for subquery in subqueries(tokens):
        if not (selects(tokens, subquery, THIS) or _is_lookup(tokens, subquery)):
            raise Unsupported("SHACL requires this subquery to select $this by name")


class _Reducer:
    def __init__(self, shapes: ShapesGraph, prefixes: Mapping[str, str]):
        self.shapes, self.prefixes = shapes, prefixes
        self.functions = {node.value: node for node in shapes.instances(f"{SH}SPARQLFunction")}
        self.made: dict[Any, Any] = {}
        """Each new node, with the one in the user's files that it was made from."""
        self.reached = dict.fromkeys(shapes.targeted())
        self.waiting = list(self.reached)
        self.today = ox.Literal(datetime.date.today().isoformat(), datatype=ox.NamedNode(f"{XSD}date"))

    def reach(self, node: Any) -> None:
        if node not in self.reached and self.shapes.about(node):
            self.reached[node] = None
            self.waiting.append(node)

    def _new(self, origin: Any) -> ox.BlankNode:
        self.made[node := ox.BlankNode(f"plain{len(self.made)}")] = origin
        return node

    def _with_today(self, text: str) -> str:
        """In place of the variable, since SHACL forbids VALUES."""
        return with_values(text, {"today": self.today}) if is_free(text, "today") else text

    def _query(self, node: Any, predicate: str, text: str) -> ox.Triple:
        text = expanded(text, self.prefixes)
        for name in sorted(iris_in(text).intersection(self.functions)):
            self.reach(self.functions[name])
        return _triple(node, predicate, text)

    def _constraint(self, shape: Any, node: Any, text: str) -> Iterator[ox.Triple]:
        if "PATH" in variables_in(text):
            if (path := self.shapes.one(shape, f"{SH}path")) is None:
                raise Unsupported("its query has $PATH, and the shape has no sh:path")
            text = substitute(text, {"?PATH": self.shapes.path(path).sparql})
        _refuse_forbidden(text)
        yield _triple(shape, f"{SH}sparql", node)
        yield self._query(node, f"{SH}select", with_closed_subqueries(self._with_today(text)))

    def _custom(self, shape: Any, component: Any) -> Iterator[ox.Triple]:
        shapes, has_path = self.shapes, bool(self.shapes.all(shape, f"{SH}path"))
        kinds = ("propertyValidator" if has_path else "nodeValidator", "validator")
        validators = (node for kind in kinds for node in shapes.all(component, SH + kind))
        validator = next((v for v in validators if not shapes.about(v).keys().isdisjoint(QUERIES)), None)
        for arguments in filter(None, _arguments(shapes, component, shape)):
            if validator is None:
                raise Unsupported(
                    f"it has no validator in SPARQL for a {'property' if has_path else 'node'} shape"
                )
            node = self._new(validator)
            yield from self._constraint(shape, node, _validator_query(shapes, validator, arguments, has_path))
            yield _triple(node, COMPONENT, component)
            message = shapes.text(validator, f"{SH}message") or shapes.text(component, f"{SH}message")
            if message and not shapes.all(shape, f"{SH}message"):
                for name, value in arguments.items():
                    message = message.replace(f"{{${name}}}", value.value).replace(
                        f"{{?{name}}}", value.value
                    )
                yield _triple(node, f"{SH}message", message)

    def _statement(self, node: Any, key: str, value: Any) -> Iterator[ox.Triple]:
        shapes = self.shapes
        if key == f"{SH}sparql":
            if not shapes.is_deactivated(value):
                own = self._new(value)  # shapes with different paths may share one
                yield from self._constraint(node, own, checked_query_of(shapes, value, f"{SH}select"))
                if message := shapes.text(value, f"{SH}message"):
                    yield _triple(own, f"{SH}message", message)
        elif key == f"{SH}target":
            yield _triple(node, key, own := self._new(value))
            text = self._with_today(target_query(shapes, value))
            yield self._query(own, f"{SH}select", with_closed_subqueries(text))
        elif key in QUERIES:
            text = checked_query_of(shapes, node, key)
            is_argument = any(
                _variable_of(shapes, one) == "today" for one in shapes.all(node, f"{SH}parameter")
            )
            yield self._query(node, key, text if is_argument else self._with_today(text))
        else:
            yield _triple(node, key, value)
            if isinstance(value, ox.BlankNode) or (key.startswith((SH, RDF)) and key not in _NAME_DATA):
                self.reach(value)
            self.reach(self.functions.get(key))

    def about(self, node: Any) -> Iterator[ox.Triple]:
        shapes = self.shapes
        is_off, what, key = shapes.is_deactivated(node), "", None
        try:
            for key, values in shapes.about(node).items():
                if key not in _LEFT_OUT and (not is_off or key in _WHEN_DEACTIVATED):
                    what = f"A {key.replace(SH, 'sh:')}"
                    for value in values:
                        yield from self._statement(node, key, value)
            if not is_off and (key := min(shapes.parameters.intersection(shapes.about(node)), default=None)):
                for component in shapes.components:
                    what = f"The constraint component {component}"
                    yield from self._custom(node, component)
        except Unsupported as reason:
            message = f"{what} cannot be run: {reason}. Mend it, or set sh:deactivated true on the shape."
            raise ShapesError(message, node=node, predicate=key) from None


def plain_shapes(shapes: ShapesGraph, prefixes: Mapping[str, str]) -> ShapesGraph:
    """`prefixes` are those that a query may use undeclared. Raises ShapesError."""
    reducer = _Reducer(shapes, prefixes)
    plain = ShapesGraph([triple for node in reducer.waiting for triple in reducer.about(node)])
    plain.origins = reducer.made
    return plain
