"""Habits from SQL and other languages, each with the way that SPARQL has."""

from collections.abc import Iterator

from kg2rdf.core.store.slips.attempt import Attempt, Slip

OPERATORS = {"==": "=", "===": "=", "<>": "!=", "!==": "!=", "AND": "&&", "OR": "||", "&": "&&", "|": "||"}
_IN_EXPRESSIONS = {
    **dict.fromkeys(("LIKE", "ILIKE"), 'Write CONTAINS(?x, "text"), or REGEX(?x, "pattern", "i").'),
    **dict.fromkeys(("IS", "NULL"), "Write BOUND(?x) for a value that is there, and !BOUND(?x) for none."),
    "BETWEEN": "Write ?x >= 1 && ?x <= 9.",
    "CASE": "Write IF(condition, then, else).",
}
_CALLS = {
    **dict.fromkeys(("TODAY", "GETDATE"), "Write ?today."),
    "CAST": "Call the datatype, as in xsd:integer(?x).",
    "DATE": 'Write a date as "2026-03-01"^^xsd:date.',
}
_COMPARISONS = ("=", "==", "!=", "<>", "<", "<=", ">", ">=", "LIKE")
_IN_FILTER = "a condition goes in a FILTER, as in FILTER (?y > 2000), and a computed value in a BIND."


def _in_expressions(query: Attempt) -> Iterator[Slip]:
    stop, before, word = query.stop, query[query.stop - 1].text, query[query.stop].text
    if word in OPERATORS:
        reason = f"SPARQL has no {query.written(stop)}. Write {OPERATORS[word]} instead."
        yield Slip(stop, reason, {stop: OPERATORS[word]})
    if before == "=" and word in ("<", ">"):
        yield Slip(stop - 1, f"SPARQL has no ={word}. Write {word}= instead.", {stop - 1: ""})
    if remedy := (_CALLS if query[stop + 1].text == "(" else {}).get(word) or _IN_EXPRESSIONS.get(word):
        yield Slip(stop, f"SPARQL has no {word}. {remedy}")
    if word == "SELECT":
        remedy = "Write FILTER EXISTS { … }, FILTER NOT EXISTS { … }, or { SELECT … } among the patterns."
        yield Slip(stop, f"an expression cannot hold a SELECT. {remedy}")
    if word == "," and query[query.enclosing(stop) - 1].text == "GROUP_CONCAT":
        yield Slip(stop, 'the separator follows a ";", as in GROUP_CONCAT(?x; SEPARATOR=", ").')


def _in_patterns(query: Attempt) -> Iterator[Slip]:
    stop, before, word = query.stop, query[query.stop - 1].text, query[query.stop].text
    if word in ("LEFT", "JOIN", "INNER") and "JOIN" in (query[stop + n].text for n in range(3)):
        remedy = "Patterns that share a variable are joined already. For a left join, write OPTIONAL { … }."
        yield Slip(stop, f"SPARQL has no JOIN. {remedy}")
    if (before, word) == ("UNION", "ALL"):
        yield Slip(stop, "UNION keeps all rows already. Take out ALL.")
    if word == "AND":
        yield Slip(stop, 'SPARQL has no AND between patterns or filters. Write "." instead.', {stop: "."}, 3)
    if word == "OR":
        yield Slip(stop, "SPARQL has no OR between patterns. Write { … } UNION { … }.", {stop: "."}, 3)
    # After a bracket it belongs to a FILTER that lacks its own. A < with no space after it starts an IRI.
    is_comparison = word in _COMPARISONS and (word != "<" or query[stop].end < query[stop + 1].start)
    is_in_filter = any(query[stop - n].text == "FILTER" for n in (1, 2)) or before == ")"
    if (is_comparison and not is_in_filter) or (word == "WHERE" and query[stop + 1].text != "{"):
        yield Slip(stop, _IN_FILTER)


def _in_clauses(query: Attempt) -> Iterator[Slip]:
    stop, before, token = query.stop, query[query.stop - 1].text, query[query.stop]
    if token.text == "TOP" and query[stop + 1].kind == "literal":
        yield Slip(stop, "SPARQL has no TOP. Write LIMIT at the end of the query.")
    if before == "FROM" and token.kind == "word":
        yield Slip(stop - 1, "SPARQL has no tables. Leave out FROM, and write WHERE { ?note a kg:Note }.")
    if before == "}" and token.text == "UNION":
        yield Slip(stop, "UNION joins patterns, not queries. Write WHERE { { … } UNION { … } }.")


def in_habits(query: Attempt) -> Iterator[Slip]:
    finders = {"expression": _in_expressions, "patterns": _in_patterns, "clauses": _in_clauses}
    if finder := finders.get(query[query.stop].within):
        yield from finder(query)
