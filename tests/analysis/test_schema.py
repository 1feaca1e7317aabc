"""Types by match and link fields reach every reader of the graph."""

import io
import json
import random

import networkx
import pytest
from typer.testing import CliRunner

from kg2rdf import Vault, analysis, search
from kg2rdf.assistant.notes import note_tools
from kg2rdf.cli.main import app
from kg2rdf.server.explorer import overview
from kg2rdf.server.explorer.neighbourhood import neighbourhood
from kg2rdf.server.explorer.notes import note_page

ONTOLOGY = """
version: 1
extends: shipped
node_types:
  anything: {match: {folder: "**"}}
  person: {match: {folder: People}}
  opus: {}
  book:
    parents: [opus]
    match: {field: {categories: Books}}
    fields:
      author: {kind: link, to: person, many: true, aliases: [writer]}
      translator: {kind: link}
  short_story: {parents: [opus]}
  film: {parents: [opus], match: {tag: film}}
  mechanism: {match: {folder: Mechanisms}}
  paper:
    match: {has: number}
    fields:
      number: {kind: integer}
      cites_paper: {kind: link, by: number, split: ",", many: true}
"""
LIBRARY = {
    "edge-ontology.yaml": ONTOLOGY,
    "People/Ann.md": '---\ntype: "[[Writers]]"\n---\nCommon.',
    "Tides.md": '---\ncategories: ["[[Books]]"]\nauthor: "[[Ann]]"\n---\nCommon.',
    "Reefs.md": '---\ncategories: Books\nwriter: "[[Ann]]"\n---\nCommon.',
    "Gull.md": "---\ntype: Short Story\n---\nCommon.",
    "Wren.md": "---\ntype: short-story\n---\nCommon.",
    "First.md": "---\nnumber: 1\n---\nCommon.",
    "Second.md": "---\nnumber: 2\ncites_paper: 1, 9\n---\nCommon.",
    "9.md": "Common. Its name is the number of no paper.",
}


@pytest.fixture
def vault(make_vault, engine):
    return Vault(make_vault(LIBRARY), engine=engine, cache=False)


def run(root, *arguments):
    return CliRunner().invoke(app, [*arguments, "--root", str(root), "--no-cache"], catch_exceptions=False)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("Book", "Reefs Tides"),
        ("opus", "Gull Reefs Tides Wren"),
        ("short_story", "Gull Wren"),
        ("short story", "Gull"),
        ("person", "Ann"),
        ("[[Writers]]", "Ann"),
        ("film", ""),
        ("books", ""),
    ],
)
def test_a_type_means_the_same_everywhere(vault, kind, names):
    clusters = analysis.clusters(vault, type=kind)
    for notes in (
        [*clusters.unclustered, *(note for cluster in clusters.clusters for note in cluster.members)],
        search.search(vault, "common", type=kind),
        search.reach(vault, "common", type=kind, seeds=99).seeds,
    ):
        assert sorted(note.title for note in notes) == names.split()


def test_analyze_counts_matched_types_and_link_fields(vault):
    found = analysis.analyze(vault)
    assert found.node_types == {"anything": 8, "book": 2, "paper": 2, "short_story": 2, "person": 1}
    assert (found.edge_types, found.typed_notes) == ({"author": 2, "cites_paper": 2}, 8)
    assert [(row["source"], row["target"]) for row in found.unresolved_targets] == [("Second", "9")]
    assert found.drift.to_json() == {
        "unknown_edge_types": {},
        "unknown_node_types": {},
        "unused_edge_types": ["translator"],
        "unused_node_types": ["film", "mechanism"],
    }


def test_a_vault_with_no_schema_is_not_told_of_every_shipped_edge(make_vault):
    text = run(
        make_vault({"a.md": "part_of:: [[b]]", "b.md": '---\nrelated: ["[[a]]"]\n---'}), "analyze"
    ).stdout
    assert "part_of 1" in text and "no note uses" not in text


def test_matched_mechanisms_conflict(make_vault, engine):
    def claim(polarity):
        return f"---\ncause: heavy rain\neffect: river level\npolarity: {polarity}\n---\n"

    files = {"Mechanisms/a.md": claim("increases"), "Mechanisms/b.md": claim("decreases")}
    root = make_vault(files | {"c.md": claim("decreases"), "edge-ontology.yaml": ONTOLOGY})
    [item] = analysis.analyze(Vault(root, engine=engine, cache=False)).conflicts.opposing_polarity
    assert {item.left, item.right} == {"a", "b"}


def test_link_fields_are_walked_and_drawn(vault):
    near = analysis.traverse(vault, "Ann", edges="typed")
    assert [(step.title, step.edge) for step in near.nodes] == [("Reefs", "author"), ("Tides", "author")]
    assert '|"author"|' in analysis.draw(near, "mermaid")
    for edges in ("all", "typed"):
        [step] = analysis.traverse(vault, "Second", edges=edges).nodes
        assert (step.title, step.edge) == ("First", "cites_paper")


