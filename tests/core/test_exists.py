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


NOTES = PREFIX + " ".join(f":n{n} a :Note ; :tag :t{n % 2} ; :to :n{n // 2} ." for n in range(8))


def inside_exists(where):
    """What runs after the first EXISTS, or None if that is as it was written."""
    dataset, query = filled("oxigraph", NOTES), f"{PREFIX}SELECT * {{ {where} }}"
    assert answer(dataset, query) == as_written(dataset, query)
    planned = dataset.planned(query, GRAPHS)
    return None if planned == query else " ".join(planned.partition("EXISTS")[2].replace(" .", "").split())


@pytest.mark.parametrize(
    "where",
    [
        "?n a :Note FILTER NOT EXISTS { ?m :to ?n . ?m a :Note }",
        "FILTER NOT EXISTS { ?m a :Note . ?m :to ?n } ?n a :Note",
        "?n a :Note FILTER (?n = :n1 || !EXISTS { ?m a :Note ; :to ?n })",
        "?n a :Note FILTER EXISTS { ?m a :Note FILTER (?m != ?n) ?n ^:to ?m }",
        "?n a :Note FILTER EXISTS { ?m a :Note . ?m :tag :t1 . ?m :to ?n }",
        "?n a :Note BIND (IF(EXISTS { ?m a :Note . ?m :to ?n }, 1, 0) AS ?linked)",
        "?k :to ?n OPTIONAL { ?k :tag ?t FILTER EXISTS { ?m a :Note . ?m :to ?n } }",
        "GRAPH ?g { ?n a :Note FILTER EXISTS { ?m a :Note . ?m :to ?n } }",
        "{ SELECT ?n { ?n a :Note FILTER EXISTS { ?m a :Note . ?m :to ?n } } }",
        "{ SELECT ?n { ?n :to ?m } } FILTER EXISTS { ?m a :Note . ?m :to ?n }",
        "?n a :Note MINUS { ?m :to :n3 } FILTER EXISTS { ?m a :Note . ?m :to ?n }",
        "?n a :Note FILTER EXISTS { ?n :tag ?t FILTER NOT EXISTS { ?m a :Note . ?m :to ?n } }",
        "VALUES ?n { :n1 } FILTER EXISTS { ?m a :Note . ?m :to ?n }",
    ],
)
def test_the_pattern_that_has_the_rows_value_comes_first(where):
    assert "{ ?m :to ?n LATERAL { ?m a :Note }" in inside_exists(where)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("[ a :Note ] :to ?n", ":to ?n LATERAL { ?_b"),
        ("?n ^:to/a :Note", ":to ?n LATERAL { ?_b"),
        ("?m :tag ?t . ?m :to ?n", "?m :to ?n LATERAL { ?m :tag ?t }"),
        ("?m a :Note . ?n :to+ ?m", "?n :to+ ?m LATERAL { ?m a :Note }"),
        ("?m a :Note { ?m :to ?n } UNION { ?n :to ?m }", "UNION { ?n :to ?m } LATERAL { ?m a :Note }"),
        ("?m :to ?n OPTIONAL { ?m :tag ?u }", "?m :to ?n LATERAL { OPTIONAL { ?m :tag ?u } }"),
        ("BIND (?n AS ?m) ?m a :Note", "BIND (?n AS ?m) LATERAL { ?m a :Note }"),
        ("?m a :Note VALUES ?p { :to } ?m ?p ?n", "?m ?p ?n LATERAL { ?m a :Note } VALUES ?p"),
        ("?m a ?c VALUES ?c { :Note } VALUES ?p { :tag } ?m ?p ?n", "?m ?p ?n LATERAL { ?m a ?c } VALUES ?c"),
        # These two would be slower the other way: nothing is a :Template, and the path would be walked many times.
        ("?m :tag ?t . ?m a :Template", "?m a :Template LATERAL { ?m :tag ?t }"),
        ("?n :to ?m . ?m :to+ ?n . ?m a :Note", "LATERAL { ?m a :Note } ?m :to+ ?n"),
    ],
)
def test_other_forms(test, expected):
    assert expected in inside_exists(f"?n :tag ?t FILTER EXISTS {{ {test} }}")


@pytest.mark.parametrize(
    "where",
    [
        "?n a :Note FILTER EXISTS { ?m :to ?n }",
        "?n a :Note FILTER EXISTS { ?m :to ?n . ?n :to ?m }",
        '?n a :Note FILTER (?n != "EXISTS { ?m :to ?n . ?m a :Note }")',
        "?n a :Note # FILTER EXISTS { ?m :to ?n . ?m a :Note }\n",
        "?n :tag ?t FILTER EXISTS { ?m :to ?n BIND (:t0 AS ?t) ?m :tag ?t . ?m a :Note }",
        "?n a :Note FILTER EXISTS { ?m :to ?n { ?m a :Note FILTER (!BOUND(?k)) } }",
        "?n a :Note FILTER EXISTS { ?m a :Note MINUS { ?m :tag :t0 } ?m :to ?n }",
        "?n a :Note FILTER EXISTS { ?m a :Note VALUES ?k { 1 } MINUS { ?m :tag :t0 } ?m :to ?n }",
        "?n a :Note FILTER EXISTS { OPTIONAL { ?m :tag :t0 } ?m :to ?n }",
        "?n a :Note FILTER EXISTS { { SELECT ?m { ?m a :Note . ?m :to ?n } LIMIT 1 } }",
        "?n a :Note FILTER EXISTS { _:m :to ?n . _:m a :Note BIND (1 AS ?one) _:m :tag :t0 }",
        "?n a :Note FILTER EXISTS { ?m :to ?n . ?m a :Note . ?m :to (1 2) }",
        "?n a :Note FILTER EXISTS { ?m :to ?n . ?m a :Note . ?m :to +1 }",
        "?m :to ?k OPTIONAL { { ?k :to ?n FILTER EXISTS { ?m :to ?n OPTIONAL { ?m a :Note ; :tag ?t } } } }",
    ],
)
def test_near_misses_run_as_they_are_written(where):
    assert inside_exists(where) is None


