"""The one record of what a note says: its names, types, status, fields, links and edges.

The triples are made from it, and search, the analyses and the edits read it. It depends on no other
note, so its links are names as written, which `Names.resolve` turns into notes.
"""

import re
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.profile import passes_over
from kg2rdf.base.terms import type_iri
from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.linked_note import LinkedNote
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.asides import without_asides
from kg2rdf.core.notes.body import InlineField
from kg2rdf.core.notes.links import Link, find_links, first_wikilink, only_links, sole_link
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.names import plain_value, without_md
from kg2rdf.core.notes.note import OWN_KEYS as OWN_KEYS
from kg2rdf.core.notes.note import Fact, Identity, Note, parse_shorthand, stripped
from kg2rdf.core.ontology.model import field_key

RELATIONSHIP, SHORTHAND, FIELD = "relationship", "shorthand", "fieldEdge"
"""The forms in which an edge is written, each named as the kg: property that leads to such an edge."""
_NO_FIELDS = FieldSet()


class Edge(NamedTuple):
    """A typed edge as written. An entry of `relationships` may lack its type or its link."""

    form: str
    type: str
    """By the ontology's name for it."""
    written_type: str
    link: Link | None
    line: int
    entry: dict[str, Node]
    """Every key of an object in `relationships`."""
    node: Node | None
    """The frontmatter value that holds the link, or None for the body."""

    @property
    def withdrawn(self) -> bool:
        return "status" in self.entry and self.entry["status"].value == "deprecated"

    @property
    def target_id(self) -> str:
        node = self.entry.get("target_id")
        return (node.string or "").strip() if node else ""

    @property
    def target(self) -> Fact:
        assert self.link
        return _as_fact(self.link, self.node)


class NoteType(NamedTuple):
    name: Fact
    linked: bool
    """Whether it is written as a link, as in `type: "[[Person]]"`."""


class NearMiss(NamedTuple):
    """A key that seems to be meant as one that the note's types declare."""

    key: str
    meant: str
    line: int
    mendable: bool
    """Whether only its case or separators differ, and the note does not have the right key too."""
    inline: bool


def type_names(written: str, linked: bool = False, title: str | None = None) -> tuple[str, ...]:
    """The names that a type answers to, folded, and first the one to show.

    For a link, `written` is its target, and `title` that of the note that it leads to.
    """
    names = (title or written, without_md(written.rpartition("/")[2])) if linked else (written,)
    return tuple(dict.fromkeys(fold(name.strip()) for name in names))


def wanted_type(given: str) -> str:
    """The name that a `--type` asks for. It may be copied from a note, brackets and all."""
    link = sole_link(given, 1)
    return type_names(link.name, linked=True)[-1] if link else type_names(given)[0]


def _as_fact(link: Link, node: Node | None) -> Fact:
    return Fact(link.name, link.line, node, link.start, link.end)


