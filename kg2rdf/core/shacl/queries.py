"""The SPARQL in a shapes graph: its prefixes, and where $this must be given its value."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, SH, is_iri, prefixes
from kg2rdf.core.shacl.graph import ShapeQueryError, ShapesGraph, Unsupported
from kg2rdf.core.store.guards import parses, refuse_service
from kg2rdf.core.store.limits import refuse_oversized
from kg2rdf.core.store.sparql import QueryError, as_sparql, tables_in
from kg2rdf.core.store.tokens import (
    TOP,
    Edit,
    Token,
    declared_prefixes,
    expand,
    iri_tokens,
    splice,
    substitute,
    tokenise,
    with_tight_calls,
)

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
        if not is_iri(iri) or not re.fullmatch(r"[\w.-]*", name):
            raise Unsupported(
                f'its sh:prefixes declare "{name}" as "{iri}", which is not a prefix for an IRI'
            )
        if own.setdefault(name, iri) != iri:
            raise Unsupported(f'its sh:prefixes declare "{name}" twice, as <{own[name]}> and as <{iri}>')
    # On the query's first line, so that an error's line is the one that its author sees.
    used = ((name, iri) for name, iri in (known | own).items() if f"{name}:" in text.value)
    return "".join(f"PREFIX {name}: <{iri}> " for name, iri in used) + with_tight_calls(text.value)


def query_error(node: Any, predicate: str, error: QueryError) -> ShapeQueryError:
    message = f"A {predicate.replace(SH, 'sh:')} cannot be used. {error.message}"
    return ShapeQueryError(message, line=error.line, node=node, predicate=predicate)


@functools.lru_cache(maxsize=256)
def _check(text: str) -> None:
    """One engine's word is not enough: pre-binding allows what Oxigraph does not, and rdflib lacks SPARQL 1.2."""
    refuse_oversized(text)
    if not parses(text, stand_in_prefixes(text)):
        from kg2rdf.core.store.reference import parse_query

        parse_query(substitute(text, {"?PATH": "<a:p>"}), allow_service=True)


def checked_query_of(shapes: ShapesGraph, node: Any, predicate: str) -> str:
    """The same for a user's query, which is first checked as it is written. Raises ShapeQueryError."""
    query = query_of(shapes, node, predicate)
    try:
        _check(shapes.text(node, predicate))
    except QueryError as error:
        raise query_error(node, predicate, error) from None
    return query


def expanded(query: str, undeclared: Mapping[str, str]) -> str:
    """With its names as IRIs. rdflib keeps only one prefix for a namespace."""
    known = {**undeclared, **declared_prefixes(query)}
    names = (token for token in iri_tokens(query) if token.kind == "name")
    return splice(query, ((t.start, t.end, f"<{iri}>") for t in names if (iri := expand(t, known))))


def undeclared_prefixes(query: str) -> list[str]:
    used = (token.text.partition(":")[0] for token in iri_tokens(query) if token.kind == "name")
    return sorted(set(used) - {"_", *declared_prefixes(query)})


def stand_in_prefixes(query: str) -> dict[str, str]:
    """Enough to parse a query without knowing the prefixes of the vault's ontology."""
    return {name: f"{name or 'urn'}:" for name in undeclared_prefixes(query)} | prefixes()


def assigns(query: str, name: str) -> bool:
    """Whether the query gives a variable a value of its own, which pre-binding forbids."""
    computed = any(a.text == "AS" and b.text == f"?{name}" for a, b in itertools.pairwise(tokenise(query)))
    return computed or any(name in table.variables for table in tables_in(query))


def with_values(query: str, values: Mapping[str, Any]) -> str:
    """With these terms in place of some variables, everywhere."""
    tokens, edits = tokenise(query), list[Edit]()
    for index, token in enumerate(tokens):
        if token.kind != "variable" or token.text[1:] not in values:
            continue
        term = as_sparql(values[token.text[1:]])
        if index > 1 and tokens[index - 2].text == "BOUND" and tokens[index + 1 :]:
            edits.append((tokens[index - 2].start, tokens[index + 1].end, "(true)"))
        elif token.within != "clauses":
            edits.append((token.start, token.end, f"{term} "))
        elif token.group == TOP and all(before.text != "{" for before in tokens[:index]):
            edits.append((token.start, token.end, f"({term} AS {token.text})"))
        # Elsewhere it is a subquery's column or a key to group by, and does no harm unbound.
    return splice(query, edits)


