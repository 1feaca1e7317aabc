"""A search that says why each note is among its results: the words that it holds and where, or the way to it."""

import itertools
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from kg2rdf.base.paths import real_path_inside
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.note import load, parse_note
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.learning import read_log
from kg2rdf.search.narrowing import Filters, note_filter, respellings, unknown_filters
from kg2rdf.search.querying import Query, counted_words, read_query
from kg2rdf.search.ranking import Scores, rank
from kg2rdf.search.searching import Hit, hit_of, weights_for
from kg2rdf.search.sync import with_index
from kg2rdf.search.words import query_words, spans
from kg2rdf.session.vault import Vault

_MOST_SPELLINGS = 12
_MOST_LINES = 200


@dataclass(frozen=True)
class Evidence:
    hit: Hit
    held: list[str]
    """The words of the query that the note has, in any form."""
    lacking: list[str]
    spellings: list[str]
    """Those words and their relatives, as the note spells them."""
    line: int | None
    """A line of the file that has one of them."""
    via: tuple[str, str] | None
    """The path and title of the note to which this one owes its place."""
    replaces: bool
    """Whether that is a deprecated note, and this one its successor."""


@dataclass(frozen=True)
class Explained:
    results: list[Evidence]
    total: int
    """The results with those past the limit."""
    with_all: int
    with_some: int
    """How many of those have every word that counts, and how many only some."""
    deprecated: int
    """The deprecated notes that match and were left out."""
    forms: frozenset[str]
    """The words of the notes that matched, as the index holds them."""
    uncounted: list[str]
    """Function words, and words past the most that count."""
    unknown: dict[str, str | None]
    """Each word that no note has, with the nearest that one has."""
    notices: list[str]


def _spelt(texts: Iterable[str], forms: Container[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in spans(text, forms)]


def _in_file(settings: Settings, hit: Hit, forms: Container[str]) -> tuple[list[str], int | None]:
    """The index knows only the first line of a value that has several, so the file itself is asked."""
    data = load(settings.root, hit.path, settings.limits)
    lines = parse_note(hit.path, data, settings.limits).text.split("\n")
    order = itertools.chain(range(hit.line - 1, len(lines)), range(min(hit.line - 1, len(lines))))
    having = list(itertools.islice((row for row in order if spans(lines[row], forms)), _MOST_LINES))
    spelt = _spelt([*(lines[row] for row in having), hit.title, hit.snippet], forms)
    return list(dict.fromkeys(spelt))[:_MOST_SPELLINGS], having[0] + 1 if having else None


def _needed(query: Query) -> list[str]:
    """A function word of one language is not looked for in that language's notes, so no note is said to lack it."""
    return [term.word for term in query.terms if not term.function_word_in]


def _evidence(settings: Settings, catalog: Catalog, query: Query, scores: Scores, note: int) -> Evidence:
    hit, matches = hit_of(catalog, note, scores, {}, False, ""), scores.matches
    held = [word for word, notes in matches.holders.items() if note in notes]
    lacking = [word for word in _needed(query) if word not in held]
    spellings, line = _in_file(settings, hit, matches.terms) if note in matches.text else ([], None)
    giver = scores.via.get(note) if hit.via or not held else None
    via = None if giver is None else (catalog.notes[giver].path, catalog.title(giver))
    return Evidence(hit, held, lacking, spellings, line, via, "successor" in scores.parts(note))


def explained(
    vault: Vault, words: str, kind: str, limit: int, include_deprecated: bool, wanted: Callable[[str], bool]
) -> Explained:
    """The notes that `search` finds and whose paths are `wanted`, in its order. With no words, those of the type."""
    settings, notices = vault.session.settings(), list[str]()
    outcomes = read_log(vault, notices.append)
    filters = Filters(type=kind or None, include_deprecated=True, notes_only=True)

    def job(catalog: Catalog) -> Explained:
        notes, query, fits = catalog.notes, read_query(catalog, words), note_filter(catalog, filters)
        eligible = {note for note, facts in notes.items() if fits(facts) and wanted(facts.path)}
        retired = set() if include_deprecated else {note for note in eligible if notes[note].deprecated}
        paths = {notes[note].path for note in eligible - retired}
        ranked, scores = rank(
            catalog, query, weights_for(vault), len(notes), lambda facts: facts.path in paths, {}, outcomes
        )
        holders, having = scores.matches.holders, scores.matches.having
        if not words.strip():
            ranked, having = [catalog.by_path[path] for path in sorted(paths)], eligible
        # A file can become a symlink after the scan.
        gone = {note for note in ranked[:limit] if not real_path_inside(vault.root, notes[note].path)}
        ranked = [note for note in ranked if note not in gone]
        with_any = scores.matches.having.intersection(ranked)
        with_all = with_any.intersection(*(holders[word] for word in _needed(query)))
        unknown = dict.fromkeys(word for word in _needed(query) if not holders[word])
        visible = Filters(include_deprecated=include_deprecated, notes_only=True)
        counted = counted_words(catalog.languages, words)
        return Explained(
            [_evidence(settings, catalog, query, scores, note) for note in ranked[: limit - len(gone)]],
            len(ranked),
            len(with_all),
            len(with_any - with_all),
            len(retired & having),
            frozenset(scores.matches.terms),
            [word for word in dict.fromkeys(query_words(words)) if word not in counted],
            unknown | dict(respellings(catalog, words, visible) if unknown else ()),
            list(dict.fromkeys([*unknown_filters(catalog, filters), *notices])),
        )

    return with_index(vault, None, job, warn=notices.append)
