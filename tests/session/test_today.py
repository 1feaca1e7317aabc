"""?today is the local day in a query that uses it and does not bind it."""

import datetime

import pytest

from kg2rdf import Vault
from kg2rdf.cli import console
from tests.support import write_files

NOTES = {"Past.md": "---\ndue: 2001-01-01\n---\n", "Future.md": "---\ndue: 2999-01-01\n---\n"}
DUE = "?n field:due ?due ; rdfs:label ?name"


@pytest.fixture(scope="module", params=["fast", "reference"])
def vault(request, tmp_path_factory):
    opened = Vault(write_files(tmp_path_factory.mktemp("today"), NOTES), engine=request.param)
    opened.session.refresh()
    return opened


def names(result):
    return sorted(row["name"] for row in result)


@pytest.mark.parametrize(
    "rest",
    [
        f"{{ {DUE} FILTER (?due<?today&&BOUND($today)) }}",
        f"{{ {DUE} {{ {DUE} FILTER (?due < ?today) }} }}",
        f"{{ {{ SELECT ?name {{ {DUE} FILTER (?due < ?today) }} }} }}",
        f"{{ {DUE} MINUS {{ ?n field:due ?d FILTER (?d > ?today) }} }}",
        f"{{ {DUE} BIND (YEAR(?today) - YEAR(?due) AS ?age) FILTER (?age > 0) }}",
        f"{{ {DUE} }} GROUP BY ?name HAVING (MAX(?due) < ?today)",
    ],
)
def test_it_is_bound_wherever_it_is_used(vault, rest):
    assert names(vault.query(f"SELECT ?name {rest}")) == ["Past"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?today {}",
        "SELECT ?today (COUNT(*) AS ?all) { ?n field:due ?due FILTER (?due < ?today) }",
        "SELECT ?today { ?n field:due ?due } GROUP BY ?today",
        "SELECT ?today { { SELECT ?today {} } }",
        "CONSTRUCT { note:a field:on ?today } {}",
    ],
)
def test_it_can_be_shown_and_follows_as_of(vault, query):
    before = datetime.date.today()
    (row,) = vault.query(query)
    assert row.get("today", row.get("object")) in (str(before), str(datetime.date.today()))
    assert "1999-05-06" in next(iter(vault.query(query, as_of="1999-05-06"))).values()


@pytest.mark.parametrize(
    "where",
    [
        "?n field:due ?today ; rdfs:label ?name",
        f"{DUE} OPTIONAL {{ ?n field:none ?today }} FILTER (!BOUND(?today))",
        f"{DUE} BIND (?due AS ?today) FILTER (?due = ?today)",
        f'{DUE} VALUES ?today {{ "3000-01-01"^^xsd:date }} FILTER (?due < ?today)',
        f'{DUE} VALUES (?x ?today) {{ (1 "3000-01-01"^^xsd:date) }} FILTER (?due < ?today)',
        f"{DUE} {{ SELECT (MAX(?d) AS ?today) {{ ?m field:due ?d }} }} FILTER (?due <= ?today)",
        f'{DUE} FILTER (?name != "?today") # ?today\n',
    ],
)
def test_a_query_that_binds_it_keeps_its_rows(vault, where):
    assert names(vault.query(f"SELECT ?name {{ {where} }}")) == ["Future", "Past"]


def test_a_parameter_wins(vault):
    query = f"SELECT ?name {{ {DUE} FILTER (STR(?due) < STR(?today)) }}"
    assert names(vault.query(query, {"today": "3000-01-01"})) == ["Future", "Past"]


def test_a_table_writes_values_as_a_query_would(capsys):
    console.table([], [[True, False, 12.5, 0.00001, 1e16, float("inf"), float("nan"), "True", None]])
    assert capsys.readouterr().out == "true  false  12.5  0.00001  10000000000000000  INF  NaN  True\n"
