"""`query`, from the command line and from Python."""

import io
import json

import pytest
import rdflib

from kg2rdf import Vault
from kg2rdf.core.store.named import named_query, query_names
from tests.support import EXAMPLE, kg2rdf

PARTS = "SELECT ?part ?edge { ?part ?edge note:artifact:mill VALUES ?edge { rel:part_of } }"


def query(*arguments, **options):
    return kg2rdf("query", "--root", EXAMPLE, *arguments, **options)


def test_a_table_shows_titles(engine):
    assert query(PARTS, "--engine", engine).stdout.splitlines()[1].split("  ") == [
        "Anticipating carriage",
        "rel:part_of",
    ]


def test_text_file_and_stdin_are_alike(tmp_path):
    (tmp_path / "my question.rq").write_text(PARTS, encoding="utf-16")
    assert (
        query(PARTS).stdout
        == query(tmp_path / "my question.rq").stdout
        == query("-", input=PARTS).stdout
        != ""
    )


@pytest.mark.parametrize("name", ["json", "csv", "tsv"])
def test_rdflib_reads_the_results(name):
    result = rdflib.query.Result.parse(
        io.BytesIO(query(PARTS, "--format", name).stdout.encode()), format=name
    )
    assert [str(row[0]) for row in result] == ["urn:kg2rdf:note:artifact:anticipating-carriage"]


def test_each_form(engine):
    vault = Vault(EXAMPLE, engine=engine)
    assert json.loads(vault.query("ASK { ?a rel:father_of ?b }").serialize()) == {"head": {}, "boolean": True}
    assert not vault.query("ASK { ?a rel:parent_of ?b }", infer=False)
    built = vault.query("CONSTRUCT { ?b rel:child_of ?a } WHERE { ?a rel:parent_of ?b }")
    assert set(rdflib.Graph().parse(data=built.serialize("turtle"))) == set(built.graph())
    assert len(built) == 2
    assert "England" in {row["object"] for row in vault.query("DESCRIBE note:place:england")}
    assert list(vault.query("SELECT ?none (1 + 1 AS ?two) {}")) == [{"none": None, "two": 2}]


def test_parameters_and_the_list():
    done = query("edges", "-p", "note=Ada Byron", "-p", "edge=child-of", "--format", "csv")
    assert [line.split(",")[2:] for line in done.stdout.splitlines()[1:]] == [
        ["urn:kg2rdf:note:person:annabella", "true"],
        ["urn:kg2rdf:note:person:byron", "true"],
    ]
    assert "--param note=NOTE" in query("--list").stdout
    assert query("edges", "--show").stdout == named_query("edges").text


def test_the_engines_agree_on_the_general_queries():
    fast, reference = Vault(EXAMPLE), Vault(EXAMPLE, engine="reference")
    for name, parameters in (
        ("edges", {}),
        ("edges", {"note": "London"}),
        ("backlinks", {}),
        ("missing-notes", {}),
    ):
        assert list(fast.query(name, parameters)) == list(reference.query(name, parameters))


@pytest.mark.parametrize("name", query_names())
def test_every_shipped_query_has_a_header(name):
    assert named_query(name).summary


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["SELECT ?a {\n ?a ?b }"], "line 2"),
        (["SELECT * { ?a nope:b ?c }"], "nope"),
        (["INSERT DATA { <a:a> <a:a> <a:a> }"], "Updates are refused"),
        (["PREFIX x: <a:> # y\nclear all"], "Updates are refused"),
        (["edgs"], 'Did you mean "edges"'),
        (["nope.rq"], "nope.rq: Cannot read"),
        (["edges", "-p", "colour=red"], "It takes: note, edge"),
        (["edges", "-p", "note=Ada Lovelac"], "Ada Lovelace"),
        (["edges", "--as-of", "soon"], "YYYY-MM-DD"),
        (["edges", "--format", "turtle"], "Only CONSTRUCT"),
        (["edges", "--format", "xls"], "Choose from"),
        ([], "empty"),
    ],
)
def test_a_bad_query_exits_2(arguments, words):
    done = query(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
