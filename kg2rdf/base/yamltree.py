"""YAML 1.2 as a tree of text with line numbers, within limits."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any

from kg2rdf.base.settings import Limits

NULLS = frozenset(("", "~", "null", "Null", "NULL"))
DEEPEST = 200
"""The most that `limits.nesting` can allow, since later stages recurse over the tree."""


class Node:
    """A scalar's text as written, a list, or a mapping. Nulls are left out of lists and mappings.

    Under a key, `line` is the key's line. `plain` is false for a quoted or block scalar, which is
    text whatever it looks like.
    """

    __slots__ = ("line", "plain", "value")

    def __init__(self, value: "str | list[Node] | dict[str, Node]", line: int, plain: bool = False):
        self.value = value
        self.line = line
        self.plain = plain

    def __repr__(self) -> str:
        return f"Node({self.value!r}, {self.line}, {self.plain})"

    def items(self) -> "list[Node]":
        """The items of a list, or else this node alone."""
        return self.value if isinstance(self.value, list) else [self]

    def data(self) -> Any:
        """Plain lists, dicts and strings."""
        if isinstance(self.value, dict):
            return {key: node.data() for key, node in self.value.items()}
        return [node.data() for node in self.value] if isinstance(self.value, list) else self.value

    @property
    def datatype(self) -> str | None:
        """The XSD type of a plain scalar that is a number, boolean or date. `007` and `1.10` have none."""
        match = _TYPED(self.value) if self.plain else None  # type: ignore[arg-type]
        if match is None:
            return None
        if match.lastgroup in ("date", "dateTime"):
            try:
                datetime.datetime.fromisoformat(match[0])
            except ValueError:
                return None
        return match.lastgroup

    @property
    def string(self) -> str | None:
        """The text, if YAML makes this a string."""
        return self.value if isinstance(self.value, str) and not (self.plain and self.datatype) else None


_TYPED = re.compile(
    r"(?P<integer>0|-?[1-9][0-9]{0,17})"
    r"|(?P<decimal>-?(?:0|[1-9][0-9]{0,17})\.[0-9]{0,17}[1-9])"
    r"|(?P<boolean>true|True|TRUE|false|False|FALSE)"
    r"|(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})"
    r"|(?P<dateTime>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{0,5}[1-9])?"
    r"(?:Z|[+-](?:0[0-9]|1[0-3]):[0-5][0-9])?)"
).fullmatch


class YamlError(Exception):
    def __init__(self, reason: str, line: int):
        super().__init__(reason, line)
        self.reason = reason
        self.line = line


class PastLimit(YamlError):
    """The text may be valid, but is more than the limits allow."""


@dataclass(slots=True)
class Document:
    root: Node | None
    duplicate_keys: list[tuple[str, int]] = field(default_factory=list)
    unquoted_links: list[tuple[str, int]] = field(default_factory=list)


def parse(text: str, first_line: int = 1, limits: Limits = Limits()) -> Document:  # noqa: B008
    """Read one document that has Unix line ends. Raises YamlError."""
    simple = scan_simple(text, first_line, min(limits.nesting, DEEPEST))
    if simple is not None:
        return Document(Node(simple, first_line))
    from kg2rdf.base.yamlevents import compose

    return compose(text, first_line, limits)


_ODD_CHARACTER = re.compile(
    "[\x00-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff\U00010000-\U0010ffff]"
).search
_LINES = re.compile(
    r"^( *+)(- ++)?(?:([A-Za-z_][A-Za-z0-9_-]{0,200}+):(?: ++|$))?"
    r"""(?:("[^"\\\n]*+") *+|([^-?:,\[\]{}#&*!|>'"%@`. \n].*+)|(.*+))$""",
    re.MULTILINE,
).findall


def scan_simple(text: str, first_line: int, nesting: int) -> dict[str, Node] | None:
    """The mapping, if `text` is only block mappings, block lists and one-line scalars; else None.

    Most frontmatter is that simple, and this reads it several times faster than libyaml's events
    can be turned into nodes. A property test holds the two to the same tree.
    """
    if _ODD_CHARACTER(text):
        return None
    root: dict[str, Node] = {}
    current: Any = root
    indent = 0
    stack: list[tuple[int, Any]] = []
    waiting = ""  # a key whose value, if it has one, starts on a later line
    waiting_line = 0
    for line, (spaces, dash, key, quoted, plain, other) in enumerate(_LINES(text), first_line):
        if quoted:
            node = Node(quoted[1:-1], line)
        elif plain:
            plain = plain.rstrip(" ")
            if ": " in plain or " #" in plain or plain[-1] == ":" or plain in NULLS:
                return None
            node = Node(plain, line, True)
        elif other:
            if other != "[]" or len(stack) + 4 >= nesting:
                return None
            node = Node([], line)
        elif key:
            node = None
        elif dash:
            return None
        else:
            continue

        depth = len(spaces)
        if waiting:
            if depth > indent or (dash and depth == indent):
                inner: Any = [] if dash else {}
                current[waiting] = Node(inner, waiting_line)
                stack.append((indent, current))
                if len(stack) + 2 >= nesting:
                    return None
                indent, current = depth, inner
            waiting = ""
        while depth < indent or (depth == indent and not dash and type(current) is list):
            indent, current = stack.pop()
        if depth != indent:
            return None

        if dash:
            if type(current) is not list:
                return None
            if not key:
                current.append(node)
                continue
            inner = {}
            current.append(Node(inner, line))
            stack.append((indent, current))
            indent, current = depth + len(dash), inner
        if not key or key in current:
            return None
        if node is None:
            waiting, waiting_line = key, line
        else:
            current[key] = node
    return root if root and nesting > 2 else None
