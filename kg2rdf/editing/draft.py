"""One note being edited: what it is to mean, and the bytes that were checked to mean that."""

import bisect
import re
from collections.abc import Callable
from functools import cached_property

from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines
from kg2rdf.base.yamlevents import compose
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.note import Flaw, Note, frontmatter_span, parse_text
from kg2rdf.editing.placeholders import hide_placeholders, show_placeholders
from kg2rdf.editing.reconcile import SHARED, reconcile
from kg2rdf.editing.splices import Splice, UnsafeEdit, apply, as_written
from kg2rdf.editing.values import Fields, copied, data_of
from kg2rdf.session.writer import Change, recode

_DIFFERS = "The edit would not read back as it was meant. Make the change by hand."


def _shifted(splices: list[Splice], by: int) -> list[Splice]:
    return [Splice(start + by, end + by, text) for start, end, text in splices]


def _flaws(note: Note, kind: str) -> list[Flaw]:
    return [flaw for flaw in note.flaws if flaw.kind == kind]


class NoteDraft:
    """Change `fields` in place, or call `edit_body`. Then ask for the `change`."""

    def __init__(self, path: str, data: bytes, limits: Limits):
        self.path = path
        self.data = data
        self.quote_links = False
        """Set it to have every unquoted link quoted."""
        self._limits = limits
        self._written = decode(data).text
        self.text = unix_lines(self._written)
        # `note` parses the frontmatter, which most drafts of a rename or a render never need.
        self._parts = parts = Note(path, self.text, frontmatter_span(self.text))
        self.yaml_text, self.body_text = parts.yaml_text, parts.body_text
        self._body_splices: list[Splice] = []

    @cached_property
    def note(self) -> Note:
        """The note as it was."""
        return parse_text(self.path, self.text, self._limits)

    @cached_property
    def _old(self) -> Fields:
        return self._fields_of(self.note)

    def _fields_of(self, note: Note) -> Fields:
        return data_of(Node(note.frontmatter, 1))  # type: ignore[no-any-return]

    @cached_property
    def fields(self) -> Fields:
        return copied(self._old)  # type: ignore[no-any-return]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def line_of(self, position: int) -> int:
        """The file's line at this position in the body."""
        return bisect.bisect_left(self._line_ends, self._parts.body_start + position) + 1

    @property
    def unreadable(self) -> Flaw | None:
        """Why the frontmatter cannot be edited, if it cannot."""
        if not self._parts.span and self.text.partition("\n")[0].rstrip() in ("---", "+++"):
            return Flaw("unreadable", "its frontmatter is not closed with ---, or is not YAML", 1)
        if not self._parts.span and "\0" in self.text:
            return Flaw("unreadable", "it is not text", 1)
        return next(iter(_flaws(self.note, "unreadable")), None)

    def edit_body(self, splices: list[Splice], as_meant: Callable[[str], bool]) -> None:
        """Splice `body_text`, if the result passes `as_meant`. Each call's splices are on the text as it was."""
        if splices and not as_meant(apply(self.body_text, splices)):
            raise UnsafeEdit(_DIFFERS)
        self._body_splices += splices

    def _head_splices(self) -> list[Splice]:
        quote = self.quote_links and bool(_flaws(self.note, "unquotedLink"))
        if "fields" not in vars(self) or (self.fields == self._old and not quote):
            return []
        if flaw := self.unreadable:
            raise UnsafeEdit(f"Line {flaw.line}: {flaw.text}.")
        found = reconcile(self.note.yaml_text, self._old, self.fields, quote)
        if self._parts.span:
            splices = _shifted(found, self._parts.span[0])
        else:
            splices = [Splice(0, 0, f"---\n{apply('', found)}---\n")]
        head = apply(self.note.text[: self._parts.body_start], splices)
        again = parse_text(self.path, head, self._limits)
        if (
            not again.span
            or again.body_text
            or len(_flaws(again, "duplicateKey")) > len(_flaws(self.note, "duplicateKey"))
            or _flaws(again, "unreadable")
            or self._fields_of(again) != copied(self.fields)
            or (quote and _flaws(again, "unquotedLink"))
        ):
            raise UnsafeEdit(SHARED if "&" in self.yaml_text and "*" in self.yaml_text else _DIFFERS)
        return splices

    def change(self) -> Change | None:
        """What to write, or None if nothing differs. Raises UnsafeEdit or Refused."""
        splices = self._head_splices() + _shifted(self._body_splices, self._parts.body_start)
        if not splices:
            return None
        written = apply(self._written, placed := as_written(self._written, splices))
        if written == self._written:
            return None
        if "\r" in written and unix_lines(written) != apply(self.text, splices):
            raise UnsafeEdit("Its line ends are too mixed to edit. Save it with one kind.")
        change = recode(self.path, self.data, written, placed)
        if len(change.after) > self._limits.note_bytes:
            raise UnsafeEdit(f"It would grow past limits.note_bytes, {self._limits.note_bytes:,}.")
        return change


class LiteralDraft(NoteDraft):
    """For edits of what is written rather than of what it means, which must reach templates too.

    A key with no value is in `fields`, as an empty string. Frontmatter that only placeholders make
    invalid is read with stand-ins for them.
    """

    _hidden = False

    @cached_property
    def note(self) -> Note:
        note = parse_text(self.path, self.text, self._limits)
        if note.span and _flaws(note, "unreadable"):
            text = apply(self.text, [Splice(*note.span[:2], hide_placeholders(self.yaml_text))])
            if not _flaws(filled := parse_text(self.path, text, self._limits), "unreadable"):
                self._hidden = True
                return filled
        return note

    def _fields_of(self, note: Note) -> Fields:
        if _flaws(note, "unreadable"):
            return {}
        root = compose(note.yaml_text, 2, self._limits, keep_nulls=True).root
        return data_of(root) if root and isinstance(root.value, dict) else {}

    def _head_splices(self) -> list[Splice]:
        splices = super()._head_splices()
        return [Splice(a, b, show_placeholders(text)) for a, b, text in splices] if self._hidden else splices
