"""The words of a text in any script, and which of them say what it is about."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterator

from kg2rdf.base.stopwords import CLAIM_STOP_WORDS, FILLERS

_LONGEST_PHRASE = 3
_PLAIN = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("([\u3400-\u9fff\uf900-\ufaff]+)|([\u30a1-\u30fa\u30fc]+)|[\u3040-\u309f]+")
_HANGUL = re.compile("[\uac00-\ud7af]").match
_CLAUSES = re.compile(r"[,.;:!?()\[\]|/—–]|\s-+\s").split


@functools.cache
def _with_marks() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, and would cut a Hindi or Thai word at every vowel."""
    marks = "".join(chr(code) for code in range(0x300, 0x2E00) if unicodedata.category(chr(code))[0] == "M")
    return re.compile(rf"[^\W_](?:[^\W_]|[{marks}])*")


def words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    if text.isascii():
        return _PLAIN.findall(text.lower())
    return _with_marks().findall(unicodedata.normalize("NFC", text.lower()))


def claim_words(text: str) -> frozenset[str]:
    """What two causes or two effects are compared by."""
    return frozenset([word for word in words(text) if len(word) > 2]) - CLAIM_STOP_WORDS


def singular(word: str) -> str:
    """So that an English plural and its singular are one term."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def _pieces(word: str) -> Iterator[tuple[str, bool]]:
    """A word's terms, each with whether it is long enough. Chinese and Japanese have no spaces to go by."""
    if word.isascii() or not _UNSPACED.search(word):
        yield word, len(word) > 2 or (len(word) == 2 and bool(_HANGUL(word)))
        return
    for match in _UNSPACED.finditer(word):
        if han := match[1]:
            yield from ((han[i : i + 2], True) for i in range(len(han) - 1))
        else:
            yield match[0], len(match[2] or "") > 1
    yield from ((rest, len(rest) > 2) for rest in _UNSPACED.sub(" ", word).split())


def term_runs(text: str, stop_words: Collection[str] = ()) -> list[list[str]]:
    """The significant words, in runs that no filler, number or punctuation breaks."""
    runs: list[list[str]] = []
    for clause in _CLAUSES(text):
        runs.append([])
        for word in words(clause):
            for piece, long_enough in _pieces(word):
                numbered = sum(map(str.isdigit, piece)) * 2 > len(piece) if not piece.isalpha() else False
                if long_enough and not numbered and piece not in FILLERS and piece not in stop_words:
                    runs[-1].append(piece)
                elif runs[-1]:
                    runs.append([])
    return [run for run in runs if run]


def terms(text: str, stop_words: Collection[str] = ()) -> dict[str, str]:
    """Each significant term, with the form in which the text first has it."""
    found: dict[str, str] = {}
    for run in term_runs(text, stop_words):
        for word in run:
            found.setdefault(singular(word), word)
    return found


def phrases(text: str, stop_words: Collection[str] = ()) -> dict[tuple[str, ...], str]:
    """Each run of one to three significant terms, with the form in which the text first has it."""
    found: dict[tuple[str, ...], str] = {}
    for run in term_runs(text, stop_words):
        keys = tuple(map(singular, run))
        for start in range(len(run)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(run)) + 1):
                if end == start + 1 or not _UNSPACED.match(run[start]):  # pairs of characters overlap
                    found.setdefault(keys[start:end], " ".join(run[start:end]))
    return found
