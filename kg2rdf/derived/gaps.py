"""Finds missing hubs: topics whose notes lie apart, with no note that links them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kg2rdf.derived.network import numbering
from kg2rdf.derived.notegraph import NoteGraph, with_parents
from kg2rdf.derived.words import singular, term_runs, words

MISSING, TAG, PHRASE = "missing note", "tag", "title phrase"
_LEAST_MEMBERS = 3
_LONGEST_PHRASE = 3
_COVERED = 0.75
"""A note that links to this share of a topic's notes is its hub already."""
_WEIGHTS = {MISSING: 1.0, TAG: 1.0, PHRASE: 0.5}
"""The owner chose a link or a tag on purpose. Titles can share words by chance."""


class Topic(NamedTuple):
    name: str
    kind: str
    members: Sequence[int]


class Gap(NamedTuple):
    topic: Topic
    score: float
    components: int
    communities: int
    nearest: int | None
    """The note that links most of the members, if one links two."""
    linked: int


def topic_key(name: str) -> str:
    """Equal for `#Graph-Structure`, `graph structures` and the like."""
    return " ".join(map(singular, words(name))) or name


def _phrases(graph: NoteGraph) -> Iterator[Topic]:
    found: dict[tuple[str, ...], tuple[str, list[int]]] = {}
    for note, title in enumerate(graph.titles):
        for run in term_runs(title, graph.stop_words):
            keys = tuple(map(singular, run))
            for start in range(len(run)):
                for end in range(start + 1, min(start + _LONGEST_PHRASE, len(run)) + 1):
                    notes = found.setdefault(keys[start:end], (" ".join(run[start:end]), []))[1]
                    if note not in notes[-1:]:
                        notes.append(note)
    for _, (name, notes) in sorted(found.items(), key=lambda item: -len(item[0])):
        yield Topic(name, PHRASE, notes)


def topics(graph: NoteGraph) -> Iterator[Topic]:
    """Everything that could be a hub's subject. Of two names for the same notes, the better comes first."""
    yield from (Topic(name, MISSING, sorted(notes)) for name, notes in sorted(graph.wanted.items()))
    tagged: dict[str, list[int]] = {}
    for note in range(len(graph)):
        for tag in with_parents(graph.tags(note)):
            tagged.setdefault(tag, []).append(note)
    yield from (Topic(tag, TAG, tagged[tag]) for tag in sorted(tagged, key=lambda t: (-t.count("/"), t)))
    yield from _phrases(graph)


def _best_linker(graph: NoteGraph, members: Sequence[int]) -> tuple[int, int]:
    """The note that links most of them, and how many. A member counts as linking itself."""
    counts = Counter(chain(members, *(graph.incoming[note] for note in members)))
    most = max(counts.values())
    return min(note for note, count in counts.items() if count == most), most


def gaps(graph: NoteGraph) -> list[Gap]:
    """By what a hub would join: a point for each note outside the topic's main community, and two more if no
    route leads there. One name, and one set of notes, is listed once.
    """
    component, community = numbering(graph.network.components()), numbering(graph.communities)
    found: list[Gap] = []
    taken: set[object] = set()
    for topic in topics(graph):
        name, kind, members = topic
        if len(members) < _LEAST_MEMBERS:
            continue
        components, communities = (Counter(home[note] for note in members) for home in (component, community))
        # One word in common is weak evidence, worth showing only where no route joins the notes at all.
        weak = kind == PHRASE and " " not in name
        if len(components) == 1 and (weak or len(communities) == 1):
            continue
        nearest, linked = _best_linker(graph, members)
        marks = {topic_key(name), tuple(members)}
        if linked >= _COVERED * len(members) or not taken.isdisjoint(marks):
            continue
        taken |= marks
        strays, cut_off = (len(members) - max(counts.values()) for counts in (communities, components))
        score = (min(strays, len(members) - linked) + 2 * cut_off) * _WEIGHTS[kind] / (2 if weak else 1)
        found.append(
            Gap(topic, score, len(components), len(communities), nearest if linked > 1 else None, linked)
        )
    return sorted(found, key=lambda gap: (-gap.score, -len(gap.topic.members), gap.topic.name))
