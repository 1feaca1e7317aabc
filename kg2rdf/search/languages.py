"""Settles the languages of a vault and of each note. They follow from the notes as they are now, and nothing else."""

import json
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg2rdf.base.stopwords import FUNCTION_WORDS
from kg2rdf.core.notes.mask import BLANK, mask
from kg2rdf.search.chunks import IDENTITY, PROPERTIES, Chunk, IndexedNote, IndexEntry, read_chunks
from kg2rdf.search.identifying import evident_languages, likely_languages, shows_prose
from kg2rdf.search.stemming import BY_SCRIPT, ENGLISH
from kg2rdf.search.words import prepared
from kg2rdf.session.cache.freshness import digest

_MAIN_SHARE = 0.1
_MOST_GUESSED = 300
"""The model takes most of a second to load. In a large vault few notes get to it, so that few edits wait for it."""
_SAMPLE, _POOLED_NOTES, _POOLED_SAMPLE = 600, 30, 200
_ADDRESS = re.compile(r"https?://\S+")


@dataclass
class Languages:
    main: list[str]
    """The vault's. They hold for each note that does not show its own."""
    guessed: dict[str, list[str]]
    """By path, for some of those notes."""
    minor: list[str]
    """Those that only some notes have."""
    shown: list[str]
    """Those in which the notes have prose. A list of German names is no reason to ignore "war" or "hat"."""
    chosen: bool = False
    """Whether the settings name them."""
    _by_evidence: dict[tuple[str, ...], frozenset[str]] = field(default_factory=dict, repr=False)

    def to_text(self) -> str:
        return json.dumps([self.main, self.guessed, self.minor, self.shown, self.chosen])

    @cached_property
    def everywhere(self) -> list[str]:
        """Those in which any note may be stemmed."""
        return sorted({*self.main, *(languages[0] for languages in BY_SCRIPT.values())})

    @cached_property
    def in_use(self) -> list[str]:
        return sorted({*self.everywhere, *self.minor})

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The function words that no note needs. In a mixed vault, "war" is a word in the English notes."""
        shown = [language for language in self.main if language in self.shown]
        if not shown or ENGLISH in self.main:
            return FUNCTION_WORDS[ENGLISH]
        return FUNCTION_WORDS[shown[0]] if len(self.main) == 1 else frozenset()

    def best_of(self, note: IndexedNote) -> Sequence[str]:
        """Those whose function words say nothing in this note."""
        return note.languages or self.guessed.get(note.path, [])[:1]

    def of(self, note: IndexedNote, guessing: bool = True) -> frozenset[str]:
        """Those in which a note is stemmed. English always is one, since its terms turn up in every language."""
        guessed = self.guessed.get(note.path, ()) if guessing else ()
        if (found := self._by_evidence.get(key := (*note.languages, "", *guessed))) is None:
            known = set() if self.chosen else set(note.languages)
            if len(self.main) == 1 or not known:
                known.update(self.main)
            usual = [languages[0] for languages in BY_SCRIPT.values() if known.isdisjoint(languages)]
            found = self._by_evidence[key] = frozenset([ENGLISH, *known, *guessed, *usual])
        return found


def _prose(note: IndexedNote, chunk: Chunk) -> str:
    """Its text less code and web addresses, which are English whatever the note is."""
    text = chunk.text if note.is_file else mask(chunk.text).replace(BLANK, " ")
    return _ADDRESS.sub("", text) if "://" in text else text


def with_languages(entry: IndexEntry, words: set[str]) -> IndexEntry:
    """The entry with what its `words` show."""
    note, chunks, _, _ = entry
    found = evident_languages(words) if note.is_prose else []
    if ENGLISH in found and (texts := [_prose(note, c) for c in chunks]) != [c.text for c in chunks]:
        prose = " ".join([*texts, *(chunk.heading for chunk in chunks)])
        found = evident_languages(set(prepared(prose).split())) or [one for one in found if one != ENGLISH]
    return entry._replace(note=note._replace(languages=found, is_ascii=all(map(str.isascii, words))))


def _sample(note: IndexedNote, chunks: Sequence[Chunk]) -> str:
    """Its prose, or failing that its names. Properties are mostly dates, paths and English keywords."""
    telling = [f"{c.heading} {_prose(note, c)}" for c in chunks if c.number not in (IDENTITY, PROPERTIES)]
    words = " ".join(telling).split() or " ".join([c.text for c in chunks if c.number == IDENTITY]).split()
    return " ".join(words[:_SAMPLE])[:_SAMPLE]


def _guesses(db: sqlite3.Connection, texts: Sequence[str]) -> list[list[str]]:
    """The model is asked only about a text that it did not see last time."""
    before = dict(db.execute("SELECT * FROM guesses"))
    keys = [digest(text) for text in texts]
    now = {
        key: before[key] if key in before else " ".join(likely_languages(text) if _says_enough(text) else ())
        for key, text in zip(keys, texts, strict=True)
    }
    db.executemany("DELETE FROM guesses WHERE text = ?", [(key,) for key in before.keys() - now.keys()])
    db.executemany(
        "INSERT INTO guesses VALUES (?, ?)", [(key, now[key]) for key in now.keys() - before.keys()]
    )
    return [now[key].split() for key in keys]


def _says_enough(text: str) -> bool:
    return not text.isascii() or text.count(" ") >= 2


def settle(db: sqlite3.Connection, notes: Mapping[int, IndexedNote], chosen: Sequence[str]) -> Languages:
    if chosen:
        return Languages(sorted(set(chosen)), {}, [], sorted(set(chosen)), True)
    prose = {number: note for number, note in notes.items() if note.is_prose}
    votes = Counter([note.languages[0] for note in prose.values() if note.languages])
    # A letter outside ASCII is the best sign of another language. After that, any fixed order will do.
    unsure = sorted(
        (note.is_ascii, zlib.crc32(ascii(note.path).encode()), note.path, number)
        for number, note in prose.items()
        if not note.languages
    )
    samples = [_sample(notes[number], read_chunks(db, number)) for *_, number in unsure[:_MOST_GUESSED]]
    # Notes too short to tell one by one may be plain together.
    pooled = " ".join([text[:_POOLED_SAMPLE] for text in samples[:_POOLED_NOTES]])
    together, *guesses = _guesses(db, [pooled if len(unsure) > votes.total() else "", *samples])
    votes.update(dict.fromkeys(together, len(unsure)))
    main = sorted(language for language, times in votes.items() if times >= _MAIN_SHARE * votes.total())
    guessed = {path: found for (_, _, path, _), found in zip(unsure, guesses, strict=False) if found}
    shown = set().union(*(note.languages for note in prose.values()))
    minor = shown.union(*guessed.values()).difference(main)
    words = set(prepared(pooled).split())
    shown.update(language for language in (*main, *minor) if shows_prose(language, words))
    return Languages(main, guessed, sorted(minor), sorted(shown))
