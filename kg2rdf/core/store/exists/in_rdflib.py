"""Orders the patterns of an EXISTS for rdflib, on which the fast engine runs the shapes that it cannot compile.

rdflib looks each pattern up, but starts with the one that has the fewest variables, which may be `?m a kg:Note`.
Adjacent triple patterns have the same solutions in any order, and an EXISTS does not see the order of those.
"""

import contextlib
import contextvars
import functools
import itertools
from collections.abc import Iterator
from typing import Any

import rdflib
from rdflib.paths import AlternativePath, InvPath, Path, SequencePath
from rdflib.plugins.sparql import CUSTOM_EVALS
from rdflib.plugins.sparql.evaluate import evalBGP
from rdflib.plugins.sparql.parserutils import CompValue

from kg2rdf.core.store.exists import order

_ACTIVE = contextvars.ContextVar("orders_exists", default=False)
_UNKNOWNS = (rdflib.Variable, rdflib.BNode)


def _is_simple(path: Any) -> bool:
    """What rdflib finds along a repeated or negated path can depend on which end has a value."""
    if isinstance(path, SequencePath | AlternativePath):
        return all(map(_is_simple, path.args))
    return _is_simple(path.arg) if isinstance(path, InvPath) else not isinstance(path, Path)


def _mark(node: Any, is_tested: bool) -> None:
    """Give each block of patterns that may be ordered a place for its orders. One in a subquery may feed a LIMIT."""
    if isinstance(node, list):
        for item in node:
            _mark(item, is_tested)
    elif not isinstance(node, CompValue):
        return
    elif node.name in ("Builtin_EXISTS", "Builtin_NOTEXISTS"):
        _mark(node.graph, True)
    elif node.name != "BGP":
        _mark(list(dict.values(node)), is_tested and node.name != "ToMultiSet")
    elif is_tested and len(node.triples) > 1 and all(_is_simple(path) for _, path, _ in node.triples):
        vars(node)["orders"] = {}


def _ordered(graph: rdflib.Graph, triples: list[Any], free: set[Any]) -> Iterator[Any]:
    """rdflib's own order, except that a pattern which it would scan waits for one that has a value to start from."""

    @functools.cache
    def is_common(triple: Any) -> bool:
        found = graph.triples(tuple(None if isinstance(term, _UNKNOWNS) else term for term in triple))  # type: ignore[arg-type]
        return any(itertools.islice(found, order.FEW, None))

    def is_tied(triple: Any) -> bool:
        return any(isinstance(end, _UNKNOWNS) and end not in free for end in triple[::2])

    left = sorted(triples, key=lambda triple: sum(term in free for term in triple))
    while left:
        best = left[0]
        if not is_tied(best) and is_common(best):
            best = next(filter(is_tied, left), best)
        left.remove(best)
        free = free.difference(best)
        yield best


def _evaluate(context: Any, part: Any) -> Any:
    if _ACTIVE.get() and part.name in ("SelectQuery", "AskQuery"):
        _mark(part, False)
    if (orders := vars(part).get("orders")) is None:
        raise NotImplementedError  # which tells rdflib to go on as usual
    free = frozenset(term for triple in part.triples for term in triple if context[term] is None)
    if free not in orders:
        orders[free] = list(_ordered(context.graph, part.triples, set(free)))
    return evalBGP(context, orders[free])


@contextlib.contextmanager
def ordered_exists() -> Iterator[None]:
    """Within this, rdflib orders the patterns of an EXISTS. Its other callers see no change."""
    CUSTOM_EVALS["kg2rdf-exists"] = _evaluate
    token = _ACTIVE.set(True)
    try:
        yield
    finally:
        _ACTIVE.reset(token)
