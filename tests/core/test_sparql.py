"""The tokeniser and the binder."""

from collections import Counter

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE
from kg2rdf.core.store.dataset import as_table
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.guards import has_dataset_clause
from kg2rdf.core.store.named import describe
from kg2rdf.core.store.reference import _clauses, parseQuery
from kg2rdf.core.store.sparql import QueryError, as_sparql, bind, drop_tables, fill_table, iris_in
from kg2rdf.core.store.tokens import form_of, tokenise, variables_in

TRICKY = ["{", "}", '"', "'", "\\", "#", "\n", "<", ">", "?decoy", "<urn:decoy>", "VALUES ?p {", "u0041", " "]
TEXTS = st.lists(st.sampled_from(TRICKY), max_size=6).map("".join)


def long_string(text):
    return "'''" + text.replace("\\", "\\\\ ").replace("'", "\\'") + "'''"


STRINGS = TEXTS.map(as_sparql) | TEXTS.map(long_string)
COMMENTS = TEXTS.map(lambda text: "#" + text.replace("\n", "").replace("\\", "\\ ") + "\n")
PATTERNS = st.one_of(
    COMMENTS,
    STRINGS.map("?a <urn:p> {} .".format),
    STRINGS.map("VALUES (?v ?w) {{ ({} <urn:row#it's>) }}".format),
    st.sampled_from(
        [
            "?a<urn:tight#x>$b .",
            "?a <urn:p> (?c <urn:member> 1 <urn:next>) .",
            "?a (<urn:one>|^<urn:two>)+ ?d .",
            r"?a x:it\'s\#1 ?e .",
            "FILTER (?a<?f&&?g>1)",
            "FILTER (STR(?h)<'a>')",
            "FILTER <urn:function>(1<?i||?j>=2, <urn:argument>)",
            "FILTER (EXISTS { ?k<urn:inside>$l })",
            "{ SELECT (2<=?m&&?n>3 AS ?o) { ?m ?n ?é } }",
        ]
    ),
)


@settings(max_examples=60)
@given(st.lists(PATTERNS, max_size=4))
def test_the_tokens_are_those_that_rdflib_reads(patterns):
    query = f"PREFIX x: <urn:x:> ASK {{ {' '.join(patterns)} }}"
    variables, iris = set(), set()

    def walk(node):
        if isinstance(node, str):
            {"Variable": variables, "URIRef": iris}.get(type(node).__name__, set()).add(str(node))
        elif node is not None:
            for branch in node.values() if isinstance(node, dict) else node:
                walk(branch)

    walk(tree := parseQuery(query)[1])
    iris |= {"urn:x:it's#1" for clause in _clauses(tree) if clause.name == "pname"}
    assert set(variables_in(query)) == variables
    assert iris_in(query) == {iri for iri in iris if iri.startswith("urn:")}


@given(
    st.lists(st.sampled_from([*TRICKY, *"()p:.", "?p", "SELECT", "AS", "VALUES", "CONSTRUCT"])).map("".join)
)
def test_any_text_gives_tokens_in_order_and_can_be_bound_or_is_refused(text):
    places = [place for token in tokenise(text) for place in (token.start, token.end)]
    assert places == sorted(places)
    try:
        assert bind(drop_tables(text), {"p": 1}).count("\n") >= text.count("\n")
    except QueryError as error:
        assert "too late" in error.message


@given(TEXTS, STRINGS, COMMENTS)
def test_a_value_arrives_whole_and_replaces_the_default(value, default, comment):
    query = f"SELECT ?p ?q {{ {comment} VALUES ?p {{ {default} {comment} }} VALUES (?q) {{ }} }}"
    text = fill_table(bind(query, {"p": value}), ["q"], [(value,)])
    assert [(p.value, q.value) for p, q in ox.Store().query(text)] == [(value, value)]


def test_a_long_table_is_one_token():
    query = fill_table("SELECT * { VALUES (?a ?b) { } }", ["a", "b"], ((n, "}") for n in range(10_000)))
    assert len(tokenise(query)) == 10


@pytest.fixture
def dataset(engine):
    dataset = new_dataset(engine, DEFAULT_BASE)
    dataset.load("".join(f'<urn:{n}> <urn:p> "{n[0]}" .\n' for n in ("a1", "a2", "b1")), ASSERTED)
    return dataset


