"""Reads what is typed into a table's filter, as tests of one value in SPARQL."""

import re
from typing import NamedTuple

from kg2rdf.base import dates, scalars
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.server.explorer.tables.columns import DATE, DURATION, NUMBER

STARTS_AS_DATE = 'REGEX(?text, "^[0-9]{4}(-[0-9]{2}|$)")'
"""Among dates, so do a year, a month and a link to a daily note."""
_YEAR_OR_MONTH = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2]))?").fullmatch
_OPERATOR = re.compile(r"(<=|>=|!=|<|>|=)\s*(.*)", re.DOTALL).fullmatch
_WORD = re.compile(r'"([^"]+)"|(\S+)')
_MOST_WORDS = 12


class Condition(NamedTuple):
    test: str
    """Of ?value, and of ?text, which is how a cell shows it. Empty for any value."""
    is_negated: bool = False
    """Whether no value may pass it. Otherwise one must."""


def _or_number(test: str, text: str) -> str:
    """The graph has 4.50 as 4.5."""
    number = scalars.read_as("number", text)
    return f"{test} || ?value = {_number(number)}" if number and number.text != text else test


def _number(number: scalars.Scalar) -> str:
    return f'"{number.text}"^^xsd:double' if number.datatype == "double" else number.text


def word_conditions(typed: str) -> list[Condition]:
    """One for each word, or phrase in quotes."""
    words = dict.fromkeys(phrase or word for phrase, word in _WORD.findall(typed))
    if len(words) > _MOST_WORDS:
        raise Kg2rdfError(f"A filter takes {_MOST_WORDS} words at most. Put a phrase in quotes.")
    return [
        Condition(_or_number(f"CONTAINS(LCASE(?text), {as_sparql(word.lower())})", word)) for word in words
    ]


def _comparison(operator: str, text: str, kinds: set[str]) -> str:
    """Empty if no value of these kinds compares with it. A date counts as far as it goes: `<=1843` takes that year."""
    tests = []
    day = scalars.read_as("date", text) or scalars.read_as("datetime", text)
    if day or (_YEAR_OR_MONTH(text) and (DATE in kinds or "-" in text)):
        bound = (day.text if day else text)[:19]
        tests.append(f"{STARTS_AS_DATE} && SUBSTR(?text, 1, {len(bound)}) {operator} {as_sparql(bound)}")
    if (NUMBER in kinds or not kinds) and (number := scalars.read_as("number", text)):
        tests.append(f"?value {operator} {_number(number)}")
    if DURATION in kinds and (length := scalars.read_as("duration", text)):
        tests.append(f"?value {operator} {as_sparql(length.text)}^^xsd:duration")
    return f"({' || '.join(tests)})" if tests[1:] else "".join(tests)


def _bound(operator: str, text: str, kinds: set[str]) -> str:
    if test := _comparison(operator, text, kinds):
        return test
    if scalars.read_as("number", text):
        example = (
            f"{operator}2031-03-04" if DATE in kinds else f"{operator}90m" if DURATION in kinds else "a word"
        )
        raise Kg2rdfError(f"No value here is a number. Try {example}.")
    if dates.is_ambiguous(text, with_time=True):
        meant = " or ".join(f'"{day}"' for day in dates.readings(text))
        raise Kg2rdfError(f'"{text}" can be read two ways. Did you mean {meant}?')
    given = f', not "{text}"' if text else ""
    raise Kg2rdfError(
        f"{operator} takes a number or a date, as in {operator}5 or {operator}2031-03-04{given}."
    )


def column_conditions(typed: str, kinds: set[str]) -> list[Condition]:
    """`kinds` are those of the column's values."""
    typed = typed.strip()
    if typed in ("*", "-"):
        return [Condition("", typed == "-")]
    low, dots, high = (part.strip() for part in typed.partition(".."))
    if dots and low[:1] in "-0123456789" and high[:1] in "-0123456789" and low and "." not in high[:1]:
        return [Condition(f"{_bound('>=', low, kinds)} && {_bound('<=', high, kinds)}")]
    if not (found := _OPERATOR(typed)):
        return word_conditions(typed)
    operator, text = found.groups()
    if operator not in ("=", "!="):
        return [Condition(_bound(operator, text, kinds))]
    if not text:
        raise Kg2rdfError(
            f"{operator} takes a value. For the notes that have none, write a minus sign alone."
        )
    tests = [f"LCASE(?text) = {as_sparql(text.lower())}", _comparison("=", text, kinds)]
    return [Condition(" || ".join(filter(None, tests)), operator == "!=")]
