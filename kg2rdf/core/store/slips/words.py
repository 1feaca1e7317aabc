"""Words that SPARQL does not have: misspellings, variables without ?, unknown prefixes."""

from collections.abc import Iterator

from kg2rdf.base.errors import did_you_mean, nearest
from kg2rdf.base.text import shorten
from kg2rdf.core.store.slips.attempt import Attempt, Slip
from kg2rdf.core.store.slips.habits import OPERATORS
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


def _misspellings(query: Attempt, shown: str) -> Iterator[Slip]:
    stop, word = query.stop, query[query.stop].text
    is_call = query[stop + 1].text == "("
    # Functions are many and short, so a faint likeness is chance: MOD is not meant for MD5.
    known, likeness = ((*FUNCTIONS, *_KEYWORDS), 72) if is_call else (_KEYWORDS, 60)
    kind, gain = "keyword", 3
    if is_call and query[stop].within == "expression":
        kind, gain = "function", max(3, query.partners.get(stop + 1, 0) - stop + 1)
    for meant in [_OTHER_NAMES[word]] if word in _OTHER_NAMES else nearest(word, known, 4, likeness):
        meant = meant.lower() if meant in ("A", "TRUE", "FALSE") else meant
        yield Slip(stop, f'"{shown}" is no {kind} of SPARQL. Did you mean {meant}?', {stop: meant}, gain)
    if kind == "function":
        yield Slip(stop, f'"{shown}" is no function of SPARQL.')


def _bare_word(query: Attempt, shown: str) -> Iterator[Slip]:
    stop, following = query.stop, query[query.stop + 1]
    if query[stop - 1].text == "PREFIX":
        yield Slip(stop, f"a prefix ends in a colon. Write {shown}:", {stop: f"{shown}:"})
    # Almost any word can be read as a variable, so the parser must also get past what follows it.
    is_listed = following.text == "," or (following.kind == "word" and following.text not in _KEYWORDS)
    remedy = f"Write a variable as ?{shown}, text in quotes, and a name with its prefix."
    is_dotted = following.text == "." and following.end == query[stop + 2].start
    if following.text != "(" and not is_dotted:
        yield Slip(stop, f'"{shown}" is a bare word. {remedy}', {stop: "?_word"}, 1 if is_listed else 2)
    if query[stop - 1].kind == "name" and not query.starts_line(stop):
        remedy = "Take it out, or write it as %20."
        yield Slip(stop - 1, f"a name with a prefix cannot hold a space. {remedy}", {stop: ""}, 3)


def in_words(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    shown = shorten(query.written(stop), 40)
    if query[stop - 1].text == "NOT" and token.text == "{":
        yield Slip(stop - 1, "EXISTS is missing after this.", query.before(stop, "EXISTS"))
    if query[stop - 1].text == "NOT" and query[stop + 1].text != "{":
        reason = "NOT goes only before IN and EXISTS. Write ! instead, as in FILTER (!BOUND(?x))."
        yield Slip(stop - 1, reason, None if query[stop - 2].text == "FILTER" else {stop - 1: "!"})
    variables = {other.text for other in query.tokens if other.kind == "variable"}
    # A word such as `year` or `a` is a keyword too, and the parser stops only after it.
    for index in (stop, stop - 1):
        if query[index].kind == "word" and (name := f"?{query.written(index)}") in variables:
            yield Slip(index, f"a variable starts with ?. Write {name}.", {index: name}, gain=2)
    if (
        (name := query[stop - 1].text) in FUNCTIONS
        and token.within == "expression"
        and token.kind == "variable"
    ):
        yield Slip(stop - 1, f"{name} needs brackets around its arguments: {name}({shown}).")
    if token.kind != "word":
        return
    if token.text in ("A", "TRUE", "FALSE") and shown != shown.lower():
        yield Slip(stop, f'write "{shown.lower()}" in lower case.', {stop: shown.lower()})
    if token.text in FUNCTIONS and token.within == "expression" and query[stop + 1].kind == "literal":
        yield Slip(stop, f"{token.text} is a function. It goes before its arguments: {token.text}(…).")
    if token.text not in (*_KEYWORDS, *FUNCTIONS, *OPERATORS):
        yield from _misspellings(query, shown)
        yield from _bare_word(query, shown)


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
