"""Finds and renames the keys of a note, in its frontmatter and inline."""

import bisect
import re
from collections.abc import Iterator, Mapping
from typing import Any

from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.notes.body import parse_body
from kg2rdf.editing.draft import NoteDraft
from kg2rdf.editing.spans import layout_of
from kg2rdf.editing.splices import Splice, UnsafeEdit
from kg2rdf.editing.values import REMOVED, Fields, Rekeyed, as_items


def keys_in(value: Any, above: str = "") -> Iterator[tuple[str, Fields, str]]:
    """Every key however deep: its path, such as `contact.email`, the mapping that has it, and the key."""
    for mapping in as_items(value):
        for key, inner in list(mapping.items()) if isinstance(mapping, dict) else ():
            yield above + key, mapping, key
            yield from keys_in(inner, f"{above}{key}.")


def rename_key(fields: Fields, old: str, new: str) -> None:
    """Where both keys are there, one goes only if nothing is lost with it."""
    if new in fields and as_items(fields[old]) in ([], as_items(fields[new])):
        fields[old] = REMOVED
    elif as_items(fields.pop(new, None)):
        raise UnsafeEdit(f"It has both {old} and {new} as keys. Merge them by hand.")
    else:
        fields[Rekeyed(old, new)] = fields.pop(old)


def inline_keys(body: str) -> dict[int, str]:
    """By where each starts. The reader passes over a field with no value, so each is given one first."""
    filled = body.replace("::", "::x")
    fields = parse_body(filled).fields if "::" in body else []
    fillers = [match.end() for match in re.finditer("::x", filled)]
    return {field.start - bisect.bisect_right(fillers, field.start): field.key for field in fields}


def rename_inline_keys(draft: NoteDraft, new_keys: Mapping[int, str]) -> None:
    """`new_keys` has the new name of the key that starts at each place."""
    if not new_keys:
        return
    for key in new_keys.values():
        if inline_keys(f"{key}:: x") != {0: key}:
            raise UnsafeEdit(f'An inline field cannot be called "{key}". Choose another name.')
    keys = inline_keys(draft.body_text)
    meant = [new_keys.get(start, key) for start, key in keys.items()]
    splices = [Splice(start, start + len(keys.get(start, "")), key) for start, key in new_keys.items()]
    draft.edit_body(splices, lambda text: list(inline_keys(text).values()) == meant)


def repair_keys(draft: NoteDraft, facts: NoteFacts) -> list[str]:
    """Respell the keys that differ from a declared one only in case or separators. Gives those left."""
    misses = [miss for miss in facts.near_misses if miss.mendable]
    if not misses:
        return []
    root, inline = layout_of(draft.yaml_text).root, inline_keys(draft.body_text)
    written = [key.key for key in root.children[::2]] if root else []  # with those that have no value
    meant = {miss.key: miss.meant for miss in misses if miss.meant not in written}
    # Two spellings of one key may hold different values, and choosing between them is no repair.
    meant = {key: name for key, name in meant.items() if list(meant.values()).count(name) == 1}
    for key in (key for key in meant if key in draft.fields):
        rename_key(draft.fields, key, meant[key])
    rename_inline_keys(draft, {start: meant[key] for start, key in inline.items() if key in meant})
    return [miss.key for miss in misses if miss.key not in meant]
