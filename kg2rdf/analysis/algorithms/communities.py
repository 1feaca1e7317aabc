"""Communities by Louvain's method, and the modularity of a partition.

networkx sweeps every node until none moves. Revisiting only the neighbours of a node that moved finds as
good a partition several times sooner, and `stats` waits for it.
"""

import random
from collections import Counter, deque
from collections.abc import Sequence

from kg2rdf.analysis.algorithms.network import Network, Pair, largest_first, numbering, undirected

Weights = list[dict[int, int]]
"""Each node's neighbours, with the weight of the edge. A loop counts twice."""

_SEED = 1
_MOST_TRIES, _EDGES_TO_TRY = 10, 40_000


def _move_nodes(weights: Weights, community_of: list[int], rng: random.Random) -> None:
    """Move each node to the neighbouring community that gains most, until none gains."""
    degrees = [sum(row.values()) for row in weights]
    whole, totals = sum(degrees), [0] * len(weights)
    for node, degree in enumerate(degrees):
        totals[community_of[node]] += degree
    waiting = deque(rng.sample(range(len(weights)), len(weights)))
    queued = [True] * len(weights)
    while waiting:
        node = waiting.popleft()
        queued[node] = False
        own, degree, row = community_of[node], degrees[node], weights[node]
        ties = {own: -row.get(node, 0)}
        for other, weight in row.items():
            ties[community_of[other]] = ties.get(community_of[other], 0) + weight
        totals[own] -= degree
        best, most = own, ties[own] * whole - totals[own] * degree
        for community, weight in ties.items():
            if (gain := weight * whole - totals[community] * degree) > most:
                best, most = community, gain
        totals[best] += degree
        if best != own:
            community_of[node] = best
            for other in row:
                if not queued[other] and community_of[other] != best:
                    queued[other] = True
                    waiting.append(other)


def _louvain(weights: Weights, rng: random.Random) -> list[int]:
    community_of = list(range(len(weights)))
    _move_nodes(weights, community_of, rng)
    numbers = {community: number for number, community in enumerate(dict.fromkeys(community_of))}
    if len(numbers) == len(weights):
        return community_of
    community_of = [numbers[community] for community in community_of]
    merged: Weights = [{} for _ in numbers]
    for node, row in enumerate(weights):
        into = merged[community_of[node]]
        for other, weight in row.items():
            into[community_of[other]] = into.get(community_of[other], 0) + weight
    above = _louvain(merged, rng)
    community_of = [above[community] for community in community_of]
    _move_nodes(weights, community_of, rng)  # a merge can leave single nodes on the wrong side
    return community_of


def communities(network: Network) -> list[list[int]]:
    """Every node in one, the largest first. Each is connected, and the same network gives the same ones."""
    size = network.size + len(network.tags)
    edges = [*network.pairs, *network.memberships]
    edges += [(n, node) for n, group in enumerate(network.tags.values(), network.size) for node in group]
    weights: Weights = [{} for _ in range(size)]
    for a, b in edges:
        weights[a][b] = weights[b][a] = weights[a].get(b, 0) + 1
    rng = random.Random(_SEED)

    def attempt() -> list[list[int]]:
        community_of = _louvain(weights, rng)
        return Network(
            size, undirected((a, b) for a, b in edges if community_of[a] == community_of[b])
        ).components

    # The smaller the graph, the more the result hangs on the order of visits, and the less a retry costs.
    tries = min(_MOST_TRIES, 1 + _EDGES_TO_TRY // (size + len(edges) + 1))
    best = max((attempt() for _ in range(tries)), key=lambda groups: modularity(edges, groups))
    return largest_first(filter(None, ([node for node in group if node < network.size] for group in best)))


def modularity(pairs: Sequence[Pair], groups: Sequence[Sequence[int]]) -> float:
    """Each pair is an undirected edge of weight 1."""
    if not (edges := len(pairs)):
        return 0.0
    community_of = numbering(groups)
    inside = sum(community_of[a] == community_of[b] for a, b in pairs)
    ends = Counter(community_of[node] for pair in pairs for node in pair)
    return inside / edges - sum(count * count for count in ends.values()) / (2 * edges) ** 2
