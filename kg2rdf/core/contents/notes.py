"""Maps what a note holds: its sections, its tasks and other list items, and the facts of its file."""

import bisect
import datetime
import posixpath
import re
from collections.abc import Callable, Iterator
from operator import itemgetter

from kg2rdf.base import dates
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ITEM, XSD, A, literal, typed, xml_name
from kg2rdf.base.yamltree import Node
from kg2rdf.core.contents.files import term_for
from kg2rdf.core.contents.outline import ListItem, Outline
from kg2rdf.core.contents.signs import signed_fields
from kg2rdf.core.mapping.statements import Statement, Statements, as_field_value, integer, kg
from kg2rdf.core.notes.body import InlineField
from kg2rdf.core.notes.links import Link, only_links, sole_link
from kg2rdf.core.notes.mask import mask_value
from kg2rdf.core.notes.scan import Stamp

_DAY = re.compile(
    r"(?<![0-9])(?:([0-9]{4})[-_.]([0-9]{2})[-_.]([0-9]{2})|((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})(?:[0-9]{4}(?:[0-9]{2})?)?)"
    r"(?![0-9])"
)

Under = Callable[[str, int], Iterator[Statement]]
"""From a resource and its line, to the statement of its section, if it is in one."""


def _boolean(value: bool) -> str:
    return typed(str(value).lower(), f"{XSD}boolean")


def _of_the_file(mapped: Statements, outline: Outline, stamp: Stamp | None) -> Iterator[tuple[str, str]]:
    name = mapped.facts.note.name
    yield kg.name, literal(name)
    yield kg.folder, literal(posixpath.dirname(mapped.path))
    yield kg.words, integer(outline.words)
    written = ("-".join(filter(None, found.groups())) for found in _DAY.finditer(name))
    for day in [day for text in written for day in dates.days(text)][:1]:
        yield kg.day, typed(day, f"{XSD}date")
    if stamp:
        yield kg.size, integer(stamp[2])
        moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=stamp[1] // 10**9)
        yield kg.modified, typed(f"{moment.isoformat()}Z", f"{XSD}dateTime")


def _sections(mapped: Statements, outline: Outline, held: Callable[[int], list[str]]) -> Iterator[Statement]:
    for heading, level, line, *_ in outline.sections:
        *above, section = held(line)
        said = [(A, kg.Section), (kg.heading, literal(heading)), (kg.level, integer(level))]
        said += [(kg.startLine, integer(line)), *((kg.parentSection, outer) for outer in above[-1:])]
        yield mapped.note, kg.hasSection, section, line
        yield from ((section, predicate, value, line) for predicate, value in said)


class _Items:
    def __init__(self, mapped: Statements, under: Under):
        self._mapped, self._under, body = mapped, under, mapped.facts.note.body
        self._fields = grouped((field.line, field) for field in body.fields)
        self._tags = grouped((line, tag) for tag, line, _ in body.tags)
        self._links = grouped((link.line, link) for link in body.links)
        self._terms: dict[ListItem, str] = {}

    def _target(self, link: Link) -> str:
        return term_for(self._mapped.iris, link.name, self._mapped.path)

    def _values(self, field: InlineField) -> Iterator[str]:
        if field.links and only_links(field.value):
            yield from map(self._target, field.links)
            return
        for node, _ in field.items():
            if field.links and (link := sole_link(str(node.value))):
                yield self._target(link)
            elif not node.is_blank:
                yield self._mapped.reader(field.key)(node)

    def _marked(self, item: ListItem) -> Iterator[tuple[str, str, int]]:
        """Its tags and its fields."""
        for line, text in item.texts.items():
            yield from ((kg.itemTag, literal(tag.lower()), line) for tag in self._tags.get(line, ()))
            for field in self._fields.get(line, ()):
                for key in dict.fromkeys((field.key, field.key.lower())):  # Dataview answers to both
                    yield from ((f"<{ITEM}{xml_name(key)}>", value, line) for value in self._values(field))
            for key, value in signed_fields(mask_value(text)) if item.mark and not text.isascii() else ():
                read = (
                    literal(value) if key in ("id", "dependsOn") else as_field_value(Node(value, line, True))
                )
                yield f"<{ITEM}{key}>", read, line

    def statements(self, item: ListItem) -> Iterator[Statement]:
        """None for a plain item. Those around it must have come first."""
        if not ((marked := list(self._marked(item))) or item.mark):
            return
        term = self._terms[item] = f"{self._mapped.stem}item-{len(self._terms) + 1}>"
        said = [(kg.itemText, literal(item.text)), (kg.startLine, integer(item.line))]
        said += [(A, kg.Item)] * bool(marked)
        if item.mark:
            said += [(A, kg.Task), (kg.mark, literal(item.mark)), (kg.done, _boolean(item.mark in "xX"))]
        parent = item.parent
        while parent and parent not in self._terms:
            parent = parent.parent
        said += [(kg.parentItem, self._terms[parent])] if parent else []
        yield self._mapped.note, kg.hasItem, term, item.line
        yield from ((term, predicate, value, item.line) for predicate, value in said)
        yield from ((term, *one) for one in marked)
        links = (link for line in item.texts for link in self._links.get(line, ()))
        yield from ((term, kg.itemLink, self._target(link), link.line) for link in links)
        yield from self._under(term, item.line)


def map_contents(mapped: Statements, stamp: Stamp | None) -> list[Statement]:
    """To go with a note's own statements. `stamp` is that of its file, if it has one."""
    note = mapped.facts.note
    outline = Outline(note.body_text, note.body_line)
    changes = outline.sections_at()

    def held(line: int) -> list[str]:
        _, indexes = changes[bisect.bisect(changes, line, key=itemgetter(0)) - 1]
        return [f"{mapped.stem}section-{index + 1}>" for index in indexes]

    def under(subject: str, line: int) -> Iterator[Statement]:
        return ((subject, kg.under, section, line) for section in held(line)[-1:])

    items = _Items(mapped, under)
    return [
        *((mapped.note, *said, 1) for said in _of_the_file(mapped, outline, stamp)),
        *_sections(mapped, outline, held),
        *(statement for item in outline.items for statement in items.statements(item)),
        *(one for link, p, _, line in mapped.statements if p == kg.line for one in under(link, line)),
        *((mention, kg.embed, _boolean(True), line) for mention, line in mapped.embeds),
    ]
