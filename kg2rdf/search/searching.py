"""`search` and `index`, and what they return."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike, as_list, in_vault
from kg2rdf.base.profile import KNOWLEDGE_GRAPH
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.learning import read_log
from kg2rdf.search.narrowing import (
    Filters,
    hidden_matches,
    note_filter,
    spelling_hints,
    unknown_filters,
    with_any,
)
from kg2rdf.search.querying import read_query
from kg2rdf.search.ranking import Scores, rank
from kg2rdf.search.snippets import snippet
from kg2rdf.search.sync import with_index
from kg2rdf.search.weights import WEIGHTS, Weights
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
    file: bool = False
    """Whether it is a file of a kind that `[search] files` names, and no note."""

    def to_json(self) -> dict[str, Any]:
        data = dataclasses.asdict(self)
        return {key: value for key, value in data.items() if value is not None and value is not False}


@dataclass(frozen=True)
class SearchResults:
    query: str
    results: tuple[Hit, ...]
    """Best first, a note once."""
    hints: tuple[str, ...] = ()
    """When nothing matches: on a word, phrase, folder, type or tag that no note has, or on deprecated notes."""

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


def _several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def weights_for(vault: Vault, hops: int | None = None) -> Weights:
    if hops is None:
        hops = 2 if vault.session.settings().profile == KNOWLEDGE_GRAPH else WEIGHTS.hops
    return dataclasses.replace(WEIGHTS, hops=hops)


def compare_meanings(
    vault: Vault,
    queries: Sequence[str],
    semantic: bool,
    db: PathLike | None,
    weights: Weights = WEIGHTS,
    leave_out: Collection[str] = (),
    update: bool = True,
) -> list[Comparison]:
    if not semantic:
        return [({}, {})] * len(queries)
    from kg2rdf.search.vectors import VectorIndex

    meanings = VectorIndex(vault, db, leave_out, update=update)
    return [meanings.compare(query, weights.section) for query in queries]


def hit_of(
    catalog: Catalog, note: int, scores: Scores, nearest: Mapping[str, int], explain: bool, phrase: str
) -> Hit:
    facts, parts, score = catalog.notes[note], scores.parts(note), scores.total.get(note, 0.0)
    borrowed = "successor" in parts or parts.get("graph", 0) + parts.get("context", 0) > score / 2
    return Hit(
        facts.path,
        catalog.title(note),
        round(score, 6),
        *snippet(catalog, note, scores.matches, nearest.get(facts.path), phrase),
        facts.deprecated,
        catalog.notes[scores.via[note]].path if borrowed else None,
        {signal: round(value, 6) for signal, value in parts.items()} if explain else None,
        facts.is_file,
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
    phrases: str | Sequence[str] = (),
    without: str | Sequence[str] = (),
    folders: PathLike | Sequence[PathLike] = (),
    notes_only: bool = False,
    traverse_depth: int | None = None,
    update: bool = True,
) -> SearchResults:
    """The notes that best match `words`, in which nothing is syntax, and that have each of the `phrases`.

    With neither, those of `tags`, `type` and `folders`.
    """
    if limit < 1:
        raise Kg2rdfError("The limit must be 1 or more.")
    if traverse_depth is not None and traverse_depth < 0:
        raise Kg2rdfError("The depth must be 0 or more.")
    places = [in_vault(vault.root, folder) for folder in as_list(folders)]
    filters = Filters(
        _several(tags), type, include_deprecated, places, _several(phrases), _several(without), notes_only
    )
    text = " ".join(filter(None, [as_text(words), *filters.phrases]))
    [(closeness, nearest)] = compare_meanings(vault, [text], semantic, db, update=update)
    outcomes, weights = read_log(vault) if feedback else [], weights_for(vault, traverse_depth)

    def job(catalog: Catalog) -> SearchResults:
        passes, query = note_filter(catalog, filters), read_query(catalog, as_text(words), filters.phrases)
        unwanted = with_any(catalog, filters.without)
        ranked, scores = rank(catalog, query, weights, limit, passes, closeness, outcomes, unwanted)
        matching = scores.matches.having - unwanted
        if not text.strip() and (tags or type or places):
            matching = catalog.notes.keys() - unwanted
            listed = [note for note in matching if passes(catalog.notes[note])]
            ranked = sorted(listed, key=lambda note: catalog.notes[note].path)[:limit]
        phrase = filters.phrases[0] if filters.phrases else ""
        hits = tuple(hit_of(catalog, note, scores, nearest, explain, phrase) for note in ranked)
        hints = list(unknown_filters(catalog, filters if not hits else Filters(folders=places)))
        if not hits:
            hints += hidden_matches(catalog, filters, matching)
        if not hits or not (scores.matches.having or semantic):
            hints += spelling_hints(catalog, text, filters)
        return SearchResults(text, hits, tuple(hints))

    return with_index(vault, db, job, update=update)


def hits_of(vault: Vault, words: str) -> list[tuple[str, float]]:
    """The path and the score of every note that has one of the words, without those that only links lead to."""
    if not words.strip():
        raise Kg2rdfError("Give some words to search for.")
    outcomes = read_log(vault)

    def job(catalog: Catalog) -> list[tuple[str, float]]:
        query, passes = read_query(catalog, words), note_filter(catalog, Filters(notes_only=True))
        ranked, scores = rank(catalog, query, WEIGHTS, len(catalog.notes), passes, {}, outcomes)
        having = {*scores.matches.having, *scores.signals["name"]}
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
    """The best paths for each query, feedback off; and every indexed path, with the id that it answers to."""
    weights = weights_for(vault) if weights is WEIGHTS else weights
    compared = compare_meanings(vault, queries, semantic, db, weights, leave_out)

    def job(catalog: Catalog) -> tuple[list[list[str]], dict[str, str | None]]:
        found, live = [], note_filter(catalog, Filters())
        for text, (closeness, _) in zip(queries, compared, strict=True):
            ranked, _ = rank(catalog, read_query(catalog, text), weights, limit, live, closeness)
            found.append([catalog.notes[note].path for note in ranked])
        return found, {
            note.path: note.id if note.id and note.path in catalog.names.with_id(note.id) else None
            for note in catalog.notes.values()
        }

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
