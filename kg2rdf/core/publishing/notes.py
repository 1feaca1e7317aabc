"""Turns one note's statements into those that are published."""

import json
import re
from collections.abc import Iterable

from kg2rdf.base import scalars
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import FIELD, OWL, RDF, RDFS, SKOS, TYPE, XSD, A, edge_iri, key_of, literal, typed
from kg2rdf.base.text import shorten
from kg2rdf.core.mapping.facts import Edge
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.statements import LABEL, Statement, Statements, kg
from kg2rdf.core.notes.note import OWN_KEYS
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.core.publishing.iris import PublicIris
from kg2rdf.core.publishing.terms import SCHEMA_ORG, PublicTerms, Terms, mapped
from kg2rdf.core.publishing.values import UNWRITTEN, PublicValues, Remarks

Triple = tuple[str, str, str]
_KEYWORDS = ("@context", "@id", "@type")
UNPUBLISHED_KEYS = frozenset(("cssclasses", "cssclass", "publish", *_KEYWORDS))
"""They say how a note is shown or read, and nothing of what it is about."""
DEPRECATED, TRUE = f"<{OWL}deprecated>", typed("true", f"{XSD}boolean")
_FIELD, _TYPE = f"<{FIELD}", f"<{TYPE}"
_FIRST, _REST, _NIL = (f"<{RDF}{name}>" for name in ("first", "rest", "nil"))
_ALT_LABEL, _PREF_LABEL, _CONCEPT = (f"<{SKOS}{name}>" for name in ("altLabel", "prefLabel", "Concept"))
_RELATION = "<http://purl.org/dc/terms/relation>"
_USUAL_METADATA = {
    kg.start: "<https://schema.org/startDate>",
    kg.end: "<https://schema.org/endDate>",
    kg.note: f"<{RDFS}comment>",
}
_OWN_METADATA = {kg.confidence: "confidence", kg.evidence: "evidence", kg.status: "status"}
_VALIDITY = {kg.validFrom: "valid_from", kg.validUntil: "valid_until", kg.supersededAt: "superseded_at"}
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
        self._kg()
        self._unwritten()

    def _covers(self, key: str) -> bool:
        return bool(self.out.as_linked and self.out.as_linked.covers(key))

    def _add(self, subject: str, predicates: Terms, value: str, name: str) -> None:
        if value:
            self.triples += [(subject, predicate, value) for predicate in predicates]
            self.remarks.unnamed.update(() if predicates else [name])

    def _linked(self) -> None:
        """What the context gives, less what names or describes a withheld note. A list closes up."""
        if not (note := self.out.as_linked):
            front, fault = (
                self.facts.note.frontmatter,
                "is not read, as the note has no context. Set `context`",
            )
            self.remarks.faults += [
                (self.out.path, front[key].line, f'"{key}" {fault} in kg2rdf.toml')
                for key in _KEYWORDS
                if key in front
            ]
            return
        self.remarks.faults += [
            (self.out.path, line, fault) for fault, line in dict.fromkeys(note.values.faults)
        ]
        self.remarks.undefined |= note.values.undefined
        values = self.values
        triples = [
            (values.resource(s), p, values.value(o, as_written=True)) for s, p, o, _ in self.out.linked
        ]
        triples = [(s, p, "" if p in values.iris.withheld else o) for s, p, o in triples]
        if not all(s and o for s, _, o in triples):
            triples = _without_gaps(triples)
        self.triples += triples

    def _classes(self) -> list[str]:
        names = [*self.facts.matched]
        if (written := self.facts.note.kg.get("type")) and written.string and not self._covers("kg"):
            names.append(written.string.strip())
        for name in filter(None, names):
            self.triples += [(self.me, A, term) for term in self.terms.of_type(name)]
            self.remarks.unnamed.update(() if self.terms.of_type(name) else [name])
        about = self._about[self.out.note] if names else ()
        self.premises += [(self.me, A, o) for _, p, o, _ in about if p == A and o.startswith(_TYPE)]
        return [o for s, p, o in self.triples if p == A and s == self.me]

    def _names(self, classes: list[str]) -> None:
        start = next((s for s in SCHEMA_ORG for term in classes if term.startswith(s)), self.terms.schema_org)
        titles = [LABEL, *[f"{start}name>"] * bool(start), *[_PREF_LABEL] * (_CONCEPT in classes)]
        given = {p for s, p, _ in self.triples if s == self.me}
        if not self._covers("title"):
            title = literal(self.values.text(self.facts.title.text))
            self.triples += [(self.me, predicate, title) for predicate in titles if predicate not in given]
        for alias in () if self._covers("aliases") else self.facts.aliases:
            if alias.text != self.facts.title.text:
                others = (_ALT_LABEL, *[f"{start}alternateName>"] * bool(start))
                self._add(self.me, others, literal(self.values.text(alias.text)), "aliases")

    def _is_published(self, key: str, rule: FieldRule | None) -> bool:
        """Of a key of the note itself."""
        if any(map(self._covers, (key, *(rule.aliases if rule else ())))) and key in self.facts.keys:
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
            text = json.loads(term[: term.rindex('"') + 1])
            if not scalars.read_as(kind, text):
                fault = (
                    f'"{rule.name}" is of the kind {kind}, and "{shorten(text)}" is not. It stays as written'
                )
                self.remarks.faults.append((self.out.path, line, fault))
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
            if is_note and not self._is_published(key, rule):
                continue
            is_link = is_note and term[0] == "<" and term not in self._about.keys() - {subject}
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
        cells = [self.values.blank(f"{subject} {key} {at}") for at in range(len(items))] + [_NIL]
        self._add(subject, predicates, cells[0], f"the order of {key}")
        for cell, item, rest in zip(cells, items, cells[1:], strict=False) if predicates else ():
            self.triples += [(cell, _FIRST, item), (cell, _REST, rest)]

    def _edge(self, edge_type: str, target: str) -> None:
        self._add(self.me, self.terms.of_edge(edge_type), target, edge_type)
        self.premises.append((self.me, f"<{edge_iri(edge_type)}>", target))

    def _entry(self, edge: str, stated: Edge, target: str) -> None:
        """One of `relationships`. What it says besides its type and its target is said of an rdf:Statement."""
        if not (value := self.values.resource(target)):
            return
        terms, note = self.terms.of_edge(stated.type), self.out.as_linked
        if note and note.keys_of_edge(stated.type, stated.entry):
            said = self.out.linked
            terms = tuple(p for s, p, o, line in said if (s, o, line) == (self.out.note, target, stated.line))
            self.premises += [(self.me, f"<{edge_iri(stated.type)}>", value)] * bool(terms)
        elif not stated.withdrawn:
            self._edge(stated.type, value)
        if terms and (metadata := list(self._metadata(self._about[edge]))):
            node = self.values.blank(edge)
            parts = (A, f"<{RDF}Statement>"), (f"<{RDF}subject>", self.me), (f"<{RDF}predicate>", terms[0])
            self.triples += [(node, p, o) for p, o in (*parts, (f"<{RDF}object>", value), *metadata)]

    def _metadata(self, statements: Iterable[Statement]) -> Iterable[tuple[str, str]]:
        for _, predicate, term, line in statements:
            key = _OWN_METADATA.get(predicate) or key_of(predicate[len(_FIELD) : -1]) * predicate.startswith(
                _FIELD
            )
            if key == "predicate" and self.out.as_linked:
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
                self.remarks.unwritten.setdefault(term, set()).add(json.loads(name))


def _without_gaps(triples: list[Triple]) -> list[Triple]:
    """Less those that lack a term, and the blank nodes that hang only from them."""
    emptied = {s for s, p, o in triples if p == _FIRST and not o}
    skipped = {s: o for s, p, o in triples if p == _REST and s in emptied}

    def past(cell: str) -> str:
        for _ in skipped:
            cell = skipped.get(cell, cell)
        return cell

    kept = [(s, p, past(o)) for s, p, o in triples if s and o and s not in emptied]
    loose = {o for s, _, o in triples if not s} | {s for s, _, o in triples if not o}
    while loose := {node for node in loose if node[:2] == "_:"} - {o for _, _, o in kept} - {triples[0][0]}:
        below = {o for s, _, o in kept if s in loose}
        kept, loose = [triple for triple in kept if triple[0] not in loose], below
    return kept
