"""`Vault.explain`: why a triple holds, down to note and line."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import ASSERTED, A, Triple, compact, edge_iri, field_iri, is_iri, literal, type_iri
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.reasoning.derivation import Hierarchy, Prover
from kg2rdf.core.reasoning.proof import Step, prove, shortest_route
from kg2rdf.core.reasoning.workspace import Workspace
from kg2rdf.core.store.dataset import REASONED
from kg2rdf.session.places import Place, Places
from kg2rdf.session.querying import edge_named
from kg2rdf.session.snapshot import Snapshot


@dataclass(frozen=True)
class Reason:
    """One triple of a proof. A note is its title."""

    source: str
    edge: str
    target: str
    rule: str
    """asserted, own for a rule of the user's, or a rule of OWL such as inverse, transitive, subclass or chain."""
    premises: tuple[int, ...] = ()
    """The reasons that the rule uses, counted from 1."""
    path: str | None = None
    line: int | None = None
    """Where an asserted triple is written. One from outside data has its file, and no line."""
    axiom: str | None = None
    """The axiom that the rule applies, or "the rule NAME" for the user's own."""
    axiom_path: str | None = None
    axiom_line: int | None = None
    """Where that is written. The shipped ontology has no path."""


@dataclass(frozen=True)
class Explanation:
    source: str
    edge: str
    target: str
    reasons: tuple[Reason, ...]
    """Each after its premises, and last the triple asked about. None if it does not hold."""

    @property
    def holds(self) -> bool:
        return bool(self.reasons)

    def to_json(self) -> dict[str, Any]:
        return {"holds": self.holds, **dataclasses.asdict(self)}


class Proofs:
    """Terms are in N-Triples syntax."""

    def __init__(self, snapshot: Snapshot, with_data: bool = True, contents: frozenset[str] = frozenset()):
        """`contents` are the graphs of contents that will be asked about."""
        self._snapshot, self._with_data, self._contents = snapshot, with_data, contents
        self._rules = snapshot.rules_with_data() if with_data else snapshot.rules
        self.places = Places(snapshot)

    @cached_property
    def space(self) -> Workspace:
        return Workspace(self._snapshot.for_proofs(self._with_data, self._contents))

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.space, self._rules)

    def _steps(self, triple: Triple) -> list[Step]:
        written = self._snapshot.with_data(False) if self._with_data else self._snapshot.dataset(False)
        # Most edges follow by the quick rules alone, whose proofs need no inference, and so meet no limit.
        if steps := prove(written, self._rules, triple):
            return list(map(self._hierarchy.with_axiom, steps))
        return self._prover.prove(triple)

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self._rules)

    def explain(self, triple: Triple) -> Explanation:
        steps, places = self._steps(triple), self.places
        names = places.names([*triple, *(term for step in steps for term in step.triple)])
        numbers = {step.triple: number for number, step in enumerate(steps, 1)}
        reasons = []
        for step in steps:
            place = places.of(step.triple, self._with_data) if step.rule == "asserted" else Place()
            axiom, at = places.applied(step, self._with_data) or (None, Place())
            source, edge, target = (names[term] for term in step.triple)
            premises = tuple(numbers[premise] for premise in step.premises)
            reasons.append(Reason(source, edge, target, step.rule, premises, *place, axiom, *at))
        return Explanation(names[triple[0]], names[triple[1]], names[triple[2]], tuple(reasons))

    def cycle(self, note: str, edge: str) -> list[str]:
        """The IRIs on a shortest way from a note back to itself by others, in the reasoned graph."""

        def after(iri: str) -> list[str]:
            found = self.space.triples(self.space.visible, f"<{iri}>", f"<{edge}>")
            return sorted(value[1:-1] for _, _, value in found if value[0] == "<" and value[1:-1] != iri)

        return shortest_route(note, note, after)


