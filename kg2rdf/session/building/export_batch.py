"""Maps every note to the text that the store would give for it, which is quicker than reading a large store whole."""

import contextlib

from kg2rdf.base import progress
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.session.building.batch import MappingRequest
from kg2rdf.session.building.workers import Workers
from kg2rdf.session.cache.state import CacheState
from kg2rdf.session.files import Files


def _as_stored(ntriples: bytes, base: str) -> bytes:
    """The store has its own forms of literals and of escapes, so the lines that have either go through one."""
    plain, others = list[bytes](), list[bytes]()
    for line in ntriples.split(b"\n"):
        (others if b'"' in line or b"\\" in line else plain).append(line)
    dataset = OxigraphDataset(base)
    dataset.load(b"\n".join(others), ASSERTED)
    return b"\n".join([*plain, dataset.dump(ASSERTED)])


def asserted_from_notes(files: Files, state: CacheState) -> bytes | None:
    """N-Triples, in no order and with repeats. None if a note is no longer what `state` has."""
    parts, done = [], 0
    with contextlib.closing(Workers(files)) as workers:
        identities = workers.identities(state.model.schema)
        for chunk in workers.chunks(identities, MappingRequest(state.others, None, False)):
            if any(record[0] != state.records[path][0] for path, record in chunk.records.items()):
                return None
            parts.append(_as_stored(chunk.scoped, files.settings.base))
            progress.step("Exporting", done := done + len(chunk.records), len(identities))
    return b"".join(parts)
