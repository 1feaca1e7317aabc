"""The graph as it was held on one day."""

import datetime

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, KG, OWL, VOCABULARY
from kg2rdf.core.reasoning.entail import entail
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.named import package_query
from kg2rdf.session.snapshot import Snapshot

_SUPERSESSION = (f"{KG}successor", f"{KG}deprecatedBy", f"{OWL}deprecated")


def as_of(snapshot: Snapshot, day: datetime.date, infer: bool) -> Dataset:
    """A copy without what `rules/not-held` selects. Inference starts afresh, so nothing hidden leaves a trace."""
    whole, settings = snapshot.dataset(infer=False), snapshot.settings
    hidden = {iri for (iri,) in snapshot.select("rules/not-held", {"day": day.isoformat()}, infer=False)}
    still_live = {iri for (iri,) in whole.select(package_query("session", "superseded"), graphs=[ASSERTED])}
    lapsed, held = set(), set()
    edges = whole.select(package_query("session", "edges"), graphs=[ASSERTED])
    for edge, source, predicate, target, status in edges:
        if edge in hidden or target in hidden:
            hidden.add(edge)
            lapsed.add((source, predicate, target))
        elif status != "deprecated":
            held.add((source, predicate, target))
    lapsed -= held
    start = len(settings.base)

    def is_held(triple: ox.Triple) -> bool:
        subject, predicate, value = triple.subject.value, triple.predicate.value, triple.object.value  # type: ignore[union-attr]
        if subject in hidden or settings.base + subject[start:].partition(";")[0] in hidden:
            return False
        if subject in still_live and (
            predicate in _SUPERSESSION or (predicate, value) == (f"{KG}status", "deprecated")
        ):
            return False
        return isinstance(triple.object, ox.Literal) or not (
            value in hidden or (subject, predicate, value) in lapsed
        )

    dataset = new_dataset(settings.engine, settings.base)
    dataset.load(snapshot.model.vocabulary, VOCABULARY)
    dataset.add(filter(is_held, whole.triples(ASSERTED)), ASSERTED)
    if infer:
        dataset.load(entail(dataset, snapshot.model.rules, settings.limits.transitive_pairs), INFERRED)
    return dataset
