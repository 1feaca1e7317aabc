"""The written edges behind an edge of the reasoned graph.

`explain` asks the store at every step. A report has many edges to account for, and has every written edge
at hand already, so it needs such a proof only for what an axiom or a user's rule gives.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.proof import shortest_route
from kg2rdf.core.reasoning.rules import Directed, Rules

_Steps = dict[str, dict[str, Triple]]


class EdgeTracer:
    def __init__(self, rules: Rules, written: Iterable[Triple]):
        self._rules = rules
        self._written = grouped((triple[1], triple) for triple in written)
        self._steps: dict[frozenset[Directed], _Steps] = {}

    def _over(self, properties: Collection[Directed]) -> _Steps:
        if (key := frozenset(properties)) not in self._steps:
            steps = self._steps[key] = {}
            for iri, backwards in sorted(key, key=lambda directed: directed[::-1]):
                for triple in sorted(self._written.get(iri, ())):
                    a, b = (triple[2], triple[0]) if backwards else (triple[0], triple[2])
                    steps.setdefault(a, {}).setdefault(b, triple)
        return self._steps[key]

    def chain(self, start: str, properties: Collection[Directed], goal: str) -> list[tuple[str, Triple]]:
        """A shortest one, of one step or more: where each step leads, and the edge that it takes."""
        steps = self._over(properties)
        route = shortest_route(start, goal, lambda node: steps.get(node, ()))
        return [(b, steps[a][b]) for a, b in pairwise(route)]

    def behind(self, source: str, edge: str, target: str, also: Collection[Directed] = ()) -> list[Triple]:
        """The fewest that give this edge by the quick rules."""
        if single := self._over({*self._rules.feeders(edge), *also}).get(source, {}).get(target):
            return [single]
        chains = (self.chain(source, properties, target) for properties in self._rules.chains(edge))
        return min(([triple for _, triple in chain] for chain in chains if chain), key=len, default=[])
