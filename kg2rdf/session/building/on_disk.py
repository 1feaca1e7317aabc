"""Builds the cache."""

import contextlib

from kg2rdf.base import progress
from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.terms import ASSERTED, VOCABULARY
from kg2rdf.core.model import Model, Scope
from kg2rdf.core.reasoning.entail import entail, keep, share
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.session.building.build import build
from kg2rdf.session.building.checking import refresh_results
from kg2rdf.session.cache.state import CacheState
from kg2rdf.session.cache.stores import CacheStore
from kg2rdf.session.files import Files
from kg2rdf.session.processes import cores


def build_on_disk(store: CacheStore, files: Files) -> CacheState:
    """Joins are several times faster in memory, so the first inferences and findings are worked out there."""
    settings = files.settings

    def scope(model: Model) -> frozenset[str] | None:
        read = model.rules.terms()
        return None if read is None else frozenset(model.rulebook.terms(settings.links) | read)

    from concurrent.futures import ThreadPoolExecutor, wait

    store.wipe()
    # One bulk load keeps one core busy, so the triples go to several files that load side by side.
    parts = [store.folder / f"load-{number}.nt" for number in range(min(cores(), 4))]
    with contextlib.ExitStack() as stack:
        whole = [stack.enter_context(open(file, "wb")) for file in parts]
        scratch, state = build(files, store.fingerprint, scope, whole)
    store.state = state
    with store.writing_to_disk() as dataset, ThreadPoolExecutor(len(parts)) as pool:
        loads = [pool.submit(dataset.bulk_load, file, ASSERTED) for file in parts if file.stat().st_size]
        refresh_results(lambda: scratch, state, settings, settings.links, tolerant=True)
        dataset.add(from_ntriples(state.model.vocabulary), VOCABULARY)
        progress.step("Reasoning")
        with contextlib.suppress(ClosureTooLarge):  # raised again for whoever needs the inferences
            if not state.model.rules.contents:  # which are not read until someone needs them
                conclusions = entail(scratch, state.model.rules, settings.limits)
                del scratch
                progress.step("Writing the cache")
                keep(dataset, conclusions)
                wait(loads)
                share(dataset, state.model.rules, settings.limits)
                state.unreasoned = {}
        for done in loads:
            done.result()
        state.scope = None
    for file in parts:
        file.unlink()
    return state


def build_without_store(store: CacheStore, files: Files, scope: Scope) -> CacheState:
    """Writing the store would take twice as long as all the rest."""
    store.wipe()
    store.stand_in, state = build(files, store.fingerprint, scope)
    state.is_stored, store.state = False, state
    return state
