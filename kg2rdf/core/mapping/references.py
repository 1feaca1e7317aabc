"""Every typed edge of a note, with those of its link fields that are more than a list of links.

The edge list and search read these, since the graph keeps no value as it was written.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import FIELD, Edge, NoteFacts
from kg2rdf.core.notes.links import Link, only_links, split_outside_links
from kg2rdf.core.notes.names import Names, plain_value
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, field_key


class Reference(NamedTuple):
    """A link by value: to the note that has `value` under `key`, and is of one of `types` if any is."""

    key: str
    value: str
    types: Sequence[str]


def _items(facts: NoteFacts) -> Iterator[tuple[FieldRule, Node]]:
    """The values of declared fields in which `facts.edges` finds nothing."""
    declared = facts.declared.by_key
    for key, node in facts.note.frontmatter.items():
        if key in declared and not facts.is_governed(key):
            edge_type = facts.edge_type_of(key)
            rest = (item for item in node.items() if not (edge_type and facts.value_edges(edge_type, item)))
            yield from ((declared[key].rule, item) for item in rest)
    for inline in facts.note.inline_fields():
        if inline.key in declared and not facts.inline_edges(inline):
            yield from ((declared[inline.key].rule, item) for item, _ in inline.items())


def _further_edges(facts: NoteFacts) -> Iterator[tuple[Edge, Reference | None]]:
    for rule, item in _items(facts):
        kind = facts.schema.edge_keys.get(field_key(rule.name))
        if not kind or rule.kind not in ("link", "") or not isinstance(item.value, str):
            continue
        parts = split_outside_links(item.value, rule.split) if rule.split else [item.value]
        for text in map(str.strip, parts):
            links, reference = only_links(text, item.line), None
            blank = Node(text, item.line, True).is_blank if rule.split else item.is_blank
            if not links and rule.by and text and not blank:
                links = [Link(text, "", item.line, 0, len(text), False)]
                if rule.by != BY_NAME:
                    types = facts.schema.ontology.with_subtypes(*(rule.to or facts.node_types))
                    reference = Reference(rule.by, plain_value(text), tuple(types))
            yield from ((Edge(FIELD, kind, kind, link, link.line, {}, item), reference) for link in links)


def all_edges(facts: NoteFacts) -> list[tuple[Edge, Reference | None]]:
    """In the order written. An edge with no reference goes by its link's name."""
    named: list[tuple[Edge, Reference | None]] = [(edge, None) for edge in facts.edges]
    further = list(_further_edges(facts)) if facts.declared.by_key else []
    return sorted(named + further, key=lambda pair: pair[0].line) if further else named


def target_of(names: Names, source: str, edge: Edge, reference: Reference | None) -> str | None:
    """The path of the note that one of them leads to."""
    return (names.with_value(*reference) if reference else names.resolve(edge.target.text, source)).path
