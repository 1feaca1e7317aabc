"""The vault's types, each with the notes that `--type` gives for it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import pyoxigraph as ox

from kg2rdf.base.errors import ClosureTooLarge, Kg2rdfError, did_you_mean
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import field_iri, type_iri
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import type_names, wanted_type
from kg2rdf.core.ontology.model import bare_name
from kg2rdf.server.explorer.lookup import select_each
from kg2rdf.server.explorer.note_types import is_own, written_types
from kg2rdf.session.snapshot import Snapshot


@dataclass
class VaultType:
    name: str
    """The ontology's name for it, or else its commonest spelling. Empty for the notes that have no type."""
    notes: set[str] = field(default_factory=set)
    """By IRI."""
    spellings: set[str] = field(default_factory=set)
    """The text or the IRI of each value that names it."""


class VaultTypes:
    def __init__(self, snapshot: Snapshot):
        self.snapshot, self.ontology = snapshot, snapshot.model.ontology
        self.type_field = ox.NamedNode(field_iri(snapshot.settings.type_field))
        aside = snapshot.settings.obsidian.sets_aside
        self.paths = {snapshot.iris.of(path): path for path in snapshot.names.notes if not aside(path)}
        """Of every note that counts, by IRI."""
        self._named = {fold(name): VaultType(name) for name in self.ontology.node_types}
        self._shown: Counter[str] = Counter()
        self._add_written()
        self._add_supertypes()

    def _add_written(self) -> None:
        iris = self.snapshot.iris
        written = written_types(self.snapshot)
        rows = ((iri, *kind) for iri in self.paths for kind in written.get(iri, ()))
        for note, name, linked, path in rows:
            self._shown[name.strip()] += 1
            for key in type_names(path or name, linked, path and name):
                kind = self._named.get(key) or self._named.setdefault(key, VaultType(key))
                kind.notes.add(note)
                if linked:
                    kind.spellings |= {iris.of(path)} if path else {iris.missing(name), iris.attachment(name)}
                else:
                    kind.spellings.add(name)
        for name in sorted(self._shown, key=lambda name: (self._shown[name], name)):
            if (kind := self._named[fold(name)]).name not in self.ontology.node_types:
                kind.name = name

    def _add_supertypes(self) -> None:
        notes = self.snapshot.names.notes
        for types, iris in grouped((notes[path].types, iri) for iri, path in self.paths.items()).items():
            for name in self.ontology.with_supertypes(*types):
                self._named[fold(name)].notes.update(iris)

    def parents(self, name: str) -> list[str]:
        """Without a schema, a note does not have the parents of its type."""
        declared = self.ontology.node_types.get(name) if self.ontology.has_schema else None
        return list(declared.parents) if declared else []

    def with_subtypes(self, name: str) -> list[str]:
        return self.ontology.with_subtypes(name) if self.ontology.has_schema else [name]

    @cached_property
    def untyped(self) -> VaultType:
        return VaultType("", set(self.paths).difference(*(kind.notes for kind in self._named.values())))

    @cached_property
    def inferred(self) -> dict[str, set[str]]:
        """By node type: the further notes that have it in the reasoned graph. Empty past a limit of reasoning."""
        classes = {type_iri(name): name for name in self.ontology.node_types}
        try:
            dataset = self.snapshot.with_data()
        except ClosureTooLarge:
            return {}
        rows = select_each(dataset, "class-members", "class", classes)
        found = grouped((classes[kind.value], note.value) for kind, note in rows if note.value in self.paths)
        return {name: set(notes) - self._named[fold(name)].notes for name, notes in found.items()}

    def listed(self) -> list[VaultType]:
        """The commonest first. `BoardGame` is only a spelling where its notes are the schema's `board_game`."""
        declared = {bare_name(name): self._named[fold(name)] for name in self.ontology.node_types}

        def is_listed(kind: VaultType) -> bool:
            if kind.name in self.ontology.node_types:
                return bool(kind.notes or self.inferred.get(kind.name)) or is_own(self.ontology, kind.name)
            spelt = declared.get(bare_name(kind.name))
            return kind.name in self._shown and not (spelt and kind.notes <= spelt.notes)

        found = filter(is_listed, self._named.values())
        return sorted(found, key=lambda kind: (-len(kind.notes), fold(kind.name)))

    def find(self, name: str) -> VaultType:
        if kind := self._named.get(fold(name.strip())) or self._named.get(wanted_type(name)):
            return kind
        names = {fold(kind.name): kind.name for kind in self.listed()}
        hint = did_you_mean(fold(name), names, 2) or " The front page lists the types."
        raise Kg2rdfError(f'No type is called "{name}".{hint}')

    def chosen(self, name: str, untyped: bool) -> VaultType:
        """The one that an address asks for."""
        if untyped and name:
            raise Kg2rdfError("Give a type's name or untyped=1, not both.")
        if not (untyped or name.strip()):
            raise Kg2rdfError("Give a type, as in /type?name=person. The front page lists the types.")
        return self.untyped if untyped else self.find(name)

    def notes_of(self, kind: VaultType, inferred: bool) -> set[str]:
        return kind.notes | self.inferred.get(kind.name, set()) if inferred else kind.notes
