"""What is being typed at the cursor, and what may be offered for it."""

import re
from typing import NamedTuple

from kg2rdf.base.text import fold
from kg2rdf.core.notes.mask import BLANK, mask
from kg2rdf.editing.query_blocks import INLINE, query_blocks
from kg2rdf.editing.splices import Splice
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.expectations import Choice
from kg2rdf.lsp.index import UNSPACED
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.quoting import written_into
from kg2rdf.lsp.slots import Frontmatter, Slot
from kg2rdf.lsp.written import Keys

MOST_OFFERS = 50
_MARK = "\ue000"
_INLINE_FIELD = re.compile(r"([^\s\[\]():*>-][^\[\]():*]{0,80}?)\**::[ \t]*")
_REST_OF_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f]|[-/.:'](?=\w))*")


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
            self.slot = slot._replace(
                span=Span(slot.span.start, slot.span.end - 1), text=slot.text.replace(_MARK, "")
            )
        # Before a quote, a bracket or a comment, a character would make all that follows part of one value.
        if self.slot and offset < self.slot.span.end:
            unmarked = document.frontmatter.at(offset)
            self.slot = self.slot if unmarked and unmarked.span == self.slot.span else None
        self.reach = self.slot.span if self.slot else line
        self.before, self.after = self.text[self.reach.start : offset], self.text[offset : self.reach.end]
        self.in_body = offset >= front.span.end and not on_fence
        if self.in_body:
            self.in_body = mask(marked[front.span.end :])[offset - front.span.end] != BLANK

    @property
    def in_query(self) -> bool:
        """Whether it is in one of Dataview's, where a link counts though it is code."""
        blocks = (one for one in query_blocks(self.text) if one.language in ("dataview", INLINE))
        return any(Span(*one.span(0, len(one.text))).holds(self.offset) for one in blocks if one.text)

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

    def rest_of(self, typed: str, name: str) -> int:
        """How much after the cursor belongs to what is typed: the rest of `name` if it stands there, or of a word."""
        is_there = fold(typed + self.after).startswith(fold(name))
        start = max(len(name) - len(typed), 0) if is_there else 0
        return _REST_OF_WORD.match(self.after, start).end()  # type: ignore[union-attr]

    def is_before_text(self, typed: str) -> bool:
        """Whether nothing is typed, and what follows is another's word, which an offer would replace or run into."""
        return not typed.strip() and bool(re.match(r"[^\s,\])]", self.after))

    def put(self, typed: int, new: str, replaced: int = 0) -> Splice:
        """`new` in place of so many characters before the cursor, and so many after."""
        span = Span(self.offset - typed, self.offset + replaced)
        return written_into(self.text, self.slot, span, new)
