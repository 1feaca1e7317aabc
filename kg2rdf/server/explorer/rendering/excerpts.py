"""Which spans of a body are shown: a part of a long note, or an embedded section or block."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from kg2rdf.core.notes.mask import parser_pieces
from kg2rdf.server.explorer.rendering.stand_ins import Source, Span, labels_in

MOST_CHARACTERS = 200_000
_DEFINITION = re.compile(r"^ {0,3}(\[[^\[\]\n]++\]):.*+(?:\n++(?: {4}|\t).*+)*+", re.M)


class Part(NamedTuple):
    start: int
    end: int
    as_source: bool = False
    """Whether it is cut from one block, of code or HTML, that is too long for a page."""


def parts_of(text: str) -> Iterator[Part]:
    start = 0
    for piece in parser_pieces(text):
        end, is_cut = start + len(piece), len(piece) > MOST_CHARACTERS
        while end - start > MOST_CHARACTERS:
            cut = text.rfind("\n", start, start + MOST_CHARACTERS) + 1 or start + MOST_CHARACTERS
            yield Part(start, cut, True)
            start = cut
        yield Part(start, end, is_cut)
        start = end


def with_definitions(source: Source, start: int, end: int) -> list[Span]:
    """The span, and the definitions outside it of the footnotes and links that it uses."""
    spans, room = [(start, end)], MOST_CHARACTERS
    if end - start < len(source.text) and "]:" in source.masked:
        used = set(labels_in(source.masked[start:end]))
        for found in _DEFINITION.finditer(source.masked):
            outside = not start <= found.start() < end
            if outside and labels_in(found[1])[0] in used and (room := room - len(found[0])) > 0:
                spans.append(found.span())
    return spans


def _section(source: Source, line: int) -> Span | None:
    body = source.note.body
    level = next((heading.level for heading in body.headings if heading.line == line), None)
    if level is None:
        return None
    later = (heading.line for heading in body.headings if heading.line > line and heading.level <= level)
    following = next(later, None)
    return source.start_of(line), source.start_of(following) if following else len(source.text)


def _block(source: Source, line: int) -> Span:
    """The list item that holds a line, or else its outermost block. An id alone means the block before it."""
    start, end = source.start_of(line), source.start_of(line + 1)
    last = start + len(source.text[start:end].rstrip()) - 1
    part = next((part for part in parts_of(source.text) if last < part.end), Part(start, end))
    # In ASCII the parser's offsets are those of the text.
    plain = source.text[part.start : part.end].encode("ascii", "replace").decode()
    events: Any = pyromark.events_with_range(plain, options=pyromark.Options.ENABLE_TABLES)
    outermost, item = [(start, start)], None
    for event, where in events:
        span = part.start + where["start"], part.start + where["end"]
        if type(event) is dict and "Start" in event and span[0] <= last:
            if len(outermost) == 1 or span[0] >= outermost[-1][1]:
                outermost.append(span)
            if event["Start"] == "Item" and last < span[1]:
                item = span[1] - len(source.text[slice(*span)].lstrip(" \t\n>")), span[1]
    is_alone = re.fullmatch(r"\s*\^\S+\s*", source.text[start:end])
    if is_alone:
        return outermost[-2] if outermost[-1][0] >= start and outermost[2:] else outermost[-1]
    return item or outermost[-1]


def excerpt_at(source: Source, anchor: str, line: int) -> Span:
    """What an embed of this anchor shows."""
    is_block = anchor.rpartition("#")[2].startswith("^")
    return (None if is_block else _section(source, line)) or _block(source, line)
