"""Finds the blocks that need one another, which no order can put right."""

from collections.abc import Sequence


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