class NoteFacts:
    """Each part is worked out when it is asked for. `note.position` gives any fact's line and column."""

    def __init__(self, note: Note, schema: Schema):
        self.note = note = note if schema.published is None else without_asides(note)
        self.schema = schema
        self.path = note.path
        self.is_template = schema.obsidian.is_template(note.path)
        self.is_inert = self.is_template or passes_over(schema.profile, note.path)
        """Whether it has no type, typed edge or finding, whatever it writes."""
        self.matched: dict[str, int] = {}
        """The node types that it has other than by `kg.type`, each with the line that gives it."""
        self.node_types: tuple[str, ...] = ()
        """Those and its `kg.type`, less any that is a parent of another. None unless the ontology has a schema."""
        self.declared = _NO_FIELDS
        """The fields that the ontology declares for it."""
        if schema.ontology.has_schema and not self.is_inert:
            written = self._kg_string("type")
            own = written and schema.type_of_class.get(type_iri(written.text))
            self.matched = {name: line for name, line in schema.matcher.types(note).items() if name != own}
            self.node_types = schema.narrowest((own, *self.matched) if own else tuple(self.matched))
            self.declared = schema.fields(self.node_types)
        self.context = schema.context_of(note) if schema.contexts and not self.is_inert else None

    def linked(self) -> LinkedNote | None:
        """The note as JSON-LD, if it has a context."""
        return LinkedNote(self.note, self.context, self.schema.is_identifier) if self.context else None

    def identity(self) -> Identity:
        known = self.note.identity()
        if self.schema.published is not None:
            known = known._replace(withheld=known.unreadable or self.schema.withholds(self.note))
        if self.is_template:  # its id, if it has one, is for the notes made from it
            return Identity(None, known.title, known.aliases, False, False, None, withheld=known.withheld)
        if self.is_inert:
            return known._replace(graph_note=False, uses_kg=False, imported="", gives_way=True)
        if linked := self.linked():
            known = known._replace(declared=linked.declared[0])
        if not self.schema.ontology.has_schema:
            return known
        values = ((key, plain_value(text)) for key in self.schema.referenced for text in self._values_by(key))
        return known._replace(types=self.node_types, values=tuple(dict.fromkeys(values)))

    def _values_by(self, key: str) -> list[str]:
        if key == "kg.id":
            return [self.id.text] if self.id else []
        items = (item.value for _, item in self.note.field_items(self.schema.referenced[key].__contains__))
        return [text for text in items if isinstance(text, str)]

    @cached_property
    def keys(self) -> dict[str, tuple[int, bool]]:
        """Those that have a value, each with its first line and whether that is inline."""
        inline = {field.key: (field.line, True) for field in reversed(self.note.inline_fields())}
        filled = (
            (key, node) for key, node in self.note.frontmatter.items() if node.value and not node.is_blank
        )
        return inline | {key: (node.line, False) for key, node in filled}

    def lacks(self, key: str) -> bool:
        """Whether the key is free: not written, even with no value."""
        return key not in self.keys and not re.search(
            rf"(?m)^[\"']?{re.escape(key)}[\"']? *:", self.note.yaml_text
        )

    @property
    def near_misses(self) -> list[NearMiss]:
        fields, keys = self.declared, self.keys
        undeclared = (key for key in keys if fields.by_key and key not in fields.by_key)
        return [
            NearMiss(key, near[0], keys[key][0], near[1] and self.lacks(near[0]), keys[key][1])
            for key in undeclared
            if (near := fields.near(key, keys))
        ]

    def _kg_string(self, key: str) -> Fact | None:
        node = self.note.kg.get(key)
        return stripped(node, node and node.string)

    @property
    def id(self) -> Fact | None:
        return self._kg_string("id")

    @property
    def title(self) -> Fact:
        """Its `title`, or else its file's name."""
        node = self.note.frontmatter.get("title")
        line = node.line if node else 1
        return self.note.written_title() or Fact(self.note.name, line, Node("", line, start=(line, 0)))

    @property
    def aliases(self) -> list[Fact]:
        return self.note.aliases()

    @property
    def tags(self) -> list[Fact]:
        return self.note.tags()

    @property
    def status(self) -> Fact | None:
        return self._kg_string("status")

    @property
    def successor(self) -> Fact | None:
        """The id of the note that replaces it."""
        return self._kg_string("deprecated_by")

    @property
    def deprecation(self) -> Fact | None:
        """What says that the note is deprecated, if anything does."""
        status = self.status
        return status if status and status.text == "deprecated" else self.successor

    @property
    def types(self) -> list[NoteType]:
        """Those that it writes, and then the other node types that it has, with their parents."""
        if self.is_inert:
            return []
        found = self._written_types()
        written = {type_names(kind.name.text, kind.linked)[-1] for kind in found}
        for name in self.schema.ontology.with_supertypes(*self.node_types):
            if fold(name) not in written:
                line = self.matched.get(name, 1)
                found.append(NoteType(Fact(name, line, Node("", line, start=(line, 0))), False))
        return found

    def _written_types(self) -> list[NoteType]:
        """Its `kg.type`, or else each value of the type field, in the frontmatter or inline."""
        declared = self.note.kg.get("type")
        if name := stripped(declared, declared and declared.value):
            return [NoteType(name, False)]
        found, key = [], self.schema.type_field
        node = None if key in OWN_KEYS else self.note.frontmatter.get(key)
        for item in node.items() if node else ():
            if isinstance(item.value, str) and (link := sole_link(item.value, item.line)):
                found.append(NoteType(_as_fact(link, item), True))
            elif name := stripped(item, item.value):
                found.append(NoteType(name, False))
        for field in self.note.inline_fields():
            if field.key == key and field.links and only_links(field.value):
                found += [NoteType(_as_fact(link, None), True) for link in field.links]
            elif field.key == key:
                found += (NoteType(Fact(str(n.value), n.line, None, at), False) for n, at in field.items())
        return found

    def field(self, key: str) -> list[Fact]:
        """Every scalar under a frontmatter key, however deep. Inline fields are in `note.body.fields`."""
        node = self.note.frontmatter.get(key)
        return [Fact(str(item.value), item.line, item) for item in node.scalars()] if node else []

    @property
    def links(self) -> list[Fact]:
        """The target of every link, those of the edges included."""
        nodes = self.note.frontmatter.values()
        values = (item for node in nodes for item in node.scalars() if "[" in item.value)
        return [
            *(_as_fact(link, item) for item in values for link in find_links(str(item.value), item.line)),
            *(_as_fact(link, None) for link in self.note.body.links),
        ]

    def closing_links(self, label: str) -> list[Link]:
        """Those on or under a last line such as `Topics:`, unless a heading follows it."""
        text, line = self.note.text, re.compile(rf"^[*_]*{re.escape(label)}[*_]*:", re.I | re.M)
        if not line.search(text) or not (found := list(line.finditer(masked := mask(text)))):
            return []
        start = found[-1].end()
        block = re.match(r".*(?:\n[ \t]*(?:[-*+] .*|\[.*)?$)*", masked[start:], re.M)
        end = start + (block.end() if block else 0)
        if re.search(r"^#{1,6} ", masked[end:], re.M):
            return []
        return find_links(text[start:end], 1 + text.count("\n", 0, start))

    @property
    def edges(self) -> list[Edge]:
        """Those that have a type and a link, in the order written. A link `by` a value is only in the graph."""
        if self.is_inert:
            return []
        found: list[Edge] = []
        for key, node in self.note.frontmatter.items():
            if key == "relationships" and isinstance(node.value, list):
                found += (edge for item in node.value for edge in self.entry_edges(item))
            elif edge_type := self.edge_type_of(key):
                found += (edge for item in node.items() for edge in self.value_edges(edge_type, item))
        for field in self.note.inline_fields():
            found += self.inline_edges(field)
        return [edge for edge in found if edge.type and edge.link]

    def entry_edges(self, item: Node) -> list[Edge]:
        """Of one entry of `relationships`: an object gives one, and shorthand one for each link."""
        if isinstance(entry := item.value, dict):
            kind, target = entry.get("type"), entry.get("target")
            link = (
                first_wikilink(target.value, target.line)
                if target and isinstance(target.value, str)
                else None
            )
            written = str(kind.data()).strip() if kind else ""
            edge_type = self.schema.edge_type(written)
            return [Edge(RELATIONSHIP, edge_type, written, link, item.line, entry, target)]
        name, links = parse_shorthand(item.string or "", item.line)
        if not name:
            return []
        return [Edge(SHORTHAND, self.schema.edge_type(name), name, at, item.line, {}, item) for at in links]

    def is_governed(self, key: str) -> bool:
        """Whether the ontology lists the values that this field may have in a note of this type."""
        kind, governed = self.note.kg.get("type"), self.schema.governed
        if kind is not None and (kind.string, key) in governed:
            return not self.is_inert
        return bool(self.matched) and any((name, key) in governed for name in self.matched)

    def edge_named_by(self, key: str) -> str | None:
        """The edge type that a key stands for, unless its rule gives it a kind other than link."""
        field = self.declared.by_key.get(key)
        if self.is_inert or (field and field.rule.kind not in ("link", "")):
            return None
        return self.schema.edge_keys.get(field_key(field.rule.name if field else key))

    def edge_type_of(self, key: str) -> str | None:
        """The type of the edges that links under this frontmatter key make."""
        edge_type = self.edge_named_by(key)
        if not edge_type or self.is_governed(key):
            return None
        title_is_not_text = key == "title" and not isinstance(self.note.frontmatter[key].value, str)
        return edge_type if key not in OWN_KEYS or title_is_not_text else None

    def value_edges(self, edge_type: str, item: Node) -> list[Edge]:
        """Of one value under such a key. It gives none unless it is nothing but links."""
        links = only_links(item.value, item.line) if isinstance(item.value, str) else []
        return [Edge(FIELD, edge_type, edge_type, link, link.line, {}, item) for link in links]

    def inline_edges(self, field: InlineField) -> list[Edge]:
        edge_type = self.edge_named_by(field.key)
        if not (edge_type and field.links and only_links(field.value)):
            return []
        return [Edge(FIELD, edge_type, edge_type, link, link.line, {}, None) for link in field.links]
