"""The computations, held to brute force and to networkx."""

import itertools
import random
from fractions import Fraction
from unittest import mock

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf.analysis.algorithms.betweenness import SAMPLE, betweenness, cut_nodes, from_sources
from kg2rdf.analysis.algorithms.communities import communities, modularity
from kg2rdf.analysis.algorithms.network import Network, undirected
from kg2rdf.analysis.algorithms.similarity import Claim, candidates, similar_claims

OPPOSED = {"up": {"down", "none"}, "down": {"up", "none"}, "none": {"up", "down"}}
word_sets = st.frozensets(st.sampled_from("abcdefghijklmn"))
thresholds = st.sampled_from([0, 0.05, 0.2, 0.25, 0.4, 0.5, 0.75, 1]).map(lambda t: Fraction(str(t)))
claim_lists = st.lists(
    st.builds(Claim, st.sampled_from([*OPPOSED, "other"]), word_sets, word_sets), max_size=25
)
networks = st.integers(1, 25).flatmap(
    lambda size: st.lists(st.tuples(st.integers(0, size - 1), st.integers(0, size - 1)), max_size=50).map(
        lambda pairs: Network(size, undirected(pairs))
    )
)


def as_networkx(network):
    graph = nx.empty_graph(network.size)
    graph.add_edges_from(network.pairs)
    return graph


@given(claim_lists, thresholds, thresholds)
def test_the_join_equals_brute_force(claims, cause, effect):
    def jaccard(a, b):
        return Fraction(len(a & b), len(a | b) or 1)

    expected = [
        (i, j, float(jaccard(a.cause, b.cause)), float(jaccard(a.effect, b.effect)))
        for (i, a), (j, b) in itertools.combinations(enumerate(claims), 2)
        if b.polarity in OPPOSED.get(a.polarity, ())
        if jaccard(a.cause, b.cause) >= cause and jaccard(a.effect, b.effect) >= effect
    ]
    assert similar_claims(claims, OPPOSED, cause, effect) == expected
    with mock.patch(
        "kg2rdf.analysis.algorithms.similarity._FEW", 0
    ):  # so that the effects' index is always asked
        assert similar_claims(claims, OPPOSED, cause, effect) == expected


def test_the_join_compares_few_pairs_even_when_all_share_a_word():
    rng = random.Random(1)

    def text():
        return frozenset(["model", *(str(rng.randrange(5000)) for _ in range(12))])

    claims = [Claim(rng.choice(["up", "down"]), text(), text()) for _ in range(2000)]
    assert len(list(candidates(claims, OPPOSED, Fraction(1, 4), Fraction(1, 5)))) < len(claims)


@given(networks)
def test_betweenness_components_and_cuts_agree_with_networkx(network):
    graph = as_networkx(network)
    exact, sample = betweenness(network, 2000)
    assert sample is None and exact == pytest.approx(list(nx.betweenness_centrality(graph).values()))
    raw = nx.betweenness_centrality(graph, normalized=False).values()
    assert from_sources(network, range(network.size)) == pytest.approx([2 * value for value in raw])
    assert sorted(network.components) == sorted(map(sorted, nx.connected_components(graph)))
    assert cut_nodes(network) == set(nx.articulation_points(graph))


def test_a_sample_is_seeded_and_near_the_truth():
    network = Network(1200, undirected(nx.barabasi_albert_graph(1200, 3, seed=1).edges))
    (exact, _), (estimate, sample) = betweenness(network, 2000), betweenness(network, 1000)
    assert sample == SAMPLE and betweenness(network, 1000)[0] == estimate
    for node in sorted(range(1200), key=exact.__getitem__)[-5:]:
        assert estimate[node] == pytest.approx(exact[node], rel=0.25)


@given(networks)
def test_communities_are_a_connected_partition_with_the_modularity_that_networkx_gives(network):
    graph, groups = as_networkx(network), communities(network)
    assert nx.community.is_partition(graph, groups)
    assert all(nx.is_connected(graph.subgraph(group)) for group in groups)
    expected = nx.community.modularity(graph, groups) if network.pairs else 0
    assert modularity(network.pairs, groups) == pytest.approx(expected)


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.planted_partition_graph(12, 25, 0.3, 0.02, seed=1),
        nx.powerlaw_cluster_graph(600, 4, 0.4, seed=1),
        nx.path_graph(300),
    ],
)
def test_communities_are_as_good_as_those_of_networkx(graph):
    network = Network(len(graph), undirected(graph.edges))
    theirs = nx.community.louvain_communities(graph, weight=None, seed=1)
    assert (
        modularity(network.pairs, communities(network))
        >= nx.community.modularity(graph, theirs, weight=None) - 0.01
    )
