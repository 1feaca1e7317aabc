"""Which note a name means."""

import pytest

from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import parse_note

ATTACHMENT = "an attachment"


def resolve(name, files, source="d/s.md"):
    texts = files if isinstance(files, dict) else dict.fromkeys(files, "")
    notes = {
        path: parse_note(path, f"---\n{text}\n---".encode()).identity()
        for path, text in texts.items()
        if path.lower().endswith(".md")
    }
    target = Names(notes, sorted(texts.keys() - notes.keys())).resolve(name, source)
    return ATTACHMENT if target.attachment else target.path


@pytest.mark.parametrize("name", ["N", "n", "N.md", "x/N", "X/n.MD"])
def test_each_step_comes_before_the_next(name):
    stem = "x/N" if "/" in name else "N"
    steps = dict.fromkeys(
        [f"{stem}.md", f"d/{stem}.md", f"z/{stem}.md", f"long/{stem}.md", f"a/b/{stem}.md"], ""
    )
    steps |= {"titled.md": f"title: {stem}", "aliased.md": f"alias: {stem}"}
    for path in list(steps):
        assert resolve(name, dict(reversed(steps.items()))) == path
        del steps[path]
    assert resolve(name, steps) is None


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("./N", "d/N.md"),
        ("../N", "N.md"),
        ("../e/n.md", "e/N.md"),
        ("./../d/./N", "d/N.md"),
        ("/N", "N.md"),
        ("/e/N", "e/N.md"),
        ("../../N", None),
        ("./M", None),
        ("/M", None),
        ("ong/M", None),
    ],
)
def test_paths(name, meant):
    assert resolve(name, ["N.md", "d/N.md", "e/N.md", "long/M.md"]) == meant


@pytest.mark.parametrize("folder", ["", "d/", "far/away/"])
def test_an_exact_match_is_preferred(folder):
    names = ["Été", "été", "E\u0301te\u0301", "ÉTÉ"]
    files = [f"{folder}{name}.md" for name in names]
    assert [resolve(name, files) for name in names] == files
    assert resolve("e\u0301te\u0301", files) == f"{folder}été.md"


def test_an_exact_name_or_label_wins_over_a_shorter_path():
    assert resolve("Nix", ["a/nix.md", "a/b/Nix.md"]) == "a/b/Nix.md"
    assert resolve("Nix", {"a.md": "title: nix", "a/b.md": "title: Nix"}) == "a/b.md"
    assert resolve("Nix", {"a.md": "alias: nix", "a/b.md": "alias: Nix"}) == "a/b.md"


@pytest.mark.parametrize(
    ("name", "file"),
    [("STRASSE", "Straße"), ("a\xa0b", "a b"), ("οδοσ", "ΟΔΟΣ"), ("한", "\u1112\u1161\u11ab")],
)
def test_case_and_normal_form_in_other_scripts(name, file):
    assert resolve(name, [f"x/{file}.md"]) == f"x/{file}.md"


@pytest.mark.parametrize(
    ("name", "files", "meant"),
    [
        *((f"a.{end}", [], ATTACHMENT) for end in ("PNG", "svg", "mp3", "mov", "pdf", "canvas", "base")),
        ("data.csv", ["x/Data.CSV"], ATTACHMENT),
        ("../x/data.csv", ["x/data.csv"], ATTACHMENT),
        ("data.csv", ["data.csv", "data.csv.md"], ATTACHMENT),
        ("data.csv.md", ["data.csv", "data.csv.md"], "data.csv.md"),
        ("LICENSE", ["LICENSE"], ATTACHMENT),
        ("x/LICENSE", ["x/LICENSE", "x/LICENSE.md"], "x/LICENSE.md"),
        ("data.csv", [], None),
        ("y/data.csv", ["x/data.csv"], None),
        ("Scan", ["Scan.pdf"], None),
        ("Scan.pdf", ["Scan.pdf.md"], "Scan.pdf.md"),
        ("Plan.excalidraw", ["Plan.excalidraw.md"], "Plan.excalidraw.md"),
        ("docs/", [], ATTACHMENT),
        ("..", [], ATTACHMENT),
    ],
)
def test_attachments(name, files, meant):
    assert resolve(name, files) == meant


@pytest.mark.parametrize("others", [10, 6000])
@pytest.mark.parametrize("slip", ["nalytical engine", "Analytical Engnie", "Analitical Engine"])
def test_the_nearest_name(others, slip):
    paths = ["Analytical Engine.md", *(f"An entry {number}.md" for number in range(others))]
    names = Names(dict.fromkeys(paths, parse_note("a.md", b"").identity()))
    assert names.nearest(slip, 3) == ["Analytical Engine.md"]
