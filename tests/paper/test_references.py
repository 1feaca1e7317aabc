"""A use that is also foreshadowed, and one of another paper."""

import json

import pytest

from kg2rdf import paper
from tests.paper.books import write_blueprint, write_folio, write_markdown
from tests.paper.test_readers import edges, faults
from tests.support import kg2rdf, write_files

URL = "https://example.org/p#def:y"


@pytest.fixture(params=[write_folio, write_markdown])
def foreshadowing(request, tmp_path):
    """The remarks a, b and c all use and foreshadow z, which is in the next chapter."""
    request.param(tmp_path, [[list("abc")], [list("xyz")]], {})
    for name in "abc":
        fields = f'label: "{name}", uses: ["z"], foreshadows: ["z"]'
        note = "---\nkind: remark\nuses: z\nforeshadows: '[[z]]'\n---\n"
        text = f"export default remark({{ {fields} }})"
        write_files(
            tmp_path, {f"c0/{name}.ts": text} if request.param is write_folio else {f"c0/{name}.md": note}
        )
    return tmp_path


def test_a_foreshadowed_use_is_an_edge_but_no_forward_reference(foreshadowing, engine):
    limits = {"max_later_chapter_edges": 0}
    analysis = paper.analyze(foreshadowing, proposals=True, thresholds=limits, engine=engine)
    assert edges(analysis) == {"a>z", "b>z", "c>z"} and not analysis.proposals
    assert (analysis.summary.forward_references, analysis.summary.energy) == (0, 0)
    assert {finding.heuristic for finding in analysis.findings}.isdisjoint({"H1", "H2"})
    assert {(e["forward"], e["foreshadowed"]) for e in analysis.to_json()["graph"]["edges"]} == {
        (False, True)
    }
    assert [item.label for item in paper.impact(foreshadowing, "z").impacted] == list("abc")
    assert paper.check(foreshadowing, engine=engine).ok


def test_a_foreshadowed_use_is_not_drawn_in_red(foreshadowing, tmp_path_factory, monkeypatch):
    from kg2rdf.paper.dot import RED

    monkeypatch.setenv("PATH", "")
    paper.draw(foreshadowing, output := tmp_path_factory.mktemp("drawings"))
    for name in ("structure", "chapter-c0-portrait"):
        arrows = [line for line in (output / f"{name}.dot").read_text().splitlines() if "->" in line]
        assert arrows and not any(RED in arrow for arrow in arrows)
    assert (output / "heatmap.dot").read_text().count("#ff9d9a") == 1  # in the legend


def test_the_other_uses_of_a_foreshadowing_block_still_count(tmp_path, engine):
    write_folio(tmp_path, [[["a"]], [["b", "c"]]], {})
    write_files(
        tmp_path, {"c0/a.ts": 'export default remark({ label: "a", uses: ["b", "c"], foreshadows: ["c"] })'}
    )
    analysis = paper.analyze(
        tmp_path, proposals=True, thresholds={"max_later_chapter_edges": 0}, engine=engine
    )
    first, second = analysis.findings[:2]
    assert first.blocks == ("a", "b") and (second.heuristic, second.details["edges"]) == ("H2", 1)
    (proposal,) = analysis.proposals
    assert proposal.moves == (("a", "after", "b"),)
    assert (proposal.before.energy, paper.apply(tmp_path, [proposal]).after.energy) == (1, 0)


@pytest.mark.parametrize("write", [write_folio, write_markdown, write_blueprint])
def test_other_papers_are_listed_and_slips_are_unknown(tmp_path, write):
    elsewhere = ["other-paper:cor:x", "other-paper:label", "other:group", URL.partition("#")[0]]
    slips = ["def:nope", "thm:a:b", "dfe:group", "Def:group", "claim:two", "nope", "book:def:nope"]
    folder = write(tmp_path / "book", [[["g", "c", "a"]]], {"a": [*elsewhere, *slips, "book:def:group"]})
    for path in (path for path in folder.rglob("*") if path.is_file()):
        text = path.read_text()
        for old, new in (("g", "def:group"), ("c", "claim:one")):
            for form in ('label: "%s"', "label: %s\n", "label{%s}"):
                text = text.replace(form % old, form % new)
        path.write_text(text)
    analysis = paper.analyze(folder)
    assert [reference.target for reference in analysis.other_papers] == elsewhere
    assert [(p.kind, p.label) for p in analysis.problems] == [("unknown-label", label) for label in slips]
    assert edges(analysis) == {"a>def:group"}


def test_a_note_names_other_papers_in_any_form(tmp_path):
    write_markdown(tmp_path, [[["a", "b"]]], {})
    uses = [f"{URL},1", f"[there]({URL}2)", f"<{URL}3>"]
    note = f"---\nuses: {json.dumps(uses)}\n---\nuses:: [[a]], as before, other:x\n"
    analysis = paper.analyze(write_files(tmp_path, {"c0/b.md": note}))
    assert [r.target for r in analysis.other_papers] == [f"{URL},1", f"{URL}2", f"{URL}3", "other:x"]
    assert not faults(analysis) and edges(analysis) == {"c0/b>a"}


def test_other_papers_are_in_every_report(tmp_path):
    write_folio(tmp_path, [[["a"]]], {"a": [URL]})
    for form in ([], ["--md"], ["--json"]):
        done = kg2rdf("paper", "analyze", tmp_path, "--strict", *form)
        assert done.returncode == 0 and URL in done.stdout
    assert f"a,{URL}" in kg2rdf("query", "paper/other-papers", "--paper", tmp_path, "--format", "csv").stdout
