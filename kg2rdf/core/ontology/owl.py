"""Compiles an ontology to OWL 2 RL. It is OWL 2 DL too, unless its chains or disjoint edges are past DL's limits."""

from collections.abc import Iterator, Mapping, Sequence

import pyoxigraph as ox

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import (
    OWL,
    RDF,
    Triple,
    edge_iri,
    field_iri,
    literal,
    part_iri,
    prefixes,
    type_iri,
    xml_name,
)
from kg2rdf.core.ontology.model import EdgeType, FieldRule, FieldVocabulary, NodeType, Ontology


def _about(
    subject: str, kind: str, item: EdgeType | NodeType | FieldRule, narrower: str, same: str
) -> Iterator[str]:
    yield f"{subject} a {kind} ; rdfs:label {literal(item.name)} ."
    if item.description:
        yield f"{subject} rdfs:comment {literal(item.description)} ."
    for relation, iris in ((same, item.equivalent), (narrower, item.broader)):
        yield from (f"{subject} {relation} <{iri}> . <{iri}> a {kind} ." for iri in iris)


def _node_type(kind: NodeType) -> Iterator[str]:
    subject = f"<{type_iri(kind.name)}>"
    yield from _about(subject, "owl:Class", kind, "rdfs:subClassOf", "owl:equivalentClass")
    yield from (f"{subject} rdfs:subClassOf <{type_iri(parent)}> ." for parent in kind.parents)
    yield from (f"{subject} owl:disjointWith <{type_iri(other)}> ." for other in kind.disjoint_with)


def chain_axiom(edge: str, steps: Sequence[str], label: str) -> Iterator[Triple]:
    """In N-Triples terms. The list's nodes are named after `label`, so that each run writes the same."""
    nodes = [*(f"_:{label}s{at}" for at in range(len(steps))), f"<{RDF}nil>"]
    yield edge, f"<{OWL}propertyChainAxiom>", nodes[0]
    for at, step in enumerate(steps):
        yield nodes[at], f"<{RDF}first>", step
        yield nodes[at], f"<{RDF}rest>", nodes[at + 1]


def _edge(edge: EdgeType, ontology: Ontology, number: int) -> Iterator[str]:
    subject = f"<{edge_iri(edge.name)}>"
    yield from _about(subject, "owl:ObjectProperty", edge, "rdfs:subPropertyOf", "owl:equivalentProperty")
    if edge.inverse and edge.inverse != edge.name:
        inverse = f"<{edge_iri(edge.inverse)}>"
        if ontology.edges[edge.inverse].inverse == edge.name:
            yield f"{subject} owl:inverseOf {inverse} ."
        else:  # father_of names child_of, but not every parent is a father
            yield f"{subject} rdfs:subPropertyOf _:inverse{number} . _:inverse{number} owl:inverseOf {inverse} ."
    yield from (f"{subject} skos:altLabel {literal(alias)} ." for alias in edge.aliases)
    yield from (f"{subject} rdfs:subPropertyOf <{edge_iri(parent)}> ." for parent in edge.subproperty_of)
    yield from (f"{subject} kg:domain <{type_iri(kind)}> ." for kind in edge.domain)
    yield from (f"{subject} kg:range <{type_iri(kind)}> ." for kind in edge.range)
    yield from (f"{subject} owl:propertyDisjointWith <{edge_iri(other)}> ." for other in edge.disjoint_with)
    for at, chain in enumerate(edge.chain):
        steps = [f"<{edge_iri(step)}>" for step in chain]
        yield from (" ".join(triple) + " ." for triple in chain_axiom(subject, steps, f"chain{number}n{at}"))
    for holds, statement in (
        (edge.transitive, "a owl:TransitiveProperty"),
        (edge.symmetric, "a owl:SymmetricProperty"),
        (edge.asymmetric, "a owl:AsymmetricProperty"),
        (edge.acyclic, "kg:acyclic true"),
        (edge.irreflexive, "kg:irreflexive true"),
        (edge.max_count is not None, f"kg:maxCount {edge.max_count}"),
    ):
        if holds:
            yield f"{subject} {statement} ."


def _values(vocabulary: FieldVocabulary) -> Iterator[str]:
    def iri(value: str) -> str:
        return f"<urn:kg2rdf:value:{xml_name(vocabulary.node_type)}:{xml_name(vocabulary.field)}#{xml_name(value)}>"

    field = f"<{field_iri(vocabulary.field)}>"
    yield f"{field} a owl:DatatypeProperty ."
    for value, description in vocabulary.values.items():
        yield f"{iri(value)} a owl:NamedIndividual, kg:FieldValue ; kg:text {literal(value)} ; kg:field {field} ;"
        yield f"  kg:nodeType <{type_iri(vocabulary.node_type)}> ."
        if description:
            yield f"{iri(value)} rdfs:comment {literal(description)} ."
    yield from (f"{iri(a)} kg:opposes {iri(b)} ." for a, b in vocabulary.opposed)


def _nested_classes(owner: tuple[str, ...], rules: Mapping[str, FieldRule]) -> Iterator[str]:
    for rule in rules.values():
        if rule.kind == "mapping":
            yield f"<{part_iri((*owner, rule.name))}> a owl:Class ."
            yield from _nested_classes((*owner, rule.name), rule.fields)


def _fields(ontology: Ontology) -> Iterator[str]:
    """A key is one property in every type. What a top-level link maps to is said of its edge."""
    rules = [(inner, inner is rule) for rule in ontology.all_fields() for inner in rule.with_nested()]
    resources: dict[str, set[bool]] = {}
    for rule, _ in rules:
        resources.setdefault(rule.name, set()).add(rule.kind in ("link", "url", "mapping"))
    governed = {vocabulary.field for vocabulary in ontology.vocabularies}
    for rule, top_level in rules:
        # OWL DL has no other kind of property that takes both notes and text.
        kind = (
            "Annotation"
            if len(resources[rule.name]) > 1
            else "Object"
            if True in resources[rule.name]
            else "Datatype"
        )
        kind = "Datatype" if rule.name in governed else kind
        about = (
            FieldRule(rule.name, description=rule.description) if top_level and rule.kind == "link" else rule
        )
        subject = f"<{field_iri(rule.name)}>"
        yield from _about(
            subject, f"owl:{kind}Property", about, "rdfs:subPropertyOf", "owl:equivalentProperty"
        )
    for name, node_type in ontology.node_types.items():
        yield from _nested_classes((name,), node_type.fields)
    yield from _nested_classes(("",), ontology.fields)


def turtle_prologue() -> str:
    return "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes().items())


def compile_vocabulary(ontology: Ontology) -> list[ox.Triple]:
    """The core vocabulary and this ontology's classes, properties and values."""
    core = (shipped("ontology", name).read_text(encoding="utf-8") for name in ("core.ttl", "contents.ttl"))
    lines = [turtle_prologue(), *core]
    if ontology.version:
        lines.append(f"<urn:kg2rdf:vocabulary> owl:versionInfo {literal(ontology.version)} .")
    for kind in ontology.node_types.values():
        lines += _node_type(kind)
    for number, edge in enumerate(ontology.edges.values()):
        lines += _edge(edge, ontology, number)
    for vocabulary in ontology.vocabularies:
        lines += _values(vocabulary)
    lines += _fields(ontology)
    return list(dict.fromkeys(quad.triple for quad in ox.parse("\n".join(lines), ox.RdfFormat.TURTLE)))
