"""An undirected graph of numbered nodes, and its connected components."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rustworkx

Pair = tuple[int, int]


def largest_first(groups: Iterable[Iterable[int]]) -> list[list[int]]:
    return sorted(map(sorted, groups), key=lambda group: (-len(group), group[0]))


def numbering(groups: Iterable[Iterable[int]]) -> dict[int, int]:
    """The position of each node's group."""
    return {node: number for number, group in enumerate(groups) for node in group}


@dataclass(frozen=True)
class Network:
    size: int
    pairs: Sequence[Pair]
    """Each once, the lower number first, in order."""
    tags: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Tags that join their nodes. Kept as groups, since their pairs grow with the square."""
    memberships: Sequence[Pair] = ()
    """Each map with each of its members. They draw communities together and make no edge."""

    @cached_property
    def graph(self) -> "rustworkx.PyGraph[None, None]":
        import rustworkx

        graph: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
        graph.add_nodes_from([None] * self.size)
        graph.add_edges_from_no_data(self.pairs)
        return graph

    def components(
        self, tags: Mapping[str, Sequence[int]] | None = None, without: int | None = None
    ) -> list[list[int]]:
        import rustworkx

        graph = self.graph.copy()
        groups = (self.tags if tags is None else tags).values()
        graph.add_edges_from_no_data([(group[0], node) for group in groups for node in group[1:]])
        if without is not None:
            graph.remove_node(without)
        return largest_first(rustworkx.connected_components(graph))


def undirected(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted({(a, b) if a < b else (b, a) for a, b in pairs if a != b})
