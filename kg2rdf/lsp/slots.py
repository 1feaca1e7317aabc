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
_WHOLE_QUOTED = re.compile(rf"(?:{_QUOTED})(?=[ \t]*+(?:[,:\]}}\n]|\Z)|[ \t]+#)", re.DOTALL)
_UNCLOSED_ITEM = re.compile(r""".(?:\[?\[[^\[\]]*\]\]|.)*?(?=[\]} \t]*+$|,[ \t]*+["'\[])""")
"""Up to the next item, or to the brackets that close the list."""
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
    """For a later line of an item, where the item starts."""
    is_key: bool = False
    quote: str = ""
    """A quotation mark, or nothing. BLOCK for one of several lines that cannot take quotes on its own."""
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


def _end_of(pattern: re.Pattern[str], line: str, at: int) -> int:
    return found.end() if (found := pattern.match(line, at)) else len(line)


def _is_more_text(line: str, at: int) -> bool:
    return not (line[at] == "#" or _DASH.match(line, at) or _KEY.match(line, at))


class Frontmatter:
    def __init__(self, text: str):
        self.slots: list[Slot] = []
        span, unclosed = frontmatter_span(text), _UNCLOSED.match(text)
        self.span = Span(*span[:2]) if span else Span(*unclosed.span(1)) if unclosed else Span(0, 0)
        self._open: list[_Level] = []
        self._indent = 0
        """Of the last key or dash. Only a line that is indented further can go on with its value."""
        self._block_start: int | None = None
        """The `key_start` of the lines of a block scalar that is open."""
        self._in_plain = False
        self._quote, self._quote_end = "", 0
        """Of the last quoted value that runs over several lines."""
        self._text, self._start = text, self.span.start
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
            _unquoted(line[start:end], str(more.get("quote", quote))),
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

    def _add_more(self, line: str, start: int, end: int, quote: str) -> None:
        last = self.slots[-1]
        self._add(
            line, start, end, quote=quote, key_start=last.span.start if last.is_item else last.key_start
        )

    def _goes_on(self, line: str, at: int) -> bool:
        """Whether the line is more of the value before it. If so, it is read."""
        if (end := self._quote_end - self._start) > 0:
            self._add_more(line, at, min(end - 1, len(line)), self._quote)
            self._values(line, end)
        elif self._block_start is not None and at > self._indent:
            self._add(line, at, len(line), quote=BLOCK, key_start=self._block_start)
        elif self._in_plain and at > self._indent and _is_more_text(line, at):
            self.slots[-1] = self.slots[-1]._replace(quote=BLOCK)
            self._add_more(line, at, _end_of(_PLAIN, line, at), BLOCK)
        else:
            return False
        return True

    def _read(self, line: str) -> None:
        at = len(line) - len(line.lstrip())
        if at == len(line) or self._goes_on(line, at):
            return
        self._block_start, self._in_plain = None, False
        if self._in_flow and (at > self._open[-1].indent or line[at] in "]}"):
            self._values(line, at)
            return
        self._indent, is_item = at, False
        while dash := _DASH.match(line, at):
            self._close(at + 1)
            self._indent, at, is_item = at, dash.end(), True
        if at == len(line) or line[at] == "#":
            return
        mapping, key = self._close(at), _KEY.match(line, at)
        if key or not (is_item or line[at] in "[{\"'"):
            self._open.append(_Level(at, self._start + at if mapping is None else mapping))
            self._add(line, at, key.end(1) if key else len(line.rstrip()), True, is_closed=bool(key))
            self._indent, at, is_item = at, key.end() if key else len(line), False
        count = len(self.slots)
        self._values(line, at, is_item)
        self._in_plain = any(not (slot.quote or slot.in_flow) for slot in self.slots[count:][-1:])

    def _runs_on(self, line: str, at: int, indent: int) -> bool:
        """Whether the quote there is closed on a later line of its value, rather than not typed yet."""
        whole = _WHOLE_QUOTED.match(self._text, self._start + at, self.span.end)
        further = whole[0].split("\n")[1:] if whole else []
        if not (whole and further) or any(one[: indent + 1].strip() for one in further):
            return False
        self._quote, self._quote_end = line[at], whole.end()
        return True

    def _end_of_scalar(self, line: str, at: int) -> int:
        is_quoted, link = line[at] in "\"'", _LINK.match(line, at)
        if not self._in_flow:
            return _end_of(_CLOSED if is_quoted else _PLAIN, line, at)
        if is_quoted:
            return _end_of(_WHOLE_QUOTED if _WHOLE_QUOTED.match(line, at) else _UNCLOSED_ITEM, line, at)
        if link and link[0].endswith("]]") and link[0].count("[[") == 1:
            return link.end()
        return _end_of(_UNCLOSED_ITEM if link else _PLAIN_IN_FLOW, line, at)

    def _values(self, line: str, at: int, is_item: bool = False) -> None:
        while (at := _SPACE.match(line, at).end()) < len(line) and line[at] != "#":  # type: ignore[union-attr]
            char, flow = line[at], self._in_flow
            top = self._open[-1] if self._open else _Level(0, 0)
            link, end = _LINK.match(line, at), at + 1
            is_item = top.bracket == "[" if flow else is_item
            if not flow and _BLOCK_SCALAR.match(line, at):
                self._block_start = self._start + at if is_item else top.key_start
                return
            if char in "[{" and not link:
                self._open.append(_Level(top.indent, self._start + at, bracket=char))
            elif flow and char in "]}":
                self._open.pop()
            elif flow and char in ",:":
                top.key = None if char == "," else top.key
            elif top.bracket == "{" and top.key is None:
                end = self._end_of_scalar(line, at)
                self._add(line, at, end, True, is_closed=line[end:].lstrip().startswith(":"))
            elif char in "\"'" and self._runs_on(line, at, top.indent):
                self._add(line, at, end := len(line), is_item=is_item, is_closed=True)
            elif char != ",":  # which parts two quoted values that lack their brackets
                self._add(line, at, end := self._end_of_scalar(line, at), is_item=is_item)
            at = end
