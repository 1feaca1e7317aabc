"""What a vocabulary implies, as selected by the queries in `queries/rules/`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import DEFAULT_BASE, KG, OWL, RDF, RDFS, VOCABULARY
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.oxigraph import OxigraphDataset

Directed = tuple[str, bool]
"""A property, and whether it is followed backwards."""

_COVERED = {f"{RDFS}{name}" for name in ("subPropertyOf", "subClassOf", "label", "comment", "seeAlso")} | {
    f"{OWL}{name}"
    for name in ("inverseOf", "equivalentProperty", "equivalentClass", "versionInfo", "imports")
}
_COVERED_TYPES = {
    f"{OWL}{name}"
    for name in ("Class", "ObjectProperty", "TransitiveProperty", "SymmetricProperty", "Ontology")
}
_AXIOMS = {f"{RDFS}{name}" for name in ("subClassOf", "subPropertyOf", "domain", "range")} | {
    f"{OWL}{name}"
    for name in (
        *("equivalentClass", "equivalentProperty", "inverseOf", "propertyChainAxiom", "sameAs", "hasKey"),
        *("onProperty", "intersectionOf", "unionOf", "oneOf", "complementOf", "members", "distinctMembers"),
        *("disjointWith", "propertyDisjointWith", "differentFrom", "imports"),
    )
}
_AXIOM_TYPES = {
    f"{OWL}{name}Property"
    for name in ("Transitive", "Symmetric", "Asymmetric", "Irreflexive", "Functional", "InverseFunctional")
}


def axiom_kind(triple: ox.Triple) -> str | None:
    """The property or class that gives this triple a meaning in OWL 2 RL, if it has one."""
    if (predicate := triple.predicate.value) == f"{RDF}type":
        return kind if (kind := getattr(triple.object, "value", "")) in _AXIOM_TYPES else None
    return predicate if predicate in _AXIOMS else None


class Implication(NamedTuple):
    source: str
    target: str
    reversed: bool
    rule: str


def flip(directed: Iterable[Directed], backwards: bool = True) -> frozenset[Directed]:
    return frozenset((iri, reverse != backwards) for iri, reverse in directed)


def any_of(directed: Iterable[Directed]) -> str:
    """A SPARQL property path."""
    return "(" + "|".join(f"{'^' * reverse}<{iri}>" for iri, reverse in sorted(directed)) + ")"


@dataclass(frozen=True)
class Rules:
    implications: tuple[Implication, ...]
    transitive: frozenset[str]
    subclasses: Mapping[str, tuple[str, ...]]
    needs_owlrl: bool
    """Whether the user's own axioms say more than these rules can."""
    outside_axioms: bytes = b""
    """Those of outside data that gave some of these rules, in N-Triples."""

    @cached_property
    def implying(self) -> dict[str, list[Implication]]:
        """For each property that can be inferred, the implications that give it."""
        into: dict[str, list[Implication]] = {iri: [] for iri in self.transitive}
        for implication in self.implications:
            into.setdefault(implication.target, []).append(implication)
        return dict(sorted(into.items()))

    @cached_property
    def _feeders(self) -> dict[str, frozenset[Directed]]:
        feeders = {}
        for target in self.implying:
            found = [(target, False)]
            for iri, backwards in found:
                steps = {(step.source, step.reversed != backwards) for step in self.implying.get(iri, ())}
                found += steps.difference(found)
            feeders[target] = frozenset(found)
        return feeders

    def feeders(self, iri: str) -> frozenset[Directed]:
        """The properties, itself included, of which one triple gives `iri`."""
        return self._feeders.get(iri) or frozenset([(iri, False)])

    def chains(self, iri: str) -> set[frozenset[Directed]]:
        """Each set of properties of which any chain of triples gives `iri`."""
        return {
            flip(self.feeders(p), backwards) for p, backwards in self.feeders(iri) if p in self.transitive
        }

    def within(self, scope: frozenset[str] | None) -> "Rules":
        """Only the rules that give a property or class in `scope`, which must hold all that feeds it."""
        if scope is None or self.needs_owlrl:
            return self
        return Rules(
            tuple(step for step in self.implications if step.target in scope),
            self.transitive & scope,
            {wide: narrow for wide, narrow in self.subclasses.items() if wide in scope},
            False,
        )

    def terms(self) -> set[str]:
        """The properties and classes whose triples inference reads."""
        properties = {iri for feeders in self._feeders.values() for iri, _ in feeders}
        return properties | {*self.subclasses, *(iri for below in self.subclasses.values() for iri in below)}


def _is_covered(triple: ox.Triple) -> bool:
    if not isinstance(triple.subject, ox.NamedNode) or not isinstance(
        triple.object, ox.NamedNode | ox.Literal
    ):
        return False
    if triple.predicate.value == f"{RDF}type":
        return triple.object.value in _COVERED_TYPES
    # A rule about kg: or rdf: terms can reach edges, mentions and literals, which only owlrl follows.
    special = (RDF, RDFS, OWL, KG)
    plain = not (triple.subject.value.startswith(special) or triple.object.value.startswith(special))
    return plain and triple.predicate.value in _COVERED


def read_rules(vocabulary: Sequence[ox.Triple], axioms: Sequence[ox.Triple] = ()) -> Rules:
    dataset = OxigraphDataset(DEFAULT_BASE)
    dataset.add([*vocabulary, *axioms], VOCABULARY)

    def select(rule: str) -> list[tuple[str, ...]]:
        return sorted(dataset.select(named_query(f"rules/{rule}").text))

    below = grouped((wide, narrow) for narrow, wide in select("subclass"))
    return Rules(
        tuple(
            Implication(source, target, bool(reverse), rule)
            for rule in ("inverse", "symmetric", "subproperty", "equivalent")
            for source, target, reverse in select(rule)
        ),
        frozenset(iri for (iri,) in select("transitive")),
        {wide: tuple(narrower) for wide, narrower in below.items()},
        not all(map(_is_covered, axioms)),
    )
