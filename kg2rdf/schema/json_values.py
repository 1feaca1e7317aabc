"""The values that a JSON Schema allows, in a form in which `allOf` and `anyOf` can be worked out.

Where the form cannot hold the exact set it holds a larger one, never a smaller.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

TYPES = ("null", "boolean", "number", "string", "array", "object")
_INFINITY = Decimal("Infinity")


@dataclass(frozen=True)
class Facets:
    """What is asked of the values of one JSON type."""

    values: tuple[Any, ...] | None = None
    low: Decimal = -_INFINITY
    high: Decimal = _INFINITY
    """Bounds on a number, on the length of a string, or on the size of an array."""
    whole: bool = False
    patterns: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    items: "Allowed | None" = None
    properties: Mapping[str, "Allowed"] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    closed: bool = False
    has_other_keys: bool = field(default=False, compare=False)
    """Whether a part of the schema that was not carried over may name keys beyond `properties`."""

    def of_key(self, key: str) -> "Allowed":
        return self.properties.get(key, NOTHING if self.closed else ANYTHING)


@dataclass(frozen=True)
class Allowed:
    types: Mapping[str, Facets]
    description: str = field(default="", compare=False)
    at: tuple[str, ...] = field(default=(), compare=False)
    """Where the schema says so."""


FREE = Facets()
ANYTHING = Allowed(dict.fromkeys(TYPES, FREE))
NOTHING = Allowed({})


def _all(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(first + second))


def _shared(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(item for item in first if item in second)


def _both(a: Facets, b: Facets) -> Facets:
    return Facets(
        b.values if a.values is None else a.values if b.values is None else _shared(a.values, b.values),
        max(a.low, b.low),
        min(a.high, b.high),
        a.whole or b.whole,
        _all(a.patterns, b.patterns),
        _all(a.formats, b.formats),
        both(a.items, b.items) if a.items and b.items else a.items or b.items,
        {key: both(a.of_key(key), b.of_key(key)) for key in {**a.properties, **b.properties}},
        _all(a.required, b.required),
        a.closed or b.closed,
        a.has_other_keys or b.has_other_keys,
    )


def both(a: Allowed, b: Allowed) -> Allowed:
    if a is ANYTHING or b is ANYTHING:
        return b if a is ANYTHING else a
    types = {name: _both(facets, b.types[name]) for name, facets in a.types.items() if name in b.types}
    possible = {name: f for name, f in types.items() if f.values != () and f.low <= f.high}
    return Allowed(possible, a.description or b.description, a.at or b.at)


def _either(a: Facets, b: Facets) -> Facets:
    return Facets(
        None if a.values is None or b.values is None else _all(a.values, b.values),
        min(a.low, b.low),
        max(a.high, b.high),
        a.whole and b.whole,
        _shared(a.patterns, b.patterns),
        _shared(a.formats, b.formats),
        either(a.items, b.items) if a.items and b.items else None,
        {key: either(a.of_key(key), b.of_key(key)) for key in {**a.properties, **b.properties}},
        _shared(a.required, b.required),
        a.closed and b.closed,
        a.has_other_keys or b.has_other_keys,
    )


def either(a: Allowed, b: Allowed) -> Allowed:
    shared = {name: _either(facets, b.types[name]) for name, facets in a.types.items() if name in b.types}
    return Allowed({**a.types, **b.types, **shared}, at=a.at or b.at)


def either_is_exact(a: Allowed, b: Allowed) -> bool:
    """Whether `either` allows nothing that both of them refuse."""
    pairs = ((facets, b.types[name]) for name, facets in a.types.items() if name in b.types)
    return all(
        _either(x, y) in (x, y) or replace(x, values=None) == replace(y, values=None) for x, y in pairs
    )


def only(name: str, **facets: Any) -> Allowed:
    """A keyword that bears on one type, and lets every other pass."""
    return Allowed({**ANYTHING.types, name: Facets(**facets)})
