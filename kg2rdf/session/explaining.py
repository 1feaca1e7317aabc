"""`Vault.explain`: why an edge holds, down to note and line."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.terms import REL, compact, edge_name
from kg2rdf.core.reasoning.proof import Step, Triple, prove
from kg2rdf.core.store.dataset import REASONED
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot


@dataclass(frozen=True)
class Reason:
    """One edge of a proof. `source` and `target` are titles."""

    source: str
    edge: str
    target: str
    rule: str
    """asserted, inverse, symmetric, subproperty, equivalent, transitive, or axioms for the user's own."""
    premises: tuple[int, ...] = ()
    """The reasons that the rule uses, counted from 1."""
    path: str | None = None
    line: int | None = None
    """Where an asserted edge is written."""


@dataclass(frozen=True)
class Explanation:
    source: str
    edge: str
    target: str
    reasons: tuple[Reason, ...]
    """Each after its premises, and last the edge asked about. None if it does not hold."""

    @property
    def holds(self) -> bool:
        return bool(self.reasons)

    def to_json(self) -> dict[str, Any]:
        return {"holds": self.holds, **dataclasses.asdict(self)}


def explain_triple(snapshot: Snapshot, triple: Triple) -> Explanation:
    """Why this triple of IRIs holds."""
    dataset, rules = snapshot.dataset(snapshot.model.rules.needs_owlrl), snapshot.model.rules
    steps = prove(dataset, rules, triple)
    if not steps and rules.needs_owlrl and dataset.holds(triple, REASONED):
        steps = [Step(triple, "axioms")]

    ends = {
        iri for source, _, target in (triple, *(step.triple for step in steps)) for iri in (source, target)
    }
    titles = titles_of(ends, dataset, snapshot)

    def named(triple: Triple) -> tuple[str, str, str]:
        source, edge, target = triple
        name = edge_name(edge) if edge.startswith(REL) else compact(edge)
        return titles.get(source, source), name, titles.get(target, target)

    numbers: dict[Triple, int] = {}
    reasons = []
    for step in steps:
        path = snapshot.iris.owner(step.triple[0]) if step.rule == "asserted" else None
        terms = tuple(f"<{iri}>" for iri in step.triple)
        line = path and next((s[3] for s in snapshot.mapped(path).statements if s[:3] == terms), None)
        premises = tuple(numbers[premise] for premise in step.premises)
        reasons.append(Reason(*named(step.triple), step.rule, premises, path, line or None))
        numbers[step.triple] = len(reasons)
    return Explanation(*named(triple), tuple(reasons))
