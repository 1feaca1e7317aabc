"""A query that finds nothing says why, and what it says to write does find something."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.base.terms import prefixes
from kg2rdf.core.store.named import named_query
from kg2rdf.session.hints import diagnosis
from kg2rdf.session.hints.query_conditions import conditions_of
from tests.support import kg2rdf, typed_note, write_files

NOTES = {
    "Dune.md": """---
categories: ["[[Books]]"]
author: "[[Frank]]"
tags: [To-Read, genre/sf]
status: Reading
rating: 5
episode: "145"
read: 2031-03-04
added: 2031-03-04T09:15:00
lent: true
quote: 'She said "go"'
---
""",
    "Books.md": "---\naliases: [Library]\ntype: shelf\n---\n",
    "Frank.md": "---\ntitle: Frank Herbert\n---\n",
    "Engine.md": typed_note("artifact:engine"),
    "Mill.md": typed_note("artifact:mill", ("part_of", "Engine")),
}
SCHEMA = """
extends: shipped
node_types:
  medium: {}
  book:
    parents: [medium]
    match: {folder: Library}
    fields:
      home: {kind: url}
      blurb: {kind: text, language: en}
      pages: {kind: integer, aliases: [length]}
"""
DAY = "STRDT(SUBSTR(STR(?value), 1, 10), xsd:date)"


@pytest.fixture(scope="module", params=["fast", "reference"])
def vault(request, tmp_path_factory):
    opened = Vault(write_files(tmp_path_factory.mktemp("hints"), NOTES), engine=request.param)
    opened.session.refresh()
    return opened


def hints(vault, where, **options):
    result = vault.query(f"SELECT * {{ {where} }}", **options)
    assert not result
    return result.hints


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ('field:categories "Books"', 'field:categories/rdfs:label "Books"'),
        ('field:categories "[[Books]]"', 'field:categories/rdfs:label "Books"'),
        ('field:categories "library"', 'field:categories/rdfs:label "Books"'),
        ('field:categories "Boks"', 'field:categories/rdfs:label "Books"'),
        ('field:author "[[Frank|him]]"', 'field:author/rdfs:label "Frank Herbert"'),
        ('kg:tag "#to-read"', 'kg:tag "to-read"'),
        ('kg:tag "To-Read"', 'kg:tag "to-read"'),
        ('kg:tag "genre"', 'kg:tag ?tag FILTER STRSTARTS(?tag, "genre/")'),
        ('field:status "reading"', 'field:status "Reading"'),
        ('field:status "Reading"@en', 'field:status "Reading"'),
        ('field:rating "5"', "field:rating 5"),
        ("field:rating 5.0", "field:rating 5"),
        ("field:episode 145", 'field:episode "145"'),
        ('field:lent "true"', "field:lent true"),
        ('field:read "2031-03-04"', 'field:read "2031-03-04"^^xsd:date'),
        ('field:added "2031-03-04"^^xsd:date', f'field:added ?value FILTER ({DAY} = "2031-03-04"^^xsd:date)'),
        ('field:added "2031-03-04"', f'field:added ?value FILTER ({DAY} = "2031-03-04"^^xsd:date)'),
        (r'field:quote "she said \"go\""', r'field:quote "She said \"go\""'),
        ("a type:artifact", "a type:Artifact"),
        ('a "Artifact"', "a type:Artifact"),
        ("a type:Shelf", 'field:type "shelf"'),
        ("a type:Book", 'field:categories/rdfs:label "Books"'),
        ("rel:part_of note:artifact:engin", "rel:part_of note:artifact:engine"),
    ],
)
def test_what_a_hint_says_to_write_finds_rows(vault, wrong, right):
    (hint,) = hints(vault, f"?note {wrong}")
    assert right.removeprefix("a ").removeprefix("rel:part_of ") in hint
    assert vault.query(f"ASK {{ ?note {right} }}")


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("?n field:category ?c", "Did you mean field:categories?"),
        ("?n rel:author ?c", "Did you mean field:author?"),
        ("?n field:part_of ?c", "Did you mean rel:part_of?"),
        ("?n field:tags ?c", "Did you mean kg:tag?"),
        ("?n field:title ?c", "Did you mean rdfs:label?"),
        ("?n rel:part-of ?c", "write rel:part_of"),
        ("?n rel:supports ?c", "no note uses it"),
        ("?n a type:Event", "no note is of it"),
        ("?n field:author [ rdfs:lable ?t ] ; field:rating ?r, ?s", "Did you mean rdfs:label?"),
        ("?n ^field:autor/(kg:tag|kg:path) ?t", "Did you mean field:author?"),
        ('"Mill" rel:part_of ?whole', "Did you mean note:artifact:mill?"),
        ('?n field:categories ?c FILTER (?c = "Books")', '?c rdfs:label "Books"'),
        ('?n field:categories ?c FILTER ("Books" = ?c && true)', '?c rdfs:label "Books"'),
        ('?n field:categories ?c FILTER (?c IN ("[[Books]]"))', '?c rdfs:label "Books"'),
        ('?n field:categories ?c FILTER (STR(?c) = "Books")', "is its IRI"),
        ('?n field:categories ?c FILTER CONTAINS(?c, "Book")', "CONTAINS takes text"),
        ('VALUES ?c { "Books" } ?n field:categories ?c', 'field:categories/rdfs:label "Books"'),
        ('?n field:rating ?r FILTER (?n = "Dune")', '?n rdfs:label "Dune"'),
        ('?n field:rating ?r FILTER (?r > "4")', "Write 4"),
        ("?n field:episode ?e FILTER (?e < 200)", "`kind: number`"),
        ('?n field:read ?d FILTER (?d > "2020-01-01")', 'Write "2020-01-01"^^xsd:date'),
        ('?n field:added ?value FILTER (?value = "2031-03-04"^^xsd:date)', DAY),
        ("?n field:added ?value FILTER (?value = ?today)", DAY),
        ("?n field:added ?value ; field:read ?d FILTER (?d = ?value)", DAY),
        ("?n field:read ?d FILTER (?d = NOW())", "Write ?today"),
        ("?n kg:path ?p OPTIONAL { ?n field:ratng ?r } FILTER (?r > 1)", "field:rating?"),
        ("?n kg:path ?p FILTER EXISTS { ?n field:ratng ?r }", "field:rating?"),
    ],
)
def test_a_hint_names_the_cause(vault, where, said):
    (hint,) = hints(vault, where)
    assert said in hint


@pytest.mark.parametrize(
    "where",
    [
        "?n field:rating ?r FILTER (?r > 9)",
        "?n field:rating ?r FILTER (?r = 5.0 && 1 = 2)",
        '?n field:read ?d FILTER (?d < "2000-01-01"^^xsd:date)',
        "?n field:rating 5 ; a type:Artifact",
        "?n field:rating 5 ; a type:Artifact OPTIONAL { ?n field:none ?x }",
        "?n field:rating 5 ; a type:Artifact MINUS { ?n field:none ?x }",
        '?n field:rating 5 ; a type:Artifact FILTER NOT EXISTS { ?n kg:tag "#X" }',
        "?n !field:none 77",
        '?n field:status ?s FILTER (?s != "reading" && LCASE(?s) = "reading" && 1 = 2)',
        '?n field:rating ?r FILTER (STR(?r) = "5" && 1 = 2) # field:none "x"',
        '?n field:status|field:categories ?c FILTER (?c = "Reading" && 1 = 2)',
    ],
)
def test_a_sound_query_gets_no_hint(vault, where):
    assert hints(vault, where + "\n") == []


@pytest.mark.parametrize(
    "where",
    [
        "OPTIONAL { ?n field:ratng ?r } FILTER (!BOUND(?r))",
        '?n field:status ?s FILTER (!(?s = "reading"))',
        '?n field:status ?s FILTER (!(?s = "x" || ?s IN ("reading")) && true)',
    ],
)
def test_a_test_that_costs_no_row_gets_no_hint(vault, where):
    assert hints(vault, f"?n field:rating ?rating . {where} FILTER (?rating > 9)") == []


def test_every_form_of_nothing(vault):
    where = "{ ?n field:ratng ?r }"
    for start in ("ASK", "CONSTRUCT { ?n kg:none ?r }", "CONSTRUCT WHERE", "DESCRIBE ?n"):
        assert len(vault.query(f"{start} {where}").hints) == 1
    assert vault.query(f"SELECT (COUNT(*) AS ?all) (MAX(?r) AS ?best) {where}").hints
    assert vault.query("PREFIX f: <urn:kg2rdf:field#> ASK { ?n f:ratng ?r }").hints


def test_rows_and_shipped_queries_cost_no_look(vault, monkeypatch):
    monkeypatch.delattr(diagnosis, "hints_on")
    assert not vault.query("SELECT (COUNT(*) AS ?all) { ?n field:rating|field:none ?r }").hints
    assert not vault.query("SELECT ?zero { BIND (0 AS ?zero) OPTIONAL { ?n field:none ?zero } }").hints
    for query in ("unresolved_contradicts", str(named_query("unresolved_contradicts").text)):
        assert not (result := vault.query(query)) and not result.hints


def test_without_inference_and_looking_back(vault):
    (hint,) = hints(vault, "?a rel:has_part ?b", infer=False)
    assert "only inference gives it, from rel:part_of" in hint
    assert "2020-01-01" in hints(vault, "?a field:none ?b", as_of="2020-01-01")[-1]


def test_with_a_schema(make_vault, engine):
    note = "---\nhome: https://example.org/a\nblurb: Sand\nlength: 5\n---\n"
    vault = Vault(make_vault({"edge-ontology.yaml": SCHEMA, "Library/A.md": note}), engine=engine)
    vault.session.refresh()
    assert (
        "Write field:home <https://example.org/a>" in hints(vault, '?n field:home "https://example.org/a"')[0]
    )
    assert 'Write field:blurb "Sand"@en' in hints(vault, '?n field:blurb "Sand"')[0]
    assert "field:pages?" in hints(vault, "?n field:length ?p")[0]
    assert "from type:Book" in hints(vault, "?n a type:Medium", infer=False)[0]


def test_the_command_keeps_hints_out_of_stdout(make_vault):
    root = make_vault(NOTES)
    done = kg2rdf("query", 'SELECT ?n { ?n kg:tag "#to-read" }', "--json", cwd=root)
    assert json.loads(done.stdout) == {"head": {"vars": ["n"]}, "results": {"bindings": []}}
    assert done.returncode == 0 and done.stderr.startswith("hint: A tag is in lower case")


WORDS = """{ } ( ) [ ] . ; , / | ^ ^^ ! * + ? - = < <( ?a ?b a kg:tag no:x <rel> _:b 5 1e3 'x' 'x'@e-
FILTER STR IN NOW VALUES OPTIONAL NOT EXISTS SELECT CONTAINS UNDEF true"""


@settings(max_examples=500)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=25))
def test_any_text_can_be_read_for_conditions(words):
    conditions_of("ASK { " + " ".join(words), prefixes())
