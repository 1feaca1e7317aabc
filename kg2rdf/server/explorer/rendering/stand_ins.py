"""Puts a stand-in for each piece of a body that the Markdown parser does not know, or might read otherwise.

Links, tags, math and comments are those of the note's record, so the page cannot disagree with the graph.
"""

import bisect
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.references import Reference, inline_items, links_in, pieces
from kg2rdf.core.notes.body import Body, parse_body
from kg2rdf.core.notes.links import BARE, DEFINITION, HTML, REFERENCE, Link
from kg2rdf.core.notes.mask import BLANK, RENDER_BEGIN, RENDER_END, comment_spans, mask, masked_spans
from kg2rdf.core.notes.strings import LineFinder
from kg2rdf.server.explorer.rendering.web import bare_addresses

Span = tuple[int, int]
# Unicode keeps these two for a program's own use. Between them stands a number.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STAND_IN = re.compile(f"{_OPEN}([0-9]{{1,7}}){_CLOSE}")
_UNUSABLE = re.compile(f"[{_OPEN}{_CLOSE}\x00\ud800-\udfff]")
_BULLET = r"(?:[-*+]|[0-9]{1,9}[.)])[ \t]++"
_TASK = re.compile(rf"^(?:[ \t>]*+{_BULLET})++(\[[^\n\x00]\])(?:[ \t]|$)", re.M)
_CALLOUT = re.compile(rf"^(?:[ \t]*+(?:{_BULLET})?>)++[ \t]*+(\[![^\[\]\n\x00]++\][+-]?)(?!\()", re.M)
_HIGHLIGHT = re.compile(r"(?<!=)==(?=[^\s=])(?:[^=\n]|=(?!=)|\n(?![ \t>]*+(?:\n|[-*+#|])))++(?<=\S)==")
_INLINE_FOOTNOTE = re.compile(r"\^\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\])++\](?!\()")
_HEADING_ID = re.compile(r"^[ >]*+#{1,6}[ \t].*?(\{#[^\s{}]++\})[ \t]*+$", re.M)
# Not `[//]: # (…)`, which is a way to write a comment.
_DEFINITION = re.compile(
    rf"^(?:[ \t>]++|{_BULLET})*+(\[[^\[\]\n^][^\[\]\n]*+\]):(?! *+(?:#\s|<>))(?=(.*))", re.M
)
_LABEL = re.compile(r"\[[^\[\]]++\]")
_NEAR = 200
_BEFORE_ADDRESS = re.compile(r"""(?:\]\(<?|\]: ?|<|=["']?)\Z(?<!==)""")


class Kind(Enum):
    HIDDEN = auto()
    PLAIN = auto()
    WIKILINK = auto()
    DESTINATION = auto()  # of a Markdown link or an HTML tag, whose label the parser reads
    WEB = auto()
    TAG = auto()
    MATH = auto()
    TASK = auto()
    CALLOUT = auto()
    HIGHLIGHT = auto()
    HIGHLIGHT_END = auto()
    FOOTNOTE = auto()
    FOOTNOTE_END = auto()


class StandIn(NamedTuple):
    start: int
    end: int
    kind: Kind
    link: Link | None = None
    spelling: str = "{}"
    """What the parser gets in its place."""
    reference: Reference | None = None

    def moved(self, by: int) -> "StandIn":
        return self._replace(start=self.start + by, end=self.end + by)


def labels_in(text: str) -> list[str]:
    """Each `[label]`, in the form in which a reference and its definition compare."""
    return [" ".join(label.casefold().replace(">", " ").split()) for label in _LABEL.findall(text)]


def _for_link(text: str, link: Link) -> StandIn:
    start, end = link.start, link.end
    if link.wiki:
        return StandIn(start - link.embed, end, Kind.WIKILINK, link)
    if link.form == DEFINITION:
        return StandIn(start, end, Kind.PLAIN, link)
    if link.form == HTML:
        return StandIn(start, end, Kind.DESTINATION, link)
    if link.form == REFERENCE:
        second = text.rfind("][", start, end)
        return StandIn(end - 1 if second < 0 else second, end, Kind.DESTINATION, link, "]({})")
    return StandIn(text.rindex("](", start, end) + 2, end - 1, Kind.DESTINATION, link)


