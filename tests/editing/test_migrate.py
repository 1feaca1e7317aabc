"""`fix --migrate`."""

import re

import frontmatter
import pytest

from kg2rdf import editing
from tests.editing.vaults import contents, links, note, opened, text
from tests.support import copy_vault, shared, typed_note


def body(data):
    return re.sub(rb"\A---\r?\n.*?^---\r?\n", b"", data, count=1, flags=re.S | re.M)


@pytest.mark.parametrize(
    ("name", "unreadable"), [("methodology", 3), ("nexus-lab", 0), ("artemis-rocket", 0)]
)
def test_real_vaults(tmp_path, name, unreadable):
    root = copy_vault(shared("data", "vaults", name), tmp_path / name)
    for path in root.rglob("*.md"):
        path.chmod(0o644)
    before, linked = contents(root), links(root)
    result = editing.fix(opened(root), migrate=True)
    after = contents(root)
    assert (len(result.changed), len(result.skipped)) == (len(before) - unreadable, unreadable)
    assert not [f for f in opened(root).validate() if f.severity == "ERROR" or f.fixable]
    assert linked and links(root) == linked
    assert {p: body(data) for p, data in after.items()} == {p: body(data) for p, data in before.items()}
    assert len({frontmatter.load(root / path)["kg"]["id"] for path in result.changed}) == len(result.changed)
    assert not editing.fix(opened(root), migrate=True).changed and contents(root) == after


def test_types_and_ids(make_vault):
    files = {
        "20 People/x/Zoë O'Neil.md": "",
        "people/Own.md": note("type: Meeting Note\n"),
        "people/Linked.md": note('type: "[[Projects]]"\n'),
        "a/Same.md": "",
        "b/Same.md": note("kg:\n"),
        "Taken.md": note("kg: {id: claim:same}\n"),
        "東京.md": note("kg: {type: place}\n"),
        "!!!.md": "",
    }
    editing.fix(opened(root := make_vault(files)), migrate=True, type="claim")
    blocks = [frontmatter.load(root / path)["kg"] for path in files]
    assert [block["id"] for block in blocks] == [
        "person:zoe-oneil",
        "meeting-note:own",
        "project:linked",
        "claim:same-2",
        "claim:same-3",
        "claim:same",
        "place:東京",
        "claim:note",
    ]
    assert all(block["id"].startswith(block["type"] + ":") for block in blocks)


def test_bare_links_become_related_to_with_an_id_only_where_there_is_one(make_vault):
    entries = 'relationships:\n  - [[Plain]]\n  - "[[Unquoted]]"\n  - "[[Broken]] [[Nowhere]] [[Stuck]]"\n'
    files = {
        "A.md": note(entries),
        "Plain.md": "",
        "Unquoted.md": typed_note("org:t"),
        "Broken.md": note("a: b: c\n"),
        "Stuck.md": note("tags: &t [a]\nkeywords: *t\n"),
    }
    result = editing.fix(opened(root := make_vault(files)), migrate=True)
    written = frontmatter.load(root / "A.md")["relationships"]
    assert {entry["type"] for entry in written} == {"related_to"}
    assert [entry.get("target_id") for entry in written] == ["concept:plain", "org:t", None, None, None]
    assert result.to_json()["after"]["errors"] == 0


def test_a_note_takes_the_id_that_others_expect_of_it(make_vault):
    files = {"A.md": typed_note("person:a", ("cites", "B", {"target_id": "paper:the-one"})), "B.md": ""}
    assert editing.fix(opened(make_vault(files)), migrate=True).after == []


def test_single_values_become_lists(make_vault):
    root = make_vault(
        {"A.md": note('related: "[[B]], [[C]]"\nrelationships: [[B]] # c\n'), "B.md": "", "C.md": ""}
    )
    assert editing.fix(opened(root), migrate=True).after == []
    assert 'related: ["[[B]]", "[[C]]"]\nrelationships: # c\n  - type: related_to\n' in text(root, "A.md")


@pytest.mark.parametrize("content", ["---\ntitle: x\nnever closed", "+++\na = 1\n+++\n", "\x7fELF\0\0"])
def test_what_may_be_other_frontmatter_or_no_text_is_left(make_vault, content):
    result = editing.fix(opened(make_vault({"A.md": content})), migrate=True)
    assert not result.changed and result.skipped[0].unreadable


def test_new_frontmatter_follows_the_mark_and_takes_the_line_ends(make_vault):
    root = make_vault({"A.md": "\ufeffone\r\ntwo".encode("utf-16-le")})
    editing.fix(opened(root), migrate=True)
    head = "---\nkg:\n  id: concept:a\n  type: concept\ntags:\n  - kg/concept\n---\n".replace("\n", "\r\n")
    assert (root / "A.md").read_bytes() == f"\ufeff{head}one\r\ntwo".encode("utf-16-le")
