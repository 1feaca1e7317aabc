"""Cuts text into the words that the index holds, the same way for notes and for queries.

The index holds words as they are written, but for case. Stems are looked up at search time (vocabulary.py).
"""

import functools
import re
import unicodedata
from collections.abc import Container, Iterator

MOST_WORDS = 64

# Accents, Hebrew points, Arabic vowel signs and invisible joiners. Marks that spell, as in Devanagari, stay.
_ACCENTS = re.compile(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d\u2060\u20d0-\u20ff\ufe00-\ufe0f]"
)
# What no stemmer expects, such as a stress mark in Russian or the dot that is left of a Turkish İ.
_STRAY_MARKS = re.compile("[\xad\u0300-\u036f\u200d\u2060\ufe00-\ufe0f]")
_NON_JOINER = "\u200c"  # Persian writes it between a word and its affixes
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_UNDECOMPOSED |= {"ی": "ي", "ک": "ك", "װ": "וו", "ױ": "וי", "ײ": "יי"}  # keyboards differ in these
_STROKED = re.compile(f"[{''.join(_UNDECOMPOSED)}]")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han; and Hangul, whose particles are joined to their words.
_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3\u3005-\u3007"
    "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
    "\uf900-\ufaff\U00020000-\U000323af"
)
# These two are compiled on first use: their ranges take milliseconds, and ASCII never needs them.
_RUN = f"[{_UNSPACED}]+"
_PIECE = rf"[{_UNSPACED}]{{1,20}}|[^\s\x00-/:-@\[-`{{-\xa9\xab\xbb\u2010-\u205f\u3000-\u3004{_UNSPACED}]+"
_SURROGATES = re.compile("[\x00\ud800-\udfff]")
_ASCII_WORDS = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)


def storable(text: str) -> str:
    """`text` less what SQLite cannot hold."""
    return text if text.isascii() and "\x00" not in text else _SURROGATES.sub("\ufffd", text)


def unaccented(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _STROKED.sub(lambda match: _UNDECOMPOSED[match[0]], bare))


def _split(text: str) -> list[str]:
    """The runs of letters, digits and marks, in lower case and with their accents."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    text = _STRAY_MARKS.sub("", unicodedata.normalize("NFKC", text).lower())
    if text.isalnum():
        return [text]
    kept = (char if unicodedata.category(char)[0] in "LNM" or char == _NON_JOINER else " " for char in text)
    return [word for word in "".join(kept).split() if unaccented(word)]


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(len(run) - 1)]


@functools.lru_cache(maxsize=1 << 16)
def _indexed(piece: str) -> str:
    """A run without spaces becomes its pairs, then its characters."""
    return re.sub(_RUN, lambda run: " ".join(["", *_pairs(run[0]), *run[0], ""]), " ".join(_split(piece)))


def prepared(text: str) -> str:
    """What the index is given of a note: its words, with spaces between them."""
    cut = text.encode().translate(_ASCII_WORDS).decode()
    if cut.isascii():
        return cut
    return " ".join([piece if piece.isascii() else _indexed(piece) for piece in cut.split()])


def located(text: str) -> Iterator[tuple[int, str]]:
    """Each word that the index holds of `text`, after about where it starts."""
    if text.isascii():
        yield from ((word.start(), word[0]) for word in re.finditer("[a-z0-9]+", text.lower()))
    else:
        for piece in re.finditer(_PIECE, text):
            yield from ((piece.start(), word) for word in _indexed(piece[0]).split())


def _spans_in(piece: re.Match[str], words: Container[str]) -> Iterator[tuple[int, int]]:
    for word in set(_indexed(piece[0]).split()):
        if word in words:
            found = [at.span(1) for at in re.finditer(f"(?=({re.escape(word)}))", piece[0], re.IGNORECASE)]
            # The index spells some words otherwise, as it does a ligature.
            for start, end in found or [(0, len(piece[0]))]:
                yield piece.start() + start, piece.start() + end


def spans(text: str, words: Container[str]) -> list[tuple[int, int]]:
    """The start and end of each stretch of `text` that the index holds as one of `words`, in order."""
    if text.isascii():
        return [(at, at + len(word)) for at, word in located(text) if word in words]
    pieces = re.finditer(f"{_RUN}|{_PIECE}", text)
    joined: list[tuple[int, int]] = []
    for start, end in sorted(span for piece in pieces for span in _spans_in(piece, words)):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def query_words(text: str) -> list[str]:
    """The words to look up. A run without spaces becomes its pairs."""
    spaced = " ".join(_split(text))
    if spaced.isascii():
        return spaced.split()
    return re.sub(_RUN, lambda run: " ".join(["", *(_pairs(run[0]) or run[0]), ""]), spaced).split()


def name_key(text: str) -> str:
    """The form in which a query is a note's name: its words, without case, accents or punctuation."""
    return unaccented(" ".join(_split(text)))


@functools.lru_cache(maxsize=1 << 16)
def _phrase_piece(piece: str) -> str:
    return re.sub(_RUN, lambda run: " ".join(["", *run[0], ""]), name_key(piece))


def phrase_key(text: str) -> str:
    """The same between spaces, so that one holds another as whole words. Each unspaced character is a word."""
    pieces = storable(text).encode().translate(_ASCII_WORDS).decode().split()
    if not text.isascii():
        pieces = " ".join([piece if piece.isascii() else _phrase_piece(piece) for piece in pieces]).split()
    return f" {' '.join(pieces)} "
