"""Chooses the order of the patterns in an EXISTS, and which are looked up. Every choice gives the same answer."""

import enum
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kg2rdf.core.store.exists.known import Bound, Known, merged
from kg2rdf.core.store.exists.parts import Block, Pattern

FEW = 100
"""Reading this many triples takes about as long as a handful of look-ups."""

Part = Pattern | Block
Count = Callable[[str], int]
"""From a triple pattern to the number of its matches. It need not count beyond FEW + 1."""


class Cost(enum.IntEnum):
    """What a pattern is likely to read, for one row."""

    NOTHING = 0
    ONE = 1
    NEIGHBOURS = 2
    """The values of one thing, or the things that lead to it."""
    SHARERS = 3
    """All that have some value, or all that a repeated path reaches. They may be few or many."""
    RARE = 4
    """All its matches in the graph, which are FEW."""
    SCAN = 5


class Chain(NamedTuple):
    text: str
    known: Known
    """After it."""
    gains: bool
    """Whether it looks up something that Oxigraph would scan."""


def _branches(block: Block) -> Iterator[list[Part]]:
    return ([part for clause in branch for part in clause.parts] for branch in block.branches)


def _patterns(part: Part) -> Iterator[Pattern]:
    if isinstance(part, Pattern):
        yield part
    else:
        yield from (pattern for branch in _branches(part) for inner in branch for pattern in _patterns(inner))


def given_by(part: Part) -> Known:
    known: Known = {}
    for pattern in _patterns(part):
        known = merged(known, dict.fromkeys((pattern.path, pattern.value), Bound.VALUE))
        known[pattern.subject] = Bound.SUBJECT
    return {name: bound for name, bound in known.items() if name[0] == "?"}


def _bound(term: str, known: Known) -> Bound:
    return known.get(term, Bound.NO) if term[0] == "?" else Bound.VALUE


def _cost(part: Part, known: Known, count: Count) -> Cost:
    if isinstance(part, Block):
        starts = ([_cost(inner, known, count) for inner in branch] for branch in _branches(part))
        return max(min(costs, default=Cost.ONE) for costs in starts)
    subject, value = _bound(part.subject, known), _bound(part.value, known)
    is_tied = part.subject in known or part.value in known
    if part.repeats:
        return Cost.SHARERS if is_tied else Cost.SCAN
    if subject >= Bound.VALUE:
        return Cost.ONE if value >= Bound.VALUE else Cost.NEIGHBOURS
    if is_tied:
        return Cost.NEIGHBOURS if value == Bound.SUBJECT else Cost.SHARERS
    matches = count(f"{part.subject} {part.path} {part.value}")
    return Cost.SCAN if matches > FEW else Cost.RARE if matches else Cost.NOTHING


def _walks_once(part: Part, row: Known) -> bool:
    """Whether a repeated path has an end from the start. Looking it up would walk it again for each solution."""
    return any(p.repeats and (_bound(p.subject, row) or _bound(p.value, row)) for p in _patterns(part))


def _written(part: Part, known: Known, count: Count) -> tuple[str, bool]:
    if isinstance(part, Pattern):
        return f"{part.subject} {part.path} {part.value} .", False
    chains = [chain(branch, known, known, count) for branch in _branches(part)]
    return part.keyword + " UNION".join(f" {{ {c.text} }}" for c in chains), any(c.gains for c in chains)


def chain(parts: Sequence[Part], row: Known, known: Known, count: Count) -> Chain:
    """The parts in order, as SPARQL. `row` is what the EXISTS is given, and `known` has what earlier clauses add.

    A look-up costs many times more than reading one more triple. So once the solutions may be many, a part that is
    cheap by itself is joined as Oxigraph would do it, and not looked up for each.
    """
    left = [(part, given_by(part)) for part in parts]
    texts, gains, is_wide, is_first = [], False, known != row, known == row
    while left:
        local = known.keys() - row.keys()
        ranks = [(_cost(part, known, count), local.isdisjoint(given)) for part, given in left]
        cost, is_apart = best = min(ranks)
        part, given = left.pop(ranks.index(best))
        alone = _cost(part, row, count)
        is_joined = (
            is_first
            or _walks_once(part, row)
            or (is_wide and alone < Cost.SCAN)
            or (is_apart and alone > Cost.NEIGHBOURS)
        )
        text, inner_gains = _written(part, row if is_joined else known, count)
        texts.append(text if is_joined else f"LATERAL {{ {text} }}")
        gains |= inner_gains or (not is_joined and alone in (Cost.SHARERS, Cost.SCAN))
        is_wide |= cost > Cost.NEIGHBOURS
        known, is_first = merged(known, given), False
    return Chain(" ".join(texts), known, gains)


def looked_up_optional(block: Block, row: Known, known: Known, count: Count) -> str | None:
    """An OPTIONAL as a look-up for each solution before it, if it would be scanned otherwise."""
    if _walks_once(block, row) or not _cost(block, known, count) < _cost(block, row, count) == Cost.SCAN:
        return None
    return f"LATERAL {{ {_written(block, known, count)[0]} }}"
