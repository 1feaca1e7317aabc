"""Scores notes on their words: BM25 by field, words that stand together, and exact names.

FTS5 finds the words. Its own bm25() is not used: it has one length for all columns, counts
chunks where a word's rarity is a matter of notes, and gives nothing for a word in half of a small vault.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from kg2rdf.base.text import fold
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import CHUNK_BITS, IDENTITY, LAST_CHUNK, PROPERTIES, SUMMARY, alias_names
from kg2rdf.search.querying import Forms, Query, Term
from kg2rdf.search.stemming import ENGLISH
from kg2rdf.search.weights import Weights
from kg2rdf.search.words import located, name_key

_MOST_HITS = 2000
# The places in a heading are counted down from -100, so that none is near one in the text.
_PLACES = """
SELECT doc, group_concat(CASE col WHEN 'text' THEN offset ELSE -100 - offset END)
FROM terms WHERE term = ? GROUP BY doc
"""

Places = dict[int, str]
"""By chunk id, the number of each word that matches, with commas between. Few are ever parsed."""


@dataclass
class Matches:
    text: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By note."""
    having: set[int] = field(default_factory=set)
    """The notes that have a word of the query, and not just a relative of one."""
    holders: dict[str, set[int]] = field(default_factory=dict)
    """The same by term."""
    chunks: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By chunk id: how much of the query it holds."""
    phrase: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    rarity: dict[str, float] = field(default_factory=dict)
    """By term."""
    terms: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For each word of the notes that matched, the terms that it stands for."""
    named: set[int] | None = None
    """The notes whose identity chunk holds every term."""


def _rarity(notes: int, holders: int) -> float:
    return math.log(1 + (notes - holders + 0.5) / (holders + 0.5))


def find_places(catalog: Catalog, forms: Forms, guessing: bool = True) -> dict[str, Places]:
    """Where each form is, in the notes for which it counts."""
    found, notes = {}, catalog.notes
    spoken = functools.cache(lambda note: catalog.languages.of(notes[note], guessing))
    for form, languages in forms.items():
        rows = catalog.db.execute(_PLACES, (form,)).fetchall()
        if ENGLISH not in languages:
            rows = [row for row in rows if not languages.isdisjoint(spoken(row[0] >> CHUNK_BITS))]
        if rows:
            found[form] = dict(rows)
    return found


def _joined(forms: Mapping[str, Places]) -> Places:
    joined: Places = {}
    for places in forms.values():
        joined |= places | {
            chunk: f"{joined[chunk]},{places[chunk]}" for chunk in places.keys() & joined.keys()
        }
    return joined


def _counts(places: Places, weights: Weights) -> dict[int, float]:
    extra = weights.heading - 1
    return {chunk: listed.count(",") + 1 + extra * listed.count("-") for chunk, listed in places.items()}


def _by_field(in_chunks: Mapping[int, float]) -> dict[int, list[float]]:
    counts: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for chunk, times in in_chunks.items():
        counts[chunk >> CHUNK_BITS][min(chunk & LAST_CHUNK, PROPERTIES)] += times
    return counts


def _score_places(catalog: Catalog, places: Places, worth: float, weights: Weights, matches: Matches) -> None:
    """BM25, for a term of this `worth`."""
    in_chunks = _counts(places, weights)
    for chunk, times in in_chunks.items():
        matches.chunks[chunk] += worth * times / (times + 0.5)
    mean_sizes = catalog.mean_sizes
    fields = (
        (weights.identity, weights.short_saturation, weights.short_length),
        (weights.summary, weights.short_saturation, weights.short_length),
        (1.0, weights.saturation, weights.length),
    )
    for note, found in _by_field(in_chunks).items():
        facts, score = catalog.notes[note], 0.0
        sizes, means = facts.sizes, mean_sizes[facts.is_file]
        for number in (IDENTITY, SUMMARY, PROPERTIES):
            if times := found[number]:
                weight, k1, b = fields[number]
                score += weight * times / (times + k1 * (1 - b + b * sizes[number] / means[number]))
        matches.text[note] += worth * score * (weights.file if facts.is_file else 1)


