"""Brings the index up to date with the vault's files, reading only those that changed."""

import functools
import json
import sqlite3
import time
from collections.abc import Callable, Collection, Mapping

from kg2rdf.base import progress
from kg2rdf.base.paths import PathLike, is_note
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import count, listed
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.schema import Schema, schema_of
from kg2rdf.core.notes.names import lookup_key, value_key
from kg2rdf.core.notes.note import load, parse_note
from kg2rdf.search import vocabulary
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import (
    CHUNK_BITS,
    LAST_CHUNK,
    Chunk,
    IndexedNote,
    IndexEntry,
    index_entry,
    read_chunks,
)
from kg2rdf.search.database import T, with_database
from kg2rdf.search.files import NOT_TEXT, file_entry, load_start, most_bytes
from kg2rdf.search.languages import Languages, settle, with_languages
from kg2rdf.search.listing import to_search
from kg2rdf.search.settings import search_settings
from kg2rdf.search.words import prepared, storable
from kg2rdf.session.cache.freshness import digest, trusted
from kg2rdf.session.vault import Vault

_BATCH = 500

Warn = Callable[[str], None]


def _word_rows(note: int, chunks: list[Chunk]) -> list[tuple[int, str, str]]:
    return [(note << CHUNK_BITS | c.number, prepared(c.heading), prepared(c.text)) for c in chunks]


def _remove(db: sqlite3.Connection, note: int) -> None:
    # The full-text table keeps no text of its own, so it has to be told what it is to forget.
    rows = _word_rows(note, read_chunks(db, note))
    db.executemany("INSERT INTO words(words, rowid, heading, text) VALUES ('delete', ?, ?, ?)", rows)
    first = note << CHUNK_BITS
    db.execute("DELETE FROM chunks WHERE id BETWEEN ? AND ?", (first, first | LAST_CHUNK))
    db.execute("DELETE FROM links WHERE source = ?", (note,))
    db.execute("DELETE FROM refs WHERE source = ?", (note,))
    db.execute("DELETE FROM stemmed_notes WHERE note = ?", (note,))
    db.execute("DELETE FROM notes WHERE id = ?", (note,))


def _add(db: sqlite3.Connection, batch: list[tuple[int, int, bytes, IndexEntry]]) -> None:
    db.executemany(
        "INSERT INTO notes VALUES (?, ?, ?, ?)",
        [(note, stamp, content, json.dumps(entry.note)) for note, stamp, content, entry in batch],
    )
    db.executemany(
        "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)",
        [(note << CHUNK_BITS | c.number, *c[1:]) for note, _, _, entry in batch for c in entry.chunks],
    )
    db.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?)",
        [(note, *to, lookup_key(to[0]), typed) for note, _, _, e in batch for to, typed in e.links.items()],
    )
    db.executemany(
        "INSERT OR IGNORE INTO refs VALUES (?, ?, ?)",
        [(note, json.dumps(r), storable(value_key(*r[:2]))) for note, _, _, e in batch for r in e.references],
    )


def _add_words(db: sqlite3.Connection, rows: list[tuple[int, str, str]]) -> None:
    """Many rows a statement: SQLite tokenises them without the GIL, which executemany takes back for each."""
    most = db.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // 3
    for start in range(0, len(rows), most):
        some = rows[start : start + most]
        places = ", ".join(["(?, ?, ?)"] * len(some))
        db.execute(
            f"INSERT INTO words(rowid, heading, text) VALUES {places}", [v for row in some for v in row]
        )


