"""An undirected graph of numbered nodes with its connected components, and the knots of a directed one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import rustworkx

Pair = tuple[int, int]
T = TypeVar("T")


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

    @cached_property
    def components(self) -> list[list[int]]:
        return self.components_if(self.tags)

    def components_if(self, tags: Mapping[str, Sequence[int]], without: int | None = None) -> list[list[int]]:
        """As they would be if these tags joined their nodes, and one node were gone."""
        import rustworkx

        graph = self.graph.copy()
        graph.add_edges_from_no_data([(group[0], node) for group in tags.values() for node in group[1:]])
        if without is not None:
            graph.remove_node(without)
        return largest_first(rustworkx.connected_components(graph))


def undirected(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted({(a, b) if a < b else (b, a) for a, b in pairs if a != b})


def _directed(steps: Iterable[tuple[T, T]]) -> tuple["rustworkx.PyDiGraph[None, None]", list[T]]:
    """The graph, and what each of its numbers stands for."""
    import rustworkx

    numbers: dict[T, int] = {}
    pairs = [(numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers))) for a, b in steps]
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(pairs)
    return graph, list(numbers)


def knots(steps: Iterable[tuple[T, T]]) -> Iterator[list[T]]:
    """The strongly connected components that hold a cycle."""
    import rustworkx

    graph, nodes = _directed(steps)
    loops = {a for a, b in graph.edge_list() if a == b}
    for group in rustworkx.strongly_connected_components(graph):
        if len(group) > 1 or group[0] in loops:
            yield [nodes[number] for number in group]


def back_steps(steps: Iterable[tuple[T, T]], start: T) -> list[tuple[T, T]]:
    """Those that close a cycle on a depth-first walk from `start`. Without them, what it reaches has none."""
    import rustworkx

    (graph, nodes), found = _directed(steps), []

    class Visitor(rustworkx.visit.DFSVisitor[None]):
        def back_edge(self, edge: tuple[int, int, None]) -> None:
            found.append((nodes[edge[0]], nodes[edge[1]]))

    rustworkx.digraph_dfs_search(graph, [nodes.index(start)], Visitor())
    return found
