"""Goes through the conditions of a query that found nothing, and gathers the hints on each."""

import itertools
from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.hints import terms, values
from kg2rdf.session.hints.evidence import Evidence
from kg2rdf.session.hints.query_conditions import (
    NOW,
    RDF_TYPE,
    TEXT_FUNCTIONS,
    Comparison,
    Conditions,
    Constant,
    Operand,
    Pattern,
    conditions_of,
)

_MOST_HINTS = 5
_MOST_CONDITIONS = 40
_MOST_CHOICES = 5


def _constants(operand: Operand, found: Conditions) -> Sequence[Constant]:
    if isinstance(operand, ox.Variable):
        return given if len(given := found.given.get(operand, [])) <= _MOST_CHOICES else []
    return [operand] if operand else []


def _if_all(hints: Sequence[str]) -> Sequence[str]:
    """Of several choices, one that can match is enough for a row."""
    return hints if all(hints) else []


def _on_value(graph: Evidence, key: ox.NamedNode | None, value: Constant, variable: str = "") -> str:
    if key == RDF_TYPE:
        return terms.absent_class(graph, value)
    is_resource = isinstance(value, ox.NamedNode) and (not key or graph.kind(value) != "url")
    if is_resource and (absent := terms.absent_resource(graph, value)):
        return absent
    return values.unequal(graph, key, value, variable) if key else ""


def _on_pattern(graph: Evidence, pattern: Pattern, found: Conditions) -> Iterator[str]:
    yield from (terms.absent_property(graph, step) for step in pattern.steps)
    subjects = _constants(pattern.subject, found)
    yield from _if_all([terms.absent_resource(graph, subject) for subject in subjects])
    yield from _if_all([_on_value(graph, pattern.last, value) for value in _constants(pattern.value, found)])


def _keys(variable: Operand, found: Conditions) -> list[ox.NamedNode]:
    """The properties that give a variable its values, if it is certain that no other does."""
    keys = [pattern.last for pattern in found.patterns if variable and pattern.value == variable]
    return [key for key in dict.fromkeys(keys) if key] if all(keys) else []


def _on_comparison(graph: Evidence, test: Comparison, found: Conditions) -> Iterator[str]:
    for one, other in ((test.left, test.right), (test.right, test.left)):
        if not isinstance(one, ox.Variable):
            continue
        keys, name = _keys(one, found), str(one)
        if test.operator in TEXT_FUNCTIONS:
            yield from _if_all([values.not_text(graph, key, test.operator, name) for key in keys])
        elif test.operator == "STR":
            if isinstance(other, ox.Literal):
                yield from _if_all([values.unequal_as_text(graph, key, other, name) for key in keys])
        elif other == NOW:
            yield from _if_all([values.before_now(graph, key) for key in keys])
        elif constants := _constants(other, found):
            check = _on_value if test.operator == "=" else values.incomparable
            yield from _if_all([check(graph, key, value, name) for key in keys for value in constants])
            is_subject = any(pattern.subject == one and pattern.last for pattern in found.patterns)
            if is_subject and not keys and test.operator == "=" and graph.kind(constants[0]) == "text":
                text = graph.show(constants[0])
                yield f"{name} is a resource, and {text} is text. Match its title: {name} rdfs:label {text}"
        elif one == test.left:
            pairs = itertools.product(keys, _keys(other, found))
            yield from _if_all([values.unlike(graph, pair, (name, str(other))) for pair in pairs])


def _hints(graph: Evidence, query: str) -> Iterator[str]:
    found = conditions_of(query, graph.prefixes)
    for pattern in found.patterns[:_MOST_CONDITIONS]:
        # What is OPTIONAL costs no row, unless a FILTER or an aggregate then needs it.
        if not pattern.optional or pattern.value in found.tested:
            yield from _on_pattern(graph, pattern, found)
    for test in found.comparisons[:_MOST_CONDITIONS]:
        yield from _on_comparison(graph, test, found)


def hints_on(query: str, graph: Evidence) -> list[str]:
    """Each is a fact about the graph, with what to write instead where that is known."""
    hints: list[str] = []
    try:
        for hint in _hints(graph, query):
            hints += [hint] if hint and hint not in hints else []
            if len(hints) == _MOST_HINTS:
                break
    except Kg2rdfError:  # a store may refuse one of these questions, and the answer still stands
        pass
    return hints
