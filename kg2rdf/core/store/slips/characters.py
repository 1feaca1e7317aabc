"""Slips within a token: characters from a word processor, open strings and IRIs, foreign comments, wikilinks."""

import unicodedata
from collections.abc import Iterator

from kg2rdf.base.terms import is_iri
from kg2rdf.base.text import shorten
from kg2rdf.core.store.slips.attempt import Attempt, Slip

_QUOTES = ('"', "'")


def _odd_characters(query: Attempt) -> Iterator[Slip]:
    if query[query.stop].kind in ("literal", "iri"):
        return
    for character in query.written(query.stop):
        category, name = unicodedata.category(character), unicodedata.name(character, "control character")
        if character in "“”„‟‘’‚‛«»":
            yield Slip(query.stop, f'{character} is a curly quote. Write a straight one, ".')
        elif category[0] in "ZC":
            what = f"U+{ord(character):04X} ({name.lower()})"
            yield Slip(query.stop, f"there is an unseen {what} here. Write a plain space in its place.")


def _comments(query: Attempt) -> Iterator[Slip]:
    for index in range(query.stop - 1, query.stop + 1):
        is_url = query[index - 1].text.endswith(":") and query[index - 1].end == query[index].start
        if (sign := query[index].text) in ("//", "--", "/*") and not is_url:
            repair = None if sign == "/*" else dict.fromkeys(query.rest_of_line(index), "")
            proof = None if index == query.stop and query.starts_line(index) else repair
            yield Slip(index, f"{sign} starts no comment in SPARQL. Write # instead.", proof)


def _strings(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    # A quote that is left out makes the next one on the line close its string, and the last one stand alone.
    if lone := [query[n].text for n in query.rest_of_line(stop) if query[n].text in _QUOTES]:
        opening = stop - 1 if token.text not in _QUOTES and query[stop - 1].text[:1] == lone[0] else stop
        if query[opening].text[:1] == lone[0] or query[stop].kind == "word":
            remedy = f"Each {lone[0]} needs its pair, and text of several lines goes between {lone[0] * 3}."
            yield Slip(opening, f"a string on this line is not closed. {remedy}")
    if token.kind == "literal" and "\\" in token.text:
        reason = "this string has a backslash that starts no escape. Write it twice, as in \\\\d."
        yield Slip(stop, reason, {stop: '""'})


def _iris(query: Attempt) -> Iterator[Slip]:
    stop, token, following = query.stop, query[query.stop], query[query.stop + 1]
    if query.opens_iri(stop) and following.start == token.end and following.kind in ("name", "word"):
        yield Slip(stop, "this IRI is not closed. It needs a > at its end, and can hold no space.")
    if token.text.endswith(":") and following.text == "//" and following.start == token.end:
        yield Slip(stop, "an IRI goes between < and >.")
    if token.kind == "iri" and not is_iri(token.text[1:-1]):
        reason = (
            f"{shorten(token.text, 60)} is not a whole IRI. Write it in full, or as a name with a prefix."
        )
        yield Slip(stop, reason, {stop: "<urn:x>"})


def _cut_terms(query: Attempt) -> Iterator[Slip]:
    """A sign in the middle of what was meant as one term."""
    stop, before, token, after = query.stop, query[query.stop - 1], query[query.stop], query[query.stop + 1]
    if before.end != token.start or after.start != token.end:
        return
    if before.kind == "literal" and token.text == "^":
        yield Slip(stop, "a datatype follows ^^, not ^.", {stop: "^^"}, gain=2)
    if token.within == "expression":
        return
    if before.kind == "name" and token.text in ("'", "/", "&") and after.kind in ("word", "literal"):
        yield Slip(stop, f"a {token.text} in a name with a prefix needs a backslash before it.")
    if before.kind == "variable" and token.text == "-" and after.kind == "word":
        yield Slip(stop, "a variable's name cannot hold a hyphen. Write _ instead.")
    if before.text.isdigit() and token.text[0] == after.text[:1] == "-":
        yield Slip(stop - 1, 'a date is written with quotes and its type, as in "2026-03-01"^^xsd:date.')


def in_characters(query: Attempt) -> Iterator[Slip]:
    yield from _odd_characters(query)
    if query[query.stop].text == "[[":
        remedy = 'Find the note by its title, as in ?note rdfs:label "Title", or give it as a parameter.'
        yield Slip(query.stop, f"a [[wikilink]] is no term of SPARQL. {remedy}")
    yield from _comments(query)
    yield from _iris(query)
    yield from _cut_terms(query)
    yield from _strings(query)