def _term_named(snapshot: Snapshot, places: Places, name: str, is_needed: bool = False) -> str | None:
    """For a prefixed name or an <IRI>."""
    prefix, colon, local = name.partition(":")
    if name[:1] == "<" and name[-1] == ">":
        iri = name[1:-1]
    elif colon and (prefix in places.prefixes or local.startswith("//")):
        iri = places.prefixes.get(prefix, f"{prefix}:") + local
    elif colon and is_needed:
        hint = did_you_mean(prefix, places.prefixes) or " Write the whole IRI in angle brackets."
        raise Kg2rdfError(f'The prefix "{prefix}:" is not known.{hint}')
    else:
        return None
    if not is_iri(iri):
        raise Kg2rdfError(f"{name} is not an IRI. Write a whole one, with no spaces, in angle brackets.")
    return f"<{snapshot.imported.get(iri, iri)}>"


def _thing_named(snapshot: Snapshot, places: Places, name: str) -> str:
    """A note's id wins over a prefixed name, as in `schema:person`."""
    try:
        return f"<{snapshot.iris.of(snapshot.names.find(name))}>"
    except Kg2rdfError:
        if term := _term_named(snapshot, places, name):
            return term
        raise


def _class_named(snapshot: Snapshot, places: Places, name: str) -> str:
    types = {type_iri(kind): kind for kind in snapshot.model.ontology.node_types}
    if type_iri(name) in types or not name.strip():
        return f"<{type_iri(name)}>"
    try:
        return _term_named(snapshot, places, name) or _thing_named(snapshot, places, name)
    except Kg2rdfError:
        if name[0] == "<":
            raise
    if any(Workspace(snapshot.for_proofs(True)).triples(REASONED, "", A, f"<{type_iri(name)}>")):
        return f"<{type_iri(name)}>"
    hint = did_you_mean(name, types.values(), 2) or " Give a node type, a prefixed name or an <IRI>."
    raise Kg2rdfError(f'No type is called "{name}".{hint}')


def _edge_named(snapshot: Snapshot, name: str) -> str:
    """An axiom or a rule may give an edge that the ontology does not have."""
    try:
        return f"<{edge_iri(edge_named(snapshot.model.ontology, name))}>"
    except Kg2rdfError:
        if (iri := edge_iri(name.removeprefix("rel:"))) in (snapshot.model.rules.terms() or ()):
            return f"<{iri}>"
        if any(snapshot.store.readable().triples(ASSERTED, None, ox.NamedNode(field_iri(name)))):
            raise Kg2rdfError(
                f'"{name}" is a field, and no edge type. Write {compact(field_iri(name))}.'
            ) from None
        raise


def _value_named(
    snapshot: Snapshot, places: Places, space: Workspace, subject: str, predicate: str, name: str
) -> str:
    """A value that the subject has is meant, if it is spelt so. Otherwise a note is."""
    values = sorted(value for _, _, value in space.triples(space.visible, subject, predicate))
    texts = (name, name.removeprefix('"').removesuffix('"'))
    spelt = [v for v in values if v == name or any(v.startswith(literal(text)) for text in texts)]
    try:
        thing = _thing_named(snapshot, places, name)
    except Kg2rdfError:
        if not spelt and any(value[0] != '"' for value in values):
            raise
        thing = literal(texts[1])
    return thing if thing in values or not spelt else spelt[0]


def explain(snapshot: Snapshot, source: str, edge: str, target: str) -> Explanation:
    places, ontology = Places(snapshot), snapshot.model.ontology
    subject = _thing_named(snapshot, places, source)
    predicate = (
        A
        if edge == "a" and edge not in ontology.canonical
        else _term_named(snapshot, places, edge, edge not in ontology.canonical)
    )
    is_edge = predicate is None or edge.startswith("rel:")
    if predicate is None or is_edge:
        predicate = _edge_named(snapshot, edge)
    kind = _class_named(snapshot, places, target) if predicate == A else ""
    proofs = Proofs(snapshot, contents=graphs_for(term[1:-1] for term in (subject, predicate, kind)))
    if kind:
        value = kind
    elif is_edge and not snapshot.settings.rules:
        value = _thing_named(snapshot, places, target)
    else:
        value = _value_named(snapshot, places, proofs.space, subject, predicate, target)
    found = proofs.explain((subject, predicate, value))
    if not (found.holds or is_edge or proofs.space.has((predicate, kind), proofs.space.visible)):
        what = f"is a {found.target}" if predicate == A else f"has {found.edge}"
        progress.notice(
            f"Nothing in the graph {what}. `kg2rdf ontology show --usage` lists what the notes have."
        )
    return found
