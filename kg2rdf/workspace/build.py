"""Builds a dataset from every note."""

import contextlib
from collections.abc import Callable
from typing import BinaryIO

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
from kg2rdf.workspace.homes import DiskHome
from kg2rdf.workspace.model import Model, compile_model
from kg2rdf.workspace.readers import Readers
from kg2rdf.workspace.state import State, trusted

Scope = Callable[[Model], frozenset[str] | None]
"""The properties and classes that a job reads, or None for all."""


def build(
    settings: Settings,
    fingerprint: bytes,
    listing: Listing,
    scanned_ns: int,
    scope: Scope,
    whole: BinaryIO | None = None,
) -> tuple[Dataset, State]:
    """The asserted triples in `scope`, in memory. All of them are written to `whole`, if that is given."""
    with contextlib.closing(Readers(settings, sorted(listing.notes))) as readers:
        model = compile_model(settings)
        terms = scope(model)
        stamps = {path: trusted(stamp, scanned_ns) for path, stamp in listing.notes.items()}
        state = State(fingerprint, model, terms, stamps, readers.identities(), {}, listing.others)
        dataset = new_dataset(settings.engine, settings.base)
        dataset.load(model.vocabulary, VOCABULARY)
        order = Order(settings.base, state.identities, state.others, model.schema, terms, whole is not None)
        for chunk in readers.chunks(order):
            dataset.load(chunk.scoped, ASSERTED)
            if whole:
                whole.write(chunk.whole)
            state.records |= chunk.records
            progress.step("Building the graph", len(state.records), len(stamps))
    return dataset, state


def build_on_disk(
    home: DiskHome, settings: Settings, fingerprint: bytes, listing: Listing, scanned_ns: int
) -> None:
    """Joins are several times faster in memory, so the first inferences and findings are worked out there."""

    def scope(model: Model) -> frozenset[str]:
        return frozenset(model.rulebook.terms(settings.links) | model.rules.terms())

    home.wipe()
    text = home.folder / "load.nt"
    with open(text, "wb") as whole:
        scratch, state = build(settings, fingerprint, listing, scanned_ns, scope, whole)
    refresh_results(scratch, state, settings, settings.links, tolerant=True)
    inferred = b""
    if not state.model.rules.needs_owlrl:
        progress.step("Reasoning")
        with contextlib.suppress(ClosureTooLarge):  # raised again for whoever needs the inferences
            inferred = entail(scratch, state.model.rules, settings.limits.transitive_pairs)
            state.unreasoned = set()
    del scratch
    progress.step("Writing the cache")
    state.scope = None
    home.state = state
    with home.writing() as dataset:
        assert isinstance(dataset, OxigraphDataset)
        load, triples = dataset.store.bulk_load, ox.RdfFormat.N_TRIPLES
        load(path=text, format=triples, to_graph=ox.NamedNode(ASSERTED), lenient=True)
        load(inferred, triples, to_graph=ox.NamedNode(INFERRED), lenient=True)
        dataset.load(state.model.vocabulary, VOCABULARY)
    text.unlink()
