"""The drawings show what they should, and `check` knows when they are stale."""

import re
from xml.etree import ElementTree

import pytest

from kg2rdf import paper
from kg2rdf.paper.dot import GREY, ORANGE, PURPLE, RED
from tests.paper.books import FOLIO, snapshot, write_folio
from tests.support import REPO, program, write_files


@pytest.fixture
def without_graphviz(monkeypatch):
    return lambda: monkeypatch.setenv("PATH", "")


def test_colours_and_styles(tmp_path, without_graphviz):
    without_graphviz()
    result = paper.draw(FOLIO, tmp_path, status=FOLIO / "proof-objects.json")
    assert len(result.written) == 10 and not result.graphviz
    assert not paper.draw(FOLIO, tmp_path, status=FOLIO / "proof-objects.json", check=True).stale
    assert "chapter-actions-portrait.dot" in paper.draw(FOLIO, tmp_path, check=True).stale
    text = {name: data.decode() for name, data in snapshot(tmp_path).items()}
    arrows = re.findall(r'label=" (\d+) ".*? color="(#\w+)"', text["structure.dot"])
    assert sum(int(weight) for weight, colour in arrows if colour == RED) == 21
    assert [weight for weight, colour in arrows if colour == ORANGE] == ["3", "4"] and ("1", GREY) in arrows
    cells = {
        name: fill
        for fill, name in re.findall(r'bgcolor="(#\w+)"[^>]*><font[^>]*>([^<]*)', text["heatmap.dot"])
    }
    for block, meaning in (
        ("def:index", "forward reference"),
        ("def:hom", "edge across chapters"),
        ("rem:notation", "isolated"),
    ):
        assert cells[block] == cells[meaning] != cells["other"]
    actions = text["chapter-actions-landscape.dot"]
    assert f'color="{PURPLE}", style=dashed' in actions
    assert 'tooltip="thm:lagrange", style="dashed"' in actions
    assert 'tooltip="lem:p-fixed", style="rounded,filled", fillcolor="#ffe08a"' in actions


def test_svg_keeps_text_as_text_and_goes_stale(tmp_path, without_graphviz):
    program("dot")
    folder, output = write_folio(tmp_path / "book", [[["a", "b"]], [["c"]]], {"b": ["a"]}), tmp_path / "out"
    write_files(folder, {"c0/a.ts": r"""export default lemma({ label: '<b>&"\\N}\\' })"""})
    write_files(output, {"chapter-mine-portrait.svg": "<svg/>"})
    assert len(paper.draw(folder, output).written) == 12 and not paper.draw(folder, output).written
    for name in ("heatmap.svg", "chapter-c0-portrait.svg"):
        assert '<b>&"\\N}\\' in "".join(ElementTree.parse(output / name).getroot().itertext())
    without_graphviz()
    assert not paper.draw(folder, output, check=True).stale
    (output / "heatmap.svg").write_bytes((output / "heatmap.svg").read_bytes().replace(b"Book", b"Tome"))
    (output / "structure.svg").unlink()
    before = snapshot(output)
    assert paper.draw(folder, output, check=True).stale == ("structure.svg", "heatmap.svg")
    assert snapshot(output) == before
    write_folio(folder, [[["a", "b"]]], {})
    assert "chapter-c1-portrait.svg" in paper.draw(folder, output, check=True).stale
    assert len(paper.draw(folder, output).removed) == 4 and (output / "chapter-mine-portrait.svg").exists()


def test_the_drawing_in_the_docs_is_current(tmp_path):
    write_files(tmp_path, {"structure.svg": (REPO / "docs/images/paper-structure.svg").read_bytes()})
    assert "structure.svg" in paper.draw(FOLIO, tmp_path, check=True).files
