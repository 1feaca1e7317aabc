"""Maps one note's facts to its statements."""

from collections.abc import Iterable

from kg2rdf.base.terms import OWL, SKOS, XSD, A, field_iri, literal, type_iri
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.bulk import Bulk
from kg2rdf.core.mapping.declared import DeclaredFields
from kg2rdf.core.mapping.edges import Edges
from kg2rdf.core.mapping.facts import Edge, NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.linked import linked_statements
from kg2rdf.core.mapping.linked_note import LinkedNote
from kg2rdf.core.mapping.references import inline_items
from kg2rdf.core.mapping.statements import LABEL, Statements, as_written, integer, kg
from kg2rdf.core.notes.body import InlineField, anchor_key
from kg2rdf.core.notes.links import Link, only_links, sole_link
from kg2rdf.core.notes.names import USES_KG_KEY, id_key, iri_key
from kg2rdf.core.notes.note import ALIAS_KEYS, GRAPH_KEYS, TAG_KEYS

_ALT_LABEL = f"<{SKOS}altLabel>"
_DEPRECATED = f"<{OWL}deprecated>"
_TRUE = f'"true"^^<{XSD}boolean>'
VALIDITY = {"valid_from": kg.validFrom, "valid_until": kg.validUntil}
_KG_DATES = {"superseded_at": kg.supersededAt, **VALIDITY}
_KG_KEYS = {"id": kg.id, "type": kg.type, "status": kg.status, **_KG_DATES}
KG_PROPERTIES = {**_KG_KEYS, "deprecated_by": kg.deprecatedBy}
"""Of the keys of the kg block that have one. Any other is a field of the block."""
LINK_TERMS = {kg.linksTo, kg.attaches, kg.Mention, kg.mention, kg.mentions, kg.anchor, kg.hasAnchor}
LINK_TERMS |= {kg.missingAttachment, kg.linkByLabel}
"""What a body's plain links and headings give. Its tags and inline fields give more."""
EDGE_TERMS = {kg.Edge, kg.fieldEdge, kg.source, kg.key}
"""A job that reads none of these has no use for the kg:Edge of a field."""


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
        elif key in _KG_DATES and text != "":
            out.when(out.note, _KG_DATES[key], value)
            out.mentions_in(value)
        elif text != "" and (key == "status" or not value.is_nothing):
            out.verbatim(out.note, _KG_KEYS[key], value)
            if key == "type" and text:
                out.add((out.note, A, f"<{type_iri(text)}>", value.line))
    if out.wants(_DEPRECATED) and (deprecation := out.facts.deprecation):
        out.add((out.note, _DEPRECATED, _TRUE, deprecation.line))
    if others:
        out.field(out.note, "kg", Node(others, node.line))


def _field_edges(out: Statements, edges: Edges, key: str, stated: Iterable[Edge]) -> None:
    """Each link is a value of the field, and an edge too."""
    for edge in stated:
        assert edge.link
        out.add((out.note, f"<{field_iri(key)}>", out.link(edge.link)[0], edge.line))
        out.add((edges.add(edge), kg.key, literal(key), edge.line))


def _declared_names(out: Statements, declared: DeclaredFields) -> None:
    """Tags and aliases have properties of their own, and are fields too where a rule names them."""
    facts = out.facts
    for keys, found in ((TAG_KEYS, facts.note.frontmatter_tags), (ALIAS_KEYS, facts.note.aliases)):
        for key in (key for key in keys if key in facts.declared.by_key):
            items = [Node(fact.text, fact.line) for fact in found()]
            declared.add(out.note, key, facts.declared.by_key[key], items, inline=True)


def _frontmatter(out: Statements, edges: Edges, declared: DeclaredFields) -> None:
    facts, note, fields = out.facts, out.facts.note, out.facts.declared
    has_rules = fields.closed or fields.by_key
    for key, node in note.frontmatter.items():
        if node.is_blank:
            continue
        field = fields.by_key.get(key)
        if has_rules and not field and node.value:
            declared.undeclared(out.note, fields, key, node.line, lambda: facts.keys)
        if key in GRAPH_KEYS:
            if facts.is_inert:
                out.field(out.note, key, node)
            elif key == "kg":
                _kg_block(out, node)
            elif key == "relationships":
                edges.relationships(node)
            if field:
                declared.add(out.note, key, field, node.items(), inline=True)
        elif (
            key in TAG_KEYS
            or key in ALIAS_KEYS
            or (key == "title" and not field and isinstance(node.value, str))
        ):
            for item in node.items():
                if not isinstance(item.value, str):
                    out.field(out.note, key, item)
                elif "[" in item.value:
                    out.mentions_in(item)
        elif facts.is_governed(key):
            # Obsidian writes a list of one, which only the kg format takes for a fault.
            is_single = facts.matched and isinstance(node.value, list) and len(node.value) < 2
            for value in node.items() if is_single else [node]:
                out.verbatim(out.note, f"<{field_iri(key)}>", value)
        elif field:
            declared.add(out.note, key, field, node.items())
        elif edge_type := facts.edge_type_of(key):
            for item in node.items():
                if stated := facts.value_edges(edge_type, item):
                    _field_edges(out, edges, key, stated)
                else:
                    out.field(out.note, key, item)
        else:
            out.field(out.note, key, node)
        if key in VALIDITY and not facts.is_inert and not all(item.is_blank for item in node.scalars()):
            out.when(out.note, VALIDITY[key], node, field.rule.format if field else "")
    if has_rules:
        _declared_names(out, declared)
    related = note.frontmatter.get("related")
    if related and (related.value == [] or not related.is_nothing) and not facts.is_inert:
        edges.related(related)


