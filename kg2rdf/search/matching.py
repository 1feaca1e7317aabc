"""Scores notes on their words: BM25 by field, words that stand together, and exact names.

FTS5 finds and counts the words. Its own bm25() is not used: it has one length for all columns, counts
chunks where a word's rarity is a matter of notes, and gives nothing for a word in half of a small vault.
"""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import CHUNK_BITS, IDENTITY, LAST_CHUNK, PROPERTIES, SUMMARY, alias_names
from kg2rdf.search.weights import Weights
from kg2rdf.search.words import UNSPACED, Query, name_key, prepared, stems

_MOST_HITS = 2000
_ASCII_WORD = "[A-Za-z0-9]+"
_WORD = rf"[{UNSPACED}]{{1,20}}|[^\s\x00-/:-@\[-`{{-\xa9\u2010-\u206f\u3000-\u3004{UNSPACED}]+"
_COUNTS = """
SELECT doc, sum(col = 'heading'), sum(col = 'text') FROM terms WHERE term = CAST(? AS TEXT) GROUP BY doc
"""


@dataclass
class Matches:
    text: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By note."""
    chunks: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By chunk id: how much of the query it holds."""
    phrase: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    rarity: dict[str, float] = field(default_factory=dict)
    """By term."""
    named: set[int] | None = None
    """The notes whose identity chunk holds every term."""


def _rarity(notes: int, holders: int) -> float:
    return math.log(1 + (notes - holders + 0.5) / (holders + 0.5))


def _score_term(catalog: Catalog, term: str, weights: Weights, matches: Matches) -> None:
    rows = catalog.db.execute(_COUNTS, (term.encode("latin-1"),))
    in_chunks = {chunk: in_text + weights.heading * in_heading for chunk, in_heading, in_text in rows}
    means = catalog.mean_sizes
    counts: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for chunk, times in in_chunks.items():
        counts[chunk >> CHUNK_BITS][min(chunk & LAST_CHUNK, PROPERTIES)] += times
    matches.rarity[term] = rarity = _rarity(len(catalog.notes), len(counts))
    fields = (
        (weights.identity, weights.short_saturation, weights.short_length),
        (weights.summary, weights.short_saturation, weights.short_length),
        (1.0, weights.saturation, weights.length),
    )
    for note, found in counts.items():
        sizes, score = catalog.notes[note].sizes, 0.0
        for number in (IDENTITY, SUMMARY, PROPERTIES):
            if times := found[number]:
                weight, k1, b = fields[number]
                score += weight * times / (times + k1 * (1 - b + b * sizes[number] / means[number]))
        matches.text[note] += rarity * score
    for chunk, times in in_chunks.items():
        matches.chunks[chunk] += rarity * times / (times + 0.5)
    named = {note for note, found in counts.items() if found[IDENTITY]}
    matches.named = named if matches.named is None else matches.named & named


def _score_pair(catalog: Catalog, pair: tuple[str, str], weights: Weights, matches: Matches) -> None:
    # A word holds only letters, digits and marks, so inside quotes it cannot be FTS5 syntax.
    near = f'NEAR("{pair[0]}" "{pair[1]}", {weights.gap})'
    counts: dict[int, float] = defaultdict(float)
    for (chunk,) in catalog.db.execute("SELECT rowid FROM words WHERE words MATCH ?", (near,)):
        counts[chunk >> CHUNK_BITS] += 1 if chunk & LAST_CHUNK >= PROPERTIES else 2
        matches.chunks[chunk] += 0.5
    rarity = _rarity(len(catalog.notes), len(counts))
    for note, times in counts.items():
        matches.phrase[note] += rarity * times / (times + 1)


def match(catalog: Catalog, query: Query, weights: Weights) -> Matches:
    matches = Matches()
    for term in query.terms:
        _score_term(catalog, term, weights, matches)
    for pair in dict.fromkeys(itertools.pairwise(query.words)) if weights.phrase else ():
        if pair[0] != pair[1]:
            _score_pair(catalog, pair, weights, matches)
    return matches


def find_terms(catalog: Catalog, text: str, terms: Collection[str]) -> list[tuple[int, set[str]]]:
    """Where in `text` these terms are. Only the words that could have such a stem go to the stemmer."""
    starts = tuple({term[: max(1, min(len(term) - 1, 3))] for term in terms})
    found = [
        (word.start(), prepared(word[0]))
        for word in re.finditer(_ASCII_WORD if text.isascii() else _WORD, text)
        if not word[0].isascii() or word[0].lower().startswith(starts)
    ]
    stemmed = stems(catalog.db, [word for _, word in found])
    return [(at, shared) for at, word in found if (shared := stemmed[word].intersection(terms))][:_MOST_HITS]


def named_notes(catalog: Catalog, query: Query, matches: Matches) -> dict[int, float]:
    """Most for a note that the query names letter for letter, least if its names merely hold the words."""
    key, literal = name_key(query.text), fold(" ".join(query.text.split()))
    found = dict.fromkeys(matches.named or (), 0.5)
    for note in (catalog.notes if matches.named is None else matches.named) if literal else ():
        facts = catalog.notes[note]
        names = [n for n in (facts.title, name_of(facts.path), facts.id, *alias_names(facts.aliases)) if n]
        if literal in map(fold, names):
            found[note] = 1.5
        elif key and key in map(name_key, names):
            found[note] = 1.3
    return found
