"""Gathers values under their keys."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """Each key's values. Both keep the order in which they came."""
    groups: dict[K, list[V]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def sole_pairs(left: Iterable[tuple[Hashable, V]], right: Iterable[tuple[Hashable, V]]) -> dict[V, V]:
    """Pairs the values that are the only ones with their key on each side. An empty key pairs nothing."""
    ones, others = grouped(left), grouped(right)
    shared = ones.keys() & others.keys()
    return {ones[key][0]: others[key][0] for key in shared if key and len(ones[key]) == len(others[key]) == 1}
