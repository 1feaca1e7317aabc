"""Says which language a text is in: by its function words where they leave no doubt, and else by a model."""

import functools
from collections import Counter, defaultdict
from collections.abc import Set
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.stopwords import FUNCTION_WORDS
from kg2rdf.search.stemming import BY_CODE, BY_SCRIPT, ENGLISH
from kg2rdf.search.words import prepared

_ENOUGH = 4
"""How many different function words show a language."""
_LEAD = 1.5
"""How many times as many it needs as the next language has."""
_CLOSE, _LEAST, _MOST_GUESSES = 0.25, 0.04, 3


@functools.cache
def _telling_words() -> dict[str, list[str]]:
    """A single Latin letter is as likely to be a variable or an initial."""
    found = defaultdict(list)
    for language, words in FUNCTION_WORDS.items():
        for word in words:
            if len(word) > 1 or not word.isascii():
                found[word].append(language)
    return dict(found)


def evident_languages(words: Set[str]) -> list[str]:
    """Those that the function words show, the plainest first."""
    telling = _telling_words()
    left = set(filter(telling.__contains__, words))
    found: list[str] = []
    while len(left) >= _ENOUGH:
        counts = Counter(sorted([language for word in left for language in telling[word]]))
        (language, most), *others = counts.most_common(2)
        left -= FUNCTION_WORDS[language]
        # The next language is no rival if it has words enough of its own: then the text is in both.
        rival = others[0][1] if others else 0
        if most < _ENOUGH * (2 if found else 1) or (
            most < _LEAD * rival and len(left & FUNCTION_WORDS[others[0][0]]) < 2 * _ENOUGH
        ):
            break
        found.append(language)
    return found


def shows_prose(language: str, words: Set[str]) -> bool:
    """Whether a guess at a language is borne out by its script, or by enough of its function words."""
    if language not in BY_SCRIPT["LATIN"]:
        return True
    return sum(language in _telling_words().get(word, ()) for word in words) >= _ENOUGH


@functools.cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        raise Kg2rdfError(
            f"Cannot load what tells languages apart: {error.strerror or error}. "
            'Name the language in kg2rdf.toml, as language = "english" under [search].'
        ) from None


def _looks_english(text: str) -> bool:
    """Enough to spare the model for most short English notes: no accent, and mostly English function words."""
    words = set(prepared(text).split())
    telling = words.intersection(_telling_words())
    only_english = [word for word in telling if _telling_words()[word] == [ENGLISH] and len(word) > 2]
    mostly = len(telling & FUNCTION_WORDS[ENGLISH]) >= 2 * len(telling - FUNCTION_WORDS[ENGLISH])
    return bool(only_english) and mostly and all(map(str.isascii, words))


def likely_languages(text: str) -> list[str]:
    """The model's guesses that have a stemmer. A short text may fit several, and stemming in each does no harm."""
    if _looks_english(text):
        return [ENGLISH]
    ranked = _model().rank(text)
    floor = max(_LEAST, _CLOSE * ranked[0][1])
    found = list(
        dict.fromkeys(BY_CODE[code] for code, chance in ranked if chance >= floor and code in BY_CODE)
    )
    return [ENGLISH] if ENGLISH in found[: _MOST_GUESSES if text.isascii() else 1] else found[:_MOST_GUESSES]
