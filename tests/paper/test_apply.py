"""`apply` makes the smallest edit, refuses what it should, and survives being interrupted."""

import itertools
import os

import pytest

from kg2rdf import paper
from kg2rdf.base import renames
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.paper.model import MAP_PATH
from tests.paper.books import (
    BOOK,
    FOLIO,
    Style,
    layout,
    snapshot,
    write_blueprint,
    write_folio,
    write_markdown,
)
from tests.support import copy_vault, write_files


@pytest.fixture(params=[FOLIO, BOOK], ids=["folio", "markdown"])
def book(request, tmp_path):
    return copy_vault(request.param, tmp_path / "book")


SPLIT = """      ],
    }),
    section({
      title: "Subgroups",
      label: "sec:basics-2",
      blocks: [
        // Subgroups
"""
MERGE = """],
    }),
    section({
      title: "The four-group",
      label: "sec:the-four-group",
      blocks: ["""
COSETS = ["coset-size", "coset-partition", "index", "coset"]


def lines(form, names):
    return "".join(form.format(name) + "\n" for name in names)


@pytest.mark.parametrize(
    ("source", "path", "name", "old", "new"),
    [
        (FOLIO, "groups/groups.ts", "P1", "        // Subgroups\n", SPLIT),
        (FOLIO, "groups/groups.ts", "P2", MERGE, ", "),
        (
            FOLIO,
            "groups/groups.ts",
            "P3",
            lines('        "{}",', COSETS),
            lines('        "{}",', COSETS[3:] + COSETS[:3]),
        ),
        (BOOK, "book.md", "P1", "<!-- Subgroups -->", "\n## Subgroups\n\n<!-- Subgroups -->"),
        (BOOK, "book.md", "P2", "\n## The four-group\n\n", ""),
        (BOOK, "book.md", "P3", lines("- [[{}]]", COSETS), lines("- [[{}]]", COSETS[3:] + COSETS[:3])),
    ],
)
def test_the_exact_bytes(tmp_path, source, path, name, old, new):
    folder = copy_vault(source, tmp_path / "book")
    (folder / path).chmod(0o640)
    expected = snapshot(folder)
    expected[path] = expected[path].replace(old.encode(), new.encode())
    paper.apply(folder, [name])
    result = snapshot(folder)
    assert result.pop(MAP_PATH).startswith(b"# Reorganization map")
    assert result == expected and (folder / path).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("comma", [True, False])
def test_a_list_on_one_line_keeps_its_form(tmp_path, comma):
    style = Style(quote="'", one_line=True, trailing_comma=comma)
    uses = {name: ["d"] for name in "abc"}
    paper.apply(write_folio(tmp_path / "got", [[list("abcd")]], uses, style=style), ["P1"])
    write_folio(tmp_path / "want", [[list("dabc")]], uses, style=style)
    assert (tmp_path / "got/c0/c0.ts").read_bytes() == (tmp_path / "want/c0/c0.ts").read_bytes()


def test_a_block_takes_its_files_to_another_chapter(book):
    paper.apply(book, ["P3", "P4"])
    assert (book / "maps/action.md").exists() and not list(book.glob("actions/action.*"))
    rows = (book / MAP_PATH).read_text().splitlines()[-2:]
    assert "| def:coset |" in rows[0]
    assert rows[1].endswith(
        "| def:action | Actions / Orbits | Homomorphisms / Counting with symmetry, before thm:cayley |"
    )


def test_a_note_that_is_linked_by_its_path_stays(tmp_path):
    folder = write_files(copy_vault(BOOK, tmp_path / "book"), {"diary.md": "[see](actions/action.md)"})
    paper.apply(folder, ["P4"])
    assert (folder / "actions/action.md").exists()
    assert paper.analyze(folder).paper.chapter_of["def:action"].key == "maps"


def test_a_move_never_overwrites(tmp_path):
    folder = write_files(copy_vault(FOLIO, tmp_path / "book"), {"maps/action.md": "Mine."})
    assert ("def:action",) not in [p.blocks for p in paper.analyze(folder, proposals=True).proposals]


def test_a_dry_run_writes_nothing(book):
    before = snapshot(book)
    result = paper.apply(book, ["P4"], dry_run=True)
    assert snapshot(book) == before and not result.written
    assert (
        "rename from actions/action.md\nrename to maps/action.md\n" in result.diff and "\n@@ " in result.diff
    )


def test_changed_sources_and_a_second_run_are_refused(book):
    proposals = paper.analyze(book, proposals=True).proposals
    with open(book / "groups/group.md", "a") as file:
        file.write("More.\n")
    for chosen in ("P3", proposals[2]):
        with pytest.raises(Kg2rdfError, match="have changed since"):
            paper.apply(book, [chosen])
    paper.analyze(book, proposals=True)
    paper.apply(book, ["P3"])
    once = snapshot(book)
    with pytest.raises(Kg2rdfError, match="have changed since"):
        paper.apply(book, ["P3"])
    assert snapshot(book) == once


def test_ids_mean_what_was_shown_under_other_thresholds(book):
    paper.analyze(book, proposals=True, thresholds={"max_section_blocks": 30})
    assert paper.apply(book, ["P1"]).proposals[0].kind == "merge"


