"""Search's SQLite databases: the index's tables, who may use it, and what happens when a file is damaged."""

import collections
import contextlib
import functools
import hashlib
import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import Stemmer

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import Settings
from kg2rdf.search.settings import search_settings
from kg2rdf.session.cache.folder import cache_folder, locked
from kg2rdf.session.cache.freshness import fingerprint
from kg2rdf.session.vault import Vault

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

DAMAGE = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError)
_DAMAGED = "The search index was damaged, and is being rebuilt."
_FILE_NAME = "search.sqlite"
_APPLICATION = b"kg2s"
_SCHEMA = f"""
PRAGMA application_id = {int.from_bytes(_APPLICATION)};
BEGIN;
CREATE TABLE meta(mark BLOB);
CREATE TABLE notes(id INTEGER PRIMARY KEY, stamp INTEGER, digest BLOB, facts TEXT);
CREATE TABLE chunks(id INTEGER PRIMARY KEY, heading TEXT, text TEXT, line INTEGER, lines TEXT);
CREATE TABLE links(
  source INTEGER, name TEXT, target_id TEXT, key TEXT, typed INTEGER, PRIMARY KEY(source, name, target_id)
) WITHOUT ROWID;
CREATE INDEX links_by_key ON links(key);
CREATE TABLE refs(source INTEGER, reference TEXT, key TEXT, PRIMARY KEY(source, reference)) WITHOUT ROWID;
CREATE INDEX refs_by_key ON refs(key);
CREATE TABLE state(key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE guesses(text BLOB PRIMARY KEY, languages TEXT) WITHOUT ROWID;
CREATE TABLE vocabulary(id INTEGER PRIMARY KEY, word TEXT, bare TEXT, UNIQUE(bare, word));
CREATE TABLE stems(language TEXT, stem TEXT, word TEXT, PRIMARY KEY(language, stem, word)) WITHOUT ROWID;
CREATE TABLE stemmed_words(language TEXT PRIMARY KEY, last INTEGER);
CREATE TABLE stemmed_notes(note INTEGER, language TEXT, PRIMARY KEY(note, language)) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(heading, text, content='', columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE terms USING fts5vocab(words, instance);
INSERT INTO words(words, rank) VALUES ('hashsize', 16777216);
"""


class _Outdated(Exception):
    """The database was made by other code or with other settings."""


@dataclass
class _Memory:
    """A database that a Vault keeps between calls when it has no cache folder to keep it in."""

    turn: threading.Lock = field(default_factory=threading.Lock)
    db: sqlite3.Connection = field(default_factory=lambda: _connect(":memory:"))

    def __del__(self) -> None:
        self.db.close()


_memories: "weakref.WeakKeyDictionary[Vault, dict[str, _Memory]]" = weakref.WeakKeyDictionary()
_memories_turn = threading.Lock()


@functools.cache
def _code() -> bytes:
    modules = "chunks database files identifying languages stemming sync vocabulary words"
    sources = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in modules.split()]
    return b"".join([*sources, Stemmer.version().encode(), sqlite3.sqlite_version.encode()])


def _mark(settings: Settings) -> bytes:
    """The format's version: equal only where the same files would give the same index."""
    own = search_settings(settings)
    chosen = ascii((own.language, own.file_bytes, own.data_bytes)).encode()
    return hashlib.sha256(fingerprint(settings) + _code() + chosen).digest()


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=30, check_same_thread=False)
    db.executescript("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000")
    return db


