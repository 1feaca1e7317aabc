"""What notes are about, by their terms: pairs that share rare ones, and a label for a group."""

import heapq
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from kg2rdf.analysis.affinity import LinkTies
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.base.grouping import grouped
from kg2rdf.base.words import phrases, terms, words

_LABEL_TERMS = 3
_OPENING_WORDS = 4
_TEMPLATE_WORDS = _TEMPLATE_NOTES = 5


def _most_notes(size: int) -> int:
    """A term in more notes than this is the vault's own filler. The ceiling keeps the work linear."""
    return max(20, min(size // 5, 200))


def _without_templates(texts: Sequence[str]) -> Iterator[str]:
    """Wording that many descriptions repeat word for word came from a template, and joins nothing."""
    split = [words(text) for text in texts]
    spans = [
        [hash(tuple(text[i : i + _TEMPLATE_WORDS])) for i in range(len(text) - _TEMPLATE_WORDS + 1)]
        for text in split
    ]
    uses = Counter(chain.from_iterable(map(set, spans)))
    for text, own in zip(split, spans, strict=True):
        copied = {
            i + n
            for i, span in enumerate(own)
            if uses[span] >= _TEMPLATE_NOTES
            for n in range(_TEMPLATE_WORDS)
        }
        yield " ".join([word for i, word in enumerate(text) if i not in copied])


class Vocabulary:
    """The terms of titles and descriptions."""

    def __init__(self, graph: NoteGraph):
        self.graph = graph
        self.written = [
            terms(text, graph.stop_words) | title
            for title, text in zip(graph.title_terms, _without_templates(graph.descriptions), strict=True)
        ]
        every = grouped((term, note) for note, found in enumerate(self.written) for term in found)
        most = _most_notes(len(graph))
        self.postings = {term: notes for term, notes in every.items() if 1 < len(notes) <= most}
        """The notes of each term that could join two."""

    def spelling(self, term: str) -> str:
        return self.written[self.postings[term][0]][term] if term in self.postings else term

    def signs(self) -> Iterator[tuple[str, int, int, int, float, float, float]]:
        """The rows of `term_signs`, which graph/generic-terms.rq explains."""
        graph, links = self.graph, LinkTies(self.graph.outgoing, self.graph.incoming)
        kept = {term for entry in graph.settings.subjects for term in terms(entry)}
        titles = Counter(chain.from_iterable(graph.title_terms))
        starts = (" ".join(words(text)[:_OPENING_WORDS]) for text in graph.descriptions)
        openings = Counter(chain.from_iterable(map(terms, starts)))
        described = sum(map(bool, graph.descriptions)) or 1
        for term, notes in self.postings.items():
            if term not in kept:
                ties, share = links.within(notes), (len(notes) - titles[term]) / described
                figures = round(share, 3), round(ties.expected, 3), round(ties.ratio(), 3)
                yield term, len(notes), titles[term], openings[term], *figures


def shared_terms(
    vocabulary: Vocabulary, generic: Container[str], least: int, limit: int
) -> list[tuple[int, int, float, str]]:
    """Of the unlinked pairs that share `least` terms, those whose terms weigh most: the weight and the terms."""
    graph, written, postings = vocabulary.graph, vocabulary.written, vocabulary.postings
    weight = {
        term: math.log(1 + len(graph) / len(notes)) for term, notes in postings.items() if term not in generic
    }
    significant = [{term for term in found if term in weight} for found in written]

    def pairs() -> Iterator[tuple[float, int, int]]:
        for a, own in enumerate(significant):
            if len(own) < least:
                continue
            later = (postings[term][bisect_right(postings[term], a) :] for term in own)
            for b, common in Counter(chain.from_iterable(later)).items():
                if common >= least and b not in graph.outgoing[a] and a not in graph.outgoing[b]:
                    yield -round(math.fsum(weight[term] for term in own & significant[b]), 3), a, b

    def rarest_first(a: int, b: int) -> str:
        common = sorted(significant[a] & significant[b], key=lambda term: (-weight[term], term))
        return ", ".join(written[a][term] for term in common)

    return [(a, b, -score, rarest_first(a, b)) for score, a, b in heapq.nsmallest(limit, pairs())]


def links_within(graph: NoteGraph, group: Sequence[int]) -> dict[int, tuple[int, int]]:
    """For each member, how many of the others link to it, and to how many of them it links."""
    members = set(group)
    return {
        note: (len(graph.incoming[note] & members), len(graph.outgoing[note] & members)) for note in group
    }


def centre(graph: NoteGraph, group: Sequence[int]) -> int:
    """The member that most of the others link to, and of those the one that links to most."""
    links = links_within(graph, group)
    return max(group, key=lambda note: (links[note], -note))


def labels(graph: NoteGraph, groups: Sequence[Sequence[int]]) -> list[str]:
    """For each group, the title terms that are common in it and rare outside. With none, its centre's title."""
    everywhere = Counter(chain.from_iterable(graph.title_terms))

    def label(group: Sequence[int]) -> str:
        inside = Counter(term for note in group for term in graph.title_terms[note])
        distinctive = sorted(
            (-count * count / everywhere[term], term)
            for term, count in inside.items()
            if count > 1 and count / len(group) >= everywhere[term] / len(graph)
        )
        written = [phrases(graph.titles[note], graph.stop_words) for note in group] if distinctive else []
        counts = Counter(chain.from_iterable(written))
        chosen: list[tuple[str, ...]] = []
        for _, term in distinctive:
            if len(chosen) < _LABEL_TERMS and not any(term in phrase for phrase in chosen):
                # "single cell" rather than "single", where most titles that have the one have the other.
                usual = (p for p, n in counts.items() if term in p and n > 1 and n * 3 >= inside[term] * 2)
                said = set(chain.from_iterable(chosen))
                chosen.append(max(filter(said.isdisjoint, usual), key=lambda p: (len(p), counts[p])))
        forms = (Counter(own[phrase] for own in written if phrase in own) for phrase in chosen)
        return ", ".join(form.most_common(1)[0][0] for form in forms) or graph.titles[centre(graph, group)]

    return [label(group) for group in groups]
