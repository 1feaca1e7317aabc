"""The shapes that an ontology implies: the templates in shapes/templates/, filled in.

They hold on the asserted triples alone, and give the same results with the vocabulary and the
inferences added, so that any SHACL engine reaches them from any export.
"""

from collections.abc import Iterator

from kg2rdf.base.terms import edge_iri, field_iri, literal, type_iri, xml_name
from kg2rdf.core.ontology.model import EdgeType, FieldVocabulary, Ontology
from kg2rdf.core.ontology.owl import turtle_prologue
from kg2rdf.core.reasoning.rules import Rules, any_of
from kg2rdf.core.validation.fieldshapes import field_shapes
from kg2rdf.core.validation.keyshapes import key_shapes
from kg2rdf.core.validation.templates import escaped, exactly, strings, template

_TYPED = "[ sh:alternativePath ( kg:type kg:matchedType ) ]"


def _of_type(name: str) -> dict[str, str]:
    return {"type": escaped(name), "class": f"<{type_iri(name)}>"}


def _names(ontology: Ontology) -> Iterator[str]:
    if ontology.node_types:
        yield template("known-type").substitute(types=strings(ontology.node_types))
    for name in ontology.node_types:
        yield template("node-type").substitute(
            _of_type(name), suffix=xml_name(name), pattern=exactly(name), tag=escaped(name.lower())
        )
    if aliases := sorted(ontology.canonical.keys() - ontology.edges.keys()):
        patterns = (exactly(alias).replace("_", "[_-]") for alias in aliases)
        yield template("edge-alias").substitute(aliases="|".join(patterns))
    edges = " ".join(f"<{edge_iri(name)}>" for name in ontology.edges)
    yield template("known-edge").substitute(edges=edges, aliases=strings(aliases))


def _vocabulary(vocabulary: FieldVocabulary, name: str, has_schema: bool) -> Iterator[str]:
    key, values = vocabulary.field, vocabulary.values
    places = _of_type(name) | {
        "suffix": "-".join(map(xml_name, dict.fromkeys((vocabulary.node_type, key, name)))),
        "severity": "sh:Violation" if vocabulary.severity == "ERROR" else "sh:Warning",
        "remedy": escaped(f"Set {key} to one of: {', '.join(values)}." if values else f"Give {key} a value."),
        "typed": _TYPED if has_schema else "kg:type",
        "key": escaped(key),
        "field": f"<{field_iri(key)}>",
    }
    if vocabulary.required:
        yield template("field-required").substitute(places)
    yield template("field-string").substitute(places)
    if values:
        yield template("field-values").substitute(places, values=strings(values))


def _optional_keys(edge: EdgeType, ontology: Ontology, rules: Rules) -> Iterator[str]:
    # Every way of writing the edge counts: by its inverse, or by a narrower edge.
    written = set(map(edge_iri, ontology.edges))
    feeders = sorted(pair for pair in rules.feeders(edge_iri(edge.name)) if pair[0] in written)
    steps = [f"[ sh:inversePath <{iri}> ]" if back else f"<{iri}>" for iri, back in feeders]
    places = {
        "edge": escaped(edge.name),
        "suffix": xml_name(edge.name),
        "at": ", ".join(dict.fromkeys(f"<{iri}>" for iri, _ in feeders)),
        "targets": " ; ".join(f"sh:target{'Objects' if back else 'Subjects'}Of <{p}>" for p, back in feeders),
        "path": steps[0] if len(steps) == 1 else f"[ sh:alternativePath ( {' '.join(steps)} ) ]",
        "step": any_of(feeders),
    }
    for name, types in (("edge-domain", edge.domain), ("edge-range", edge.range)):
        if types:
            allowed, named = ontology.with_subtypes(*types), escaped(" or ".join(types))
            fitting = " ".join(f"[ sh:path {_TYPED} ; sh:hasValue {literal(kind)} ]" for kind in allowed)
            yield template(name + "-matched" * ontology.has_schema).substitute(
                places, named=named, types=strings(allowed), fitting=fitting, typed=_TYPED
            )
    if edge.max_count is not None:
        yield template("edge-max-count").substitute(places, most=edge.max_count)
    if edge.acyclic or edge.irreflexive:
        yield template("edge-acyclic" if edge.acyclic else "edge-irreflexive").substitute(places)


def generate_shapes(ontology: Ontology, rules: Rules) -> str:
    shapes = list(_names(ontology))
    for vocabulary in ontology.vocabularies:
        for name in ontology.with_subtypes(vocabulary.node_type):
            shapes += _vocabulary(vocabulary, name, ontology.has_schema)
    for edge in ontology.edges.values():
        if edge.domain or edge.range or edge.acyclic or edge.irreflexive or edge.max_count is not None:
            shapes += _optional_keys(edge, ontology, rules)
    return "\n".join([turtle_prologue(), *shapes, *key_shapes(ontology), *field_shapes(ontology)])
