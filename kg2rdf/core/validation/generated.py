"""The shapes that an ontology implies, as Turtle.

They hold on the asserted triples alone, and give the same results with the vocabulary and the
inferences added, so that any SHACL engine reaches them from any export.
"""

import re
from collections.abc import Iterable, Iterator

from kg2rdf.base.terms import SHAPE, edge_iri, field_iri, literal, type_iri, xml_name
from kg2rdf.core.ontology.model import EdgeType, FieldVocabulary, Ontology
from kg2rdf.core.ontology.owl import turtle_prologue
from kg2rdf.core.reasoning.rules import Directed, Rules, any_of

_NOT_STRING = "[ sh:not [ sh:datatype xsd:string ] ]"
_SNAKE_CASE = literal("^urn:kg2rdf:edge#[a-z][a-z0-9]*(_[a-z0-9]+)*$")
_LOCAL = "kg:local true"


def _shape(name: str, severity: str, message: str, remedy: str, *body: str) -> str:
    kind = "sh:PropertyShape" if any(line.startswith("sh:path") for line in body) else "sh:NodeShape"
    head = [
        f"<{SHAPE}{name}> a {kind}",
        f'kg:code "{name[:5]}"',
        f"sh:severity sh:{'Violation' if severity == 'ERROR' else 'Warning'}",
        f"sh:message {literal(message)}",
        f"kg:remedy {literal(remedy)}",
    ]
    return " ;\n    ".join([*head, *body]) + " .\n"


def _strings(values: Iterable[str]) -> str:
    return "( " + " ".join(map(literal, values)) + " )"


def _exactly(text: str) -> str:
    """A regular expression that XPath, Python and Rust all read as this text."""
    return re.sub(r"([\\.?*+(){}\[\]|^$])", r"\\\1", text)


def _for_type(name: str, *alternatives: str) -> tuple[str, str]:
    """Target the notes that state this type, not those that inference gives its class."""
    other_type = f"[ sh:not [ sh:path kg:type ; sh:hasValue {literal(name)} ] ]"
    return f"sh:targetClass <{type_iri(name)}>", f"sh:or ( {' '.join(alternatives)} {other_type} )"


def _node_types(ontology: Ontology) -> Iterator[str]:
    if ontology.node_types:
        yield _shape(
            "KG107",
            "WARN",
            "kg.type is not in the ontology",
            "Use a type that `kg2rdf ontology show` lists, or add this one to node_types.",
            f'{_LOCAL} ; kg:suggests "type" ; sh:targetSubjectsOf kg:type',
            f"sh:path kg:type ; sh:or ( [ sh:in {_strings(ontology.node_types)} ] {_NOT_STRING} )",
        )
    for name in ontology.node_types:
        pattern = literal(f"^({_exactly(name)}:|:|[^:]*$)")
        yield _shape(
            f"KG108-{xml_name(name)}",
            "WARN",
            f"The namespace of kg.id is not the type, {name}",
            f"Start the id with {name}: or change the type.",
            f"{_LOCAL} ; kg:at kg:id ; kg:shows kg:id",
            *_for_type(name, f"[ sh:path kg:id ; sh:or ( [ sh:pattern {pattern} ] {_NOT_STRING} ) ]"),
        )
        yield _shape(
            f"KG110-{xml_name(name)}",
            "WARN",
            f"The note has no kg/{name} tag",
            f"Add kg/{name} to tags.",
            f"{_LOCAL} ; kg:fixable true ; kg:at kg:type",
            *_for_type(name, f"[ sh:path kg:tag ; sh:hasValue {literal(f'kg/{name}'.lower())} ]"),
        )


def _vocabulary(vocabulary: FieldVocabulary, name: str) -> Iterator[str]:
    key, field = vocabulary.field, f"<{field_iri(vocabulary.field)}>"
    suffix = "-".join(map(xml_name, dict.fromkeys((vocabulary.node_type, key, name))))
    remedy = (
        f"Set {key} to one of: {', '.join(vocabulary.values)}."
        if vocabulary.values
        else f"Give {key} a value."
    )
    rules = [
        ("KG120", vocabulary.required, f"The required field {key} is missing", "sh:minCount 1"),
        ("KG121", True, f"{key} is not a string", "sh:datatype xsd:string"),
        (
            "KG122",
            bool(vocabulary.values),
            f"{key} is not one of its values",
            f"sh:or ( [ sh:in {_strings(vocabulary.values)} ] {_NOT_STRING} )",
        ),
    ]
    for code, applies, message, constraint in rules:
        if applies:
            where = f"{_LOCAL} ; kg:at {'kg:type' if code == 'KG120' else field} ; kg:shows {field}"
            test = _for_type(name, f"[ sh:path {field} ; {constraint} ]")
            yield _shape(f"{code}-{suffix}", vocabulary.severity, message, remedy, where, *test)


