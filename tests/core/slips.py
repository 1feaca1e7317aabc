"""Plants slips in the shipped queries, each with the words and the line that its error must have."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kg2rdf.base.terms import prefixes
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import Token, tokenise


class Place(NamedTuple):
    """A token and its neighbours."""

    before: Token
    token: Token
    after: Token
    written: str
    selected: bool


class Kind(NamedTuple):
    fits: Callable[[Place], bool]
    text: Callable[[str], str]
    words: tuple[str, ...]
    """The message must have one of these."""


def is_(*texts):
    return lambda place: place.token.text in texts


def between_patterns(sign):
    return lambda p: (
        p.token.text == sign and p.token.within == "patterns" and p.after.kind not in ("word", "sign")
    )


def is_value(place):
    return place.before.kind == "name" and place.token.kind == "variable" and place.after.text in (".", ";")


def is_string(place):
    return place.token.kind == "literal" and place.written[0] == place.written[-1] == '"'


def is_keyword(place):
    return place.token.kind == "word" and len(place.written) > 4


def put(text):
    return lambda written: text.replace("…", written)


KINDS = {
    "no )": Kind(is_(")"), put(" "), ("( is not closed",)),
    "no }": Kind(is_("}"), put(" "), ("{ is not closed",)),
    "no ]": Kind(is_value, put("[ ?p …"), ("[ is not closed",)),
    "two )": Kind(is_(")"), put("))"), (") is one too many",)),
    "two }": Kind(is_("}"), put("} }"), ("} is one too many",)),
    "two (": Kind(is_("("), put("(("), ("( is not closed",)),
    "open string": Kind(is_string, lambda text: text[:-1], ("string on this line is not closed",)),
    "open IRI": Kind(lambda p: p.token.kind == "iri", lambda text: text[:-1], ("IRI is not closed",)),
    "no dot": Kind(between_patterns("."), put(" "), ('"." is missing',)),
    "no semicolon": Kind(between_patterns(";"), put(" "), ('";" is missing',)),
    ", for ;": Kind(between_patterns(";"), put(","), ('write ";" in place of this ","',)),
    "; for ,": Kind(between_patterns(","), put(";"), ('write "," in place of this ";"',)),
    "; for .": Kind(between_patterns("."), put(";"), ('write "." in place of this ";"',)),
    ". for ;": Kind(between_patterns(";"), put("."), ('write ";" in place of this "."',)),
    "two terms": Kind(is_value, put(""), ("lacks a term",)),
    "four terms": Kind(is_value, put("… ?more"), ("fourth term",)),
    "not grouped": Kind(lambda p: p.selected, put("… ?loose"), ("?loose is selected",)),
    "bare aggregate": Kind(lambda p: p.selected, put("… COUNT(?x)"), ("in brackets with a name",)),
    "no AS": Kind(lambda p: p.selected, put("… (COUNT(?x))"), ("in brackets with a name",)),
    "comma in SELECT": Kind(lambda p: p.selected and p.after.kind == "variable", put("…,"), ("no commas",)),
    "bare FILTER": Kind(is_("FILTER"), put("FILTER ?x > 1 FILTER"), ("FILTER needs brackets",)),
    "==": Kind(is_("="), put("=="), ("Write = instead",)),
    "<>": Kind(is_("!="), put("<>"), ("Write != instead",)),
    "AND": Kind(is_("&&"), put("AND"), ("Write && instead",)),
    "OR": Kind(is_("||"), put("or"), ("Write || instead",)),
    "NOT": Kind(lambda p: p.token.text == "!" and p.token.within == "expression", put("NOT "), ("Write !",)),
    "LIKE": Kind(is_("="), put("LIKE"), ("no LIKE",)),
    "no ?": Kind(lambda p: p.token.kind == "variable", lambda text: text[1:], ("starts with ?", "bare word")),
    "misspelt": Kind(is_keyword, lambda text: text[:2] + text[3:], ("Did you mean …?",)),
    "prefix": Kind(
        lambda p: p.token.kind == "name" and p.before.text != "PREFIX", put("x…"), ("is not known",)
    ),
    "LIMIT first": Kind(is_("ORDER"), put("LIMIT 5 ORDER"), ("must come before LIMIT",)),
    "no BY": Kind(is_("BY"), put(""), ("needs BY",)),
    "late FILTER": Kind(is_("ORDER", "GROUP"), put("FILTER (true) …"), ("FILTER goes inside",)),
    "curly quotes": Kind(is_string, lambda text: f"“{text[1:-1]}”", ("curly quote",)),
    "no-break space": Kind(lambda p: p.token.kind == "variable", put("…\u00a0"), ("no-break space",)),
    "wikilink": Kind(is_value, put("[[Ada's notes]]"), ("wikilink",)),
    "// comment": Kind(is_(".", "{"), put("… // it's (so\n"), ("starts no comment",)),
    "-- comment": Kind(is_(".", "{"), put("… -- see above\n"), ("starts no comment",)),
    "BIND twice": Kind(
        is_("BIND"), put("BIND (1 AS ?old) BIND (2 AS ?old) BIND"), ("?old already has a value",)
    ),
}


class Planted(NamedTuple):
    kind: str
    query: str
    error: QueryError
    has_cause: bool
    has_line: bool


def error_of(query):
    try:
        check_syntax(query, prefixes(), patterns=False)
    except QueryError as error:
        return error
    return None


def _places(query: str) -> Iterator[Place]:
    tokens = tokenise(query)
    for before, token, after in zip(tokens, tokens[1:], (*tokens[2:], tokens[0]), strict=False):
        selected = (
            token.kind == "variable" and before.text in ("SELECT", "DISTINCT") and token.within == "clauses"
        )
        yield Place(before, token, after, query[token.start : token.end], selected)


def _right_lines(query: str, token: Token) -> set[int]:
    """That of the slip. For a bracket, that of its partner will do."""
    starts, tokens = [token.start], tokenise(query)
    if token.text in (")", "}"):
        starts.append(max(t.start for t in tokens if t.start < token.start and t.depth == token.depth))
    return {query.count("\n", 0, start) + 1 for start in starts}


def planted(seed: int, each: int) -> Iterator[Planted]:
    """Up to `each` of every kind. An edit that leaves the query valid is passed over."""
    chance = random.Random(seed)
    queries = [text for name in query_names() if not error_of(text := str(named_query(name).text))]
    places = [(query, place) for query in queries for place in _places(query)]
    for name, kind in KINDS.items():
        fitting, left = [pair for pair in places if kind.fits(pair[1])], each
        for query, place in chance.sample(fitting, len(fitting)):
            text = query[: place.token.start] + kind.text(place.written) + query[place.token.end :]
            if left and (error := error_of(text)):
                words = (word.replace("…", place.written).lower() for word in kind.words)
                has_cause = any(word in error.message.partition("\n")[0].lower() for word in words)
                yield Planted(name, text, error, has_cause, error.line in _right_lines(query, place.token))
                left -= 1


if __name__ == "__main__":
    results = list(planted(seed=2, each=50))
    for name in (*KINDS, ""):
        own = [one for one in results if name in ("", one.kind)]
        causes, lines = sum(one.has_cause for one in own), sum(one.has_line for one in own)
        print(f"{name or 'all':16} {len(own):5} slips {causes:5} causes {lines:5} lines")
