"""Turns one note's statements into those that are published."""

import re
from collections.abc import Iterable

from kg2rdf.base import scalars
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import (
    FIELD,
    FIRST,
    NIL,
    OWL,
    RDF,
    RDFS,
    REST,
    SKOS,
    TYPE,
    XSD,
    A,
    Triple,
    edge_iri,
    key_of,
    literal,
    text_of,
    type_iri,
    typed,
)
from kg2rdf.base.text import shorten
from kg2rdf.core.mapping.facts import Edge
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.statements import LABEL, Statement, Statements, kg
from kg2rdf.core.notes.note import OWN_KEYS
from kg2rdf.core.ontology.model import FieldRule, mapped
from kg2rdf.core.publishing.iris import PublicIris
from kg2rdf.core.publishing.terms import SCHEMA_ORG, PublicTerms, Terms
from kg2rdf.core.publishing.values import UNWRITTEN, PublicValues, Remarks

_KEYWORDS = ("@context", "@id", "@type")
UNPUBLISHED_KEYS = frozenset(("cssclasses", "cssclass", "publish", *_KEYWORDS))
"""They say how a note is shown or read, and nothing of what it is about."""
DEPRECATED, TRUE = f"<{OWL}deprecated>", typed("true", f"{XSD}boolean")
_FIELD, _TYPE = f"<{FIELD}", f"<{TYPE}"
_ALT_LABEL, _PREF_LABEL, _CONCEPT = (f"<{SKOS}{name}>" for name in ("altLabel", "prefLabel", "Concept"))
_RELATION = "<http://purl.org/dc/terms/relation>"
_USUAL_METADATA = {
    kg.start: "<https://schema.org/startDate>",
    kg.end: "<https://schema.org/endDate>",
    kg.note: f"<{RDFS}comment>",
}
_OWN_METADATA = {kg.confidence: "confidence", kg.evidence: "evidence", kg.status: "status"}
_VALIDITY = {kg.validFrom: "valid_from", kg.validUntil: "valid_until", kg.supersededAt: "superseded_at"}
_MALFORMED = {
    kg.malformedRelationships,
    kg.malformedEntry,
    kg.shorthandWithoutTarget,
    kg.shorthandWithoutType,
    kg.shorthandWithoutEither,
}
_WEB_ADDRESS = re.compile(r'"https?://[^\s"\\]+"').fullmatch
_YEAR = re.compile(rf'"([0-9]{{4}})"\^\^<{XSD}integer>|"([0-9]{{4}}-[0-9]{{2}})"').fullmatch
_NO_FIELDS = FieldSet()


def _as_date(term: str) -> str:
    found = _YEAR(term)
    return typed(found[1] or found[2], XSD + ("gYear" if found[1] else "gYearMonth")) if found else term


