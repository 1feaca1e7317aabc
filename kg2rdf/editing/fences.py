"""Finds the `sparql` blocks of a body that ask to be rendered, and the place of each one's answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kg2rdf.core.notes.mask import RENDER_BEGIN, RENDER_END, mask
from kg2rdf.editing.splices import Splice, UnsafeEdit

_BEGIN = re.compile(r"[\s>]*+" + re.escape(RENDER_BEGIN))
_FENCE = re.compile(r"`{3,}|~{3,}")
_ANOTHER = re.compile(r"^[ \t>]*+(?:```|~~~)|" + re.escape(RENDER_BEGIN), re.MULTILINE)


@dataclass(frozen=True)
class Block:
    query: str
    words: frozenset[str]
    """Those after `sparql` on the opening fence."""
    position: int
    margin: str
    """What starts each line, in a quote or a list item."""
    has_comments: bool
    start: int
    end: int
    """The stretch between the two comments or, where there are none yet, the end of the closing fence."""

    def answered(self, lines: list[str]) -> Splice:
        # Blank lines, because Markdown takes what touches an HTML comment for more HTML.
        indented = [(self.margin + line).rstrip() for line in ["", *lines, ""]]
        inner = "\n".join(["", *indented, self.margin])
        if self.has_comments:
            return Splice(self.start, self.end, inner)
        return Splice(self.start, self.end, f"\n{self.margin}{RENDER_BEGIN}{inner}{RENDER_END}")


def _fenced(body: str) -> Iterator[tuple[list[str], str, int, int]]:
    """The words on the fence, the content, the start and the end of each fenced block."""
    import pyromark

    data = body.encode()
    events: Any = iter(pyromark.events_with_range(body))
    for event, where in events:
        opening = event.get("Start") if type(event) is dict else None
        kind = opening.get("CodeBlock") if type(opening) is dict else None
        if type(kind) is dict:
            content = []
            while "Text" in (inner := next(events)[0]):
                content.append(inner["Text"])
            start, end = (len(data[: where[edge]].decode()) for edge in ("start", "end"))
            yield kind["Fenced"].lower().split(), "".join(content), start, end


def _commented_out(body: str, position: int) -> bool:
    return mask(f"{body[:position]}x\n{body[position:]}")[position] != "x"


def marked_blocks(body: str) -> Iterator[Block]:
    """Those whose fence says `sparql render`, or that have the two comments after them. Raises UnsafeEdit."""
    for words, query, position, end in _fenced(body):
        begin = _BEGIN.match(body, end)
        if words[:1] != ["sparql"] or not (begin or "render" in words) or _commented_out(body, position):
            continue
        opening, *rest = body[position:end].rstrip("\n").split("\n")
        fence = _FENCE.search(opening)
        if not (fence and rest and rest[-1].strip(" \t>").startswith(fence[0])):
            raise UnsafeEdit("A sparql block has no closing fence. Add one.")
        margin = re.sub(r"[^>\s]", " ", body[body.rfind("\n", 0, position) + 1 : position])
        start = end = position + len(body[position:end].rstrip("\n"))
        if begin:
            start, end = begin.end(), body.find(RENDER_END, begin.end())
            if end < 0 or _ANOTHER.search(body, start, end):
                raise UnsafeEdit(
                    f"{RENDER_BEGIN} has no {RENDER_END} after it. Add that, or delete the first."
                )
        yield Block(query, frozenset(words[1:]), position, margin, bool(begin), start, end)
