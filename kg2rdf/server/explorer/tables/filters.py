"""Reads what is typed into a table's filter, as tests of one value in SPARQL."""

import re
from typing import NamedTuple

from kg2rdf.base import dates, scalars
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.server.explorer.tables.accents import plain_spellings
from kg2rdf.server.explorer.tables.columns import (
    BOOLEAN,
    DECLARED_TEXT,
    DURATION,
    INSTANT,
    NUMBER,
    TAGS,
    Column,
)

_STARTS_AS_DATE = 'REGEX(?text, "^[0-9]{4}($|-(0[1-9]|1[0-2])($|-[0-9]{2}($|[^0-9])))")'
"""So do a year, a month and a link to a daily note."""
_IS_MONTH = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])").fullmatch
_HAS_ZONE = re.compile(r"T.*[-+Z]").search
_OPERATOR = re.compile(r"(<=|>=|=<|=>|!=|<|>|=)\s*(.*)", re.DOTALL).fullmatch
_RANGE = re.compile(r"([-0-9].*?)?\s*(?<!\.)\.\.\s*([-0-9].*)?").fullmatch
_ALSO_SPELT = {"=<": "<=", "=>": ">="}
_WORD = re.compile(r'"([^"]+)"|(\S+)')
_LINK = re.compile(r'"?\[\[([^\[\]"]+)\]\]"?')
_MOST_WORDS = 12


class Condition(NamedTuple):
    test: str
    """Of ?value; of ?text, as a cell shows it; and of ?plain, with no case or accents. Empty for any value."""
    is_negated: bool = False
    """Whether no value may pass it. Otherwise one must."""
    compares: bool = False
    """Whether the test is an error for a value of another kind."""


def all_errors(test: str) -> list[Condition]:
    """Keep a note that has values, but none for which the test can be worked out."""
    return [Condition(""), Condition(f"IF({test}, true, true)", is_negated=True)]


def looks_like_a_quantity(kinds: set[str]) -> Condition:
    """Such as "$1,200" or "25.12.2030", which sorts as text."""
    is_text = f"DATATYPE(?value) = xsd:string && COALESCE(IF({as_number(kinds)}, false, false), true)"
    return Condition(f'REGEX(?text, "^[^\\\\p{{L}}]*[0-9]") && {is_text}')


def as_number(kinds: set[str]) -> str:
    """A value in a column of these kinds. A date is its year, so that it compares with one such as 980."""
    if kinds == {NUMBER}:
        return "?value"
    number = "xsd:integer" if DECLARED_TEXT in kinds else "xsd:decimal"
    return f"IF(isNumeric(?value), ?value, {number}(IF({_STARTS_AS_DATE}, SUBSTR(?text, 1, 4), ?text)))"


def _number(number: scalars.Scalar) -> str:
    return f'"{number.text}"^^xsd:double' if number.datatype == "double" else number.text


def _holds(word: str) -> str:
    tests = [f"CONTAINS(?plain, {as_sparql(spelling)})" for spelling in plain_spellings(word)]
    if (number := scalars.read_as("number", word)) and number.text != word:
        tests.append(f"?value = {_number(number)}")  # the graph has 4.50 as 4.5
    return " || ".join(tests)


def word_conditions(typed: str) -> list[Condition]:
    """One for each word, or phrase in quotes. The graph has a tag without its #."""
    typed = _LINK.sub(r'"\1"', typed)
    words = dict.fromkeys(phrase or word.removeprefix("#") or word for phrase, word in _WORD.findall(typed))
    if len(words) > _MOST_WORDS:
        raise Kg2rdfError(f"A filter takes {_MOST_WORDS} words at most. Put a phrase in quotes.")
    return [Condition(_holds(word)) for word in words]


