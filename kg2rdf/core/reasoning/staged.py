"""Takes apart a rule that is more than a join, with rdflib's parser."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import rdflib
from pyparsing import ParseResults
from rdflib import paths
from rdflib.plugins.sparql.algebra import translatePath, translatePName, translatePrologue, traverse
from rdflib.plugins.sparql.parserutils import CompValue

from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.flat import closing, groups_in
from kg2rdf.core.reasoning.rules import Key, Scope, StagedRule, key_of
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.reference import from_rdflib, parse_query
from kg2rdf.core.store.tokens import prologue_of, tokenise

Block = tuple[tuple[str, Any, str], ...]

_ANY: Key = ("", "")
_NEEDED, _TESTED, _OPTIONAL, _NEGATED = range(4)
_ROLES = {"MinusGraphPattern": _NEGATED, "Builtin_NOTEXISTS": _NEGATED, "OptionalGraphPattern": _OPTIONAL}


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
        yield key_of(("?", path, value))
    elif path[0] == "!":
        yield _ANY
    else:
        for operand in path[1:]:
            yield from _keys(operand)


def _blocks(tree: Any, role: int) -> Iterator[tuple[int, Block | None]]:
    """Each with its role. None stands for a subquery."""
    if isinstance(tree, CompValue):
        if tree.name == "TriplesBlock":
            terms = [_term(term) for terms in tree.triples for term in terms]
            yield role, tuple(zip(terms[::3], terms[1::3], terms[2::3], strict=True))
        elif tree.name == "SubSelect":
            yield role, None
        elif tree.name == "Filter" and getattr(tree.expr, "name", "") == "Builtin_EXISTS":
            yield from _blocks(tree.expr.graph, max(role, _TESTED))
        else:
            own = _NEGATED if tree.name == "Builtin_EXISTS" else _ROLES.get(tree.name, role)
            yield from _blocks(list(tree.values()), max(role, own))
    elif isinstance(tree, list | ParseResults):
        for branch in tree:
            yield from _blocks(branch, role)


def _subqueries(query: str) -> Iterator[str]:
    """The outermost ones, in order."""
    tokens, end = tokenise(query), 0
    for n, token in enumerate(tokens):
        if token.text == "SELECT" and token.depth and n > end:
            end = closing(tokens, n - 1)
            yield query[token.start : tokens[end].start]


def _read(query: str, waits: bool, reads: set[Key], negates: set[Key]) -> Scope:
    """With `waits`, all that the query reads must be complete first."""
    tree, _ = parse_query(query)
    select = traverse(tree[1], visitPost=partial(translatePName, prologue=translatePrologue(tree[0], None)))
    select = traverse(select, visitPost=translatePath)
    prologue, columns = prologue_of(query), select.projection or []
    counts = (
        t.text in ("COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT")
        for t in tokenise(query[: groups_in(query)[0][0]])
    )
    groups = bool(select.groupby or select.having or any(counts))
    waits = waits or groups or bool(select.limitoffset)
    found, inner, texts = list(_blocks(list(select.values()), _NEEDED)), [], _subqueries(query)
    for role, block in found:
        if block is None:
            scope = _read(prologue + next(texts), waits or role >= _OPTIONAL, reads, negates)
            inner += [scope] * (role != _NEGATED)
        for _, path, value in block or ():
            reads.update(keys := set(_keys(path, value)))
            negates.update(keys if waits or role >= _OPTIONAL else ())
    return Scope(
        f"{prologue}SELECT * {query[slice(*groups_in(query)[0])]}",
        tuple(block for role, block in found if block and role in (_NEEDED, _OPTIONAL)),
        tuple(block for role, block in found if block and role == _TESTED),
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