def test_an_exists_in_an_inner_group_does_not_start_to_see_outside_values():
    assert inside_exists(
        ":n2 :to ?n, ?m OPTIONAL { { ?n :tag ?t FILTER EXISTS { ?m :to ?n . ?m a :Note } } }"
    )


@pytest.mark.parametrize("engine", ["oxigraph", "reference"])
@pytest.mark.parametrize("around", ["{{ {} }}", "OPTIONAL {{ {{ {} }} }}"])
def test_another_name_keeps_an_outside_value_from_an_inner_group(engine, around):
    """The manual's remedy. By the standard ?m would do as well as ?k, but both engines give it its outside value."""
    dataset = filled(engine, PREFIX + ":a :p :n . :n :q :c . :b :r :n .")

    def found(name):
        inner = around.format(f"?n :q ?c FILTER EXISTS {{ {name} :r ?n }}")
        return any(row[0] for row in dataset.query(f"{PREFIX}SELECT ?c {{ ?m :p ?n {inner} }}").rows)

    assert (found("?k"), found("?m")) == (True, False)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?n (%s AS ?found) { ?n a :Note }",
        "SELECT (COUNT(*) AS ?notes) { ?n a :Note } GROUP BY (%s)",
        "SELECT ?n { ?n a :Note } GROUP BY ?n HAVING (%s)",
        "SELECT ?n { ?n a :Note } ORDER BY (%s)",
    ],
)
def test_an_exists_outside_the_patterns_is_explained_on_rdflib(query):
    query, fast = PREFIX + query % "EXISTS { ?m a :Note . ?m :to ?n }", filled("oxigraph", NOTES)
    assert is_rewritten(fast, query)
    assert answer(fast, query) == as_written(fast, query)
    with pytest.raises(QueryError, match="Write BIND"):
        filled("reference", NOTES).query(query)


def test_a_query_near_the_limits_is_not_taken_past_them():
    level = "FILTER EXISTS {{ ?m{0} a :Note ; :to ?n "
    assert inside_exists("?n a :Note " + "".join(map(level.format, range(3))) + "}" * 3)
    assert not inside_exists(":n0 :to ?n " + "".join(map(level.format, range(60))) + "}" * 60)


def test_made_up_variables_avoid_the_querys_own():
    values = " ".join(f"VALUES ?{stem}b{n} {{ 1 }}" for stem in ("_", "__") for n in range(10, 20))
    assert inside_exists(f"?n a :Note FILTER EXISTS {{ [ a :Note ] :to ?n }} {values}")


def test_a_query_with_service_is_left_alone():
    query = PREFIX + "ASK { SERVICE :s { ?n a :Note FILTER EXISTS { ?m a :Note . ?m :to ?n } } }"
    assert not is_rewritten(filled("oxigraph", NOTES), query)


@pytest.mark.parametrize("tag", ["t0", "t1", "none"])
def test_a_parameter_inside_the_exists(tag):
    query = PREFIX + "SELECT ?n { ?n a :Note FILTER EXISTS { ?m a :Note ; :tag ?t ; :to ?n } }"
    fast, reference = (
        answer(filled(engine, NOTES), query, bindings={"t": ox.NamedNode(EX + tag)})
        for engine in ("oxigraph", "reference")
    )
    assert fast == reference
    assert len(fast[1]) == (0 if tag == "none" else 4)


@pytest.mark.parametrize(
    ("test", "after", "line"),
    [
        ("?m :to ?n", "FILTER (?n = )", 5),
        ("?m nope:to ?n", "", 3),
        ("?m :to ?n . .", "", 3),
        ('?m :to ?n . ?m "to" ?n', "", 3),
    ],
)
def test_a_syntax_error_is_in_the_users_own_text(test, after, line):
    query = f"{PREFIX}SELECT * {{ ?n a :Note FILTER EXISTS {{\n?m a :Note .\n{test}\n}}\n{after} }}"
    with pytest.raises(QueryError) as caught:
        filled("oxigraph", NOTES).query(query)
    assert caught.value.line == line
    assert "LATERAL" not in caught.value.message


def test_a_broken_query_is_never_mended_and_never_breaks_the_rewrite():
    rng, dataset, broken = random.Random(0), filled("oxigraph", turtle(random.Random(0))), 0
    for _ in range(400):
        words = Queries(rng, wild=True).query().split(" ")
        at = rng.randrange(3, len(words))
        words[at : rng.choice([at, at + 1, at + 1, None])] = rng.choice([[], [], [rng.choice(words)]])
        try:
            expected = as_written(dataset, query := " ".join(words))
        except (SyntaxError, RuntimeError):
            broken += 1
            assert dataset.planned(query, GRAPHS) == query
        else:
            assert as_written(dataset, dataset.planned(query, GRAPHS)) == expected, query
    assert 100 < broken < 390
