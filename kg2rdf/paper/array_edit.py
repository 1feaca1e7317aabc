"""Takes items out of a TypeScript array and puts them in, in the layout that the array has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from kg2rdf.paper.typescript import members

_TO_LINE_END = re.compile(rb"[ \t]*(?:\r\n|\n|\r)")
_SPACES = re.compile(rb"[ \t]*")


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes = b""


class Item(NamedTuple):
    """An item as written, and the comment that trails it on its own line, with the space before that."""

    text: bytes
    comment: bytes = b""


def spliced(source: bytes, splices: Iterable[Splice]) -> bytes:
    """Insertions at one place come out in the order given."""
    parts, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        parts += [source[position:start], text]
        position = end
    return b"".join([*parts, source[position:]])


def newline(source: bytes) -> bytes:
    found = re.search(rb"\r\n|\n|\r", source)
    return found[0] if found else b"\n"


def _line_start(source: bytes, position: int) -> int:
    start = source.rfind(b"\n", 0, position) + 1
    return max(start, source.rfind(b"\r", start, position) + 1)


def _past_spaces(source: bytes, position: int) -> int:
    return found.end() if (found := _SPACES.match(source, position)) else position


def indent_of(source: bytes, node: Node) -> bytes:
    start = _line_start(source, node.start_byte)
    return source[start : _past_spaces(source, start)]


def starts_line(source: bytes, node: Node) -> bool:
    return not source[_line_start(source, node.start_byte) : node.start_byte].strip()


def comma_after(node: Node) -> Node | None:
    following = node.next_sibling
    while following and following.type == "comment":
        following = following.next_sibling
    return following if following and following.type == "," else None


def previous_item(node: Node) -> Node | None:
    before = node.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    return before


def end_of(source: bytes, node: Node) -> int:
    """Where an item ends, with its comma and any comment that then closes its line."""
    last = comma_after(node) or node
    comment = last.next_sibling
    if comment and comment.type == "comment" and comment.start_point[0] == last.end_point[0]:
        end = comment.start_byte + len(source[comment.start_byte : comment.end_byte].rstrip(b"\r"))
        if _TO_LINE_END.match(source, end):
            return end
    return last.end_byte


def _own_lines(source: bytes, node: Node) -> tuple[int, int] | None:
    """The lines of an item that shares them with no other."""
    comma = comma_after(node)
    if not starts_line(source, node) or (comma and source[node.end_byte : comma.start_byte].strip(b" \t")):
        return None
    rest = _TO_LINE_END.match(source, end_of(source, node))
    return (_line_start(source, node.start_byte), rest.end()) if rest else None


def take(source: bytes, node: Node) -> tuple[Item, list[Splice]]:
    """An item, and the splices that remove it."""
    text, comma = source[node.start_byte : node.end_byte], comma_after(node)
    before = previous_item(node)
    # A list written with no trailing comma is left with none.
    spare = comma_after(before) if before and not comma else None
    splices = [Splice(spare.start_byte, spare.end_byte)] if spare else []
    if lines := _own_lines(source, node):
        comment = source[(comma or node).end_byte : end_of(source, node)]
        return Item(text, comment), [*splices, Splice(*lines)]
    start, end = node.start_byte, node.end_byte
    if comma and source[end : comma.start_byte].strip():
        return Item(text), [Splice(start, end), Splice(comma.start_byte, comma.end_byte)]
    end = comma.end_byte if comma else end
    if starts_line(source, node) or before is None:
        end = _past_spaces(source, end) if comma and not _TO_LINE_END.match(source, end) else end
    else:
        start = len(source[:start].rstrip(b" \t"))
    return Item(text), [*splices, Splice(start, end)]


def put(source: bytes, item: Item, side: str, anchor: Node) -> list[Splice]:
    """The splices that put an item directly before or after another."""
    eol, indent, comma = newline(source), indent_of(source, anchor), comma_after(anchor)
    if lines := _own_lines(source, anchor):
        at, last = lines[side == "after"], side == "after" and not comma
        line = indent + item.text + (b"" if last else b",") + item.comment + eol
        return [Splice(anchor.end_byte, anchor.end_byte, b"," * last), Splice(at, at, line)]
    rest = item.comment + eol + indent if item.comment else b""
    if side == "before":
        return [Splice(anchor.start_byte, anchor.start_byte, item.text + b"," + (rest or b" "))]
    if comma:
        return [Splice(comma.end_byte, comma.end_byte, b" " + item.text + b"," + rest)]
    return [Splice(anchor.end_byte, anchor.end_byte, b", " + item.text + rest)]


def padding(source: bytes, container: Node) -> tuple[bytes, bytes]:
    """The space just inside the brackets of an array or an object."""
    inner = source[container.start_byte + 1 : container.end_byte - 1]
    first = next(iter(members(container)), None)
    if first and starts_line(source, first):
        return newline(source) + indent_of(source, first), inner[len(inner.rstrip()) :]
    return inner[: len(inner) - len(inner.lstrip())], inner[len(inner.rstrip()) :]


def cut_tail(source: bytes, array: Node, first: Node) -> tuple[bytes, Splice]:
    """An array of the items from `first` on, with the comments above it, and the splice that removes them."""
    opening, closing = padding(source, array)
    before, end = previous_item(first), array.end_byte - 1
    if before is None:
        return source[array.start_byte : array.end_byte], Splice(array.start_byte + 1, end)
    start = end_of(source, before)
    tail = source[start:end].lstrip()
    kept, comma = source[before.end_byte : start], comma_after(before)
    if comma and not comma_after(members(array)[-1]):
        kept = source[before.end_byte : comma.start_byte] + source[comma.end_byte : start]
    if b"//" in kept and not re.search(rb"[\r\n]", closing):
        closing = newline(source) + indent_of(source, array)
    return b"[" + opening + tail + b"]", Splice(before.end_byte, end, kept + closing)


def append_all(source: bytes, array: Node, other: Node, comments: list[bytes]) -> list[Splice]:
    """The splices that add all that `other` holds, after these comments, to the end of `array`."""
    last, end = members(array)[-1], array.end_byte - 1
    start = len(source[:end].rstrip())
    added = source[other.start_byte + 1 : other.end_byte - 1]
    own_lines = starts_line(source, last) or comments or array.children[-2].type == "comment"
    space = newline(source) + indent_of(source, last) if own_lines else b" "
    closing = added[len(added.rstrip()) :] if other.children[-2].type == "comment" else source[start:end]
    text = b"".join(space + part for part in (*comments, added.strip())) + closing
    return [
        Splice(last.end_byte, last.end_byte, b"" if comma_after(last) else b","),
        Splice(start, end, text),
    ]
