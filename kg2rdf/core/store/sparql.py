"""The one binder: puts values into a query as RDF terms, never as pasted text."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import DEFAULT_BASE, XSD, prefixes
from kg2rdf.core.store.tokens import (
    TOP,
    Token,
    declared_prefixes,
    expand,
    iri_tokens,
    origin_of,
    splice,
    tokenise,
)

Term = ox.NamedNode | ox.BlankNode | ox.Literal
Value = Term | str | int | float | bool
Bindings = Mapping[str, Value | Iterable[Value]]
"""By variable name. A string is a literal, never an IRI; a list binds each of its items in turn."""

_DECIMAL = ox.NamedNode(f"{XSD}decimal")


class QueryError(Kg2rdfError):
    """A query that does not parse, cannot run or is not allowed."""


def as_sparql(value: Value) -> str:
    """One RDF term in SPARQL syntax."""
    if isinstance(value, float):
        from decimal import Decimal

        value = ox.Literal(f"{Decimal(repr(value)):f}", datatype=_DECIMAL)
    elif isinstance(value, str):
        value = ox.Literal(value.encode("utf-8", "replace").decode())
    elif isinstance(value, int):
        value = ox.Literal(value)
    # SPARQL 1.1 lets a parser expand \uXXXX before it reads strings, so no value may put a backslash
    # directly before a "u": the letter is written as an escape instead.
    # And rdflib reads eight digits after \u if there are eight, so every escape gets its long form.
    return re.sub(r"\\\\([uU]?)|\\u([0-9A-F]{4})", _long_escape, str(value))


def _long_escape(match: re.Match[str]) -> str:
    return f"\\U0000{match[2]}" if match[2] else "\\\\" + (match[1] and f"\\U{ord(match[1]):08X}")


def iris_in(query: str, base: str = DEFAULT_BASE) -> set[str]:
    """Every IRI that a query or a property path names. Its own prefixes and the standard ones are expanded."""
    known = prefixes(base) | declared_prefixes(query)
    return {iri for token in iri_tokens(query) if (iri := expand(token, known))}


class Table(NamedTuple):
    """A VALUES block."""

    variables: list[str]
    first: int
    """The index of its first token."""
    last: int
    rows: Token
    bracketed: bool

    @property
    def content(self) -> str:
        return self.rows.text[1:-1].strip()


def tables_in(query: str) -> Iterator[Table]:
    tokens, first = tokenise(query), 0
    for index, token in enumerate(tokens):
        if token.text == "VALUES":
            first = index
        elif token.kind == "rows":
            variables = [name.text[1:] for name in tokens[first:index] if name.kind == "variable"]
            yield Table(variables, first, index, token, tokens[index - 1].text == ")")


def drop_tables(
    query: str, unwanted: Callable[[Table], bool] = lambda table: table.content == "UNDEF"
) -> str:
    """`query` without some VALUES blocks: by default those of parameters that were given no value."""
    tokens, edits = tokenise(query), []
    for table in filter(unwanted, tables_in(query)):
        before, after = tokens[table.first - 1], tokens[table.last + 1 : table.last + 2]
        end = after[0].end if after and after[0].text == "." else table.rows.end
        # The block may be all that separates two triple patterns.
        apart = before.text[-1] in "{.}" or _is_query(tokens, table.rows.group)
        edits.append((tokens[table.first].start, end, "" if apart else " ."))
    return splice(query, edits)


def fill_table(query: str, variables: Sequence[str], rows: Iterable[Iterable[Value]]) -> str:
    """`query` with these rows in its `VALUES (?a ?b) { }` block, in place of any that it has."""
    names = [name.lstrip("?$") for name in variables]
    blocks = [table.rows for table in tables_in(query) if table.bracketed and table.variables == names]
    if not blocks:
        raise QueryError(f"The query needs the block VALUES (?{' ?'.join(names)}) {{ }}.", origin_of(query))
    written = " ".join(f"({' '.join(map(as_sparql, row))})" for row in rows)
    # rdflib fails on a block with no rows, so it gets one that is then thrown away.
    filled = f"{{ {written} }}" if written else f"{{ ({'<urn:none> ' * len(names)}) }} FILTER (1 = 0)"
    return splice(query, [(blocks[0].start, blocks[0].end, filled)])


def without_limit(query: str) -> str:
    """`query` without its own LIMIT. Those of its subqueries stay."""
    pairs = itertools.pairwise(tokenise(query))
    return splice(query, [(a.start, b.end, "") for a, b in pairs if a.text == "LIMIT" and a.group == TOP])


def bind(query: str, bindings: Bindings | None) -> str:
    """`query` with these values for its variables.

    A `VALUES ?name { … }` block gets the values in place of its own, which is how a named query
    declares a parameter and its default. Without one, every group that uses the variable gets a block.
    """
    for name, value in (bindings or {}).items():
        if not re.fullmatch(r"\w+", name):
            raise QueryError(f'"{name}" is not a variable name.')
        terms = list(map(as_sparql, [value] if isinstance(value, Value) else value))
        query = splice(query, _edits_to_bind(query, name, terms))
    return query


# Below, a group is the index of its {. A query is TOP, or the group whose whole content is a subquery.


def _is_query(tokens: Sequence[Token], group: int) -> bool:
    return group == TOP or any(first.text == "SELECT" for first in tokens[group + 1 : group + 2])


def _query_around(tokens: Sequence[Token], group: int) -> int:
    while not _is_query(tokens, group):
        group = tokens[group].group
    return group


def _where_clause(tokens: Sequence[Token], query: int) -> int | None:
    """The word WHERE is optional, and a template or an EXISTS can come first."""
    groups = (n for n in range(query + 1, len(tokens)) if tokens[n].text == "{" and tokens[n].group == query)
    return next((n for n in groups if tokens[n - 1].text not in ("CONSTRUCT", "EXISTS")), None)


def _selects(tokens: Sequence[Token], subquery: int, name: str) -> bool:
    """Whether the query around a subquery sees this variable of it."""
    depth = tokens[subquery].depth + 1
    head = itertools.pairwise(tokens[subquery : _where_clause(tokens, subquery)])
    return any(
        t.text in ("*", f"?{name}") and (t.depth == depth or before.text == "AS") for before, t in head
    )


def _unreached_uses(tokens: Sequence[Token], name: str, blocks: Sequence[Table]) -> list[int]:
    """The indexes of the uses of a variable that its own VALUES blocks do not provide for."""
    uses = [
        index
        for index, token in enumerate(tokens)
        if token.text == f"?{name}" and not any(block.first < index < block.last for block in blocks)
    ]
    # A block after the WHERE clause is joined too late for a filter or a count, so it provides for none.
    declaring = {_query_around(tokens, b.rows.group) for b in blocks if not _is_query(tokens, b.rows.group)}
    owner = {use: _query_around(tokens, tokens[use].group) for use in uses}
    if declaring and any(
        tokens[use].group != query if query in declaring else query != TOP and _selects(tokens, query, name)
        for use, query in owner.items()
    ):
        # The author's block has something to act on, so SPARQL's own scoping holds in the subqueries.
        uses = [use for use in uses if owner[use] == TOP]
    return [use for use in uses if owner[use] not in declaring]


def _edits_to_bind(query: str, name: str, terms: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    tokens, values = tokenise(query), f" VALUES ?{name} {{ {' '.join(terms)} }} "
    blocks = [table for table in tables_in(query) if table.variables == [name]]
    for block in blocks:
        rows = (f"({term})" for term in terms) if block.bracketed else terms
        yield block.rows.start, block.rows.end, f"{{ {' '.join(rows)} }}"
    if not (uses := _unreached_uses(tokens, name, blocks)):
        return
    if (outermost := _where_clause(tokens, TOP)) is None:  # DESCRIBE needs none
        yield len(query), len(query), "" if blocks else f"\nWHERE {{{values}}}"
        return

    # A group is evaluated before what is around it, so a value from outside would not reach its filters.
    additions = {outermost: values}
    for use in uses:
        group = tokens[use].group
        if _is_query(tokens, group):
            group = _where_clause(tokens, group) or outermost
        if tokens[group - 1].text != "CONSTRUCT":
            additions[group] = values
    # A variable that the query computes cannot also be given a value, so its results are filtered.
    for use in (use for use in uses if tokens[use - 1].text == "AS"):
        if _is_query(tokens, group := tokens[use].group):
            where = _where_clause(tokens, group) or TOP
            if group == TOP or use > where:
                remedy = "Compute it with BIND, or in the SELECT of a subquery."
                raise QueryError(
                    f"?{name} is computed too late to be a parameter. {remedy}", origin_of(query)
                )
            additions.pop(where, None)
        additions[group] = f" FILTER (?{name} IN ({', '.join(terms)})) "

    for group, addition in additions.items():
        opening = tokens[group]
        end = next((token.end for token in tokens[group + 1 :] if token.depth <= opening.depth), len(query))
        if _is_query(tokens, group):  # a subquery must be alone in its braces
            yield from [(opening.end, opening.end, addition + "{"), (end - 1, end - 1, "}")]
        else:
            yield opening.end, opening.end, addition
        if group == outermost:
            yield from _template_of_short_construct(tokens, query[opening.start : end])


def _template_of_short_construct(tokens: Sequence[Token], where: str) -> Iterator[tuple[int, int, str]]:
    """CONSTRUCT WHERE allows only triples, so it is written out with them as its template."""
    for word, following in itertools.pairwise(tokens):
        if word.text == "CONSTRUCT" and following.text != "{":
            yield word.end, word.end, f" {where} "
