"""Which statements of outside data are axioms, and the rules that they add to a vault's."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, DATA, OWL, RDF, RDFS, VOCABULARY, A, compact, triples_text
from kg2rdf.core.reasoning.axioms import EVERYTHING, as_text, axiom_kind
from kg2rdf.core.reasoning.reading import with_hierarchy
from kg2rdf.core.reasoning.rules import Rules
from kg2rdf.core.store.dataset import Dataset, as_ntriples
from kg2rdf.core.store.named import package_query

_TYPE, _SUBCLASS, _SAME_CLASS = f"{RDF}type", f"{RDFS}subClassOf", f"{OWL}equivalentClass"
_OF_PROPERTIES = (f"{RDFS}subPropertyOf", f"{OWL}equivalentProperty", f"{OWL}inverseOf")
_QUICK_TRAITS = (f"{OWL}TransitiveProperty", f"{OWL}SymmetricProperty")
_ANNOTATIONS = {f"{RDFS}{name}" for name in ("label", "comment", "seeAlso", "isDefinedBy")}


def _is_plain(term: object) -> bool:
    """A rule about the terms of RDF and OWL themselves would change what the other rules mean."""
    return isinstance(term, ox.NamedNode) and (
        term.value in _ANNOTATIONS or not term.value.startswith((RDF, RDFS, OWL))
    )


def is_about_property(triple: ox.Triple) -> bool:
    return axiom_kind(triple) in (*_OF_PROPERTIES, *_QUICK_TRAITS)


def _is_followed(triple: ox.Triple) -> bool:
    kind = axiom_kind(triple)
    between_terms = kind in (_SUBCLASS, _SAME_CLASS, *_OF_PROPERTIES) and _is_plain(triple.object)
    return (between_terms or kind in _QUICK_TRAITS) and _is_plain(triple.subject)


def unfollowed(triples: Iterable[ox.Triple]) -> dict[str, int]:
    """How many axioms of each kind give no rule, the commonest first."""
    kinds = Counter(
        compact(kind)
        for triple in triples
        if (kind := axiom_kind(triple)) and not _is_followed(triple)
        if not (kind == _SUBCLASS and str(triple.object) in EVERYTHING)
    )
    return dict(sorted(kinds.items(), key=lambda pair: (-pair[1], pair[0])))


def _above_members(dataset: Dataset, own: Rules, files: Sequence[str]) -> Iterator[ox.Triple]:
    """The axioms that lead up from a class with a member. A large ontology has far more that lead from none."""
    rows = dataset.select(package_query("core/reasoning", "classes"), graphs=[ASSERTED, DATA])
    given = [*own.given, *(pattern for rule in own.every_rule() for pattern in rule.head)]
    inferred = sorted({kind[1:-1] for _, predicate, kind in given if predicate == A and kind[0] == "<"})
    classes = list(map(ox.NamedNode, dict.fromkeys([*(iri for (iri,) in rows), *inferred])))
    seen, below, same = set(classes), ox.NamedNode(_SUBCLASS), ox.NamedNode(_SAME_CLASS)
    for kind in classes:
        for graph in (*files, VOCABULARY):
            for pattern in ((kind, below, None), (kind, same, None), (None, same, kind)):
                for triple in filter(_is_followed, dataset.triples(graph, *pattern)):
                    yield triple
                    new: set[ox.NamedNode] = {triple.subject, triple.object} - seen  # type: ignore[assignment]
                    classes += new
                    seen |= new


def rules_with_data(dataset: Dataset, own: Rules, files: Sequence[str]) -> Rules:
    """The vault's rules and those of the data in the graphs `files`. They hold until a class gains a member."""
    patterns: list[tuple[object, ...]] = [(None, ox.NamedNode(iri), None) for iri in _OF_PROPERTIES]
    patterns += [(None, ox.NamedNode(_TYPE), ox.NamedNode(iri)) for iri in _QUICK_TRAITS]
    found = [triple for graph in files for pattern in patterns for triple in dataset.triples(graph, *pattern)]
    axioms = list(dict.fromkeys(filter(_is_followed, [*found, *_above_members(dataset, own, files)])))
    rules = with_hierarchy(own, own.hierarchy + triples_text(map(as_text, axioms)))
    return dataclasses.replace(rules, outside_axioms=as_ntriples(axioms))
