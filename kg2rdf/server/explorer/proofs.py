"""What is inferred of a note, and why it holds."""

import functools
from collections.abc import Iterator, Sequence

from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, FIELD, KG, REL, A, Triple, edge_iri, type_iri
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.ontology.model import mapped
from kg2rdf.core.store.dataset import REASONED
from kg2rdf.core.store.tokens import prologue_of
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, edges_from, select_each
from kg2rdf.server.explorer.routing import json_route, reading
from kg2rdf.session.explaining import Proofs, Reason
from kg2rdf.session.own_queries import own_queries
from kg2rdf.session.places import Place, Places
from kg2rdf.session.proof_wording import because
from kg2rdf.session.snapshot import Snapshot

_MOST_STEPS = 200
_MOST_FACTS = 200


class ProofSteps:
    """Gives proofs in the words of `kg2rdf explain`, with what a page needs for its links."""

    def __init__(self, snapshot: Snapshot):
        self._snapshot = snapshot

    @functools.cached_property
    def _own_rules(self) -> dict[str, Json]:
        """By file."""
        settings = self._snapshot.settings
        rules = ((file, file.read(settings)) for file in own_queries(settings) if file.setting == "rules")
        return {
            file.place: {
                "query": file.name,
                "summary": rule.summary,
                "line": prologue_of(rule.text).count("\n") + 1,
            }
            for file, rule in rules
        }

    def _step(self, reason: Reason) -> Json:
        before, place, after = because(reason)
        rule = self._own_rules.get(reason.axiom_path or "") if reason.rule == "own" else None
        if place and rule:
            place = Place(place.path, place.line or rule["line"])
        at = place and {
            **place._asdict(),
            "text": str(place),
            "is_note": place.path in self._snapshot.names.notes,
        }
        triple = {"source": reason.source, "edge": reason.edge, "target": shorten(reason.target, 300)}
        return triple | {"before": before, "place": at, "after": after, "rule": rule}

    def of(self, reasons: Sequence[Reason]) -> Json:
        """Of a very long proof, the last steps, which lead to what was asked."""
        omitted = len(reasons[:-_MOST_STEPS])
        return {"omitted": omitted, "steps": list(map(self._step, reasons[omitted:]))}


def _proof(snapshot: Snapshot, triple: Triple, with_data: bool) -> Json:
    return ProofSteps(snapshot).of(Proofs(snapshot, with_data).explain(triple).reasons)


def why_edge(snapshot: Snapshot, name: str, edge: str, target: str) -> Json:
    """`target` is an IRI, since a missing note has no other name."""
    source = snapshot.iris.of(snapshot.names.find(name))
    if not any((found.type, found.target) == (edge, target) for found in edges_from(snapshot, [source])):
        raise Kg2rdfError("This edge does not hold any more.")
    return _proof(snapshot, (f"<{source}>", f"<{edge_iri(edge)}>", f"<{target}>"), with_data=False)


def _said_of(snapshot: Snapshot, iri: str, with_data: bool, graphs: Sequence[str] = REASONED) -> set[Triple]:
    dataset = snapshot.with_data() if with_data else snapshot.dataset()
    return {(str(s), str(p), str(o)) for s, p, o in select_each(dataset, "values", "thing", [iri], graphs)}


def why_fact(snapshot: Snapshot, name: str, predicate: str, value: str) -> Json:
    """The terms are in N-Triples syntax."""
    iri = snapshot.iris.of(snapshot.names.find(name))
    if (triple := (f"<{iri}>", predicate, value)) not in _said_of(snapshot, iri, with_data=True):
        raise Kg2rdfError("This does not hold any more.")
    return _proof(snapshot, triple, with_data=True)


def _news(snapshot: Snapshot, path: str) -> Iterator[Triple]:
    """What holds of a note, less what it writes, the vault's own edges, and the ontology's mere translations."""
    iri, ontology = snapshot.iris.of(path), snapshot.model.ontology
    written = _said_of(snapshot, iri, False, [ASSERTED])
    edges = {triple for triple in _said_of(snapshot, iri, False) if triple[1].startswith(f"<{REL}")}
    items = (ontology.edges.values(), ontology.node_types.values(), ontology.all_fields())
    known = {term for each in items for item in each for term in mapped(item)}
    known |= {f"<{type_iri(name)}>" for name in ontology.with_supertypes(*snapshot.names.notes[path].types)}
    as_fields = {(note, edge.replace(REL, FIELD, 1), target) for note, edge, target in edges}
    for triple in _said_of(snapshot, iri, True) - written - edges - as_fields:
        term = triple[2] if triple[1] == A else triple[1]
        if term not in known and not term.startswith(f"<{KG}"):
            yield triple


def inferred_facts(snapshot: Snapshot, name: str) -> Json:
    """Types first, then sameness, fields, and what needs outside data."""
    found = list(_news(snapshot, snapshot.names.find(name)))
    names = Places(snapshot).names(term for triple in found for term in triple)
    found.sort(key=lambda triple: (triple[1] != A, names[triple[1]], fold(names[triple[2]]), triple))
    facts = [
        {
            "predicate": predicate,
            "value": value,
            "edge": names[predicate],
            "type": snapshot.model.schema.type_of_class.get(value[1:-1]) if predicate == A else None,
            "title": shorten(names[value], 300),
            "path": snapshot.iris.path(value[1:-1]) if value[0] == "<" else None,
        }
        for _, predicate, value in found[:_MOST_FACTS]
    ]
    return {"count": len(found), "facts": facts, "has_data": bool(snapshot.settings.data)}


def routes(backend: Backend) -> list[Route]:
    return [
        json_route("/why", reading(backend, why_edge, "name", "edge", "target")),
        json_route("/why-fact", reading(backend, why_fact, "name", "predicate", "value")),
        json_route("/inferred", reading(backend, inferred_facts, "name")),
    ]
