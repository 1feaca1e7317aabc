"""The signs that a tag says a note's state or form, and not its subject. graph/state-tags.rq weighs them."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kg2rdf.analysis.affinity import LinkTies, Ties, WordTies, pooled
from kg2rdf.analysis.notegraph import NoteGraph, with_parents
from kg2rdf.analysis.topics import TAG, Topic, chosen_topics, topic_key
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import field_iri

_MOST_STATES = 6
_LARGEST_TAGS = 30
_LEAST_OVERLAP = 3
"""Tags exclude one another if chance would have put them on this many notes together, and it has hardly any."""


class Signs(NamedTuple):
    """The columns of `state_signs`, which the query's header explains."""

    topic: str
    kind: str
    key: str
    root: str
    setting: str
    field: str
    has_letters: bool
    same_type: float
    in_titles: float
    share: float
    expected: float
    affinity: float
    contrast: float


def _family(tag: str, tagged: Mapping[str, set[int]], largest: list[str], notes: int) -> list[str]:
    """The tags of which a note has one at most, as it has one state."""
    family, covered = [tag], set(tagged[tag])
    for other in largest:
        by_chance = len(covered) * len(tagged[other]) / notes
        is_rival = by_chance >= _LEAST_OVERLAP and 10 * len(covered & tagged[other]) <= by_chance
        if is_rival and len(family) < _MOST_STATES:
            family.append(other)
            covered |= tagged[other]
    return family


class _Evidence:
    def __init__(self, graph: NoteGraph):
        self.graph, notes = graph, range(len(graph))
        tags = grouped((tag, note) for note in notes for tag in with_parents(graph.tags(note)))
        self.tagged = {tag: set(members) for tag, members in tags.items()}
        self.children = grouped((tag.rpartition("/")[0], tag) for tag in sorted(tags) if "/" in tag)
        plain = (tag for tag in tags if "/" not in tag)
        self.largest = sorted(plain, key=lambda tag: (-len(tags[tag]), tag))[:_LARGEST_TAGS]
        types = grouped((kind, note) for note in notes for kind in graph.types(note))
        self.typed = {kind: set(members) for kind, members in types.items()}
        self.states = {
            key: {iri: set(map(topic_key, values)) for iri, values in graph.texts(field_iri(key)).items()}
            for key in graph.settings.state_fields
        }
        self.state_keys = {key: set().union(*values.values()) for key, values in self.states.items()}
        self.type_keys = set(map(topic_key, types))
        kinds = LinkTies(graph.outgoing, graph.incoming), WordTies(graph.title_terms)
        self.ties = functools.cache(lambda tag: [kind.within(self.tagged[tag]) for kind in kinds])
        self._families: dict[str, tuple[float, list[Ties], float]] = {}
        self._surplus = self._surpluses(kinds)
        self._all_surplus = sum(self._surplus.values())

    def _setting(self, name: str) -> str:
        """The entry that is nearest to the tag decides."""
        settings = self.graph.settings
        for tag in sorted(with_parents([name]), key=len, reverse=True):
            for word, entries in (("subject", settings.subjects), ("state", settings.state_tags)):
                if any(topic_key(entry.lstrip("#").rstrip("/")) == topic_key(tag) for entry in entries):
                    return word
        return ""

    def _field(self, topic: Topic) -> str:
        """A tag is not the state of notes that mostly give another one."""
        key = topic_key(topic.name)
        for field in (field for field, keys in self.state_keys.items() if key in keys):
            own = (self.states[field].get(self.graph.iris[note], {key}) for note in topic.members)
            if topic.kind != TAG or 2 * sum(key in values for values in own) > len(topic.members):
                return field
        return self.graph.settings.type_field if topic.kind == TAG and key in self.type_keys else ""

    def _surpluses(self, kinds: Iterable[LinkTies | WordTies]) -> dict[str, float]:
        """For each tag, the share of the vault's links or shared words that it holds beyond chance."""
        everything = [kind.within(range(len(self.graph))).found for kind in kinds]
        return {
            tag: max(
                (one.found - one.expected) / (total or 1)
                for one, total in zip(self.ties(tag), everything, strict=True)
            )
            for tag, notes in self.tagged.items()
            if len(notes) > 1
        }

    def _spread(self, tag: str) -> tuple[float, float, float, float]:
        """The query's ?share, ?expected, ?affinity and ?contrast."""
        parent = tag if tag in self.children else tag.rpartition("/")[0]
        family = self.children.get(parent) or _family(tag, self.tagged, self.largest, len(self.graph))
        if parent not in self._families or not parent:
            covered = set().union(*(self.tagged[one] for one in family))
            ties = list(map(pooled, zip(*map(self.ties, family), strict=True)))
            contrast = self._all_surplus - sum(self._surplus.get(one, 0) for one in {parent, *family})
            self._families[parent] = len(covered) / len(self.graph), ties, contrast
        share, ties, contrast = self._families[parent]
        own = ties if tag == parent else self.ties(tag)
        affinity = max(one.ratio(every.ratio()) for one, every in zip(own, ties, strict=True))
        return share, sum(every.expected for every in ties), affinity, contrast

    def of(self, topic: Topic) -> Signs:
        name, kind, _ = topic
        key, graph = topic_key(name), self.graph
        named = name, kind, key, topic_key(name.partition("/")[0]), self._setting(name), self._field(topic)
        if kind != TAG:
            return Signs(*named, True, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)
        notes, said = self.tagged[name], topic_key(name.rpartition("/")[2]).split()
        types = (self.typed[one] for one in {one for note in notes for one in graph.types(note)})
        same_type = max((len(notes & typed) / len(notes | typed) for typed in types), default=0.0)
        in_titles = sum(any(word in graph.title_terms[note] for word in said) for note in notes) / len(notes)
        figures = (round(float(x), 3) for x in (same_type, in_titles, *self._spread(name)))
        return Signs(*named, any(map(str.isalpha, name)), *figures)


def state_signs(graph: NoteGraph) -> Iterator[Signs]:
    named = [topic for topic in chosen_topics(graph) if len(topic.members) > 1]
    return map(_Evidence(graph).of, named) if named else iter(())