def _rarity_of(catalog: Catalog, places: Places) -> float:
    return _rarity(len(catalog.notes), len({chunk >> CHUNK_BITS for chunk in places}))


def _score_term(catalog: Catalog, term: Term, weights: Weights, matches: Matches) -> Places:
    forms = find_places(catalog, term.forms)
    places = _joined(forms)
    matches.rarity[term.word] = worth = _rarity_of(catalog, places)
    if idle := term.function_word_in:
        notes, best_of = catalog.notes, catalog.languages.best_of
        places = {c: at for c, at in places.items() if idle.isdisjoint(best_of(notes[c >> CHUNK_BITS]))}
    else:
        named = {chunk >> CHUNK_BITS for chunk in places if chunk & LAST_CHUNK == IDENTITY}
        matches.named = named if matches.named is None else matches.named & named
        # A share of the score is what the word would earn if its relatives were forms of it.
        others = {word: languages for word, languages in term.relatives.items() if word not in forms}
        if weights.related and (relatives := find_places(catalog, others, guessing=False)):
            wider = _joined(forms := forms | relatives)
            _score_places(catalog, wider, weights.related * _rarity_of(catalog, wider), weights, matches)
            worth *= 1 - weights.related
    _score_places(catalog, places, worth, weights, matches)
    matches.holders[term.word] = {chunk >> CHUNK_BITS for chunk in places}
    matches.having |= matches.holders[term.word]
    for form in forms if places or not idle else ():
        matches.terms[form].add(term.word)
    return places


def _stand_together(first: str, second: str, gap: int) -> bool:
    others = set(map(int, second.split(",")))
    return any(not others.isdisjoint(range(at - gap - 1, at + gap + 2)) for at in map(int, first.split(",")))


def _score_pair(catalog: Catalog, first: Places, second: Places, weights: Weights, matches: Matches) -> None:
    counts: dict[int, float] = defaultdict(float)
    for chunk in first.keys() & second.keys():
        if _stand_together(first[chunk], second[chunk], weights.gap):
            counts[chunk >> CHUNK_BITS] += 1 if chunk & LAST_CHUNK >= PROPERTIES else 2
            matches.chunks[chunk] += 0.5
    rarity = _rarity(len(catalog.notes), len(counts))
    for note, times in counts.items():
        matches.phrase[note] += rarity * times / (times + 1)


def match(catalog: Catalog, query: Query, weights: Weights) -> Matches:
    matches, places = Matches(), {}
    for term in query.terms:
        places[term.word] = _score_term(catalog, term, weights, matches)
    idle = {term.word for term in query.terms if term.function_word_in and not places[term.word]}
    pairs = itertools.pairwise([word for word in query.order if word not in idle])
    for first, second in dict.fromkeys(pairs) if weights.phrase else ():
        if first != second:
            _score_pair(catalog, places[first], places[second], weights, matches)
    return matches


def find_terms(text: str, matches: Matches) -> list[tuple[int, set[str]]]:
    """Where in `text` the query's terms are."""
    found: dict[int, set[str]] = defaultdict(set)
    for at, word in located(text):
        if word in matches.terms:
            found[at] |= matches.terms[word]
    return list(found.items())[:_MOST_HITS]


def named_notes(catalog: Catalog, query: Query, matches: Matches) -> dict[int, float]:
    """Most for a note that the query names letter for letter, least if its names merely hold the words."""
    key, literal = name_key(query.text), fold(" ".join(query.text.split()))
    found = dict.fromkeys(matches.named or (), 0.5)
    for note in (catalog.notes if matches.named is None else matches.named) if literal else ():
        facts = catalog.notes[note]
        names = [n for n in (facts.title, facts.name, facts.id, *alias_names(facts.aliases)) if n]
        if literal in map(fold, names):
            found[note] = 1.5
        elif key and key in map(name_key, names):
            found[note] = 1.3
    return found
