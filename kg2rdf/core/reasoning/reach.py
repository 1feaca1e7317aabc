"""The limits on reasoning, and reachability, which SPARQL could only find out by doing the work that it guards."""

from collections import Counter
from collections.abc import Callable, Iterable

from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.terms import ASSERTED, compact
from kg2rdf.core.reasoning.rules import HIDDEN, SAME, Directed, Rule, Rules, StagedRule, any_of
from kg2rdf.core.store.dataset import Dataset

Successors = dict[str, list[str]]


def too_many_pairs(limit: int, name: str, remedy: str = "") -> ClosureTooLarge:
    """`name` is a property's IRI, or words."""
    remedy = remedy or (
        "Mend the values that make so many things the same"
        if f"<{name}>" == SAME
        else "Set `transitive: false` in the ontology"
    )
    return ClosureTooLarge(
        f"Chains of {compact(name)} join more than {limit:,} pairs of notes, too many to follow. "
        f"{remedy}, or raise transitive_pairs under [limits] in kg2rdf.toml."
    )


def too_many_triples(limit: int, rule: Rule | StagedRule) -> ClosureTooLarge:
    path = line = None
    if rule.written:
        name, path, line, remedy = rule.written.name, rule.written.path, rule.written.line, "Narrow it"
    else:
        assert isinstance(rule, Rule)
        name = f"rules/{'inconsistent' if rule.says else 'owl'}/{rule.name}"
        name += f" for {compact(rule.axiom[0][1:-1])}" if rule.axiom and HIDDEN not in rule.axiom[0] else ""
        is_sharing = rule.shares or rule.head[0][1] == SAME
        remedy = "Mend the values that make so many things the same" if is_sharing else "Take that axiom out"
    message = f"The rule {name} gives more than {limit:,} triples, too many to follow. {remedy}"
    return ClosureTooLarge(f"{message}, or raise rule_triples under [limits] in kg2rdf.toml.", path, line)


def successors(dataset: Dataset, directed: Iterable[Directed]) -> Successors:
    found: Successors = {}
    query = f"SELECT ?x ?y {{ ?x {any_of(directed)} ?y FILTER (isIRI(?x) && isIRI(?y)) }}"
    for source, target in dataset.select(query, graphs=[ASSERTED]):
        found.setdefault(source, []).append(target)
    return found


def reached(after: Callable[[str], Iterable[str] | None], starts: Iterable[str]) -> set[str]:
    """By one step or more."""
    seen: set[str] = set()
    waiting = list(starts)
    while waiting:
        for node in after(waiting.pop()) or ():
            if node not in seen:
                seen.add(node)
                waiting.append(node)
    return seen


def refuse_past(limit: int, edges: Successors, name: str, remedy: str = "") -> None:
    """Raise if more than `limit` pairs are joined by a chain. Takes time in proportion to the limit at most."""
    pairs = 0
    for start in edges:
        if (pairs := pairs + len(reached(edges.get, [start]))) > limit:
            raise too_many_pairs(limit, name, remedy)


def check_closures(dataset: Dataset, rules: Rules, limit: int) -> None:
    for iri in rules.distinct_transitive():
        refuse_past(limit, successors(dataset, rules.feeders(iri)), iri)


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
