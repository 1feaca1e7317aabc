"""Maps one note's facts to its statements."""

from collections.abc import Iterable

from kg2rdf.base.terms import OWL, SKOS, XSD, A, field_iri, literal, type_iri
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.edges import Edges
from kg2rdf.core.mapping.facts import Edge, NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.statements import LABEL, Statements, as_written, integer, kg
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.links import Link, only_links
from kg2rdf.core.notes.names import id_key
from kg2rdf.core.notes.note import ALIAS_KEYS, TAG_KEYS

_ALT_LABEL = f"<{SKOS}altLabel>"
_DEPRECATED = f"<{OWL}deprecated>"
_TRUE = f'"true"^^<{XSD}boolean>'
_VALIDITY = {"valid_from": kg.validFrom, "valid_until": kg.validUntil}
_KG_KEYS = {"id": kg.id, "type": kg.type, "status": kg.status, "superseded_at": kg.supersededAt, **_VALIDITY}
LINK_TERMS = {kg.linksTo, kg.attaches, kg.Mention, kg.mention, kg.mentions, kg.anchor, kg.hasAnchor}
"""What a body's plain links and headings give. Its tags and inline fields give more."""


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
                out.lookups.add(id_key(text))
                for path in (out.iris.names.with_id(text) or out.iris.names.claiming(text))[:1]:
                    out.add((out.note, kg.successor, f"<{out.iris.of(path)}>", value.line))
        elif key not in _KG_KEYS:
            others[key] = value
        elif text != "":
            out.verbatim(out.note, _KG_KEYS[key], value)
            if key == "type" and text:
                out.add((out.note, A, f"<{type_iri(text)}>", value.line))
    if deprecation := out.facts.deprecation:
        out.add((out.note, _DEPRECATED, _TRUE, deprecation.line))
    out.field(out.note, "kg", Node(others, node.line))


def _field_edges(out: Statements, edges: Edges, key: str, stated: Iterable[Edge]) -> None:
    """Each link is a value of the field, and an edge too."""
    for edge in stated:
        assert edge.link
        out.add((out.note, f"<{field_iri(key)}>", out.link(edge.link)[0], edge.line))
        out.add((edges.add(edge), kg.key, literal(key), edge.line))


def _frontmatter(out: Statements, edges: Edges) -> None:
    facts, note = out.facts, out.facts.note
    for key, node in note.frontmatter.items():
        if key == "related" or node.is_blank:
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
        elif facts.is_governed(key):
            out.verbatim(out.note, f"<{field_iri(key)}>", node)
        elif edge_type := facts.edge_type_of(key):
            for item in node.items():
                if stated := facts.value_edges(edge_type, item):
                    _field_edges(out, edges, key, stated)
                else:
                    out.field(out.note, key, item)
        else:
            out.field(out.note, key, node)
            if key in _VALIDITY:
                out.add((out.note, _VALIDITY[key], as_written(node), node.line))
    if "related" in note.frontmatter and not note.frontmatter["related"].is_blank:
        edges.related(note.frontmatter["related"])


def _body(out: Statements, edges: Edges) -> None:
    body = out.facts.note.body
    typed_links: set[Link] = set()
    for field in body.fields:
        if stated := out.facts.inline_edges(field):
            _field_edges(out, edges, field.key, stated)
            typed_links.update(field.links)
        elif field.links and only_links(field.value):
            for link in field.links:
                out.add((out.note, f"<{field_iri(field.key)}>", out.link(link)[0], link.line))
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


def map_note(facts: NoteFacts, iris: Iris) -> Statements:
    out, note = Statements(facts, iris), facts.note
    add, me = out.add, out.note
    identity = iris.names.notes[note.path]
    out.lookups.update(id_key(value) for value in (identity.id, identity.claimed_id) if value)
    add((me, A, kg.Note, 1))
    if identity.graph_note:
        add((me, A, kg.GraphNote, 1))
    add((me, kg.path, literal(note.path), 1))
    title = facts.title
    add((me, LABEL, literal(title.text), title.line))
    for alias in facts.aliases:
        add((me, _ALT_LABEL, literal(alias.text), alias.line))
    for tag in facts.tags:
        add((me, kg.tag, literal(tag.text.lower()), tag.line))
    for flaw in note.flaws:
        add((me, getattr(kg, flaw.kind), literal(flaw.text), flaw.line))
    edges = Edges(out)
    _frontmatter(out, edges)
    _body(out, edges)
    return out
