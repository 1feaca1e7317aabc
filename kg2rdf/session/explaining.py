"""`Vault.explain`: why an edge holds, down to note and line."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, REL, compact, key_of
from kg2rdf.core.reasoning.proof import Step, Triple, prove
from kg2rdf.core.store.dataset import REASONED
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

    def title(iri: str) -> str:
        if path := snapshot.iris.path(iri):
            return snapshot.names.title(path)
        labels = dataset.select(
            "SELECT ?x ?label { ?x rdfs:label ?label }", {"x": ox.NamedNode(iri)}, graphs=[ASSERTED]
        )
        return min((str(label) for _, label in labels), default=iri)

    def named(triple: Triple) -> tuple[str, str, str]:
        source, edge, target = triple
        return (
            title(source),
            key_of(edge[len(REL) :]) if edge.startswith(REL) else compact(edge),
            title(target),
        )

    numbers: dict[Triple, int] = {}
    reasons = []
    for step in steps:
        path = snapshot.iris.owner(step.triple[0]) if step.rule == "asserted" else None
        terms = tuple(f"<{iri}>" for iri in step.triple)
        line = path and next((s[3] for s in snapshot.mapped(path).statements if s[:3] == terms), None)
        reasons.append(
            Reason(
                *named(step.triple), step.rule, tuple(numbers[p] for p in step.premises), path, line or None
            )
        )
        numbers[step.triple] = len(reasons)
    return Explanation(*named(triple), tuple(reasons))
