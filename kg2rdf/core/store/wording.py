"""RDF terms for people who write queries: what kind a value is, and how to type it."""

import re
from collections.abc import Container, Mapping

import pyoxigraph as ox

from kg2rdf.base.terms import XSD
from kg2rdf.core.store.sparql import Term, as_sparql

_KINDS = {
    **{f"{XSD}{name}": "number" for name in ("integer", "decimal", "double", "float")},
    **{f"{XSD}{name}": "duration" for name in ("duration", "dayTimeDuration", "yearMonthDuration")},
    f"{XSD}boolean": "boolean",
    f"{XSD}date": "date",
    f"{XSD}dateTime": "datetime",
    f"{XSD}string": "text",
}
_LOCAL_NAME = re.compile(r"[^\W\d][\w:-]*").fullmatch
_BARE = {f"{XSD}integer": r"-?[0-9]+", f"{XSD}decimal": r"-?[0-9]+\.[0-9]+", f"{XSD}boolean": "true|false"}


def kind_of(term: Term, base: str, declared: Container[str] = ()) -> str:
    """As a field rule names it, or `other`. The IRI of a note starts with `base`, or is `declared`."""
    if isinstance(term, ox.Literal):
        return "text" if term.language else _KINDS.get(term.datatype.value, "other")
    if term.value in declared:
        return "link"
    if term.value.startswith(base):
        return "mapping" if ";" in term.value[len(base) :] else "link"
    return "other" if isinstance(term, ox.BlankNode) or term.value.startswith("urn:kg2rdf:") else "url"


def in_query(term: Term, prefixes: Mapping[str, str]) -> str:
    """The shortest SPARQL that means just this term."""
    if isinstance(term, ox.NamedNode):
        for name, start in prefixes.items():
            if term.value.startswith(start) and _LOCAL_NAME(local := term.value[len(start) :]):
                return f"{name}:{local}"
    elif isinstance(term, ox.Literal) and not term.language and term.datatype.value != f"{XSD}string":
        if term.datatype.value in _BARE and re.fullmatch(_BARE[term.datatype.value], term.value):
            return term.value
        return f"{as_sparql(term.value)}^^{in_query(term.datatype, prefixes)}"
    return as_sparql(term)
