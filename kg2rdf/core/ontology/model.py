"""An ontology, once read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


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


@dataclass(frozen=True)
class NodeType:
    name: str
    description: str = ""
    parents: tuple[str, ...] = ()
    equivalent: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()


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


def normalise_edge(written: str) -> str:
    """An edge type without the `#` and the hyphens that people write."""
    return written.lstrip("#").replace("-", "_")


def canonical_edge(canonical: Mapping[str, str], written: str) -> str | None:
    """The ontology's name for an edge type as written, just as the graph reads it."""
    return canonical.get(written) or canonical.get(normalise_edge(written))
