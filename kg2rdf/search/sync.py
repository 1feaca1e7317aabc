"""Brings the index up to date with the vault's files, reading only those that changed."""

import functools
import json
import sqlite3
import time
from collections.abc import Callable, Collection

from kg2rdf.base import progress
from kg2rdf.base.paths import PathLike, is_note
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import count, listed
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.schema import schema_of
from kg2rdf.core.notes.names import lookup_key, value_key
from kg2rdf.core.notes.note import load, parse_note
from kg2rdf.core.notes.scan import Stamp, scan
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
from kg2rdf.search.files import NOT_TEXT, file_entry, listed_files, load_start, most_bytes
from kg2rdf.search.identifying import evident_languages
from kg2rdf.search.ignored import git_ignores
from kg2rdf.search.languages import Languages, settle
from kg2rdf.search.settings import SearchSettings, search_settings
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


def _to_search(
    settings: Settings, own: SearchSettings, leave_out: Collection[str], warn: Callable[[str], None]
) -> tuple[dict[str, Stamp], list[str]]:
    """The stamp of each file to search, and the path of every file that is no note."""
    listing = scan(settings.root, settings.exclude, (".skills",))
    ignored, excluded = git_ignores(settings.root), settings.obsidian.is_excluded
    for problem in settings.obsidian.problems:
        warn(problem)
    stamps, warnings = listing.notes, listing.warnings
    if own.files:
        for path, found in listed_files(settings, own, [p for p in listing.others if not ignored(p)]):
            if isinstance(found, str):
                warnings.append((path, found))
            else:
                stamps[path] = found
    for path, reason in warnings:
        if not (ignored(path) or ignored(path + "/") or excluded(path + "/")):
            warn(f"{path} is not searched: {reason}.")
    kept = {p: stamp for p, stamp in stamps.items() if not (ignored(p) or p in leave_out or excluded(p))}
    return kept, listing.others


def _with_languages(entry: IndexEntry, words: set[str]) -> IndexEntry:
    languages = evident_languages(words) if entry.note.is_prose else []
    is_ascii = bool(languages) or not any(word.isalpha() and not word.isascii() for word in words)
    return entry._replace(note=entry.note._replace(languages=languages, is_ascii=is_ascii))


def _store(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, value))


def _sync(
    db: sqlite3.Connection,
    settings: Settings,
    leave_out: Collection[str],
    warn: Callable[[str], None],
    update: bool,
) -> Catalog:
    rows = db.execute("SELECT id, stamp, digest, facts FROM notes").fetchall()
    stored = json.loads("[" + ",".join([row[3] for row in rows]) + "]")
    notes = {row[0]: tuple.__new__(IndexedNote, facts) for row, facts in zip(rows, stored, strict=True)}
    state = {key: json.loads(value) for key, value in db.execute("SELECT * FROM state")}
    if state and not update:
        return Catalog(db, notes, state["others"], Languages(*state["languages"]))
    scanned_ns, own = time.time_ns(), search_settings(settings)
    files, others = _to_search(settings, own, leave_out, warn)
    # A hash has 64 bits, and for integers is not salted.
    stamps = {path: hash(stamp) if trusted(stamp, scanned_ns) else 0 for path, stamp in files.items()}
    known = {facts[0]: row for row, facts in zip(rows, stored, strict=True)}
    gone = [row[0] for path, row in known.items() if path not in stamps]
    doubtful = [p for p, stamp in stamps.items() if not stamp or p not in known or known[p][1] != stamp]
    if not (gone or doubtful) and state.get("others") == others:
        return Catalog(db, notes, others, Languages(*state["languages"]))
    from concurrent.futures import ThreadPoolExecutor

    from kg2rdf.core.ontology.reader import read_ontology

    # The ontology is read only when a note has changed, since that would slow every search.
    schema = functools.cache(lambda: schema_of(read_ontology(settings.ontology), settings))
    last, changed, cut = max(notes, default=0), 0, []
    new_words: set[str] = set()
    # One batch's words are indexed on another core while the next is read. Wait for that before using `db`.
    with db, ThreadPoolExecutor(1) as pool:
        indexing = pool.submit(lambda: None)
        for note in gone:
            _remove(db, note)
            del notes[note]
        for start in range(0, len(doubtful), _BATCH):
            progress.step("Indexing notes", start, len(doubtful))
            batch, word_rows = [], []
            for path in doubtful[start : start + _BATCH]:
                most = None if is_note(path) else most_bytes(own, path)
                root, limits = settings.root, settings.limits
                data = load(root, path, limits) if most is None else load_start(root, path, most)
                if isinstance(data, str):
                    warn(f"{path} is searched by its name only: {data}.")
                content = digest(data)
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
                if most is None:
                    entry = index_entry(NoteFacts(parse_note(path, data, limits), schema()))
                else:
                    entry = file_entry(path, data)
                    cut += [path] if files[path][2] > most and isinstance(data, bytes) else []
                word_rows += (own_rows := _word_rows(note, entry.chunks))
                words = set(" ".join([text for row in own_rows for text in row[1:]]).split())
                new_words |= words
                entry = _with_languages(entry, words)
                notes[note] = entry.note
                batch.append((note, stamp, content, entry))
            indexing.result()
            _add(db, batch)
            indexing = pool.submit(_add_words, db, word_rows)
            changed += len(batch)
        indexing.result()
        languages = settle(db, notes, own.language)
        vocabulary.add_words(db, new_words)
        vocabulary.update_stems(db, notes, languages)
        _store(db, "languages", languages.to_text())
        _store(db, "others", json.dumps(others))
    if cut:
        warn(
            f"Only the start of {count(len(cut), 'large file')} is searched: {listed(sorted(cut), 3)}. "
            "For more, raise file_bytes or data_bytes under [search]."
        )
    return Catalog(db, notes, others, languages, changed, len(gone))


def with_index(
    vault: Vault,
    db: PathLike | None,
    job: Callable[[Catalog], T],
    *,
    rebuild: bool = False,
    leave_out: Collection[str] = (),
    update: bool = True,
) -> T:
    """The result of `job` on the vault as it is now, or without `update` as it was last indexed, if ever.

    It may run twice, so it must write nothing.
    """
    settings, warn = vault.session.settings(), vault.session.tell
    return with_database(
        vault, settings, db, lambda db: job(_sync(db, settings, leave_out, warn, update)), rebuild
    )