def test_a_proposal_that_an_earlier_one_settles_is_skipped(book):
    result = paper.apply(book, ["P3", "P8", "P9"])
    assert [p.id for p in result.skipped] == ["P8"]
    assert (result.before.energy, result.after.energy) == (329, 320)


def test_titles_stay_text(book):
    titles = ['It\'s "first" \\ ${x}', "*/ ]}) | é"]
    paper.apply(book, ["P1"], titles={"P1": titles})
    assert [section.title for section in paper.analyze(book).chapters[1].sections[:2]] == titles


def test_an_unknown_id_writes_nothing(book):
    before = snapshot(book)
    with pytest.raises(Kg2rdfError, match="P1 to P10"):
        paper.apply(book, ["P1", "P11"])
    assert snapshot(book) == before


def test_nothing_is_written_outside_the_folder(tmp_path):
    folder = write_folio(tmp_path / "book", [[["a", "b"]]], {"a": ["b"]})
    (folder / "c0").rename(tmp_path / "outside")
    (folder / "c0").symlink_to(tmp_path / "outside")
    before = snapshot(tmp_path)
    with pytest.raises(Kg2rdfError, match="outside"):
        paper.apply(folder, ["P1"])
    assert snapshot(tmp_path) == before


def test_latex_is_never_written(tmp_path):
    before = snapshot(write_blueprint(tmp_path, [[["a", "b"]]], {"a": ["b"]}))
    result = paper.apply(tmp_path, ["P1"])
    assert result.proposals[0].edit == ("c0.tex:6-8: move b before a, at c0.tex:3",)
    assert snapshot(tmp_path) == before and not result.written


@pytest.mark.parametrize("write", [write_folio, write_markdown])
def test_an_interrupted_run_is_finished_by_the_next(tmp_path, monkeypatch, write):
    outline = [[["a", "b", "c"]], [["d", "e", "f", "g"]]], {name: ["d"] for name in "abc"}
    paper.apply(whole := write(tmp_path / "whole", *outline), ["P1"])
    assert layout(paper.analyze(whole))[0] == [list("dabc")]
    for stop in range(4):
        folder, calls = write(tmp_path / str(stop), *outline), itertools.count()
        paper.analyze(folder, proposals=True)  # or the first write would be to the cache

        def dying(real, calls=calls, stop=stop):
            def call(*arguments, **options):
                if next(calls) == stop:
                    raise KeyboardInterrupt
                return real(*arguments, **options)

            return call

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            for name in ("replace", "rename", "link"):
                patch.setattr(os, name, dying(getattr(os, name)))
            patch.setattr(renames, "_rename", dying(renames._rename))
            paper.apply(folder, ["P1"])
        assert paper.apply(folder, ["P1"]).resumed == (stop > 0)
        assert snapshot(folder) == snapshot(whole)


def test_no_title_becomes_a_file_name(book):
    """So a title that Windows reserves as a name does no harm."""
    before = {path.name for path in book.rglob("*")}
    paper.apply(book, ["P1", "P4"], titles={"P1": ["aux", "CON"]})
    assert {path.name for path in book.rglob("*")} - before <= set(MAP_PATH.split("/"))


@pytest.mark.parametrize(("encoding", "title"), [("cp1252", "群"), ("utf-8", "\udcff")])
def test_a_title_that_the_manifest_cannot_hold_is_refused(book, encoding, title):
    manifest = book / paper.analyze(book).chapters[1].path
    manifest.write_bytes((manifest.read_text(encoding="utf-8") + "\n// é\n").encode(encoding))
    before = snapshot(book)
    with pytest.raises(Kg2rdfError, match="cannot hold the new text"):
        paper.apply(book, ["P1"], titles={"P1": ["First", title]})
    assert snapshot(book) == before


@pytest.mark.parametrize("path", ["book.md", MAP_PATH])
def test_a_file_that_is_not_valid_in_its_encoding_is_left_alone(tmp_path, path):
    folder = copy_vault(BOOK, tmp_path / "book")
    text = (BOOK / "book.md").read_text(encoding="utf-8") + "\n\ud800\n"
    write_files(folder, {path: (text if path == "book.md" else text[-3:]).encode("utf-16", "surrogatepass")})
    before = snapshot(folder)
    with pytest.raises(Kg2rdfError, match="not valid utf-16"):
        paper.apply(folder, ["P3"])
    assert snapshot(folder) == before


def test_the_manifest_that_a_block_leaves_comes_first(tmp_path):
    """It once depended on Python's hash seed, so that the same dry run printed two diffs."""
    for number, (first, second) in enumerate(itertools.pairwise(["p", "q", "r", "s", "t", "u", "v"])):
        folder = write_folio(
            tmp_path / str(number), [[["a", "b", "c"]], [["d", "e"]]], {n: ["d"] for n in "abc"}
        )
        for old, new in (("c0", first), ("c1", second)):
            (folder / old / f"{old}.ts").rename(folder / old / f"{new}.ts")
        manifests = (f"c1/{second}.ts", f"c0/{first}.ts")
        assert paper.apply(folder, ["P1"], dry_run=True).files[-3:] == (*manifests, MAP_PATH)
