"""Collects one note's statements: the values, links and fields that every part of the mapping writes."""

import functools
import json
from collections.abc import Callable, Collection

from kg2rdf.base import dates, scalars
from kg2rdf.base.terms import KG, RDF, RDFS, XSD, A, field_iri, literal, typed
from kg2rdf.base.yamltree import Node, datatype_of
from kg2rdf.core.mapping.facts import Edge, NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.references import Reference
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.links import BARE, Link, find_links, has_placeholder, sole_link
from kg2rdf.core.notes.names import Target, id_key, iri_key, lookup_key, names_folder, value_key

Statement = tuple[str, str, str, int]
"""Subject, predicate and object in N-Triples syntax, and the line that says so."""


class _Core:
    """`kg.line` is the term kg:line."""

    def __getattr__(self, name: str) -> str:
        setattr(self, name, term := f"<{KG}{name}>")
        return term


kg = _Core()
MOST_LISTED = 10
"""How many notes a finding names. An ambiguous target records one more than that, to show that there are more."""
LABEL = f"<{RDFS}label>"
_INTEGER = f"^^<{XSD}integer>"


@functools.lru_cache(maxsize=1024)
def integer(number: int) -> str:
    return f'"{number}"{_INTEGER}'


def as_written(node: Node) -> str:
    """A value as one literal: a scalar with its type, and a list or a mapping as JSON."""
    text = node.value
    if not isinstance(text, str):
        return typed(json.dumps(node.data(), ensure_ascii=False), f"{RDF}JSON")
    return plain_scalar(text) if node.plain else literal(text)


@functools.lru_cache(maxsize=1 << 14)
def plain_scalar(text: str) -> str:
    """Cached, since ids, statuses and confidences repeat."""
    if (datatype := datatype_of(text)) is None:
        return literal(text)
    if datatype == "boolean":
        text = text.lower()
    elif datatype == "dateTime" and text[-6:] in ("+00:00", "-00:00"):
        text = text[:-6] + "Z"  # as the store would write it
    return f'"{text}"^^<{XSD}{datatype}>'


def as_field_value(node: Node) -> str:
    """The same, but that a number or a date in any usual spelling is one."""
    text = node.value
    return _field_scalar(text, node.plain) if isinstance(text, str) else as_written(node)


@functools.lru_cache(maxsize=1 << 14)
def _field_scalar(text: str, plain: bool) -> str:
    found = scalars.guess(text, not plain) if len(text) < 60 else None
    return found.term if found else literal(text)


