"""Dependency order: the cycles that rule it out, and the fewest moves that put a list into it.

Two items clash when the earlier needs the later, however indirectly. Clashing is a partial order, and the
items that stay are a largest antichain of it, which a maximum matching gives (Dilworth, König).

Sets of items are the bits of an integer. rustworkx has a matching too, but needs every clash as an edge: for
a list of 1,000 that is far out of order, it took 3 to 100 times as long.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence


def cycles(edges: Sequence[tuple[int, int]]) -> dict[int, int]:
    """For each position on a cycle, the number of its strongly connected component, from 1."""
    if all(target < source for source, target in edges):
        return {}
    import rustworkx

    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(edges)
    groups = sorted(
        sorted(group) for group in rustworkx.strongly_connected_components(graph) if len(group) > 1
    )
    return {position: number for number, group in enumerate(groups, 1) for position in group}


def _bits(members: int) -> Iterator[int]:
    while members:
        lowest = members & -members
        yield lowest.bit_length() - 1
        members ^= lowest


def _ordered(size: int, needs: Iterable[tuple[int, int]]) -> list[int]:
    """A dependency order that takes the earliest item whenever there is a choice."""
    import rustworkx

    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from_no_data([(target, source) for source, target in needs])
    return rustworkx.lexicographical_topological_sort(graph, key=lambda item: f"{item:09}")


def _search(
    starts: list[int], clashes: Sequence[int], partner: dict[int, int], taken: int
) -> tuple[int | None, dict[int, int]]:
    """Follow alternating paths: the first free item reached, and whence each was reached."""
    came_from: dict[int, int] = {}
    seen, queue = 0, list(starts)
    for left in queue:
        fresh = clashes[left] & ~seen
        seen |= fresh
        for right in _bits(fresh & ~taken):
            return right, came_from | {right: left}
        for right in _bits(fresh):
            came_from[right] = left
            queue.append(partner[right])
    return None, came_from


def _cover(clashes: Sequence[int]) -> set[int]:
    """A smallest set that holds an item of every clash."""
    partner: dict[int, int] = {}
    matched: dict[int, int] = {}
    taken = 0
    clashing = [item for item, others in enumerate(clashes) if others]
    for start in clashing:
        right, came_from = _search([start], clashes, partner, taken)
        taken |= 0 if right is None else 1 << right
        while right is not None:
            partner[right] = left = came_from[right]
            matched[left], right = right, matched.get(left)
    reached = _search([item for item in clashing if item not in matched], clashes, partner, taken)[1]
    return set(reached) | {left for left, right in matched.items() if right not in reached}


def _clashes(size: int, needs: Sequence[tuple[int, int]]) -> list[int]:
    """For each item, the later ones that it needs."""
    rank = {item: index for index, item in enumerate(_ordered(size, needs))}
    reach = [0] * size
    for source, target in sorted(needs, key=lambda need: rank[need[0]]):
        reach[source] |= reach[target] | 1 << target
    return [members >> item << item for item, members in enumerate(reach)]


def dependency_orders(size: int, needs: Sequence[tuple[int, int]]) -> list[tuple[list[int], set[int]]]:
    """Two shortest ways, each as the new order and the items moved.

    The first would rather bring needed items forward, the second send needing ones back. A forward
    need on a cycle is left as it is.
    """
    component = cycles(needs)
    needs = [(a, b) for a, b in needs if b < a or a not in component or component[a] != component.get(b)]
    last = size - 1
    mirrored = _cover(_clashes(size, [(last - target, last - source) for source, target in needs]))
    orders = []
    for moved in ({last - item for item in mirrored}, _cover(_clashes(size, needs))):
        staying = [item for item in range(last, -1, -1) if item not in moved]
        orders.append((_ordered(size, [*needs, *itertools.pairwise(staying)]), moved))
    return orders
