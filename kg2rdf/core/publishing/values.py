"""A note's values as they are published. Everything that could name a withheld note passes through here."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from kg2rdf.base.terms import DEFAULT_BASE, literal
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.mapping.statements import Statements
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.publishing.iris import PublicIris, blank_label

UNWRITTEN = f"<{DEFAULT_BASE}missing/"
"""How the term of a note not yet written starts. It stays until every note has said how it spells the name."""
_ATTACHMENT, _BLANK = f"<{DEFAULT_BASE}file/", f"<{DEFAULT_BASE}blank/"
_ADDRESS = re.compile(r"""\b(?:https?://|urn:)[^\s<>"]*[^\s<>".,;:!?')\]]""")
_LABEL = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(")


@dataclass
class Remarks:
    """What the notes' owner is to be told."""

    left_out: Counter[str] = field(default_factory=Counter)
    """Numbers of values: `withheld`, `unwritten` and `attachment` are links."""
    unnamed: set[str] = field(default_factory=set)
    """Keys, types and edges that have no public term."""
    undefined: set[str] = field(default_factory=set)
    """Nested keys that the context lacks."""
    faults: list[tuple[str, int, str]] = field(default_factory=list)
    """Path, line and message."""
    unwritten: dict[str, set[str]] = field(default_factory=dict)
    """The names of each note not yet written, by its term."""


class PublicValues:
    def __init__(self, out: Statements, iris: PublicIris, remarks: Remarks):
        """`out` was mapped with the default base."""
        self.out, self.iris, self.remarks = out, iris, remarks
        self.note = iris.terms[out.path]
        self._is_choice = bool(out.facts.schema.published)
        self._stem = blank_label(self.note)
        self._blanks: dict[str, str] = {}

    def blank(self, name: str) -> str:
        return self._blanks.setdefault(name, f"{self._stem}n{len(self._blanks) + 1}")

    def _left_out(self, why: str) -> str:
        self.remarks.left_out[why] += 1
        return ""

    def resource(self, term: str) -> str:
        """Nothing, if it may not be named."""
        if term == self.out.note:
            return self.note
        if term.startswith(UNWRITTEN):
            # Where notes are chosen, one that is not written was not. It may be a withheld one, misspelt.
            return self._left_out("unwritten") if self._is_choice else term
        if term.startswith(_ATTACHMENT):
            return self._left_out("attachment")
        if term.startswith(_BLANK):
            return blank_label(term)
        if is_part(term[1:-1], DEFAULT_BASE):
            return self.blank(term)
        if path := self.out.iris.path(term[1:-1]):
            is_withheld = self.out.iris.names.notes[path].withheld
            return self._left_out("withheld") if is_withheld else self.iris.terms[path]
        if self.iris.is_withheld(term):
            return self._left_out("withheld")
        return "" if term.startswith("<urn:kg2rdf:") else term

    def _shown(self, text: str, link: Link, as_written: bool) -> str:
        target, whole = self.out.resolve(link.name, link.line)[1], text[link.start : link.end]
        if self.out.iris.names.notes[target.path].withheld if target.path else self._is_choice:
            return self._left_out("withheld" if target.path else "unwritten") or "…"
        if as_written:
            return whole
        if not link.wiki:
            label = _LABEL.match(whole)
            return self.text(label[1]) if label else ""
        return (
            whole[2:-2].partition("|")[2].strip() or without_md(link.name.rpartition("/")[2]) or link.anchor
        )

    def _address(self, found: re.Match[str]) -> str:
        return self._left_out("withheld") or "…" if self.iris.is_withheld(f"<{found[0]}>") else found[0]

    def text(self, text: str, as_written: bool = False) -> str:
        """With each link as its reader sees it or, if `as_written`, with only those to withheld notes gone."""
        pieces, done = [], 0
        for link in find_links(text, masked=text):  # in a code span it would name the note just as well
            if link.start >= done:
                before, shown = text[done : link.start], self._shown(text, link, as_written)
                if as_written and shown != "…" and not link.wiki:  # its label may hold another
                    shown = "[" + self.text(shown[1:], True)
                pieces += [before if shown.startswith("[") else before.removesuffix("!"), shown]
                done = link.end
        return _ADDRESS.sub(self._address, "".join(pieces) + text[done:])

    def value(self, term: str, as_written: bool = False) -> str:
        if term[0] != '"':
            return self.resource(term)
        end = term.rindex('"') + 1
        if "[" not in term and not (self.iris.withheld and ":" in term[:end]):
            return term
        text = self.text(written := json.loads(term[:end]), as_written)
        return "" if text == "…" != written else literal(text) + term[end:]
