"""Each link of a note, with where it stands and where it leads."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.references import all_edges, target_of
from kg2rdf.core.notes.links import BARE, Link, find_links
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Fact, Note
from kg2rdf.editing.link_splices import name_splice
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot

ID_KEYS = (("relationships", "target_id"), ("kg", "deprecated_by"))
"""Those whose value is another note's id."""


class PlacedLink(NamedTuple):
    link: Link
    """Its start and end are offsets in the whole text."""
    path: str | None
    """The note or attachment that it leads to."""
    slot: Slot | None = None
    is_commented: bool = False

    @property
    def span(self) -> Span:
        return Span(self.link.start, self.link.end)

    def name_span(self, text: str) -> Span:
        try:
            return self.span if self.link.form == BARE else Span(*name_splice(text, self.link, "")[:2])
        except UnsafeEdit:  # a reference, whose name is in its definition
            return self.span


def _bare(text: str, line: int, span: tuple[int, int]) -> Link:
    return Link(text, "", line, *span, False, form=BARE)


def _in_slot(document: Document, slot: Slot) -> Iterator[Link]:
    """With the names that the value has once its escapes are read, at the places that they have before."""
    start, line = slot.span.start, document.lines.number(slot.span.start)
    written, read = find_links(document.text[slice(*slot.span)], line), find_links(slot.text, line)
    for place, link in zip(written, read if len(read) == len(written) else written, strict=True):
        yield link._replace(start=start + place.start, end=start + place.end)


def _folded(document: Document, note: Note, found: list[PlacedLink]) -> list[Link]:
    """Those that YAML has folded over two lines, so that no one slot has them."""
    links, placed = [], Counter(one.link.name for one in found)
    for item in (item for node in note.frontmatter.values() for item in node.scalars() if "[" in item.value):
        for link in find_links(str(item.value), item.line):
            placed[link.name] -= 1
            if placed[link.name] < 0 and link.wiki:
                line, column = note.position(Fact(link.name, link.line, item, link.start, link.end))
                start = document.lines.line(line).start + column - 1
                links.append(link._replace(start=start, end=max(start, note.text.find("]]", start) + 2)))
    return links


def _by_value(document: Document, facts: NoteFacts, names: Names) -> Iterator[PlacedLink]:
    for edge, reference in all_edges(facts) if facts.declared.by_key else ():
        if edge.link and edge.link.form == BARE:
            value = re.compile(rf"(?<![\w-]){re.escape(edge.link.name)}(?![\w:-])")
            if found := value.search(document.text, document.lines.line(edge.line).start):
                link = _bare(found[0], document.lines.number(found.start()), found.span())
                path = target_of(names, document.path, edge, reference)
                yield PlacedLink(link, path, document.frontmatter.at(found.start()))


def placed_links(document: Document, facts: NoteFacts, names: Names) -> list[PlacedLink]:
    """In order. A value that the schema takes for a link is one, and so is an id that names a note."""

    def target(link: Link, note_id: str = "") -> str | None:
        found = names.resolve_with_id(link.name, document.path, note_id)
        return found.path or (names.file(link.name, document.path) if found.attachment else None)

    note, front, found = facts.note, document.frontmatter, list(_by_value(document, facts, names))
    for slot in (slot for slot in front.slots if note.span):
        if slot.keys in ID_KEYS:
            link = _bare(slot.text, document.lines.number(slot.span.start), slot.span)
            found.append(PlacedLink(link, next(iter(names.with_id(slot.text)), None), slot))
        elif "[" in slot.text:
            note_id = front.beside(slot, "target_id") if slot.keys == ("relationships", "target") else ""
            found += (PlacedLink(link, target(link, note_id), slot) for link in _in_slot(document, slot))
    found += (PlacedLink(link, target(link)) for link in _folded(document, note, found))
    for link in note.body.links:
        moved = link._replace(start=note.body_start + link.start, end=note.body_start + link.end)
        found.append(PlacedLink(moved, target(link), None, link in note.body.commented))
    return sorted(found, key=lambda placed: placed.span)


def link_at(links: list[PlacedLink], offset: int) -> PlacedLink | None:
    """Of two that touch or nest there, the one that starts later."""
    return next((placed for placed in reversed(links) if placed.span.holds(offset)), None)
