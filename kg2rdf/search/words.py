"""Turns text into the terms that the index holds, the same way for notes and for queries."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from kg2rdf.base.stopwords import QUERY_STOP_WORDS

TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
MOST_WORDS = 64

# Accents, Hebrew points, Arabic vowel signs and invisible joiners. Marks that spell, as in Devanagari, stay.
_ACCENTS = re.compile(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d\u2060\u20d0-\u20ff\ufe00-\ufe0f]"
)
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_STROKED = re.compile(f"[{''.join(_UNDECOMPOSED)}]")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han; and Hangul, whose particles are joined to their words.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3\u3005-\u3007"
    "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
    "\uf900-\ufaff\U00020000-\U000323af"
)
_RUN = f"[{UNSPACED}]+"  # compiled on first use: its ranges take milliseconds, and ASCII never needs it
_SURROGATES = re.compile("[\x00\ud800-\udfff]")


class Query(NamedTuple):
    text: str
    words: list[str]
    """Those that are searched for, in order."""
    terms: list[str]
    """Their distinct stems, with a Latin-1 character for each byte."""


def storable(text: str) -> str:
    """`text` less what SQLite cannot hold."""
    return text if text.isascii() and "\x00" not in text else _SURROGATES.sub("\ufffd", text)


def unaccented(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _STROKED.sub(lambda match: _UNDECOMPOSED[match[0]], bare))


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(len(run) - 1)]


def prepared(text: str) -> str:
    """What the tokenizer is given of a note. A run without spaces becomes its pairs, then its characters."""
    if text.isascii():
        return text
    return re.sub(_RUN, lambda run: " ".join(["", *_pairs(run[0]), *run[0], ""]), unaccented(text))


def _split(text: str) -> list[str]:
    if text.isascii():
        return re.findall("[a-z0-9]+", text)
    return "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text).split()


def name_key(text: str) -> str:
    """The form in which a query is a note's name: its words, without case, accents or punctuation."""
    return " ".join(_split(unaccented(text)))


def query_words(text: str) -> list[str]:
    """The words to search for. English function words count only when there are no others."""
    spaced = re.sub(_RUN, lambda run: " ".join(["", *(_pairs(run[0]) or run[0]), ""]), unaccented(text))
    words = _split(spaced)
    return ([word for word in words if word not in QUERY_STOP_WORDS] or words)[:MOST_WORDS]


def stems(db: sqlite3.Connection, words: Iterable[str]) -> dict[str, set[str]]:
    """The terms of each word. Only SQLite can say, so they pass through a table with the index's tokenizer."""
    distinct = list(dict.fromkeys(words))
    db.execute(f'CREATE VIRTUAL TABLE IF NOT EXISTS temp.said USING fts5(text, tokenize="{TOKENIZER}")')
    db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.said_terms USING fts5vocab(temp, said, instance)")
    found: dict[str, set[str]] = {word: set() for word in distinct}
    db.executemany("INSERT INTO said(rowid, text) VALUES (?, ?)", enumerate(distinct))
    # The stemmer works on bytes, and can leave half a character of a word that is not English.
    for term, number in db.execute("SELECT CAST(term AS BLOB), doc FROM said_terms").fetchall():
        found[distinct[number]].add(term.decode("latin-1"))
    db.rollback()
    return found


def read_query(db: sqlite3.Connection, text: str) -> Query:
    words = query_words(text)
    return Query(text, words, sorted(set().union(*stems(db, words).values())))
