"""Builds a dataset from every note."""

import contextlib
from collections.abc import Sequence
from typing import BinaryIO

from kg2rdf.base import progress
from kg2rdf.base.terms import ASSERTED, VOCABULARY
from kg2rdf.core.model import Scope, compile_model
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.session.building.batch import MappingRequest
from kg2rdf.session.building.workers import Workers
from kg2rdf.session.cache.state import CacheState
from kg2rdf.session.files import Files


def build(
    files: Files, fingerprint: bytes, scope: Scope | None, whole: Sequence[BinaryIO] = ()
) -> tuple[Dataset, CacheState]:
    """The asserted triples in `scope`, in memory. All of them are dealt out to the files `whole`."""
    settings = files.settings
    with contextlib.closing(Workers(files)) as workers:
        stamps = {path: files.trusted(stamp) for path, stamp in files.stamps().items()}
        model = compile_model(settings)
        terms = scope(model) if scope and (whole or not model.rules.contents) else None
        identities = workers.identities(model.schema)
        state = CacheState(fingerprint, model, terms, stamps, identities, {}, files.on_disk.others)
        dataset = new_dataset(settings.engine, settings.base)
        dataset.add(from_ntriples(model.vocabulary), VOCABULARY)
        request = MappingRequest(state.others, terms, bool(whole))
        for number, chunk in enumerate(workers.chunks(state.identities, request)):
            dataset.load(chunk.scoped, ASSERTED)
            if whole:
                whole[number % len(whole)].write(chunk.whole)
            state.records |= chunk.records
            progress.step("Building the graph", len(state.records), len(stamps))
    return dataset, state
