"""The example books trigger each heuristic and proposal beside a near miss; real blueprints give known counts."""

import dataclasses
from collections import Counter

import pytest

from kg2rdf import paper
from kg2rdf.base.errors import Kg2rdfError
from tests.paper.books import BOOK, FOLIO, names_in, write_folio
from tests.support import shared, write_files


@pytest.fixture(scope="module", params=[FOLIO, BOOK], ids=["folio", "markdown"])
def example(request):
    return paper.analyze(request.param, proposals=True)


def found(analysis, code):
    return [finding for finding in analysis.findings if finding.heuristic == code]


def sections(analysis, code):
    return [analysis.paper.section_of[finding.blocks[0]].title for finding in found(analysis, code)]


def offered(analysis, kind):
    return [proposal for proposal in analysis.proposals if proposal.kind == kind]


def eased(analysis, **thresholds):
    """The same book with a threshold one step tighter, which shows that the miss was a near one."""
    return paper.analyze(analysis.paper.folder, proposals=True, thresholds=thresholds)


def test_the_two_examples_are_one_book(example):
    assert dataclasses.astuple(example.summary) == (4, 10, 67, 105, 33, 11, 28, 0, 329)
    assert not example.problems and example.needs_action
    assert [chapter.number for chapter in example.chapters] == [None, 1, 2, 3]
    folio = paper.analyze(FOLIO, proposals=True)
    assert [f.description for f in example.findings] == [f.description for f in folio.findings]
    assert [(p.description, p.after) for p in example.proposals] == [
        (p.description, p.after) for p in folio.proposals
    ]


def test_h1_marks_cycles_and_passes_over_foreshadowing(example):
    assert [f.blocks for f in found(example, "H1") if f.details["on_cycle"]] == [
        ("prop:burnside", "cor:average")
    ]
    assert example.paper.foreshadows == (("tour/welcome", "thm:cayley"),)
    assert not any("tour/welcome" in finding.blocks for finding in found(example, "H1"))


def test_h2_takes_eleven_edges_and_not_ten(example):
    (finding,) = found(example, "H2")
    assert (finding.chapter, finding.blocks) == ("tour", ("rem:roadmap", "ex:clock"))
    assert finding.details["pairs"][0] == {"chapter": "groups", "edges": 7}
    assert [f.chapter for f in found(eased(example, max_later_chapter_edges=9), "H2")] == ["tour", "maps"]


def test_h3_takes_three_edges_and_not_two(example):
    assert [finding.details["edges"] for finding in found(example, "H3")] == [3, 4]
    assert [f.details["edges"] for f in found(eased(example, section_pair_edges=2), "H3")] == [3, 2, 4]
    assert [coupling.rating for coupling in example.coupling.values()] == ["good", "good", "moderate"]


def test_h4_spares_three_blocks_and_an_opening_of_prose(example):
    assert sections(example, "H4") == ["Products", "The four-group", "An open question"]
    tighter = sections(eased(example, min_section_blocks=4), "H4")
    assert "Counting with symmetry" in tighter and "What lies ahead" not in tighter


def test_h5_and_split_take_nineteen_blocks_and_not_eighteen(example):
    assert sections(example, "H5") == ["Basics"]
    assert [(p.titles, p.blocks[0]) for p in offered(example, "split")] == [
        (("Basics", "Subgroups"), "def:subgroup")
    ]
    tighter = eased(example, max_section_blocks=17)
    assert sections(tighter, "H5") == ["Basics", "Maps and quotients"]
    assert "where fewest edges cross" in offered(tighter, "split")[1].description


def test_h6_spares_prose(example):
    assert [finding.blocks for finding in found(example, "H6")] == [("rem:notation",)]
    assert not any("groups/intro" in edge[:2] for edge in example.paper.edges)


def test_h7_spares_two_to_one_and_sections_with_no_commentary(example):
    assert sections(example, "H7") == ["What lies ahead", "Basics", "The four-group", "Orbits"]
    tighter = sections(eased(example, balance_ratio=1.9), "H7")
    assert "Maps and quotients" in tighter and "Cosets" not in tighter


