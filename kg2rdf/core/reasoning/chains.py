"""The chains of one transitive property, walked only as far as a change reaches.

SPARQL can walk a chain, but cannot say which pairs are joined only by way of one edge.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.reach import Successors, reached
from kg2rdf.core.reasoning.rules import Directed
from kg2rdf.core.reasoning.workspace import Workspace

Pair = tuple[str, str]
Steps = Callable[[bool, str], Collection[str]]
"""From whether to go backwards, and a node, to those one step away."""


def pairs_in(triples: Iterable[Triple], properties: Collection[Directed]) -> set[Pair]:
    ways = grouped((f"<{iri}>", backwards) for iri, backwards in properties)
    return {(o, s) if backwards else (s, o) for s, p, o in triples for backwards in ways.get(p, ())}


def _as_steps(pairs: Collection[Pair]) -> Steps:
    both = grouped(pairs), grouped((b, a) for a, b in pairs)
    return lambda backwards, node: both[backwards].get(node, ())


def _walk(steps: Steps, backwards: bool, starts: Iterable[str]) -> set[str]:
    return reached(partial(steps, backwards), starts)


def _beyond(wide: Steps, narrow: Steps, changed: Collection[Pair]) -> Iterator[Pair]:
    """Pairs that a chain in `wide` joins and none in `narrow`: all those that may go by a changed edge."""
    starts, ends = {a for a, _ in changed}, {b for _, b in changed}
    starts, ends = starts | _walk(wide, True, starts), ends | _walk(wide, False, ends)
    backwards = len(ends) < len(starts)
    near, far = (ends, starts) if backwards else (starts, ends)
    for node in near:
        for other in (_walk(wide, backwards, [node]) & far) - _walk(narrow, backwards, [node]):
            yield (other, node) if backwards else (node, other)


def _joined(steps: Steps, pairs: Collection[Pair]) -> Iterator[Pair]:
    starts, ends, wanted = {a for a, _ in pairs}, {b for _, b in pairs}, _as_steps(pairs)
    backwards = len(ends) < len(starts)
    for node in ends if backwards else starts:
        for other in _walk(steps, backwards, [node]).intersection(wanted(backwards, node)):
            yield (other, node) if backwards else (node, other)


class Chains:
    """For one run of the reasoner, in which the asserted graph stands still."""

    def __init__(self, space: Workspace, feeders: Collection[Directed]):
        self._space, self.feeders = space, feeders
        self._asserted = cache(partial(_neighbours, space, feeders, space.asserted))
        self._bridged: set[Pair] = set()
        """Steps that were taken back, but whose ends a chain still joins. What went by them is known already."""

    def steps(self) -> Steps:
        """As they are now."""
        marked = partial(_neighbours, self._space, self.feeders, [self._space.base])
        return cache(lambda backwards, node: self._asserted(backwards, node) | marked(backwards, node))

    def whole(self) -> Successors:
        graphs, properties = (*self._space.asserted, self._space.base), {iri for iri, _ in self.feeders}
        triples = (triple for iri in properties for triple in self._space.triples(graphs, "", f"<{iri}>"))
        return grouped(pairs_in(triples, self.feeders))

    def gained(self, new: Collection[Pair]) -> Iterator[Pair]:
        now, added, bridged = self.steps(), _as_steps(new), _as_steps(self._bridged)

        def before(backwards: bool, node: str) -> set[str]:
            return (
                set(now(backwards, node)).difference(added(backwards, node)).union(bridged(backwards, node))
            )

        return _beyond(now, cache(before), new)

    def at_risk(self, doubted: Collection[Pair]) -> Iterator[Pair]:
        """What no chain of asserted steps gives."""
        self._bridged.update(_joined(self._asserted, doubted))
        return _beyond(self.steps(), self._asserted, doubted)

    def joined(self, pairs: Collection[Pair]) -> Iterator[Pair]:
        return _joined(self.steps(), pairs)


def _neighbours(
    space: Workspace, feeders: Collection[Directed], graphs: Sequence[str], backwards: bool, node: str
) -> set[str]:
    found: set[str] = set()
    for iri, reverse in feeders:
        if reverse == backwards:
            found.update(value for _, _, value in space.triples(graphs, node, f"<{iri}>"))
        else:
            found.update(subject for subject, _, _ in space.triples(graphs, "", f"<{iri}>", node))
    return found