def unknown_function(query: str, defined: Sequence[Any] = ()) -> str | None:
    """The IRI of a function that the query calls and no engine has. rdflib would take the call for false."""
    functions: Any = {name: lambda *_: None for name in defined if isinstance(name, ox.NamedNode)}
    try:
        refuse_service(query, known := stand_in_prefixes(query))
        ox.Store().query(query, prefixes=known, custom_functions=functions)
    except RuntimeError as error:
        return found[1] if (found := re.search(r"function <([^>]*)>", str(error))) else None
    except (SyntaxError, ValueError, QueryError):
        pass  # whoever runs it says where
    return None


def inside(tokens: Sequence[Token], group: int) -> Sequence[Token]:
    """The tokens within a pair of braces, at any depth."""
    if group == TOP:
        return tokens
    return list(itertools.takewhile(lambda token: token.depth > tokens[group].depth, tokens[group + 1 :]))


def subqueries(tokens: Sequence[Token]) -> Iterator[int]:
    return (token.group for token in tokens if token.text == "SELECT" and token.group != TOP)


def selects(tokens: Sequence[Token], query: int, *columns: str) -> bool:
    head = itertools.takewhile(lambda token: token.text != "{", inside(tokens, query))
    return any(
        token.text in columns and (token.within == "clauses" or before.text == "AS")
        for before, token in itertools.pairwise(head)
    )


def with_closed_subqueries(query: str) -> str:
    """The same query, so written that rdflib does not carry values into a subquery from the patterns before it.

    What a subquery does not select gets another name. One with an OFFSET is run on its own and then joined.
    """
    tokens, names, edits = tokenise(query := with_open_where(query)), dict[Token, str](), list[Edit]()
    if not all(selects(tokens, subquery, THIS) for subquery in subqueries(tokens)):
        # A row that comes from subqueries alone would lack $this, and pySHACL would drop it.
        edits += [(where, where, " OPTIONAL {} ") for where, _ in groups_to_bind(query)[:1]]
    for subquery in subqueries(tokens):
        own = [token for token in inside(tokens, subquery) if token.kind == "variable"]
        shared = {token.text for token in own if selects(tokens, subquery, token.text, "*")}
        shared |= {THIS, "?currentShape"}
        names |= {token: f"{token.text}__{subquery}" for token in own if token.text not in shared}
        clauses = {token.text for token in tokens if token.group == subquery}
        if clauses.isdisjoint((THIS, "LIMIT", "OFFSET", "VALUES")):
            end = inside(tokens, subquery)[-1].end
            edits.append((end, end, " OFFSET 0"))
    return splice(query, [*edits, *((token.start, token.end, name) for token, name in names.items())])


def _starts_with(tokens: Sequence[Token], group: int, variable: str) -> bool:
    """Whether the triple patterns that open a group give the variable a value."""
    for token in inside(tokens, group):
        if token.text == variable:
            return True
        if token.text == "{" or (token.kind == "word" and token.text not in ("A", "TRUE", "FALSE")):
            break
    return False


def groups_to_bind(query: str, variable: str = THIS) -> list[tuple[int, bool]]:
    """The groups that pre-binding must reach: where each starts, and whether its own patterns bind it.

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
        elif (is_where or any(t.text == variable for t in content)) and tokens[index + 1].text != "SELECT":
            found.append((token.end, _starts_with(tokens, index, variable)))
    return found


def with_open_where(query: str) -> str:
    """With more braces around a WHERE clause that is one subquery, so that a pattern can stand before it."""
    tokens = tokenise(query)
    for group in subqueries(tokens):
        if tokens[group].group == TOP and tokens[group - 1].text != "EXISTS":
            start, end = tokens[group].end, inside(tokens, group)[-1].end
            return f"{query[:start]} {{{query[start:end]} }}{query[end:]}"
    return query
