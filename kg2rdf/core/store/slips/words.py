"""Words that SPARQL does not have: misspellings, habits from SQL, variables without ?, unknown prefixes."""

from collections.abc import Iterator

from kg2rdf.base.errors import did_you_mean, nearest
from kg2rdf.base.text import shorten
from kg2rdf.core.store.slips.attempt import Attempt, Slip
from kg2rdf.core.store.tokens import AGGREGATES

_KEYWORDS = """
    SELECT CONSTRUCT DESCRIBE ASK PREFIX BASE DISTINCT REDUCED AS FROM NAMED WHERE GROUP BY HAVING ORDER ASC DESC
    LIMIT OFFSET VALUES UNDEF OPTIONAL GRAPH SERVICE SILENT BIND MINUS UNION FILTER NOT IN EXISTS SEPARATOR
    TRUE FALSE A LATERAL VERSION
""".split()  # noqa: SIM905
_FUNCTIONS = """
    STR LANG LANGMATCHES DATATYPE BOUND IRI URI BNODE RAND ABS CEIL FLOOR ROUND CONCAT SUBSTR STRLEN REPLACE UCASE
    LCASE ENCODE_FOR_URI CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER YEAR MONTH DAY HOURS MINUTES SECONDS TIMEZONE
    TZ NOW UUID STRUUID MD5 SHA1 SHA256 SHA384 SHA512 COALESCE IF STRLANG STRDT SAMETERM ISIRI ISURI ISBLANK
    ISLITERAL ISNUMERIC REGEX ADJUST TRIPLE SUBJECT PREDICATE OBJECT ISTRIPLE LANGDIR HASLANG HASLANGDIR STRLANGDIR
""".split()  # noqa: SIM905
FUNCTIONS = (*_FUNCTIONS, *AGGREGATES)

# What to write in place of each.
_OPERATORS = {"==": "=", "===": "=", "<>": "!=", "!==": "!=", "AND": "&&", "OR": "||", "&": "&&", "|": "||"}
_OTHER_NAMES = {
    **dict.fromkeys(("LOWER", "TOLOWER", "LOWERCASE"), "LCASE"),
    **dict.fromkeys(("UPPER", "TOUPPER", "UPPERCASE"), "UCASE"),
    **dict.fromkeys(("LEN", "LENGTH"), "STRLEN"),
    **dict.fromkeys(("IFNULL", "NVL"), "COALESCE"),
    "STARTSWITH": "STRSTARTS",
    "ENDSWITH": "STRENDS",
    "SUBSTRING": "SUBSTR",
    "SORT": "ORDER",
}
_HABITS = {
    **dict.fromkeys(("LIKE", "ILIKE"), 'Write CONTAINS(?x, "text"), or REGEX(?x, "pattern", "i").'),
    **dict.fromkeys(("IS", "NULL"), "Write BOUND(?x) for a value that is there, and !BOUND(?x) for none."),
    **dict.fromkeys(("JOIN", "INNER"), "Patterns that share a variable are joined already."),
    "BETWEEN": "Write ?x >= 1 && ?x <= 9.",
    "CASE": "Write IF(condition, then, else).",
    "CAST": "Call the datatype, as in xsd:integer(?x).",
    "TOP": "Write LIMIT at the end of the query.",
}


def _misspellings(query: Attempt, index: int) -> Iterator[Slip]:
    word, shown = query[index].text, shorten(query.written(index), 40)
    is_call = query[index + 1].text == "("
    known = (*FUNCTIONS, *_KEYWORDS) if is_call else _KEYWORDS
    kind = "function" if is_call and query[index].within == "expression" else "keyword"
    for meant in [_OTHER_NAMES[word]] if word in _OTHER_NAMES else nearest(word, known, 4, 60):
        meant = meant.lower() if meant in ("A", "TRUE", "FALSE") else meant
        reason = f'"{shown}" is no {kind} of SPARQL. Did you mean {meant}?'
        yield Slip(
            index,
            reason,
            {index: meant},
            gain=max(3, query.partners.get(index + 1, 0) - index + 1) if kind == "function" else 3,
        )


def in_words(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    shown = shorten(query.written(stop), 40)
    if token.text in _OPERATORS and token.within == "expression":
        meant = _OPERATORS[token.text]
        yield Slip(stop, f"SPARQL has no {shown}. Write {meant} instead.", {stop: meant})
    if query[stop - 1].text == "NOT" and token.text not in _HABITS and query[stop + 1].text != "{":
        reason = "NOT goes only before IN and EXISTS. Write ! instead, as in FILTER (!BOUND(?x))."
        yield Slip(stop - 1, reason, None if query[stop - 2].text == "FILTER" else {stop - 1: "!"})
    variables = {other.text for other in query.tokens if other.kind == "variable"}
    # A word such as `year` or `a` is a keyword too, and the parser stops only after it.
    for index in (stop, stop - 1):
        if query[index].kind == "word" and (name := f"?{query.written(index)}") in variables:
            yield Slip(index, f"a variable starts with ?. Write {name}.", {index: name}, gain=2)
    if token.kind != "word":
        return
    if token.text in _HABITS and (token.text != "IS" or token.within == "expression"):
        yield Slip(stop, f"SPARQL has no {token.text}. {_HABITS[token.text]}")
    if token.text in ("A", "TRUE", "FALSE") and shown != shown.lower():
        yield Slip(stop, f'write "{shown.lower()}" in lower case.', {stop: shown.lower()})
    if token.text in FUNCTIONS and token.within == "expression" and query[stop + 1].kind == "literal":
        yield Slip(stop, f"{token.text} is a function. It goes before its arguments: {token.text}(…).")
    if token.text not in (*_KEYWORDS, *FUNCTIONS, *_OPERATORS):
        yield from _misspellings(query, stop)
        if query[stop + 1].text == "(" and token.within == "expression":
            yield Slip(stop, f'"{shown}" is no function of SPARQL.')
        reason = f'"{shown}" is a bare word. Write a variable as ?{shown}, text in quotes, and a name with its prefix.'
        yield Slip(stop, reason, {stop: "?_word"})
        if query[stop - 1].text == "PREFIX":
            yield Slip(stop, f"a prefix ends in a colon. Write {shown}:", {stop: f"{shown}:"})


def in_prefixes(query: Attempt) -> Iterator[Slip]:
    prefix = query[query.stop].text.partition(":")[0]
    if query[query.stop].kind == "name" and prefix not in query.prefixes:
        hint = did_you_mean(f"{prefix}:", [f"{name}:" for name in query.prefixes - {"_", ""}])
        remedy = "Declare it with PREFIX, or under `prefixes` in the ontology."
        yield Slip(
            query.stop,
            f'the prefix "{prefix}:" is not known.{hint} {remedy}',
            {query.stop: "<urn:x>"},
            is_scope=True,
        )
