"""The notes and links that an analysis works on, read from the store as they are needed.

Notes are numbered in the order of their paths, so that a tie between numbers is a tie broken by path.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import pyoxigraph as ox

from kg2rdf.analysis.algorithms.communities import communities
from kg2rdf.analysis.algorithms.network import Network, Pair, undirected
from kg2rdf.analysis.report import Note
from kg2rdf.analysis.settings import GraphSettings, graph_settings
from kg2rdf.base.grouping import grouped
from kg2rdf.base.paths import can_refer
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, KG, RDF, edge_iri, edge_name, field_iri
from kg2rdf.base.text import fold
from kg2rdf.base.words import terms
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.mapping.facts import type_names
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.ontology.model import field_key
from kg2rdf.core.store.dataset import Rows, Select
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.nesting import can_nest, nested
from kg2rdf.core.store.sparql import Bindings, bind
from kg2rdf.session.snapshot import Snapshot

_A = ox.NamedNode(f"{RDF}type")


@dataclass(frozen=True)
class NoteFilter:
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


def with_parents(tags: Iterable[str]) -> set[str]:
    """`client/acme` is also `client`."""
    return {tag.rsplit("/", depth)[0] for tag in tags for depth in range(tag.count("/") + 1)}


class NoteGraph:
    def __init__(self, select: Select, source: Snapshot | Settings, only: NoteFilter = NoteFilter()):
        self.select = cache(select)  # several parts of a report start from the same rows
        self.vault_settings = source if isinstance(source, Settings) else source.settings
        self.snapshot = None if isinstance(source, Settings) else source
        """None where the graph is not a vault's own, as at an endpoint."""
        self.only = only

    @cached_property
    def _every_note(self) -> list[tuple[str, str, str]]:
        """The path, IRI and title of each note. A context can give a note more labels than its title."""
        rows = sorted(
            ((path, iri, str(label)) for iri, path, label in self.rows("graph/notes")), reverse=True
        )
        titles = {(path, iri): label for path, iri, label in rows}
        if len(titles) < len(rows) and (vault := self.snapshot):
            titles |= {key: vault.names.title(path) for key in titles if (path := vault.iris.path(key[1]))}
        return [(*key, title) for key, title in reversed(titles.items())]

    @cached_property
    def _chosen(self) -> list[tuple[str, str, str]]:
        """The path, IRI and title of each note that the filter keeps."""
        rows = self._every_note
        if not self.only.drops_notes:
            return rows
        return [row for row in rows if row[0] in self.only.keep or self._is_chosen(row[1], row[0])]

    @cached_property
    def paths(self) -> list[str]:
        return [path for path, _, _ in self._chosen]

    @cached_property
    def iris(self) -> list[str]:
        return [iri for _, iri, _ in self._chosen]

    @cached_property
    def titles(self) -> list[str]:
        return [title for _, _, title in self._chosen]

    @cached_property
    def number(self) -> dict[str, int]:
        return {iri: number for number, iri in enumerate(self.iris)}

    @property
    def vault(self) -> Snapshot:
        """The snapshot, for what never runs at an endpoint."""
        assert self.snapshot is not None
        return self.snapshot

    @cached_property
    def settings(self) -> GraphSettings:
        return graph_settings(self.vault_settings)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(word.lower() for word in self.settings.stop_words)

    def rows(self, name: str, bindings: Bindings | None = None) -> Rows:
        """Of a shipped query, on the whole graph."""
        return self.select(bind(named_query(name).text, bindings))

    def _contents(self, named: set[str]) -> frozenset[str]:
        """The graphs of contents that a query needs. What a canvas or a base refers to counts as a plain link."""
        if self.snapshot and (self.only.typed or not any(map(can_refer, self.snapshot.names.others))):
            named = named - {f"{KG}refersTo"}
        return graphs_for(named) if self.snapshot else frozenset()

    def filtered_rows(self, text: str, named: set[str]) -> Rows:
        """Of a query on the chosen notes and links alone. What it has `named` is first copied to a new store."""
        contents = self._contents(named)
        if not (self.only.typed or self.only.drops_notes):
            if contents:
                return self.vault.with_contents(self.vault.dataset(False), contents).select(
                    text, graphs=[ASSERTED]
                )
            return self.select(text)
        vault, links_to = self.vault, ox.NamedNode(f"{KG}linksTo")
        dropped = {iri for iri, _, _ in self.rows("graph/notes")}.difference(self.iris)
        whole, view = (
            vault.with_contents(vault.dataset(infer=False), contents),
            new_dataset(self.vault_settings.engine, self.vault_settings.base),
        )
        if links_to.value in named:
            view.add((ox.Triple(self.node(a), links_to, self.node(b)) for a, b in self.links), ASSERTED)
        for term in map(ox.NamedNode, named - {links_to.value}):
            found: list[Any] = [
                *whole.triples(ASSERTED, None, term),
                *whole.triples(ASSERTED, None, _A, term),
            ]
            view.add((t for t in found if dropped.isdisjoint((t.subject.value, t.object.value))), ASSERTED)
        return view.select(text, graphs=[ASSERTED])

    def __len__(self) -> int:
        return len(self.paths)

    def node(self, note: int) -> ox.NamedNode:
        return ox.NamedNode(self.iris[note])

    def named(self, note: int) -> tuple[str, str]:
        """The fields of a `Note`, for the results that add their own."""
        return self.paths[note], self.titles[note]

    def note(self, note: int) -> Note:
        return Note(*self.named(note))

    def notes(self, notes: Iterable[int]) -> tuple[Note, ...]:
        """In the order of their paths."""
        return tuple(map(self.note, sorted(notes)))

    def _is_chosen(self, iri: str, path: str) -> bool:
        folders, tags, types = self.only.folders, self.only.tags, self.only.types
        return (
            (not folders or any(not name or fold(path).startswith(fold(name) + "/") for name in folders))
            and (not tags or with_parents(self._tags.get(iri, ())).issuperset(tags))
            and (not types or any(self._has_type(iri, name) for name in types))
        )

    def values(self, property_: str) -> list[tuple[str, str, bool]]:
        """Each note's IRI, a value of the property, and whether that is a link."""
        return sorted(self.rows("graph/values", {"property": ox.NamedNode(property_)}))

    def texts(self, property_: str) -> dict[str, set[str]]:
        """Each note's values, with a link as the title of its note."""
        titles = {iri: title for _, iri, title in self._every_note} | self.missing
        texts = (
            (iri, titles.get(text, "") if is_link else text) for iri, text, is_link in self.values(property_)
        )
        return {iri: set(found) - {""} for iri, found in grouped(texts).items()}

    @cached_property
    def missing(self) -> dict[str, str]:
        """The name of each missing note, by IRI."""
        return dict(sorted(self.rows("graph/missing"), reverse=True))

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        return self.texts(f"{KG}tag")

    @cached_property
    def _types(self) -> dict[str, list[tuple[str, ...]]]:
        """For each of a note's types, the names that it answers to."""
        rows = self.rows("graph/types", {"field": ox.NamedNode(field_iri(self.settings.type_field))})
        return grouped(
            (iri, type_names(path or name, linked, path and name)) for iri, name, linked, path in rows
        )

    def _has_type(self, iri: str, name: str) -> bool:
        return any(name in names for names in self._types.get(iri, ())) or (
            iri in self._types and name in map(fold, self._with_parent_types(iri))
        )

    def _with_parent_types(self, iri: str) -> list[str]:
        """The asserted graph has only a note's own types."""
        if self.snapshot is None or not (ontology := self.snapshot.model.ontology).has_schema:
            return []
        path = self.snapshot.iris.path(iri)
        return ontology.with_supertypes(*self.snapshot.names.notes[path].types) if path else []

    def types(self, note: int) -> set[str]:
        """As they are shown. A value that only spells one of its node types is not another."""
        iri = self.iris[note]
        shown = {names[0] for names in self._types.get(iri, ())}
        declared = {field_key(name): fold(name) for name in self._with_parent_types(iri)}
        return {declared.get(field_key(name), name) for name in shown}

    def tags(self, note: int) -> set[str]:
        """Those that count when shared."""
        return {tag for tag in self._tags.get(self.iris[note], ()) if not tag.startswith("kg/")}

    @cached_property
    def shared_tags(self) -> dict[str, list[int]]:
        groups = grouped((tag, note) for note in range(len(self)) for tag in self.tags(note))
        return {tag: notes for tag, notes in sorted(groups.items()) if len(notes) > 1}

    @cached_property
    def descriptions(self) -> list[str]:
        texts = self.texts(field_iri(self.settings.description_field))
        return [". ".join(sorted(texts.get(iri, ()))) for iri in self.iris]

    @cached_property
    def title_terms(self) -> list[dict[str, str]]:
        return [terms(title, self.stop_words) for title in self.titles]

    @cached_property
    def typed_edges(self) -> list[tuple[str, str, str]]:
        """The source, property and target of each that still holds."""
        withdrawn = {written for (written,) in self.rows("graph/withdrawn-edges")}
        return [row[1:] for row in self.rows("graph/typed-edges") if row[0] not in withdrawn]

    @cached_property
    def link_fields(self) -> set[str]:
        """The properties of the edge types that the schema declares as fields."""
        ontology = self.vault.model.ontology
        return {edge_iri(ontology.edge_of(rule)) for rule in ontology.all_fields() if rule.kind == "link"}

    @cached_property
    def mechanisms(self) -> dict[tuple[str, str], tuple[str, ...]]:
        """The cause and the effect of each live one, by its IRI and polarity, in the order of their paths."""
        rows = sorted(self.rows("graph/mechanisms"), key=lambda row: row[1:])
        found = grouped(((iri, polarity), (cause, effect)) for iri, _, polarity, cause, effect in rows)
        return {
            key: tuple("; ".join(dict.fromkeys(texts)) for texts in zip(*claims, strict=True))
            for key, claims in found.items()
        }

    @cached_property
    def _pointers(self) -> list[tuple[str, str]]:
        if self.only.typed:
            return [(source, target) for source, _, target in self.typed_edges]
        return self.rows("graph/links")

    def _between_notes(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        number = self.number
        return ((number[a], number[b]) for a, b in pairs if a in number and b in number)

    @cached_property
    def links(self) -> list[Pair]:
        return [(a, b) for a, b in set(self._between_notes(self._pointers)) if a != b]

    def _neighbours(self, pairs: Iterable[Pair]) -> list[set[int]]:
        found: list[set[int]] = [set() for _ in self.paths]
        for a, b in pairs:
            found[a].add(b)
        return found

    @cached_property
    def outgoing(self) -> list[set[int]]:
        return self._neighbours(self.links)

    @cached_property
    def incoming(self) -> list[set[int]]:
        return self._neighbours((b, a) for a, b in self.links)

    @cached_property
    def _mentions(self) -> Counter[Pair]:
        """It may lack a link that has one mention. Most have, and each row is slow to read from disk."""
        if self.only.typed:
            return Counter(self._between_notes(self._pointers))
        text, number = named_query("graph/mentions").text, self.number
        if not (self.snapshot and can_nest(text, ("source", "target", "typed"), self.snapshot.prefixes)):
            return Counter(self._between_notes(row[:2] for row in self.select(text)))
        groups = "GROUP BY ?source ?target HAVING (COUNT(*) > 1 || sameTerm(?source, ?target))"
        rows = self.select(nested(text, "?source ?target (COUNT(*) AS ?times)", groups))
        return Counter({(number[a], number[b]): times for a, b, times in rows if a in number and b in number})

    def mentions(self, link: Pair) -> int:
        """How often a note mentions one that it links to."""
        return max(1, self._mentions[link])

    def count_mentioning_themselves(self) -> int:
        return sum(a == b for a, b in self._mentions)

    @cached_property
    def wanted(self) -> dict[str, list[int]]:
        """The notes that link to each missing note, by its name."""
        missing, number = self.missing, self.number
        found = grouped((missing[b], number[a]) for a, b in self._pointers if b in missing and a in number)
        return {name: sorted(set(notes)) for name, notes in found.items()}

    def edge_types(self, notes: Collection[int]) -> dict[Pair, tuple[str, ...]]:
        """The types of the edges that these notes write, by pair."""
        if len(notes) > 1000:
            rows = self.typed_edges
        else:
            sources = {"note": list(map(self.node, notes))}
            rows = [row[:3] for row in self.rows("graph/edges-from", sources)] if notes else []
        number = self.number
        found = grouped(((number[a], number[b]), edge) for a, edge, b in rows if a in number and b in number)
        return {pair: tuple(sorted(set(map(edge_name, edges)))) for pair, edges in found.items()}

    def _closing_topics(self, note: int) -> set[str | None]:
        """The paths linked under a last `Topics:` line. The graph does not hold where a body has one."""
        if self.snapshot is None:
            return set()
        links = self.snapshot.facts(path := self.paths[note]).closing_links(self.settings.topics_field)
        return {self.snapshot.names.resolve(link.name, path).path for link in links}

    @cached_property
    def maps(self) -> dict[int, set[int]]:
        """Each map's members."""
        kind = type_names(self.settings.map_type)[0]
        found = {
            note: set(self.outgoing[note]) for note, iri in enumerate(self.iris) if self._has_type(iri, kind)
        }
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
        tags = self.shared_tags if self.only.tag_edges else {}
        memberships = sorted((map_, note) for map_, members in self.maps.items() for note in members)
        return Network(len(self), undirected(self.links), tags, memberships)

    @cached_property
    def communities(self) -> list[list[int]]:
        return communities(self.network)
