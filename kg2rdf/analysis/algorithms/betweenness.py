"""Betweenness centrality: exact from rustworkx, or estimated from a seeded sample of starting nodes."""

import random
from collections.abc import Sequence

from kg2rdf.analysis.algorithms.network import Network

SAMPLE = 256
_SEED = 1
_BATCH_CELLS = 1_000_000


def from_sources(network: Network, sources: Sequence[int]) -> list[float]:
    """For each node, its share of the shortest routes from each source to each other node, summed.

    Brandes' algorithm, a level at a time for a batch of sources. rustworkx cannot sample, and networkx
    walks a node at a time in Python.
    """
    import numpy as np

    size = network.size
    pairs = np.array(network.pairs, dtype=np.int64).reshape(-1, 2)
    tails, heads = np.concatenate([pairs, pairs[:, ::-1]]).T
    shifts = (heads - tails)[np.argsort(tails, kind="stable")]
    degrees = np.bincount(tails, minlength=size)
    starts = np.cumsum(degrees) - degrees
    total = np.zeros(size)
    width = max(1, _BATCH_CELLS // (size + len(shifts)))
    for first in range(0, len(sources), width):
        batch = np.array(sources[first : first + width])
        roots = frontier = batch + np.arange(len(batch)) * size
        routes, share = np.zeros(len(batch) * size), np.zeros(len(batch) * size)
        seen, slot = np.zeros(len(routes), dtype=bool), np.zeros(len(routes), dtype=np.int64)
        routes[roots], seen[roots] = 1, True
        levels = []
        while len(frontier):
            nodes = frontier % size
            counts = degrees[nodes]
            near = np.repeat(frontier, counts)
            far = (
                near
                + shifts[np.repeat(starts[nodes] - np.cumsum(counts) + counts, counts) + np.arange(len(near))]
            )
            new = np.flatnonzero(~seen[far])
            near, far = near[new], far[new]
            np.add.at(routes, far, routes[near])
            levels.append((near, far))
            seen[far], slot[far] = True, new
            frontier = far[slot[far] == new]
        for near, far in reversed(levels):
            np.add.at(share, near, routes[near] / routes[far] * (1 + share[far]))
        share[roots] = 0
        total += share.reshape(-1, size).sum(axis=0)
    return [float(value) for value in total]


def betweenness(network: Network, exact_up_to: int) -> tuple[list[float], int | None]:
    """Each node's, from 0 to 1, and the size of the sample if one was taken."""
    import rustworkx

    size = network.size
    linked = sorted({node for pair in network.pairs for node in pair})
    if len(linked) <= max(exact_up_to, SAMPLE):
        exact = rustworkx.betweenness_centrality(network.graph)
        return [round(exact[node], 12) for node in range(size)], None  # threads add up in any order
    scale = len(linked) / SAMPLE / ((size - 1) * (size - 2))
    sums = from_sources(network, random.Random(_SEED).sample(linked, SAMPLE))
    return [round(min(1.0, value * scale), 12) for value in sums], SAMPLE


def cut_nodes(network: Network) -> set[int]:
    """Those whose removal leaves more components."""
    import rustworkx

    return set(rustworkx.articulation_points(network.graph))
