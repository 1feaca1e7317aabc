"""Hints on arithmetic with dates, which SPARQL accepts and then gives no value, or the wrong one."""

import re
from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.scalars import read_as
from kg2rdf.base.terms import XSD
from kg2rdf.core.store.tokens import tokenise
from kg2rdf.session.hints.evidence import Evidence
from kg2rdf.session.hints.mixtures import fields_of, given_kinds
from kg2rdf.session.hints.query_conditions import NOW, Conditions, Operand
from kg2rdf.session.hints.values import TIMES

_TODAY = ox.Variable("today")
_BARE_DATE = re.compile(r"([12][0-9]{3})([-/])(0?[1-9]|1[0-2])\2([0-3]?[0-9])(?![0-9.])")


def unquoted_dates(query: str) -> Iterator[str]:
    for token in tokenise(query):
        if token.within == "expression" and (date := _BARE_DATE.match(query, token.start)):
            meaning = "subtraction" if date[2] == "-" else "division"
            day = f"{date[1]}-{date[3]:0>2}-{date[4]:0>2}"
            yield f'Without quotes, {date[0]} is a {meaning}. Write "{day}"^^xsd:date'


def _shifted(graph: Evidence, day: Operand, sign: str, duration: str) -> str:
    """As a subtraction, since Oxigraph may swap the terms of a sum, and has no duration plus a date."""
    minus = "-" * ((sign == "+") != duration.startswith("-"))
    name = "NOW()" if day == NOW else graph.show(day) if isinstance(day, ox.Literal) else str(day)
    months, rest = re.split("(?=[0-9]+D|T|$)", duration.lstrip("-").removeprefix("P"), maxsplit=1)
    if months:
        name += f' - "{minus}P{months}"^^xsd:yearMonthDuration'
    if months and rest:
        name = f"({name})"  # without them, rdflib drops the second subtraction from a date
    return f"Write {name}" + f' - "{minus}P{rest}"^^xsd:dayTimeDuration' * bool(rest)


def on_shifts(graph: Evidence, found: Conditions, has_gaps: bool) -> Iterator[str]:
    """Without `has_gaps` the answer looks whole, and the graph is not asked."""
    for day, sign, amount in found.shifts:
        kinds = {"date"} if day == _TODAY and not found.keys(day) else given_kinds(graph, day, found)
        if graph.kind(amount) == "number":
            if has_gaps:
                kinds |= {
                    s.kind for key in fields_of(day, found) for s in graph.shares(key) if not s.in_template
                }
            if kinds and kinds <= TIMES and amount.value.isdigit():
                remedy = _shifted(graph, day, sign, f"P{amount.value}D")
                yield f"A date {'plus' if sign == '+' else 'minus'} a number has no value. {remedy}"
        elif graph.kind(amount) == "duration" and kinds <= TIMES:
            read = read_as("duration", amount.value)
            remedy = _shifted(graph, day, sign, read.text if read else amount.value)
            if sign == "+":
                yield f"A date plus a duration often has no value, whereas a subtraction has. {remedy}"
            elif has_gaps and graph.engine == "reference" and amount.datatype.value == f"{XSD}duration":
                yield f"The reference engine cannot take an xsd:duration from a date. {remedy}"
