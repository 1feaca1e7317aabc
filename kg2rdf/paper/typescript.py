"""The literal data in a TypeScript module, read from its syntax tree. Nothing is run."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from kg2rdf.base.text import decode, shorten

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\}|(.))", re.DOTALL)
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_CHANGE = re.compile(
    r"(?<![\w$.])([A-Za-z_$][\w$]*+)(?:\.\w++|\[[^\[\]]*+\]|!)*?"
    r"(?:\.(?:push|unshift|splice|pop|shift|reverse|sort)\s*\(|\s*=(?![=>]))"
)
_DEPTH = 40
_LANGUAGE = tree_sitter.Language(tree_sitter_typescript.language_typescript())


class Call(NamedTuple):
    """`name({…})`. For a bare or frozen object the name is empty."""

    name: str
    node: Node
    """All of it, as its list or export writes it."""
    object: Node
    fields: dict[str, Node]


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _unescape(match: re.Match[str]) -> str:
    if match[4] is not None:
        return _SIMPLE_ESCAPES.get(match[4], match[4])
    return chr(min(int(match[1] or match[2] or match[3], 16), 0x10FFFF))


class Module:
    """One file. Nodes' offsets count the bytes of `source`, which is its text in UTF-8."""

    def __init__(self, data: bytes):
        self.source = decode(data).text.encode()
        parsed = re.sub(rb"\r(?!\n)", b"\n", self.source)
        self.root = tree_sitter.Parser(_LANGUAGE).parse(parsed).root_node
        self.unread: list[tuple[str, int]] = []
        """What was asked for but is not literal data: the reason, and the line."""

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def error_line(self) -> int | None:
        node = self.root
        if not node.has_error:
            return None
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return line_of(node)

    @functools.cached_property
    def _constants(self) -> dict[str, Node]:
        constants = {}
        for statement in self.root.named_children:
            declaration = statement.child_by_field_name("declaration") or statement
            for item in declaration.named_children:
                if item.type == "variable_declarator" and (value := item.child_by_field_name("value")):
                    constants[self.text(item.children[0])] = value
        return constants

    @functools.cached_property
    def _changes(self) -> dict[str, Node]:
        """For each name, a statement that changes its value, as `blocks.push("a")` does."""
        return {
            name: statement
            for statement in self.root.named_children
            if statement.type in ("expression_statement", "if_statement", "for_statement", "for_in_statement")
            for name in _CHANGE.findall(self.text(statement))
        }

    def _call_parts(self, node: Node) -> tuple[str, Node] | None:
        if node.type != "call_expression":
            return None
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None or arguments is None or not members(arguments):
            return None
        return "".join(self.text(function).split()), members(arguments)[0]

    def resolve(self, node: Node) -> Node:
        """The value behind casts, brackets, `Object.freeze` and the file's own constants."""
        for _ in range(_DEPTH):
            if node.type in _WRAPPERS:
                node = members(node)[0]
            elif node.type.endswith("identifier") and self.text(node) in self._constants:
                if change := self._changes.get(self.text(node)):
                    self._give_up(change, "carried out")
                node = self._constants[self.text(node)]
            elif (parts := self._call_parts(node)) and parts[0] == "Object.freeze":
                node = parts[1]
            else:
                break
        return node

    def _give_up(self, node: Node, wanted: str) -> None:
        self.unread.append((f"`{shorten(self.text(node), 50)}` is not {wanted}", line_of(node)))

    def default_export(self) -> Call | None:
        for statement in self.root.named_children:
            if statement.type == "export_statement" and (value := statement.child_by_field_name("value")):
                return self.call(value)
        return None

    def call(self, node: Node) -> Call | None:
        name, value = "", self.resolve(node)
        if parts := self._call_parts(value):
            name, value = parts[0].rpartition(".")[2], self.resolve(parts[1])
        if value.type != "object":
            self._give_up(node, "an object literal")
            return None
        fields = {}
        for member in members(value):
            key, given = member.child_by_field_name("key"), member.child_by_field_name("value")
            if member.type == "shorthand_property_identifier":
                fields[self.text(member)] = member
            elif key and given and key.type != "computed_property_name":
                fields[self.text(key).strip("\"'")] = given
            elif member.type != "method_definition" or any(part.type == "get" for part in member.children):
                self._give_up(member, "a plain property")
        return Call(name, node, value, fields)

    def is_absent(self, node: Node | None) -> bool:
        return node is None or self.resolve(node).type in ("undefined", "null")

    def string(self, node: Node | None, depth: int = 0) -> str | None:
        if node is None or self.is_absent(node):
            return None
        value = self.resolve(node)
        if value.type == "binary_expression" and value.children[1].type == "+" and depth < 8:
            parts = [self.string(part, depth + 1) for part in members(value)]
            return None if None in parts else "".join(filter(None, parts))
        computed = any(child.type == "template_substitution" for child in value.children)
        if value.type not in ("string", "template_string") or computed:
            self._give_up(node, "a string literal")
            return None
        text = self.text(value)[1:-1]
        if "\\" in text:
            text = _ESCAPE.sub(_unescape, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text

    def items(self, node: Node | None) -> Iterator[Node]:
        """The items of an array, with spreads opened. Any other value is its own only item."""
        if node is None or self.is_absent(node):
            return
        value = self.resolve(node)
        pending = members(value)[::-1] if value.type == "array" else [node]
        opened = {value.id}
        while pending:
            item = pending.pop()
            inner = self.resolve(members(item)[0]) if item.type == "spread_element" else None
            if inner is None:
                yield item
            elif inner.type == "array" and inner.id not in opened:
                opened.add(inner.id)
                pending += members(inner)[::-1]
            else:
                self._give_up(item, "a list written in this file")

    def calls(self, node: Node | None) -> list[Call]:
        return list(filter(None, map(self.call, self.items(node))))

    def strings(self, node: Node | None) -> Iterator[tuple[str, Node]]:
        for item in self.items(node):
            if (text := self.string(item)) is not None:
                yield text, item
