"""Drafts the notes of a vault's own export: the reverse of kg2rdf.core.mapping.

Edges come from the kg:Edge resources, which only written edges have, so that no inference is written down.
No IRI is taken apart, so any base will do.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.profile import passes_over
from kg2rdf.base.scalars import guess
from kg2rdf.base.terms import FIELD, KG, OWL, RDF, RDFS, REL, SH, SKOS, XSD, edge_iri, field_iri, key_of
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import OWN_KEYS
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.links import first_wikilink
from kg2rdf.core.notes.names import lookup_key
from kg2rdf.core.notes.note import ALIAS_KEYS, GRAPH_KEYS, TAG_KEYS, name_of
from kg2rdf.core.ontology.model import BY_NAME, field_key
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted, one_or_list, value_of
from kg2rdf.importing.reading import Properties, Resources, Term, first_text, literals
from kg2rdf.importing.report import Tally
from kg2rdf.importing.restated import Restated

_TYPE, _LABEL, _ALIAS = f"{RDF}type", f"{RDFS}label", f"{SKOS}altLabel"
_WRITTEN = (_TYPE, _LABEL, _ALIAS, f"{OWL}deprecated")
_KG_KEYS = {
    "id": "id",
    "type": "type",
    "status": "status",
    "deprecated_by": "deprecatedBy",
    "superseded_at": "supersededAt",
}
_VALIDITY = {"valid_from": "validFrom", "valid_until": "validUntil"}
_METADATA = {"target_id": "targetId", **{key: key for key in ("confidence", "status", "start", "end")}}
_BROKEN_ENTRIES = ("malformedEntry", *(f"shorthandWithout{what}" for what in ("Type", "Target", "Either")))
_PARTS = ("relationship", "shorthand", "fieldEdge", "mention", "nearMiss")
_LINKED = {ox.NamedNode(f"{KG}MissingNote"), ox.NamedNode(f"{KG}Attachment")}
_SCHEMA_NAMESPACES = ("urn:kg2rdf:", RDF, RDFS, OWL, SH)
_DEEPEST = 100


def _is_a(name: str, properties: Properties) -> bool:
    return ox.NamedNode(KG + name) in properties.get(_TYPE, ())


def _is_note(properties: Properties) -> bool:
    return _is_a("Note", properties) and bool(first_text(properties, f"{KG}path"))


def _plain_texts(properties: Properties, predicate: str) -> list[str]:
    """A title and aliases have no language or datatype. The labels that have one come from a context."""
    return [term.value for term in literals(properties, predicate) if term.datatype.value == f"{XSD}string"]


def _title(properties: Properties) -> str:
    """Of several labels, the title is the one that no field gave."""
    held = {
        term.value for name in properties if name.startswith(FIELD) for term in literals(properties, name)
    }
    return min(_plain_texts(properties, _LABEL), key=held.__contains__, default="")


def _by_number(properties: Properties, name: str) -> tuple[int, str]:
    number = first_text(properties, KG + name)
    return len(number), number


def _comparable(value: Any) -> str:
    return fold(value.text if isinstance(value, Unquoted) else str(value))


def _in_order(terms: list[Term]) -> list[Term]:
    """Literals as the file has them, then resources by name, `value-2` ahead of `value-10`."""

    def rank(term: Term) -> tuple[int, str]:
        nested = isinstance(term, ox.NamedNode) and re.search(r";value-\d+$", term.value)
        return (len(term.value), term.value) if nested else (0, "")

    return sorted(terms, key=rank) if len(terms) > 1 else terms


class _ExportReader:
    def __init__(self, resources: Resources, schema: Schema, tally: Tally):
        self.resources, self.schema, self.tally = resources, schema, tally
        self.notes = {subject: found for subject, found in resources.items() if _is_note(found)}
        self.used: set[Term] = set(self.notes)
        self.restated: set[Term] = set()
        """The resources that a context made of nested values."""
        self.linked: set[Term] = set()
        """What the frontmatter of the note in hand links to."""
        self.link_fields = {rule.name: rule for rule in schema.ontology.all_fields() if rule.kind == "link"}

    def is_inert(self, found: Properties) -> bool:
        """Whether the keys of the kg format were plain fields in it."""
        is_passed_over = passes_over(self.schema.profile, first_text(found, f"{KG}path"))
        return _is_a("Template", found) or (is_passed_over and not _is_a("GraphNote", found))

    def link(self, term: Term, prefix: str = "") -> PendingLink | None:
        found = self.resources.get(term, {})
        if term not in self.notes:
            if _LINKED.isdisjoint(found.get(_TYPE, ())) or not first_text(found, _LABEL):
                return None
            self.used.add(term)
        self.linked.add(term)
        return PendingLink(term, first_text(found, _LABEL), prefix)

    def value(self, term: Term, depth: int = 0) -> Any:
        if isinstance(term, ox.Literal):
            return value_of(term)
        if link := self.link(term):
            return link
        if term in self.used or depth > _DEEPEST or not isinstance(term, ox.NamedNode | ox.BlankNode):
            self.tally.unmapped[f"{KG}item", "a nested value is shared or contains itself"] += 1
            return ""
        found = self.resources.get(term, {})
        if items := found.get(f"{KG}item"):
            self.used.add(term)
            return [self.value(item, depth + 1) for item in _in_order(items)]
        if any(predicate.startswith(FIELD) for predicate in found):
            self.used.add(term)
            return {key: one_or_list(values) for key, values in self.fields(found, depth + 1)}
        return [""] if ";value-" in term.value else term.value  # all that it held was blank

    def fields(self, found: Properties, depth: int = 0) -> Iterator[tuple[str, list[Any]]]:
        ordered = self.ordered(found)
        self.used.update(found.get(f"{KG}nearMiss", ()))
        for predicate, terms in found.items():
            if predicate.startswith(FIELD):
                placed = ordered.get(predicate, [])
                items = placed + _in_order([term for term in terms if term not in placed])
                yield key_of(predicate[len(FIELD) :]), [self.value(item, depth) for item in items]

    def ordered(self, found: Properties) -> dict[str, list[Term]]:
        """The items of each ordered field, with their repeats."""
        self.used.update(entries := found.get(f"{KG}listItem", ()))
        lists: dict[str, list[Term]] = {}
        for entry in sorted(
            (self.resources.get(e, {}) for e in entries), key=lambda e: _by_number(e, "position")
        ):
            for field in (term for term in entry.get(f"{KG}field", ()) if isinstance(term, ox.NamedNode)):
                lists.setdefault(field.value, []).extend(entry.get(f"{KG}item", ()))
        return lists

    def values(self, found: Properties, *names: str) -> list[Any]:
        return [self.value(term) for name in names for term in _in_order(found.get(KG + name, []))]

    def scalars(self, found: Properties, keys: dict[str, str]) -> dict[str, Any]:
        return {key: value for key, name in keys.items() for value in self.values(found, name)[:1]}

    def parts(self, found: Properties, *forms: str) -> list[tuple[str, Properties]]:
        """The note's entries of these forms, in the order in which they were written."""
        terms = [(form, term) for form in forms for term in found.get(KG + form, ())]
        parts = ((form, self.resources.get(term, {})) for form, term in terms)
        return sorted(parts, key=lambda part: _by_number(part[1], "line"))

    def edge_type(self, edge: Properties) -> str:
        iris = [term.value for term in edge.get(f"{KG}predicate", ()) if isinstance(term, ox.NamedNode)]
        return next((key_of(iri[len(REL) :]) for iri in iris if iri.startswith(REL)), "")

    def entry(self, form: str, edge: Properties) -> Any:
        name, written = self.edge_type(edge), first_text(edge, f"{KG}writtenType")
        if written and self.schema.edge_type(written) == name:
            name = written
        target = next(iter(edge.get(f"{KG}target", ())), None)
        if form == "shorthand":
            return self.link(target, f"#{name} ")
        entry: dict[str, Any] = {"type": name} if name else {}
        if link := self.link(target):
            text = first_text(edge, f"{KG}targetText") or first_text(edge, f"{KG}severalTargets")
            entry["target"] = replace(link, within=text)
        else:
            entry |= self.scalars(edge, {"target": "malformedTarget"})
        entry |= self.scalars(edge, _METADATA)
        if evidence := self.values(edge, "evidence"):
            entry["evidence"] = one_or_list(evidence) if f"{KG}malformedEvidence" in edge else evidence
        if remarks := self.values(edge, "note"):
            entry["note"] = one_or_list(remarks)
        others: dict[str, list[Any]] = {key.value: [] for key in literals(edge, f"{KG}unknownKey")}
        others.update(self.fields(edge))
        return entry | {key: one_or_list(values) for key, values in others.items() if key not in entry}

    def relationships(self, found: Properties, fields: dict[str, list[Any]]) -> list[Any]:
        """Also arranges `fields` so that they make the edges that they made, and no others."""
        entries = [self.entry(*part) for part in self.parts(found, "relationship", "shorthand")]
        made: dict[str, list[PendingLink]] = {}
        for _, edge in self.parts(found, "fieldEdge"):
            key, entry = first_text(edge, f"{KG}key"), self.entry("relationship", edge)
            kind, target = self.edge_type(edge), entry.get("target")
            if key not in fields:  # it was an alias of the field's name
                holders = [name for name, values in fields.items() if target in values]
                key = min(holders, key=lambda name: field_key(name) != field_key(kind), default=key)
            # A key named after its edge makes that edge again as soon as the ontology has it.
            if self.schema.edge_keys.get(field_key(key)) != kind and field_key(key) != field_key(kind):
                entries.append(entry)  # in this vault the key makes no such edge
            elif isinstance(target, PendingLink):
                made.setdefault(key, []).append(target)
        ordered = {key_of(iri[len(FIELD) :]) for iri in self.ordered(found)}
        for key in (key for key in {**fields, **made} if key not in ordered and not self.is_inert(found)):
            if key not in made and (key in self.link_fields or field_key(key) not in self.schema.edge_keys):
                continue
            # Under an edge's name, an inner list is spread among the values, and a link in it makes no edge.
            others = (value for value in fields.get(key, ()) if value not in made.get(key, ()))
            nested = [[value] if isinstance(value, PendingLink | list) else value for value in others]
            fields[key] = made.get(key, []) + nested
        return [entry for entry in entries if entry is not None] + self.values(found, *_BROKEN_ENTRIES)

    def related(self, found: Properties) -> list[Any]:
        """An item with words beside its link was exported both as text and as a link, and is one item again."""
        items = self.values(found, "related")
        places = {
            lookup_key(self.file_name(item)): at
            for at, item in enumerate(items)
            if isinstance(item, PendingLink)
        }
        for text in self.values(found, "relatedText", "targetText"):
            link = first_wikilink(text) if isinstance(text, str) else None
            if link and (at := places.pop(lookup_key(link.name), None)) is not None:
                items[at] = replace(items[at], within=text)
            else:
                items.append(text)
        return items

    def file_name(self, link: PendingLink) -> str:
        return first_text(self.notes.get(link.target, {}), f"{KG}path") or link.name

    def reference(self, value: Any, by: str) -> Any:
        """What stands for a link in a field that goes `by` a value, if the target has one."""
        if not isinstance(value, PendingLink) or by == BY_NAME:
            return value
        if value.target not in self.notes:
            return Unquoted(value.name) if value.name.isdigit() and guess(value.name) else value.name
        held = literals(self.notes[value.target], f"{KG}id" if by == "kg.id" else field_iri(by))
        return value_of(held[0]) if held else value

    def follow_schema(self, draft: ImportedNote, found: Properties, fields: dict[str, list[Any]]) -> None:
        """Take back what field rules made of the note's values."""
        for _, edge in self.parts(found, "fieldEdge"):
            rule = self.link_fields.get(key := first_text(edge, f"{KG}key"))
            if rule and key in fields and rule.by and rule.by == first_text(edge, f"{KG}by"):
                fields[key] = [self.reference(value, rule.by) for value in fields[key]]
        if not (draft.types or _is_a("ContentNote", found) or self.schema.ontology.has_schema):
            return
        # A rule on one of these keys gives its values a second time, as a field.
        tags, aliases = ([term.value for term in literals(found, name)] for name in (f"{KG}tag", _ALIAS))
        own: dict[str, list[Any]] = dict.fromkeys(TAG_KEYS, tags) | dict.fromkeys(ALIAS_KEYS, aliases)
        own |= {"title": [draft.title], "related": self.values(found, "related", "relatedText")}
        for key in own.keys() & fields.keys():
            known = {_comparable(value) for value in own[key]}
            if key == "title" and _comparable(fields[key][0]) in known:
                draft.frontmatter[key] = draft.title
            fields[key] = [value for value in fields[key] if _comparable(value) not in known]

    def place_fields(self, draft: ImportedNote, found: Properties, fields: dict[str, list[Any]]) -> None:
        """In the frontmatter, unless the key means something else there: then it was an inline field."""
        kind = first_text(found, f"{KG}type")
        for key, values in fields.items():
            nested = [value for value in values if isinstance(value, dict | list)]
            if self.is_inert(found) and key in (*GRAPH_KEYS, *_VALIDITY):
                draft.frontmatter[key] = values if key in GRAPH_KEYS[1:] else one_or_list(values)
            elif key in OWN_KEYS or (key in _VALIDITY and KG + _VALIDITY[key] not in found):
                draft.inline += [(key, value) for value in values if not isinstance(value, dict | list)]
                if key == "kg":
                    for value in (value for value in nested if isinstance(value, dict)):
                        draft.frontmatter["kg"] = draft.frontmatter.get("kg", {}) | value
                elif nested:
                    items = [[value] if isinstance(value, list) else value for value in nested]
                    draft.frontmatter[key] = draft.frontmatter.get(key, []) + items
            elif any((name, key) in self.schema.governed for name in (kind, *draft.types)):
                draft.frontmatter[key] = kept = (nested or values)[0]
                draft.inline += [(key, value) for value in values if value is not kept]
            else:
                draft.frontmatter[key] = one_or_list(values)

    def kg_block(self, found: Properties, fields: dict[str, list[Any]]) -> dict[str, Any]:
        block = self.scalars(found, _KG_KEYS)
        for key, name in _VALIDITY.items():
            on_top = fields.get(key, [])
            for value in self.values(found, name):
                if value not in on_top and not (on_top and isinstance(value, list | dict)):
                    block[key] = value
        return block

    def draft(self, subject: Term, found: Properties) -> ImportedNote:
        path, self.linked = first_text(found, f"{KG}path"), set()
        note_id = next((v for v in self.values(found, "id") if isinstance(v, str)), "")
        draft = ImportedNote(subject, _title(found) or name_of(path), note_id, path)
        draft.types = tuple(sorted(term.value for term in literals(found, f"{KG}matchedType")))
        fields = dict(self.fields(found))
        entries = self.relationships(found, fields)
        self.follow_schema(draft, found, fields)
        front = draft.frontmatter
        for key, predicate in (("aliases", _ALIAS), ("tags", f"{KG}tag")):
            if texts := _plain_texts(found, predicate):
                front[key] = texts
        if (block := self.kg_block(found, fields)) or f"{KG}kgLine" in found:
            front["kg"] = block
        self.place_fields(draft, found, fields)
        if (related := self.related(found)) or f"{KG}relatedLine" in found:
            front["related"] = related
        if entries:
            front["relationships"] = entries
        front |= self.scalars(found, {key: f"malformed{key.title()}" for key in GRAPH_KEYS})
        if _is_a("GraphNote", found) and front.keys().isdisjoint(GRAPH_KEYS):
            front["relationships"] = []
        targets = [t for name in ("linksTo", "attaches") for t in found.get(KG + name, ())]
        draft.links = [link for t in targets if t not in self.linked and (link := self.link(t))]
        self.used.update(term for name in _PARTS for term in found.get(KG + name, ()))
        self.count_rest(draft, found)
        return draft

    def count_rest(self, draft: ImportedNote, found: Properties) -> None:
        """Count what the note's text will not give: inferences, mapped terms, and what was added to the export."""
        written = {
            (edge_iri(self.edge_type(edge)), target)
            for _, edge in self.parts(found, "relationship", "shorthand", "fieldEdge")
            for target in edge.get(f"{KG}target", ())
        }
        held = {term for predicate, terms in found.items() if predicate.startswith(FIELD) for term in terms}
        restated = functools.cache(lambda: Restated(draft, self.resources))
        derived = []
        for predicate, terms in found.items():
            if predicate == f"{KG}unreadable":
                self.tally.unmapped[predicate, "the exported note could not be read"] += len(terms)
            elif not predicate.startswith((KG, FIELD)) and predicate not in _WRITTEN:
                for term in (term for term in terms if (predicate, term) not in written):
                    if term in held or self.link(term) or restated().has(term):
                        derived.append(term)
                    else:
                        self.tally.unmapped[predicate, "it was added to an exported note"] += 1
        self.tally.derived += len(derived)
        if derived or any(isinstance(term, ox.NamedNode) and ";value-" in term.value for term in held):
            self.restated |= restated().nodes(derived)

    def drop_schema(self) -> None:
        """Set aside the vocabulary and the shapes that an export may carry, and what a context added."""

        def schema(term: Term) -> bool:
            return isinstance(term, ox.NamedNode) and term.value.startswith(_SCHEMA_NAMESPACES)

        for subject, found in self.resources.items():
            classes = found.get(_TYPE, ())
            declared = bool(classes) and all(schema(t) and not t.value.startswith("urn:") for t in classes)
            structural = all(name.startswith((KG, RDF, OWL, SH)) and name != _TYPE for name in found)
            ours = schema(subject) and not subject.value.startswith("urn:kg2rdf:note:")
            if subject not in self.used and (ours or declared or structural or subject in self.restated):
                self.used.add(subject)
                self.tally.derived += sum(map(len, found.values()))


def exported_drafts(
    resources: Resources, schema: Schema, tally: Tally
) -> tuple[list[ImportedNote], Resources]:
    """The notes that a vault exported, and the resources that are no part of them."""
    reader = _ExportReader(resources, schema, tally)
    drafts = [reader.draft(subject, found) for subject, found in reader.notes.items()]
    if drafts:
        reader.drop_schema()
    rest = {subject: found for subject, found in resources.items() if subject not in reader.used}
    return sorted(drafts, key=lambda draft: draft.path), rest
