"""Marks words in a rendered note, whatever their case and accents, as search finds them."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from kg2rdf.search.words import MOST_WORDS, phrase_key, unaccented
from kg2rdf.server.explorer.rendering.elements import Content, Element


@functools.lru_cache(maxsize=1 << 12)
def _plain(char: str) -> str:
    return unicodedata.normalize("NFD", unaccented(char))


def _in_one_word(pair: str) -> bool:
    """Never in a script without spaces, where a word can start anywhere."""
    letters = [char for char in pair if unicodedata.category(char)[0] in "LMN"]
    return len(letters) == 2 and len(phrase_key(pair).split()) < 2


class Marker:
    def __init__(self, words: Iterable[str]):
        self.words = [word for word in dict.fromkeys(words) if unaccented(word).strip()][:MOST_WORDS]
        plain = ("".join(map(_plain, word)).split() for word in self.words)
        self._patterns = [re.compile(r"\s+".join(map(re.escape, parts))) for parts in plain]
        self.marked = 0

    def spans(self, text: str) -> list[tuple[int, int]]:
        """In order, and joined where they touch."""
        if not self._patterns:
            return []
        joined: list[tuple[int, int]] = []
        for start, end in sorted(self._matches(text)):
            if joined and start <= joined[-1][1]:
                before = joined.pop()
                start, end = before[0], max(end, before[1])
            joined.append((start, end))
        return joined

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        plain = text.lower() if text.isascii() else "".join(map(_plain, text))
        if not (found := [match.span() for pattern in self._patterns for match in pattern.finditer(plain)]):
            return
        places = [*(at for at, char in enumerate(text) for _ in _plain(char)), len(text)]
        for left, right in found:
            start, end = places[left], places[right]
            before = text[places[left - 1]] if left else ""
            splits_a_letter = end == places[right - 1] or (left and start == places[left - 1])
            edges = before + text[start], text[places[right - 1]] + text[end : end + 1]
            if not (splits_a_letter or any(map(_in_one_word, edges))):
                yield start, end

    def _split(self, text: str) -> Iterator[Content]:
        done = 0
        for start, end in self.spans(text):
            yield from (text[done:start], Element("mark.md-hit", text[start:end]))
            done, self.marked = end, self.marked + 1
        yield text[done:]

    def mark(self, root: Element) -> Element:
        for element in list(root.walk()) if self._patterns else ():
            if element.name != "span.md-remark":
                pieces = (
                    self._split(child) if isinstance(child, str) else [child] for child in element.children
                )
                element.children = [piece for some in pieces for piece in some if piece]
        return root
