"""The notes and links that an analysis works on, read from the store as they are needed.

Notes are numbered in the order of their paths, so that a tie between numbers is a tie broken by path.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pyoxigraph as ox

from kg2rdf.analysis.computed.communities import communities
from kg2rdf.analysis.computed.network import Network, Pair, undirected
from kg2rdf.analysis.computed.source import Source
from kg2rdf.base.terms import KG, REL, field_iri, key_of
from kg2rdf.base.text import decode, fold, unix_lines
from kg2rdf.base.words import terms
from kg2rdf.core.notes.links import find_links
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.note import load, name_of


@dataclass(frozen=True)
class Narrowing:
    typed: bool = False
    folders: tuple[str, ...] = ()
    """A note is in one of these, has all of the tags, and has one of the types."""
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    tag_edges: bool = False
    keep: tuple[str, ...] = ()
    """The paths of notes that stay whatever else is asked."""

    @property
    def drops_notes(self) -> bool:
        return bool(self.folders or self.tags or self.types)


def edge_name(iri: str) -> str:
    return key_of(iri.removeprefix(REL))


def with_parents(tags: Iterable[str]) -> set[str]:
    """`client/acme` is also `client`."""
    return {tag.rsplit("/", depth)[0] for tag in tags for depth in range(tag.count("/") + 1)}


class NoteGraph:
    def __init__(self, source: Source, narrowing: Narrowing = Narrowing()):
        self.source = source
        self.narrowing = narrowing
        self.settings = source.settings
        self.stop_words = frozenset(word.lower() for word in self.settings.stop_words)
        rows = sorted((path, iri, str(title)) for iri, path, title in source.rows("graph/notes"))
        if narrowing.drops_notes:
            rows = [row for row in rows if row[0] in narrowing.keep or self._is_chosen(row[1], row[0])]
        self.paths: list[str] = [row[0] for row in rows]
        self.iris: list[str] = [row[1] for row in rows]
        self.titles: list[str] = [row[2] for row in rows]
        self.number = {iri: number for number, iri in enumerate(self.iris)}

    def __len__(self) -> int:
        return len(self.paths)

    def _is_chosen(self, iri: str, path: str) -> bool:
        folders, tags, types = self.narrowing.folders, self.narrowing.tags, self.narrowing.types
        return (
            (not folders or any(not name or fold(path).startswith(fold(name) + "/") for name in folders))
            and (not tags or with_parents(self._tags.get(iri, ())).issuperset(tags))
            and (not types or not self._types.get(iri, set()).isdisjoint(types))
        )

    def values(self, property_: str) -> list[tuple[str, str, bool]]:
        """Each note's IRI, a value of the property, and whether that is a link."""
        return sorted(self.source.rows("graph/values", {"property": ox.NamedNode(property_)}))

    def _texts(self, property_: str) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for iri, text, is_link in self.values(property_):
            found.setdefault(iri, set()).add(self._link_names.get(text, "") if is_link else text)
        return {iri: texts - {""} for iri, texts in found.items()}

    @cached_property
    def _link_names(self) -> dict[str, str]:
        return {iri: str(title) for iri, _, title in self.source.rows("graph/notes")} | self.missing

    @cached_property
    def missing(self) -> dict[str, str]:
        """The name of each missing note, by IRI."""
        return dict(sorted(self.source.rows("graph/missing"), reverse=True))

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        return self._texts(f"{KG}tag")

    @cached_property
    def _types(self) -> dict[str, set[str]]:
        written = self._texts(field_iri(self.settings.type_field)) | self._texts(f"{KG}type")
        return {iri: {fold(name.strip()) for name in names} for iri, names in written.items()}

    def types(self, note: int) -> set[str]:
        return self._types.get(self.iris[note], set())

    def tags(self, note: int) -> set[str]:
        """Those that count when shared."""
        return {tag for tag in self._tags.get(self.iris[note], ()) if not tag.startswith("kg/")}

    @cached_property
    def shared_tags(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for note in range(len(self)):
            for tag in self.tags(note):
                groups.setdefault(tag, []).append(note)
        return {tag: notes for tag, notes in sorted(groups.items()) if len(notes) > 1}

    @cached_property
    def descriptions(self) -> list[str]:
        texts = self._texts(field_iri(self.settings.description_field))
        return [". ".join(sorted(texts.get(iri, ()))) for iri in self.iris]

    @cached_property
    def title_terms(self) -> list[dict[str, str]]:
        return [terms(title, self.stop_words) for title in self.titles]

    @cached_property
    def typed_edges(self) -> list[tuple[str, str, str]]:
        """The source, property and target of each that still holds."""
        withdrawn = {written for (written,) in self.source.rows("graph/withdrawn-edges")}
        return [row[1:] for row in self.source.rows("graph/typed-edges") if row[0] not in withdrawn]

    @cached_property
    def _pointers(self) -> list[tuple[str, str]]:
        if self.narrowing.typed:
            return [(source, target) for source, _, target in self.typed_edges]
        return self.source.rows("graph/links")

    def _between_notes(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        number = self.number
        return ((number[a], number[b]) for a, b in pairs if a in number and b in number)

    @cached_property
    def links(self) -> list[Pair]:
        return [(a, b) for a, b in set(self._between_notes(self._pointers)) if a != b]

    @cached_property
    def outgoing(self) -> list[set[int]]:
        found: list[set[int]] = [set() for _ in self.paths]
        for a, b in self.links:
            found[a].add(b)
        return found

    @cached_property
    def incoming(self) -> list[set[int]]:
        found: list[set[int]] = [set() for _ in self.paths]
        for a, b in self.links:
            found[b].add(a)
        return found

    @cached_property
    def mentions(self) -> Counter[Pair]:
        """How often one note mentions another, or itself."""
        if self.narrowing.typed:
            return Counter(self._between_notes(self._pointers))
        return Counter(self._between_notes(row[:2] for row in self.source.rows("graph/mentions")))

    @cached_property
    def wanted(self) -> dict[str, set[int]]:
        """The notes that link to each missing note, by its name."""
        found: dict[str, set[int]] = {}
        for source, target in self._pointers:
            if target in self.missing and source in self.number:
                found.setdefault(self.missing[target], set()).add(self.number[source])
        return found

    def edge_types(self, notes: Collection[int]) -> dict[Pair, tuple[str, ...]]:
        """The types of the edges that these notes write, by pair."""
        if len(notes) > 1000:
            rows = self.typed_edges
        else:
            sources = [ox.NamedNode(self.iris[note]) for note in notes]
            rows = (
                [row[:3] for row in self.source.rows("graph/edges-from", {"note": sources})] if notes else []
            )
        found: dict[Pair, set[str]] = {}
        for source, edge, target in rows:
            if source in self.number and target in self.number:
                found.setdefault((self.number[source], self.number[target]), set()).add(edge_name(edge))
        return {pair: tuple(sorted(names)) for pair, names in found.items()}

    def _closing_topics(self, note: int) -> set[str | None]:
        """The paths linked under a last `Topics:` line. The graph does not hold where a body has one."""
        if (snapshot := self.source.snapshot) is None:
            return set()
        data = load(snapshot.settings.root, self.paths[note], snapshot.settings.limits)
        text = unix_lines(decode(data).text) if isinstance(data, bytes) else ""
        line = re.compile(rf"^[*_]*{re.escape(self.settings.topics_field)}[*_]*:", re.I | re.M)
        if not line.search(text) or not (found := list(line.finditer(masked := mask(text)))):
            return set()
        start = found[-1].end()
        block = re.match(r".*(?:\n[ \t]*(?:[-*+] .*|\[.*)?$)*", masked[start:], re.M)
        end = start + (block.end() if block else 0)
        if re.search(r"^#{1,6} ", masked[end:], re.M):
            return set()
        return {
            snapshot.names.resolve(link.name, self.paths[note]).path
            for link in find_links(text[start:end], 1)
        }

    @cached_property
    def maps(self) -> dict[int, set[int]]:
        """Each map's members."""
        kind = fold(self.settings.map_type)
        found = {note: set(self.outgoing[note]) for note in range(len(self)) if kind in self.types(note)}
        if not found:
            return found
        named = {
            fold(name): note for note in found for name in (self.titles[note], name_of(self.paths[note]))
        }
        for iri, text, is_link in self.values(field_iri(self.settings.topics_field)):
            map_ = self.number.get(text) if is_link else named.get(fold(text.strip()))
            if map_ in found and self.number.get(iri, map_) != map_:
                found[map_].add(self.number[iri])
        unsure = {note for map_, members in found.items() for note in self.incoming[map_] - members}
        for note in unsure:
            topics = self._closing_topics(note)
            for map_ in self.outgoing[note]:
                if map_ in found and self.paths[map_] in topics:
                    found[map_].add(note)
        return found

    @cached_property
    def network(self) -> Network:
        tags = self.shared_tags if self.narrowing.tag_edges else {}
        memberships = sorted((map_, note) for map_, members in self.maps.items() for note in members)
        return Network(len(self), undirected(self.links), tags, memberships)

    @cached_property
    def communities(self) -> list[list[int]]:
        return communities(self.network)
