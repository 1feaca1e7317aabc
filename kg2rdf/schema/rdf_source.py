"""An ontology's or a shapes graph's triples, which remembers the ones that were used."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, RDF, RDFS, SH, SKOS, compact
from kg2rdf.core.shacl.graph import ShapesGraph, Unsupported
from kg2rdf.schema.losses import Effect, Loss

_DESCRIPTIONS = (f"{SH}description", f"{SKOS}definition", f"{RDFS}comment")
_ANNOTATIONS = {
    *_DESCRIPTIONS,
    *(RDFS + name for name in ("label", "seeAlso", "isDefinedBy")),
    *(SH + name for name in ("name", "message", "order", "group", "defaultValue", "declare", "prefixes")),
    *(OWL + name for name in ("versionInfo", "versionIRI", "priorVersion", "deprecated", "Ontology")),
    *(OWL + name for name in ("annotatedSource", "annotatedProperty", "annotatedTarget", "Axiom")),
    *(OWL + name for name in ("AnnotationProperty", "NamedIndividual")),
}


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


class RdfSource:
    def __init__(self, triples: Sequence[ox.Triple]):
        self.graph = ShapesGraph(triples)
        self.losses: list[Loss] = []
        self._used: set[tuple[Any, str, Any]] = set()
        self._holder = {t.object: t.subject for t in reversed(triples) if isinstance(t.object, ox.BlankNode)}

    def use(self, node: Any, predicate: str, value: Any) -> None:
        self._used.add((node, predicate, value))

    def take(self, node: Any, predicate: str) -> list[Any]:
        values = self.graph.all(node, predicate)
        self._used.update((node, predicate, value) for value in values)
        return values

    def is_a(self, node: Any, *classes: str) -> bool:
        found = [kind for kind in self.graph.all(node, f"{RDF}type") if kind.value in classes]
        self._used.update((node, f"{RDF}type", kind) for kind in found)
        return bool(found)

    def named_objects(self, node: Any, predicate: str) -> list[ox.NamedNode]:
        found = [value for value in self.graph.all(node, predicate) if isinstance(value, ox.NamedNode)]
        self._used.update((node, predicate, value) for value in found)
        return found

    def members(self, node: Any, predicate: str) -> list[Any]:
        """Of the one list under the predicate. The caller says whether they were used."""
        try:
            return self.graph.members(head) if (head := self.graph.one(node, predicate)) else []
        except Unsupported:
            return []

    def description(self, node: Any) -> str:
        for predicate in _DESCRIPTIONS:
            if text := self.graph.text(node, predicate):
                self.use(node, predicate, next(v for v in self.graph.all(node, predicate) if v.value == text))
                return " ".join(text.split())
        return ""

    def place(self, node: Any) -> str:
        """A blank node is given as the named thing that it is part of, and the property that it is about."""
        about = self.graph.all(node, f"{SH}path") + self.graph.all(node, f"{OWL}onProperty")
        seen = set()
        while node in self._holder and node not in seen:
            seen.add(node)
            node = self._holder[node]
        names = [_short(term.value) for term in (node, *about) if isinstance(term, ox.NamedNode)]
        return " on ".join(names) or "a blank node"

    def lose(
        self, node: Any, construct: str, effect: Effect, reason: str, entry: tuple[str, ...] = ()
    ) -> None:
        self.losses.append(Loss(_short(construct), effect, reason, self.place(node), entry=entry))

    def unused(self) -> Iterator[Loss]:
        """One for each triple that is left, but for those inside a blank node that was never read."""
        read = {node for node, _, _ in self._used}
        for triple in self.graph.triples:
            node, predicate, value = triple.subject, triple.predicate.value, triple.object
            if (node, predicate, value) in self._used or (node in self._holder and node not in read):
                continue
            is_type = predicate == f"{RDF}type" and isinstance(value, ox.NamedNode)
            term = value.value if is_type else predicate  # type: ignore[union-attr]
            construct, place = "a " * is_type + _short(term), self.place(node)
            if term == f"{OWL}imports":
                yield Loss(construct, "looser", f"{value} is not fetched. Merge it into the file.", place)
            elif term == f"{SH}severity":
                yield Loss(construct, "stricter", "Only a field's rule has a severity.", place)
            elif term.startswith((OWL, RDFS, SH)) and term not in _ANNOTATIONS:
                yield Loss(construct, "looser", "No rule says this, in the form that it has here.", place)
            else:
                yield Loss(construct, "unused", "It is an annotation, or data.", place)


def _short(iri: str) -> str:
    """A relative IRI was resolved against the file's own address, which is nobody else's concern."""
    return f"<#{local_name(iri)}>" if iri.startswith("file:") else compact(iri)