def _prepare(db: sqlite3.Connection, settings: Settings) -> None:
    """Make the index's tables in an empty database. Raises _Outdated if it holds those of another index."""
    mark = _mark(settings)
    if db.execute("SELECT 1 FROM sqlite_master").fetchone():
        if db.execute("SELECT mark FROM meta").fetchall() != [(mark,)]:
            raise _Outdated
        return
    try:
        with db:
            db.executescript(_SCHEMA).execute("INSERT INTO meta VALUES (?)", (mark,))
    except sqlite3.Error as error:
        if "no such module" in str(error):
            message = "Search needs SQLite with FTS5. Use a Python from python.org or your system."
            raise Kg2rdfError(message) from None
        raise


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _claim(path: Path) -> None:
    """Make sure that a file named by the user is ours to replace."""
    if path.exists() and not path.is_file():
        raise Kg2rdfError("The index must be a file. Give --db a name such as search.sqlite.", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        return
    with open(path, "rb") as file:
        header = file.read(72)
    if not header or header[68:] == _APPLICATION:
        return
    foreign = header.startswith(b"SQLite format 3\0") and len(header) == 72
    if foreign or not (path.suffix in (".db", ".sqlite", ".sqlite3") or beside(path, ".lock").exists()):
        raise Kg2rdfError("This is not a search index, and was left alone. Give --db another name.", path)
    kept = beside(path, f".damaged-{os.urandom(3).hex()}")
    path.rename(kept)
    progress.notice(f"{_DAMAGED} The old file is now {kept}.")


def index_path(settings: Settings, db: PathLike | None) -> Path | None:
    """None when the index is kept in memory. Raises OSError."""
    if db is not None:
        return Path(os.path.realpath(os.path.expanduser(db)))
    folder = cache_folder(settings)
    return folder and folder / _FILE_NAME


def on_disk(path: Path, job: Job[T], rebuild: bool, on_damage: Callable[[Exception], None]) -> T:
    """The result of `job` on a file. If that is damaged, `on_damage` is told and `job` runs on a new one."""
    if path.exists():
        try:
            if not rebuild:
                with contextlib.suppress(_Outdated), contextlib.closing(_connect(path)) as db:
                    return job(db)
        except DAMAGE as error:
            on_damage(error)
        for ending in ("", "-journal"):
            beside(path, ending).unlink(missing_ok=True)
    with contextlib.closing(_connect(path)) as db:
        return job(db)


def in_memory(vault: Vault, name: str, job: Job[T], rebuild: bool) -> T:
    with _memories_turn:
        memory = _memories.setdefault(vault, collections.defaultdict(_Memory))[name]
    with memory.turn:
        if not rebuild:
            with contextlib.suppress(_Outdated):
                return job(memory.db)
        memory.db.close()
        memory.db = _connect(":memory:")
        return job(memory.db)


def with_database(vault: Vault, settings: Settings, db: PathLike | None, job: Job[T], rebuild: bool) -> T:
    """The result of `job`, which has the index to itself, and runs again if that turns out to be damaged."""

    def on_index(connection: sqlite3.Connection) -> T:
        _prepare(connection, settings)
        return job(connection)

    try:
        if path := index_path(settings, db):
            if db is not None:
                _claim(path)
            with locked(beside(path, ".lock")):
                return on_disk(path, on_index, rebuild, lambda _: progress.notice(_DAMAGED))
    except (OSError, sqlite3.OperationalError) as error:
        if db is not None:
            reason = getattr(error, "strerror", None) or error
            raise Kg2rdfError(f"Cannot keep the index here: {reason}. Give --db another place.", db) from None
        vault.session.tell_cache_unusable(settings, error)
    return in_memory(vault, "index", on_index, rebuild)


def index_problem(vault: Vault) -> str | None:
    """What is wrong with the index, and the remedy. One that is absent or out of date is healthy.

    The index is only read.
    """
    try:
        path = index_path(vault.session.settings(), None)
        if path is None or not path.exists():
            return None
        with locked(beside(path, ".lock")):
            if beside(path, "-journal").exists():  # an update was cut short, and the next use undoes it
                return None
            with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
                verdict = db.execute("PRAGMA quick_check(1)").fetchone()[0]
    except TimeoutError:
        return None
    except OSError as error:
        return f"The search index cannot be read: {error.strerror}. Choose another place with --cache-dir."
    except DAMAGE as error:
        verdict = str(error)
    if verdict == "ok":
        return None
    return f"The search index is damaged ({' '.join(verdict.split())}). Run `kg2rdf index --rebuild`."
