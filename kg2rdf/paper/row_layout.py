"""Puts a drawing's nodes in rows, so that Graphviz keeps to reading order and to the shape of a page."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

Pairs = Sequence[tuple[str, str]]


def _rows(groups: Sequence[Sequence[str]], pairs: Pairs, per_row: int) -> list[list[str]]:
    """Each group starts a new row, and a node stands below every earlier one that it is linked to."""
    linked = defaultdict(list)
    for one, other in pairs:
        linked[one].append(other)
        linked[other].append(one)
    rows: list[list[str]] = []
    row_of: dict[str, int] = {}
    for group in groups:
        top = len(rows)
        for node in group:
            row = max([top, *(row_of[other] + 1 for other in linked[node] if other in row_of)])
            while row < len(rows) and len(rows[row]) >= per_row:
                row += 1
            if row == len(rows):
                rows.append([])
            rows[row].append(node)
            row_of[node] = row
    return rows


def stacked(groups: Sequence[Sequence[str]], pairs: Pairs, per_row: int = 4) -> Iterator[str]:
    """Invisible edges that hold the groups one below another, at most `per_row` nodes wide."""
    for upper, lower in itertools.pairwise(_rows(groups, pairs, per_row)):
        for one, other in itertools.zip_longest(upper, lower):
            yield f"{one or upper[-1]} -> {other or lower[-1]} [style=invis];"


def is_deep(nodes: Sequence[str], pairs: Pairs) -> bool:
    """Whether its rows, turned into columns, are wider than tall. A node is about three times as wide as tall."""
    rows = _rows([nodes], pairs, len(nodes))
    return 3 * len(rows) >= 1.5 * max(map(len, rows), default=0)
