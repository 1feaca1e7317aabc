"""Goes through the conditions of a query, and gathers the hints on each."""

import itertools
from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.hints import date_sums, mixtures, terms, values
from kg2rdf.session.hints.contents import on_borrowed_properties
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


def _on_comparison(graph: Evidence, test: Comparison, found: Conditions) -> Iterator[str]:
    for one, other in ((test.left, test.right), (test.right, test.left)):
        if not isinstance(one, ox.Variable):
            continue
        keys, name = found.keys(one), str(one)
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
            pairs = itertools.product(keys, found.keys(other))
            yield from _if_all([values.unlike(graph, pair, (name, str(other))) for pair in pairs])


def _on_nothing(graph: Evidence, found: Conditions) -> Iterator[str]:
    for pattern in found.patterns[:_MOST_CONDITIONS]:
        # What is OPTIONAL costs no row, unless a FILTER or an aggregate then needs it.
        if not pattern.optional or pattern.value in found.tested:
            yield from _on_pattern(graph, pattern, found)
    for test in found.comparisons[:_MOST_CONDITIONS]:
        yield from _on_comparison(graph, test, found)


def _hints(graph: Evidence, written: str, query: str, is_empty: bool, has_blanks: bool) -> Iterator[str]:
    found, explained = conditions_of(query, graph.prefixes), False
    yield from date_sums.unquoted_dates(written)
    yield from on_borrowed_properties(graph, found) if is_empty or has_blanks else ()
    if found.shifts:  # as written, so that a hint can say ?today
        yield from date_sums.on_shifts(graph, conditions_of(written, graph.prefixes), is_empty or has_blanks)
    # rdflib's AVG passes over what is no number, and so leaves no blank.
    if is_empty or has_blanks or graph.engine == "reference":
        yield from mixtures.on_sums(graph, found)
    for hint in filter(None, _on_nothing(graph, found)) if is_empty else ():
        explained = True
        yield hint
    if not explained:
        yield from mixtures.on_orderings(graph, found)


def hints_on(written: str, query: str, graph: Evidence, is_empty: bool, has_blanks: bool) -> list[str]:
    """Each is a fact about the graph, with what to write instead where that is known.

    `query` is `written` as it ran, with its parameters and ?today bound.
    """
    hints: list[str] = []
    try:
        for hint in _hints(graph, written, query, is_empty, has_blanks):
            hints += [hint] if hint and hint not in hints else []
            if len(hints) == _MOST_HINTS:
                break
    except Kg2rdfError:  # a store may refuse one of these questions, and the answer still stands
        pass
    return hints
