"""The graph as it was held on one day."""

import datetime
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, KG, OWL, VOCABULARY, Triple
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.joined import with_graphs
from kg2rdf.core.store.named import package_query
from kg2rdf.session.snapshot import Snapshot

_SUPERSESSION = (f"{KG}successor", f"{KG}deprecatedBy", f"{OWL}deprecated")


def _under_contexts(snapshot: Snapshot, edges: Iterable[tuple[Triple, int]]) -> Iterator[Triple]:
    """What a context makes of the edges that are written at these lines."""
    by_source = grouped((source, (target, line)) for (source, _, target), line in edges)
    for source, written in by_source.items() if snapshot.settings.contexts else ():
        path = snapshot.iris.path(source)
        for *terms, line in snapshot.mapped(path).linked if path else ():
            subject, predicate, value = (str(term)[1:-1] for term in terms)
            if any(line == at and {subject, value} == {source, target} for target, at in written):
                yield subject, predicate, value


def as_of(snapshot: Snapshot, day: datetime.date, infer: bool, contents: frozenset[str]) -> Dataset:
    """A copy without what `rules/not-held` selects. Inference starts afresh, so nothing hidden leaves a trace."""
    snapshot.refresh_contents(copied := contents | snapshot.rules.contents)
    whole, settings = snapshot.dataset(infer=False), snapshot.settings
    hidden = {iri for (iri,) in snapshot.select("rules/not-held", {"day": day.isoformat()}, infer=False)}
    still_live = {iri for (iri,) in whole.select(package_query("session", "superseded"), graphs=[ASSERTED])}
    ended, held = set(), set()
    edges = whole.select(package_query("session", "edges"), graphs=[ASSERTED])
    for edge, source, predicate, target, status, line in edges:
        if edge in hidden or target in hidden:
            hidden.add(edge)
            ended.add(((source, predicate, target), line))
        elif status != "deprecated":
            held.add((source, predicate, target))
    ended = {(triple, line) for triple, line in ended if triple not in held}
    lapsed = {triple for triple, _ in ended}
    lapsed.update(_under_contexts(snapshot, (edge for edge in ended if hidden.isdisjoint(edge[0]))))
    base, iris = settings.base, snapshot.iris
    # What is written in a note starts with the IRI that the note would have without an @id.
    stems = {iris.minted(path) for iri in hidden if (path := iris.path(iri))}

    def is_held(triple: ox.Triple) -> bool:
        subject, predicate, value = triple.subject.value, triple.predicate.value, triple.object.value  # type: ignore[union-attr]
        if subject in hidden or (
            subject.startswith(base) and base + subject[len(base) :].partition(";")[0] in stems
        ):
            return False
        if subject in still_live and (
            predicate in _SUPERSESSION or (predicate, value) == (f"{KG}status", "deprecated")
        ):
            return False
        return isinstance(triple.object, ox.Literal) or not (
            value in hidden or (subject, predicate, value) in lapsed
        )

    dataset = new_dataset(settings.engine, settings.base)
    dataset.add(from_ntriples(snapshot.model.vocabulary), VOCABULARY)
    for graph in (ASSERTED, *copied):
        dataset.add(filter(is_held, whole.triples(graph)), graph)
    return with_graphs(snapshot.completed(dataset, infer), contents)
