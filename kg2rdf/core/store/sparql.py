"""The one binder: puts values into a query as RDF terms, never as pasted text."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import XSD, prefixes
from kg2rdf.core.store.tokens import (
    TOP,
    Edit,
    Token,
    declared_prefixes,
    expand,
    groups_around,
    iri_tokens,
    origin_of,
    splice,
    tokenise,
    variables_in,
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
    return as_sparql_text(str(value))


def as_sparql_text(terms: str) -> str:
    """Terms that are in N-Triples syntax."""
    # SPARQL 1.1 lets a parser expand \uXXXX before it reads strings, so no value may put a backslash
    # directly before a "u": the letter is written as an escape instead.
    # And rdflib reads eight digits after \u if there are eight, so every escape gets its long form.
    return re.sub(r"\\\\([uU]?)|\\u([0-9A-F]{4})", _long_escape, terms)


def _long_escape(match: re.Match[str]) -> str:
    return f"\\U0000{match[2]}" if match[2] else "\\\\" + (match[1] and f"\\U{ord(match[1]):08X}")


def iris_in(query: str, given: Mapping[str, str] | None = None) -> set[str]:
    """Every IRI that a query or a path names. Its own prefixes are expanded, and the standard or the given ones."""
    known = {**(given or prefixes()), **declared_prefixes(query)}
    found = {iri for token in iri_tokens(query) if (iri := expand(token, known))}
    base = ""
    for word, iri_token in itertools.pairwise(tokenise(query)):
        base = _resolved(iri_token.text[1:-1], base) if word.text == "BASE" else base
    return {_resolved(iri, base) for iri in found} if base else found


def _resolved(iri: str, base: str) -> str:
    """As it is, if that fails. urljoin would not do, since it leaves an IRI relative to a URN alone."""
    try:
        (quad,) = ox.parse(f"<{iri}> a <a:> .", ox.RdfFormat.TURTLE, base_iri=base or None)
    except (SyntaxError, ValueError):
        return iri
    return str(quad.subject.value)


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
    return splice(query, [(blocks[0].start, blocks[0].end, _as_rows(rows, len(names)))])


def _as_rows(rows: Iterable[Iterable[Value]], width: int) -> str:
    written = " ".join(f"({' '.join(map(as_sparql, row))})" for row in rows)
    # rdflib fails on a block with no rows, so it gets one that is then thrown away.
    return f"{{ {written} }}" if written else f"{{ ({'<urn:none> ' * width}) }} FILTER (1 = 0)"


def with_limit(query: str, limit: int | None) -> str:
    """`query` with another number in its own LIMIT, if it has one, or without it. Those of its subqueries stay."""
    pairs, clause = itertools.pairwise(tokenise(query)), "" if limit is None else f"LIMIT {limit}"
    return splice(query, [(a.start, b.end, clause) for a, b in pairs if a.text == "LIMIT" and a.group == TOP])


def bind(query: str, bindings: Bindings | None, *, in_subqueries: bool = False) -> str:
    """`query` with these values for its variables.

    A `VALUES ?name { … }` block gets the values in place of its own, which is how a named query
    declares a parameter and its default. Without one, a block is put at the start of the WHERE clause,
    and with `in_subqueries` at the start of each subquery that uses the variable.
    """
    for name, value in (bindings or {}).items():
        if not re.fullmatch(r"\w+", name):
            raise QueryError(f'"{name}" is not a variable name.')
        terms = list(map(as_sparql, [value] if isinstance(value, Value) else value))
        if name in variables_in(query):
            query = splice(query, _edits_to_bind(query, f"?{name}", terms, in_subqueries))
    return query


def is_free(query: str, name: str) -> bool:
    """Whether the query uses a variable that no pattern, VALUES block or AS binds."""
    if name not in query or any(name in table.variables for table in tables_in(query)):
        return False
    tokens = tokenise(query)
    uses = [(before, token) for before, token in itertools.pairwise(tokens) if token.text == f"?{name}"]
    return bool(uses) and not any(
        before.text == "AS" or (token.within == "patterns" and tokens[token.group - 1].text != "CONSTRUCT")
        for before, token in uses
    )


def bind_if_free(query: str, name: str, value: Value) -> str:
    """`query` with `value` for a variable that it uses and does not bind."""
    if not is_free(query, name):
        return query
    tokens, term = tokenise(query), as_sparql(value)
    edits: list[Edit] = []
    bare = []
    for index, token in enumerate(tokens):
        if token.text != f"?{name}":
            continue
        # An expression gets the term itself, since a block's variable is out of reach after GROUP BY.
        if token.within != "expression":
            bare.append(index)
        elif tokens[index - 2].text == "BOUND" and tokens[index + 1 :]:
            edits.append((tokens[index - 2].start, tokens[index + 1].end, "(true)"))
        else:
            edits.append((token.start, token.end, f"{term} "))
    if len(bare) == 1 and not tokens[bare[0]].depth and bare[0] < (_where_clause(tokens, TOP) or 0):
        column = tokens[bare.pop()]
        edits.append((column.start, column.end, f"({term} AS {column.text})"))
    return bind(splice(query, edits), {name: value} if bare else None, in_subqueries=True)


# Below, a group is the index of its {. A query is TOP, or the group whose whole content is a subquery.


def _is_query(tokens: Sequence[Token], group: int) -> bool:
    return group == TOP or any(first.text == "SELECT" for first in tokens[group + 1 : group + 2])


def _where_clause(tokens: Sequence[Token], query: int) -> int | None:
    """The word WHERE is optional, and a template or an EXISTS can come first."""
    groups = (n for n in range(query + 1, len(tokens)) if tokens[n].text == "{" and tokens[n].group == query)
    return next((n for n in groups if tokens[n - 1].text not in ("CONSTRUCT", "EXISTS")), None)


def _scope(tokens: Sequence[Token], group: int, variable: str | None = None) -> int:
    """The nearest query around a group, passing over the subqueries that select `variable`."""
    while not _is_query(tokens, group):
        group = tokens[group].group
    if group != TOP and variable:
        for before, token in itertools.pairwise(tokens[group : _where_clause(tokens, group)]):
            is_column = token.depth == tokens[group].depth + 1 or before.text == "AS"
            if is_column and token.text in ("*", variable):
                return _scope(tokens, tokens[group].group, variable)
    return group


def _other_groups(tokens: Sequence[Token], scopes: Mapping[int, int]) -> set[int]:
    """The inner groups that need a block too, given the scope of each use of a variable.

    A group is evaluated before what is around it. If it gives the variable a value, a block outside
    filters its results. If it only tests the variable, the value would come too late.
    """
    giving = set()
    for use, scope in scopes.items():
        group = tokens[use].group
        if tokens[use].depth == tokens[group].depth + 1 or tokens[use - 1].text == "AS":
            while group != scope and tokens[group - 1].text not in ("MINUS", "EXISTS"):
                giving.add(group)
                group = tokens[group].group
    inner = {tokens[use].group for use in scopes if not _is_query(tokens, tokens[use].group)}
    testing = {group for group in inner - giving if _scope(tokens, group) not in giving}
    # rdflib loses the rows that an OPTIONAL does not match, unless the value is inside it too.
    optional = {group for group in inner if tokens[group - 1].text == "OPTIONAL" and tokens[group].depth == 1}
    # The first clause that has the word WHERE is bound even in a subquery. Users' queries rely on that.
    written = [index + 1 for index, token in enumerate(tokens) if token.text == "WHERE"]
    using = giving | {_where_clause(tokens, _scope(tokens, group)) for group in inner}
    return testing | optional | {group for group in written[:1] if group in using}


def _edits_to_bind(query: str, variable: str, terms: Sequence[str], in_subqueries: bool) -> Iterator[Edit]:
    tokens, rows = tokenise(query), f"{{ {' '.join(terms)} }}"
    blocks = [table.rows for table in tables_in(query) if tokens[table.last - 1].text == variable]
    yield from ((block.start, block.end, rows) for block in blocks)
    in_subqueries &= not blocks
    # A column of the answer, a template and a block of its own only show the variable: they do not use it.
    scopes = {
        use: _scope(tokens, token.group, None if in_subqueries else variable)
        for use, token in enumerate(tokens)
        if token.text == variable and token.depth
        if tokens[token.group - 1].text != "CONSTRUCT" and tokens[use - 1].text != "VALUES"
    }
    # A block after the WHERE clause is joined too late for a filter or a count.
    declared = {_scope(tokens, b.group, variable) for b in blocks if not _is_query(tokens, b.group)}
    if declared and (not scopes or declared.intersection(scopes.values())):
        return
    if TOP in scopes.values() and not in_subqueries:  # so any other scope has a variable of its own
        scopes = {use: scope for use, scope in scopes.items() if scope == TOP}
    computing = {tokens[use].group for use in scopes if tokens[use - 1].text == "AS"}
    if computing.intersection(queries := {TOP, *scopes.values()}):
        remedy = "Compute it with BIND, or in the SELECT of a subquery."
        raise QueryError(f"{variable} is computed too late to be a parameter. {remedy}", origin_of(query))
    if (outermost := _where_clause(tokens, TOP)) is None:  # DESCRIBE needs none
        yield len(query), len(query), "" if blocks else f"\nWHERE {{ VALUES {variable} {rows} }}"
        return

    groups = {_where_clause(tokens, q) or outermost for q in queries} | _other_groups(tokens, scopes)
    # A variable that is computed cannot also be given a value, so the results are filtered.
    for group in groups | {group for group in computing if _is_query(tokens, group)}:
        only = f" FILTER ({variable} IN ({', '.join(terms)})) "
        yield from _put_first(query, group, only if group in computing else f" VALUES {variable} {rows} ")


def _put_first(query: str, group: int, addition: str) -> Iterator[Edit]:
    tokens = tokenise(query)
    opening = tokens[group]
    end = next((token.end for token in tokens[group + 1 :] if token.depth <= opening.depth), len(query))
    if _is_query(tokens, group):  # a subquery must be alone in its braces
        yield from [(opening.end, opening.end, addition + "{"), (end - 1, end - 1, "}")]
    else:
        yield opening.end, opening.end, addition
    for word, following in itertools.pairwise(tokens if group == _where_clause(tokens, TOP) else ()):
        # CONSTRUCT WHERE allows only triples, so it is written out with them as its template.
        if word.text == "CONSTRUCT" and following.text != "{":
            yield word.end, word.end, f" {query[opening.start : end]} "


def _groups_to_fill(tokens: Sequence[Token], names: Collection[str]) -> set[int]:
    """The outermost groups that use a variable, and those inside them whose expressions would come too early."""

    def around(group: int) -> Iterator[int]:
        """In the same query."""
        while not _is_query(tokens, group := tokens[group].group):
            yield group

    uses = [token for token in tokens if token.text in names]
    in_template = {n + 1 for n, token in enumerate(tokens) if token.text == "CONSTRUCT"}
    using = {use.group for use in uses if not _is_query(tokens, use.group)} - in_template
    testing = {use.group for use in uses if use.within == "expression"}
    found = {
        group
        for group in using
        if using.isdisjoint(around(group)) or (group in testing and tokens[group - 1].text != "EXISTS")
    }
    # A query that only selects the variable gets it in its WHERE clause.
    for query in sorted({_scope(tokens, use.group) for use in uses}, reverse=True):
        if not any(query in groups_around(tokens, tokens[group]) for group in found):
            found.update(filter(None, [_where_clause(tokens, query)]))
    return found


def bind_rows(query: str, variables: Sequence[str], rows: Iterable[Iterable[Value]]) -> str:
    """`query` with these rows: in each of its own blocks for the variables, or else in the groups that use them."""
    names, tokens, filled = (
        [f"?{name}" for name in variables],
        tokenise(query),
        _as_rows(rows, len(variables)),
    )
    tables = [table for table in tables_in(query) if set(table.variables) & set(variables)]
    is_computed = any(a.text == "AS" and b.text in names for a, b in itertools.pairwise(tokens))
    if is_computed or any(table.variables != list(variables) for table in tables):
        message = f"{' and '.join(names)} get their values from outside. Rename the query's own."
        raise QueryError(message, origin_of(query))
    if tables:  # no FILTER may follow a block that ends a query
        last = filled if filled.endswith("}") else "{ }"
        blocks = (table.rows for table in tables)
        return splice(
            query, [(b.start, b.end, last if _is_query(tokens, b.group) else filled) for b in blocks]
        )
    block = f" VALUES ({' '.join(names)}) {filled} "
    if _where_clause(tokens, TOP) is None:  # DESCRIBE needs none
        return splice(query, [(len(query), len(query), f"\nWHERE {{{block}}}")])
    return splice(
        query, [edit for group in _groups_to_fill(tokens, names) for edit in _put_first(query, group, block)]
    )
