"""The asserted graph as an export orders it, kept beside the store, which is slow to read whole."""

import contextlib
import zlib
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.files import replace_file
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.export.ordering import ordered, with_replaced
from kg2rdf.core.store.dataset import as_ntriples
from kg2rdf.session.cache import stores
from kg2rdf.session.cache.state import ExportState
from kg2rdf.session.snapshot import Snapshot


def _read(path: Path, checksum: int | None) -> bytes | None:
    """None unless it is the file that the state means."""
    with contextlib.suppress(OSError):
        if checksum is not None and zlib.crc32(text := path.read_bytes()) == checksum:
            return text
    return None


def _whole(snapshot: Snapshot) -> bytes:
    from kg2rdf.session.building.export_batch import asserted_from_notes

    is_large = len(snapshot.state.records) >= stores.LARGE_VAULT
    text = asserted_from_notes(snapshot.files, snapshot.state) if is_large else None
    return snapshot.dataset(False).dump(ASSERTED) if text is None else text


def ordered_asserted(snapshot: Snapshot) -> bytes:
    """As N-Triples. Only the subjects that were edited since the last export are read from the store."""
    if not isinstance(snapshot.store, stores.CacheStore):
        return ordered(snapshot.dataset(False).dump(ASSERTED))
    state, path = snapshot.state, snapshot.store.exported
    text, stale = _read(path, state.exported.checksum), state.exported.stale
    if text is not None and not stale:
        return text
    if text is None:
        text = ordered(_whole(snapshot))
    else:
        dataset = snapshot.dataset(False)
        now = as_ntriples(t for iri in stale for t in dataset.triples(ASSERTED, ox.NamedNode(iri)))
        text = with_replaced(text, (f"<{iri}>".encode() for iri in stale), now)
    with contextlib.suppress(OSError):  # a full disk only makes the next export slower
        replace_file(path, text, durable=False)
        state.exported, state.dirty = ExportState(zlib.crc32(text)), True
    return text
