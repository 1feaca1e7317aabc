"""A note without its comments and tasks, whose fields and tags are not meant for the public."""

import dataclasses
import re

from kg2rdf.base.text import fold
from kg2rdf.core.notes.body import may_have_tags_or_fields
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.note import Note

# As in Obsidian, a comment that is never closed runs to the end.
_ASIDE = re.compile(r"%%(?s:.*?)(?:%%|\Z)|^[ \t>]*+(?:[-*+]|\d++[.)])[ \t]++\[.\] (?:(?!%%).)*", re.MULTILINE)


def without_asides(note: Note) -> Note:
    """Every line keeps its number."""
    body = note.body_text
    if not (may_have_tags_or_fields(body) and _ASIDE.search(body)):
        return note
    pieces, done = [], 0
    for aside in _ASIDE.finditer(mask(body)):
        pieces += [body[done : aside.start()], "\n" * aside[0].count("\n")]
        done = aside.end()
    text = note.text[: note.body_start] + "".join(pieces) + body[done:]
    return dataclasses.replace(note, text=text, _body=None)


def as_chosen_by(note: Note) -> Note:
    """What decides whether it is published. No inline field can overrule `publish: false` in the frontmatter."""
    note, stated = without_asides(note), set(map(fold, note.frontmatter))
    fields = [field for field in note.inline_fields() if fold(field.key) not in stated]
    if len(fields) == len(note.inline_fields()):
        return note
    return dataclasses.replace(note, _body=dataclasses.replace(note.body, fields=fields))
