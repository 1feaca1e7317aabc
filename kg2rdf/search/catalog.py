"""An open, current index: its notes, their chunks, and how they are joined."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kg2rdf.base.errors import did_you_mean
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


def _tag_name(given: str) -> str:
    return fold(given.strip().lstrip("#").rstrip("/"))


def unknown_filters(catalog: Catalog, tags: Sequence[str], kind: str | None) -> Iterator[str]:
    """A sentence on each that no note has."""
    notes, remedy = catalog.notes.values(), " `kg2rdf ontology show --usage` lists what they have."
    if kind and wanted_type(kind) not in (types := {name for n in notes for name in catalog.types_of(n)}):
        yield f'No note has the type "{kind}".{did_you_mean(wanted_type(kind), types) or remedy}'
    used = {fold(tag) for note in notes for tag in note.tags} if tags else set()
    used |= {tag.rsplit("/", levels)[0] for tag in used for levels in range(tag.count("/") + 1)}
    for tag in (tag for tag in map(_tag_name, tags) if tag not in used):
        yield f'No note has the tag "{tag}".{did_you_mean(tag, used) or remedy}'


def note_filter(
    catalog: Catalog, tags: Sequence[str] = (), kind: str | None = None, include_deprecated: bool = False
) -> Callable[[IndexedNote], bool]:
    """A test of whether a note has all these tags, or tags below them, and this type."""
    wanted = [_tag_name(tag) + "/" for tag in tags]

    def passes(facts: IndexedNote) -> bool:
        if (facts.deprecated and not include_deprecated) or (kind and not catalog.has_type(facts, kind)):
            return False
        return not wanted or all(
            any((fold(tag) + "/").startswith(parent) for tag in facts.tags) for parent in wanted
        )

    return passes
