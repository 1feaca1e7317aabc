"""A query written so that any store reads it as kg2rdf does, and its answer put back in standard form."""

from collections.abc import Mapping, Sequence

import pyoxigraph as ox

from kg2rdf.core.store.dataset import Answer, Solutions
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.sparql import drop_tables
from kg2rdf.core.store.tokens import Token, declared_prefixes, expand, iri_tokens, splice, tokenise

_TESTS = {
    *("=", "!=", "<", "<=", ">", ">=", "!", "&&", "||", "TRUE", "FALSE", "IN", "EXISTS", "BOUND", "REGEX"),
    *("CONTAINS", "STRSTARTS", "STRENDS", "SAMETERM", "LANGMATCHES"),
    *("ISIRI", "ISURI", "ISBLANK", "ISLITERAL", "ISNUMERIC"),
}
_TRUTHS: dict[object, ox.Literal] = {ox.Literal(number): ox.Literal(bool(number)) for number in (0, 1)}


def portable(query: str, prefixes: Mapping[str, str]) -> str:
    """With its prefixes declared, no parameter left at UNDEF, and no name that older parsers refuse."""
    query = drop_tables(query)
    own = declared_prefixes(query)
    known, used, in_full = {**prefixes, **own}, set(), []
    for token in iri_tokens(query):
        if token.kind == "name" and (iri := expand(token, known)):
            prefix, _, local = token.text.partition(":")
            if any(sign in local for sign in ":%\\"):
                in_full.append((token.start, token.end, f"<{iri}>"))
            else:
                used.add(prefix)
    # On one line, so that the line numbers in a store's errors are the user's.
    prologue = "".join(f"PREFIX {name}: <{known[name]}> " for name in sorted(used - own.keys()))
    return prologue + splice(query, in_full)


def _is_test(expression: Sequence[Token]) -> bool:
    """Whether its outermost operator or function gives a truth value."""
    outermost = [token.text for token in expression if token.depth == expression[0].depth]
    return _is_test(expression[1:-1]) if outermost == ["(", ")"] else not _TESTS.isdisjoint(outermost)


def boolean_variables(query: str) -> set[str]:
    """The variables to which every `AS` gives a truth value."""
    tokens, opened = tokenise(query), {}
    kinds: dict[str, bool] = {}
    for index, token in enumerate(tokens[:-1]):
        if token.text == "(":
            opened[token.depth + 1] = index + 1
        elif token.text == "AS":
            name = tokens[index + 1].text[1:]
            kinds[name] = kinds.get(name, True) and _is_test(tokens[opened.get(token.depth, index) : index])
    return {name for name, is_test in kinds.items() if is_test}


def standard(answer: Answer, query: str) -> Answer:
    """Virtuoso has no booleans of its own: it gives the result of a test as the integer 1 or 0."""
    if isinstance(answer, bool):
        return answer
    if isinstance(answer, list):
        forms = as_stored(triple.object for triple in answer)
        return [ox.Triple(t.subject, t.predicate, forms.get(t.object, t.object)) for t in answer]
    forms, tests = as_stored(term for row in answer.rows for term in row), boolean_variables(query)
    tables = [{**forms, **_TRUTHS} if name in tests else forms for name in answer.variables]
    rows = [tuple(table.get(t, t) for table, t in zip(tables, row, strict=True)) for row in answer.rows]
    return Solutions(answer.variables, rows)
