"""Which of an ontology's chains, asymmetries and disjoint edges OWL 2 DL allows."""

from collections.abc import Sequence

from kg2rdf.core.ontology.model import Ontology


def _fed_by(ontology: Ontology, name: str) -> list[str]:
    """The edge, and all that it helps to infer."""
    found = [name]
    for current in found:
        edge = ontology.edges[current]
        chained = (other.name for other in ontology.edges.values() if any(current in c for c in other.chain))
        found += {*edge.subproperty_of, *chained, edge.inverse or current}.difference(found)
    return found


def composite_edges(ontology: Ontology) -> set[str]:
    """Those that can follow from several edges in a row. DL lets none of them be asymmetric or disjoint."""
    starts = (edge.name for edge in ontology.edges.values() if edge.transitive or edge.chain)
    return {name for start in starts for name in _fed_by(ontology, start)}


def is_regular(ontology: Ontology, name: str, chain: Sequence[str]) -> bool:
    """Whether no step depends on the edge that the chain gives, but for that edge itself at one end."""
    if tuple(chain) == (name, name):
        return True
    others = chain[1:] if chain[0] == name else chain[:-1] if chain[-1] == name else chain
    return set(others).isdisjoint(_fed_by(ontology, name))
