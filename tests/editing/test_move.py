"""The writer moves a file or a folder in one step, or leaves everything as it was."""

import os
from pathlib import Path

import pytest

from kg2rdf.base import renames
from kg2rdf.session.writer import Refused, move, moving

FILES = {"a/Note.md": "note", "a/deep/c.png": "picture", "b/Other.md": "other"}


def tree(root):
    return {p.relative_to(root).as_posix(): p.is_file() and p.read_text() for p in root.rglob("*")}


@pytest.fixture(params=["with flags", "without"])
def root(request, make_vault, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(renames, "_system_call", lambda: None)
    return make_vault(FILES)


def test_any_file_or_folder_moves(root):
    move(root, "a/deep/c.png", "a/img/d.png")
    move(root, "a/", "x/y/z")
    move(root, "b", "B")
    move(root, "B/Other.md", "B/other.md")
    files = {path: text for path, text in tree(root).items() if text}
    assert files == {"x/y/z/Note.md": "note", "x/y/z/img/d.png": "picture", "B/other.md": "other"}


@pytest.mark.parametrize("dry_run", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("a/Note.md", "b/Other.md", "exists already"),
        ("a", "empty", "exists already"),
        ("a", "a", "exists already"),
        ("a", "dangling/", "exists already"),
        ("a", "a/new/a", "into itself"),
        ("a", "door/deep/a", "into itself"),
        ("a", "b/Other.md/x/a", "Other.md is not a folder"),
        ("a", "../a", "outside the vault"),
        (".", "c", "outside the vault"),
        ("door/", "c", "symlink"),
        ("gone.png", "new/c.png", "does not exist"),
    ],
)
def test_a_refused_move_changes_nothing(root, old, new, why, dry_run):
    (root / "empty").mkdir()
    (root / "door").symlink_to("a")
    (root / "dangling").symlink_to("nothing")
    before = tree(root)
    with pytest.raises(Refused, match=why):
        move(root, old, new, dry_run=dry_run)
    assert tree(root) == before


@pytest.mark.parametrize("new", ["x/y/" + "n" * 300, "x/" + "n" * 300 + "/y"], ids=["name", "folder"])
def test_a_failed_move_leaves_no_new_folder(root, new):
    before = tree(root)
    with pytest.raises(Refused, match="cannot be moved to"):
        move(root, "a", new)
    assert tree(root) == before


def test_a_name_taken_after_the_check_is_not_overwritten(root, monkeypatch):
    monkeypatch.setattr(moving, "_vet_move", lambda *_: (root / "New.md").write_text("theirs"))
    with pytest.raises(Refused, match="exists already"):
        move(root, "a/Note.md", "New.md")
    assert (tree(root)["New.md"], tree(root)["a/Note.md"]) == ("theirs", "note")


def test_case_changes_where_the_system_takes_both_names_for_one(root, monkeypatch):
    def renames_nothing(old, new, rename=os.rename):
        if Path(old).name.lower() != Path(new).name.lower():
            rename(old, new)

    monkeypatch.setattr(moving, "_is_respelling", lambda *_: True)
    monkeypatch.setattr(os, "rename", renames_nothing)
    move(root, "b/Other.md", "b/OTHER.md")
    assert os.listdir(root / "b") == ["OTHER.md"]
