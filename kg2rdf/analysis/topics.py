"""Finds the topics whose notes lie apart, with no note that links them. graph/hubs.rq scores them."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from kg2rdf.analysis.algorithms.network import numbering
from kg2rdf.analysis.notegraph import NoteGraph, with_parents
from kg2rdf.base.grouping import grouped
from kg2rdf.base.stopwords import FILLERS
from kg2rdf.base.terms import KG, field_iri
from kg2rdf.base.words import phrases, singular, words
from kg2rdf.core.notes.body import anchor_key

MISSING, TAG, PHRASE = "missing note", "tag", "title phrase"
_LEAST_TO_BE_GENERIC = 20


class Topic(NamedTuple):
    name: str
    kind: str
    members: Sequence[int]


class Gap(NamedTuple):
    topic: Topic
    weight: float
    components: Sequence[int]
    """How many of the members lie in each, and likewise for communities."""
    communities: Sequence[int]
    nearest: int | None
    """The note that links most of the members, if one links two."""
    linked: int


def topic_key(name: str) -> str:
    """Equal for `#Graph-Structure`, `graph structures` and the like."""
    return " ".join(map(singular, words(name))) or name


def _phrases(graph: NoteGraph) -> Iterator[Topic]:
    written = [phrases(title, graph.stop_words) for title in graph.titles]
    found = grouped((key, note) for note, own in enumerate(written) for key in own)
    for key, notes in sorted(found.items(), key=lambda item: -len(item[0])):
        yield Topic(written[notes[0]][key], PHRASE, notes)


def chosen_topics(graph: NoteGraph) -> Iterator[Topic]:
    """The names that the notes' owner gave them: missing notes, and then tags."""
    yield from (Topic(name, MISSING, notes) for name, notes in sorted(graph.wanted.items()))
    tagged = grouped((tag, note) for note in range(len(graph)) for tag in with_parents(graph.tags(note)))
    yield from (Topic(tag, TAG, tagged[tag]) for tag in sorted(tagged, key=lambda t: (-t.count("/"), t)))


def topics(graph: NoteGraph) -> Iterator[Topic]:
    """Everything that could be a hub's subject. Of two names for the same notes, the better comes first."""
    yield from chosen_topics(graph)
    yield from _phrases(graph)


def _best_linker(graph: NoteGraph, members: Sequence[int]) -> tuple[int, int]:
    """The note that links most of them, and how many. A member counts as linking itself."""
    counts = Counter(chain(members, *(graph.incoming[note] for note in members)))
    most = max(counts.values())
    return min(note for note, count in counts.items() if count == most), most


class _TopicWeights:
    """How likely it is that a name is a subject, from 0 to 2."""

    def __init__(self, graph: NoteGraph):
        self.graph = graph
        linked = graph.values(field_iri(graph.settings.topics_field))
        self.declared = {graph.missing.get(value) for _, value, is_link in linked if is_link}
        self.headings = {row[:2] for row in graph.values(f"{KG}hasAnchor")} if graph.wanted else set()
        lone_words = sum(len(words(name)) == 1 for name in graph.wanted)
        self.auto_linked = lone_words > max(_LEAST_TO_BE_GENERIC, len(graph))

    def of(self, topic: Topic) -> float:
        name, kind, members = topic
        if kind == MISSING and name in self.declared:
            return 2
        spelt = [word for word in words(name) if not word.isdigit()]
        if spelt and all(word in FILLERS or word in self.graph.stop_words for word in spelt):
            return 0
        if kind == MISSING:
            if self.auto_linked and len(spelt) == 1:
                return 0
            # A link in a heading that the notes share is a part of their template.
            key = anchor_key(name)
            if 2 * sum((self.graph.iris[note], key) in self.headings for note in members) > len(members):
                return 0
        # The owner chose a tag or a link on purpose, but titles share words by chance, and plug-ins link
        # lone words. What most of a vault has in common tells no part of it from another.
        doubts = (
            kind == PHRASE,
            kind != TAG and len(spelt) == 1,
            len(members) > max(_LEAST_TO_BE_GENERIC, len(self.graph) * 2 / 3),
        )
        return 0.5 ** sum(doubts)


def gaps(
    graph: NoteGraph, least_notes: int, covered: Fraction, states: Container[tuple[str, str]]
) -> Iterator[Gap]:
    """One name, and one set of notes, comes once. A note that links the `covered` share is a hub already.

    `states` are the names and kinds that will be left out, and so must not stand in for another name.
    """
    component, community = numbering(graph.network.components), numbering(graph.communities)
    taken: set[object] = set()
    weights = _TopicWeights(graph)
    for topic in topics(graph):
        name, kind, members = topic
        if len(members) < least_notes:
            continue
        components, communities = (
            list(Counter(group_of[note] for note in members).values()) for group_of in (component, community)
        )
        weight = weights.of(topic)
        # One word in common is worth showing only where no route joins the notes at all. A topic that notes
        # declare lacks its map wherever they lie.
        lone_word = kind == PHRASE and " " not in name
        if not weight or (len(components) == 1 and weight <= 1 and (lone_word or len(communities) == 1)):
            continue
        nearest, linked = _best_linker(graph, members)
        marks = {topic_key(name)} if (name, kind) in states else {topic_key(name), tuple(members)}
        if (weight <= 1 and linked >= covered * len(members)) or not taken.isdisjoint(marks):
            continue
        taken |= marks
        yield Gap(topic, weight, components, communities, nearest if linked > 1 else None, linked)
