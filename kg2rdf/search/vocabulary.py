"""Every word that the index has held, found by its stem in each language, by its letters or by its spelling.

Words are only ever added. One that no note holds any more finds nothing, and `holders` says so.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

from kg2rdf.search.chunks import CHUNK_BITS, IndexedNote, read_chunks
from kg2rdf.search.languages import Languages
from kg2rdf.search.stemming import languages_of, stems
from kg2rdf.search.words import prepared, unaccented

_LONGEST = 100
_LAST = "\U0010ffff"


def _worth_keeping(words: Iterable[str]) -> list[str]:
    return sorted([word for word in words if len(word) <= _LONGEST and not word.isdigit()])


def add_words(db: sqlite3.Connection, words: Iterable[str]) -> None:
    rows = [(word, unaccented(word)) for word in _worth_keeping(words)]
    db.executemany("INSERT OR IGNORE INTO vocabulary(word, bare) VALUES (?, ?)", rows)


def _add_stems(db: sqlite3.Connection, language: str, words: Iterable[str]) -> None:
    fitting = [word for word in words if language in languages_of(word)]
    rows = sorted(zip(stems(language, fitting), fitting, strict=True))
    db.executemany("INSERT OR IGNORE INTO stems VALUES (?, ?, ?)", [(language, *row) for row in rows])


def update_stems(db: sqlite3.Connection, notes: Mapping[int, IndexedNote], languages: Languages) -> None:
    """Stem all words in the vault's languages, and in a minor one only those of its notes."""
    done = dict(db.execute("SELECT * FROM stemmed_words"))
    [(last,)] = db.execute("SELECT coalesce(max(id), 0) FROM vocabulary")
    new: dict[int, list[str]] = {}
    for language in languages.everywhere:
        if (since := done.get(language, 0)) < last:
            if since not in new:
                new[since] = [
                    word for (word,) in db.execute("SELECT word FROM vocabulary WHERE id > ?", (since,))
                ]
            _add_stems(db, language, new[since])
            db.execute("INSERT OR REPLACE INTO stemmed_words VALUES (?, ?)", (language, last))
    stemmed = set(db.execute("SELECT * FROM stemmed_notes"))
    for language in sorted(set(languages.minor).difference(languages.everywhere)):
        waiting = [
            (number, language)
            for number, note in notes.items()
            if (language in note.languages or language in languages.guessed.get(note.path, ()))
            and (number, language) not in stemmed
        ]
        words: set[str] = set()
        for number, _ in waiting:
            words.update(*(prepared(f"{c.heading} {c.text}").split() for c in read_chunks(db, number)))
        _add_stems(db, language, _worth_keeping(words))
        db.executemany("INSERT INTO stemmed_notes VALUES (?, ?)", waiting)


def holders(db: sqlite3.Connection, words: Collection[str]) -> set[int]:
    """The notes that have any of these words."""
    found: set[int] = set()
    for word in words:
        rows = db.execute("SELECT DISTINCT doc FROM terms WHERE term = ?", (word,))
        found.update([chunk >> CHUNK_BITS for (chunk,) in rows])
    return found


def is_held(db: sqlite3.Connection, word: str) -> bool:
    return bool(db.execute("SELECT 1 FROM terms WHERE term = ? LIMIT 1", (word,)).fetchone())


def spellings(db: sqlite3.Connection, word: str) -> list[str]:
    """The word, and those of the notes that differ from it only in accents."""
    bare = unaccented(word)
    others = [other for (other,) in db.execute("SELECT word FROM vocabulary WHERE bare = ?", (bare,))]
    return [word, *sorted(other for other in {bare, *others} - {word} if is_held(db, other))]


def with_stem(db: sqlite3.Connection, language: str, stem: str) -> list[str]:
    return [
        w for (w,) in db.execute("SELECT word FROM stems WHERE language = ? AND stem = ?", (language, stem))
    ]


def starting_with(db: sqlite3.Connection, start: str) -> list[str]:
    rows = db.execute("SELECT word FROM vocabulary WHERE bare BETWEEN ? AND ?", (start, start + _LAST))
    return [word for (word,) in rows]


def containing(db: sqlite3.Connection, part: str) -> list[str]:
    return [word for (word,) in db.execute("SELECT word FROM vocabulary WHERE instr(bare, ?)", (part,))]


def respelled(db: sqlite3.Connection, word: str, notes: Collection[int]) -> str | None:
    """The word of these notes that is fewest slips from this one, and of those the one that most notes have."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    bare = unaccented(word)
    if len(bare) < 4 or bare.isdigit():
        return None
    slips = 1 if len(bare) < 7 else 2
    sizes = (len(bare) - slips, len(bare) + slips)
    near = dict(db.execute("SELECT word, bare FROM vocabulary WHERE length(bare) BETWEEN ? AND ?", sizes))
    found = process.extract(bare, near, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ranked = [(apart, -len(holders(db, [other]).intersection(notes)), other) for _, apart, other in found]
    return min([entry for entry in ranked if entry[1]], default=(0, 0, None))[2]
