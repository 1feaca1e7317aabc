"""What the schema expects at a place in a note's frontmatter: which keys, which values, or links to which types."""

import functools
import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.files import shipped
from kg2rdf.base.terms import KG, SH
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.ontology.model import EdgeType, FieldRule, FieldVocabulary, KeyRule, field_key
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.usage import keys_of_notes
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.lsp.written import Keys, fields_under, rule_for

_FORMAT: dict[Keys, dict[str, str]] = {
    (): {
        "title": "What the note is called, if not by its file's name.",
        "aliases": "Other names that a link may use.",
        "tags": "The note's tags.",
        "kg": "The note's id, type and status.",
        "relationships": "Typed edges from this note.",
        "related": "The targets of the relationships, as plain links.",
    },
    ("kg",): {
        "id": "Of the form type:slug.",
        "type": "One of the ontology's node types.",
        "status": "Where the note stands.",
        "deprecated_by": "The id of the note that replaces this one.",
        "superseded_at": "The date on which it was replaced.",
        "valid_from": "The date from which it holds.",
        "valid_until": "The date until which it holds.",
    },
    ("relationships",): {
        "type": "One of the ontology's edge types.",
        "target": "One wikilink, in quotes.",
        "target_id": "The target's kg.id.",
        "confidence": "How sure the edge is.",
        "evidence": "A list of what supports it.",
        "start": "The date from which it holds.",
        "end": "The date until which it holds.",
        "status": "Where the edge stands.",
        "note": "A remark.",
    },
}
_LISTED_BY: dict[Keys, str] = {
    ("kg", "status"): "KG109",
    ("relationships", "confidence"): "KG306",
    ("relationships", "status"): "KG307",
}
"""The code of the shape that lists each one's values."""
_MOST_PEERS = 30
_MOST_SLIPS = 8


class Choice(NamedTuple):
    text: str
    detail: str = ""
    description: str = ""
    is_required: bool = False


@functools.cache
def _listed_values() -> dict[str, list[str]]:
    files = (shipped("shapes") / name for name in ("identity.ttl", "relationships.ttl"))
    quads = (quad for file in files for quad in ox.parse(file.read_bytes(), ox.RdfFormat.TURTLE))
    shapes = ShapesGraph([quad.triple for quad in quads])
    return {
        shapes.text(node, f"{KG}code"): [term.value for term in shapes.members(shapes.one(node, f"{SH}in"))]
        for node in shapes.having(f"{SH}in")
    }


def _of_rule(rule: FieldRule) -> Choice:
    kind = f"link to {' or '.join(rule.to)}" if rule.to else rule.kind
    parts = ("required" * rule.required, kind, "many" * rule.many)
    return Choice(rule.name, ", ".join(filter(None, parts)), rule.description, rule.required)


def of_edge(edge: EdgeType) -> Choice:
    ends = (" or ".join(kinds) or "any" for kinds in (edge.domain, edge.range))
    return Choice(edge.name, " → ".join(ends) if edge.domain or edge.range else "edge", edge.description)


