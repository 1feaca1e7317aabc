"""Reads a query: which of its words count, and the words of the notes that each stands for.

A query is too short to show its language, so each word is stemmed in every language that the notes have.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg2rdf.base.stopwords import FUNCTION_WORDS
from kg2rdf.search import vocabulary
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.languages import Languages
from kg2rdf.search.stemming import ENGLISH, languages_of, stems
from kg2rdf.search.words import MOST_WORDS, query_words, unaccented

_COMPOUNDING = frozenset(
    ("danish", "dutch", "esperanto", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish")
)
_START = 5
"""How many first letters related words share."""
_PART = 4
"""The shortest stem that is looked for inside a compound."""

Forms = dict[str, set[str]]
"""Words of the notes, each with the languages in whose notes it counts."""


class Term(NamedTuple):
    word: str
    forms: Forms
    """The word with any accents and endings."""
    relatives: Forms
    """Words that start alike, and compounds."""
    function_word_in: frozenset[str]


class Query(NamedTuple):
    text: str
    terms: list[Term]
    """Each once."""
    order: list[str]
    """The word of each term, where and as often as the query has it."""


def counted_words(languages: Languages, text: str) -> list[str]:
    """Function words count only when there are no others."""
    words = query_words(text)
    return ([word for word in words if word not in languages.left_out] or words)[:MOST_WORDS]


def _candidates(languages: Languages, word: str) -> list[str]:
    return [language for language in languages.in_use if language in languages_of(word)]


def word_keys(languages: Languages, word: str) -> frozenset[tuple[str, str]]:
    """Two words are forms of one if they share a key."""
    stemmed = [(language, stems(language, [word])[0]) for language in _candidates(languages, word)]
    return frozenset([("", unaccented(word)), *stemmed])


def forms_of(catalog: Catalog, word: str) -> Forms:
    # A word typed without its accents is stemmed as the notes spell it too.
    spellings = vocabulary.spellings(catalog.db, word)
    forms: Forms = defaultdict(set, {spelling: {ENGLISH} for spelling in spellings})  # every note has English
    for language in _candidates(catalog.languages, word):
        for stem in set(stems(language, spellings)):
            for form in vocabulary.with_stem(catalog.db, language, stem):
                forms[form].add(language)
    return dict(forms)


def _parts(catalog: Catalog, language: str, bare: str) -> Iterator[str]:
    """The words that a compound ends in."""
    ends = [bare[start:] for start in range(3, min(len(bare), 40) - _START + 1)]
    for stem in stems(language, ends):
        yield from vocabulary.with_stem(catalog.db, language, stem) if len(stem) >= _PART else ()


def _relatives(catalog: Catalog, word: str) -> Forms:
    """A stemmer misses derived words, changed roots and compounds. English has too few of them to gain by this."""
    bare, found = unaccented(word), defaultdict(set)
    if len(bare) < _PART or any(map(str.isdigit, bare)):
        return {}
    containing = functools.cache(lambda stem: vocabulary.containing(catalog.db, stem))
    for language in _candidates(catalog.languages, word):
        if language == ENGLISH:
            continue
        [stem] = stems(language, [word])
        related = vocabulary.starting_with(catalog.db, bare[:_START]) if len(bare) >= _START else []
        if language in _COMPOUNDING and len(stem) >= _PART:
            related += [*containing(stem), *_parts(catalog, language, bare)]
        for other in related:
            found[other].add(language)
    return dict(found)


def read_query(catalog: Catalog, text: str, phrases: Sequence[str] = ()) -> Query:
    """The words of the phrases count too, so that each note that has those is a match."""
    languages = catalog.languages
    words = [word for part in (*phrases, text) for word in counted_words(languages, part)][:MOST_WORDS]
    idle_in = {w: frozenset(one for one in languages.shown if w in FUNCTION_WORDS[one]) for w in words}
    if phrases or all(idle_in.values()):
        idle_in = dict.fromkeys(words, frozenset())
    # Two forms of a word are one term, if that is so in every note.
    sure = {"", *(languages.main if len(languages.main) == 1 else ()), ENGLISH}
    keys = {word: {key for key in word_keys(languages, word) if key[0] in sure} for word in words}
    terms: dict[str, Term] = {}
    for word, idle in idle_in.items():
        same = (term for term in terms.values() if keys[word] & keys[term.word])
        terms[word] = next(same, None) or Term(word, forms_of(catalog, word), _relatives(catalog, word), idle)
    whole = " ".join(filter(None, [text, *phrases]))
    return Query(
        whole, [term for word, term in terms.items() if term.word == word], [terms[w].word for w in words]
    )
