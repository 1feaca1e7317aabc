"""Takes apart a rule that is more than a join, with rdflib's parser."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import rdflib
from pyparsing import ParseResults
from rdflib import paths
from rdflib.plugins.sparql.algebra import translatePath, translatePName, translatePrologue, traverse
from rdflib.plugins.sparql.parserutils import CompValue

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.flat import groups_in
from kg2rdf.core.reasoning.rules import Block, Key, Scope, StagedRule, pattern_key
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.reference import from_rdflib, parse_query
from kg2rdf.core.store.tokens import AGGREGATES, Edit, closing, prologue_of, splice, tokenise

_ANY: Key = ("", "")
_NEEDED, _TESTED, _OPTIONAL, _NEGATED = range(4)
_ROLES = dict.fromkeys(("MinusGraphPattern", "Builtin_NOTEXISTS", "Builtin_EXISTS"), _NEGATED)
_ROLES["OptionalGraphPattern"] = _OPTIONAL
_MARK = "?_matched"


def _term(term: Any) -> Any:
    """A path is an operator and its operands."""
    if isinstance(term, rdflib.Variable | rdflib.BNode):
        return f"?{'_' * isinstance(term, rdflib.BNode)}{term}"
    if isinstance(term, paths.SequencePath | paths.AlternativePath):
        return ("/" if isinstance(term, paths.SequencePath) else "|", *map(_term, term.args))
    if isinstance(term, paths.InvPath):
        return "^", _term(term.arg)
    if isinstance(term, paths.MulPath):
        return str(term.mod), _term(term.path)
    if isinstance(term, paths.NegatedPath):
        return ("!", *(str(from_rdflib(arg)) for arg in term.args if isinstance(arg, rdflib.URIRef)))
    made = from_rdflib(term)
    return str(as_stored([made]).get(made, made))


def _keys(path: Any, value: str = "?") -> Iterator[Key]:
    if isinstance(path, str):
        yield pattern_key(("?", path, value))
    elif path[0] == "!":
        yield _ANY
    else:
        for operand in path[1:]:
            yield from _keys(operand)


class _Part(NamedTuple):
    role: int
    mark: str
    """The variable that a solution binds if it matched the group that this stands in."""
    block: Block | None
    """Empty for the group itself, and None for a subquery."""


def _alternatives(test: Any) -> list[Any]:
    """The parts of a test that && and || join. More triples can only make an EXISTS among those true."""
    name = test.name if isinstance(test, CompValue) else ""
    if name.endswith("Expression") and (name.startswith("Conditional") or list(test) == ["expr"]):
        return [part for one in (test.expr, *(test.other or ())) for part in _alternatives(one)]
    return [test]


def _may_be_empty(path: Any) -> bool:
    if isinstance(path, str) or path[0] == "!":
        return False
    return path[0] in "*?" or (any if path[0] == "|" else all)(map(_may_be_empty, path[1:]))


def _matches_any_node(block: Block) -> bool:
    """A path of no steps matches every node of the graph, unless another pattern gives it an end."""
    empty = [pattern for pattern in block if _may_be_empty(pattern[1])]
    tied = {end for pattern in block if pattern not in empty for end in pattern[::2] if end[0] == "?"}
    return any(tied.isdisjoint(pattern[::2]) for pattern in empty)


def _parts(tree: Any, role: int, mark: str, numbers: Iterator[int]) -> Iterator[_Part]:
    if isinstance(tree, list | ParseResults):
        for branch in tree:
            yield from _parts(branch, role, mark, numbers)
    if not isinstance(tree, CompValue):
        return
    if tree.name == "TriplesBlock":
        terms = [_term(term) for terms in tree.triples for term in terms]
        yield _Part(role, mark, tuple(zip(terms[::3], terms[1::3], terms[2::3], strict=True)))
    elif tree.name == "SubSelect":
        yield _Part(role, f"{_MARK}{next(numbers)}", None)
    elif tree.name == "Filter":
        for test in _alternatives(tree.expr):
            is_exists = getattr(test, "name", "") == "Builtin_EXISTS"
            yield from _parts(test.graph if is_exists else test, max(role, _TESTED), mark, numbers)
    else:
        if tree.name == "GroupGraphPatternSub":
            yield _Part(role, mark := f"{_MARK}{next(numbers)}", ())
        yield from _parts(list(tree.values()), max(role, _ROLES.get(tree.name, role)), mark, numbers)


def _marked(where: str, tested: Collection[str]) -> tuple[str, list[str]]:
    """The clause with a mark in each group, and the text of its outermost subqueries.

    No solution shows what matched under EXISTS. So the mark of such a group is a switch that stands outside it, and
    a solution that has it off did without that group.
    """
    tokens, end = tokenise(where), -1
    edits, subqueries, outside = list[Edit](), list[str](), dict[int, int]()
    opened = (n for n, token in enumerate(tokens) if token.text == "{" and n > end)
    for number, n in enumerate(opened):
        mark, switches = f"{_MARK}{number}", ""
        outside[n] = outside[tokens[n].group] if mark in tested else n
        if mark in tested:
            switches = f" VALUES {mark} {{ UNDEF 1 }} "
        text = f" FILTER (BOUND({mark})) " if switches else f" VALUES {mark} {{ 1 }} "
        if tokens[n + 1].text == "SELECT":
            end = closing(tokens, n)
            subqueries.append(where[tokens[n].end : tokens[end].start])
            text += "{"
            edits.append((tokens[end].end, tokens[end].end, "}"))
        edits += [(tokens[at].end, tokens[at].end, new) for at, new in ((n, text), (outside[n], switches))]
    return splice(where, edits), subqueries


def _read(query: str, waits: bool, reads: set[Key], negates: set[Key]) -> Scope:
    """With `waits`, all that the query reads must be complete first."""
    tree, _ = parse_query(query)
    select = traverse(tree[1], visitPost=partial(translatePName, prologue=translatePrologue(tree[0], None)))
    select = traverse(select, visitPost=translatePath)
    prologue, columns, (start, end) = prologue_of(query), select.projection or [], groups_in(query)[0]
    counts = any(token.text in AGGREGATES for token in tokenise(query[:start]))
    groups = bool(select.groupby or select.having or counts)
    waits = waits or groups or bool(select.limitoffset)
    parts = list(_parts(select.where, _NEEDED, "", count()))
    where, subqueries = _marked(query[start:end], {mark for role, mark, _ in parts if role == _TESTED})
    around = _parts([clause for name, clause in select.items() if name != "where"], _NEGATED, "", count())
    inner = []
    for role, mark, block in (*parts, *around):
        must_wait = waits or role >= _OPTIONAL
        if block is None and subqueries:
            scope = _read(prologue + subqueries.pop(0), must_wait, reads, negates)
            inner += [(mark, scope)] * (role != _NEGATED)
            continue
        keys = (
            {key for _, path, value in block for key in _keys(path, value)} if block is not None else {_ANY}
        )
        reads.update(keys)
        negates.update(keys if must_wait else ())
    blocks = grouped((mark, block) for role, mark, block in parts if block and role != _NEGATED)
    needed = sum((block for role, _, block in parts if block and role == _NEEDED), ())
    if any(_matches_any_node(block + needed) for _, _, block in parts if block):
        reads.add(_ANY)
    last_values = next((t.start for t in tokenise(query) if t.text == "VALUES" and not t.depth), len(query))
    return Scope(
        f"{prologue}SELECT * {where} {query[last_values:]}",
        tuple((mark, sum(found, ())) for mark, found in blocks.items()),
        tuple(f"?{column.var}" for column in columns if column.var) if columns else None,
        groups,
        tuple(inner),
    )


def read_staged(written: WrittenRule, head: tuple[Triple, ...], query: str, invents: bool) -> StagedRule:
    """`query` selects the variables of `head`."""
    reads: set[Key] = set()
    negates: set[Key] = set()
    scope = _read(query, False, reads, negates)
    return StagedRule(written, head, query, frozenset(reads), frozenset(negates), invents, scope)
