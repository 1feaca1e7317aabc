"""An ontology, and the result of importing one, as people and programs read them."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from kg2rdf.base.terms import compact
from kg2rdf.base.text import count, with_and
from kg2rdf.cli import console

if TYPE_CHECKING:
    from kg2rdf.core.ontology.model import EdgeType, FieldRule, KeyRule, NodeType, Ontology
    from kg2rdf.schema.importer import ImportedSchema


def _facts(entry: "EdgeType | NodeType | FieldRule | KeyRule", *left_out: str) -> list[tuple[str, str]]:
    """What differs from the default."""

    def text(key: str, value: Any) -> str:
        if key == "chain":
            return " or ".join(" then ".join(steps) for steps in value)
        if isinstance(value, tuple):
            return ", ".join(map(compact, value) if key in ("equivalent", "broader") else value)
        return "yes" if value is True else str(value)

    said = (
        (item, getattr(entry, item.name)) for item in dataclasses.fields(entry) if item.name not in left_out
    )
    return [(item.name, text(item.name, value)) for item, value in said if value != item.default]


def _in_brief(entry: "EdgeType | FieldRule | KeyRule", *left_out: str) -> str:
    facts = _facts(entry, "name", "description", *left_out)
    return "; ".join(key if getattr(entry, key) is True else f"{key}: {text}" for key, text in facts)


def _field_rows(rules: Iterable["FieldRule"], within: str = "") -> Iterator[list[str]]:
    for rule in rules:
        yield [within + rule.name, rule.kind or "any", _in_brief(rule, "kind", "fields")]
        yield from _field_rows(rule.fields.values(), f"{within}{rule.name}.")


def _show_key_rules(rules: Iterable["KeyRule"]) -> None:
    rows = [
        [
            f"{rule.node_type} {rule.key}" if rule.node_type else f"kg.{rule.key}",
            rule.kind or "any",
            "error" if rule.severity == "ERROR" else "warning",
            _in_brief(rule, "node_type", "key", "kind", "severity"),
        ]
        for rule in sorted(rules, key=lambda rule: rule.node_type)
    ]
    if rows:
        console.say()
        console.table(["key", "type", "severity", "rules"], rows)


def _type_facts(kind: "NodeType", *left_out: str) -> list[tuple[str, str]]:
    from kg2rdf.schema.yaml_text import match_text

    match = [("match", match_text(kind.match))] if kind.match else []
    return _facts(kind, "match", "fields", *left_out) + match


def type_json(kind: "NodeType") -> dict[str, Any]:
    found = dataclasses.asdict(kind)
    return found | {"match": [match | {"field": dict(match["field"])} for match in found["match"]]}


def ontology_json(ontology: "Ontology") -> dict[str, Any]:
    return {
        "version": ontology.version,
        "edges": {name: dataclasses.asdict(item) for name, item in ontology.edges.items()},
        "node_types": {name: type_json(item) for name, item in ontology.node_types.items()},
        "field_vocabularies": [dataclasses.asdict(item) for item in ontology.vocabularies],
        "fields": {name: dataclasses.asdict(rule) for name, rule in ontology.fields.items()},
        "key_rules": [dataclasses.asdict(rule) for rule in ontology.key_rules],
    }


def size(ontology: "Ontology") -> str:
    parts = [count(len(ontology.edges), "edge type"), count(len(ontology.node_types), "node type")]
    if rules := len(ontology.fields_with_nested()):
        parts.append(count(rules, "field rule"))
    return with_and(parts)


def show_edge(edge: "EdgeType") -> None:
    console.table([], _facts(edge))


def show_type(kind: "NodeType", ontology: "Ontology") -> None:
    """With the rules that it gets from its parents, and those for every note."""
    console.table([], _type_facts(kind))
    rows, seen = [], set[str]()
    owners = [(name, ontology.node_types[name].fields) for name in ontology.with_supertypes(kind.name)]
    for owner, rules in [*owners, ("every note", ontology.fields)]:
        nearest = [rule for name, rule in rules.items() if name not in seen]
        rows += [[key, what, owner, rest] for key, what, rest in _field_rows(nearest)]
        seen |= rules.keys()
    if rows:
        console.say()
        console.table(["field", "kind", "from", "rules"], rows)
    _show_key_rules(rule for rule in ontology.key_rules if rule.node_type in dict(owners))


def show_ontology(ontology: "Ontology") -> None:
    edges = ontology.edges.values()
    rows = [[edge.name, edge.inverse, _in_brief(edge, "inverse", "equivalent", "broader")] for edge in edges]
    console.table(["edge", "inverse", "rules and aliases"], rows)
    console.say(f"\n{console.paint('Node types:', 'bold')} {', '.join(ontology.node_types)}")
    for field in ontology.vocabularies:
        console.say(f"{console.paint(f'{field.node_type} {field.field}:', 'bold')} {', '.join(field.values)}")
    _show_key_rules(ontology.key_rules)
    if ontology.fields:
        console.heading("Every note")
        console.table([], list(_field_rows(ontology.fields.values())), "  ")
    for kind in ontology.node_types.values():
        if kind.match or kind.fields or kind.closed or kind.disjoint_with:
            facts = "; ".join(map(": ".join, _type_facts(kind, "name", "description")))
            console.say(f"\n{console.paint(kind.name, 'bold')}  {facts}".rstrip())
            console.table([], list(_field_rows(kind.fields.values())), "  ")


def show_imported(result: "ImportedSchema") -> None:
    """Only the YAML goes to stdout, so that it can be redirected."""
    from kg2rdf.schema.losses import sentences

    if not result.written:
        console.document(result.text)
    parts = [count(len(result.types), "node type"), count(result.fields, "field rule")]
    parts += [count(len(result.edges), "edge type")] if result.edges else []
    console.warn(
        f"Wrote {with_and(parts)} to {result.written}." if result.written else f"Imported {with_and(parts)}."
    )
    if result.not_carried_over:
        console.warn("Not carried over as it stands (the YAML's comments give every place):")
    for sentence in sentences(result.not_carried_over, 3):
        console.warn(f"  {sentence}")
