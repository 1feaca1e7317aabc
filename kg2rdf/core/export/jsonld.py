"""Compacted JSON-LD with an inline context and short keys."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.jsonform import json_text
from kg2rdf.base.terms import FIELD, KG, RDF, RDFS, REL, SKOS, XSD

_SHORT_NAMES_FOR = (RDFS, SKOS, KG, REL, FIELD)  # where two properties want one key, the earlier has it


class _Context:
    def __init__(self, prefixes: Mapping[str, str], literal_valued: Mapping[str, bool], schemes: set[str]):
        # JSON-LD only expands a prefix that ends in a delimiter.
        # And it would take the scheme of an IRI that is written in full for a prefix of the same name.
        self.prefixes = {
            name: iri for name, iri in prefixes.items() if iri[-1] in ":/?#[]@" and name not in schemes
        }
        self.entries: dict[str, Any] = dict(self.prefixes)
        self.keys: dict[str, str] = {}
        self.coerced = {iri for iri, literals in literal_valued.items() if not literals}
        reserved = {"note", "type", "field", *schemes}
        for iri in sorted(literal_valued, key=lambda iri: (self._rank(iri), iri)):
            key = compact = self.compact(iri)
            short = iri.rpartition("#")[2]
            is_free = short not in reserved and short not in self.entries
            if is_free and self._rank(iri) < len(_SHORT_NAMES_FOR):
                key = short
            self.keys[iri] = key
            if iri in self.coerced:
                self.entries[key] = {"@id": compact, "@type": "@id"}
            elif key != compact:
                self.entries[key] = compact

    @staticmethod
    def _rank(iri: str) -> int:
        namespace, _, short = iri.partition("#")
        known = f"{namespace}#" in _SHORT_NAMES_FOR and re.fullmatch(r"[\w-]+", short)
        return _SHORT_NAMES_FOR.index(f"{namespace}#") if known else len(_SHORT_NAMES_FOR)

    def compact(self, iri: str) -> str:
        for name, namespace in self.prefixes.items():
            if iri.startswith(namespace) and iri != namespace and not iri.startswith("//", len(namespace)):
                return f"{name}:{iri[len(namespace) :]}"
        return iri

    def node(self, term: Any) -> str:
        return str(term) if isinstance(term, ox.BlankNode) else self.compact(term.value)

    def value(self, predicate: str, term: Any) -> Any:
        if not isinstance(term, ox.Literal):
            return self.node(term) if predicate in self.coerced else {"@id": self.node(term)}
        text, datatype = term.value, term.datatype.value
        if term.language:
            return {"@value": text, "@language": term.language}
        if datatype == f"{XSD}string":
            return text
        if datatype == f"{XSD}integer" and re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text):
            return int(text)
        if datatype == f"{XSD}boolean" and text in ("true", "false"):
            return text == "true"
        return {"@value": text, "@type": self.compact(datatype)}


def as_jsonld(triples: Iterable[ox.Quad], prefixes: Mapping[str, str]) -> bytes:
    subjects: dict[Any, dict[str, list[Any]]] = {}
    literal_valued: dict[str, bool] = {}
    for triple in triples:
        predicate, value = triple.predicate.value, triple.object
        if predicate == f"{RDF}type" and not isinstance(value, ox.Literal):
            predicate = "@type"
        else:
            literal_valued[predicate] = literal_valued.get(predicate, False) or isinstance(value, ox.Literal)
        subjects.setdefault(triple.subject, {}).setdefault(predicate, []).append(value)
    iris = {term.value for term in subjects} | {*literal_valued, *prefixes.values()}
    iris |= {
        term.datatype.value if isinstance(term, ox.Literal) else term.value
        for properties in subjects.values()
        for terms in properties.values()
        for term in terms
    }
    context = _Context(prefixes, literal_valued, {iri.partition(":")[0] for iri in iris})
    nodes = []
    for subject, properties in subjects.items():
        node = {"@id": context.node(subject)}
        for predicate, terms in properties.items():
            values = [context.node(t) if predicate == "@type" else context.value(predicate, t) for t in terms]
            node[context.keys.get(predicate, predicate)] = values if len(values) > 1 else values[0]  # type: ignore[assignment]
        nodes.append(node)
    return json_text({"@context": context.entries, "@graph": nodes}).encode()