def rows(dataset, query, bindings=None):
    answer = dataset.query(query, bindings)
    return answer if isinstance(answer, bool) else Counter(as_table(answer).rows)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?n { ?n <urn:p> ?p }",
        "select ?n where{?n<urn:p>$p}",
        "SELECT ?n { ?n <urn:p> ?p FILTER EXISTS { SELECT ?m WHERE { ?m ?q ?r } } }",
        "SELECT ?n (EXISTS { ?n ?q ?r } AS ?e) { ?n <urn:p> ?p }",
        "SELECT ?n (EXISTS { ?n ?q ?p } AS ?e) { ?n <urn:p> ?x }",
        "SELECT ?n { SELECT ?n { ?n <urn:p> ?p } }",
        "SELECT ?c {{SELECT (COUNT(*) AS ?c) {SELECT ?n {?n <urn:p> ?p}}}{SELECT ?m {?m ?q ?p}}}",
        "SELECT ?n { { ?n <urn:p> ?x FILTER (?x = ?p) } UNION { ?n <urn:q> ?p } }",
        "SELECT ?n { ?n <urn:p> ?x MINUS { ?n <urn:p> ?y FILTER (?y = ?p) } }",
        "SELECT ?n ?y { ?n <urn:p> ?x OPTIONAL { ?n <urn:p> ?p BIND (?p AS ?y) } }",
        "SELECT ?n { ?n <urn:p> ?x FILTER NOT EXISTS { ?n <urn:p> ?p } }",
        "SELECT ?x { ?n <urn:p> ?x } GROUP BY ?x HAVING (COUNT(?n) > 0 && MIN(?p) = ?x)",
        "SELECT ?n { ?n <urn:p> ?x FILTER (?x<?p&&?x>'') }",
        "ASK { { SELECT (COUNT(*) AS ?c) { ?n <urn:p> ?p } } FILTER (?c = 1) }",
        "CONSTRUCT { ?n <urn:q> 1 } { ?n <urn:p> ?p }",
        "CONSTRUCT { ?n <urn:q> ?p } WHERE { ?n <urn:p> 'a' }",
        "CONSTRUCT WHERE { ?n <urn:p> ?p # why\n }",
        f"CONSTRUCT FROM <{ASSERTED}> WHERE {{ ?n <urn:p> ?p }}",
        "DESCRIBE ?n { ?n <urn:p> ?p }",
    ],
)
def test_a_parameter_acts_as_if_its_value_were_written_in_its_place(dataset, query):
    if dataset.is_reference and "(EXISTS" in query:  # rdflib has no EXISTS in a projection
        with pytest.raises(QueryError):
            dataset.query(query, {"p": "b"})
        return
    written = query.replace("?p", '"b"').replace("$p", '"b"')
    assert rows(dataset, query, {"p": "b"}) == rows(dataset, written)
    assert rows(dataset, query, {"p": "b"}) != rows(dataset, query, {"p": "a"})


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("{ VALUES ?p { 'a' } ?n ?q ?p }", 1),
        ("{ VALUES (?p) { ('a') ('b') } ?n ?q ?p }", 1),
        ("{ VALUES (?p) { ('a') } ?n ?q ?p }", 0),
        ("{ VALUES (?p ?x) { ('a' 1) ('b' 2) (UNDEF 3) } ?n ?q ?p }", 2),
        ("{ ?n ?q ?p } VALUES ?p { 'a' }", 1),
        ("{ ?n ?q ?x FILTER (?x = ?p) } VALUES ?p { UNDEF }", 1),
        ("{ VALUES ?p { UNDEF } { SELECT ?n { ?n ?q ?p } } }", 1),
        ("{ ?n ?q ?x BIND (?x AS ?p) }", 1),
        ("{ SELECT ?n (STR(?x) AS ?p) { ?n ?q ?x } }", 1),
        # Where the author's block has something to act on, a subquery's variable is its own.
        ("{ VALUES ?p { UNDEF } ?n ?q ?p { SELECT ?m { ?m ?r ?p } } }", 3),
        ("{ ?n ?q ?p { SELECT ?m { VALUES ?p { UNDEF } ?m ?r ?p } } }", 3),
        ("{ VALUES ?p { UNDEF } { SELECT ?p { ?m ?r ?p } ORDER BY ?p LIMIT 1 } }", 0),
    ],
)
def test_a_parameter_with_a_block_or_an_assignment(dataset, body, count):
    assert dataset.select(f"SELECT (COUNT(*) AS ?c) {body}", {"p": "b"}) == [(count,)]


