"""Keeps a vector for each chunk, and says how close each note is in meaning to a query."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.paths import PathLike
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import IDENTITY, SECTIONS, SUMMARY, alias_names
from kg2rdf.search.database import Job, T, beside, in_memory, index_path, on_disk
from kg2rdf.search.embedding import EmbeddingModel, load_model
from kg2rdf.search.snippets import plain
from kg2rdf.search.sync import with_index
from kg2rdf.search.words import storable
from kg2rdf.session.processes import cores
from kg2rdf.session.vault import Vault

_BATCH = 64
_CHARACTERS = 1200
_UNRELATED = 0.2
"""The cosine that texts with nothing in common stay below."""


class Passage(NamedTuple):
    path: str
    chunk: int
    text: str


def _passages(catalog: Catalog) -> list[Passage]:
    """A note's names with its summary, and each of its sections. Of code and data, only the name."""
    heads: dict[int, str] = {}
    sections = []
    for note, chunk in catalog.all_chunks():
        facts = catalog.notes[note]
        if chunk.number == IDENTITY:
            heads[note] = storable(". ".join([catalog.title(note), *alias_names(facts.aliases)]))
        elif chunk.number == SUMMARY:
            heads[note] = f"{heads.get(note, '')}. {plain(chunk.text[:_CHARACTERS])}"
        elif facts.is_prose and chunk.number >= SECTIONS and (text := chunk.text.strip()):
            text = " ".join(plain(f"{chunk.heading}\n{text[:_CHARACTERS]}").split())
            sections.append(Passage(facts.path, chunk.number, text))
    return [*(Passage(catalog.notes[note].path, IDENTITY, text) for note, text in heads.items()), *sections]


def _one_thread_each() -> Any:
    """NumPy's own threads wait by spinning, which on a busy machine makes a model many times slower."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def _fill(db: sqlite3.Connection, model: EmbeddingModel, texts: Mapping[bytes, str]) -> dict[bytes, bytes]:
    """Embed what the database lacks, a batch at a time, so that an interrupted run loses little."""
    db.execute("CREATE TABLE IF NOT EXISTS vectors_1(key BLOB PRIMARY KEY, vector BLOB)")
    vectors = dict(db.execute("SELECT * FROM vectors_1 WHERE length(vector) = ?", (len(model.embed("")),)))
    missing = [key for key in texts if key not in vectors]
    with _one_thread_each(), ThreadPoolExecutor(min(cores(), 8)) as pool:
        for start in range(0, len(missing), _BATCH):
            progress.step("Embedding chunks", start, len(missing))
            keys = missing[start : start + _BATCH]
            made = list(zip(keys, pool.map(model.embed, [texts[key] for key in keys]), strict=True))
            vectors.update(made)
            with db:
                db.executemany("INSERT OR REPLACE INTO vectors_1 VALUES (?, ?)", made)
    if len(vectors) > 2 * len(texts):  # some slack, so that a switch of branch and back costs nothing
        with db:
            db.executemany("DELETE FROM vectors_1 WHERE key = ?", [(k,) for k in vectors if k not in texts])
    return vectors


def _on_damage(error: Exception) -> None:
    if isinstance(error, sqlite3.OperationalError):  # the file is busy or read-only, and worth keeping
        raise error
    progress.notice("The cached vectors were damaged, and are being made again.")


def _with_store(vault: Vault, db: PathLike | None, job: Job[T], rebuild: bool) -> T:
    """Vectors have a database of their own, keyed by text, since they cost far more to make than the index."""
    with contextlib.suppress(OSError, sqlite3.OperationalError):
        if index := index_path(vault.session.settings(), db):
            return on_disk(beside(index, ".vectors"), job, rebuild, _on_damage)
    return in_memory(vault, "vectors", job, rebuild)


class VectorIndex:
    """The vault's vectors. They are made with the index unlocked, so plain searches go on meanwhile."""

    def __init__(
        self,
        vault: Vault,
        db: PathLike | None,
        leave_out: Collection[str] = (),
        rebuild: bool = False,
        update: bool = True,
    ):
        import numpy

        self._model = model = load_model(vault.session.settings())
        self.passages = with_index(vault, db, _passages, leave_out=leave_out, update=update)
        keys = [hashlib.sha256(model.mark + p.text.encode()).digest()[:16] for p in self.passages]
        texts = {key: passage.text for key, passage in zip(keys, self.passages, strict=True)}
        vectors = _with_store(vault, db, lambda store: _fill(store, model, texts), rebuild)
        self._matrix = numpy.frombuffer(b"".join([vectors[key] for key in keys]), "<f4")

    def compare(self, query: str, section_share: float) -> tuple[dict[str, float], dict[str, int]]:
        """By path: closeness from 0 to 1, for notes that have any; and the nearest section."""
        import numpy

        if not query.strip():
            return {}, {}
        with _one_thread_each():
            vector = numpy.frombuffer(self._model.embed(storable(query[:_CHARACTERS])), "<f4")
        cosines = (self._matrix.reshape(-1, len(vector)) @ vector).round(5).tolist()
        heads: dict[str, float] = {}
        best: dict[str, tuple[float, int]] = {}
        for (path, chunk, _), cosine in zip(self.passages, cosines, strict=True):
            if chunk == IDENTITY:
                heads[path] = cosine
            if path not in best or cosine > best[path][0]:
                best[path] = cosine, chunk
        blended = {p: (1 - section_share) * heads.get(p, c) + section_share * c for p, (c, _) in best.items()}
        span = max(0.2, max(blended.values(), default=0) - _UNRELATED)
        closeness = {
            path: (value - _UNRELATED) / span for path, value in blended.items() if value > _UNRELATED
        }
        return closeness, {path: chunk for path, (_, chunk) in best.items()}
