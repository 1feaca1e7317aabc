"""Writes text into a place in frontmatter so that YAML reads it back as it is."""

import re

from kg2rdf.editing.splices import Splice
from kg2rdf.editing.yamltext import can_be_plain, quoted
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import BLOCK, Slot

_ONE_WORD = re.compile(r"(?!(?i:null)$)-?\w[\w.-]*").fullmatch
"""A number, a date or a boolean, which quotes would make text."""


def written_into(text: str, slot: Slot | None, span: Span, new: str) -> Splice:
    """Puts `new` at `span`, which is in `slot` or else in the body."""
    if slot is None or slot.quote == BLOCK:
        return Splice(*span, new)
    if slot.quote:
        closing = slot.quote * (not slot.is_closed and span.end == slot.span.end)
        return Splice(*span, quoted(new, slot.quote)[1:-1] + closing)
    whole = text[slot.span.start : span.start] + new + text[span.end : slot.span.end]
    if can_be_plain(whole, slot.in_flow) or _ONE_WORD(whole):
        return Splice(*span, new)
    return Splice(*slot.span, quoted(whole, '"'))