def _inline_field(out: Statements, edges: Edges, declared: DeclaredFields, inline: InlineField) -> bool:
    """Whether its links are edges."""
    facts, key, fields = out.facts, inline.key, out.facts.declared
    stated, predicate = facts.inline_edges(inline), f"<{field_iri(key)}>"
    just_links = inline.links and only_links(inline.value)
    if facts.is_governed(key) and not just_links:  # a vocabulary's values are text
        out.add((out.note, predicate, as_written(Node(inline.value, inline.line, True)), inline.line))
        return False
    if field := fields.by_key.get(key):
        declared.add(out.note, key, field, inline_items(field.rule, inline), inline=True)
        return bool(stated)
    if fields.closed or fields.by_key:
        declared.undeclared(out.note, fields, key, inline.line, lambda: facts.keys)
    if stated:
        _field_edges(out, edges, key, stated)
    elif just_links:
        for link in inline.links:
            out.add((out.note, predicate, out.link(link)[0], link.line))
    else:
        for item, _ in inline.items():
            if inline.links and (one := sole_link(str(item.value), item.line)):
                out.add((out.note, predicate, out.link(one)[0], item.line))
            elif not item.is_blank:
                out.add((out.note, predicate, out.reader(key)(item), item.line))
    return bool(stated)


def _body(out: Statements, edges: Edges, declared: DeclaredFields) -> None:
    body = out.facts.note.body
    typed_links: set[Link] = set()
    for field in body.fields:
        if _inline_field(out, edges, declared, field):
            typed_links.update(field.links)
    for link in body.links:
        if link not in typed_links:
            out.mention(link)
    for _, heading, line in body.headings:
        out.add((out.note, kg.hasAnchor, literal(anchor_key(heading)), line))
    for block, line in body.block_ids:
        out.add((out.note, kg.hasAnchor, literal(anchor_key("^" + block)), line))


def _classes(out: Statements) -> None:
    facts, add, me = out.facts, out.add, out.note
    if facts.is_template:
        add((me, A, kg.Template, 1))
    elif facts.schema.ontology.fields and not facts.is_inert:
        add((me, A, kg.ContentNote, 1))
    if facts.schema.obsidian.excluded and facts.schema.obsidian.is_excluded(facts.path):
        add((me, A, kg.ExcludedNote, 1))
    for name, line in facts.matched.items():
        add((me, A, f"<{type_iri(name)}>", line))
        if name in facts.node_types:
            add((me, kg.matchedType, literal(name), line))
            for outside in facts.schema.mapped_classes(name):
                add((me, A, outside, line))


def _linked(out: Statements, note: LinkedNote) -> None:
    declared, line = note.declared
    if declared:
        iri = out.iris.absolute(declared)
        out.lookups.update(map(iri_key, (declared, iri, "/" + iri.removeprefix(out.iris.base))))
        for other in [path for path in out.iris.declaring[iri][:2] if path != out.path][:1]:
            out.add((out.note, kg.sharedIri, literal(f"{other} has {iri} too"), line))
    elif iri := out.iris.names.notes[out.path].imported:
        out.lookups.add(iri_key(iri))
        for other in [path for path in out.iris.importing[iri][:2] if path != out.path][:1]:
            line = note.note.frontmatter["iri"].line
            out.add((out.note, kg.sharedIri, literal(f"{other} has {iri} too"), line))
    out.linked = linked_statements(out, note)
    out.shared += out.linked
    for fault, line in dict.fromkeys(note.values.faults):
        out.add((out.note, kg.notJsonLd, literal(fault), line))


def _graph_format(out: Statements, edges: Edges, uses_kg: bool) -> None:
    """Mark a graph note that may break KG100 or KG200 to KG202, unless `related` is an ordinary property to it."""
    front = out.facts.note.frontmatter
    if "kg" in front and not front["kg"].is_blank and not edges.has_faulty_related:
        return
    if not uses_kg:
        out.lookups.add(USES_KG_KEY)
    if uses_kg or (out.iris.names.uses_kg and not out.facts.matched):
        out.add((out.note, kg.inGraphFormat, _TRUE, 1))


def map_note(
    facts: NoteFacts, iris: Iris, describe_edges: bool = True, bulk: Bulk | None = None
) -> Statements:
    """Without `describe_edges`, a declared link gives its triples and no kg:Edge, which saves most of its cost."""
    out, note = Statements(facts, iris, bulk.scope if bulk else None), facts.note
    add, me = out.add, out.note
    identity = iris.names.notes[note.path]
    out.lookups.update(id_key(value) for value in (identity.id, identity.claimed_id) if value)
    add((me, A, kg.Note, 1))
    if identity.graph_note:
        add((me, A, kg.GraphNote, 1))
    add((me, kg.path, literal(note.path), 1))
    if out.wants(LABEL):
        title = facts.title
        add((me, LABEL, literal(title.text), title.line))
    for alias in facts.aliases if out.wants(_ALT_LABEL) else ():
        add((me, _ALT_LABEL, literal(alias.text), alias.line))
    for tag in facts.tags:
        add((me, kg.tag, literal(tag.text.lower()), tag.line))
    _classes(out)
    if identity.gives_way and facts.id and note.path in iris.names.with_id(facts.id.text):
        add((me, kg.id, literal(facts.id.text), facts.id.line))
    for flaw in () if facts.is_inert else note.flaws:
        add((me, getattr(kg, flaw.kind), literal(flaw.text), flaw.line))
    edges = Edges(out, None if facts.context else bulk)  # a context reads `entries` again
    declared = DeclaredFields(out, edges, describe_edges)
    _frontmatter(out, edges, declared)
    if identity.graph_note:
        _graph_format(out, edges, identity.uses_kg)
    _body(out, edges, declared)
    if out.as_linked:
        _linked(out, out.as_linked)
    return out
