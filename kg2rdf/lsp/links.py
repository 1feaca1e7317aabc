"""Each link of a note, with where it stands and where it leads."""

import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.references import links_in
from kg2rdf.core.notes.links import BARE, DEFINITION, Link, find_links
from kg2rdf.core.notes.names import Names, Target
from kg2rdf.core.notes.note import Fact, Note
from kg2rdf.editing.link_splices import body_links, name_splice
from kg2rdf.editing.query_blocks import INLINE, dataview_operands, query_blocks
from kg2rdf.editing.splices import UnsafeEdit
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.positions import Span
from kg2rdf.lsp.slots import Slot
from kg2rdf.lsp.written import Keys, Written, rule_for, written_in

ID_KEYS = (("relationships", "target_id"), ("kg", "deprecated_by"))
"""Those whose value is another note's id."""


class PlacedLink(NamedTuple):
    link: Link
    """Its start and end are offsets in the whole text."""
    path: str | None
    """The note or attachment that it leads to."""
    candidates: Sequence[str] = ()
    """The notes that it could mean, if those are several."""
    slot: Slot | None = None
    is_commented: bool = False
    keys: Keys = ()
    """Those that lead to the value that holds it, if one does."""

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


def _in_body(note: Note, link: Link) -> Link:
    return link._replace(start=note.body_start + link.start, end=note.body_start + link.end)


def _placed(link: Link, target: Target, slot: Slot | None = None) -> PlacedLink:
    return PlacedLink(link, target.path, target.candidates, slot)


def _target(names: Names, link: Link, source: str, note_id: str = "") -> Target:
    found = names.resolve_with_id(link.name, source, note_id)
    return (
        found._replace(path=names.file(link.name, source)) if found.attachment and not found.path else found
    )


def _without_brackets(
    document: Document, facts: NoteFacts, names: Names, values: list[Written]
) -> Iterator[PlacedLink]:
    """Ids, the names under `related`, and the values of a field with `by`."""
    for one in values:
        link = _bare(one.text.strip(), document.lines.number(one.span.start), one.span)
        if one.keys in ID_KEYS:
            paths = names.with_id(link.name)
            yield PlacedLink(link, next(iter(paths), None), paths[1:] and paths, one.slot)
        elif one.keys == ("related",) and one.slot and one.slot.is_item and "[" not in one.text:
            yield _placed(link, names.resolve(link.name, document.path), one.slot)
        elif (rule := rule_for(facts.declared, one.keys)) and rule.by:
            for found, by in links_in(facts, rule, Node(one.text, link.line)):
                if found.form == BARE:
                    target = names.with_value(*by) if by else names.resolve(link.name, document.path)
                    yield _placed(link, target, one.slot)


def _keys_at(values: list[Written], offset: int) -> Keys:
    before = bisect.bisect(values, offset, key=lambda value: value.span.start)
    return values[before - 1].keys if before and offset < values[before - 1].span.end else ()


def placed_links(document: Document, facts: NoteFacts, names: Names) -> list[PlacedLink]:
    """Those that the graph has, in order."""
    note, front, source = facts.note, document.frontmatter, document.path
    values = [one for one in written_in(document, facts) if one.text.strip() and not one.is_key]
    found = list(_without_brackets(document, facts, names, values))
    for slot in (slot for slot in front.slots if note.span and "[" in slot.text and slot.keys not in ID_KEYS):
        note_id = front.beside(slot, "target_id") if slot.keys == ("relationships", "target") else ""
        found += (
            _placed(one, _target(names, one, source, note_id), slot) for one in _in_slot(document, slot)
        )
    found += (_placed(link, _target(names, link, source)) for link in _folded(document, note, found))
    for link in note.body.links:
        placed = _placed(_in_body(note, link), _target(names, link, source))
        found.append(placed._replace(is_commented=link in note.body.commented))
    return sorted(
        (one._replace(keys=_keys_at(values, one.span.start)) for one in found), key=lambda placed: placed.span
    )


def definitions(note: Note) -> list[Link]:
    """Each `[label]: Note.md`, used or not."""
    return [_in_body(note, link) for link in body_links(note.body_text) if link.form == DEFINITION]


def _in_queries(note: Note) -> Iterator[Link]:
    for block in query_blocks(note.body_text):
        for one in dataview_operands(block.text) if block.language in ("dataview", INLINE) else ():
            if one.kind == "link":
                start, end = block.span(one.start, one.end)
                yield _in_body(note, _bare(one.name, 0, (start, end))._replace(anchor=one.anchor))


def every_link(document: Document, facts: NoteFacts, names: Names) -> list[PlacedLink]:
    """With those that `rename` rewrites besides: definitions, and the links in Dataview's queries."""
    further = (*definitions(facts.note), *_in_queries(facts.note))
    found = {
        Span(link.start, link.end): _placed(link, _target(names, link, document.path)) for link in further
    }
    found |= {one.span: one for one in placed_links(document, facts, names)}
    return sorted(found.values(), key=lambda placed: placed.span)


def link_at(links: list[PlacedLink], offset: int) -> PlacedLink | None:
    """Of two that touch or nest there, the one that starts later."""
    return next((placed for placed in reversed(links) if placed.span.holds(offset)), None)
