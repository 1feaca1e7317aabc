"""Sorts the triples of an axioms file: axioms, facts about individuals, and what lies outside OWL 2 RL."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import (
    FIELD,
    FIRST,
    KG,
    NIL,
    OWL,
    RDF,
    RDFS,
    REL,
    REST,
    TYPE,
    XSD,
    A,
    Triple,
    prefixed,
    text_of,
)
from kg2rdf.core.reasoning.rules import HIDDEN, SAME

ANONYMOUS = f"<{HIDDEN}node:"
THING, NOTHING, DIFFERENT = (f"<{OWL}{name}>" for name in ("Thing", "Nothing", "differentFrom"))
EVERYTHING = (THING, f"<{RDFS}Resource>")


def _terms(namespace: str, names: str) -> set[str]:
    return {f"<{namespace}{name}>" for name in names.split()}


_AXIOMS = _terms(RDFS, "subClassOf subPropertyOf domain range") | _terms(
    OWL,
    """equivalentClass equivalentProperty inverseOf propertyChainAxiom hasKey onProperty intersectionOf unionOf
    oneOf complementOf members distinctMembers disjointWith propertyDisjointWith imports""",
)
_TRAITS = _terms(
    OWL,
    """TransitiveProperty SymmetricProperty AsymmetricProperty IrreflexiveProperty FunctionalProperty
    InverseFunctionalProperty""",
)
_LISTS = _terms(OWL, "propertyChainAxiom hasKey intersectionOf unionOf oneOf members distinctMembers")
_RESTRICTS = _terms(
    OWL,
    """someValuesFrom allValuesFrom hasValue maxCardinality maxQualifiedCardinality minCardinality cardinality
    minQualifiedCardinality qualifiedCardinality hasSelf intersectionOf unionOf oneOf complementOf
    withRestrictions datatypeComplementOf""",
)
_ANNOTATIONS = _terms(RDFS, "label comment seeAlso isDefinedBy member") | _terms(RDF, "value")
_OF_INDIVIDUALS = _ANNOTATIONS | {SAME, DIFFERENT}
_HARMLESS = _terms(RDF, "type first rest subject predicate object") | _terms(
    OWL,
    """onClass onDataRange onDatatype sourceIndividual assertionProperty targetIndividual targetValue
    annotatedSource annotatedProperty annotatedTarget versionInfo versionIRI priorVersion deprecated
    backwardCompatibleWith incompatibleWith""",
)
_DECLARATIONS = (
    _terms(RDF, "Property List Statement Bag Seq Alt")
    | _terms(RDFS, "Class Datatype")
    | _terms(
        OWL,
        """Class Restriction Ontology ObjectProperty DatatypeProperty AnnotationProperty OntologyProperty Axiom
        Annotation AllDifferent AllDisjointClasses AllDisjointProperties NegativePropertyAssertion
        DeprecatedClass DeprecatedProperty DataRange""",
    )
)
_INDIVIDUAL = (*EVERYTHING, f"<{OWL}NamedIndividual>")
_BUILT_IN = tuple(f"<{namespace}" for namespace in (RDF, RDFS, OWL))
BUILT_IN_TERMS = {*_AXIOMS, *_TRAITS, *_RESTRICTS, *_OF_INDIVIDUALS, *_HARMLESS, *_DECLARATIONS} | _terms(
    OWL, "ReflexiveProperty disjointUnionOf NamedIndividual"
)
_SWRL_RULE = "<http://www.w3.org/2003/11/swrl#Imp>"


def as_text(triple: ox.Triple) -> Triple:
    """A blank node gets a hidden IRI, so that a rule can name it."""

    def text(term: Any) -> str:
        return f"{ANONYMOUS}{term.value}>" if isinstance(term, ox.BlankNode) else str(term)

    return text(triple.subject), text(triple.predicate), text(triple.object)


def as_fact(triple: Triple) -> Triple:
    """An individual with no name is a blank node again. Only a class stays hidden."""
    subject, value = (
        f"_:{term[len(ANONYMOUS) : -1]}" if term.startswith(ANONYMOUS) else term for term in triple[::2]
    )
    return subject, triple[1], triple[2] if triple[1] == A else value


def is_axiom(triple: Triple) -> bool:
    return triple[2] in _TRAITS if triple[1] == A else triple[1] in _AXIOMS


def axiom_kind(triple: ox.Triple) -> str | None:
    """The property or class that makes this triple an axiom of OWL 2 RL, if it is one."""
    if (predicate := str(triple.predicate)) == A:
        return kind[1:-1] if (kind := str(triple.object)) in _TRAITS else None
    return predicate[1:-1] if predicate in _AXIOMS else None


def is_structure(triple: Triple) -> bool:
    """Whether it declares a term, or is a part of an axiom."""
    _, predicate, value = triple
    if predicate == A:
        return value.startswith(_BUILT_IN) and value not in (NOTHING, *_INDIVIDUAL)
    return predicate.startswith(_BUILT_IN) and predicate not in _OF_INDIVIDUALS


def facts_among(triples: Sequence[Triple]) -> frozenset[Triple]:
    """What is said of individuals. What is said of a class or a property is an annotation, and gives nothing."""
    terms = {triple[0] for triple in triples if is_structure(triple)}
    kinds = (f"<{OWL}ObjectProperty>", f"<{OWL}DatatypeProperty>")
    of_individuals = {A, SAME, DIFFERENT} | {s for s, p, o in triples if p == A and o in kinds}
    own = tuple(f"<{namespace}" for namespace in (KG, REL, TYPE, FIELD))
    return frozenset(
        as_fact((s, p, o))
        for s, p, o in triples
        if not is_structure((s, p, o)) and not (p == A and o in _INDIVIDUAL)
        if p in of_individuals or not (s in terms or s.startswith(own))
    )


class Axioms:
    """Indexed, to follow lists and class expressions."""

    def __init__(self, triples: Iterable[Triple], prefixes: dict[str, str]):
        self.triples, self._prefixes = list(dict.fromkeys(triples)), prefixes
        self._about = grouped((s, (p, o)) for s, p, o in self.triples)

    def value(self, subject: str, predicate: str) -> str:
        return next((o for p, o in self._about.get(subject, ()) if p == predicate), "")

    def members(self, cell: str) -> list[str]:
        """Empty for what is not a whole list."""
        found: list[str] = []
        while cell != NIL:
            if not (first := self.value(cell, FIRST)) or len(found) > len(self._about):
                return []
            found.append(first)
            cell = self.value(cell, REST)
        return found

    def inverted(self, term: str) -> str:
        """The property of which this is the anonymous inverse, if it is one."""
        return self.value(term, f"<{OWL}inverseOf>") if term.startswith(ANONYMOUS) else ""

    def spelt(self, term: str, depth: int = 0) -> str:
        """As Turtle would have it, with prefixes."""
        if term == A:
            return "a"
        if term[0] != "<":
            return text_of(term) if f"^^<{XSD}" in term.rpartition('"')[2] else term
        if not term.startswith(ANONYMOUS):
            short = prefixed(term[1:-1], self._prefixes)
            return term if short == term[1:-1] else short
        if depth > 3:
            return "[…]"
        if members := self.members(term):
            shown = [self.spelt(member, depth + 1) for member in members[:8]] + ["…"] * (len(members) > 8)
            return f"({' '.join(shown)})"
        said = [(p, o) for p, o in self._about.get(term, ()) if not (p == A and o in _DECLARATIONS)]
        own = [pair for pair in said if pair[0] not in _AXIOMS or pair[0] in _RESTRICTS | _LISTS]
        own = [pair for pair in said if pair[0] in _terms(OWL, "onProperty inverseOf")] + own
        return "[" + "; ".join(f"{self.spelt(p)} {self.spelt(o, depth + 1)}" for p, o in own) + "]"

    def spelt_axiom(self, axiom: Triple) -> str:
        """A part of a class expression stands for the whole expression."""
        subject, predicate, value = axiom
        if subject.startswith(ANONYMOUS):
            if predicate == A:
                return f"{self.spelt(subject)} a {self.spelt(value)}"
            if predicate in _RESTRICTS | _HARMLESS | _terms(OWL, "onProperty members"):
                return self.spelt(subject)
        return " ".join(map(self.spelt, axiom))

    def _is_allowed(self, term: str, as_superclass: bool, depth: int = 0) -> bool:
        """By the profile's grammar of class expressions."""

        def holds(predicate: str, value: str) -> bool:
            name = predicate[len(OWL) + 1 : -1]
            if name == "intersectionOf" or (name == "unionOf" and not as_superclass):
                return all(self._is_allowed(m, as_superclass, depth + 1) for m in self.members(value))
            if name in ("maxCardinality", "maxQualifiedCardinality"):
                return as_superclass and value[0] == '"' and text_of(value) in ("0", "1")
            if name == ("allValuesFrom" if as_superclass else "someValuesFrom"):
                return value == THING or self._is_allowed(value, as_superclass, depth + 1)
            if name == "complementOf":
                return as_superclass and self._is_allowed(value, False, depth + 1)
            return name == "hasValue" or (name == "oneOf" and not as_superclass)

        if term in EVERYTHING:
            return as_superclass
        if depth > 32 or term[0] == '"':
            return False
        if depth and not term.startswith(ANONYMOUS):
            return True
        parts = [(p, o) for p, o in self._about.get(term, ()) if p in _RESTRICTS]
        needs_property = any(p not in _LISTS and "omplementOf" not in p for p, _ in parts)
        is_whole = needs_property == bool(self.value(term, f"<{OWL}onProperty>"))
        return is_whole and all(holds(*part) for part in parts)

    def outside_profile(self, triples: Iterable[Triple]) -> Iterator[Triple]:
        """Those of `triples` that the rules follow in part or not at all."""

        def side(as_superclass: bool) -> Callable[[str], bool]:
            return lambda term: self._is_allowed(term, as_superclass, int(not term.startswith(ANONYMOUS)))

        below, above = side(False), side(True)
        for subject, predicate, value in triples:
            name = predicate.rpartition("#")[2][:-1] if predicate.startswith(_BUILT_IN) else ""
            if predicate in _LISTS and not self.members(value):
                is_inside = False
            elif name == "subClassOf":
                is_inside = below(subject) and above(value)
            elif name == "equivalentClass":
                is_inside = all(allowed(term) for allowed in (below, above) for term in (subject, value))
            elif name == "disjointWith":
                is_inside = below(subject) and below(value)
            elif name in ("domain", "range"):
                is_inside = above(value)
            elif predicate == A:
                is_known = value in _TRAITS | _DECLARATIONS or not is_structure((subject, predicate, value))
                is_inside = is_known and value != _SWRL_RULE and above(value)
            elif predicate in _RESTRICTS and not subject.startswith(ANONYMOUS):
                is_inside = self._is_allowed(subject, True) and self._is_allowed(subject, False)
            else:
                is_known = predicate in _AXIOMS | _RESTRICTS | _HARMLESS | _OF_INDIVIDUALS
                is_inside = not name or (is_known and name != "imports")
            if not is_inside:
                yield subject, predicate, value
