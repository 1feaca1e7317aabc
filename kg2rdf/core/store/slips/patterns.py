"""Triple patterns with the wrong number of terms, or the wrong sign between them."""

import itertools
from collections.abc import Iterator

from kg2rdf.core.store.slips.attempt import Attempt, Slip

_SEPARATORS = (".", ";", ",")
_USES = {
    ".": "a pattern with its own subject follows",
    ";": "another property of the same subject follows",
    ",": "another value of the same property follows",
}
_THREE = "A pattern has three: subject, property and value."
_SURE = 5
"""A sign can be put almost anywhere and take the parser a token or two further."""


def _is_property(query: Attempt, index: int) -> bool:
    return query[index].kind in ("name", "iri") or query[index].text in ("A", "^", "!", "(")


def _last_separator(query: Attempt) -> int:
    """The sign before the terms at which the parser stopped, or else the bracket that holds them."""
    index = query.stop - 1
    while index >= 0 and query[index].text not in (*_SEPARATORS, "{", "}", "["):
        index = min(index, query.partners.get(index, index)) - 1
    return index


def _meant(query: Attempt, index: int) -> Iterator[str]:
    """The signs that the terms after this one call for, the likeliest first."""
    sign, first, terms = query[index].text, query[index + 1], query.stop - index - 1
    is_property = _is_property(query, index + 1)
    if sign == ",":
        yield from (";", ".") if is_property else (".", ";")
    elif sign == "." and is_property:
        yield ";"
    elif sign == ";" and (terms > 1 or query[query.stop].text == "A"):
        has_three = _is_property(query, index + 2) or query.starts_line(index + 1)
        if first.text.startswith("note:") or (has_three and not is_property):
            yield "."
    elif sign == ";":
        prefix, _, local = first.text.partition(":")
        if not is_property or prefix == "note" or local[:1].isupper():
            yield ","


def _sign_by_layout(query: Attempt, index: int) -> str:
    """The sign that belongs before a line of three terms, or of a property and its value. Nothing for others."""
    if not query.starts_line(index):
        return ""
    line = list(
        itertools.takewhile(lambda n: query[n].text not in (*_SEPARATORS, "}"), query.rest_of_line(index))
    )
    if any(query[n].kind == "word" and query[n].text != "A" for n in line):
        return ""
    terms = sum(n == index or query[n - 1].end < query[n].start for n in line)
    return "." if terms == 3 else ";" if terms == 2 and _is_property(query, index) else ""


def _between_lines(query: Attempt) -> Iterator[Slip]:
    """With the layout on its side a repair need gain little, so a slip made on every line is still named."""
    stop = query.stop
    first = next((n for n in range(stop, max(stop - 4, 0), -1) if query.starts_line(n)), stop)
    sign, last = _sign_by_layout(query, first), query[first - 1].text
    if not sign or last in (sign, "{", "}", "["):
        return
    if last in _SEPARATORS:
        yield Slip(first - 1, _in_place_of(last, sign), {first - 1: sign}, 2)
        return
    yield Slip(first - 1, _missing(sign), query.before(first, sign), 2)
    reason = f"this pattern lacks a term. {_THREE}"
    if query.query[query[first - 1].end : query[first].start].lstrip(" ").startswith("#"):
        reason += ' A # starts a comment, so write a tag as "name".'
    yield Slip(first - 1, reason, query.before(first, f"?_term {sign}"), 2)


def _in_place_of(written: str, sign: str) -> str:
    return f'write "{sign}" in place of this "{written}", since {_USES[sign]}.'


def _missing(sign: str) -> str:
    return f'a "{sign}" is missing after this, since {_USES[sign]}.'


def _confused(query: Attempt) -> Iterator[Slip]:
    index = _last_separator(query)
    for sign in _meant(query, index):
        yield Slip(index, _in_place_of(query[index].text, sign), {index: sign}, _SURE)


def in_patterns(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    if "patterns" not in (token.within, query[stop - 1].within) or query[stop - 1].within == "expression":
        return
    yield from _between_lines(query)
    yield from _confused(query)
    if token.text == "," == query[stop + 2].text:
        yield Slip(stop, "the terms of a pattern take no commas between them.", {stop: "", stop + 2: ""}, 4)
    if token.text not in _SEPARATORS:
        for sign, gain in ((".", 3), (";", _SURE)):
            yield Slip(stop - 1, _missing(sign), query.before(stop, sign), gain)
        reason = f'this is a fourth term. {_THREE} Put "," between two values.'
        yield Slip(stop, reason, query.before(stop, ","), _SURE)
    if query[stop - 1].text not in (*_SEPARATORS, "{"):
        for terms in ("?_term", "?_term ?_term"):
            yield Slip(stop - 1, f"this pattern lacks a term. {_THREE}", query.before(stop, terms), _SURE)


def in_signs(query: Attempt) -> Iterator[Slip]:
    """The last resort, for any part of a query."""
    stop, token = query.stop, query[query.stop]
    if token.text in _SEPARATORS:
        yield Slip(stop, f'no "{token.text}" belongs here. Take it out.', {stop: ""}, _SURE)
    elif token.within == "expression" and query[query.enclosing(stop) - 1].text not in ("FILTER", "BIND"):
        reason = "a comma or an operator is missing before this."
        yield Slip(stop, reason, query.before(stop, ","), _SURE)
