"""Clauses that are in the wrong place, or that lack a part."""

from collections.abc import Iterator

from kg2rdf.core.store.slips.attempt import Attempt, Slip
from kg2rdf.core.store.slips.words import FUNCTIONS

_MODIFIERS = {
    "GROUP": "GROUP BY",
    "HAVING": "HAVING",
    "ORDER": "ORDER BY",
    "LIMIT": "LIMIT",
    "OFFSET": "OFFSET",
}
_OPERATORS = ("=", "!=", "<", "<=", ">", ">=", "&&", "||", "+", "-", "*", "/", "IN", "NOT", "AND", "OR")
_BEFORE_GROUPS = ("WHERE", "OPTIONAL", "MINUS", "UNION", "EXISTS")
_NAME_IT = "goes in brackets with a name, as in (COUNT(?x) AS ?count)."


def _order(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    word, clause, ranks = token.text, query.clause(stop), list(_MODIFIERS)
    if query[stop - 1].text in ("GROUP", "ORDER") and word != "BY":
        yield Slip(stop - 1, f"{query[stop - 1].text} needs BY after it.", query.before(stop, "BY"))
    if word in _MODIFIERS and clause in _MODIFIERS and query[stop - 1].text not in ("BY", clause):
        if word == clause:
            yield Slip(stop, f"a query has only one {_MODIFIERS[word]}.")
        elif ranks.index(word) < ranks.index(clause) and word != "LIMIT":
            yield Slip(stop, f"{_MODIFIERS[word]} must come before {_MODIFIERS[clause]}.")
    if word in _MODIFIERS and token.within == "patterns":
        reason = f"{_MODIFIERS[word]} goes after the closing }} of the query."
        yield Slip(stop, reason, query.before(stop, "}") if query[token.group].text else {})
    is_after = query[stop - 1].text == "}" or clause in _MODIFIERS
    if word in ("FILTER", "OPTIONAL", "BIND", "MINUS") and token.within == "clauses" and is_after:
        other = " To filter groups, write HAVING." if (word, clause) == ("FILTER", "GROUP") else ""
        yield Slip(stop, f"{word} goes inside the braces of WHERE, before the closing }}.{other}")
    if word == "PREFIX" and stop:
        yield Slip(stop, "PREFIX lines go at the top, before the query.")
    if word == "@" and query[stop + 1].text == "PREFIX":
        yield Slip(stop, "@prefix is Turtle. Write PREFIX, with no dot at the end of the line.")
    if word == "SELECT" and token.depth and query[stop - 1].text != "{":
        yield Slip(stop, "a subquery needs braces of its own: { SELECT … }.")


def _columns(query: Attempt) -> Iterator[Slip]:
    stop, token, clause = query.stop, query[query.stop], query.clause(query.stop)
    if token.text == "," and clause in ("SELECT", "GROUP", "ORDER"):
        reason = f"{_MODIFIERS.get(clause, clause)} takes no commas. Put only spaces between its variables."
        yield Slip(stop, reason, {stop: ""})
    if clause == "SELECT":
        if query[stop + 1].text == "(" and (token.text in FUNCTIONS or token.kind == "name"):
            yield Slip(stop, f"a selected expression or aggregate {_NAME_IT}")
        if token.text == "AS":
            yield Slip(stop, "AS goes inside the brackets, as in (COUNT(?x) AS ?count) or (?old AS ?new).")
        if token.text in _OPERATORS and token.text != "*" and query[stop - 1].kind == "variable":
            yield Slip(stop, f"a selected expression {_NAME_IT}")
    if token.text == ")" and (opening := query.partners.get(stop)):
        repair = query.before(stop, "AS ?_name")
        if query[stop + 1].text == "AS":
            yield Slip(stop + 1, "AS goes inside the brackets, as in (?a + 1 AS ?b).", repair)
        elif query[opening - 1].text == "BIND":
            yield Slip(opening - 1, "BIND needs a variable, as in BIND (?a + 1 AS ?b).", repair)
        elif stop == opening + 2 and query[opening + 1].kind == "variable":
            yield Slip(opening, "a selected variable takes no brackets. Take them out.", repair)
        else:
            yield Slip(opening, f"a selected expression or aggregate {_NAME_IT}", repair)
    if token.kind == "variable" and query[stop + 1].text == ")":
        yield Slip(stop, "AS is missing before this.", query.before(stop, "AS"), gain=2)
    if clause == "ORDER" and (word := query[stop - 1].text) in ("ASC", "DESC") and token.text != "(":
        yield Slip(stop - 1, f"{word} goes before its key, with brackets: ORDER BY {word}(?x).")


def _conditions(query: Attempt) -> Iterator[Slip]:
    stop, token = query.stop, query[query.stop]
    keyword = stop - 1
    if token.text in _OPERATORS and query[stop - 1].text == ")":  # FILTER STRLEN(?x) > 3
        keyword = query.partners.get(stop - 1, 0) - 1
        keyword -= query[keyword].text in FUNCTIONS
    elif query[keyword].kind == "name":  # which could have been a function's
        keyword -= 1
    if (word := query[keyword].text) in ("FILTER", "HAVING", "BIND") and token.text != "(":
        example = "?a + 1 AS ?b" if word == "BIND" else "?x > 1 && ?x < 9"
        yield Slip(keyword, f"{word} needs brackets around all that follows it, as in {word} ({example}).")
    if (word := query[stop - 1].text) in _BEFORE_GROUPS and token.text != "{":
        yield Slip(stop - 1, f"{word} needs braces around its patterns: {word} {{ … }}.")
    if token.text in ("NOT", "EXISTS") and token.within == "patterns":
        yield Slip(stop, "FILTER is missing before this.", query.before(stop, "FILTER"), gain=3)
    if token.text == "UNION" and query[stop - 1].text != "}":
        yield Slip(stop, "UNION needs braces on both sides: { … } UNION { … }.")


def _arguments(query: Attempt) -> Iterator[Slip]:
    stop, opening = query.stop, query.enclosing(query.stop)
    name, closing = query[opening - 1].text, query.partners.get(opening)
    if name not in FUNCTIONS or closing is None:
        return
    if query[stop].text == ",":
        repair = dict.fromkeys(range(stop, closing), "")
        yield Slip(opening - 1, f"{name} is given too many arguments.", repair, closing - stop + 1)
    if stop == closing and query[stop - 1].text != ",":
        for more in ("?_",) if stop == opening + 1 else (", ?_", ", ?_, ?_"):
            yield Slip(opening - 1, f"{name} is given too few arguments.", query.before(stop, more))


def _rows(query: Attempt) -> Iterator[Slip]:
    """The parser counts the values of each row only at the end of the block."""
    for last in (query.stop - 1, query.stop):
        first = query.partners.get(last, last)
        if query[last].within == "rows" and query[last].text == "}" and query[first - 1].text == ")":
            width = first - query.partners.get(first - 1, first) - 2
            for row in (n for n in range(first, last) if query[n].text == "(" and n in query.partners):
                cells = query.tokens[row + 1 : query.partners[row]]
                if len(cells) - 2 * sum(cell.text == "^^" for cell in cells) != width:
                    yield Slip(row, f"each row of this VALUES needs {width} values. Write UNDEF for none.")


def in_clauses(query: Attempt) -> Iterator[Slip]:
    yield from _rows(query)
    yield from _order(query)
    yield from _columns(query)
    yield from _conditions(query)
    yield from _arguments(query)


def in_outline(query: Attempt) -> Iterator[Slip]:
    """A query that lacks one of its main parts."""
    stop, texts = query.stop, {token.text for token in query.tokens}
    if stop == 0 and query.tokens:
        yield Slip(stop, "a query starts with SELECT, ASK, CONSTRUCT or DESCRIBE, after any PREFIX lines.")
    if query[stop - 1].text in ("SELECT", "DISTINCT") and query[stop].text in ("WHERE", "{"):
        yield Slip(stop - 1, "SELECT needs its variables, or * for all.", query.before(stop, "*"))
    if query.clause(stop) == "SELECT" and "{" not in texts:
        yield Slip(min(stop, len(query.tokens) - 1), "the patterns are missing their braces: WHERE { … }.")
