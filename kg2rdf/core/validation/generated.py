"""The shapes that an ontology implies: the templates in shapes/templates/, filled in.

They hold on the asserted triples alone, and give the same results with the vocabulary and the
inferences added, so that any SHACL engine reaches them from any export.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from string import Template

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import edge_iri, field_iri, literal, type_iri, xml_name
from kg2rdf.core.ontology.model import EdgeType, FieldVocabulary, Ontology
from kg2rdf.core.ontology.owl import turtle_prologue
from kg2rdf.core.reasoning.rules import Rules, any_of


@functools.cache
def _template(name: str) -> Template:
    return Template(shipped("shapes", "templates", f"{name}.ttl.in").read_text(encoding="utf-8"))


def _text(text: str) -> str:
    """Escaped, for a place between a template's quotation marks."""
    return literal(text)[1:-1]


def _strings(values: Iterable[str]) -> str:
    return " ".join(map(literal, values))


def _exactly(text: str) -> str:
    """A regular expression that XPath, Python and Rust all read as this text."""
    return _text(re.sub(r"([\\.?*+(){}\[\]|^$])", r"\\\1", text))


def _of_type(name: str) -> dict[str, str]:
    return {"type": _text(name), "class": f"<{type_iri(name)}>"}


def _names(ontology: Ontology) -> Iterator[str]:
    if ontology.node_types:
        yield _template("known-type").substitute(types=_strings(ontology.node_types))
    for name in ontology.node_types:
        yield _template("node-type").substitute(
            _of_type(name), suffix=xml_name(name), pattern=_exactly(name), tag=_text(name.lower())
        )
    if aliases := sorted(ontology.canonical.keys() - ontology.edges.keys()):
        patterns = (_exactly(alias).replace("_", "[_-]") for alias in aliases)
        yield _template("edge-alias").substitute(aliases="|".join(patterns))
    yield _template("known-edge").substitute(edges=" ".join(f"<{edge_iri(name)}>" for name in ontology.edges))


def _vocabulary(vocabulary: FieldVocabulary, name: str) -> Iterator[str]:
    key, values = vocabulary.field, vocabulary.values
    places = _of_type(name) | {
        "suffix": "-".join(map(xml_name, dict.fromkeys((vocabulary.node_type, key, name)))),
        "severity": "sh:Violation" if vocabulary.severity == "ERROR" else "sh:Warning",
        "remedy": _text(f"Set {key} to one of: {', '.join(values)}." if values else f"Give {key} a value."),
        "key": _text(key),
        "field": f"<{field_iri(key)}>",
    }
    if vocabulary.required:
        yield _template("field-required").substitute(places)
    yield _template("field-string").substitute(places)
    if values:
        yield _template("field-values").substitute(places, values=_strings(values))


def _optional_keys(edge: EdgeType, ontology: Ontology, rules: Rules) -> Iterator[str]:
    # Every way of writing the edge counts: by its inverse, or by a narrower edge.
    written = set(map(edge_iri, ontology.edges))
    feeders = sorted(pair for pair in rules.feeders(edge_iri(edge.name)) if pair[0] in written)
    steps = [f"[ sh:inversePath <{iri}> ]" if back else f"<{iri}>" for iri, back in feeders]
    places = {
        "edge": _text(edge.name),
        "suffix": xml_name(edge.name),
        "at": ", ".join(dict.fromkeys(f"<{iri}>" for iri, _ in feeders)),
        "targets": " ; ".join(f"sh:target{'Objects' if back else 'Subjects'}Of <{p}>" for p, back in feeders),
        "path": steps[0] if len(steps) == 1 else f"[ sh:alternativePath ( {' '.join(steps)} ) ]",
        "step": any_of(feeders),
    }
    for name, types in (("edge-domain", edge.domain), ("edge-range", edge.range)):
        if types:
            allowed = _strings(ontology.with_subtypes(*types))
            yield _template(name).substitute(places, named=_text(" or ".join(types)), types=allowed)
    if edge.max_count is not None:
        yield _template("edge-max-count").substitute(places, most=edge.max_count)
    if edge.acyclic or edge.irreflexive:
        yield _template("edge-acyclic" if edge.acyclic else "edge-irreflexive").substitute(places)


def generate_shapes(ontology: Ontology, rules: Rules) -> str:
    shapes = list(_names(ontology))
    for vocabulary in ontology.vocabularies:
        for name in ontology.with_subtypes(vocabulary.node_type):
            shapes += _vocabulary(vocabulary, name)
    for edge in ontology.edges.values():
        if edge.domain or edge.range or edge.acyclic or edge.irreflexive or edge.max_count is not None:
            shapes += _optional_keys(edge, ontology, rules)
    return "\n".join([turtle_prologue(), *shapes])
