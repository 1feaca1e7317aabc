"""`Vault.explain`: why an edge holds, down to note and line."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.terms import ASSERTED, REL, edge_name, prefixed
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
    """asserted, inverse, symmetric, subproperty, equivalent, transitive, axioms for the user's own, or data."""
    premises: tuple[int, ...] = ()
    """The reasons that the rule uses, counted from 1."""
    path: str | None = None
    line: int | None = None
    """Where an asserted edge is written. One from outside data has its file, and no line."""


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


def _place(snapshot: Snapshot, triple: Triple) -> tuple[str | None, int | None]:
    """Under a context, a note can state a triple about something else."""
    store, terms = snapshot.store.readable(), tuple(f"<{iri}>" for iri in triple)
    if not store.holds(triple, [ASSERTED]):
        for file, graph in snapshot.data_graphs.items():
            if store.holds(triple, [graph]):
                root = snapshot.settings.root
                return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix(), None
    text, owner = " ".join(terms), snapshot.iris.owner(triple[0])
    sharing = sorted(path for path, record in snapshot.state.records.items() if text in record[2])
    for path in filter(None, [owner, *sharing]):
        if line := next((s[3] for s in snapshot.mapped(path).within(None) if s[:3] == terms), None):
            return path, line
    return owner, None


def explain_triple(snapshot: Snapshot, triple: Triple, with_data: bool = True) -> Explanation:
    """Why this triple of IRIs holds."""
    graph = snapshot.with_data if with_data else snapshot.dataset
    rules = snapshot.rules_with_data() if with_data else snapshot.model.rules
    steps = prove(graph(False), rules, triple)
    # A proof has no step for owlrl's rules, nor for a chain through a blank node of the data.
    may_hold = rules.needs_owlrl or (with_data and snapshot.data_graphs)
    if not steps and may_hold and graph(True).holds(triple, REASONED):
        steps = [Step(triple, "axioms" if rules.needs_owlrl else "data")]
    dataset = graph(False)

    ends = {
        iri for source, _, target in (triple, *(step.triple for step in steps)) for iri in (source, target)
    }
    titles = titles_of(ends, dataset, snapshot)

    def named(triple: Triple) -> tuple[str, str, str]:
        source, edge, target = triple
        name = edge_name(edge) if edge.startswith(REL) else prefixed(edge, dataset.prefixes)
        first, last = (titles.get(iri) or prefixed(iri, dataset.prefixes) for iri in (source, target))
        return first, name, last

    numbers: dict[Triple, int] = {}
    reasons = []
    for step in steps:
        path, line = _place(snapshot, step.triple) if step.rule == "asserted" else (None, None)
        premises = tuple(numbers[premise] for premise in step.premises)
        reasons.append(Reason(*named(step.triple), step.rule, premises, path, line))
        numbers[step.triple] = len(reasons)
    return Explanation(*named(triple), tuple(reasons))
