"""Reachability over asserted edges: what SPARQL could only find out by doing the work that it guards."""

from collections import Counter
from collections.abc import Iterable

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, compact
from kg2rdf.core.reasoning.rules import Directed, Rules, any_of, flip
from kg2rdf.core.store.dataset import Dataset

Successors = dict[str, list[str]]


class ClosureTooLarge(Kg2rdfError):
    """Chains of an edge join more pairs of notes than `limits.transitive_pairs` allows."""


def successors(dataset: Dataset, directed: Iterable[Directed]) -> Successors:
    found: Successors = {}
    query = f"SELECT ?x ?y {{ ?x {any_of(directed)} ?y FILTER (isIRI(?x) && isIRI(?y)) }}"
    for source, target in dataset.select(query, graphs=[ASSERTED]):
        found.setdefault(source, []).append(target)
    return found


def refuse_past(limit: int, edges: Successors, name: str, remedy: str) -> None:
    """Raise if more than `limit` pairs are joined by a chain. Takes time in proportion to the limit at most."""
    pairs = 0
    for start in edges:
        seen, waiting = set(edges[start]), list(edges[start])
        while waiting:
            for node in edges.get(waiting.pop(), ()):
                if node not in seen:
                    seen.add(node)
                    waiting.append(node)
        if (pairs := pairs + len(seen)) > limit:
            raise ClosureTooLarge(
                f"Chains of {name} join more than {limit:,} pairs of notes, too many to follow. "
                f"{remedy}, or raise transitive_pairs under [limits] in kg2rdf.toml."
            )


def check_closures(dataset: Dataset, rules: Rules, limit: int) -> None:
    checked: set[frozenset[Directed]] = set()
    for iri in sorted(rules.transitive):
        if (feeders := rules.feeders(iri)) not in checked:
            checked |= {feeders, flip(feeders)}
            remedy = "Query with --no-infer, or set `transitive: false` in the ontology"
            refuse_past(limit, successors(dataset, feeders), compact(iri), remedy)


def cyclic_core(edges: Successors) -> Successors:
    """`edges` less the nodes that no cycle leads to or that lead to no cycle. Linear time."""
    for _ in range(2):
        incoming = Counter(target for targets in edges.values() for target in targets)
        free = [node for node in edges if not incoming[node]]
        for node in free:
            for target in edges.get(node, ()):
                incoming[target] -= 1
                if not incoming[target]:
                    free.append(target)
        backwards: Successors = {}
        for node, targets in edges.items():
            for target in targets if incoming[node] else ():
                backwards.setdefault(target, []).append(node)
        edges = backwards
    return edges
