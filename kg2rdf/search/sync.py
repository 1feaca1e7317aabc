"""Brings the index up to date with the vault's files, reading only those that changed."""

import functools
import json
import sqlite3
import time
from collections.abc import Callable, Collection

from kg2rdf.base import progress
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import Settings
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.schema import schema_of
from kg2rdf.core.notes.names import lookup_key, value_key
from kg2rdf.core.notes.note import load, parse_note
from kg2rdf.core.notes.scan import scan
from kg2rdf.search.catalog import Catalog, read_chunks
from kg2rdf.search.chunks import CHUNK_BITS, LAST_CHUNK, Chunk, IndexedNote, IndexEntry, index_entry
from kg2rdf.search.database import T, with_database
from kg2rdf.search.ignored import git_ignores
from kg2rdf.search.words import prepared, storable
from kg2rdf.session.cache.freshness import digest, trusted
from kg2rdf.session.vault import Vault

_BATCH = 500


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
        "INSERT INTO links VALUES (?, ?, ?, ?)",
        [(note, name, lookup_key(name), typed) for note, _, _, e in batch for name, typed in e.links.items()],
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


def _sync(
    db: sqlite3.Connection, settings: Settings, leave_out: Collection[str], warn: Callable[[str], None]
) -> Catalog:
    scanned_ns = time.time_ns()
    listing = scan(settings.root, settings.exclude, (".skills",))
    ignored, excluded = git_ignores(settings.root), settings.obsidian.is_excluded
    for problem in settings.obsidian.problems:
        warn(problem)
    for path, reason in listing.warnings:
        if not (ignored(path) or ignored(path + "/") or excluded(path + "/")):
            warn(f"{path} is not searched: {reason}.")
    stamps = {
        path: hash(stamp) if trusted(stamp, scanned_ns) else 0  # 64 bits, and for integers not salted
        for path, stamp in listing.notes.items()
        if not ignored(path) and path not in leave_out and not excluded(path)
    }
    rows = db.execute("SELECT id, stamp, digest, facts FROM notes").fetchall()
    stored = json.loads("[" + ",".join([row[3] for row in rows]) + "]")
    notes = {row[0]: tuple.__new__(IndexedNote, facts) for row, facts in zip(rows, stored, strict=True)}
    known = {facts[0]: row for row, facts in zip(rows, stored, strict=True)}
    gone = [row[0] for path, row in known.items() if path not in stamps]
    doubtful = [p for p, stamp in stamps.items() if not stamp or p not in known or known[p][1] != stamp]
    if not (gone or doubtful):
        return Catalog(db, notes, listing.others, 0, 0)
    from concurrent.futures import ThreadPoolExecutor

    from kg2rdf.core.ontology.reader import read_ontology

    # The ontology is read only when a note has changed, since that would slow every search.
    schema = functools.cache(lambda: schema_of(read_ontology(settings.ontology), settings))
    last, changed = max(notes, default=0), 0
    # One batch's words are indexed on another core while the next is read. Wait for that before using `db`.
    with db, ThreadPoolExecutor(1) as pool:
        indexing = pool.submit(lambda: None)
        for note in gone:
            _remove(db, note)
            del notes[note]
        for start in range(0, len(doubtful), _BATCH):
            progress.step("Indexing notes", start, len(doubtful))
            batch = []
            for path in doubtful[start : start + _BATCH]:
                data = load(settings.root, path, settings.limits)
                if isinstance(data, str):
                    warn(f"{path} is searched by its name only: {data}.")
                content, stamp = digest(data), stamps[path] if isinstance(data, bytes) else 0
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
                entry = index_entry(NoteFacts(parse_note(path, data, settings.limits), schema()))
                notes[note] = entry.note
                batch.append((note, stamp, content, entry))
            indexing.result()
            _add(db, batch)
            words = [row for note, _, _, entry in batch for row in _word_rows(note, entry.chunks)]
            indexing = pool.submit(_add_words, db, words)
            changed += len(batch)
        indexing.result()
    return Catalog(db, notes, listing.others, changed, len(gone))


def with_index(
    vault: Vault,
    db: PathLike | None,
    job: Callable[[Catalog], T],
    *,
    rebuild: bool = False,
    leave_out: Collection[str] = (),
) -> T:
    """The result of `job` on the vault as it is now. It may run twice, so it must write nothing."""
    settings, warn = vault.session.settings(), vault.session.tell
    return with_database(vault, settings, db, lambda db: job(_sync(db, settings, leave_out, warn)), rebuild)
