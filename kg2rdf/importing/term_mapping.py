"""What each foreign class and property becomes in a vault: by the ontology, or else by terms.toml."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, RDFS, edge_iri, prefixes, type_iri
from kg2rdf.core.ontology.model import EdgeType, NodeType, Ontology
from kg2rdf.importing.reading import Resources

_TABLES = tomllib.loads(Path(__file__).with_name("terms.toml").read_text(encoding="utf-8"))
NAMESPACES = prefixes() | _TABLES["prefixes"]


def canonical_iri(iri: str) -> str:
    """schema.org is written with either scheme."""
    return "https" + iri[4:] if iri.startswith("http://schema.org/") else iri


def _iris(names: Iterable[str]) -> list[str]:
    return [NAMESPACES[prefix] + local for prefix, local in (name.split(":") for name in names)]


def _by_term(table: str) -> dict[str, str]:
    return {iri: name for name, terms in _TABLES[table].items() for iri in _iris(terms)}


_TYPES, _EDGES, FIELDS = _by_term("types"), _by_term("edges"), _by_term("fields")
LABELS, ALIASES = _iris(_TABLES["labels"]), _iris(_TABLES["aliases"])
CONCEPTS_HAVE = _iris(_TABLES["concepts_have"])


def _by_iri(items: Iterable[EdgeType | NodeType], table: Mapping[str, str]) -> dict[str, str]:
    """`equivalent` wins over `broader`, which counts where just one item names that term, and both over the table."""
    items = list(items)
    under: dict[str, list[str]] = {}
    for item in items:
        for iri in item.broader:
            under.setdefault(canonical_iri(iri), []).append(item.name)
    known = {item.name for item in items}
    return (
        {iri: name for iri, name in table.items() if name in known}
        | {iri: names[0] for iri, names in under.items() if len(names) == 1}
        | {canonical_iri(iri): item.name for item in reversed(items) for iri in item.equivalent}
    )


def _inherit(known: dict[str, str], resources: Resources, under: str, same: str) -> dict[str, str]:
    """Add the terms that the file itself puts under a known one, or equates with one."""
    below: dict[str, list[str]] = {}
    for subject, found in resources.items():
        for predicate in (under, same):
            for other in found.get(predicate, ()):
                if isinstance(subject, ox.NamedNode) and isinstance(other, ox.NamedNode):
                    below.setdefault(canonical_iri(other.value), []).append(canonical_iri(subject.value))
                    if predicate == same:
                        below.setdefault(canonical_iri(subject.value), []).append(canonical_iri(other.value))
    reached = list(known)
    for iri in reached:
        for term in below.get(iri, ()):
            if term not in known:
                known[term] = known[iri]
                reached.append(term)
    return known


def node_types(ontology: Ontology, resources: Resources) -> dict[str, str]:
    """By the IRI of a class."""
    types = _by_iri(ontology.node_types.values(), _TYPES) | {type_iri(n): n for n in ontology.node_types}
    return _inherit(types, resources, f"{RDFS}subClassOf", f"{OWL}equivalentClass")


def edge_types(ontology: Ontology, resources: Resources) -> dict[str, str]:
    """By the IRI of a property."""
    edges = _by_iri(ontology.edges.values(), _EDGES) | {edge_iri(a): n for a, n in ontology.canonical.items()}
    return _inherit(edges, resources, f"{RDFS}subPropertyOf", f"{OWL}equivalentProperty")
