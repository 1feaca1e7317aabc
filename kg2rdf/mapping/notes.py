"""Maps one note to its statements."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kg2rdf.base.terms import OWL, SKOS, XSD, A, field_iri, literal, type_iri
from kg2rdf.base.yamltree import Node
from kg2rdf.mapping.edges import Edges
from kg2rdf.mapping.iris import Iris
from kg2rdf.mapping.statements import LABEL, Mapped, Statements, as_written, integer, is_blank, kg
from kg2rdf.ontology.model import Ontology
from kg2rdf.vault.body import anchor_key
from kg2rdf.vault.links import Link, find_links
from kg2rdf.vault.names import id_key
from kg2rdf.vault.note import ALIAS_KEYS, TAG_KEYS, Note

_ALT_LABEL = f"<{SKOS}altLabel>"
_DEPRECATED = f"<{OWL}deprecated>"
_TRUE = f'"true"^^<{XSD}boolean>'
_VALIDITY = {"valid_from": kg.validFrom, "valid_until": kg.validUntil}
_KG_KEYS = {"id": kg.id, "type": kg.type, "status": kg.status, "superseded_at": kg.supersededAt, **_VALIDITY}
LINK_TERMS = {kg.linksTo, kg.attaches, kg.Mention, kg.mention, kg.mentions, kg.anchor, kg.hasAnchor}
"""What a body's plain links and headings give. Its tags and inline fields give more."""
_SEPARATORS = re.compile(r"[\s,;!\[\]\"']*(?:and\s+)?").fullmatch


@dataclass(frozen=True)
class Schema:
    """What the mapping needs to know of the ontology and the settings."""

    canonical: Mapping[str, str]
    edge_keys: Mapping[str, str]
    """The edge type of each field key that makes one, by `field_key`."""
    governed: frozenset[tuple[str, str]]
    """Each node type and field that has a vocabulary."""


def field_key(key: str) -> str:
    """`Part of` and `part-of` are the key `part_of`."""
    return key.lower().replace(" ", "_").replace("-", "_")


def schema_of(ontology: Ontology, edge_keys: Mapping[str, str]) -> Schema:
    canonical = ontology.canonical
    own = {field_key(key): canonical[edge] for key, edge in edge_keys.items()}
    governed = (
        (kind, v.field) for v in ontology.vocabularies for kind in ontology.with_subtypes(v.node_type)
    )
    return Schema(canonical, canonical | own, frozenset(governed))


def only_links(text: str, line: int = 1) -> list[Link]:
    """The links, if `text` is nothing but a list of them."""
    links = find_links(text, line)
    bounds = [0, *(edge for link in links for edge in (link.start, link.end)), len(text)]
    gaps = (text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return links if links and all(map(_SEPARATORS, gaps)) else []


def _kg_block(out: Statements, node: Node) -> None:
    if not isinstance(node.value, dict):
        out.verbatim(out.note, kg.malformedKg, node)
        return
    out.add((out.note, kg.kgLine, integer(node.line), node.line))
    others = {}
    for key, value in node.value.items():
        text = value.string
        if text and text != text.strip():
            value = Node(text := text.strip(), value.line)
        if key == "deprecated_by":
            out.verbatim(out.note, kg.deprecatedBy, value)
            if text:
                out.mapped.lookups.add(id_key(text))
                for path in (out.iris.names.with_id(text) or out.iris.names.claiming(text))[:1]:
                    out.add((out.note, kg.successor, f"<{out.iris.of(path)}>", value.line))
        elif key not in _KG_KEYS:
            others[key] = value
        elif text != "":
            out.verbatim(out.note, _KG_KEYS[key], value)
            if key == "type" and text:
                out.add((out.note, A, f"<{type_iri(text)}>", value.line))
        if text and (key == "deprecated_by" or (key, text) == ("status", "deprecated")):
            out.add((out.note, _DEPRECATED, _TRUE, value.line))
    out.field(out.note, "kg", Node(others, node.line))


def _linking_field(
    out: Statements, edges: Edges, key: str, edge_type: str | None, links: Sequence[Link]
) -> None:
    """A field whose value is links: each is a value, and under an edge's name an edge too."""
    for link in links:
        out.add((out.note, f"<{field_iri(key)}>", out.link(link)[0], link.line))
        if edge_type:
            edge = edges.add(kg.fieldEdge, edge_type, link, link.line, {})
            out.add((edge, kg.key, literal(key), link.line))


def _frontmatter(out: Statements, edges: Edges, note: Note, schema: Schema) -> None:
    kind = note.kg["type"].string if "type" in note.kg else None
    for key, node in note.frontmatter.items():
        if key == "related" or is_blank(node):
            continue
        if key == "kg":
            _kg_block(out, node)
        elif key == "relationships":
            edges.relationships(node)
        elif key in TAG_KEYS or key in ALIAS_KEYS or (key == "title" and isinstance(node.value, str)):
            for item in node.items():
                if not isinstance(item.value, str):
                    out.field(out.note, key, item)
                elif "[" in item.value:
                    out.mentions_in(item)
        elif (kind, key) in schema.governed:
            out.verbatim(out.note, f"<{field_iri(key)}>", node)
        elif edge_type := schema.edge_keys.get(field_key(key)):
            for item in node.items():
                if isinstance(item.value, str) and (links := only_links(item.value, item.line)):
                    _linking_field(out, edges, key, edge_type, links)
                else:
                    out.field(out.note, key, item)
        else:
            out.field(out.note, key, node)
            if key in _VALIDITY:
                out.add((out.note, _VALIDITY[key], as_written(node), node.line))
    if "related" in note.frontmatter and not is_blank(note.frontmatter["related"]):
        edges.related(note.frontmatter["related"])


def _body(out: Statements, edges: Edges, note: Note, schema: Schema) -> None:
    body = note.body
    typed_links: set[Link] = set()
    for field in body.fields:
        if field.links and only_links(field.value):
            edge_type = schema.edge_keys.get(field_key(field.key))
            _linking_field(out, edges, field.key, edge_type, field.links)
            typed_links.update(field.links if edge_type else ())
        else:
            value = as_written(Node(field.value, field.line, True))
            out.add((out.note, f"<{field_iri(field.key)}>", value, field.line))
    for link in body.links:
        if link not in typed_links:
            out.mention(link)
    for _, heading, line in body.headings:
        out.add((out.note, kg.hasAnchor, literal(anchor_key(heading)), line))
    for block, line in body.block_ids:
        out.add((out.note, kg.hasAnchor, literal(anchor_key("^" + block)), line))


def map_note(note: Note, iris: Iris, schema: Schema) -> Mapped:
    out = Statements(note.path, iris)
    add, me = out.add, out.note
    identity = iris.names.notes[note.path]
    out.mapped.lookups.update(id_key(value) for value in (identity.id, identity.claimed_id) if value)
    add((me, A, kg.Note, 1))
    if identity.graph_note:
        add((me, A, kg.GraphNote, 1))
    add((me, kg.path, literal(note.path), 1))
    add(
        (me, LABEL, literal(note.title), note.frontmatter["title"].line if "title" in note.frontmatter else 1)
    )
    for alias, line in note.aliases():
        add((me, _ALT_LABEL, literal(alias), line))
    for tag, line in note.tags():
        add((me, kg.tag, literal(tag.lower()), line))
    for flaw in note.flaws:
        add((me, getattr(kg, flaw.kind), literal(flaw.text), flaw.line))
    edges = Edges(out, schema.canonical)
    _frontmatter(out, edges, note, schema)
    _body(out, edges, note, schema)
    return out.mapped