def test_a_link_field_shows_even_where_its_note_is_not_written(make_vault):
    book = '---\ncategories: Books\ntranslator: "[[Jo *Z*]]"\npart_of: "[[Gone]]"\n---\n'
    vault = Vault(root := make_vault({"edge-ontology.yaml": ONTOLOGY, "a.md": book}), cache=False)
    near = analysis.traverse(vault, "a")
    assert near.to_json()["unwritten"] == [{"title": "Jo *Z*", "edge": "translator"}]
    assert all("translator" in analysis.draw(near, format) for format in ("mermaid", "dot", "canvas"))
    assert json.loads(analysis.draw(near, "canvas"))["nodes"][1]["text"] == r"Jo \*Z\*"
    assert "Jo *Z*  (translator)" in run(root, "graph", "traverse", "a").stdout
    assert analysis.stats(vault).link_fields == {"translator": 1}
    assert not analysis.traverse(vault, "a", type="book").unwritten


def test_two_spellings_of_a_type_are_shared_once(vault):
    assert analysis.strength(vault, "Gull", "Wren").evidence.types == ("anything", "short_story")


def test_exports_have_the_types_and_the_edges(vault):
    rows = json.loads(vault.export("json"))
    assert [(r["source"], r["source_type"], r["edge_type"], r["target"], r["target_path"]) for r in rows] == [
        ("Reefs", "anything; book", "author", "Ann", "People/Ann.md"),
        ("Second", "anything; paper", "cites_paper", "1", "First.md"),
        ("Second", "anything; paper", "cites_paper", "9", ""),
        ("Tides", "anything; book", "author", "Ann", "People/Ann.md"),
    ]
    graph = networkx.read_graphml(io.StringIO(vault.export("graphml")))
    nodes = graph.nodes
    edges = {(nodes[a]["label"], kind, nodes[b].get("type")) for a, b, kind in graph.edges(data="edge_type")}
    assert {("Tides", "author", "anything; person"), ("Second", "cites_paper", "anything; paper")} <= edges


@pytest.mark.parametrize("seed", range(3))
def test_the_edge_list_has_just_the_edges_of_the_graph(make_vault, seed):
    rng = random.Random(seed)
    rules = ("", ", split: ';'", ", by: number", ", by: number, split: ';'", ", by: file.name, split: ','")
    fields = "".join(f"  k{n}: {{kind: link, many: true{rule}}}\n" for n, rule in enumerate(rules))

    def value():
        parts = rng.choices(["1", "02", "77", "n3", "[[n4]]", "[[n5|a; b]]", "null", ""], k=rng.randint(1, 3))
        return rng.choice([", ", "; "]).join(parts)

    def note(number):
        front = (rng.choice([f'k{n}: "{value()}"', f'k{n}: ["{value()}", 3, {{a: 1}}]']) for n in range(5))
        return "\n".join(["---", f"number: {number}", *front, "---", f"k{rng.randrange(5)}:: {value()}"])

    files = {f"n{number}.md": note(number) for number in range(15)}
    vault = Vault(make_vault(files | {"edge-ontology.yaml": f"version: 1\nfields:\n{fields}"}), cache=False)
    rows = vault.query(
        "SELECT ?from ?edge ?to { [] kg:source/kg:path ?from ; kg:predicate ?edge ; kg:target ?target "
        "OPTIONAL { ?target kg:path ?to } }"
    )
    listed = [(r["source_path"], r["edge_type"], r["target_path"]) for r in json.loads(vault.export("json"))]
    assert sorted(listed) == sorted((row["from"], row["edge"][-2:], row["to"] or "") for row in rows) != []


def test_search_follows_a_link_by_value_to_its_note_and_no_other(make_vault):
    root = make_vault(LIBRARY | {"Second.md": "---\nnumber: 2\ncites_paper: 1, 9\n---\nZebra."})
    assert [hit.title for hit in search.search(Vault(root, cache=False), "zebra")] == ["Second", "First"]
    assert "Second" in [hit.title for hit in search.search(Vault(root, cache=False), "first")]


def test_the_explorer_and_the_assistant_show_them(vault):
    read = vault.session.read
    assert {kind["name"]: kind["notes"] for kind in read(overview.overview)["types"]}["opus"] == 4
    assert read(lambda snapshot: note_page(snapshot, "Ann"))["types"] == ["person", "anything", "Writers"]
    around = read(lambda snapshot: neighbourhood(snapshot, ["Ann"], [], [], False, 30))
    assert [(kind["name"], kind["total"]) for kind in around["note_types"]] == [
        ("(missing)", 1),
        ("book", 2),
        ("person", 1),
    ]
    assert ("author", 2) in [(kind["name"], kind["total"]) for kind in around["edge_types"]]
    page = note_tools(vault)[1]("Second")
    assert "paper" in page["types"]
    assert {"edge": "cites_paper", "target": "First.md", "inferred": False} in page["edges"]
