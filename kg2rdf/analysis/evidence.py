"""The written edges behind an edge of the reasoned graph.

`reasoning.proof` asks the store at every step. A report has many edges to account for, and has every
written edge at hand already.
"""

from collections import deque
from collections.abc import Collection, Iterable

from kg2rdf.core.reasoning.rules import Directed, Rules

Triple = tuple[str, str, str]
_Steps = dict[str, dict[str, Triple]]


class EdgeTracer:
    def __init__(self, rules: Rules, written: Iterable[Triple]):
        self._rules = rules
        self._written: dict[str, list[Triple]] = {}
        for triple in written:
            self._written.setdefault(triple[1], []).append(triple)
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
        came_from: dict[str, str] = {}
        waiting = deque([start])
        while waiting and goal not in came_from:
            node = waiting.popleft()
            for reached in steps.get(node, ()):
                if reached not in came_from:
                    came_from[reached] = node
                    waiting.append(reached)
        found: list[tuple[str, Triple]] = []
        while goal in came_from and not (found and goal == start):
            found.append((goal, steps[came_from[goal]][goal]))
            goal = came_from[goal]
        return found[::-1]

    def behind(self, source: str, edge: str, target: str, also: Collection[Directed] = ()) -> list[Triple]:
        """The fewest that give this edge. None if only the user's own axioms do."""
        if single := self._over({*self._rules.feeders(edge), *also}).get(source, {}).get(target):
            return [single]
        chains = (self.chain(source, properties, target) for properties in self._rules.chains(edge))
        return min(([triple for _, triple in chain] for chain in chains if chain), key=len, default=[])
