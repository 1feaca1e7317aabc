"""Stores the state's rows per note apart from the rest, so that saving one edit does not write them all again."""

import dataclasses
import marshal
import zlib
from pathlib import Path
from typing import Any

from kg2rdf.base.files import replace_file
from kg2rdf.core.notes.note import Identity
from kg2rdf.session.cache.state import State

_MOST_DIFFERENCES = 500
_ABSENT = object()


def _tables(state: State) -> list[dict[str, Any]]:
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

    def restore(self, state: State, checksum: int, gone: list[str]) -> State | None:
        """The whole state, from what `reduce` returned. None if the file is not the one that it meant."""
        data = self.path.read_bytes()
        if zlib.crc32(data) != checksum:
            return None
        stamps, plain, records = marshal.loads(data)
        identities = {path: tuple.__new__(Identity, row) for path, row in plain.items()}
        self._rows, self._checksum = [stamps, identities, records], checksum
        whole = [rows | changed for rows, changed in zip(self._rows, _tables(state), strict=True)]
        for path in gone:
            for rows in whole:
                del rows[path]
        if len(whole[1]) + len(gone) > len(identities):  # a clean build has its notes in order
            whole[1] = dict(sorted(whole[1].items()))
        state.stamps, state.identities, state.records = whole
        return state

    def reduce(self, state: State) -> tuple[State, int, list[str]]:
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
