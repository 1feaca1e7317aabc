"""The published triples, indexed so that the vocabulary and the shapes can be fitted to them."""

from collections.abc import Iterable, Set

from kg2rdf.base.terms import RDFS, A
from kg2rdf.core.export.outline import split_lines

Pair = tuple[str, str]
_SUBCLASS = f"<{RDFS}subClassOf>"


class PublicGraph:
    """Terms are in N-Triples syntax."""

    def __init__(self, ntriples: str, written: "PublicGraph | None" = None):
        self.written = written or self
        """The part of it that a reader has without reasoning."""
        self.by_predicate: dict[str, dict[str, set[str]]] = {}
        self.by_class: dict[str, set[str]] = {}
        self.predicates_of: dict[str, set[str]] = {}
        self.add(ntriples)

    def add(self, ntriples: str) -> None:
        for subject, predicate, value in split_lines(ntriples):
            self.by_predicate.setdefault(predicate, {}).setdefault(subject, set()).add(value)
            self.predicates_of.setdefault(subject, set()).add(predicate)
            if predicate == A:
                self.by_class.setdefault(value, set()).add(subject)

    def uses(self, term: str) -> bool:
        """As a property or as a class."""
        return term in self.by_predicate or term in self.by_class

    def objects(self, subject: str, predicates: Iterable[str]) -> set[str]:
        return {value for p in predicates for value in self.by_predicate.get(p, {}).get(subject, ())}

    def subjects(self, predicates: Iterable[str]) -> set[str]:
        return {subject for p in predicates for subject in self.by_predicate.get(p, ())}

    def pairs(self, predicate: str) -> set[Pair]:
        return {(s, o) for s, values in self.by_predicate.get(predicate, {}).items() for o in values}

    def instances(self, kind: str) -> Set[str]:
        """With those of its subclasses, as SHACL counts them."""
        kinds, below = [kind], self.by_predicate.get(_SUBCLASS, {})
        for wider in kinds:
            kinds += [name for name, above in below.items() if wider in above and name not in kinds]
        return set[str]().union(*(self.by_class.get(name, ()) for name in kinds))