def _recorded(text: str, masked: str, body: Body, first_line: int) -> Iterator[StandIn]:
    """Of two that overlap, the earlier counts."""
    yield from (StandIn(*span, Kind.HIDDEN) for span in comment_spans(masked))
    yield from (_for_link(text, link) for link in body.links)
    for start, end in masked_spans(text):
        if text.startswith(RENDER_BEGIN, start) and text.endswith(RENDER_END, start, end):
            # The links of a rendered answer are no part of the graph, but they are there to be followed.
            inner = start + len(RENDER_BEGIN)
            answer = text[inner : end - len(RENDER_END)].replace(RENDER_BEGIN, RENDER_BEGIN.upper())
            yield from (StandIn(start, inner, Kind.HIDDEN), StandIn(inner + len(answer), end, Kind.HIDDEN))
            yield from (
                found.moved(inner) for found in _recorded(answer, mask(answer), parse_body(answer), 1)
            )
        elif text.startswith(("$", "<!--"), start):
            yield StandIn(start, end, Kind.MATH if text[start] == "$" else Kind.HIDDEN)
    for tag, _, start in body.tags:
        if text.startswith(tag, start + 1):
            yield StandIn(start, start + 1 + len(tag), Kind.TAG)
    starts = [*LineFinder(text).starts, len(text)] if body.block_ids else []
    for name, line in body.block_ids:
        start = masked.rindex(f"^{name}", *starts[line - first_line : line - first_line + 2])
        yield StandIn(start, start + 1 + len(name), Kind.HIDDEN)


def _by_value(facts: NoteFacts) -> Iterator[StandIn]:
    """The plain values of inline fields that the schema reads as links."""
    for inline in facts.note.inline_fields():
        if (declared := facts.declared.by_key.get(inline.key)) and facts.edge_named_by(inline.key):
            rule, done = declared.rule, 0
            found = (
                pair
                for item in pieces(rule, inline_items(rule, inline))
                for pair in links_in(facts, rule, item)
            )
            for link, reference in found:
                if link.form == BARE and (at := inline.value.find(link.name, done)) >= 0:
                    done = at + len(link.name)
                    yield StandIn(at, done, Kind.PLAIN, link, reference=reference).moved(inline.value_start)


