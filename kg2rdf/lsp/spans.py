"""Narrows a finding from its line to the text that it is about."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.paths import is_note
from kg2rdf.base.text import fold
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.names import name_key
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.validation.findings import Finding
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.links import PlacedLink, placed_links
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot
from kg2rdf.lsp.workspace import Workspace

_OF_KEYS = ("KG302", "KG502", "KG607", "KG608")
_OF_LINKS = ("KG330", "KG331", "KG401", "KG511", "KG520", "KG521", "KG522", "KG523", "KG605")
_OF_EDGE_TYPES = ("KG320", "KG321", "KG322", "KG323")


class Located(NamedTuple):
    finding: Finding
    span: Span
    is_exact: bool = False
    """Whether the span is the value that the message quotes, so that a suggestion can take its place."""
    link: PlacedLink | None = None


def _alike(text: str) -> str:
    return fold(text.strip()).replace("-", "_")


class _Locator:
    def __init__(self, workspace: Workspace, document: Document):
        self.workspace, self.document, self.text = workspace, document, document.text
        self._seen: Counter[Finding] = Counter()

    @cached_property
    def _links(self) -> dict[int, list[PlacedLink]]:
        document, by_line = self.document, dict[int, list[PlacedLink]]()
        facts = self.workspace.facts(document.path, self.text)
        for placed in placed_links(document, facts, self.workspace.names):
            for line in self._lines_of(placed.slot) if placed.slot else [placed.link.line]:
                by_line.setdefault(line, []).extend([placed] * (not placed.is_commented))
        return by_line

    def _lines_of(self, slot: Slot) -> set[int]:
        """A finding about a value names the line of its key, unless it is an item."""
        return {self.document.lines.number(start) for start in (slot.span.start, slot.key_start)}

    @cached_property
    def _slots(self) -> dict[int, list[Slot]]:
        by_line: dict[int, list[Slot]] = {}
        for slot in self.document.frontmatter.slots:
            for line in self._lines_of(slot):
                by_line.setdefault(line, []).append(slot)
        return by_line

    def _in_links(self, finding: Finding, line: int) -> Iterator[Located]:
        shown = finding._shown[:1] if finding.code == "KG521" else finding._shown
        wanted = set(map(name_key, shown))
        for placed in self._links.get(line, ()):
            link, path = placed.link, placed.path
            if wanted and wanted.isdisjoint(map(name_key, [link.name, *[name_of(path or "")] * bool(path)])):
                continue
            if finding.code == "KG331":
                if self.workspace.names.resolve(link.name, finding.path).candidates:
                    yield Located(finding, placed.name_span(self.text), True, placed)
            elif finding.code != "KG521":
                yield Located(finding, placed.name_span(self.text), bool(wanted), placed)
            elif link.anchor and anchor_key(link.anchor.rpartition("#")[2]) in finding._shown[1:]:
                at = self.text.find("#" + link.anchor, *placed.span) + 1
                yield Located(
                    finding, Span(at, at + len(link.anchor)) if at else placed.span, bool(at), placed
                )

    def _in_slots(self, finding: Finding, line: int) -> Iterator[Located]:
        wanted = {_alike(name) for name in finding._shown}
        # A key inside a mapping is named with the keys above it, and an edge type may be written as a key.
        for slot in sorted(self._slots.get(line, ()), key=lambda slot: slot.is_key):
            spellings = (slot.text, ".".join((*slot.keys, slot.text))) if slot.is_key else (slot.text,)
            if finding.code in _OF_EDGE_TYPES:
                spellings = (slot.text, slot.text.lstrip("#"))
            if (slot.is_key or finding.code not in _OF_KEYS) and not wanted.isdisjoint(
                map(_alike, spellings)
            ):
                yield Located(finding, slot.span, True)

    def _in_line(self, finding: Finding, line: int) -> Iterator[Located]:
        """As a word of shorthand, of an inline field or of a value with separators."""
        whole = self.document.lines.line(line)
        key = re.compile(r"(?:[^:\[]*+::?\s)?").match(self.text, *whole)
        start = whole.start if finding.code in _OF_KEYS or not key else key.end()
        for name in filter(str.strip, finding._shown):
            word = re.sub(r"\\-|_", "[-_]", re.escape(name))
            for found in re.compile(rf"(?<![\w-]){word}(?![\w-])", re.I).finditer(
                self.text, start, whole.end
            ):
                yield Located(finding, Span(*found.span()), True)

    def _roughly(self, finding: Finding, line: int) -> Located:
        """The line's one value, if a value is at fault, and otherwise all that is on the line."""
        start, end = self.document.lines.line(line)
        values = [slot for slot in self._slots.get(line, ()) if not slot.is_key] if finding._shown else []
        if len(values) == 1 and values[0].text:
            return Located(finding, values[0].span)
        written = self.text[start:end]
        indent = len(written) - len(written.lstrip())
        return Located(finding, Span(start + indent, start + max(indent, len(written.rstrip()))))

    def locate(self, finding: Finding) -> Located:
        line, found = finding.line or 1, list[Located]()
        if finding.code in _OF_LINKS and is_note(finding.path):
            found = list(self._in_links(finding, line))
        found = found or list(self._in_slots(finding, line)) or list(self._in_line(finding, line))
        if not found:
            return self._roughly(finding, line)
        # Equal findings are about one slip made several times on a line. A value too many is the last one.
        self._seen[finding] += 1
        return found[-1] if finding.code == "KG604" else found[(self._seen[finding] - 1) % len(found)]


def locate_all(workspace: Workspace, document: Document, findings: list[Finding]) -> list[Located]:
    return list(map(_Locator(workspace, document).locate, findings))
