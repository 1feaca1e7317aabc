"""Finds the queries and scripts in Markdown: fenced blocks, and Dataview's inline code."""

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from kg2rdf.core.notes.expressions import Operand, operands, path_operand

QUERIES = ("dataview", "base")
SCRIPTS = ("dataviewjs", "datacorejs", "datacorejsx", "js-engine", "sparql", "query", "tasks")
INLINE = "inline"
_MAY_HAVE = re.compile(
    rf"(?:```|~~~)[ \t]*+(?:{'|'.join((*QUERIES, *SCRIPTS))})|` ?\$?=", re.IGNORECASE
).search
_INLINE = re.compile(r"(`++) ?(\$?)=(?!=)")
_DQL = re.compile(
    r'"(?:[^"\\\n]++|\\.)*+"|\[\[[^\[\]\n]*+\]\]'
    r"|(?<![\w.#/-])(from|where|sort|group|flatten|limit)(?![\w./-])",
    re.IGNORECASE,
)


@dataclass
class Block:
    language: str
    """Or INLINE for `= …`. The inline `$= …` is dataviewjs."""
    text: str = ""
    """Without the indent or `>` of the list or quote that it stands in."""
    _offsets: list[int] = field(default_factory=list)
    _starts: list[int] = field(default_factory=list)

    def add(self, text: str, start: int) -> None:
        self._offsets.append(len(self.text))
        self._starts.append(start)
        self.text += text

    def place(self, offset: int) -> int:
        """Where a character of `text` stands in the Markdown."""
        piece = bisect.bisect_right(self._offsets, offset) - 1
        return self._starts[piece] + offset - self._offsets[piece]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.place(start), self.place(end - 1) + 1


def query_blocks(markdown: str) -> list[Block]:
    if not _MAY_HAVE(markdown):
        return []
    import pyromark

    data = markdown.encode("utf-8", "replace")
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    events: Any = pyromark.events_with_range(data.decode(), options=options)
    blocks: list[Block] = []
    fenced, counted, position = None, 0, 0
    for event, where in events:
        if type(event) is not dict:
            continue
        if type(opening := event.get("Start")) is dict and type(kind := opening.get("CodeBlock")) is dict:
            language = "".join(kind["Fenced"].lower().split()[:1])
            if language in (*QUERIES, *SCRIPTS):
                blocks.append(fenced := Block(language))
        elif "End" in event:
            fenced = None
        elif "Code" in event or (fenced and "Text" in event):
            position += len(data[counted : where["start"]].decode())  # the parser counts bytes
            counted, text = where["start"], data[where["start"] : where["end"]].decode()
            if fenced:
                fenced.add(text, position)
            elif inline := _INLINE.match(text):
                blocks.append(Block("dataviewjs" if inline[2] else INLINE))
                blocks[-1].add(text[inline.end() : -len(inline[1])], position + inline.end())
    return [block for block in blocks if block.text]


def dataview_sources(query: str) -> Iterator[Operand]:
    """The folders and files in its FROM clause."""
    in_clause = False
    for token in _DQL.finditer(query):
        if token[1]:
            in_clause = token[1].lower() == "from"
        elif in_clause and token[0][0] == '"':
            yield from path_operand(query, *token.span(), "source")


def dataview_operands(query: str) -> list[Operand]:
    return sorted([*operands(query), *dataview_sources(query)], key=lambda operand: operand.start)
