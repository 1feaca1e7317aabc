"""An open, current index: its notes, their chunks, and how they are joined."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kg2rdf.core.mapping.facts import type_names, wanted_type
from kg2rdf.core.notes.names import Names, keys_of
from kg2rdf.core.notes.note import Identity
from kg2rdf.search.chunks import CHUNK_BITS, Chunk, IndexedNote, chunk_of
from kg2rdf.search.languages import Languages
from kg2rdf.search.words import storable

_LINKS = "SELECT source, name, target_id, typed FROM links"


@dataclass
class Catalog:
    """Links are stored as written and resolved when asked for, so that a rename leaves none stale."""

    db: sqlite3.Connection
    notes: dict[int, IndexedNote]
    others: Sequence[str]
    languages: Languages
    changed: int = 0
    removed: int = 0
    """What bringing it up to date took, in notes."""

    @cached_property
    def by_path(self) -> dict[str, int]:
        return {facts.path: note for note, facts in self.notes.items()}

    @cached_property
    def names(self) -> Names:
        notes = {
            f.path: Identity(
                f.id,
                f.title,
                (*f.aliases,),
                False,
                False,
                None,
                False,
                f.node_types,
                f.values,
                gives_way=f.gives_way,
            )
            for f in self.notes.values()
            if not f.is_file
        }
        return Names(notes, self.others)

    @cached_property
    def mean_sizes(self) -> list[list[float]]:
        """Of each field among the notes that have it, and the same among the other files."""
        means = []
        for is_file in (False, True):
            columns = zip(*(f.sizes for f in self.notes.values() if f.is_file == is_file), strict=True)
            means.append([sum(sizes) / max(1, len(sizes) - sizes.count(0)) or 1.0 for sizes in columns])
        return means

    def title(self, note: int) -> str:
        return self.notes[note].title or self.notes[note].name

    def types_of(self, note: IndexedNote) -> Iterator[str]:
        """Every name that `--type` finds it by."""
        for name, linked in note.types:
            path = self.names.resolve(name, note.path).path if linked else None
            yield from type_names(path or name, linked, path and self.names.title(path))

    def has_type(self, note: IndexedNote, kind: str) -> bool:
        return wanted_type(kind) in self.types_of(note)

    def links_from(self, note: int) -> dict[int, bool]:
        """The notes that this one links to, and whether by a typed edge."""
        found: dict[int, bool] = {}
        for *link, typed in self.db.execute(f"{_LINKS} WHERE source = ?", (note,)):
            if (path := self._linked_to(*link)) and (target := self.by_path[path]) != note:
                found[target] = found.get(target, False) or bool(typed)
        for (reference,) in self.db.execute("SELECT reference FROM refs WHERE source = ?", (note,)):
            if (path := self._referred_to(reference)) and (target := self.by_path[path]) != note:
                found[target] = True
        return found

    def _linked_to(self, source: int, name: str, target_id: str) -> str | None:
        return self.names.resolve_with_id(name, self.notes[source].path, target_id).path

    def _referred_to(self, reference: str) -> str | None:
        return self.names.with_value(*json.loads(reference)).path

    def links_to(self, note: int) -> dict[int, bool]:
        path = self.notes[note].path
        found: dict[int, bool] = {}
        for key in () if self.notes[note].is_file else keys_of(path, self.names.notes[path]):
            for source, *link, typed in self.db.execute(f"{_LINKS} WHERE key = ?", (storable(key),)):
                if source != note and self._linked_to(source, *link) == path:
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
            yield row[0] >> CHUNK_BITS, chunk_of(row)
