"""What the ontology and the settings say about how a note's fields are to be read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from kg2rdf.base.obsidian import ObsidianSettings
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import type_iri
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.contexts import Context, read_contexts
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.matching import Matcher
from kg2rdf.core.notes.asides import as_chosen_by
from kg2rdf.core.notes.note import OWN_KEYS, Note
from kg2rdf.core.ontology.model import Match, Ontology, canonical_edge, field_key, mapped, normalise_edge

_LAST_WORD = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)[0-9]*$").search


@dataclass(frozen=True)
class Schema:
    canonical: Mapping[str, str]
    """The edge type that each name and alias means."""
    edge_keys: Mapping[str, str]
    """The edge type of each field key that makes one, by `field_key`."""
    governed: frozenset[tuple[str, str]]
    """Each node type and field that has a vocabulary."""
    type_field: str = "type"
    """The field that gives a note's type where `kg.type` does not."""
    ontology: Ontology = field(default_factory=lambda: Ontology(""))
    obsidian: ObsidianSettings = field(default_factory=ObsidianSettings)
    contexts: tuple[Context, ...] = ()
    published: tuple[Match, ...] | None = None
    """For a public export: the notes that it is to hold. No match at all is every note."""
    profile: str = ""
    _field_sets: dict[tuple[str, ...], FieldSet] = field(default_factory=dict, compare=False)
    _identifiers: dict[str, bool] = field(default_factory=dict, compare=False)
    _classes: dict[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    _narrowest: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[type["Schema"], tuple[object, ...]]:
        """Without what it has worked out so far, which the cache would refuse to load."""
        return Schema, (
            self.canonical,
            self.edge_keys,
            self.governed,
            self.type_field,
            self.ontology,
            self.obsidian,
            self.contexts,
            self.published,
            self.profile,
        )

    def narrowest(self, types: tuple[str, ...]) -> tuple[str, ...]:
        """Those that are not above another of them."""
        if types not in self._narrowest:
            above = {wider for name in types for wider in self.ontology.above(name)}
            self._narrowest[types] = tuple(name for name in types if name not in above)
        return self._narrowest[types]

    def edge_type(self, written: str) -> str:
        """The ontology's name for an edge type, or the plainest spelling of one that it lacks."""
        return canonical_edge(self.canonical, written) or normalise_edge(written) or written

    def is_identifier(self, key: str) -> bool:
        """Whether the ontology lists the key, or its last word: `version`, `app_version` or `imdbId`."""
        if (known := self._identifiers.get(key)) is None:
            word, listed = _LAST_WORD(key.strip()[-40:]), set(map(field_key, self.ontology.identifiers))
            names = {field_key(key), word[1].lower() if word else ""}
            known = self._identifiers[key] = not listed.isdisjoint(
                names | {n.removesuffix("s") for n in names}
            )
        return known

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.ontology, "" if self.type_field in OWN_KEYS else self.type_field)

    @cached_property
    def _context_matcher(self) -> Matcher:
        return Matcher.of(self.ontology, [context.match or () for context in self.contexts])

    def context_of(self, note: Note) -> Context | None:
        """The last that matches it."""
        if self.contexts[-1].match is None:
            return self.contexts[-1]
        at = max(map(int, self._context_matcher.types(note)), default=None)
        return self.contexts[at or 0] if at is not None or self.contexts[0].match is None else None

    @cached_property
    def _publish_matcher(self) -> Matcher:
        return Matcher.of(self.ontology, [self.published or ()])

    def withholds(self, note: Note) -> bool:
        if self.obsidian.is_template(note.path) or self.obsidian.is_excluded(note.path):
            return True
        return bool(self.published) and not self._publish_matcher.types(as_chosen_by(note))

    def mapped_classes(self, name: str) -> tuple[str, ...]:
        """The outside classes of a note that has this node type."""
        if name not in self._classes:
            kinds = [self.ontology.node_types[above] for above in self.ontology.with_supertypes(name)]
            self._classes[name] = tuple(dict.fromkeys(term for kind in kinds for term in mapped(kind)))
        return self._classes[name]

    @cached_property
    def type_of_class(self) -> dict[str, str]:
        return {type_iri(name): name for name in self.ontology.node_types}

    @cached_property
    def referenced(self) -> dict[str, frozenset[str]]:
        """Each key that some link goes `by`, with its spellings."""
        rules = self.ontology.fields_with_nested()
        return {
            key: frozenset([key, *(alias for rule in rules if rule.name == key for alias in rule.aliases)])
            for key in dict.fromkeys(rule.by for rule in rules if rule.by)
        }

    def fields(self, types: tuple[str, ...]) -> FieldSet:
        """Those of a note that has these node types."""
        if (known := self._field_sets.get(types)) is None:
            ontology = self.ontology
            kinds = [ontology.node_types[name] for name in ontology.with_supertypes(*types)]
            matches = [match for kind in kinds for match in kind.match]
            allowed = {*OWN_KEYS, self.type_field, *(key for match in matches for key in match.keys)}
            allowed |= {key for name, key in self.governed if name in types}
            declarations = [*(((kind.name,), kind.fields) for kind in kinds), (("",), ontology.fields)]
            known = self._field_sets[types] = FieldSet(
                declarations, any(k.closed for k in kinds), set(map(fold, allowed))
            )
        return known


def schema_of(ontology: Ontology, settings: Settings) -> Schema:
    canonical = ontology.canonical
    own = {field_key(key): canonical[edge] for key, edge in settings.edge_keys.items() if edge in canonical}
    links = {
        field_key(rule.name): ontology.edge_of(rule) for rule in ontology.all_fields() if rule.kind == "link"
    }
    governed = {(t, v.field) for v in ontology.vocabularies for t in ontology.with_subtypes(v.node_type)}
    edge_keys = canonical | links | own
    return Schema(
        canonical,
        edge_keys,
        frozenset(governed),
        settings.type_field,
        ontology,
        settings.obsidian,
        read_contexts(settings),
        profile=settings.profile,
    )
