"""Inside a hook git names its repository in the environment. Every command must answer as it does outside."""

import json
import shlex

import pytest

from kg2rdf import Vault, analysis
from kg2rdf.setup import validate_staged
from tests.paper.books import write_markdown
from tests.setup.support import BAD, GOOD, SOCIETY, Repo
from tests.support import COMMAND

NOTES = {"a.md": "[[b]]", "b.md": "[[a]]", "lone.md": ""}
DAY = "2020-01-02"
ASK = """
import json, sys
from kg2rdf import Vault, analysis, paper, setup
vault, book = Vault(sys.argv[1] + "/notes"), sys.argv[1] + "/book"
changes = analysis.compare(vault, "HEAD", vault.root)
print(json.dumps({
    "breaches": [breach.rule for breach in paper.check(book).breaches],
    "added": [note.path for note in changes.added.notes],
    "removed": [note.path for note in changes.removed.notes],
    "dates": {note.path: note.date for note in analysis.orphans(vault).orphans},
    "staged": setup.validate_staged(vault).notes,
}))
"""


def fill(repo):
    write_markdown(repo.top / "book", [[list("abc"), list("defg")]], {"a": ["c"]})
    repo.write({f"notes/{name}": text for name, text in NOTES.items()})
    repo.git("add", ".")
    repo.git("commit", "-m", "Start", f"--date={DAY}T12:00:00")


def answers_in_a_hook(hooks, committing, top, start="."):
    """What ASK prints for the folders under `top`, in the hook of a commit that has an index of its own."""
    out = hooks / "answers.json"
    ask = shlex.join([COMMAND[0], "-c", ASK, str(top)])
    (hooks / "pre-commit").write_text(f"#!/bin/sh\ncd {start} && {ask} > {shlex.quote(str(out))}\n")
    (hooks / "pre-commit").chmod(0o755)
    committing.write({"notes/a.md": "[[b]] again"})
    committing.git("commit", "-m", "Change", "--", "notes/a.md")
    return json.loads(out.read_text())


def unchanged(staged):
    return {"breaches": [], "added": [], "removed": [], "dates": {"lone.md": DAY}, "staged": staged}


@pytest.mark.parametrize("start", [".", "notes"])
def test_in_the_main_worktree(repo, start):
    fill(repo)
    assert answers_in_a_hook(repo.top / ".git/hooks", repo, repo.top, start) == unchanged(["a.md"])


@pytest.fixture
def linked(repo, tmp_path):
    fill(repo)
    repo.git("worktree", "add", tmp_path / "linked")
    return Repo(tmp_path / "linked")


@pytest.mark.parametrize("start", [".", "notes"])
def test_in_a_linked_worktree(repo, linked, start):
    assert answers_in_a_hook(repo.top / ".git/hooks", linked, linked.top, start) == unchanged(["a.md"])


@pytest.mark.parametrize(
    ("place", "start"), [("other", "."), ("linked/inner", "."), ("linked/inner", "inner")]
)
def test_about_another_repository(repo, linked, make_repo, place, start):
    other = make_repo(place)
    other.save({"first.txt": ""})
    fill(other)
    assert answers_in_a_hook(repo.top / ".git/hooks", linked, other.top, start) == unchanged([])


def test_a_repository_that_only_the_environment_names(repo, tmp_path, monkeypatch):
    fill(repo)
    repo.save({"notes/Ada.md": GOOD, "notes/Society.md": SOCIETY})
    repo.stage({"notes/Ada.md": BAD})
    (repo.top / ".git").rename(tmp_path / "apart.git")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_DIR", "apart.git")
    monkeypatch.setenv("GIT_WORK_TREE", "repo")
    vault = Vault(repo.top / "notes")
    assert analysis.compare(vault, "HEAD~1", "HEAD").a.nodes == len(NOTES)
    assert not validate_staged(vault).passed


@pytest.mark.parametrize("about_inner", [True, False])
@pytest.mark.parametrize("separate", [True, False])
def test_a_main_worktrees_hook_that_enters_another_repository(repo, make_repo, about_inner, separate):
    """Here git names only the index, and that belongs to the repository that commits."""
    fill(repo)
    inner = make_repo("repo/inner")
    inner.save({"first.txt": ""})
    fill(inner)
    if separate:  # as in a submodule
        inner.git("init", "--separate-git-dir", repo.top.parent / "inner.git")
    found = answers_in_a_hook(repo.top / ".git/hooks", repo, (inner if about_inner else repo).top, "inner")
    assert found == unchanged([] if about_inner else ["a.md"])
