"""Where each key and value stands in frontmatter that is still being typed.

The note's reader says what frontmatter means, and gives up on a slip. This says only where things are, and never does.
"""

import contextlib
import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from kg2rdf.core.notes.note import frontmatter_span
from kg2rdf.lsp.positions import Span

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_CLOSED = re.compile(_QUOTED)
_KEY = re.compile(rf"""({_QUOTED}|[^\s\[{{"'#](?:[^:#]|:(?=\S)|(?<=\S)#)*?)[ \t]*+:(?=\s|$)""")
_DASH = re.compile(r"-(?:[ \t]++|$)")
_SPACE = re.compile(r"[ \t]*+")
_LINK = re.compile(r"""!?\[\[(?![\["'])(?:(?!\]\]).)*+(?:\]\])?""")
_PLAIN = re.compile(r"(?:[ \t]*+(?:(?<=\S)#|[^\s#]))++|.")
_PLAIN_IN_FLOW = re.compile(r"(?:[ \t]*+(?:(?<=\S)#|:(?=[^\s,\]}])|[^\s#:,\[\]{}]))++|.")
_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]*\s*(?:#.*)?$")
_UNCLOSED = re.compile(r"---[ \t]*\n((?:(?:[ \t-].*|[^\s#][^:\n]*:.*|[^\s#]*)(?:\n|\Z))*)")
BLOCK = "|"


class Slot(NamedTuple):
    span: Span
    """Inside any quotes."""
    text: str
    keys: tuple[str, ...]
    """Those that lead to it, outermost first. A key's own is not among them."""
    mapping: int
    """Where the mapping starts that has this key, or this value's key."""
    key_start: int
    is_key: bool = False
    quote: str = ""
    """A quotation mark, BLOCK for a line of a block scalar, or nothing."""
    is_closed: bool = True
    """Whether a key has its colon, and a quoted value its second mark."""
    in_flow: bool = False
    is_item: bool = False


@dataclass
class _Level:
    """An open key, or an open bracket."""

    indent: int
    mapping: int
    key: str | None = None
    key_start: int = 0
    bracket: str = ""


def _unquoted(written: str, quote: str) -> str:
    if quote == '"' and "\\" in written:
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{written}"'))
    return written.replace("''", "'") if quote == "'" else written


class Frontmatter:
    def __init__(self, text: str):
        self.slots: list[Slot] = []
        span, unclosed = frontmatter_span(text), _UNCLOSED.match(text)
        self.span = Span(*span[:2]) if span else Span(*unclosed.span(1)) if unclosed else Span(0, 0)
        self._open: list[_Level] = []
        self._block_indent: int | None = None
        self._start = self.span.start
        for line in text[slice(*self.span)].split("\n"):
            self._read(line)
            self._start += len(line) + 1

    def at(self, offset: int) -> Slot | None:
        return next((slot for slot in self.slots if slot.span.holds(offset)), None)

    def beside(self, slot: Slot, key: str) -> str:
        """The value of another key in the same mapping."""
        values = (s for s in self.slots if s.mapping == slot.mapping and not s.is_key)
        return next((value.text for value in values if value.keys[-1:] == (key,)), "")

    def _add(self, line: str, start: int, end: int, is_key: bool = False, **more: object) -> Slot:
        quote = line[start] if line[start] in "\"'" and "quote" not in more else ""
        is_closed = not quote or bool(_CLOSED.fullmatch(line, start, end))
        start, end = start + bool(quote), end - (bool(quote) and is_closed)
        keyed = [level for level in self._open if level.key is not None]
        owner = self._open[-1] if is_key else keyed[-1] if keyed else _Level(0, 0)
        span = Span(self._start + start, self._start + end)
        slot = Slot(
            span,
            _unquoted(line[start:end], quote),
            tuple(str(level.key) for level in keyed),
            owner.mapping,
            span.start if is_key else owner.key_start,
            is_key,
            quote,
            is_closed,
            self._in_flow,
        )._replace(**more)  # type: ignore[arg-type]
        if is_key and not slot.is_closed and keyed:  # it may as well be the value of the key above it
            slot = slot._replace(key_start=keyed[-1].key_start)
        if is_key:
            owner.key, owner.key_start = slot.text, span.start
        self.slots.append(slot)
        return slot

    @property
    def _in_flow(self) -> bool:
        return bool(self._open and self._open[-1].bracket)

    def _close(self, indent: int) -> int | None:
        """Leave the keys from this indent on. Gives the mapping that a key at that indent goes on with."""
        mapping = None
        while self._open and (self._open[-1].indent >= indent or self._in_flow):
            level = self._open.pop()
            mapping = level.mapping if level.indent == indent and not level.bracket else None
        return mapping

    def _read(self, line: str) -> None:
        at = len(line) - len(line.lstrip())
        if at == len(line):
            return
        if self._block_indent is not None and at > self._block_indent:
            self._add(line, at, len(line), quote=BLOCK)
            return
        self._block_indent = None
        if self._in_flow and (at > self._open[-1].indent or line[at] in "]}"):
            self._values(line, at)
            return
        is_item = False
        while dash := _DASH.match(line, at):
            self._close(at + 1)
            at, is_item = dash.end(), True
        if at == len(line) or line[at] == "#":
            return
        mapping, key = self._close(at), _KEY.match(line, at)
        if key or not (is_item or line[at] in "[{\"'"):
            self._open.append(_Level(at, self._start + at if mapping is None else mapping))
            self._add(line, at, key.end(1) if key else len(line.rstrip()), True, is_closed=bool(key))
            at, is_item = key.end() if key else len(line), False
        self._values(line, at, is_item)

    def _values(self, line: str, at: int, is_item: bool = False) -> None:
        while (at := _SPACE.match(line, at).end()) < len(line) and line[at] != "#":  # type: ignore[union-attr]
            char, flow = line[at], self._in_flow
            top = self._open[-1] if self._open else _Level(0, 0)
            link, end = _LINK.match(line, at), at + 1
            if not flow and _BLOCK_SCALAR.match(line, at):
                self._block_indent = top.indent
                return
            if char in "[{" and not link:
                self._open.append(_Level(top.indent, self._start + at, bracket=char))
            elif flow and char in "]}":
                self._open.pop()
            elif flow and char in ",:":
                top.key = None if char == "," else top.key
            else:
                if char in "\"'":
                    end = closed.end() if (closed := _CLOSED.match(line, at)) else len(line)
                else:
                    plain = link if flow and link else (_PLAIN_IN_FLOW if flow else _PLAIN).match(line, at)
                    end = plain.end() if plain else end
                if top.bracket == "{" and top.key is None:
                    self._add(line, at, end, True, is_closed=line[end:].lstrip().startswith(":"))
                else:
                    self._add(line, at, end, is_item=top.bracket == "[" if flow else is_item)
            at = end
