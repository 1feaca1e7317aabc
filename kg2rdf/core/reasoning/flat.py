"""Reads the plain parts of a rule's text: its triple patterns, and the FILTERs beside them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import Triple
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.tokens import closing, declared_prefixes, expand, iri_tokens, splice, tokenise

_VARIABLE = "urn:kg2rdf:variable:"


def with_whole_iris(query: str, prefixes: Mapping[str, str]) -> str:
    """So that a part of it means the same in any other query."""
    known = {**prefixes, **declared_prefixes(query)}
    names = ((token, expand(token, known)) for token in iri_tokens(query) if token.kind == "name")
    return splice(query, ((token.start, token.end, f"<{iri}>") for token, iri in names if iri))


def groups_in(text: str) -> list[tuple[int, int]]:
    """Where each outermost pair of braces starts and ends."""
    tokens = tokenise(text)
    opened = (n for n, token in enumerate(tokens) if token.text == "{" and not token.depth)
    return [(tokens[n].start, tokens[closing(tokens, n)].end) for n in opened]


def variables_of(patterns: Sequence[Triple]) -> list[str]:
    return list(dict.fromkeys(term for pattern in patterns for term in pattern if term[0] == "?"))


def _patterns(parts: Sequence[str]) -> tuple[Triple, ...] | None:
    """With IRIs for variables, triple patterns are Turtle, and anything else is not."""
    statements = []
    for part in parts:
        tokens = tokenise(part)
        edits = [(t.start, t.end, f"<{_VARIABLE}{t.text[1:]}>") for t in tokens if t.kind == "variable"]
        edits += [(t.start, t.end, "") for t in {*tokens[:1], *tokens[-1:]} if t.text == "."]
        if any(token.text != "." for token in tokens):
            statements.append(splice(part, edits) + "\n.\n")
    try:
        triples = [quad.triple for quad in ox.parse("".join(statements), ox.RdfFormat.TURTLE)]
    except SyntaxError:
        return None
    stored, blanks = as_stored(triple.object for triple in triples), dict[Any, str]()

    def text(term: Any) -> str:
        if isinstance(term, ox.BlankNode):
            return blanks.setdefault(term, f"_:b{len(blanks)}")
        written = str(stored.get(term, term))
        return f"?{written[len(_VARIABLE) + 1 : -1]}" if written.startswith(f"<{_VARIABLE}") else written

    if any(isinstance(triple.object, ox.Triple) for triple in triples):
        return None
    return tuple(dict.fromkeys((text(s), text(p), text(o)) for s, p, o in triples))


def read_template(text: str) -> tuple[Triple, ...] | None:
    """What stands between the braces of a CONSTRUCT."""
    return _patterns([text])


def read_group(text: str) -> tuple[tuple[Triple, ...], str] | None:
    """The patterns and FILTERs between a pair of braces, or None if there is more than those."""
    tokens = tokenise(text)
    if any(token.text == "{" and not token.depth for token in tokens):
        return None
    parts, filters, position = [], [], 0
    for n, token in enumerate(tokens):
        if token.text == "FILTER" and not token.depth:
            end = tokens[closing(tokens, next(m for m in range(n, len(tokens)) if tokens[m].text == "("))].end
            parts.append(text[position : token.start])
            filters.append(text[token.start : end])
            position = end
    if (patterns := _patterns([*parts, text[position:]])) is None:
        return None
    named = (tuple(f"?_{t[2:]}" if t[0] == "_" else t for t in pattern) for pattern in patterns)
    return tuple(named), "\n".join(filters)  # type: ignore[arg-type]