class Statements:
    def __init__(self, facts: NoteFacts, iris: Iris, scope: Collection[str] | None = None):
        """Statements that are not in `scope` may be left out."""
        self.facts = facts
        self._scope = scope
        self.path = facts.path
        self.iris = iris
        self.note = f"<{iris.of(facts.path)}>"
        self.stem = f"<{iris.minted(facts.path)};" if facts.context else self.note[:-1] + ";"
        self.statements: list[Statement] = []
        self.shared: list[Statement] = []
        """What other notes may state too: about missing notes and attachments, and all that JSON-LD gives."""
        self.linked: list[Statement] = []
        """What JSON-LD gives."""
        self.entries: list[tuple[str, Edge, str]] = []
        """Each edge of `relationships`: its resource, what is written, and its target."""
        self.embeds: list[tuple[str, int]] = []
        """The mentions that embed their note, each with its line."""
        self.as_linked = facts.linked()
        self.lookups: set[str] = set()
        """The keys of every name and id looked up. Nothing else about other notes can change the statements."""
        self.parts: set[str] = set()
        """The edges, mentions and nested values that hang from the note."""
        self.links: dict[str, Link] = {}
        """The link that each mention and edge was made from."""
        self.linked_to = {self.note}
        """What needs no further kg:linksTo or kg:attaches."""
        self.add = self.statements.append
        self._resolved: dict[str, tuple[str, Target]] = {}
        self._in_obsidian = facts.schema.obsidian.is_vault
        self._faults: set[Statement] = set()
        self._counts: dict[str, int] = {}

    def wants(self, term: str) -> bool:
        return self._scope is None or term in self._scope

    def within(self, scope: Collection[str] | None) -> list[Statement]:
        """The statements of these properties and classes, and those by which an update finds the note's parts."""
        every, parts = self.statements + self.shared, self.parts
        if scope is None:
            return every
        return [s for s in every if s[1] in scope or s[2] in (scope if s[1] == A else parts)]

    def part(self, kind: str) -> str:
        """A new resource that belongs to this note."""
        self._counts[kind] = number = self._counts.get(kind, 0) + 1
        if (part := f"{self.stem}{kind}-{number}>") in self.parts:  # `Bulk` names its own
            return self.part(kind)
        self.parts.add(part)
        return part

    def resolve(self, name: str, line: int) -> tuple[str, Target]:
        if (known := self._resolved.get(name)) is None:
            self.lookups.add(lookup_key(name))
            self._resolved[name] = known = self._with_term(
                self.iris.names.resolve(name, self.path), name, line
            )
        return known

    def resolve_with_id(self, link: Link, note_id: str) -> tuple[str, Target]:
        """The same for a link with a `target_id`."""
        self.lookups.update((lookup_key(link.name), id_key(note_id)))
        return self._with_term(
            self.iris.names.resolve_with_id(link.name, self.path, note_id), link.name, link.line
        )

    def refer(self, reference: Reference, link: Link) -> tuple[str, Target]:
        """The same for a link by value."""
        self.lookups.add(value_key(reference.key, reference.value))
        return self._with_term(self.iris.names.with_value(*reference), link.name, link.line)

    def with_iri(self, iri: str) -> str | None:
        """The note that has this `@id`, or that was imported from this IRI."""
        self.lookups.add(iri_key(iri))
        path = next(iter(self.iris.declaring.get(iri, ())), None) or self.iris.imported(iri)
        return path and f"<{self.iris.of(path)}>"

    def _with_term(self, target: Target, name: str, line: int) -> tuple[str, Target]:
        if target.path:
            for path in (
                (target.path, *target.candidates[: MOST_LISTED + 1]) if self.facts.schema.profile else ()
            ):
                if (note := self.iris.names.notes[path]).gives_way and note.id:
                    self.lookups.add(id_key(note.id))  # its IRI changes when another note takes that id
            return f"<{self.iris.of(target.path)}>", target
        term = f"<{(self.iris.attachment if target.attachment else self.iris.missing)(name)}>"
        kind = kg.Attachment if target.attachment else kg.MissingNote
        self.shared += [(term, A, kind, line), (term, LABEL, literal(name), line)]
        return term, target

    def link(self, link: Link, resolved: tuple[str, Target] | None = None) -> tuple[str, Target]:
        """Record that this note links there. A link by value comes `resolved`."""
        term, target = known = resolved or self.resolve(link.name, link.line)
        if term not in self.linked_to:
            self.linked_to.add(term)
            self.add((self.note, kg.attaches if target.attachment else kg.linksTo, term, link.line))
        names, name = self.iris.names, link.name
        if target.attachment and not (names.has_file(name, self.path) or names_folder(name)):
            self._fault(kg.missingAttachment, link)
        elif self._in_obsidian and target.path and link.form != BARE and names.is_label(name, self.path):
            self._fault(kg.linkByLabel, link)
        return known

    def _fault(self, predicate: str, link: Link) -> None:
        """Once for each line, and never of a link that is not meant to be followed."""
        statement, facts = (self.note, predicate, literal(link.name), link.line), self.facts
        is_idle = facts.is_inert or has_placeholder(link.name) or facts.note.body.is_commented(link)
        if not is_idle and statement not in self._faults:
            self._faults.add(statement)
            self.add(statement)

    def mention(self, link: Link) -> str:
        """Record the link and this occurrence of it."""
        term, target = self.link(link)
        if not target.attachment:
            add, line, mention = self.add, link.line, self.part("mention")
            self.links[mention] = link
            add((mention, A, kg.Mention, line))
            add((self.note, kg.mention, mention, line))
            add((mention, kg.mentions, term, line))
            add((mention, kg.line, integer(line), line))
            if link.embed:
                self.embeds.append((mention, line))
            if anchor := link.anchor.rpartition("#")[2]:
                add((mention, kg.anchor, literal(anchor_key(anchor)), line))
        return term

    def mentions_in(self, node: Node) -> None:
        for item in node.scalars():
            for link in find_links(str(item.value), item.line):
                self.mention(link)

    def verbatim(
        self, subject: str, predicate: str, node: Node, read: Callable[[Node], str] = as_written
    ) -> None:
        """One literal whatever the value's form, so that a shape can judge it."""
        self.add((subject, predicate, read(node), node.line))
        if not isinstance(node.value, str) or "[" in node.value:
            self.mentions_in(node)

    def when(self, subject: str, predicate: str, node: Node, format: str = "") -> None:
        """A date that bounds a note or an edge. One that can be read two ways bounds only what is certain."""
        text, term = node.value.strip() if isinstance(node.value, str) else "", as_written(node)
        if found := scalars.read_as("date", text, format) or scalars.read_as("datetime", text, format):
            term = found.term
        elif dates.is_ambiguous(text, with_time=True) and (days := dates.readings(text)):
            self.add((subject, kg.ambiguousDate, term, node.line))
            bound, day = (
                (kg.notBefore, days[0]) if predicate in (kg.start, kg.validFrom) else (kg.notAfter, days[-1])
            )
            self.add((subject, bound, typed(day, f"{XSD}date"), node.line))
        elif month := dates.month(text):
            term = literal(month)
        self.add((subject, predicate, term, node.line))

    def reader(self, key: str) -> Callable[[Node], str]:
        """How a value with no declared kind is read under this key."""
        return as_written if self.facts.schema.is_identifier(key) else as_field_value

    def values(
        self, subject: str, predicate: str, node: Node, read: Callable[[Node], str] = as_written
    ) -> None:
        """A statement per item. A link becomes its note, and what is nested becomes a resource."""
        for item in node.items():
            value = item.value
            if isinstance(value, str):
                if "[" not in value:
                    if self.wants(predicate) and value.strip():
                        self.add((subject, predicate, read(item), item.line))
                elif link := sole_link(value, item.line):
                    self.add((subject, predicate, self.mention(link), item.line))
                else:
                    self.verbatim(subject, predicate, item, read)
            elif value:
                self.add((subject, predicate, self.nested(item, read), item.line))

    def nested(self, node: Node, read: Callable[[Node], str] = as_field_value) -> str:
        """The resource of a mapping, or of a list in a list."""
        inner = self.part("value")
        if isinstance(node.value, dict):
            for key, child in node.value.items():
                self.field(inner, key, child)
        else:
            self.values(inner, kg.item, node, read)
        return inner

    def field(self, subject: str, key: str, node: Node) -> None:
        self.values(subject, f"<{field_iri(key)}>", node, self.reader(key))
