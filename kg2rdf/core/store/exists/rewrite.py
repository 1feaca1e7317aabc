"""Rewrites the inside of an EXISTS so that Oxigraph looks its patterns up, and does not scan them for every row.

Oxigraph 0.5 orders joins everywhere but in expressions. In `EXISTS { ?m kg:linksTo ?n . ?m a kg:Note }` it gives the
row to each pattern separately, so the second reads every note, and it then compares all pairs. We order the patterns
and write `?m kg:linksTo ?n LATERAL { ?m a kg:Note }`, which gives each solution of the first to the second.

Why the answer is the same:

1. Only text between the braces of an EXISTS changes. No variable leaves those, so the columns stay, and so do the
   rows if each test comes out the same. The test is still made once for each row, so a query with one row stays quick.
2. Only *plain* parts are moved or looked up: triple patterns, paths, and groups, UNIONs and GRAPHs of nothing else.
   Given some values, a plain part has just those of its solutions that agree with them. So looking it up is joining
   it, and a join may be done in any order. That holds whichever variables have values, so an unbound one does no harm.
   It holds for a path of length zero too, which Oxigraph allows only at a node of the graph, whether bound or not.
3. For the same reason, `LATERAL { OPTIONAL { plain } }` is that OPTIONAL. Under GRAPH it also asks that the graph
   exists, so it is used only after a triple pattern, which has shown that.
4. Nothing moves past a BIND, OPTIONAL, MINUS or a group that is not plain. A FILTER tests its whole group
   wherever it stands, and stays in it. A VALUES block between plain parts is one more side of their join.
5. A solution must keep the row's values, to pass them on. A BIND could replace one, so an EXISTS is left alone if a
   BIND in it names a variable that is also outside.
6. A blank node, and a stop on a path `a/b`, become variables that are used nowhere else, as they do in Oxigraph.
7. The plan around the EXISTS stays. Oxigraph may look up a group that has a FILTER or a BIND, and an EXISTS there then
   sees outside values, which by the standard it should not. It never does so if the EXISTS has a join. So either the
   EXISTS had a join and we keep one, or it filters a whole WHERE clause, which is never looked up.

A query with SERVICE is left alone, since its text may be sent on, and so is one that does not parse, or
that would pass a limit once rewritten.
"""

import contextlib
import functools
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.core.store.exists.known import Bound, Known, is_in_bind, known_at, merged
from kg2rdf.core.store.exists.order import FEW, Count, Part, chain, given_by, looked_up_optional
from kg2rdf.core.store.exists.parts import Block, Clause, Pattern, Unreadable, read_group
from kg2rdf.core.store.guards import may_be_keyword, parses
from kg2rdf.core.store.limits import refuse_oversized
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import TOP, Edit, Token, closing, prologue_of, splice, tokenise

# A join with this table changes no test. With a single row it would be optimised away.
_STILL_A_JOIN = "VALUES () { () () }"


def _has_plain_content(block: Block) -> bool:
    return all(_is_plain(clause) for branch in block.branches for clause in branch)


def _is_plain(clause: Clause) -> bool:
    return bool(clause.parts) and all(
        isinstance(part, Pattern) or (part.keyword not in ("OPTIONAL", "MINUS") and _has_plain_content(part))
        for part in clause.parts
    )


def _has_join(group: Sequence[Clause]) -> bool:
    """Whether it surely has. Oxigraph does not count one under OPTIONAL, and may drop a branch for its FILTER."""
    parts = [part for clause in group if _is_plain(clause) for part in clause.parts if given_by(part)]
    blocks = (part for part in parts if isinstance(part, Block))
    return len(parts) > 1 or any(_has_join(branch) for block in blocks for branch in block.branches)


def _filters_where_clause(tokens: Sequence[Token], opening: int) -> bool:
    """Whether the EXISTS is in a FILTER of a WHERE clause, and no VALUES block is joined to that clause."""
    group = tokens[opening].group
    if group == TOP or tokens[group].within != "clauses" or tokens[group + 1].text == "SELECT":
        return False
    is_joined = any(token.text == "VALUES" and token.group == tokens[group].group for token in tokens)
    return tokens[group - 1].text != "EXISTS" and not is_joined and not is_in_bind(tokens, opening)


def _shares_label(query: str, run: Sequence[Clause]) -> bool:
    """Whether a blank node of these clauses is in another too, where it would not become a variable."""
    labels = [token for token in tokenise(query) if token.text.startswith("_:")]
    own = [token for token in labels if run[0].start <= token.start < run[-1].end]
    return not {token.text for token in own}.isdisjoint(token.text for token in labels if token not in own)


