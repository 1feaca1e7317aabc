"""The written edges behind an edge of the reasoned graph.

`explain` asks the store at every step. A report has many edges to account for, and has every written edge
at hand already, so it needs such a proof only for what an axiom or a user's rule gives.
"""

from collections.abc import Collection, Container, Iterable
from itertools import pairwise

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.proof import shortest_route
from kg2rdf.core.reasoning.rules import Directed, Rules, flip

_Steps = dict[str, dict[str, Triple]]


class EdgeTracer:
    def __init__(self, rules: Rules, written: Iterable[Triple]):
        self._rules = rules
        self._triples = set(written)
        self._written = grouped((triple[1], triple) for triple in self._triples)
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

    # A step is a pair of notes between which one written edge gives `edge`.

    def steps(self, edge: str) -> list[tuple[str, str]]:
        return [(a, b) for a, ends in self._over(self._rules.feeders(edge)).items() for b in ends]

    def targets(self, source: str, edge: str) -> Collection[str]:
        return self._over(self._rules.feeders(edge)).get(source, {})

    def sources(self, edge: str, target: str) -> Collection[str]:
        return self._over(flip(self._rules.feeders(edge))).get(target, {})

    def is_transitive(self, edge: str) -> bool:
        return bool(self._rules.chains(edge))

    def reached(self, source: str, edge: str) -> set[str]:
        """By one step, or by any number if the edge is transitive."""
        waiting = list(self.targets(source, edge))
        found = set(waiting)
        for note in waiting if self.is_transitive(edge) else ():
            waiting += (new := [target for target in self.targets(note, edge) if target not in found])
            found.update(new)
        return found

    def between(self, a: str, edge: str, b: str, also: Collection[Directed] = ()) -> list[Triple]:
        """Every written edge that makes this step."""
        ways = sorted({*self._rules.feeders(edge), *also})
        triples = ((b, iri, a) if backwards else (a, iri, b) for iri, backwards in ways)
        return [triple for triple in triples if triple in self._triples]

    def cut(self, source: str, edge: str, target: str, ends: Container[str] = ()) -> list[tuple[str, str]]:
        """Steps without which the edge is gone: on each route, the first into one of `ends`, or else the last."""
        if not self.is_transitive(edge):
            return [(source, target)] if target in self.targets(source, edge) else []
        cut: dict[tuple[str, str], None] = {}
        while route := shortest_route(
            source, target, lambda a: (b for b in self.targets(a, edge) if (a, b) not in cut)
        ):
            cut[next((a, b) for a, b in pairwise(route) if b in ends or b == target)] = None
        return list(cut)
