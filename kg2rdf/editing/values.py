"""Frontmatter as plain lists, dicts and strings, and the marks that say how an edit is to be written."""

from collections.abc import Sequence
from typing import Any, Self, TypeGuard

from kg2rdf.base.scalars import guess
from kg2rdf.base.yamltree import Node, datatype_of
from kg2rdf.editing.splices import Splice, apply

Fields = dict[str, Any]


class Unquoted(str):
    """A number, boolean or date, which stands without quotes."""


class Typed(str):
    """A value as a user typed it. It is a number, boolean or date if it looks like one and replaces a bare value."""


class Patched(str):
    """A string that differs from the one it replaces only in these stretches, each with no space at its ends."""

    old: str
    splices: Sequence[Splice]

    def __new__(cls, old: str, splices: Sequence[Splice]) -> Self:
        new = super().__new__(cls, apply(old, splices))
        new.old, new.splices = old, splices
        return new


class Rekeyed(str):
    """A key that takes the place of the key `old`."""

    old: str

    def __new__(cls, old: str, key: str) -> Self:
        new = super().__new__(cls, key)
        new.old = old
        return new


class Spread(tuple[Any, ...]):
    """Several list items in the place of one."""


REMOVED = Spread()
"""In the place of a list's item or of a key's value, it takes that item or key away."""


def data_of(node: Node) -> Any:
    value = node.value
    if isinstance(value, str):
        return Unquoted(value) if node.plain and (node.datatype or guess(value)) else value
    if isinstance(value, list):
        return [data_of(item) for item in value if not (item.plain and item.value == "")]
    return {key: data_of(item) for key, item in value.items()}


def copied(value: Any) -> Any:
    """A deep copy, with each Spread spread out."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items() if item is not REMOVED}
    return [copied(item) for item in spread(value)]


def spread(items: Sequence[Any]) -> list[Any]:
    return [part for item in items for part in (item if type(item) is Spread else (item,))]


def is_text(value: object) -> TypeGuard[str]:
    """Whether this says something, and is a string as `Node.string` has it."""
    if not isinstance(value, str) or (type(value) is Unquoted and datatype_of(value)):
        return False
    return bool(value.strip())


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if is_blank(value) else [value]
