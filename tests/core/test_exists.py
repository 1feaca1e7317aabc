"""The rewrite of EXISTS never changes an answer, and makes look-ups of what Oxigraph would scan."""

import os
import random
from collections import Counter

import pyoxigraph as ox
import pytest

from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.exists import order
from kg2rdf.core.store.sparql import QueryError
from tests.core.exists_cases import EX, PREFIX, Queries, turtle

SEEDS = range(int(os.environ.get("KG2RDF_TEST_SEEDS", "2")))
GRAPHS = [ASSERTED, f"{EX}g", f"{EX}h"]


@pytest.fixture(autouse=True)
def small_graphs_count_as_large(monkeypatch):
    monkeypatch.setattr(order, "FEW", 1)


def filled(engine, *texts):
    dataset = new_dataset(engine, DEFAULT_BASE)
    for graph, text in zip(GRAPHS, texts, strict=False):
        dataset.add((quad.triple for quad in ox.parse(text, ox.RdfFormat.TURTLE)), graph)
    return dataset


def rows(variables, found):
    return Counter(frozenset((n, str(t)) for n, t in zip(variables, row, strict=True) if t) for row in found)


def answer(dataset, query, graphs=(ASSERTED,), bindings=None):
    table = dataset.query(query, bindings, graphs=graphs)
    return table.variables, rows(table.variables, table.rows)


def as_written(dataset, query, graphs=(ASSERTED,)):
    names = list(map(ox.NamedNode, graphs))
    found = dataset.store.query(query, default_graph=names, named_graphs=names)
    variables = [variable.value for variable in found.variables]
    return variables, rows(variables, map(tuple, found))


def is_rewritten(dataset, query):
    return dataset.planned(query, GRAPHS) != query


@pytest.mark.parametrize("seed", SEEDS)
def test_oxigraph_answers_as_it_does_without_the_rewrite(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(300):
        dataset = filled("oxigraph", turtle(rng, 16), turtle(rng, 8), turtle(rng, 3))
        query = Queries(rng, wild=True).query()
        try:
            expected = as_written(dataset, query, GRAPHS)
        except SyntaxError:
            assert not is_rewritten(dataset, query), query
            continue
        assert answer(dataset, query, GRAPHS) == expected, query
        seen[is_rewritten(dataset, query), bool(expected[1])] += 1
    assert min(seen[True, True], seen[True, False], seen[False, True]) > 20, seen


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answer_is_rdflibs(seed):
    rng, rewritten = random.Random(seed), 0
    for _ in range(60):
        data, query = turtle(rng), Queries(rng, wild=False).query()
        fast, reference = filled("oxigraph", data), filled("reference", data)
        assert answer(fast, query)[1] == answer(reference, query)[1], query
        assert not is_rewritten(reference, query)
        rewritten += is_rewritten(fast, query)
    assert rewritten > 25
