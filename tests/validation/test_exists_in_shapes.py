"""Users' shapes with EXISTS give pySHACL's results, though the fast engine puts their patterns in order."""

import os
import random

import pyoxigraph as ox
import pytest

from kg2rdf.base.terms import ASSERTED, SH
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.shacl.validator import validate_dataset
from kg2rdf.core.store.exists import in_rdflib, order
from kg2rdf.core.store.oxigraph import OxigraphDataset
from tests.core.exists_cases import PREFIX, Queries, turtle
from tests.core.test_exists import NOTES, filled

SEEDS = range(int(os.environ.get("KG2RDF_TEST_SEEDS", "2")))


@pytest.fixture(autouse=True)
def small_graphs_count_as_large(monkeypatch):
    monkeypatch.setattr(order, "FEW", 1)


def constraint(where):
    return f'sh:targetSubjectsOf :p ; sh:sparql [ sh:select """{PREFIX}SELECT $this {{ {where} }}""" ]'


def target(where):
    select = f'sh:select """{PREFIX}SELECT ?this {{ {where} }}"""'
    return f"sh:target [ a sh:SPARQLTarget ; {select} ] ; sh:class :Nothing"


def at_fault(engine, data, shape):
    text = f"{PREFIX} PREFIX sh: <{SH}> :shape a sh:NodeShape ; {shape} ."
    shapes = ShapesGraph([quad.triple for quad in ox.parse(text, ox.RdfFormat.TURTLE)])
    return {result.focus for result in validate_dataset(filled(engine, data), shapes, [ASSERTED])}


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or original(*given))
    return calls


@pytest.mark.parametrize("seed", SEEDS)
def test_a_constraint_gives_pyshacls_results(seed, monkeypatch):
    rng, rewritten, runs = random.Random(seed), 0, calls_of(monkeypatch, OxigraphDataset, "solutions")
    for _ in range(20):
        queries = Queries(rng, wild=False, subject="$this")
        # Without a pattern of its own, $this is put into the text of the query.
        where = queries.where() if rng.random() < 0.5 else f"FILTER ({queries.condition()})"
        data, shape = turtle(rng), constraint(where)
        runs.clear()
        assert at_fault("oxigraph", data, shape) == at_fault("reference", data, shape), shape
        rewritten += any("LATERAL" in text for _, text, *_ in runs)
    assert rewritten > 7


@pytest.mark.parametrize("seed", SEEDS)
def test_a_target_gives_pyshacls_results(seed, monkeypatch):
    rng, ordered, runs = random.Random(seed), 0, calls_of(monkeypatch, in_rdflib, "evalBGP")
    for _ in range(30):
        data, shape = turtle(rng), target(Queries(rng, wild=False, subject="?this").where())
        runs.clear()
        expected = at_fault("reference", data, shape)
        assert not runs
        assert at_fault("oxigraph", data, shape) == expected, shape
        ordered += bool(runs)
    assert ordered > 7


def test_a_target_starts_from_its_row(monkeypatch):
    runs = calls_of(monkeypatch, in_rdflib, "evalBGP")
    shape = target("?this a :Note FILTER NOT EXISTS { ?m a :Note . ?m :to ?this }")
    assert at_fault("oxigraph", NOTES, shape) == {f"<http://e/n{n}>" for n in range(4, 8)}
    assert {str(triples[0][1]) for _, triples in runs} == {"http://e/to"}


@pytest.mark.parametrize(
    "test", ["?m a :Note . ?m :to* ?this", "{ SELECT ?m ?this { ?m a :Note . ?m :to ?this } LIMIT 1 }"]
)
def test_near_misses_in_a_target_keep_rdflibs_order(test, monkeypatch):
    runs = calls_of(monkeypatch, in_rdflib, "evalBGP")
    shape = target(f"?this a :Note FILTER EXISTS {{ {test} }}")
    assert at_fault("oxigraph", NOTES, shape) == at_fault("reference", NOTES, shape) != set()
    assert not runs


def test_a_constraint_is_rewritten_once_for_all_its_focus_nodes(monkeypatch):
    plans = calls_of(monkeypatch, OxigraphDataset, "planned")
    shape = constraint("FILTER NOT EXISTS { ?m a :Note . ?m :to $this }").replace("Of :p", "Of :to")
    assert len(at_fault("oxigraph", NOTES, shape)) == 4
    assert sum("EXISTS" in text for _, text, *_ in plans) == 1
