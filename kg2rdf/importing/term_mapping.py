"""What each foreign class and property becomes in a vault."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, RDFS, edge_iri, prefixes, type_iri
from kg2rdf.core.ontology.model import EdgeType, NodeType, Ontology
from kg2rdf.importing.reading import Resources

NAMESPACES = prefixes() | {
    "dc": "http://purl.org/dc/elements/1.1/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
}


def _expand(name: str) -> str:
    prefix, _, local = name.partition(":")
    return NAMESPACES[prefix] + local


def prefixed(iri: str) -> str:
    found = (f"{name}:{iri[len(start) :]}" for name, start in NAMESPACES.items() if iri.startswith(start))
    return next(found, iri)


def canonical_iri(iri: str) -> str:
    """schema.org is written with either scheme."""
    return "https" + iri[4:] if iri.startswith("http://schema.org/") else iri


def _terms(names: str) -> tuple[str, ...]:
    return tuple(map(_expand, names.split()))


def _table(rows: Mapping[str, str]) -> dict[str, str]:
    return {iri: name for name, terms in rows.items() for iri in _terms(terms)}


# These are readings, not entailments: a narrower concept is not a part in every vault. So they stand here and
# not in the ontology, where they would be inferred for all. The ontology's own mappings win over them.
_TYPES = _table(
    {
        "concept": "skos:Concept skos:Collection skos:OrderedCollection",
        "source": "skos:ConceptScheme",
        "person": "foaf:Person prov:Person",
        "org": "foaf:Organization prov:Organization",
    }
)
_EDGES = _table(
    {
        "part_of": "skos:broader skos:topConceptOf schema:isPartOf",
        "has_part": "skos:narrower skos:hasTopConcept schema:hasPart",
        "related_to": "skos:related",
        "has_member": "skos:member",
        "authored_by": "schema:author",
        "superseded_by": "dcterms:isReplacedBy",
    }
)
FIELDS = _table(
    {
        "description": "skos:definition dcterms:description dc:description schema:description rdfs:comment",
        "notation": "skos:notation",
        "scheme": "skos:inScheme",
        "note": "skos:note",
        "example": "skos:example",
        **{f"{kind}_note": f"skos:{kind}Note" for kind in ("scope", "history", "editorial", "change")},
        **{f"{kind}_match": f"skos:{kind}Match" for kind in ("exact", "close", "broad", "narrow", "related")},
        "same_as": "owl:sameAs schema:sameAs",
        "see_also": "rdfs:seeAlso",
        "url": "schema:url foaf:homepage",
        **{key: f"dcterms:{key}" for key in ("created", "modified", "license", "source", "identifier")},
    }
)
LABELS = _terms("skos:prefLabel skosxl:prefLabel rdfs:label schema:name foaf:name dcterms:title dc:title")
ALIASES = _terms("skos:altLabel skosxl:altLabel skos:hiddenLabel skosxl:hiddenLabel schema:alternateName")
CONCEPTS_HAVE = _terms("skos:broader skos:narrower skos:related skos:topConceptOf skos:inScheme")


@dataclass(frozen=True)
class TermMapping:
    types: Mapping[str, str]
    edges: Mapping[str, str]
    """Each by IRI."""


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


def map_terms(ontology: Ontology, resources: Resources) -> TermMapping:
    types = _by_iri(ontology.node_types.values(), _TYPES) | {type_iri(n): n for n in ontology.node_types}
    edges = _by_iri(ontology.edges.values(), _EDGES) | {edge_iri(a): n for a, n in ontology.canonical.items()}
    return TermMapping(
        _inherit(types, resources, f"{RDFS}subClassOf", f"{OWL}equivalentClass"),
        _inherit(edges, resources, f"{RDFS}subPropertyOf", f"{OWL}equivalentProperty"),
    )
