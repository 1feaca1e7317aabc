"""Each key and value of a note, in its frontmatter or inline, with where it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.references import inline_items
from kg2rdf.core.notes.links import split_outside_links
from kg2rdf.core.notes.note import TAG_KEYS
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot

Keys = tuple[str, ...]


class Written(NamedTuple):
    span: Span
    text: str
    keys: Keys
    """Those that lead to it, as in a slot."""
    is_key: bool = False
    slot: Slot | None = None
    """None in the body."""

    def part(self, start: int, end: int) -> "Written":
        """Only for one that is written as it reads, with no escape."""
        span = Span(self.span.start + start, self.span.start + end)
        return self._replace(span=span, text=self.text[start:end])

    @property
    def is_verbatim(self) -> bool:
        return len(self.text) == self.span.end - self.span.start


def fields_under(declared: FieldSet, keys: Keys) -> FieldSet | None:
    fields: FieldSet | None = declared
    for key in keys:
        field = fields.by_key.get(key) if fields else None
        fields = field.inner if field else None
    return fields


def rule_for(declared: FieldSet, keys: Keys) -> FieldRule | None:
    fields = fields_under(declared, keys[:-1]) if keys else None
    return fields.by_key[keys[-1]].rule if fields and keys[-1] in fields.by_key else None


def _inline(facts: NoteFacts) -> Iterator[Written]:
    note = facts.note

    def placed(start: int, text: str) -> Span:
        return Span(note.body_start + start, note.body_start + start + len(text))

    for field in note.inline_fields():
        yield Written(placed(field.start, field.key), field.key, (), True)
        items, rule = field.items(), rule_for(facts.declared, (field.key,))
        is_whole = rule and len(inline_items(rule, field)) < len(items)
        for text, start in (
            [(field.value, field.value_start)]
            if is_whole
            else [(str(node.value), start) for node, start in items]
        ):
            if note.text.startswith(text, note.body_start + start):  # or it has an escape
                yield Written(placed(start, text), text, (field.key,))


def _pieces(value: Written, separator: str) -> Iterator[Written]:
    start = 0
    for piece in split_outside_links(value.text, separator):
        if piece.strip():
            yield value.part(start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        start += len(piece) + len(separator)


def _separator(facts: NoteFacts, value: Written) -> str:
    if (rule := rule_for(facts.declared, value.keys)) and rule.split:
        return rule.split
    if value.slot and len(value.keys) == 1 and value.keys[0] in TAG_KEYS:
        return "," if value.slot.is_item or "," in value.text or "[" in value.text else " "
    return ""


def written_in(document: Document, facts: NoteFacts) -> Iterator[Written]:
    """In order. A value that the schema splits, or one of several tags, gives its pieces."""
    # What has no colon yet is, in frontmatter that parses, the value of the key above it.
    in_front = (
        Written(slot.span, slot.text, slot.keys, slot.is_key and slot.is_closed, slot)
        for slot in document.frontmatter.slots
        if facts.note.span
    )
    for one in (*in_front, *_inline(facts)):
        separator = _separator(facts, one) if one.is_verbatim and not one.is_key else ""
        yield from _pieces(one, separator) if separator else [one]
