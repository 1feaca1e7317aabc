"""The values and the links of a declared field, which `split` and `by` can make more than a list of links.

The mapping makes its triples from these. The edge list and search read them too, since the graph keeps no
value as it was written.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import FIELD, Edge, NoteFacts
from kg2rdf.core.notes.body import InlineField
from kg2rdf.core.notes.links import BARE, Link, only_links, split_outside_links
from kg2rdf.core.notes.names import Names, plain_value
from kg2rdf.core.ontology.model import BY_NAME, FieldRule


class Reference(NamedTuple):
    """A link by value: to the note that has `value` under `key`, and is of one of `types` if any is."""

    key: str
    value: str
    types: Sequence[str]


def inline_items(rule: FieldRule, inline: InlineField) -> list[Node]:
    """A row of links stays whole, and so does text that is not meant to be a list."""
    items, whole = [item for item, _ in inline.items()], [Node(inline.value, inline.line, True)]
    if rule.kind in ("link", "") and inline.links and only_links(inline.value):
        return whole
    return whole if rule.kind == "text" and not rule.many and len(items) > 1 else items


def pieces(rule: FieldRule, items: Iterable[Node]) -> Iterator[Node]:
    """The items, cut at the rule's `split`."""
    for item in items:
        if rule.split and isinstance(item.value, str):
            parts = split_outside_links(item.value, rule.split)
            yield from (Node(part.strip(), item.line, True) for part in parts)
        else:
            yield item


def links_in(facts: NoteFacts, rule: FieldRule, item: Node) -> list[tuple[Link, Reference | None]]:
    """Of one piece. A link with no reference goes by its name."""
    if rule.kind not in ("link", "") or not isinstance(text := item.value, str):
        return []
    if "[" in text and (links := only_links(text, item.line)):
        return [(link, None) for link in links]
    if not (rule.by and text.strip()):
        return []
    types = tuple(facts.schema.ontology.with_subtypes(*(rule.to or facts.node_types)))
    reference = None if rule.by == BY_NAME else Reference(rule.by, plain_value(text), types)
    return [(Link(text.strip(), "", item.line, 0, len(text), False, form=BARE), reference)]


def _further_edges(facts: NoteFacts) -> Iterator[tuple[Edge, Reference | None]]:
    """From the values of declared fields in which `facts.edges` finds nothing."""
    declared, values = facts.declared.by_key, []
    for key, node in facts.note.frontmatter.items():
        if key in declared and not facts.is_governed(key):
            kind = facts.edge_type_of(key)
            values.append(
                (key, [item for item in node.items() if not (kind and facts.value_edges(kind, item))])
            )
    for inline in facts.note.inline_fields():
        if inline.key in declared and not facts.inline_edges(inline):
            values.append((inline.key, inline_items(declared[inline.key].rule, inline)))
    for key, items in values:
        if kind := facts.edge_named_by(key):
            for item in pieces(rule := declared[key].rule, items):
                for link, reference in links_in(facts, rule, item):
                    yield Edge(FIELD, kind, kind, link, link.line, {}, item), reference


def all_edges(facts: NoteFacts) -> list[tuple[Edge, Reference | None]]:
    """In the order written. An edge with no reference goes by its link's name."""
    named: list[tuple[Edge, Reference | None]] = [(edge, None) for edge in facts.edges]
    further = list(_further_edges(facts)) if facts.declared.by_key else []
    return sorted(named + further, key=lambda pair: pair[0].line) if further else named


def target_of(names: Names, source: str, edge: Edge, reference: Reference | None) -> str | None:
    """The path of the note that one of them leads to."""
    if reference:
        return names.with_value(*reference).path
    return names.resolve_with_id(edge.target.text, source, edge.target_id).path
