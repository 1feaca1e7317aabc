"""Keeps the results of the product's own shapes current, running only what a change can affect."""

from collections.abc import Callable, Collection, Iterator

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.validation.rulebook import LINK_CODES, own_shapes
from kg2rdf.session.building.whole_checks import run_whole
from kg2rdf.session.cache.state import CacheState


def triples_of(dataset: Dataset, note: str) -> Iterator[ox.Triple]:
    """Those about the note, and about the edges, mentions and values that hang from it."""
    subjects, seen, base = [ox.NamedNode(note)], set(), dataset.prefixes["note"]
    for subject in subjects:
        for triple in dataset.triples(ASSERTED, subject):
            yield triple
            part = triple.object
            if type(part) is ox.NamedNode and is_part(part.value, base) and part not in seen:
                seen.add(part)
                subjects.append(part)


def _with_pyshacl(dataset: Dataset, state: CacheState, links: bool) -> set[Result]:
    from kg2rdf.core.shacl.validator import validate_dataset

    shapes = ShapesGraph(own_shapes(state.model.ontology, state.model.rules, links))
    return validate_dataset(dataset, shapes, [ASSERTED])


def refresh_results(
    opened: Callable[[], Dataset],
    state: CacheState,
    settings: Settings,
    links: bool,
    skip: Collection[str] = (),
    tolerant: bool = False,
) -> set[Result]:
    """The results of every check but those with a code in `skip`. With `tolerant`, one that is refused waits.

    The store is opened only if there is something to check.
    """
    progress.step("Validating")
    if settings.engine != "fast":
        return _with_pyshacl(opened(), state, links)
    book, checked = state.model.rulebook, state.checked
    skip = {*skip, *(() if links else LINK_CODES)}
    wanted = [n for n, check in enumerate(book.checks) if book.rules[check.shape].code not in skip]
    stale = {n for n in checked.results if not book.checks[n].reads.isdisjoint(checked.terms)}
    few = len(checked.notes) < 2000
    local = [n for n in wanted if few and n in stale and book.rules[book.checks[n].shape].local]
    if local:
        dataset = opened()
        focus = {str(triple.subject) for note in checked.notes for triple in triples_of(dataset, note)}
        for n in local:
            noted = ((result, result.focus[1:-1]) for result in checked.results[n])
            kept = {r for r, iri in noted if checked.notes.isdisjoint((iri, iri.rpartition(";")[0]))}
            checked.results[n] = kept | run_check(dataset, book.checks[n], [ASSERTED], focus)
    for n in stale.difference(local):
        del checked.results[n]
    whole = [n for n in wanted if n not in checked.results]
    state.dirty |= bool(whole or checked.notes)
    checked.notes, checked.terms = set(), set()

    if whole:
        checked.results |= run_whole(opened(), state, settings, whole, tolerant)
    return {result for n in wanted for result in checked.results.get(n, ())}
