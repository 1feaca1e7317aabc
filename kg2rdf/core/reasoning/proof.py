"""A proof's steps, and the shortest proof that the quick rules give from what is asserted."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from kg2rdf.base.terms import ASSERTED, Triple
from kg2rdf.core.reasoning.rules import Directed, Rules, any_of
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.dataset import Dataset


class Step(NamedTuple):
    """A triple, the rule that gives it ("asserted" for none), and the triples that the rule uses.

    Terms are in N-Triples syntax.
    """

    triple: Triple
    rule: str
    premises: tuple[Triple, ...] = ()
    axiom: Triple | None = None
    written: WrittenRule | None = None


def _neighbours(dataset: Dataset, node: str, directed: Collection[Directed]) -> list[str]:
    query = f"SELECT DISTINCT ?y {{ {node} {any_of(directed)} ?y FILTER isIRI(?y) }}"
    return [f"<{y}>" for (y,) in sorted(dataset.select(query, graphs=[ASSERTED]))]


def shortest_route(start: str, goal: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    """Of one step or more, with both ends. Empty if there is none."""
    came_from = {start: start}
    waiting = deque([start])
    while waiting:
        node = waiting.popleft()
        for neighbour in neighbours(node):
            if neighbour == goal:
                route = [goal, node]
                while route[-1] != start:
                    route.append(came_from[route[-1]])
                return route[::-1]
            if neighbour not in came_from:
                came_from[neighbour] = node
                waiting.append(neighbour)
    return []


def _ways(rules: Rules, goal: Triple) -> dict[Triple, list[Step]]:
    """Each single triple that gives `goal`, nearest first, with the steps from it to the goal."""
    ways: dict[Triple, list[Step]] = {goal: []}
    order = [goal]
    for triple in order:
        x, predicate, y = triple
        for step in rules.implying.get(predicate[1:-1], ()):
            premise = (y, f"<{step.source}>", x) if step.reversed else (x, f"<{step.source}>", y)
            if premise not in ways:
                ways[premise] = [Step(triple, step.rule, (premise,)), *ways[triple]]
                order.append(premise)
    return ways


def _from_one(dataset: Dataset, rules: Rules, goal: Triple) -> list[Step]:
    for triple, steps in _ways(rules, goal).items():
        if dataset.holds((term[1:-1] for term in triple), [ASSERTED]):
            return [Step(triple, "asserted"), *steps]
    return []


def prove(dataset: Dataset, rules: Rules, goal: Triple) -> list[Step]:
    """Steps that end in `goal`, each after its premises. Empty if the quick rules do not give it."""
    if any(term[0] != "<" for term in goal):
        return []
    if proof := _from_one(dataset, rules, goal):
        return proof
    for (x, predicate, y), steps in _ways(rules, goal).items():
        neighbours = partial(_neighbours, dataset, directed=rules.feeders(predicate[1:-1]))
        if predicate[1:-1] in rules.transitive and (route := shortest_route(x, y, neighbours)):
            hops = tuple((a, predicate, b) for a, b in pairwise(route))
            before = [step for hop in hops for step in _from_one(dataset, rules, hop)]
            return [*before, Step((x, predicate, y), "transitive", hops), *steps]
    return []
