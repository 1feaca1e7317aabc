"""Where a dataset and its state live: in memory, or in a cache folder."""

import contextlib
import dataclasses
import marshal
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.files import replace_file
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.session.cache.folder import remove_tree
from kg2rdf.session.cache.freshness import fingerprint
from kg2rdf.session.cache.indexes import Indexes
from kg2rdf.session.cache.sealed import read_sealed, sealed
from kg2rdf.session.cache.state import CacheState

LARGE_VAULT = 1000
"""From this many notes on, the store is slow to write and to read whole, so a command that can do without it does."""
_MOST_DIFFERENCES = 500
_ABSENT = object()
_FORMAT = b"kg2rdf cache 1\n"


class StoreNeeded(Exception):
    """A job asked for the graph of a cache that holds only findings."""


def _tables(state: CacheState) -> list[Mapping[str, Any]]:
    return [state.stamps, state.identities, state.records]


class NoteTables:
    """A file of all the rows, rewritten seldom. The state file holds only the rows that differ from it.

    Every run loads all the rows. At 10,000 notes sqlite3 takes 1.6 times as long over that, and is no faster
    at saving an edit (benchmarks/plumbing.py).
    """

    def __init__(self, path: Path):
        self.path = path
        self._rows: list[dict[str, Any]] = [{}, {}, {}]
        self._checksum: int | None = None

    def restore(self, state: CacheState, checksum: int, gone: list[str]) -> CacheState | None:
        """The whole state, from what `reduce` returned. None if the file is not the one that it meant."""
        data = self.path.read_bytes()
        if zlib.crc32(data) != checksum:
            return None
        stamps, plain, records = marshal.loads(data)
        identities = {path: tuple.__new__(Identity, row) for path, row in plain.items()}
        self._rows, self._checksum = [stamps, identities, records], checksum
        whole = [{**rows, **changed} for rows, changed in zip(self._rows, _tables(state), strict=True)]
        for path in gone:
            for rows in whole:
                del rows[path]
        if len(whole[1]) + len(gone) > len(identities):  # a clean build has its notes in order
            whole[1] = dict(sorted(whole[1].items()))
        state.stamps, state.identities, state.records = whole
        return state

    def reduce(self, state: CacheState) -> tuple[CacheState, int, list[str]]:
        """`state` with only the rows that differ, the file's checksum, and the paths that have left it."""
        changed = [
            {path: row for path, row in rows.items() if stored.get(path, _ABSENT) is not row}
            for stored, rows in zip(self._rows, _tables(state), strict=True)
        ]
        gone = list(self._rows[0].keys() - state.stamps.keys())
        if self._checksum is None or max(len(gone), *map(len, changed)) > _MOST_DIFFERENCES:
            plain = {path: tuple(row) for path, row in state.identities.items()}
            data = marshal.dumps((state.stamps, plain, state.records))
            replace_file(self.path, data, durable=False)
            self._rows, self._checksum = [dict(rows) for rows in _tables(state)], zlib.crc32(data)
            changed, gone = [{}, {}, {}], []
        small = dataclasses.replace(state, stamps=changed[0], identities=changed[1], records=changed[2])
        return small, self._checksum, gone


class MemoryStore:
    def __init__(self) -> None:
        self.state: CacheState | None = None
        self.dataset: Dataset | None = None
        self.indexes: Indexes | None = None
        """Kept from one snapshot to the next, where the session follows the files."""

    @property
    def can_be_updated(self) -> bool:
        return not self.readable().is_reference

    def readable(self) -> Dataset:
        assert self.dataset is not None
        return self.dataset

    @contextlib.contextmanager
    def writing(self) -> Iterator[Dataset]:
        """A write that fails half way leaves no state, so the next reader builds afresh."""
        state, self.state = self.state, None
        yield self.readable()
        self.state = state

    def save(self) -> None:
        pass


class CacheStore:
    """Use it only while holding the folder's lock.

    The state file is the commit record: it is removed before the store is touched and written after
    the store is closed, with the name, size and time of each of the store's files. A run that dies
    in between, or damage to either, leaves a cache that is seen to be unusable.
    """

    def __init__(self, folder: Path, settings: Settings):
        self.folder = folder
        self.exported = folder / "exported.nt"
        self.fingerprint = fingerprint(settings)
        self._dataset = OxigraphDataset(settings.base)
        self._open = False
        self._tables = NoteTables(folder / "notes")
        self.state = self._load()
        self.can_be_updated = bool(self.state and self.state.is_stored)
        self.stand_in: Dataset | None = None
        """In place of a store that is not written, for the run that read the notes."""

    def _store_files(self, is_stored: bool) -> list[tuple[str, int, int]]:
        if not is_stored:
            return []
        files = ((entry.name, entry.stat()) for entry in os.scandir(self.folder / "store"))
        return sorted(
            (name, info.st_size, info.st_mtime_ns) for name, info in files if not name.startswith("LOG")
        )

    def _load(self) -> CacheState | None:
        if (saved := read_sealed(self.folder / "state", _FORMAT + self.fingerprint)) is None:
            return None
        files, reduced = saved
        try:
            is_whole = files == self._store_files(reduced[0].is_stored)
            return self._tables.restore(*reduced) if is_whole else None
        except OSError:
            return None

    def _unwritten(self) -> Dataset:
        if self.stand_in is None:
            raise StoreNeeded
        return self.stand_in

    def readable(self) -> Dataset:
        if self.state and not self.state.is_stored:
            return self._unwritten()
        if not self._open:
            self._dataset.store, self._open = ox.Store.read_only(str(self.folder / "store")), True
        return self._dataset

    def writing(self) -> contextlib.AbstractContextManager[Dataset]:
        is_unwritten = self.state and not self.state.is_stored
        return contextlib.nullcontext(self._unwritten()) if is_unwritten else self.writing_to_disk()

    @contextlib.contextmanager
    def writing_to_disk(self) -> Iterator[OxigraphDataset]:
        state, self.state = self.state, None
        self.close()
        (self.folder / "state").unlink(missing_ok=True)
        self._dataset.store, self._open = ox.Store(self.folder / "store"), True
        try:
            yield self._dataset
            self._dataset.store.flush()
        finally:
            self.close()
        self.state = state
        if state:
            state.dirty = True

    def save(self) -> None:
        if self.state and self.state.dirty:
            self.state.dirty = False
            saved = self._store_files(self.state.is_stored), self._tables.reduce(self.state)
            replace_file(self.folder / "state", sealed(_FORMAT + self.fingerprint, saved), durable=False)

    def close(self) -> None:
        self._dataset.store, self._open = ox.Store(), False  # a store closes when its last reference goes

    def wipe(self) -> None:
        self.state, self.stand_in, self._tables = None, None, NoteTables(self._tables.path)
        self.close()
        leftovers = [*self.folder.glob("load-*.nt"), *self.folder.glob(".kg2rdf-*.tmp")]
        for path in (self.folder / "state", self.exported, *leftovers):
            path.unlink(missing_ok=True)
        remove_tree(self.folder / "store")


GraphStore = MemoryStore | CacheStore
