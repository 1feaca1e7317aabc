"""Finds blocks whose words and edges both point to another chapter, or to two."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator

from kg2rdf.base.text import fold
from kg2rdf.paper.model import Paper

_MARKUP = re.compile(r"\\(?:label|uses|lean|proves|[a-zA-Z]*ref|cite|begin|end)\{[^}]*\}|\\[a-zA-Z]+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_FEWEST_EDGES = 2
_NEARLY = 0.75
"""A second chapter rivals the first when it has this much of its edges and of its likeness."""


class _WordVectors:
    """TF-IDF vectors of the blocks, and their sum for each chapter."""

    def __init__(self, paper: Paper):
        self.paper = paper
        counts = {
            key: Counter(_WORD.findall(fold(_MARKUP.sub(" ", f"{block.title} {block.text}"))))
            for key, block in paper.blocks.items()
        }
        spread = Counter(word for words in counts.values() for word in words)
        self.blocks: dict[str, dict[str, float]] = {}
        self.chapters: dict[str, dict[str, float]] = {chapter.key: {} for chapter in paper.chapters}
        for key, words in counts.items():
            weights = {w: (1 + math.log(n)) * math.log(len(counts) / spread[w]) for w, n in words.items()}
            length = math.hypot(*weights.values()) or 1
            self.blocks[key] = {word: weight / length for word, weight in weights.items()}
            total = self.chapters[paper.chapter_of[key].key]
            for word, weight in self.blocks[key].items():
                total[word] = total.get(word, 0) + weight
        self.squares = {key: sum(w * w for w in total.values()) for key, total in self.chapters.items()}

    def likeness(self, key: str, chapter: str) -> float:
        """The cosine with a chapter's other blocks."""
        vector, total, square = self.blocks[key], self.chapters[chapter], self.squares[chapter]
        product = sum(weight * total.get(word, 0) for word, weight in vector.items())
        if self.paper.chapter_of[key].key == chapter:
            own = sum(weight * weight for weight in vector.values())
            product, square = product - own, square - 2 * product + own
        return product / math.sqrt(square) if min(product, square) > 1e-9 else 0


def misplaced(paper: Paper, keys: Collection[str]) -> Iterator[tuple[str, dict[str, int], int]]:
    """Each such block among `keys`, its edges with the one or two chapters, and all its edges."""
    edges: dict[str, Counter[str]] = {key: Counter() for key in paper.blocks}
    for edge in paper.edges:
        edges[edge.source][paper.chapter_of[edge.target].key] += 1
        edges[edge.target][paper.chapter_of[edge.source].key] += 1
    words = None
    for key in filter(keys.__contains__, paper.blocks):
        own, counts = paper.chapter_of[key].key, edges[key]
        most = max(_FEWEST_EDGES, _NEARLY * max(counts.values(), default=0))
        rivals = [chapter for chapter, number in counts.most_common(2) if number >= most]
        if rivals in ([], [own]):
            continue
        words = words or _WordVectors(paper)
        likeness = {chapter: words.likeness(key, chapter) for chapter in (own, *counts)}
        best = max(likeness.values())
        fits = [chapter for chapter in rivals if best and likeness[chapter] >= _NEARLY * best]
        elsewhere = len(fits) == 1 and likeness[fits[0]] > likeness[own] and counts[fits[0]] > counts[own]
        if elsewhere or len(fits) == 2:
            yield key, {chapter: counts[chapter] for chapter in fits}, counts.total()