class _Update:
    """Reads files into the index. It keeps `notes` in step, and gathers what the caller finishes with."""

    def __init__(self, db: sqlite3.Connection, settings: Settings, notes: dict[int, IndexedNote], warn: Warn):
        self.db, self.settings, self.notes, self.warn = db, settings, notes, warn
        self.own = search_settings(settings)
        self.changed: list[str] = []
        self.words: set[str] = set()

    @functools.cached_property
    def _schema(self) -> Schema:
        """The ontology is read only when a note has changed, since that would slow every search."""
        from kg2rdf.core.ontology.reader import read_ontology

        return schema_of(read_ontology(self.settings.ontology), self.settings)

    def _load(self, path: str) -> bytes | str:
        root, limits = self.settings.root, self.settings.limits
        data = (
            load(root, path, limits) if is_note(path) else load_start(root, path, most_bytes(self.own, path))
        )
        if isinstance(data, str):
            self.warn(f"{path} is searched by its name only: {data}.")
        return data

    def _entry(self, path: str, data: bytes | str) -> IndexEntry:
        if not is_note(path):
            return file_entry(path, data)
        return index_entry(NoteFacts(parse_note(path, data, self.settings.limits), self._schema))

    def read(self, stamps: Mapping[str, int], known: Mapping[str, tuple[int, int, bytes, str]]) -> None:
        """`known` has the row of each path that the index holds."""
        from concurrent.futures import ThreadPoolExecutor

        db, paths, last = self.db, list(stamps), max(self.notes, default=0)
        # One batch's words are indexed on another core while the next is read. Wait for that before using `db`.
        with ThreadPoolExecutor(1) as pool:
            indexing = pool.submit(lambda: None)
            for start in range(0, len(paths), _BATCH):
                progress.step("Indexing notes", start, len(paths))
                batch, word_rows = [], []
                for path in paths[start : start + _BATCH]:
                    content = digest(data := self._load(path))
                    # A file that could not be read is tried again.
                    stamp = stamps[path] if isinstance(data, bytes) or data == NOT_TEXT else 0
                    if row := known.get(path):
                        indexing.result()
                        note = row[0]
                        if row[2] == content:
                            if row[1] != stamp:
                                db.execute("UPDATE notes SET stamp = ? WHERE id = ?", (stamp, note))
                            continue
                        _remove(db, note)
                    else:
                        note = last = last + 1
                    entry = self._entry(path, data)
                    word_rows += (rows := _word_rows(note, entry.chunks))
                    self.words |= (words := set(" ".join([text for one in rows for text in one[1:]]).split()))
                    entry = with_languages(entry, words)
                    self.notes[note] = entry.note
                    self.changed.append(path)
                    batch.append((note, stamp, content, entry))
                indexing.result()
                _add(db, batch)
                indexing = pool.submit(_add_words, db, word_rows)
            indexing.result()


def _sync(
    db: sqlite3.Connection, settings: Settings, leave_out: Collection[str], warn: Warn, update: bool
) -> Catalog:
    rows = db.execute("SELECT id, stamp, digest, facts FROM notes").fetchall()
    stored = json.loads("[" + ",".join([row[3] for row in rows]) + "]")
    notes = {row[0]: tuple.__new__(IndexedNote, facts) for row, facts in zip(rows, stored, strict=True)}
    state = {key: json.loads(value) for key, value in db.execute("SELECT * FROM state")}
    if state and not update:
        return Catalog(db, notes, state["others"], Languages(*state["languages"]))
    scanned_ns, own = time.time_ns(), search_settings(settings)
    files, others = to_search(settings, own, leave_out, warn)
    # A hash has 64 bits, and for integers is not salted.
    stamps = {path: hash(stamp) if trusted(stamp, scanned_ns) else 0 for path, stamp in files.items()}
    known = {facts[0]: row for row, facts in zip(rows, stored, strict=True)}
    gone = [row[0] for path, row in known.items() if path not in stamps]
    doubtful = {
        p: stamp for p, stamp in stamps.items() if not stamp or p not in known or known[p][1] != stamp
    }
    if not (gone or doubtful) and state.get("others") == others:
        return Catalog(db, notes, others, Languages(*state["languages"]))
    with db:
        for note in gone:
            _remove(db, note)
            del notes[note]
        done = _Update(db, settings, notes, warn)
        done.read(doubtful, known)
        languages = settle(db, notes, own.language)
        vocabulary.add_words(db, done.words)
        vocabulary.update_stems(db, notes, languages)
        kept = {"languages": languages.to_text(), "others": json.dumps(others)}
        db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", kept.items())
    if cut := sorted(p for p in done.changed if not is_note(p) and files[p][2] > most_bytes(own, p)):
        warn(
            f"Only the start of {count(len(cut), 'large file')} is searched: {listed(cut, 3)}. "
            "For more, raise file_bytes or data_bytes under [search]."
        )
    return Catalog(db, notes, others, languages, len(done.changed), len(gone))


def with_index(
    vault: Vault,
    db: PathLike | None,
    job: Callable[[Catalog], T],
    *,
    rebuild: bool = False,
    leave_out: Collection[str] = (),
    update: bool = True,
    warn: Warn | None = None,
) -> T:
    """The result of `job` on the vault as it is now, or without `update` as it was last indexed, if ever.

    It may run twice, so it must write nothing.
    """
    settings, tell = vault.session.settings(), warn or vault.session.tell
    return with_database(
        vault, settings, db, lambda db: job(_sync(db, settings, leave_out, tell, update)), rebuild
    )
