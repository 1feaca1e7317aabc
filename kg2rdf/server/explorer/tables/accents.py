"""Lets a table sort and filter without regard to accents. SPARQL has no collation, so each letter is replaced."""

import unicodedata
from collections.abc import Iterable

from kg2rdf.base.grouping import grouped
from kg2rdf.base.text import without_accents


def _is_accented(letter: str) -> bool:
    """Of Latin, Greek or Cyrillic, or an accent by itself. property-use.rq has the same ranges."""
    is_in_range = "\u00c0" <= letter <= "\u052f" or "\u1e00" <= letter <= "\u1fff"
    return is_in_range and without_accents(letter) != letter


def accented_in(text: str) -> set[str]:
    return set() if text.isascii() else set(filter(_is_accented, set(text.lower())))


def plain_spellings(typed: str) -> list[str]:
    """Composed and, if that differs, decomposed, as a Mac may save a name in Hangul or kana."""
    letters = unicodedata.normalize("NFC", typed).lower()
    plain = "".join(without_accents(letter) if _is_accented(letter) else letter for letter in letters)
    return list(dict.fromkeys([plain, unicodedata.normalize("NFD", plain)]))


def plain_in_sparql(expression: str, accented: Iterable[str]) -> str:
    """In lower case, and without the accents of these letters."""
    text = f"LCASE({expression})"
    for plain, letters in grouped((without_accents(letter), letter) for letter in sorted(accented)).items():
        text = f'REPLACE({text}, "[{"".join(letters)}]", "{plain}")'
    return text