def _apart(size: int, groups: Iterable[Sequence[StandIn]]) -> list[StandIn]:
    """In order. A group that overlaps an earlier one is left out whole."""
    taken, kept = bytearray(size), []
    for group in groups:
        if all(taken.find(1, piece.start, piece.end) < 0 for piece in group):
            for piece in group:
                taken[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
                kept.append(piece)
    return sorted(kept, key=lambda piece: piece.start)


class Source:
    """A note's body, with what its record says of it."""

    def __init__(self, facts: NoteFacts):
        note = facts.note
        self.note, self.text, self.masked = note, note.body_text, mask(note.body_text)
        self._finder, self._first_line = LineFinder(self.text), note.body_line
        found = *_recorded(self.text, self.masked, note.body, note.body_line), *_by_value(facts)
        self._recorded = _apart(len(self.text), ([piece] for piece in found))

    @cached_property
    def labels(self) -> Counter[str]:
        return Counter(labels_in(self.masked))

    def recorded_in(self, start: int, end: int) -> Iterator[StandIn]:
        """A comment may run past the span's ends. Anything else that does is left out."""
        first = bisect.bisect(self._recorded, start, key=lambda piece: piece.end)
        last = bisect.bisect_left(self._recorded, end, key=lambda piece: piece.start)
        for piece in self._recorded[first:last]:
            if piece.kind is Kind.HIDDEN or start <= piece.start < piece.end <= end:
                yield piece._replace(start=max(piece.start, start), end=min(piece.end, end))

    def around(self, piece: StandIn) -> tuple[str, str]:
        """What stands near it on its first line and on its last."""
        before, after = (
            self.text[max(0, piece.start - _NEAR) : piece.start],
            self.text[piece.end : piece.end + _NEAR],
        )
        return before.rpartition("\n")[2], after.partition("\n")[0]

    def line_at(self, position: int) -> int:
        return self._first_line + self._finder(position) - 1

    def start_of(self, line: int) -> int:
        """Where a line of the file starts in the body, or the end of the body that is nearer to it."""
        starts, index = self._finder.starts, max(0, line - self._first_line)
        return starts[index] if index < len(starts) else len(self.text)


def _blanked(text: str, taken: Iterable[StandIn]) -> str:
    chars = list(text)
    for piece in taken:
        chars[piece.start : piece.end] = BLANK * (piece.end - piece.start)
    return "".join(chars)


def _unrecorded(text: str, labels: Counter[str]) -> Iterator[list[StandIn]]:
    """What Obsidian adds to Markdown and the record has no use for, in masked text."""
    addresses = [
        StandIn(start, end, Kind.WEB)
        for start, end in bare_addresses(text)
        if not _BEFORE_ADDRESS.search(text, max(0, start - 3), start)
    ]
    # The parser drops a definition that nothing uses, and `[Ada]: hello` is seldom meant as one.
    for match in _DEFINITION.finditer(text):
        if sum(labels[label] for label in labels_in(match[1])) == 1:
            yield [StandIn(match.end() - 1, match.end(), Kind.PLAIN)]
            addresses += (
                StandIn(match.end() + a, match.end() + b, Kind.WEB) for a, b in bare_addresses(match[2])
            )
    yield from ([address] for address in addresses)
    text = _blanked(text, addresses)
    for pattern, kind in (_TASK, Kind.TASK), (_CALLOUT, Kind.CALLOUT), (_HEADING_ID, Kind.HIDDEN):
        yield from ([StandIn(*match.span(1), kind)] for match in pattern.finditer(text))
    for left, right in (match.span() for match in _HIGHLIGHT.finditer(text)):
        yield [StandIn(left, left + 2, Kind.HIGHLIGHT), StandIn(right - 2, right, Kind.HIGHLIGHT_END)]
    for left, right in (match.span() for match in _INLINE_FOOTNOTE.finditer(text)):
        yield [StandIn(left, left + 2, Kind.FOOTNOTE), StandIn(right - 1, right, Kind.FOOTNOTE_END)]


def _stand_ins(source: Source, start: int, end: int) -> list[StandIn]:
    """Those of one span, in order."""
    recorded = [piece.moved(-start) for piece in source.recorded_in(start, end)]
    others = _unrecorded(_blanked(source.masked[start:end], recorded), source.labels)
    return [piece.moved(start) for piece in _apart(end - start, [recorded, *others])]


class Prepared:
    """Spans of a body, as the parser is to read them."""

    def __init__(self, source: Source, spans: Sequence[Span]):
        self.source = source
        self._stand_ins: list[StandIn] = []
        self.lines: list[int] = []
        """For each line of `text`, its line in the file."""
        self.text = "".join(piece for span in spans for piece in self._pieces(*span))

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        text, line_at = self.source.text, self.source.line_at
        # A list item that is embedded alone loses its indent, and so does each line under it.
        indent = "\n" + text[text.rfind("\n", 0, start) + 1 : start]
        self.lines.append(line_at(start))
        for piece in [*_stand_ins(self.source, start, end), None]:
            stop = piece.start if piece else end
            plain = _UNUSABLE.sub("\ufffd", text[start:stop])
            yield plain if indent.strip(" \t\n>") else plain.replace(indent, "\n")
            self.lines += range(line_at(start) + 1, line_at(stop) + 1)
            if piece:
                start = piece.end
                if not (piece.kind is Kind.HIDDEN and self._fills_its_lines(piece)):
                    yield piece.spelling.format(f"{_OPEN}{len(self._stand_ins)}{_CLOSE}")
                    self._stand_ins.append(piece)
        yield "\n\n"
        self.lines.append(line_at(end))

    def _fills_its_lines(self, piece: StandIn) -> bool:
        before, after = self.source.around(piece)
        return not (before.strip(" \t>") or after.strip())

    def written(self, piece: StandIn) -> str:
        return self.source.text[piece.start : piece.end]

    def split(self, text: str) -> Iterator[str | StandIn]:
        for index, part in enumerate(_STAND_IN.split(text)):
            if index % 2 and int(part) < len(self._stand_ins):
                yield self._stand_ins[int(part)]
            elif part:
                yield part

    def restored(self, text: str) -> str:
        """For a place that holds only text, such as an attribute."""
        return "".join(part if isinstance(part, str) else self.written(part) for part in self.split(text))

    def link_in(self, address: str) -> Link | None:
        """The link into the vault that a destination stands for."""
        first = next(self.split(address.strip()), "")
        return first.link if isinstance(first, StandIn) else None
