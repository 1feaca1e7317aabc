"""An ontology, once read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.text import fold

KINDS = ("text", "number", "integer", "boolean", "date", "datetime", "duration", "url", "link", "mapping")
LISTS_BY_NATURE = ("tags", "aliases", "related", "cssclasses")
"""Keys that are `many` unless a rule says otherwise."""
BY_NAME = "file.name"
"""The `by` of a link that is a note's name without the brackets."""
PREFIX_NAME = re.compile(r"[A-Za-z](?:[A-Za-z0-9_.-]*[A-Za-z0-9_-])?").fullmatch
OPEN_PREFIXES = ("dcterms", "prov", "schema", "cito", "item")
"""Of the standard prefixes, those that no shipped query uses, so that a vault may give them another IRI."""


@dataclass(frozen=True)
class EdgeType:
    name: str
    description: str = ""
    inverse: str | None = None
    aliases: tuple[str, ...] = ()
    transitive: bool = False
    symmetric: bool = False
    subproperty_of: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    range: tuple[str, ...] = ()
    acyclic: bool = False
    irreflexive: bool = False
    max_count: int | None = None
    equivalent: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    chain: tuple[tuple[str, ...], ...] = ()
    """Each is a sequence of edges that, followed in turn, gives this one."""
    asymmetric: bool = False
    disjoint_with: tuple[str, ...] = ()


