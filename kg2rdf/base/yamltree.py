"""YAML 1.2 as a tree of text with line numbers, within limits."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

NULLS = frozenset(("", "~", "null", "Null", "NULL"))
DEEPEST = 200
"""The most that `limits.nesting` can allow, since later stages recurse over the tree."""

Value: TypeAlias = "str | list[Node] | dict[str, Node]"


class Node:
    """A scalar's text as written, a list, or a mapping. Nulls are left out of lists and mappings.

    Under a key, `line` is the key's line. `plain` is false for a quoted or block scalar, which is
    text whatever it looks like. `start` is the line and the column, from 0, at which a scalar itself starts.
    It may be None for a scalar that is the last thing on `line`, since its place follows from its length.
    """

    __slots__ = ("line", "plain", "start", "value")

    def __init__(self, value: Value, line: int, plain: bool = False, start: tuple[int, int] | None = None):
        self.value = value
        self.line = line
        self.plain = plain
        self.start = start

    def __repr__(self) -> str:
        return f"Node({self.value!r}, {self.line}, {self.plain})"

    def items(self) -> "list[Node]":
        """The items of a list, or else this node alone."""
        return self.value if isinstance(self.value, list) else [self]

    def scalars(self) -> "Iterator[Node]":
        """Every scalar in it, however deep."""
        if isinstance(self.value, str):
            yield self
        else:
            for inner in self.value.values() if isinstance(self.value, dict) else self.value:
                yield from inner.scalars()

    @property
    def is_blank(self) -> bool:
        return isinstance(self.value, str) and not self.value.strip()

    @property
    def is_nothing(self) -> bool:
        """Whether it is one of the ways to write "none": blank, `[]`, `{}`, `false` or `0`."""
        is_false = self.plain and self.value in ("0", "false", "False", "FALSE")
        return is_false or not self.value or self.is_blank

    def data(self) -> Any:
        """Plain lists, dicts and strings."""
        if isinstance(self.value, dict):
            return {key: node.data() for key, node in self.value.items()}
        return [node.data() for node in self.value] if isinstance(self.value, list) else self.value

    @property
    def datatype(self) -> str | None:
        """The XSD type of a plain scalar that is a number, boolean or date. `007` and `1.10` have none."""
        return datatype_of(self.value) if self.plain else None  # type: ignore[arg-type]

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


def datatype_of(plain: str) -> str | None:
    match = _TYPED(plain)
    if match and match.lastgroup in ("date", "dateTime"):
        try:
            datetime.datetime.fromisoformat(plain)
        except ValueError:
            return None
    return match.lastgroup if match else None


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