def test_merge_needs_both_neighbours_sparse(example):
    assert [proposal.blocks for proposal in offered(example, "merge")] == [("ex:klein", "tbl:klein")]


def test_move_takes_three_dependents_and_not_two(example):
    assert [proposal.subject for proposal in offered(example, "move")] == ["def:coset", "def:action"]
    assert "def:normal" in [
        proposal.subject for proposal in offered(eased(example, move_dependents=2), "move")
    ]


def test_reverse_leaves_a_remark_that_follows_its_target(example):
    assert [proposal.subject for proposal in offered(example, "reverse")] == [
        "ex:clock",
        "rem:roadmap",
        "ex:rotations",
    ]


def test_reorder_leaves_a_cycle(example):
    assert [p.blocks for p in offered(example, "reorder")] == [
        ("def:coset",),
        ("def:normal",),
        ("def:orbit",),
    ]


def test_one_chapter_keeps_the_ids_of_the_whole(example):
    for name in ("maps", "homomorphisms", "2"):
        part = paper.analyze(example.paper.folder, chapter=name, proposals=True)
        assert [proposal.id for proposal in part.proposals] == ["P4", "P9"]
        assert (part.summary.blocks, part.summary.forward_references) == (21, 12)
    with pytest.raises(Kg2rdfError, match="No chapter is called"):
        paper.analyze(example.paper.folder, chapter="rings")


def test_both_engines_agree():
    assert paper.analyze(FOLIO, engine="reference").to_json() == paper.analyze(FOLIO).to_json()


def test_a_move_that_would_raise_the_energy_is_not_offered(tmp_path):
    chapters = [[["a", "b", "c", "d"], list("efghijkl")]]
    uses = {"a": ["d"], "b": ["d"], "c": ["d"], "d": list("ijkl")}
    assert not paper.analyze(write_folio(tmp_path, chapters, uses), proposals=True).proposals


def test_a_split_falls_where_fewest_edges_cross(tmp_path):
    names = [f"b{number}" for number in range(20)]
    uses = {name: names[max(n - 2, 8 * (n >= 8)) : n] for n, name in enumerate(names)}
    (split,) = paper.analyze(write_folio(tmp_path, [[names]], uses), proposals=True).proposals
    assert split.blocks == tuple(names[8:])


@pytest.mark.parametrize(("crossing", "rating"), [(1, "good"), (2, "moderate"), (4, "moderate"), (5, "high")])
def test_the_bounds_of_coupling(tmp_path, engine, crossing, rating):
    chapters = [[["far"], ["near", *"abcdefghij"]]]
    uses = {name: ["far" if n < crossing else "near"] for n, name in enumerate(names_in(chapters)[2:])}
    assert paper.analyze(write_folio(tmp_path, chapters, uses), engine=engine).coupling["c0"].rating == rating


def test_thresholds_come_from_the_configuration(tmp_path):
    folder = write_folio(tmp_path / "book", [[list("abcd")]], {})
    write_files(tmp_path, {"kg2rdf.toml": "[paper]\nmax-section-blocks = 3\n"})
    assert found(paper.analyze(folder), "H5")
    assert not found(paper.analyze(folder, thresholds={"max_section_blocks": "4"}), "H5")
    for wrong, message in (
        ({"max_blocks": 1}, "Unknown threshold"),
        ({"max_table_rows": "1.5"}, "whole number"),
    ):
        with pytest.raises(Kg2rdfError, match=message):
            paper.analyze(folder, thresholds=wrong)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("pfr", (13, 27, 218, 497, 194, 0, 0, 0, 3, 2, 1)),
        ("flt", (14, 51, 255, 277, 15, 15, 2298, 10, 25, 1, 31)),
    ],
)
def test_real_blueprints(name, row):
    analysis = paper.analyze(shared("data", "blueprints", name))
    s, counts = analysis.summary, Counter(finding.heuristic for finding in analysis.findings)
    sizes = s.chapters, s.sections, s.blocks, s.edges, s.cross_chapter_edges
    assert (
        *sizes,
        s.forward_references,
        s.energy,
        s.unresolved,
        counts["H4"],
        counts["H5"],
        counts["H6"],
    ) == row
