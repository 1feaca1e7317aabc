"""The SPARQL in a shapes graph: its prefixes, and where $this must be given its value."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, SH, prefixes
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.core.store.tokens import TOP, Token, tokenise

THIS = "?this"
QUERIES = tuple(SH + name for name in ("select", "ask", "construct"))


def _declared(shapes: ShapesGraph, owners: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for owner in owners:
        for declared in shapes.all(owner, f"{SH}declare"):
            yield shapes.text(declared, f"{SH}prefix"), shapes.text(declared, f"{SH}namespace")


def query_of(shapes: ShapesGraph, node: Any, predicate: str) -> str:
    """A node's query, with the prefixes that it uses from sh:prefixes, or else from any sh:declare."""
    text = shapes.one(node, predicate)
    if not isinstance(text, ox.Literal):
        raise Unsupported(f"it needs a query as its sh:{predicate.removeprefix(SH)}")
    owners = list(shapes.all(node, f"{SH}prefixes"))
    for owner in owners:
        owners += [other for other in shapes.all(owner, f"{OWL}imports") if other not in owners]
    anywhere = _declared(shapes, shapes.having(f"{SH}declare"))
    known = {name: iri for name, iri in anywhere if owners or name not in prefixes()}
    own: dict[str, str] = {}
    for name, iri in _declared(shapes, owners):
        if own.setdefault(name, iri) != iri:
            raise Unsupported(f'its sh:prefixes declare "{name}" twice, as <{own[name]}> and as <{iri}>')
    # On the query's first line, so that an error's line is the one that its author sees.
    used = ((name, iri) for name, iri in (known | own).items() if f"{name}:" in text.value)
    return "".join(f"PREFIX {name}: <{iri}> " for name, iri in used) + text.value


def inside(tokens: Sequence[Token], group: int) -> Sequence[Token]:
    """The tokens within a pair of braces, at any depth."""
    if group == TOP:
        return tokens
    return list(itertools.takewhile(lambda token: token.depth > tokens[group].depth, tokens[group + 1 :]))


def subqueries(tokens: Sequence[Token]) -> Iterator[int]:
    return (token.group for token in tokens if token.text == "SELECT" and token.group != TOP)


def selects_this(tokens: Sequence[Token], query: int) -> bool:
    head = itertools.takewhile(lambda token: token.text != "{", inside(tokens, query))
    return any(token.text == THIS and token.within == "clauses" for token in head)


def _starts_with_this(tokens: Sequence[Token], group: int) -> bool:
    """Whether the triple patterns that open a group give $this a value."""
    for token in inside(tokens, group):
        if token.text == THIS:
            return True
        if token.text == "{" or (token.kind == "word" and token.text not in ("A", "TRUE", "FALSE")):
            break
    return False


def groups_of_this(query: str) -> list[tuple[int, bool]]:
    """The groups that pre-binding must reach: where each starts, and whether its own patterns bind $this.

    The first is the WHERE clause. Those in an EXISTS are left out, since they get the values of its row.
    """
    tokens, found, passed = tokenise(query), [], 0
    for index, token in enumerate(tokens):
        if token.text != "{" or index < passed:
            continue
        content = inside(tokens, index)
        is_where = token.group == TOP
        if tokens[index - 1].text in ("CONSTRUCT", "EXISTS"):
            passed = index + len(content) + 1
        elif (is_where or any(t.text == THIS for t in content)) and tokens[index + 1].text != "SELECT":
            found.append((token.end, _starts_with_this(tokens, index)))
    return found


def with_open_where(query: str) -> str:
    """With more braces around a WHERE clause that is one subquery, so that a pattern can stand before it."""
    tokens = tokenise(query)
    for group in subqueries(tokens):
        if tokens[group].group == TOP and tokens[group - 1].text != "EXISTS":
            start, end = tokens[group].end, inside(tokens, group)[-1].end
            return f"{query[:start]} {{{query[start:end]} }}{query[end:]}"
    return query
