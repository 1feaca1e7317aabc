"""A note's values as they are published. Everything that could name a withheld note passes through here."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from kg2rdf.base.paths import is_note
from kg2rdf.base.terms import DEFAULT_BASE, literal
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.mapping.statements import Statements
from kg2rdf.core.notes.body import find_body_links
from kg2rdf.core.notes.html import html_links
from kg2rdf.core.notes.links import REFERENCE, Link, find_links
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.publishing.iris import PublicIris, blank_label

UNWRITTEN = f"<{DEFAULT_BASE}missing/"
"""How the term of a note not yet written starts. It stays until every note has said how it spells the name."""
_ATTACHMENT, _BLANK = f"<{DEFAULT_BASE}file/", f"<{DEFAULT_BASE}blank/"
_SCHEME = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9+.-]{0,40}:(?=\S)")
_ADDRESS = re.compile(r"""[^\s<>"\\]{1,500}""")
_MAY_END = re.compile(r"""[,;')\]*`|]|[.:!?_~](?!_*[^\W_])|$""")
"""An address may hold these, and so may the prose or the Markdown after it."""
_OTHER_LINKS = (
    re.compile(r"""(?is)<a\s[^<>]*?href=["']?([^"'<>]+)[^<>]*+>(?:.{0,500}?</a>)?"""),
    re.compile(r"(?m)^ *\[[^\[\]\n]+\]: *<?((?<=<)[^<>\n]+|[^\s<>]+).*"),
    re.compile(r"""obsidian://[^\s"]{0,200}?[?&](?:file|filepath)=([^\s&"<>)]+)[^\s"<>)]*"""),
)
"""In HTML, as a reference's definition, and as Obsidian's own address. In a value, the graph takes none for a link."""
_ELEMENT = re.compile(r"(?is)<a\s[^<>]*+>(?:.{0,500}?</a>)?|<[a-z][^<>]*+>")
_BRACKETS = re.compile(r"\[[^\[\]]++\](?:\[[^\[\]]*+\])?(?![\](])")
_MAY_LINK = re.compile(r'[\[<:]|\.md"', re.IGNORECASE).search
_LABEL_ALONE = re.compile(r"!?\[[^\[\]]*\]\(<?…>?\)")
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

    def _gap(self, why: str) -> str:
        """What stands in a text for a link that is left out."""
        self._left_out(why)
        return "…"

    def _is_excluded(self, name: str) -> bool:
        excluded = self.iris.excluded
        return bool(name and excluded.notes and excluded.resolve(name, self.out.path).path)

    def _is_withheld(self, name: str) -> bool:
        """Of the note that a link leads to."""
        names = self.out.iris.names
        path = names.resolve(name, self.out.path).path
        return names.notes[path].withheld if path else self._is_excluded(name)

    def is_term(self, term: str) -> bool:
        """Whether a property or a datatype that the context gives may be published."""
        return term not in self.iris.withheld and not term.startswith("<urn:kg2rdf:")

    def may_name(self, name: str) -> bool:
        """Whether a key, a type or an edge type may be published. One can be written as a link."""
        return "[" not in name or self.text(name, as_written=True) == name

    def resource(self, term: str) -> str:
        """Nothing, if it may not be named."""
        if term == self.out.note:
            return self.note
        if term.startswith(UNWRITTEN):
            if self._is_excluded(unquote(term[len(UNWRITTEN) : -1])):
                return self._left_out("withheld")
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
        if self._is_withheld(link.name):
            return self._gap("withheld")
        if self._is_choice and not target.path:
            return self._gap("attachment" if target.attachment else "unwritten")
        if as_written:
            return whole
        if not link.wiki:
            label = _LABEL.match(whole)
            return self.text(label[1]) if label else ""
        return (
            whole[2:-2].partition("|")[2].strip() or without_md(link.name.rpartition("/")[2]) or link.anchor
        )

    def _other_link(self, found: re.Match[str]) -> str:
        to = found[1].strip()
        is_withheld = self.iris.is_withheld(f"<{to}>") or self._is_withheld(unquote(to.partition("#")[0]))
        return self._gap("withheld") if is_withheld else found[0]

    def _element(self, found: re.Match[str]) -> str:
        is_withheld = any(self._is_withheld(link.name) for link in html_links(found[0], found[0]))
        return self._gap("withheld") if is_withheld else found[0]

    @cached_property
    def _withheld_references(self) -> set[str]:
        """As written. An inline field can hold a reference-style link whose definition is elsewhere in the body."""
        note = self.out.facts.note
        body = note.body_text
        links = find_body_links(body, 1, mask(body)) if "]:" in body and note.inline_fields() else ()
        return {body[x.start : x.end] for x in links if x.form == REFERENCE and self._is_withheld(x.name)}

    def _reference(self, found: re.Match[str]) -> str:
        return self._gap("withheld") if found[0] in self._withheld_references else found[0]

    def _without_addresses(self, text: str) -> str:
        """Those of withheld notes."""
        pieces, done = [], 0
        for scheme in _SCHEME.finditer(text) if self.iris.private_addresses else ():
            if scheme.start() < done or not (address := _ADDRESS.match(text, scheme.start())):
                continue
            for end in [mark.start() for mark in _MAY_END.finditer(address[0])][::-1]:
                if (term := f"<{address[0][:end]}>") in self.iris.taken and term not in self.iris.withheld:
                    break
                if self.iris.is_withheld(term):
                    pieces += [text[done : scheme.start()], self._gap("withheld")]
                    done = scheme.start() + end
                    break
        return _LABEL_ALONE.sub("…", "".join(pieces) + text[done:]) if done else text

    def text(self, text: str, as_written: bool = False) -> str:
        """With each link as its reader sees it or, if `as_written`, with only those to withheld notes gone."""
        for pattern in _OTHER_LINKS:
            text = pattern.sub(self._other_link, text)
        text = _BRACKETS.sub(self._reference, _ELEMENT.sub(self._element, text))
        pieces, done = [], 0
        for link in find_links(text, masked=text):  # in a code span it would name the note just as well
            if link.start >= done:
                before, shown = text[done : link.start], self._shown(text, link, as_written)
                if as_written and shown != "…" and not link.wiki:  # its label may hold another
                    shown = "[" + self.text(shown[1:], True)
                pieces += [before if shown.startswith("[") else before.removesuffix("!"), shown]
                done = link.end
        return self._without_addresses("".join(pieces) + text[done:])

    def value(self, term: str, as_written: bool = False) -> str:
        if term[0] != '"':
            return self.resource(term)
        end = term.rindex('"') + 1
        if term.startswith("^^", end) and not self.is_term(term[end + 2 :]):
            return ""
        if not _MAY_LINK(term, 0, end):
            return term
        written = json.loads(term[:end], strict=False)
        if is_note(written) and self._is_withheld(written):
            return self._left_out("withheld")
        if (text := self.text(written, as_written)) == written:
            return term
        return "" if text == "…" else literal(text) + term[end:]