def _edge_names(ontology: Ontology) -> Iterator[str]:
    if aliases := sorted(ontology.canonical.keys() - ontology.edges.keys()):
        pattern = "^#*(" + "|".join(_exactly(alias).replace("_", "[_-]") for alias in aliases) + ")$"
        yield _shape(
            "KG321",
            "WARN",
            "The edge type is an alias",
            "Write the canonical name.",
            f'{_LOCAL} ; kg:fixable true ; kg:suggests "edge" ; sh:targetObjectsOf kg:relationship, kg:shorthand',
            f"sh:path kg:writtenType ; sh:not [ sh:pattern {literal(pattern)} ]",
        )
    known = " ".join(f"<{edge_iri(name)}>" for name in ontology.edges)
    yield f"<{SHAPE}known-edge> a sh:NodeShape ;\n    sh:in ( {known} ) .\n"
    for name, severity, form in (
        ("KG323", "ERROR", "relationship"),
        ("KG323-shorthand", "WARN", "shorthand"),
    ):
        yield _shape(
            name,
            severity,
            "The edge type is not in the ontology",
            "Use a type that `kg2rdf ontology show` lists, or add this one to edges.",
            f'{_LOCAL} ; kg:suggests "edge" ; sh:targetObjectsOf kg:{form}',
            f"sh:path kg:predicate ; sh:or ( <{SHAPE}known-edge> [ sh:not [ sh:pattern {_SNAKE_CASE} ] ] )",
        )


def _shacl_path(directed: Iterable[Directed]) -> str:
    steps = [f"[ sh:inversePath <{iri}> ]" if reverse else f"<{iri}>" for iri, reverse in sorted(directed)]
    return steps[0] if len(steps) == 1 else f"[ sh:alternativePath ( {' '.join(steps)} ) ]"


def _optional_keys(edge: EdgeType, ontology: Ontology, rules: Rules) -> Iterator[str]:
    name, suffix = edge.name, xml_name(edge.name)
    # Every way of writing the edge counts: by its inverse, or by a narrower edge.
    written = set(map(edge_iri, ontology.edges))
    feeders = sorted(pair for pair in rules.feeders(edge_iri(name)) if pair[0] in written)
    at = "kg:at " + ", ".join(dict.fromkeys(f"<{iri}>" for iri, _ in feeders))
    sources = " ; ".join(f"sh:target{'Objects' if back else 'Subjects'}Of <{iri}>" for iri, back in feeders)
    path, step = _shacl_path(feeders), any_of(feeders)
    for code, end, types in (("KG510", "source", edge.domain), ("KG511", "target", edge.range)):
        if types:
            allowed = f"sh:path kg:type ; sh:in {_strings(ontology.with_subtypes(*types))}"
            test = allowed if end == "source" else f"sh:path {path} ; sh:node [ sh:property [ {allowed} ] ]"
            message = f"The {end} of {name} is not of type {' or '.join(types)}"
            yield _shape(
                f"{code}-{suffix}", "WARN", message, "Change the edge, or the note's type.", at, sources, test
            )
    if edge.max_count is not None:
        message = f"{name} has more targets than its max_count of {edge.max_count}"
        test = f"sh:path {path} ; sh:maxCount {edge.max_count}"
        remedy = "Remove an edge, or mark it deprecated."
        yield _shape(f"KG514-{suffix}", "WARN", message, remedy, at, f"kg:shows {path}", sources, test)
    if edge.acyclic:
        select = f"""
        SELECT DISTINCT $this ?value WHERE {{
          $this {step} ?value . ?value {step}* $this .
          FILTER EXISTS {{ $this <urn:kg2rdf:core#path> [] }}
          FILTER NOT EXISTS {{
            $this {step}+ ?earlier . FILTER (STR(?earlier) < STR($this))
            FILTER EXISTS {{ ?earlier {step}+ $this ; <urn:kg2rdf:core#path> [] }}
          }}
        }}"""
        code, message = "KG512", f"{name} runs in a cycle that leads back to this note"
    else:
        select = f"SELECT DISTINCT $this WHERE {{ $this {step} $this }}"
        code, message = "KG513", f"{name} joins the note to itself"
    if edge.acyclic or edge.irreflexive:
        test = f'kg:onCycleOf {path} ;\n    sh:sparql [ sh:select """{select}""" ]'
        yield _shape(
            f"{code}-{suffix}",
            "WARN",
            message,
            "Remove or reverse the edge that is wrong.",
            at,
            sources,
            test,
        )


def generate_shapes(ontology: Ontology, rules: Rules) -> str:
    shapes = [*_node_types(ontology), *_edge_names(ontology)]
    for vocabulary in ontology.vocabularies:
        for name in ontology.with_subtypes(vocabulary.node_type):
            shapes += _vocabulary(vocabulary, name)
    for edge in ontology.edges.values():
        if edge.domain or edge.range or edge.acyclic or edge.irreflexive or edge.max_count is not None:
            shapes += _optional_keys(edge, ontology, rules)
    return "\n".join([turtle_prologue(), *shapes])
