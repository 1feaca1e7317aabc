"""Rewriting a query for other stores changes neither its meaning nor its strings."""

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf.base.terms import prefixes
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.remote.portable import boolean_variables, portable

PIECES = [
    "VALUES ?x { UNDEF }",
    "note:a:b",
    "PREFIX note: <urn:x>",
    '"',
    "'",
    "\\",
    "#",
    "\n",
    "<",
    ">",
    "u0041",
]


def values(query, **options):
    return [tuple(row) for row in ox.Store().query(query, **options)]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_strings_are_left_alone(text):
    query = (
        f"SELECT ?x ?y {{ VALUES ?x {{ UNDEF }} VALUES ?y {{ {as_sparql(text)} }} BIND (note:a:b AS ?x) }}"
    )
    query = query.replace("?x { UNDEF }", "?z { UNDEF }", 1)
    assert values(portable(query, prefixes())) == [(ox.NamedNode("urn:kg2rdf:note:a:b"), ox.Literal(text))]


@pytest.mark.parametrize("prologue", ["", "PREFIX note: <urn:mine:>", "# PREFIX note: <urn:no:>\n"])
@pytest.mark.parametrize(
    "name", ["note:person:ada", r"note:path\/A%20b.md", "note:", "rel:part_of", "note:a:b.c"]
)
def test_names_keep_their_meaning(prologue, name):
    query = f"{prologue} SELECT ?x {{ VALUES ?x {{ {name} }} }}"
    assert values(portable(query, prefixes())) == values(query, prefixes=prefixes())


def test_only_tests_count_as_booleans():
    query = """SELECT (false AS ?a) (IF(?x > 1, 1, 0) AS ?b) (COUNT(?in) AS ?c) ((?x = "1") AS ?d) {
      BIND (NOT EXISTS { ?x ?y ?z } AS ?e) BIND (STRLEN("a = b") AS ?f) BIND (<urn:x> AS ?g)
      { BIND (true AS ?h) } UNION { BIND (1 AS ?h) } }"""
    assert boolean_variables(query) == {"a", "d", "e"}
