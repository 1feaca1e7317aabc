"""`search` and `index`, and what they return."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike
from kg2rdf.search.catalog import Catalog, note_filter, unknown_filters
from kg2rdf.search.learning import read_log
from kg2rdf.search.ranking import Scores, rank
from kg2rdf.search.snippets import snippet
from kg2rdf.search.sync import with_index
from kg2rdf.search.weights import WEIGHTS, Weights
from kg2rdf.search.words import read_query
from kg2rdf.session.vault import Vault

Comparison = tuple[dict[str, float], dict[str, int]]


@dataclass(frozen=True)
class Hit:
    path: str
    title: str
    score: float
    snippet: str
    line: int
    deprecated: bool
    via: str | None
    """For a note that is here thanks to another, that note's path."""
    explain: Mapping[str, float] | None
    """The parts that add up to the score, if they were asked for."""

    def to_json(self) -> dict[str, Any]:
        data = dataclasses.asdict(self)
        return {key: value for key, value in data.items() if value is not None and value is not False}


@dataclass(frozen=True)
class SearchResults:
    query: str
    results: tuple[Hit, ...]
    """Best first, a note once."""
    hints: tuple[str, ...] = ()
    """On a type or a tag that was asked for and that no note has."""

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_json(self) -> dict[str, Any]:
        hints = {"hints": list(self.hints)} if self.hints else {}
        return {"query": self.query, "results": [hit.to_json() for hit in self.results], **hints}


@dataclass(frozen=True)
class IndexReport:
    notes: int
    chunks: int
    updated: int
    """Notes that were new or had changed."""
    removed: int
    vectors: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in dataclasses.asdict(self).items() if value is not None}


def as_text(words: str | Sequence[str]) -> str:
    return words if isinstance(words, str) else " ".join(words)


def compare_meanings(
    vault: Vault,
    queries: Sequence[str],
    semantic: bool,
    db: PathLike | None,
    weights: Weights = WEIGHTS,
    leave_out: Collection[str] = (),
) -> list[Comparison]:
    if not semantic:
        return [({}, {})] * len(queries)
    from kg2rdf.search.vectors import VectorIndex

    meanings = VectorIndex(vault, db, leave_out)
    return [meanings.compare(query, weights.section) for query in queries]


def _hit(catalog: Catalog, note: int, scores: Scores, nearest: Mapping[str, int], explain: bool) -> Hit:
    facts, parts, score = catalog.notes[note], scores.parts(note), scores.total.get(note, 0.0)
    borrowed = "successor" in parts or parts.get("graph", 0) + parts.get("context", 0) > score / 2
    return Hit(
        facts.path,
        catalog.title(note),
        round(score, 6),
        *snippet(catalog, note, scores.matches, nearest.get(facts.path)),
        facts.deprecated,
        catalog.notes[scores.via[note]].path if borrowed else None,
        {signal: round(value, 6) for signal, value in parts.items()} if explain else None,
    )


def search(
    vault: Vault,
    words: str | Sequence[str],
    *,
    limit: int = 10,
    include_deprecated: bool = False,
    tags: str | Sequence[str] = (),
    type: str | None = None,
    semantic: bool = False,
    explain: bool = False,
    feedback: bool = True,
    db: PathLike | None = None,
) -> SearchResults:
    """The notes that best match `words`, in which nothing is syntax. With no words, those of `tags` and `type`."""
    if limit < 1:
        raise Kg2rdfError("The limit must be 1 or more.")
    text = as_text(words)
    [(closeness, nearest)] = compare_meanings(vault, [text], semantic, db)
    helped = read_log(vault) if feedback else []
    wanted = [tags] if isinstance(tags, str) else tags

    def job(catalog: Catalog) -> SearchResults:
        passes = note_filter(catalog, wanted, type, include_deprecated)
        ranked, scores = rank(
            catalog, read_query(catalog.db, text), WEIGHTS, limit, passes, closeness, helped
        )
        if not text.strip() and (tags or type):
            paths = sorted(facts.path for facts in catalog.notes.values() if passes(facts))
            ranked = [catalog.by_path[path] for path in paths[:limit]]
        hits = tuple(_hit(catalog, note, scores, nearest, explain) for note in ranked)
        return SearchResults(text, hits, () if hits else tuple(unknown_filters(catalog, wanted, type)))

    return with_index(vault, db, job)


def hits_of(vault: Vault, words: str) -> list[tuple[str, float]]:
    """The path and the score of every note that has one of the words, without those that only links lead to."""
    if not words.strip():
        raise Kg2rdfError("Give some words to search for.")
    helped = read_log(vault)

    def job(catalog: Catalog) -> list[tuple[str, float]]:
        query, passes = read_query(catalog.db, words), note_filter(catalog)
        ranked, scores = rank(catalog, query, WEIGHTS, len(catalog.notes), passes, {}, helped)
        having = {*scores.signals["text"], *scores.signals["name"]}
        return [(catalog.notes[note].path, round(scores.total[note], 6)) for note in ranked if note in having]

    return with_index(vault, None, job)


def first_results(
    vault: Vault,
    queries: Sequence[str],
    *,
    limit: int = 10,
    semantic: bool = False,
    db: PathLike | None = None,
    weights: Weights = WEIGHTS,
    leave_out: Collection[str] = (),
) -> tuple[list[list[str]], dict[str, str | None]]:
    """The best paths for each query, feedback off; and every indexed path, with its id."""
    compared = compare_meanings(vault, queries, semantic, db, weights, leave_out)

    def job(catalog: Catalog) -> tuple[list[list[str]], dict[str, str | None]]:
        found, live = [], note_filter(catalog)
        for text, (closeness, _) in zip(queries, compared, strict=True):
            ranked, _ = rank(catalog, read_query(catalog.db, text), weights, limit, live, closeness)
            found.append([catalog.notes[note].path for note in ranked])
        return found, {note.path: note.id for note in catalog.notes.values()}

    return with_index(vault, db, job, leave_out=leave_out)


def index(
    vault: Vault, *, rebuild: bool = False, semantic: bool = False, db: PathLike | None = None
) -> IndexReport:
    """Bring the index up to date ahead of a search; with `semantic`, the vectors too."""

    def job(catalog: Catalog) -> IndexReport:
        chunks = catalog.db.execute("SELECT count(*) FROM chunks").fetchone()[0]
        return IndexReport(len(catalog.notes), chunks, catalog.changed, catalog.removed)

    report = with_index(vault, db, job, rebuild=rebuild)
    if not semantic:
        return report
    from kg2rdf.search.vectors import VectorIndex

    return dataclasses.replace(report, vectors=len(VectorIndex(vault, db, rebuild=rebuild).passages))
