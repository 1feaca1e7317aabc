"""An open, current index: its notes, their chunks, and how they are joined."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import type_names, wanted_type
from kg2rdf.core.notes.names import Names, keys_of
from kg2rdf.core.notes.note import Identity, name_of
from kg2rdf.search.chunks import CHUNK_BITS, LAST_CHUNK, Chunk, IndexedNote
from kg2rdf.search.words import storable


def read_chunks(db: sqlite3.Connection, note: int) -> list[Chunk]:
    first = note << CHUNK_BITS
    rows = db.execute("SELECT * FROM chunks WHERE id BETWEEN ? AND ?", (first, first | LAST_CHUNK))
    return [Chunk(row[0] & LAST_CHUNK, *row[1:]) for row in rows]


@dataclass
class Catalog:
    """Links are stored as written and resolved when asked for, so that a rename leaves none stale."""

    db: sqlite3.Connection
    notes: dict[int, IndexedNote]
    others: Sequence[str]
    changed: int
    removed: int
    """What bringing it up to date took, in notes."""

    @cached_property
    def by_path(self) -> dict[str, int]:
        return {facts.path: note for note, facts in self.notes.items()}

    @cached_property
    def names(self) -> Names:
        notes = {
            f.path: Identity(f.id, f.title, (*f.aliases,), False, False, None, False, f.node_types, f.values)
            for f in self.notes.values()
        }
        return Names(notes, self.others)

    @cached_property
    def mean_sizes(self) -> list[float]:
        """Of each field, among the notes that have it."""
        columns = zip(*(facts.sizes for facts in self.notes.values()), strict=True)
        return [sum(sizes) / max(1, len(sizes) - sizes.count(0)) or 1.0 for sizes in columns]

    def title(self, note: int) -> str:
        return self.notes[note].title or name_of(self.notes[note].path)

    def has_type(self, note: IndexedNote, kind: str) -> bool:
        for name, linked in note.types:
            path = self.names.resolve(name, note.path).path if linked else None
            if wanted_type(kind) in type_names(path or name, linked, path and self.names.title(path)):
                return True
        return False

    def links_from(self, note: int) -> dict[int, bool]:
        """The notes that this one links to, and whether by a typed edge."""
        found: dict[int, bool] = {}
        for name, typed in self.db.execute("SELECT name, typed FROM links WHERE source = ?", (note,)):
            path = self.names.resolve(name, self.notes[note].path).path
            if path and (target := self.by_path[path]) != note:
                found[target] = found.get(target, False) or bool(typed)
        for (reference,) in self.db.execute("SELECT reference FROM refs WHERE source = ?", (note,)):
            if (path := self._referred_to(reference)) and (target := self.by_path[path]) != note:
                found[target] = True
        return found

    def _referred_to(self, reference: str) -> str | None:
        return self.names.with_value(*json.loads(reference)).path

    def links_to(self, note: int) -> dict[int, bool]:
        path = self.notes[note].path
        found: dict[int, bool] = {}
        for key in keys_of(path, self.names.notes[path]):
            rows = self.db.execute("SELECT source, name, typed FROM links WHERE key = ?", (storable(key),))
            for source, name, typed in rows:
                if source != note and self.names.resolve(name, self.notes[source].path).path == path:
                    found[source] = found.get(source, False) or bool(typed)
            rows = self.db.execute("SELECT source, reference FROM refs WHERE key = ?", (storable(key),))
            found |= {source: True for source, to in rows if source != note and self._referred_to(to) == path}
        return found

    def current(self, note: int) -> int | None:
        """The live note at the end of a chain of successors. None if the chain breaks or loops."""
        seen = set()
        while (facts := self.notes[note]).deprecated:
            paths = self.names.with_id(facts.successor) if facts.successor else []
            if note in seen or not paths:
                return None
            seen.add(note)
            note = self.by_path[paths[0]]
        return note

    def all_chunks(self) -> Iterator[tuple[int, Chunk]]:
        for row in self.db.execute("SELECT * FROM chunks"):
            yield row[0] >> CHUNK_BITS, Chunk(row[0] & LAST_CHUNK, *row[1:])


def note_filter(
    catalog: Catalog, tags: Sequence[str] = (), kind: str | None = None, include_deprecated: bool = False
) -> Callable[[IndexedNote], bool]:
    """A test of whether a note has all these tags, or tags below them, and this type."""
    wanted = [fold(tag.strip().lstrip("#").rstrip("/")) + "/" for tag in tags]

    def passes(facts: IndexedNote) -> bool:
        if (facts.deprecated and not include_deprecated) or (kind and not catalog.has_type(facts, kind)):
            return False
        return not wanted or all(
            any((fold(tag) + "/").startswith(parent) for tag in facts.tags) for parent in wanted
        )

    return passes