@pytest.mark.parametrize(
    "body",
    [
        "?n ?q ?p { SELECT (COUNT(*) AS ?all) { ?m ?r ?p } }",
        "{ SELECT ?n ?p { ?n ?q ?p } ORDER BY ?n LIMIT 1 }",
        "{ SELECT * { ?n ?q ?p FILTER (?p != '') } ORDER BY ?n LIMIT 1 }",
        "{ ?n ?q ?x OPTIONAL { ?n ?q ?p } } UNION { ?n <urn:q> ?x }",
        "?n ?q ?x MINUS { ?n ?q ?p }",
    ],
)
def test_a_parameter_that_one_outer_block_filters_goes_no_further(dataset, body):
    with_block = rows(dataset, f"SELECT * WHERE {{ VALUES ?p {{ 'b' }} {body} }}")
    bound = rows(dataset, f"SELECT * WHERE {{ {body} }}", {"p": "b"})
    assert sorted(map(str, bound.elements())) == sorted(map(str, with_block.elements()))


def test_the_first_clause_with_the_word_where_is_bound_before_its_limit(dataset):
    query = "SELECT ?n { { SELECT ?n ?p WHERE { ?n ?q ?p } ORDER BY ?n LIMIT 1 } }"
    assert dataset.select(query, {"p": "b"}) == [("urn:b1",)]


def test_describe_needs_no_where_clause(dataset):
    assert len(dataset.query("DESCRIBE ?n # one", {"n": ox.NamedNode("urn:b1")})) == 1


@pytest.mark.parametrize(
    "query", ["SELECT (COUNT(*) AS ?p) { ?s ?q ?o }", "ASK { SELECT ?c { ?s ?q ?o } GROUP BY (?o AS ?p) }"]
)
def test_a_variable_that_is_computed_last_is_refused(query):
    with pytest.raises(QueryError, match="too late"):
        bind(query, {"p": 1})


def test_an_error_keeps_its_file_and_line_after_binding(dataset):
    text = describe("mine.rq", "SELECT * {\n VALUES ?p {\n 1\n }\n ?a ?b ?c ?d }").text
    with pytest.raises(QueryError) as caught:
        dataset.query(text, {"p": 2})
    assert (caught.value.path, caught.value.line) == ("mine.rq", 5)


def test_an_empty_table_gives_no_rows(dataset):
    query = "SELECT * { VALUES (?a ?b) { (1 2) } }"
    assert dataset.select(fill_table(query, ["a", "b"], [])) == []
    with pytest.raises(QueryError, match=r"VALUES \(\?b \?a\)"):
        fill_table(query, ["b", "a"], [])


@pytest.mark.parametrize(
    "between", ["VALUES ?p { UNDEF }", ". VALUES ?p { UNDEF } .", "VALUES ?p { UNDEF } " * 2]
)
def test_dropping_an_unset_parameter_keeps_the_patterns_apart(dataset, between):
    query = drop_tables(f"SELECT ?n {{ ?n ?q ?p {between} ?n ?q 'b' }} VALUES ?q {{ UNDEF }}")
    assert "VALUES" not in query
    assert dataset.select(query) == [("urn:b1",)]


def test_from_is_seen_however_it_is_spaced():
    for query in ("SELECT*FROM<urn:g>{}", "SELECT (1<'a>' AS ?x) FROM <urn:g> {} #'", "ASKFROMx:g{}"):
        assert has_dataset_clause(query, {"x": "urn:"}), query
    assert not has_dataset_clause("SELECT ?from { ?from x:from 'FROM' } # FROM", {"x": "urn:"})


def test_the_header_and_the_form():
    found = describe(
        "", "# Finds.\n#\n# @computed x Why.\n# @title A\n# @title B\nBASE <a:> PREFIX ask: <b:> select"
    )
    assert found.directives == {"computed": ("x Why.",), "title": ("A", "B")}
    assert (found.description, form_of(found.text)) == ("@computed x Why.", "SELECT")
    assert "directives" not in found.to_json()


def test_both_engines_offer_the_same_methods(dataset):
    b1, p = ox.NamedNode("urn:b1"), ox.NamedNode("urn:p")
    assert dataset.construct("CONSTRUCT WHERE { ?n ?q 'b' }", [ASSERTED]) == b'<urn:b1> <urn:p> "b" .\n'
    (row,) = dataset.solutions("SELECT $this ?x { $this ?q ?x }", [ASSERTED], b1)
    assert (row["x"], row["absent"]) == (ox.Literal("b"), None)
    assert not dataset.narrowed([], [ASSERTED]).query(f"ASK FROM <{ASSERTED}> {{ ?s ?p ?o }}")
    dataset.remove(list(dataset.triples(ASSERTED, b1, p)), ASSERTED)
    assert dataset.dump(ASSERTED).count(b"\n") == 2
