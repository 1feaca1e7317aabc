"""Finds the edge type or node type that a user names."""

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import type_iri
from kg2rdf.core.ontology.model import EdgeType, NodeType, Ontology, canonical_edge


def entry_named(ontology: Ontology, name: str) -> EdgeType | NodeType:
    """An edge type wins over a node type of the same name, which is then `type:NAME`."""
    if edge := canonical_edge(ontology.canonical, name.removeprefix("rel:")):
        return ontology.edges[edge]
    bare = name.removeprefix("type:")
    by_class = {type_iri(kind.name): kind for kind in ontology.node_types.values()}
    if kind := ontology.node_types.get(bare) or by_class.get(type_iri(bare)):
        return kind
    names = {*ontology.canonical, *ontology.node_types}
    hint = did_you_mean(bare.removeprefix("rel:"), names, 2) or " `kg2rdf ontology show` lists them."
    raise Kg2rdfError(f'The ontology has no edge type or node type "{name}".{hint}')
