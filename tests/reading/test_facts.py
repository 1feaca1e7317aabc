"""The record of a note's facts: where each is written, and that the graph says the same."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.note import parse_note
from kg2rdf.editing import fix
from kg2rdf.search import search
from tests.cache.test_updates import change

SCHEMA = Schema({"part_of": "part_of", "in": "part_of"}, {"part_of": "part_of"}, frozenset())
NOTE = """\
---
title: Ada 🚀
aliases: [Countess, "Count"]
tags: "ab, a #c"
part_of: "[[Circle]], [[Circle]]"
summary: >
  Wrote to [[Babbage]] and
  to [[De Morgan]].
kg:
  id:
    person:ada
  type:   person
  status: deprecated
relationships:
  - {type: in, target: '[[Family]]'}
  - "#part_of [[Society]]"
---
🚀 #body [part_of:: [[Salon]]] and [a link](Byron.md)
"""


def facts_of(text):
    return NoteFacts(parse_note("a.md", text.encode()), SCHEMA)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_fact_has_its_line_and_column(line_end):
    facts = facts_of(NOTE.replace("\n", line_end))

    def placed(*found):
        return [(fact.text, *facts.note.position(fact)) for fact in found]

    assert placed(facts.title, facts.id, facts.types[0].name, facts.deprecation) == [
        ("Ada 🚀", 2, 8),
        ("person:ada", 11, 5),
        ("person", 12, 11),
        ("deprecated", 13, 11),
    ]
    assert placed(*facts.field("kg")[1:]) == [("person", 12, 11), ("deprecated", 13, 11)]
    assert placed(*facts.aliases) == [("Countess", 3, 11), ("Count", 3, 22)]
    assert placed(*facts.tags) == [("ab", 4, 8), ("a", 4, 12), ("c", 4, 14), ("body", 18, 3)]
    edges = [("Circle", 5, 11), ("Circle", 5, 23), ("Family", 15, 25), ("Society", 16, 15), ("Salon", 18, 20)]
    assert placed(*(edge.target for edge in facts.edges)) == edges
    assert {edge.type for edge in facts.edges} == {"part_of"}
    assert set(placed(*facts.links)) == {
        *edges,
        ("Babbage", 7, 12),
        ("De Morgan", 8, 6),
        ("Byron.md", 18, 35),
    }


STYLES = ['k{n}: "{}"', "k{n}: '{}'", "k{n}: x {}", "k{n}:\n  - a {}", "k{n}: |\n  {}", 'k{n}: [a, "{}"]']
PIECES = st.lists(st.sampled_from(["[[a]]", "[[a b]]", "é", "🚀", " ", "a", "\n    "]), max_size=6)


@given(st.lists(st.tuples(st.sampled_from(STYLES), PIECES), min_size=1, max_size=4), PIECES)
def test_links_are_placed_where_the_file_has_them(fields, body):
    lines = [style.format("z" + "".join(pieces) + "z", n=n) for n, (style, pieces) in enumerate(fields)]
    text = "\n".join(["---", *lines, "---", "z" + "".join(body)])
    facts = facts_of(text)
    written = [
        (number, column + 1)
        for number, line in enumerate(text.split("\n"), 1)
        for column in range(len(line))
        if line.startswith("[[", column)
    ]
    assert [facts.note.position(link) for link in facts.links] == written


@pytest.mark.parametrize("seed", range(4))
def test_the_record_and_the_graph_have_the_same_edges(tmp_path, seed):
    rng = random.Random(seed)
    for _ in range(40):
        change(rng, tmp_path)
    vault = Vault(tmp_path, cache=False)
    recorded = vault.session.read(
        lambda now: [
            (path, f"urn:kg2rdf:edge#{edge.type}", edge.line)
            for path in now.names.notes
            for edge in now.facts(path).edges
        ]
    )
    query = (
        "SELECT ?path ?p ?line { ?e a kg:Edge ; kg:source/kg:path ?path ; kg:predicate ?p ; kg:line ?line }"
    )
    assert recorded
    assert sorted(recorded) == sorted(tuple(row.values()) for row in vault.query(query, infer=False))


@pytest.mark.parametrize(
    "text",
    [
        "---\ntype: [place, Person]\n---\n",
        '---\ntype: "[[kinds/Person]]"\n---\n',
        "---\ntype: [[Person]]\n---\n",
        "type:: person",
        "type:: [[Person]]",
        "---\nkg: {type: person}\ntype: place\n---\n",
    ],
)
def test_search_finds_a_type_however_it_is_written(make_vault, text):
    vault = Vault(make_vault({"a.md": text, "b.md": "---\ntype: person\nkg: {type: place}\n---\n"}))
    assert [hit.path for hit in search(vault, "", type="person")] == ["a.md"]


def test_every_command_goes_by_the_configured_type_field(make_vault):
    root = make_vault({"a.md": "---\nkind: person\ntype: place\n---\n"})
    assert not search(Vault(root), "", type="person").results
    (root / "kg2rdf.toml").write_text('[graph]\ntype_field = "kind"')
    assert [hit.path for hit in search(Vault(root), "", type="person")] == ["a.md"]
    assert "id: person:a" in fix(Vault(root), migrate=True, dry_run=True).diff
