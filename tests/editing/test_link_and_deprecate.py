"""`link`, `deprecate` and `fix --collapse-chains`."""

import datetime
import subprocess

import frontmatter
import pytest

from kg2rdf import Kg2rdfError, editing
from tests.editing.vaults import contents, note, opened, text
from tests.support import COMMAND, kg2rdf, typed_note


def replaced(name, by):
    block = {"status": "deprecated", "deprecated_by": f"claim:{by}", "superseded_at": "2020-01-01"}
    return typed_note(f"claim:{name}", kg=block)


def test_link_writes_a_canonical_edge_to_an_unambiguous_name(make_vault):
    root = make_vault({"A.md": "Prose\n", "x/B.md": typed_note("claim:b"), "y/B.md": ""})
    options = [
        "--note",
        "why: #1",
        "--evidence",
        "[[y/B]]",
        "--evidence",
        "https://example.org",
        "--confidence",
        "low",
    ]
    assert kg2rdf("link", "A", "refutes", "claim:b", *options, cwd=root).returncode == 0
    assert text(root, "A.md") == note(
        'related:\n  - "[[x/B]]"\nrelationships:\n  - type: contradicts\n    target: "[[x/B]]"\n'
        '    target_id: claim:b\n    confidence: low\n    evidence:\n      - "[[y/B]]"\n'
        '      - https://example.org\n    note: "why: #1"\n',
        "Prose\n",
    )


def test_an_edge_that_is_there_is_annotated_and_not_repeated(make_vault):
    start = 'related: ["[[b]]"]\nrelationships:\n  - '
    vault = opened(make_vault({"A.md": note(start + '"#cites [[b]]"\n'), "B.md": ""}))
    assert not editing.link(vault, "A", "cites", "B").changed
    editing.link(vault, "A", "cites", "B", evidence="one", confidence="low")
    editing.link(vault, "A", "cites", "B", evidence=["one", "two"], confidence="high")
    entry = (
        'type: cites\n    target: "[[b]]"\n    confidence: high\n    evidence:\n      - one\n      - two\n'
    )
    assert text(vault.root, "A.md") == note(start + entry)


def test_runs_at_the_same_time_lose_no_edge(make_vault):
    root = make_vault({"A.md": "", "B.md": "", "C.md": "", "D.md": ""})
    runs = [
        subprocess.Popen([*COMMAND, "link", "A", "cites", name, "--no-cache"], cwd=root) for name in "BCD"
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sorted(frontmatter.load(root / "A.md")["related"]) == ["[[B]]", "[[C]]", "[[D]]"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda v: editing.link(v, "A", "citez", "B"), 'Did you mean "cites"'),
        (lambda v: editing.link(v, "A", "cites", "Nobody"), "No note is called"),
        (lambda v: editing.link(v, "A", "cites", "B", confidence="sure"), "Unknown confidence"),
        (lambda v: editing.link(v, "A", "contradicts", "A"), "to itself"),
        (lambda v: editing.link(v, "A", "cites", "B", note="\udcff"), "not valid Unicode"),
        (lambda v: editing.link(v, "Bad", "cites", "B"), "Bad.md:2: Invalid YAML"),
        (lambda v: editing.link(v, "Old", "cites", "B", note="東京"), "cannot hold the new text"),
        (lambda v: editing.deprecate(v, "A", by="A"), "cannot replace itself"),
        (lambda v: editing.deprecate(v, "C", by="A"), "cycle: C.md -> A.md -> B.md -> C.md"),
        (lambda v: editing.deprecate(v, "C", by="Old"), "no kg.id"),
        (lambda v: editing.deprecate(v, "A", by="C", date="soon"), "not a date"),
    ],
)
def test_bad_input_changes_nothing(make_vault, edit, message):
    files = {"A.md": replaced("a", "b"), "B.md": replaced("b", "c"), "C.md": typed_note("claim:c")}
    before = contents(root := make_vault(files | {"Bad.md": note("a: b: c\n"), "Old.md": b"caf\xe9"}))
    with pytest.raises(Kg2rdfError, match=message):
        edit(opened(root))
    assert contents(root) == before


def test_deprecate(make_vault):
    block = "tags: [kg/claim]\nkg:\n  id: claim:a\n  status: {} # c\n  type: claim\n{}title: A\n"
    root = make_vault({"A.md": note(block.format("draft", "")), "B.md": typed_note("claim:b")})
    first = datetime.date.today()
    assert kg2rdf("deprecate", "A", "--by", "B", cwd=root).returncode == 0
    day = frontmatter.load(root / "A.md")["kg"]["superseded_at"]
    assert first <= day <= datetime.date.today()
    assert text(root, "A.md") == note(
        block.format("deprecated", f"  deprecated_by: claim:b\n  superseded_at: {day}\n")
    )
    assert opened(root).validate() == []


def test_deprecating_again_keeps_the_date(make_vault):
    vault = opened(make_vault({"A.md": replaced("a", "b"), "B.md": typed_note("claim:b")}))
    assert not editing.deprecate(vault, "A", by="B").changed


def test_collapse_chains_points_at_the_head_and_leaves_loops(make_vault):
    steps = {"a": "b", "b": "c", "c": "head", "x": "y", "y": "z", "z": "y", "lost": "nobody"}
    files = {f"{name}.md": replaced(name, by) for name, by in steps.items()}
    vault = opened(make_vault(files | {"head.md": typed_note("claim:head")}))
    result = editing.fix(vault, collapse_chains=True)
    assert result.changed == ["a.md", "b.md"] and len(result.notices) == 3
    assert [text(vault.root, f"{name}.md") for name in "ab"] == [replaced(name, "head") for name in "ab"]
    assert not editing.fix(vault, collapse_chains=True).changed