def _without_passed(group: Sequence[Clause]) -> Iterator[Clause]:
    """Less the clauses that a pattern may move past: a FILTER, and a VALUES block between plain parts."""
    clauses = [clause for clause in group if clause.kind != "FILTER"]
    for is_table, grouped in itertools.groupby(range(len(clauses)), lambda n: clauses[n].kind == "VALUES"):
        places = list(grouped)
        before, after = clauses[: places[0]], clauses[places[-1] + 1 :]
        if not (is_table and before and after and _is_plain(before[-1]) and _is_plain(after[0])):
            yield from (clauses[n] for n in places)


def _edits_in(query: str, group: Sequence[Clause], row: Known, count: Count) -> Iterator[Edit]:
    known = row
    for is_plain, grouped in itertools.groupby(_without_passed(group), _is_plain):
        run = list(grouped)
        if is_plain:
            parts: list[Part] = [part for clause in run for part in clause.parts]
            text, known, gains = chain(parts, row, known, count)
            if gains and not _shares_label(query, run):
                yield run[0].start, run[0].end, f" {text} "
                yield from ((clause.start, clause.end, " ") for clause in run[1:])
            continue
        for clause in run:
            for block in (part for part in clause.parts if isinstance(part, Block)):
                follows_triples = any(c.kind == "triples" and c.start < clause.start for c in group)
                is_optional = block.keyword == "OPTIONAL" and follows_triples and _has_plain_content(block)
                if is_optional and (optional := looked_up_optional(block, row, known, count)):
                    yield clause.start, clause.end, f" {optional} "
                else:
                    for branch in block.branches:
                        yield from _edits_in(query, branch, row, count)
                if block.keyword != "MINUS":
                    known = merged(known, given_by(block))
            known = merged(known, dict.fromkeys(clause.gives, Bound.VALUE))


def _edits(query: str, opening: int, given: Collection[str], count: Count) -> list[Edit]:
    """For one EXISTS, without those in its FILTERs and BINDs."""
    tokens = tokenise(query)
    try:
        group = read_group(query, opening)
    except Unreadable:
        return []
    parts = [part for clause in group for part in clause.parts]
    if len(parts) + sum(bool(clause.gives) for clause in group) < 2 and Block not in map(type, parts):
        return []
    end = closing(tokens, opening)
    computed = {name.text for word, name in itertools.pairwise(tokens[opening:end]) if word.text == "AS"}
    if computed and computed & {*given, *(token.text for token in tokens[:opening] + tokens[end:])}:
        return []
    needs_join = not _filters_where_clause(tokens, opening)
    if needs_join and not _has_join(group):
        return []
    row = merged(known_at(tokens, opening), dict.fromkeys(given, Bound.SUBJECT))
    edits = list(_edits_in(query, group, row, count))
    if not edits or not needs_join:
        return edits
    first, last = tokens[opening], tokens[end]
    return [(first.start, first.end, f"{{ {_STILL_A_JOIN} {{"), *edits, (last.start, last.end, "} }")]


def with_quick_exists(
    query: str,
    store: ox.Store,
    graphs: list[Any],
    prefixes: Mapping[str, str],
    given: Collection[str] = (),
) -> str:
    """`query` for Oxigraph alone to run, with the same answer on any data. `given` are pre-bound, as "?this" is.

    The `graphs` of `store` only show which patterns are rare.
    """
    tokens = tokenise(query)
    openings = [n for n in range(1, len(tokens)) if tokens[n - 1].text == "EXISTS" and tokens[n].text == "{"]
    if not openings or may_be_keyword(query, "service"):
        return query

    @functools.cache
    def count(pattern: str) -> int:
        probe = f"{prologue_of(query)}SELECT (1 AS ?{'_' * len(pattern)}) {{ {pattern} }} LIMIT {FEW + 1}"
        rows: Any = store.query(probe, prefixes=dict(prefixes), default_graph=graphs)
        return sum(1 for _ in rows)

    with contextlib.suppress(SyntaxError, QueryError):
        if edits := [edit for opening in openings for edit in _edits(query, opening, given, count)]:
            refuse_oversized(rewritten := splice(query, edits))
            if parses(query, prefixes) and parses(rewritten, prefixes):
                return rewritten
    return query
