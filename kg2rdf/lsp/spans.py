"""Narrows a finding from its line to the text that it is about."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.grouping import grouped
from kg2rdf.base.paths import is_note
from kg2rdf.base.terms import field_iri, link_name_iri
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.notes import KG_PROPERTIES, VALIDITY
from kg2rdf.core.mapping.statements import kg
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.links import only_links
from kg2rdf.core.notes.names import name_key
from kg2rdf.core.notes.note import TAG_KEYS, name_of, parse_shorthand
from kg2rdf.core.validation.findings import Finding
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.links import ID_KEYS, PlacedLink, placed_links
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.lsp.written import Keys, Written, rule_for, written_in

_OF_KEYS = ("KG302", "KG502", "KG607", "KG608")
_OF_EDGES = ("KG330", "KG331", "KG401", "KG511")
_OF_DEAD_LINKS = ("KG330", "KG520", "KG522")
_OF_LINKS = (*_OF_EDGES, *_OF_DEAD_LINKS, "KG521", "KG523", "KG605")
_SHORTHAND, _TARGET = ("relationships",), ("relationships", "target")
_EDGE_TYPE = (_SHORTHAND, ("relationships", "type"))
_KEYS_OF: dict[str, tuple[Keys, ...]] = {
    "KG302": (("relationships",),),
    "KG305": (_TARGET,),
    "KG306": (("relationships", "confidence"),),
    "KG307": (("relationships", "status"),),
    "KG332": (("relationships", "target_id"),),
    **dict.fromkeys(("KG320", "KG321", "KG322", "KG323"), _EDGE_TYPE),
}
"""Where each finding about a relationship stands."""
_DATE_KEYS = ("start", "end", "superseded_at", *VALIDITY)


class Located(NamedTuple):
    finding: Finding
    span: Span
    is_exact: bool = False
    """Whether the span is surely the text at fault, so that a suggestion can take its place."""
    link: PlacedLink | None = None
    written: Written | None = None


def _alike(text: str) -> str:
    return fold(text.strip()).lstrip("#").replace("-", "_")


def _names_in(one: Written) -> Iterator[Written]:
    """All that a message may quote of it: itself, the type in shorthand, and the name in a link."""
    yield one
    if one.is_key or not one.is_verbatim:
        return
    if one.keys == _SHORTHAND and (parsed := parse_shorthand(one.text))[0]:
        for tag in re.finditer(rf"(?<!\S)#({re.escape(parsed[0])})(?![\w-])", one.text):
            if not any(link.start < tag.start() < link.end for link in parsed[1]):
                yield one.part(*tag.span(1))
                break
    for link in only_links(one.text):
        if link.wiki and one.text.startswith(link.name, link.start + 2):
            yield one.part(link.start + 2, link.start + 2 + len(link.name))


class _Locator:
    def __init__(self, workspace: Workspace, document: Document, findings: list[Finding]):
        self.workspace, self.document, self.text = workspace, document, document.text
        self._times, self._seen = Counter(findings), Counter[Finding]()
        self._places: dict[Finding, list[Located]] = {}

    @cached_property
    def _facts(self) -> NoteFacts:
        path = self.document.path
        return self.workspace.facts(path, self.text if is_note(path) else "")

    def _lines_of(self, span: Span, slot: Slot | None) -> set[int]:
        """A finding about a value names the line of its key, unless it is an item."""
        return set(map(self.document.lines.number, (span.start, (slot.key_start if slot else span.start))))

    @cached_property
    def _links(self) -> dict[tuple[int, str | None], list[PlacedLink]]:
        """By line and by each name that a message may give it, and all of a line's under None."""
        links = placed_links(self.document, self._facts, self.workspace.names)
        return grouped(
            ((line, name), one)
            for one in links
            if not one.is_commented and one.keys not in ID_KEYS
            for line in (self._lines_of(one.span, one.slot) if one.slot else [one.link.line])
            for name in {None, name_key(one.link.name), name_key(name_of(one.path or ""))}
        )

    @cached_property
    def _written(self) -> dict[int, list[Written]]:
        every = written_in(self.document, self._facts)
        return grouped((line, one) for one in every for line in self._lines_of(one.span, one.slot))

    def _is_under(self, finding: Finding, keys: Keys) -> bool:
        """Whether what stands under these keys can be what the finding is about."""
        code, rule = finding.code, rule_for(self._facts.declared, keys)
        if code in _KEYS_OF:
            return keys in _KEYS_OF[code]
        if code in _OF_EDGES:
            of_field = {
                "KG331": rule and rule.by,
                "KG511": len(keys) == 1 and self._facts.edge_named_by(keys[0]),
            }
            return bool(of_field.get(code)) or keys in (_SHORTHAND, _TARGET)
        if code in _OF_KEYS or not keys:
            return code in _OF_KEYS
        if code == "KG609":
            return rule.kind in ("date", "datetime") if rule else keys[-1] in _DATE_KEYS
        name = rule.name if rule else keys[-1]
        own = [f"<{field_iri(name)}>", f"<{link_name_iri(name)}>", kg.tag * (keys[0] in TAG_KEYS)]
        return not finding._about.isdisjoint([*own, keys[0] == "kg" and KG_PROPERTIES.get(name)])

    def _links_at_fault(self, finding: Finding, line: int) -> list[PlacedLink]:
        code, wanted = finding.code, finding._shown[:1] if finding.code == "KG521" else finding._shown
        names: list[str | None] = [*map(name_key, wanted)] or [None]
        named = {one.span: one for name in names for one in self._links.get((line, name), ())}
        found = [
            one
            for _, one in sorted(named.items())
            if not (one.path and code in _OF_DEAD_LINKS) and (one.candidates or code != "KG331")
        ]
        if code in (*_OF_EDGES, "KG605"):
            return [one for one in found if self._is_under(finding, one.keys)]
        if code == "KG520":  # a relationship's target has KG330 instead
            return [one for one in found if one.keys not in (_SHORTHAND, _TARGET)] or found
        if code == "KG523":
            return [one for one in found if self.workspace.names.is_label(one.link.name, finding.path)]
        return found

    def _in_links(self, finding: Finding, line: int) -> Iterator[Located]:
        for placed in self._links_at_fault(finding, line):
            anchor = placed.link.anchor.rpartition("#")[2]
            if finding.code != "KG521":
                is_exact = bool(finding._shown) or finding.code == "KG331"
                yield Located(finding, placed.name_span(self.text), is_exact, placed)
            elif anchor and anchor_key(anchor) in finding._shown[1:]:
                whole = "#" + placed.link.anchor
                at = self.text.find(whole, placed.name_span(self.text).end, placed.span.end)
                span = Span(at + len(whole) - len(anchor), at + len(whole))
                yield Located(finding, span if at >= 0 else placed.span, at >= 0, placed)

    def _quoted(self, finding: Finding, line: int) -> list[Written]:
        """The keys or values on the line that read as the message quotes them, or failing that nearly so."""
        names = [name for one in self._written.get(line, ()) for name in _names_in(one)]
        names = [one for one in names if one.is_key == (finding.code in _OF_KEYS)]
        own = [one for one in names if self._is_under(finding, one.keys)]
        for among in (own, names):
            for spell in (str.strip, _alike):
                wanted = set(map(spell, finding._shown))
                if found := [one for one in among if spell(one.text) in wanted]:
                    return found
        return []

    def _in_fields(self, finding: Finding, line: int) -> list[Located]:
        """The same text in two mappings may be at fault in only one, unless each has its finding."""
        found = self._quoted(finding, line)
        places = {(one.keys, one.slot and one.slot.mapping) for one in found}
        is_sure = len(places) == 1 or len(found) == self._times[finding]
        return [
            Located(finding, one.span, is_sure and self._is_under(finding, one.keys), None, one)
            for one in found
        ]

    def _roughly(self, finding: Finding, line: int) -> Located:
        """The one value that may be at fault, or the tab that indents the line, and otherwise all that is on it."""
        start, end = self.document.lines.line(line)
        values = [one for one in self._written.get(line, ()) if finding._shown and not one.is_key]
        values = [one for one in values if self._is_under(finding, one.keys)] or values
        text = self.text[start:end]
        indent = len(text) - len(text.lstrip())
        if finding.code == "KG002" and "\t" in text[:indent]:
            return Located(finding, Span(start + text.index("\t"), start + indent))
        if len(values) == 1 and values[0].text:
            return Located(finding, values[0].span)
        return Located(finding, Span(start + indent, start + max(indent, len(text.rstrip()))))

    def locate(self, finding: Finding) -> Located:
        line = finding.line or 1
        if finding not in self._places:
            in_links = list(self._in_links(finding, line)) if finding.code in _OF_LINKS else []
            self._places[finding] = in_links or self._in_fields(finding, line)
        if not (found := self._places[finding]):
            return self._roughly(finding, line)
        # Equal findings are about one slip made several times on a line. A value too many is the last one.
        self._seen[finding] += 1
        return found[-1] if finding.code == "KG604" else found[(self._seen[finding] - 1) % len(found)]


def locate_all(workspace: Workspace, document: Document, findings: list[Finding]) -> list[Located]:
    return list(map(_Locator(workspace, document, findings).locate, findings))