def _with_date(operator: str, bound: str) -> str:
    """Each side counts as far as both go: `<=1843-07` takes all of July, and `>=1843-07` takes "1843"."""
    start, other = f"SUBSTR(?text, 1, {len(bound)})", as_sparql(bound)
    if operator == "=":
        return f"{_STARTS_AS_DATE} && {start} = {other}"
    as_dates = f"{start} {operator} SUBSTR({other}, 1, STRLEN(?text))"
    return f"IF({_STARTS_AS_DATE}, {as_dates}, xsd:integer(?text) {operator} {int(bound[:4])})"


def _comparison(operator: str, text: str, kinds: set[str]) -> str:
    """Empty if the text is no number, date or duration."""
    if (number := scalars.read_as("number", text)) and operator == "=":
        # Text is equal only as text: "1.10" is another version than "1.1".
        in_year = f" || {_STARTS_AS_DATE} && STRSTARTS(?text, {as_sparql(text)})" * (
            len(text) == 4 and text.isdigit()
        )
        return f"isNumeric(?value) && ?value = {_number(number)}{in_year}"
    if number:
        return f"{as_number(kinds)} {operator} {_number(number)}"
    if (day := scalars.read_as("date", text) or scalars.read_as("datetime", text)) or _IS_MONTH(text):
        bound = day.text if day else text
        by_the_clock = _with_date(operator, bound[:19])
        if INSTANT not in kinds or not _HAS_ZONE(bound):
            return by_the_clock
        return f"COALESCE(?value {operator} {as_sparql(bound)}^^xsd:dateTime, {by_the_clock})"
    if length := scalars.read_as("duration", text):
        return f"?value {operator} {as_sparql(length.text)}^^xsd:duration"
    return ""


def _bound(operator: str, text: str, kinds: set[str]) -> str:
    if test := _comparison(operator, text, kinds):
        return test
    if dates.is_ambiguous(text, with_time=True):
        meant = " or ".join(f'"{day}"' for day in dates.readings(text))
        raise Kg2rdfError(f'"{text}" can be read two ways. Did you mean {meant}?')
    given = f', not "{text}"' if text else ""
    raise Kg2rdfError(f"A comparison takes a number or a date, as in >5 or 2030..2031-03-04{given}.")


def _same_value(text: str, kinds: set[str]) -> str:
    """For a value that the graph spells otherwise, such as `yes` or `2 weeks`. Empty for any other."""
    if BOOLEAN in kinds and (truth := scalars.read_as("boolean", text)):
        return f"?value = {truth.text}"
    return _comparison("=", text, kinds) if DURATION in kinds and scalars.read_as("duration", text) else ""


def _equality(text: str, column: Column) -> str:
    if not text:
        raise Kg2rdfError("= and != take a value. For the notes that have none, write a minus sign alone.")
    # Words may really stand in quotes, or start with a #.
    meant = [
        text,
        *re.findall(r'^"(.+)"$', _LINK.sub(r'"\1"', text)),
        *[text.removeprefix("#")] * (column.name == TAGS),
    ]
    spellings = dict.fromkeys(spelling for one in meant for spelling in plain_spellings(one))
    tests = [
        *(f"?plain = {as_sparql(one)}" for one in spellings),
        _same_value(text, column.kinds) or _comparison("=", text, column.kinds),
    ]
    return " || ".join(filter(None, tests))


def column_conditions(typed: str, column: Column) -> list[Condition]:
    typed = typed.strip()
    if typed in ("*", "-"):
        return [Condition("", typed == "-")]
    if (found := _RANGE(typed)) and any(found.groups()):
        ends = zip((">=", "<="), found.groups(), strict=True)
        return [Condition(" && ".join(_bound(*end, column.kinds) for end in ends if end[1]), compares=True)]
    if same := _same_value(typed, column.kinds):
        return [Condition(" || ".join([same, _holds(typed)]))]
    if not (found := _OPERATOR(typed)):
        return word_conditions(typed)
    operator, text = found.groups()
    if operator in ("=", "!="):
        return [Condition(_equality(text, column), operator == "!=")]
    return [Condition(_bound(_ALSO_SPELT.get(operator, operator), text, column.kinds), compares=True)]