class Expectations:
    def __init__(self, workspace: Workspace, document: Document):
        self.workspace, self.document = workspace, document
        self.schema = workspace.schema
        self.ontology = self.schema.ontology

    @cached_property
    def facts(self) -> NoteFacts:
        """Of the note less the lines that do not parse, so that a half-typed one does not cost it its type."""
        text, (start, end) = self.document.text, self.document.frontmatter.span
        slots = self.document.frontmatter.slots
        facts = self.workspace.facts(self.document.path, text)
        if not end or (facts.note.span and not facts.note.identity().unreadable):
            return facts
        lines = text[start:end].split("\n")
        for number in {self.document.lines.number(slot.span.start) for slot in slots if not slot.is_closed}:
            lines[number - 2] = ""
        for _ in range(_MOST_SLIPS):
            yaml = "\n".join(lines)
            facts = self.workspace.facts(facts.path, f"---\n{yaml}\n---\n{text[end:].partition(chr(10))[2]}")
            flaw = next((flaw for flaw in facts.note.flaws if flaw.kind == "unreadable"), None)
            filled = [at for at, line in enumerate(lines[: flaw.line - 1]) if line.strip()] if flaw else []
            if not filled:
                break
            lines[filled[-1]] = ""
        return facts

    @cached_property
    def types(self) -> list[str]:
        """With their parents."""
        slots = self.document.frontmatter.slots
        written = (slot.text for slot in slots if slot.keys == ("kg", "type") and not slot.is_key)
        return self.ontology.with_supertypes(*self.facts.node_types, *written)

    def rule(self, keys: Keys) -> FieldRule | None:
        return rule_for(self.facts.declared, keys)

    def takes_link(self, keys: Keys) -> bool:
        rule = self.rule(keys)
        is_link = rule.kind == "link" if rule and rule.kind else bool(self.edge(keys))
        return is_link or keys in (("related",), ("relationships", "target"))

    def _vocabularies(self, keys: Keys) -> list[FieldVocabulary]:
        return [one for one in self.ontology.vocabularies if one.node_type in self.types and not keys]

    def _key_rules(self, keys: Keys) -> list[KeyRule]:
        owners = {(): self.types, ("kg",): [""]}.get(keys, [])
        return [rule for rule in self.ontology.key_rules if rule.node_type in owners]

    def edges(self) -> list[EdgeType]:
        """Those meant for this note's type first, and those meant for other types last."""

        def rank(edge: EdgeType) -> int:
            return 1 if not edge.domain else 2 if set(edge.domain).isdisjoint(self.types) else 0

        return sorted(self.ontology.edges.values(), key=lambda edge: (rank(edge), edge.name))

    def edge(self, keys: Keys, written_type: str = "") -> EdgeType | None:
        """The type of the edge that a link there makes. `written_type` is that of an entry of `relationships`."""
        if keys[:1] == ("relationships",):
            return self.ontology.edges.get(self.schema.edge_type(written_type))
        name = self.schema.edge_keys.get(field_key(keys[0])) if len(keys) == 1 else None
        return self.ontology.edges.get(name or "")

    def targets(self, keys: Keys, written_type: str = "") -> list[str]:
        """The types that a link there should lead to."""
        rule, edge = self.rule(keys), self.edge(keys, written_type)
        return self.ontology.with_subtypes(*(rule and rule.to) or (edge and edge.range) or ())

    def _declared_keys(self, keys: Keys) -> Iterator[Choice]:
        fields = fields_under(self.facts.declared, keys)
        yield from (_of_rule(field.rule) for field in (fields.by_key.values() if fields else ()))
        for one in self._vocabularies(keys):
            yield Choice(one.field, "required" * one.required, one.description, one.required)
        for rule in self._key_rules(keys):
            yield Choice(rule.key, "required" if rule.required else rule.kind, "", rule.required)

    def known_keys(self, keys: Keys) -> list[Choice]:
        """Under these keys. The ontology's required ones lead, except in the format's own mappings."""
        declared = sorted(self._declared_keys(keys), key=lambda choice: not choice.is_required)
        of_format = [Choice(key, "", description) for key, description in _FORMAT.get(keys, {}).items()]
        if keys:
            return of_format + declared
        type_field = Choice(self.schema.type_field, "", "The note's type.")
        return declared + of_format + [type_field] * self.ontology.has_schema

    def other_keys(self) -> Iterator[Choice]:
        """For the top level: those that notes of its type or folder have, and the edge types."""
        if self.facts.declared.closed:
            return
        index, path = self.workspace.index, self.document.path
        peers = index.notes("", _MOST_PEERS, self.types[:1], only=True)
        peers = [peer for peer in peers if peer != path] or index.notes(
            posixpath.dirname(path) + "/", _MOST_PEERS
        )
        used = self.workspace.read(lambda now: keys_of_notes(now, set(peers) - {path}))
        yield from (Choice(key, "in similar notes") for key in used)
        yield from map(of_edge, self.edges())

    def values(self, keys: Keys) -> list[Choice]:
        """Those that the schema lists."""
        if not keys:
            return []
        rule, is_type_field = self.rule(keys), keys == (self.schema.type_field,) and self.ontology.has_schema
        if rule and (rule.values or rule.kind == "boolean"):
            return [Choice(value) for value in rule.values or ("true", "false")]
        if keys == ("kg", "type") or is_type_field:
            return [Choice(kind.name, "type", kind.description) for kind in self.ontology.node_types.values()]
        if keys == ("relationships", "type"):
            return list(map(of_edge, self.edges()))
        listed = [one.values for one in self._vocabularies(keys[:-1]) if one.field == keys[-1]]
        found = [Choice(value, "", description) for values in listed for value, description in values.items()]
        found += (Choice(v) for one in self._key_rules(keys[:-1]) if one.key == keys[-1] for v in one.values)
        return found or [Choice(value) for value in _listed_values().get(_LISTED_BY.get(keys, "none"), ())]

    def allowed(self, keys: Keys) -> list[str]:
        return [choice.text for choice in self.values(keys)]

    def matching_values(self, key: str) -> list[Choice]:
        """Those that would give the note a type."""
        return [
            Choice(value, f"makes it a {kind.name}", kind.description)
            for kind in self.ontology.node_types.values()
            for match in kind.match
            for name, values in (*match.field, ("tags", match.tag))
            for value in values
            if name == key
        ]
