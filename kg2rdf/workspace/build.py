"""Builds a dataset from every note."""

import contextlib
from collections.abc import Sequence
from typing import Any, BinaryIO

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY
from kg2rdf.reasoning.entail import entail
from kg2rdf.reasoning.reach import ClosureTooLarge
from kg2rdf.store.dataset import Dataset, OxigraphDataset, new_dataset
from kg2rdf.vault.scan import Listing
from kg2rdf.workspace.batch import Order
from kg2rdf.workspace.checking import refresh_results
from kg2rdf.workspace.freshness import trusted
from kg2rdf.workspace.homes import DiskHome
from kg2rdf.workspace.model import Model, Scope, compile_model
from kg2rdf.workspace.readers import Readers, cores
from kg2rdf.workspace.state import State

_N_TRIPLES = ox.RdfFormat.N_TRIPLES


def build(
    settings: Settings,
    fingerprint: bytes,
    listing: Listing,
    scanned_ns: int,
    scope: Scope,
    whole: Sequence[BinaryIO] = (),
) -> tuple[Dataset, State]:
    """The asserted triples in `scope`, in memory. All of them are dealt out to the files `whole`."""
    with contextlib.closing(Readers(settings, sorted(listing.notes))) as readers:
        model = compile_model(settings)
        terms = scope(model)
        stamps = {path: trusted(stamp, scanned_ns) for path, stamp in listing.notes.items()}
        state = State(fingerprint, model, terms, stamps, readers.identities(), {}, listing.others)
        dataset = new_dataset(settings.engine, settings.base)
        dataset.load(model.vocabulary, VOCABULARY)
        order = Order(settings.base, state.identities, state.others, model.schema, terms, bool(whole))
        for number, chunk in enumerate(readers.chunks(order)):
            dataset.load(chunk.scoped, ASSERTED)
            if whole:
                whole[number % len(whole)].write(chunk.whole)
            state.records |= chunk.records
            progress.step("Building the graph", len(state.records), len(stamps))
    return dataset, state


def build_on_disk(
    home: DiskHome, settings: Settings, fingerprint: bytes, listing: Listing, scanned_ns: int
) -> None:
    """Joins are several times faster in memory, so the first inferences and findings are worked out there."""

    def scope(model: Model) -> frozenset[str]:
        return frozenset(model.rulebook.terms(settings.links) | model.rules.terms())

    from concurrent.futures import ThreadPoolExecutor

    home.wipe()
    # One bulk load keeps one core busy, so the triples go to several files that load side by side.
    files = [home.folder / f"load-{number}.nt" for number in range(min(cores(), 4))]
    with contextlib.ExitStack() as stack:
        whole = [stack.enter_context(open(file, "wb")) for file in files]
        scratch, state = build(settings, fingerprint, listing, scanned_ns, scope, whole)
    home.state = state
    with home.writing() as dataset, ThreadPoolExecutor(len(files)) as pool:
        assert isinstance(dataset, OxigraphDataset)

        def load(graph: str, **source: Any) -> None:
            dataset.store.bulk_load(**source, format=_N_TRIPLES, to_graph=ox.NamedNode(graph), lenient=True)

        loads = [pool.submit(load, ASSERTED, path=file) for file in files if file.stat().st_size]
        refresh_results(scratch, state, settings, settings.links, tolerant=True)
        if not state.model.rules.needs_owlrl:
            progress.step("Reasoning")
            with contextlib.suppress(ClosureTooLarge):  # raised again for whoever needs the inferences
                load(INFERRED, input=entail(scratch, state.model.rules, settings.limits.transitive_pairs))
                state.unreasoned = set()
        del scratch
        progress.step("Writing the cache")
        for done in loads:
            done.result()
        dataset.load(state.model.vocabulary, VOCABULARY)
        state.scope = None
    for file in files:
        file.unlink()
