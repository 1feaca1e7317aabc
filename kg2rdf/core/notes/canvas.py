"""Reads a canvas, in the format JSON Canvas 1.0."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.text import unix_lines
from kg2rdf.core.notes.body import find_body_links
from kg2rdf.core.notes.file_references import MalformedFile, Reference
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.strings import LineFinder, WrittenString

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Card:
    id: str
    kind: str
    """text, file, link or group, or a kind that a plugin adds."""
    line: int
    text: str = ""
    """Its Markdown, or a group's label."""
    url: str = ""
    file: str = ""
    references: Sequence[Reference] = ()
    """For a card that shows a file, that file is the first."""
    paths: Sequence[WrittenString] = ()
    markdown: WrittenString | None = None
    """Where its exact paths and its Markdown are written, for an edit."""


@dataclass(frozen=True)
class Arrow:
    id: str
    source: str
    target: str
    """The ids of cards. Obsidian may leave an arrow behind whose card is gone."""
    label: str
    line: int


@dataclass(frozen=True)
class Canvas:
    cards: Sequence[Card] = ()
    arrows: Sequence[Arrow] = ()


def is_canvas(path: str) -> bool:
    return path[-7:].lower() == ".canvas"


class _Pairs(list[tuple[str, Any]]):
    """An object with every key that is written, even twice, so that its strings can be counted off."""


class _Object(dict[str, Any]):
    line = 1


class _Reader:
    def __init__(self, text: str):
        self.text = text
        self.line = LineFinder(text)
        self._starts = (found.start() + 1 for found in _STRING.finditer(text))
        self._last = 0

    def _next_string(self) -> int:
        self._last = next(self._starts)
        return self._last

    def placed(self, value: Any) -> Any:
        """The same JSON, with the place of each string and object."""
        if isinstance(value, str):  # half an emoji is valid JSON, but no text that can be stored
            return WrittenString(_LONE_SURROGATE.sub("\ufffd", value), self.text, self._next_string())
        if not isinstance(value, _Pairs):
            return [self.placed(item) for item in value] if isinstance(value, list) else value
        placed = _Object()
        placed.line = self.line(self._last)
        for key, item in value:
            start = self._next_string()
            if not placed:
                placed.line = self.line(start)
            placed[key] = self.placed(item)
        return placed

    def objects(self, root: _Object, key: str) -> Iterator[_Object]:
        items = root.get(key)
        for item in items if isinstance(items, list) else () if items is None else (None,):
            if not isinstance(item, _Object):
                raise MalformedFile(f'"{key}" is not a list of objects', root.line)
            yield item

    def string(self, item: _Object, key: str, needed_by: str = "") -> WrittenString:
        value = item.get(key)
        if value is None and needed_by:
            raise MalformedFile(f'{needed_by} has no "{key}"', item.line)
        if value is not None and not isinstance(value, WrittenString):
            raise MalformedFile(f'"{key}" is not a string', item.line)
        return value or WrittenString("", self.text, 0)

    def card(self, node: _Object) -> Card:
        card_id, kind = (self.string(node, key, "a node").value for key in ("id", "type"))
        text = self.string(node, "label" if kind == "group" else "text")
        file = self.string(node, "file", "a node of type file" if kind == "file" else "")
        anchor = self.string(node, "subpath").value.removeprefix("#").strip()
        paths = [path for path in (file, self.string(node, "background")) if path.value.strip()]
        references = [Reference(p.value, anchor * (p is file), self.line(p.start), True) for p in paths]
        markdown = text if text.value and kind != "group" else None
        if markdown:
            body, line = unix_lines(markdown.value), self.line(markdown.start)
            references += [
                Reference(x.name, x.anchor, line) for x in find_body_links(body, 1, mask(body)) if x.name
            ]
        url = self.string(node, "url").value
        return Card(card_id, kind, node.line, text.value, url, file.value, references, paths, markdown)

    def arrow(self, edge: _Object) -> Arrow:
        arrow_id, *ends = (self.string(edge, key, "an edge").value for key in ("id", "fromNode", "toNode"))
        if (self.string(edge, "fromEnd").value, self.string(edge, "toEnd").value) == ("arrow", "none"):
            ends.reverse()
        return Arrow(arrow_id, ends[0], ends[1], self.string(edge, "label").value, edge.line)


def read_canvas(text: str) -> Canvas:
    """Raises MalformedFile. Positions are those of `unix_lines(text)`."""
    if not text.strip():
        return Canvas()
    reader = _Reader(unix_lines(text))
    try:
        root = reader.placed(json.loads(reader.text, object_pairs_hook=_Pairs, parse_int=float))
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise MalformedFile(f"invalid JSON: {problem[0].lower()}{problem[1:]}", error.lineno) from None
    except RecursionError:
        raise MalformedFile("its JSON nests too deeply", 1) from None
    if not isinstance(root, _Object):
        raise MalformedFile('it is not a JSON object with "nodes" and "edges"', 1)
    cards = [reader.card(node) for node in reader.objects(root, "nodes")]
    return Canvas(cards, [reader.arrow(edge) for edge in reader.objects(root, "edges")])
