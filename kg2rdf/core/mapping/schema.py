"""What the ontology and the settings say about how a note's fields are to be read."""

from collections.abc import Mapping
from dataclasses import dataclass

from kg2rdf.base.settings import Settings
from kg2rdf.core.ontology.model import Ontology, canonical_edge, field_key, normalise_edge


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

    def edge_type(self, written: str) -> str:
        """The ontology's name for an edge type, or the plainest spelling of one that it lacks."""
        return canonical_edge(self.canonical, written) or normalise_edge(written) or written


def schema_of(ontology: Ontology, settings: Settings) -> Schema:
    canonical = ontology.canonical
    own = {field_key(key): canonical[edge] for key, edge in settings.edge_keys.items() if edge in canonical}
    governed = {(t, v.field) for v in ontology.vocabularies for t in ontology.with_subtypes(v.node_type)}
    return Schema(canonical, canonical | own, frozenset(governed), settings.type_field)
