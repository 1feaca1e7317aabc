"""What is being typed at the cursor, and what may be offered for it."""

import re
from typing import NamedTuple

from kg2rdf.core.notes.mask import BLANK, mask
from kg2rdf.editing.splices import Splice
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.expectations import Choice, Keys
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.quoting import written_into
from kg2rdf.lsp.slots import Frontmatter, Slot

MOST_OFFERS = 50
_MARK = "\ue000"
_INLINE_FIELD = re.compile(r"([^\s\[\]():*>-][^\[\]():*]{0,80}?)\**::[ \t]*")


class Offer(NamedTuple):
    choice: Choice
    splice: Splice
    kind: str
    """The name of a CompletionItemKind."""


class Cursor:
    def __init__(self, document: Document, offset: int):
        self.document, self.offset, self.text = document, offset, document.text
        # With a character typed there, an empty place is a key or a value like any other.
        marked = self.text[:offset] + _MARK + self.text[offset:]
        line = document.lines.line(document.lines.number(offset))
        on_fence = self.text[slice(*line)].rstrip() == "---"
        self.frontmatter = front = Frontmatter("" if on_fence else marked)
        self.slot: Slot | None = None
        self._marked_slot = slot = front.at(offset) if offset < front.span.end else None
        if slot and _MARK in slot.text:
            self.slot = slot._replace(span=Span(slot.span.start, slot.span.end - 1))
        self.reach = self.slot.span if self.slot else line
        self.before, self.after = self.text[self.reach.start : offset], self.text[offset : self.reach.end]
        self.in_body = offset >= front.span.end and not on_fence
        if self.in_body:
            self.in_body = mask(marked[front.span.end :])[offset - front.span.end] != BLANK

    @property
    def inline_field(self) -> re.Match[str] | None:
        """The `key::` before it in the body."""
        fields = _INLINE_FIELD.finditer(self.before) if self.in_body and "::" in self.before else ()
        return next(reversed(list(fields)), None)

    @property
    def keys(self) -> Keys:
        """Those that lead to it."""
        if self.slot:
            return self.slot.keys
        return (field[1].strip(),) if (field := self.inline_field) else ()

    def beside(self, key: str) -> str:
        return self.frontmatter.beside(self.slot, key) if self.slot else ""

    def others(self, keys: Keys, is_key: bool = False) -> list[Slot]:
        """The keys or the values under `keys`, less the one being typed."""
        slots = (slot for slot in self.frontmatter.slots if slot is not self._marked_slot)
        return [slot for slot in slots if slot.keys == keys and slot.is_key == is_key]

    def put(self, typed: int, new: str, replaced: int = 0) -> Splice:
        """`new` in place of so many characters before the cursor, and so many after."""
        span = Span(self.offset - typed, self.offset + replaced)
        return written_into(self.text, self.slot, span, new)
