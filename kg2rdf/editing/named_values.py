"""Rewrites the values that name a note without brackets, under a field with `by: file.name`."""

from collections.abc import Callable, Iterator
from typing import Any

from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.references import inline_items
from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.links import only_links, split_outside_links
from kg2rdf.core.notes.spelling import wikilink
from kg2rdf.core.ontology.model import BY_NAME, FieldRule
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply
from kg2rdf.editing.values import Fields, Patched, Typed, as_items

NewName = Callable[[str], str | None]
"""None for a name that stays."""


def declared_places(fields: Fields, declared: FieldSet) -> Iterator[tuple[FieldRule, Fields, str]]:
    """Each declared key however deep: its rule, the mapping that has it, and the key."""
    for key in filter(declared.by_key.__contains__, fields):
        yield declared.by_key[key].rule, fields, key
        for item in as_items(fields[key]):
            if isinstance(item, dict) and (inner := declared.by_key[key].inner):
                yield from declared_places(item, inner)


def _splices(text: str, rule: FieldRule, new_name: NewName, brackets: bool = False) -> list[Splice]:
    found, start = [], 0
    for part in split_outside_links(text, rule.split) if rule.split else [text]:
        if part.strip() and not only_links(part) and (name := new_name(part.strip())):
            # The field takes a link too, and a separator inside one does not split it.
            name = wikilink(name) if brackets or (rule.split and rule.split in name) else name
            found.append(Splice(start + len(part) - len(part.lstrip()), start + len(part.rstrip()), name))
        start += len(part) + len(rule.split)
    return found


def _item(item: Any, rule: FieldRule, new_name: NewName) -> Any:
    if isinstance(item, Patched):  # its links have their new names already
        return Patched(item.old, sorted([*item.splices, *_splices(item.old, rule, new_name)]))
    if not isinstance(item, str) or not (splices := _splices(item, rule, new_name)):
        return item
    return Typed(splices[0].text) if apply(item, splices) == splices[0].text else Patched(item, splices)


def _inline(body: str, declared: FieldSet) -> Iterator[tuple[FieldRule, str, int]]:
    """Each value, with where it starts."""
    for field in parse_body(body).fields:
        if field.key in declared.by_key and (rule := declared.by_key[field.key].rule).by == BY_NAME:
            starts = [start for _, start in field.items()]
            for node, start in zip(inline_items(rule, field), starts, strict=False):
                yield rule, str(node.value), start


def _rename_inline(draft: NoteDraft, declared: FieldSet, new_name: NewName) -> None:
    body = draft.body_text
    for brackets in (False, True):  # a bare name can undo a list, as in `Ann, 1984`
        splices, meant = [], []
        for rule, text, start in _inline(body, declared):
            found = _splices(text, rule, new_name, brackets)
            splices += [Splice(start + a, start + b, name) for a, b, name in found]
            meant.append(apply(text, found))
        if not splices or [text for _, text, _ in _inline(apply(body, splices), declared)] == meant:
            return draft.edit_body(splices, lambda _: True)
    lines = ", ".join(dict.fromkeys(str(draft.line_of(splice.start)) for splice in splices))
    raise UnsafeEdit(f"An inline field cannot hold the note's new name (line {lines}). Change it by hand.")


def rename_values(draft: NoteDraft, declared: FieldSet, new_name: NewName) -> None:
    for rule, mapping, key in declared_places(draft.fields, declared):
        if rule.by == BY_NAME:
            value = mapping[key]
            is_list = isinstance(value, list)
            items = [_item(item, rule, new_name) for item in (value if is_list else [value])]
            mapping[key] = items if is_list else items[0]
    if "::" in draft.body_text:
        _rename_inline(draft, declared, new_name)
