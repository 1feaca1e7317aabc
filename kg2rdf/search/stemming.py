"""Snowball's languages, the scripts that they are written in, and the stem of a word in each."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import Stemmer

from kg2rdf.search.words import unaccented

ENGLISH = "english"
CODES = {
    "arabic": "ar ary arz",
    "armenian": "hy",
    "basque": "eu",
    "catalan": "ca oc",
    "czech": "cs sk",
    "danish": "da",
    "dutch": "nl af",
    "english": "en pcm",
    "esperanto": "eo",
    "estonian": "et",
    "finnish": "fi",
    "french": "fr",
    "german": "de",
    "greek": "el",
    "hindi": "hi",
    "hungarian": "hu",
    "indonesian": "id ms",
    "irish": "ga gd",
    "italian": "it",
    "lithuanian": "lt",
    "nepali": "ne",
    "norwegian": "no nb nn",
    "persian": "fa",
    "polish": "pl",
    "portuguese": "pt gl",
    "romanian": "ro",
    "russian": "ru",
    "serbian": "sr hr bs",
    "sesotho": "st nso",
    "spanish": "es an ext",
    "swedish": "sv",
    "tamil": "ta",
    "turkish": "tr",
    "yiddish": "yi",
}
"""Each language's ISO 639 code, then those of close relatives that have no stemmer of their own."""
BY_CODE = {code: language for language, codes in CODES.items() for code in codes.split()}

_OTHER_SCRIPTS = {
    "ARABIC": ("arabic", "persian"),
    "ARMENIAN": ("armenian",),
    "CYRILLIC": ("russian", "serbian"),
    "DEVANAGARI": ("hindi", "nepali"),
    "GREEK": ("greek",),
    "HEBREW": ("yiddish",),
    "TAMIL": ("tamil",),
}
_NOT_LATIN = {language for languages in _OTHER_SCRIPTS.values() for language in languages} - {"serbian"}
BY_SCRIPT = {"LATIN": (ENGLISH, *sorted(CODES.keys() - _NOT_LATIN - {ENGLISH})), **_OTHER_SCRIPTS}
"""The languages of each script. The first is taken when nothing speaks for another."""

_AFTER_BACK_VOWEL = re.compile("[aı][^eouöü]*$")


@functools.cache
def _written_in(letter: str) -> tuple[str, ...]:
    return BY_SCRIPT.get("LATIN" if letter.isascii() else unicodedata.name(letter, "").partition(" ")[0], ())


def languages_of(word: str) -> tuple[str, ...]:
    """Those in whose script the word ends."""
    return _written_in(word[-1])


def stems(language: str, words: Sequence[str]) -> list[str]:
    """Accents are taken off afterwards, since a stemmer knows an ending by them. English has none to go by."""
    if language == ENGLISH:
        bare = [word if word.isascii() else unaccented(word) for word in words]
        found = Stemmer.Stemmer("porter", 0).stemWords(bare)
        return [stem if len(word) > 2 else word for word, stem in zip(bare, found, strict=True)]
    if language == "turkish":  # a capital I became i, where the vowels before it call for ı
        words = [_AFTER_BACK_VOWEL.sub(lambda end: end[0].replace("i", "ı"), word) for word in words]
    found = Stemmer.Stemmer(language, 0).stemWords(words)
    return [unaccented(stem or word) for word, stem in zip(words, found, strict=True)]
