"""The inconsistencies that reasoning has marked, each once, with its proof."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.derivation import Prover
from kg2rdf.core.reasoning.proof import Step
from kg2rdf.core.reasoning.rules import Rule, Rules
from kg2rdf.core.reasoning.workspace import Workspace, bound_by, filled


class Inconsistency(NamedTuple):
    says: tuple[str, ...]
    """Words, and terms in N-Triples syntax."""
    steps: tuple[Step, ...]

    @property
    def terms(self) -> set[str]:
        return {word for word in self.says if word[0] in '<"_'}

    @property
    def written(self) -> list[Triple]:
        return [step.triple for step in self.steps if step.rule == "asserted"]


def _worded(prover: Prover, rule: Rule, steps: Sequence[Step]) -> Inconsistency:
    rows = prover.solutions(rule, bound_by(rule.head[0], steps[-1].triple) or {})
    row = next(row for row in rows if set(filled(rule.body, row)) == set(steps[-1].premises))
    return Inconsistency(tuple(row.get(word, word) for word in rule.says), tuple(steps))


def _marked(space: Workspace, prover: Prover, rule: Rule) -> Iterator[Inconsistency]:
    (head,) = rule.head
    involved: dict[str, set[frozenset[str]]] = {}
    for mark in sorted(space.triples([space.unseen], "", head[1])):
        # Every pair on a cycle of a transitive property is marked, and one proof goes through them all.
        if mark[0] != mark[2] and any(mark[2] in things for things in involved.get(mark[0], ())):
            continue
        found = _worded(prover, rule, prover.prove(mark))
        if any(step.rule == "transitive" for step in found.steps):
            things = frozenset(end for triple in found.written for end in triple[::2])
            for thing in things:
                involved.setdefault(thing, set()).add(things)
        yield found


def inconsistencies(space: Workspace, rules: Rules) -> list[Inconsistency]:
    """One whose causes include all those of another is left out, since mending that one mends it."""
    prover = Prover(space, rules)
    found = [one for rule in rules.general if rule.says for one in _marked(space, prover, rule)]
    kept: list[Inconsistency] = []
    causes: dict[Triple | None, list[set[Triple]]] = {}
    for one in sorted(found, key=lambda one: (len(one.written), -len(one.terms), len(one.steps))):
        written = set(one.written)
        if not any(earlier <= written for triple in written for earlier in causes.get(triple, ())):
            kept.append(one)
            least_shared = min(one.written, key=lambda triple: len(causes.get(triple, ())), default=None)
            causes.setdefault(least_shared, []).append(written)
    return kept


def by_way_of(
    prover: Prover, rules: Rules, mark: Triple, is_wanted: Callable[[Triple], bool]
) -> Inconsistency | None:
    """The inconsistency of this mark, with other causes, among which is one that is wanted."""
    rule = next(rule for rule in rules.general if rule.head[0][1] == mark[1])
    usual = set(_worded(prover, rule, prover.prove(mark)).written)
    others = (_worded(prover, rule, steps) for steps in prover.by_way_of(mark, is_wanted))
    return next((other for other in others if not usual <= set(other.written)), None)
