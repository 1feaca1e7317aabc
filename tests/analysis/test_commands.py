"""`kg2rdf graph` as a user runs it, and its drawings."""

import itertools
import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from kg2rdf import Vault, analysis
from kg2rdf.cli.main import app
from tests.support import EXAMPLE, kg2rdf, program

TWO = ["Ada Lovelace", "Charles Babbage"]
KEYS = {
    "stats": ([], "notes links mentions orphans top_hubs maps clusters"),
    "orphans": ([], "orphans"),
    "density": ([], "notes links mean_out mean_in median_out zero_out zero_in density"),
    "bridges": ([], "bridges"),
    "synthesis": ([], "pairs"),
    "traverse": (TWO[:1], "nodes omitted"),
    "clusters": ([], "modularity clusters"),
    "path": (TWO, "path"),
    "common": (TWO, "outgoing incoming"),
    "bidirectional": ([], "pairs"),
    "strength": (TWO, "score rating factors"),
    "connectivity": ([], "nodes edges cross_note_edges components communities components_with_tags"),
    "hubs": ([], "missing"),
    "compare": ([str(EXAMPLE), str(EXAMPLE / "people")], "a b added removed"),
}
ODD = 'a "b" \\N <i>&amp; `x` ] -->'


def graph(*arguments):
    return CliRunner().invoke(app, ["graph", *arguments, "--root", str(EXAMPLE)], catch_exceptions=False)


@pytest.mark.parametrize("name", KEYS)
def test_each_subcommand_in_text_and_json(name):
    arguments, keys = KEYS[name]
    text, data = graph(name, *arguments), json.loads(graph(name, *arguments, "--json").stdout)
    assert text.exit_code == 0 and text.stdout.strip() and "urn:" not in text.stdout
    assert set(keys.split()) <= set(data)
    assert data == getattr(analysis, name)(Vault(EXAMPLE), *arguments).to_json()


def test_stats_is_the_default_and_options_may_come_first():
    assert graph("--json").stdout == graph("stats", "--json").stdout
    assert graph("--folder", "people", "orphans").stdout == graph("orphans", "--folder", "people").stdout
    assert "The graph on" in kg2rdf("graph", cwd=EXAMPLE).stdout


def test_exit_codes(make_vault):
    root = make_vault({"x/twin.md": "", "y/twin.md": "", "Babbage.md": "", "b.md": ""})
    unknown, ambiguous = (kg2rdf("graph", "traverse", name, "--root", root) for name in ("Babage", "twin"))
    assert unknown.returncode == 2 and "Babbage.md" in unknown.stderr
    assert ambiguous.returncode == 2 and "x/twin.md" in ambiguous.stderr and "y/twin.md" in ambiguous.stderr
    assert kg2rdf("graph", "path", "Babbage", "b", "--root", root).returncode == 1
    for wrong in (["--hops", "0"], ["--format", "png"], ["--edges", "some"], ["--output", "x.txt"]):
        assert graph("traverse", TWO[0], *wrong).exit_code == 2


@pytest.fixture
def odd(make_vault):
    root = make_vault(
        {"a.md": f"---\ntitle: {json.dumps(ODD)}\n---\n", "b.md": "cites:: [[a]] ", "c.md": "[[a]]"}
    )
    return analysis.traverse(Vault(root, cache=False), "a.md", limit=1)


def test_a_title_stays_text_in_mermaid(odd):
    lines = analysis.draw(odd, "mermaid").splitlines()
    assert set(lines[1].removeprefix('  n0["').removesuffix('"]')).isdisjoint('"<>`[]\\')
    assert '  n1 -->|"cites"| n0' in lines and "1 more note" in lines[-2]


def test_a_title_stays_text_in_svg(odd):
    program("dot")
    assert ODD in list(ElementTree.fromstring(analysis.draw(odd, "svg")).itertext())


def test_a_canvas_has_its_files_and_no_overlaps():
    canvas = json.loads(graph("traverse", TWO[0], "--format", "canvas").stdout)
    cards = {card["id"]: card for card in canvas["nodes"]}
    assert all((EXAMPLE / card["file"]).exists() for card in cards.values())
    assert {end for edge in canvas["edges"] for end in (edge["fromNode"], edge["toNode"])} == set(cards)
    for a, b in itertools.combinations(cards.values(), 2):
        assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]