@dataclass(frozen=True)
class Match:
    """One way for a note to have a type. Every part that is given must hold, by any one of its choices."""

    folder: tuple[str, ...] = ()
    tag: tuple[str, ...] = ()
    field: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Keys, each with its choice of values."""
    has: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.has, *(key for key, _ in self.field))


@dataclass(frozen=True)
class FieldRule:
    """How a field is read, and what it must hold. Values and bounds are as the file writes them."""

    name: str
    kind: str = ""
    """One of KINDS. With none, a value is read as it would be without the rule."""
    required: bool = False
    many: bool = False
    ordered: bool = False
    unique: bool = False
    values: tuple[str, ...] = ()
    min: str = ""
    max: str = ""
    pattern: str = ""
    to: tuple[str, ...] = ()
    exists: bool = False
    by: str = ""
    split: str = ""
    aliases: tuple[str, ...] = ()
    format: str = ""
    equivalent: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    language: str = ""
    description: str = ""
    severity: str = "ERROR"
    closed: bool = False
    fields: Mapping[str, "FieldRule"] = field(default_factory=dict)
    """Of a mapping."""

    def with_nested(self) -> Iterator["FieldRule"]:
        yield self
        for inner in self.fields.values():
            yield from inner.with_nested()


@dataclass(frozen=True)
class NodeType:
    name: str
    description: str = ""
    parents: tuple[str, ...] = ()
    equivalent: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    match: tuple[Match, ...] = ()
    """Any one of them gives a note the type."""
    fields: Mapping[str, FieldRule] = field(default_factory=dict)
    """Those that it declares. What a rule leaves unsaid is filled in from its parents' and from every note's."""
    closed: bool = False
    disjoint_with: tuple[str, ...] = ()


@dataclass(frozen=True)
class FieldVocabulary:
    node_type: str
    field: str
    values: Mapping[str, str]
    """Each value with its description. With none, any string will do."""
    description: str = ""
    severity: str = "WARN"
    required: bool = False
    opposed: tuple[tuple[str, str], ...] = ()
    """Every pair that cannot both hold, in both orders."""


@dataclass(frozen=True)
class KeyRule:
    """What a key of the kg format must hold, other than by a vocabulary."""

    node_type: str
    """Empty for a key of the kg block."""
    key: str
    severity: str = "WARN"
    kind: str = ""
    """number, string or date."""
    requires: tuple[str, ...] = ()
    recommends: tuple[str, ...] = ()
    """Keys that go with it, and stand where it does."""
    required: bool = False
    values: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.kind or self.requires or self.recommends or self.required or self.values)


class Problem(NamedTuple):
    """A fault in the file that does not stop its use."""

    line: int
    message: str


@dataclass(frozen=True)
class Ontology:
    path: str
    version: str = ""
    edges: Mapping[str, EdgeType] = field(default_factory=dict)
    node_types: Mapping[str, NodeType] = field(default_factory=dict)
    vocabularies: tuple[FieldVocabulary, ...] = ()
    problems: tuple[Problem, ...] = ()
    fields: Mapping[str, FieldRule] = field(default_factory=dict)
    """For every note."""
    identifiers: frozenset[str] = frozenset()
    """Keys under which `1.10` is not a number."""
    has_schema: bool = False
    """Whether the file has `extends`, `fields`, `match` or `closed`. Only then do notes get types by matching."""
    prefixes: Mapping[str, str] = field(default_factory=dict)
    """Besides the standard ones."""
    namespace: str = ""
    """Where its own terms are, once published."""
    key_rules: tuple[KeyRule, ...] = ()

    @cached_property
    def canonical(self) -> dict[str, str]:
        """The edge that each name and alias means. A name wins over an alias, and an earlier alias over a later."""
        aliases = {alias: edge.name for edge in reversed(list(self.edges.values())) for alias in edge.aliases}
        return aliases | {name: name for name in self.edges}

    def with_subtypes(self, *names: str) -> list[str]:
        found = list(names)
        for name in found:
            found += [t.name for t in self.node_types.values() if name in t.parents and t.name not in found]
        return found

    def with_supertypes(self, *names: str) -> list[str]:
        """The nearest first. A name that is no node type is left out."""
        found = [name for name in dict.fromkeys(names) if name in self.node_types]
        for name in found:
            found += [parent for parent in self.node_types[name].parents if parent not in found]
        return found

    def above(self, name: str) -> list[str]:
        """Its parents and theirs. Types in a circle of parents are each other's, and none is above."""
        return [wider for wider in self.with_supertypes(name) if name not in self.with_supertypes(wider)]

    def fields_of(self, types: Iterable[str]) -> dict[str, FieldRule]:
        """The nearest rule for each field of a note that has these types."""
        found: dict[str, FieldRule] = {}
        for rules in (*(self.node_types[name].fields for name in self.with_supertypes(*types)), self.fields):
            found |= {name: rule for name, rule in rules.items() if name not in found}
        return found

    def all_fields(self) -> Iterator[FieldRule]:
        """Every rule but the nested ones. Several may have one name."""
        yield from self.fields.values()
        for kind in self.node_types.values():
            yield from kind.fields.values()

    def fields_with_nested(self) -> list[FieldRule]:
        return [inner for rule in self.all_fields() for inner in rule.with_nested()]

    def edge_of(self, rule: FieldRule) -> str:
        """The edge type of a link field."""
        key = field_key(rule.name)
        known = (name for name in self.canonical if name.lower() == key)
        return next(known, None) or rule.name.translate(_SEPARATORS)


_SEPARATORS = str.maketrans(" -", "__")


def mapped(item: EdgeType | NodeType | FieldRule) -> tuple[str, ...]:
    """The outside terms that it maps to, in N-Triples syntax."""
    return tuple(f"<{iri}>" for iri in item.equivalent + item.broader)


def field_key(key: str) -> str:
    """`Part of` and `part-of` are the key `part_of`."""
    return key.lower().replace(" ", "_").replace("-", "_")


def bare_name(name: str) -> str:
    """A name without its case and its separators: `Due date`, `due_date` and `dueDate` are one."""
    return re.sub(r"[\s_.-]+", "", fold(name))


def normalise_edge(written: str) -> str:
    """An edge type without the `#` and the hyphens that people write."""
    return written.lstrip("#").replace("-", "_")


def canonical_edge(canonical: Mapping[str, str], written: str) -> str | None:
    """The ontology's name for an edge type as written, just as the graph reads it."""
    return canonical.get(written) or canonical.get(normalise_edge(written))