class PublicNote:
    def __init__(self, out: Statements, terms: PublicTerms, iris: PublicIris, remarks: Remarks):
        self.out, self.facts, self.terms, self.remarks = out, out.facts, terms, remarks
        self.values = PublicValues(out, iris, remarks)
        self.me = self.values.note
        self.triples: list[Triple] = []
        self.premises: list[Triple] = []
        """The same in the vault's own classes and properties, which its rules are about."""
        self._about = grouped((statement[0], statement) for statement in out.statements)
        self._linked()
        self._names(self._classes())
        self._fields(out.note, self.me, self.facts.declared)
        for edge, stated, target in out.entries:
            self._entry(edge, stated, target)
        self._malformed_entries()
        self._kg()
        self._unwritten()

    def _covers(self, key: str) -> bool:
        return bool(self.out.as_linked and self.out.as_linked.covers(key))

    def _add(self, subject: str, predicates: Terms, value: str, name: str) -> None:
        if value:
            self.triples += [(subject, predicate, value) for predicate in predicates]
            self.remarks.unnamed.update(() if predicates else [name])

    def _fault(self, line: int, message: str) -> None:
        self.remarks.faults.append((self.out.path, line, message))

    def _linked(self) -> None:
        """What the context gives, less what names or describes a withheld note. A list closes up."""
        if not (note := self.out.as_linked):
            for key in _KEYWORDS:
                if node := self.facts.note.frontmatter.get(key):
                    remedy = "Set `context` in kg2rdf.toml"
                    self._fault(node.line, f'"{key}" is not read, as the note has no context. {remedy}')
            return
        for fault, line in dict.fromkeys(note.values.faults):
            self._fault(line, fault)
        self.remarks.undefined |= note.values.undefined
        values = self.values
        triples = [
            (values.resource(s), p, values.value(o, as_written=True)) for s, p, o, _ in self.out.linked
        ]
        triples = [(s, p, o if values.is_term(p) else "") for s, p, o in triples]
        if not all(s and o for s, _, o in triples):
            triples = _without_gaps(triples)
        self.triples += triples

    def _classes(self) -> list[str]:
        names = [*self.facts.matched]
        written = None if self.facts.is_inert else self.facts.note.kg.get("type")
        if written and written.string and not self._covers("kg"):
            names.append(written.string.strip())
        unsaid = {f"<{type_iri(name)}>" for name in names if not self.values.may_name(name)}
        for name in (name for name in names if name and f"<{type_iri(name)}>" not in unsaid):
            self.triples += [(self.me, A, term) for term in self.terms.of_type(name)]
            self.remarks.unnamed.update(() if self.terms.of_type(name) else [name])
        about = self._about[self.out.note] if names else ()
        types = [o for _, p, o, _ in about if p == A and o.startswith(_TYPE)]
        self.premises += [(self.me, A, term) for term in types if term not in unsaid]
        return [o for s, p, o in self.triples if p == A and s == self.me]

    def _names(self, classes: list[str]) -> None:
        start = next((s for s in SCHEMA_ORG for term in classes if term.startswith(s)), self.terms.schema_org)
        titles = [LABEL, *[f"{start}name>"] * bool(start), *[_PREF_LABEL] * (_CONCEPT in classes)]
        given = {p for s, p, _ in self.triples if s == self.me}
        if not self._covers("title"):
            title = self.values.value(literal(self.facts.title.text)) or literal(self.facts.note.name)
            self.triples += [(self.me, predicate, title) for predicate in titles if predicate not in given]
        for alias in () if self._covers("aliases") else self.facts.aliases:
            if alias.text != self.facts.title.text:
                others = (_ALT_LABEL, *[f"{start}alternateName>"] * bool(start))
                self._add(self.me, others, self.values.value(literal(alias.text)), "aliases")

    def _is_published(self, key: str, rule: FieldRule | None) -> bool:
        """Of a key of the note itself."""
        spellings = (key, *(rule.aliases if rule else ()))
        if any(self._covers(written) and written in self.facts.keys for written in spellings):
            return bool(rule and mapped(rule))
        is_its_iri = key == "iri" and self.me == f"<{self.out.iris.names.notes[self.out.path].imported}>"
        return not (is_its_iri or key in UNPUBLISHED_KEYS or key in OWN_KEYS) or bool(rule and mapped(rule))

    def _value(self, term: str, rule: FieldRule | None, line: int, inner: FieldSet | None = None) -> str:
        kind = rule.kind if rule else ""
        if term in self._about and term != self.out.note:  # a nested value
            self._fields(term, blank := self.values.blank(term), inner or _NO_FIELDS)
            return blank
        if term[0] == '"' and not kind and _WEB_ADDRESS(term) and (url := scalars.read_as("url", term[1:-1])):
            return self.values.resource(url.term)
        if rule and term[0] == '"' and kind in scalars.KINDS:
            text = text_of(term)
            if not scalars.read_as(kind, text):
                fault = f'"{rule.name}" is of the kind {kind}, and "{shorten(text)}" is not'
                self._fault(line, f"{fault}. It stays as written")
        return self.values.value(term)

    def _fields(self, subject: str, public: str, fields: FieldSet) -> None:
        is_note, lists = subject == self.out.note, dict[str, list[str]]()
        for _, predicate, term, line in self._about[subject]:
            if predicate == kg.item:
                self._add(public, (f"<{RDFS}member>",), self._value(term, None, line), "")
            if not predicate.startswith(_FIELD):
                continue
            field = fields.by_key.get(key := key_of(predicate[len(_FIELD) : -1]))
            rule = field.rule if field else None
            if (is_note and not self._is_published(key, rule)) or not self.values.may_name(key):
                continue
            is_link = is_note and term[0] == "<" and (term == subject or term not in self._about)
            edge_type = self.facts.edge_named_by(key) if is_link else None
            terms = self.terms.of_edge(edge_type, rule) if edge_type else self.terms.of_field(key, rule)
            if rule and is_note and (key in OWN_KEYS or self._covers(key)):
                terms = mapped(rule)
            if not terms:
                self.remarks.unnamed.add(key)
            elif value := self._value(term, rule, line, field.inner if field else None):
                self._add(public, terms, value, key)
                self.premises.append((public, f"<{edge_iri(edge_type)}>" if edge_type else predicate, value))
                if rule and rule.ordered:
                    lists.setdefault(key, []).append(value)
        for key, items in lists.items():
            self._list(public, key, items)

    def _list(self, subject: str, key: str, items: list[str]) -> None:
        predicates = self.terms.of_list(key)
        cells = [self.values.blank(f"{subject} {key} {at}") for at in range(len(items))] + [NIL]
        self._add(subject, predicates, cells[0], f"the order of {key}")
        for cell, item, rest in zip(cells, items, cells[1:], strict=False) if predicates else ():
            self.triples += [(cell, FIRST, item), (cell, REST, rest)]

    def _edge(self, edge_type: str, target: str) -> None:
        self._add(self.me, self.terms.of_edge(edge_type), target, edge_type)
        self.premises.append((self.me, f"<{edge_iri(edge_type)}>", target))

    def _entry(self, edge: str, stated: Edge, target: str) -> None:
        """One of `relationships`. What it says besides its type and its target is said of an rdf:Statement."""
        if not (self.values.may_name(stated.written_type) and (value := self.values.resource(target))):
            return
        terms, note = self.terms.of_edge(stated.type), self.out.as_linked
        if note and (keys := note.keys_of_edge(stated.type, stated.entry)):
            found = (f"<{iri}>" for key in keys for iri in note.predicates(key))
            terms = tuple(filter(self.values.is_term, found))
            if terms and not stated.withdrawn:
                self.premises.append((self.me, f"<{edge_iri(stated.type)}>", value))
        elif not stated.withdrawn:
            self._edge(stated.type, value)
        if terms and (metadata := list(self._metadata(self._about[edge]))):
            node = self.values.blank(edge)
            parts = (A, f"<{RDF}Statement>"), (f"<{RDF}subject>", self.me), (f"<{RDF}predicate>", terms[0])
            self.triples += [(node, p, o) for p, o in (*parts, (f"<{RDF}object>", value), *metadata)]

    def _malformed_entries(self) -> None:
        whole = {edge for edge, _, _ in self.out.entries}
        for _, predicate, term, line in self._about[self.out.note]:
            if predicate in _MALFORMED or (predicate == kg.relationship and term not in whole):
                self._fault(line, "An edge without a type or a link is left out")

    def _metadata(self, statements: Iterable[Statement]) -> Iterable[tuple[str, str]]:
        for _, predicate, term, line in statements:
            is_field = predicate.startswith(_FIELD)
            key = key_of(predicate[len(_FIELD) : -1]) if is_field else _OWN_METADATA.get(predicate, "")
            if (key == "predicate" and self.out.as_linked) or not self.values.may_name(key):
                continue
            if (predicate, term) == (kg.status, '"deprecated"'):
                yield DEPRECATED, TRUE
            elif predicate in _USUAL_METADATA and (value := self._value(term, None, line)):
                yield _USUAL_METADATA[predicate], value if predicate == kg.note else _as_date(value)
            elif key and not self.terms.namespace:
                self.remarks.unnamed.add(key)
            elif key and (value := self._value(term, None, line)):
                yield self.terms.own(key)[0], value

    def _kg(self) -> None:
        """What the `kg` block says of the thing, and those of `related` that mirror no edge."""
        targets = {target for _, _, target in self.out.entries}
        has_related = not self._covers("related") and "related" not in self.facts.declared.by_key
        for _, predicate, term, _ in self._about[self.out.note]:
            if predicate == kg.related and has_related and term not in targets:
                self._add(self.me, (_RELATION,), self.values.resource(term), "")
            elif predicate in (DEPRECATED, kg.successor, *_VALIDITY) and not self._covers("kg"):
                if predicate == DEPRECATED:
                    self.triples.append((self.me, DEPRECATED, TRUE))
                elif predicate == kg.successor and (successor := self.values.resource(term)):
                    self._edge("superseded_by", successor)
                elif (key := _VALIDITY.get(predicate)) and key in self.facts.note.kg:
                    self._add(self.me, self.terms.own(key), _as_date(self.values.value(term)), key)

    def _unwritten(self) -> None:
        named = {term for triple in self.triples for term in triple[::2] if term.startswith(UNWRITTEN)}
        for term, predicate, name, _ in self.out.shared if named else ():
            if term in named and predicate == LABEL and name[-1] == '"':
                self.remarks.unwritten.setdefault(term, set()).add(text_of(name))


def _without_gaps(triples: list[Triple]) -> list[Triple]:
    """Less those that lack a term, and the blank nodes that hang only from them."""
    emptied = {s for s, p, o in triples if p == FIRST and not o}
    skipped = {s: o for s, p, o in triples if p == REST and s in emptied}

    def past(cell: str) -> str:
        for _ in skipped:  # no further, in case the list is a ring
            if cell not in skipped:
                break
            cell = skipped[cell]
        return cell

    kept = [(s, p, past(o)) for s, p, o in triples if s and o and s not in emptied]
    loose = {o for s, _, o in triples if not s} | {s for s, _, o in triples if not o}
    while loose := {node for node in loose if node[:2] == "_:"} - {o for _, _, o in kept} - {triples[0][0]}:
        below = {o for s, _, o in kept if s in loose}
        kept, loose = [triple for triple in kept if triple[0] not in loose], below
    return kept
