"""Says an axiom of OWL in plain words."""

from kg2rdf.base.terms import FIELD, OWL, REL, TYPE, A, Triple, key_of, text_of
from kg2rdf.base.text import with_and
from kg2rdf.core.reasoning.axioms import ANONYMOUS, THING, Axioms
from kg2rdf.session.places import Places

_BETWEEN_CLASSES = {
    "subClassOf": "If something {0}, then it {1}.",
    "equivalentClass": "Something {0} exactly when it {1}.",
    "disjointWith": "Nothing both {0} and {1}.",
}
_OF_A_PROPERTY = {"domain": "Whatever has {0} {1}.", "range": "Each value of {0} {1}."}
_TRAITS = {
    f"<{OWL}FunctionalProperty>": "Nothing has more than one {0}. Two notes given for it are the same.",
    f"<{OWL}InverseFunctionalProperty>": "Two things with the same {0} are the same.",
}
_JOINED = {"intersectionOf": " and ", "unionOf": " or "}
_DEEPEST = 4


class _NoWords(Exception):
    pass


class AxiomWords:
    """Terms are in N-Triples syntax. What has no words here is given as Turtle."""

    def __init__(self, places: Places, type_of_class: dict[str, str]):
        self._places, self._types = places, type_of_class
        self._axioms: Axioms = places.axioms

    def _name(self, term: str) -> str:
        if term[1:].startswith((FIELD, REL, TYPE)):
            return self._types.get(term[1:-1]) or key_of(term[1:-1].partition("#")[2])
        return self._places.names([term])[term]

    def _is(self, term: str, depth: int = 0) -> str:
        """What a member of a class is or has."""

        def value(name: str) -> str:
            return self._axioms.value(term, f"<{OWL}{name}>")

        if term.startswith(ANONYMOUS) and depth < _DEEPEST:
            for name, word in _JOINED.items():
                if members := self._axioms.members(value(name)):
                    members = sorted(members, key=lambda member: member.startswith(ANONYMOUS))
                    said = word.join(self._is(member, depth + 1) for member in members)
                    return f"({said})" if depth else said
            if other := value("complementOf"):
                return f"is not something that {self._is(other, depth + 1)}"
            if members := self._axioms.members(value("oneOf")):
                return f"is {' or '.join(map(self._name, members))}"
            key = value("onProperty") and self._name(value("onProperty"))
            if wanted := value("hasValue"):
                return f"has {key} {self._name(wanted)}"
            if kind := value("someValuesFrom"):
                return f"has a value of {key}" + f" (one that {self._is(kind, depth + 1)})" * (kind != THING)
            if kind := value("allValuesFrom"):
                return f"has only such values of {key} (each {self._is(kind, depth + 1)})"
            if (most := value("maxCardinality")).startswith('"'):
                return f"has at most {text_of(most)} {key}"
        if term.startswith(ANONYMOUS):
            raise _NoWords
        return f"is of type {self._name(term)}"

    def sentence(self, axiom: Triple) -> str:
        try:
            return self._sentence(axiom)
        except _NoWords:
            return f"{self._axioms.spelt_axiom(axiom)}."

    def _sentence(self, axiom: Triple) -> str:
        subject, predicate, value = axiom
        name = predicate.rpartition("#")[2][:-1]
        if name in _BETWEEN_CLASSES:
            return _BETWEEN_CLASSES[name].format(self._is(subject), self._is(value))
        if name in _OF_A_PROPERTY:
            return _OF_A_PROPERTY[name].format(self._name(subject), self._is(value))
        if predicate == A and value in _TRAITS:
            return _TRAITS[value].format(self._name(subject))
        listed = with_and([self._name(member) for member in self._axioms.members(value)])
        if name == "hasKey":
            return f"Two of type {self._name(subject)} with the same {listed} are the same."
        if name == "members" and self._axioms.value(subject, A) == f"<{OWL}AllDisjointClasses>":
            return f"Nothing has two of the types {listed}."
        raise _NoWords
