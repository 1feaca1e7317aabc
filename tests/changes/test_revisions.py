"""Which files each side is read from."""

import os

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.changes import diff
from tests.changes.support import ONTOLOGY, lines, note
from tests.setup.support import Repo

ONE, TWO = note("n: 1"), note("n: 2")
EDIT = ["removed: field:n 1", "added: field:n 2"]


def test_two_and_three_dots(repo):
    repo.save({"A.md": ONE, "B.md": ONE})
    repo.git("branch", "topic")
    repo.save({"A.md": TWO})
    repo.git("switch", "topic")
    repo.save({"B.md": TWO})
    assert lines(repo, "main...topic") == lines(repo, "main...") == {"B.md": EDIT}
    assert lines(repo, "main..topic") == lines(repo, "main", "topic")
    assert set(lines(repo, "main..topic")) == {"A.md", "B.md"}


@pytest.mark.parametrize("bad", ["nope", "--output=x", "", "^HEAD", "HEAD:A.md", "HEAD..nope", "a\0b"])
def test_a_bad_revision(repo, bad):
    repo.save({"A.md": ONE})
    with pytest.raises(Kg2rdfError, match="There is no revision"):
        lines(repo, bad)


def test_no_commit_no_repository_and_no_git(repo, make_vault, monkeypatch):
    with pytest.raises(Kg2rdfError, match="no commit yet"):
        lines(repo)
    with pytest.raises(Kg2rdfError, match="not in a git repository"):
        diff(Vault(make_vault({"A.md": ""})), "HEAD")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Kg2rdfError, match="git is not installed"):
        lines(repo)


def test_a_subfolder_that_an_earlier_revision_lacks(repo):
    repo.save({"README.md": ONE})
    repo.save(
        {"v/A.md": ONE, "v/kg2rdf.toml": 'ontology = "../o.yaml"', "o.yaml": ONTOLOGY, "README.md": TWO}
    )
    result = diff(Vault(repo.top / "v"), "HEAD~", "HEAD")
    assert [(one.path, one.status) for one in result.notes] == [("A.md", "added")]
    assert result.notices == ("In HEAD~: v/ has no notes, so it counts as empty.",)
    with pytest.raises(Kg2rdfError, match="no note of this vault"):
        lines(repo, "HEAD~", "HEAD~", root="v")


def test_a_linked_worktree(repo, tmp_path):
    repo.save({"A.md": ONE})
    repo.git("worktree", "add", tmp_path / "linked")
    (linked := Repo(tmp_path / "linked")).write({"A.md": TWO})
    assert (lines(linked), lines(repo)) == ({"A.md": EDIT}, {})


@pytest.mark.parametrize("config", ["base = [", 'ontology = "later.yaml"'])
def test_a_broken_configuration_names_its_revision(repo, config):
    repo.save({"A.md": ONE, "kg2rdf.toml": config})
    repo.save({"kg2rdf.toml": "", "later.yaml": ONTOLOGY})
    with pytest.raises(Kg2rdfError, match="the vault in HEAD~") as raised:
        lines(repo, "HEAD~")
    assert os.path.dirname(raised.value.path) == str(repo.top)


def test_todays_settings_do_not_reach_an_earlier_revision(repo):
    repo.save({"A.md": ONE, "T/B.md": ONE})
    repo.write({".obsidian/templates.json": '{"folder": "T"}', "kg2rdf.toml": 'data = ["absent.ttl"]'})
    assert lines(repo) == {"T/B.md": ["added: a kg:Template"]}


def test_what_git_ignores_makes_no_difference(repo):
    repo.save({"A.md": "[[Secret]]", ".gitignore": "Secret.md\nkg2rdf.toml\n", "T/B.md": ONE})
    repo.write({"Secret.md": ONE, "kg2rdf.toml": 'exclude = ["T"]', "T/B.md": TWO})
    assert lines(repo) == {}


def test_the_working_tree_is_what_is_on_disk_and_is_left_alone(repo):
    odd = 'é "x" *;-\n.md' if os.name != "nt" else "é;.md"
    repo.save({"staged.md": ONE, "hidden.md": ONE, "gone.md": "x", "touched.md": ONE})
    repo.stage({"staged.md": note("n: 3")})
    repo.git("update-index", "--assume-unchanged", "hidden.md")
    repo.write({"staged.md": TWO, "hidden.md": TWO, odd: "y", "touched.md": ONE})
    (repo.top / "gone.md").unlink()

    def state():
        return {path: path.stat().st_mtime_ns for path in repo.top.rglob("*")}

    before, found = state(), lines(repo)
    assert state() == before
    assert found.keys() == {"staged.md", "hidden.md", "gone.md", odd}
    assert found["staged.md"] == found["hidden.md"] == EDIT
    repo.write({"staged.md": ONE})
    assert "staged.md" not in lines(repo)
    repo.write({"staged.md": TWO})
    assert lines(repo, "HEAD", "HEAD") == {}
    assert lines(repo) == found


def test_an_edit_between_two_runs_is_seen(repo):
    repo.save({"B.md": "b"})
    for number in (1, 2):
        repo.write({"A.md": note(f"n: {number}")})
        assert f"added: field:n {number}" in lines(repo)["A.md"]
    assert diff(Vault(repo.top, cache=False), "HEAD") == diff(Vault(repo.top), "HEAD")


def test_an_unfinished_merge_is_read_from_the_disk(repo):
    repo.save({"A.md": "start"})
    repo.git("branch", "topic")
    repo.save({"A.md": "#ours"})
    repo.git("switch", "topic")
    repo.save({"A.md": "#theirs"})
    assert repo.run("merge", "main").returncode == 1
    assert lines(repo) == {"A.md": ['added: kg:tag "ours"']}


def test_symlinks_are_followed_within_the_revision(repo, tmp_path):
    repo.stage({"v/A.md": ONE, "else/B.md": ONE, "C.md": ONE})
    (tmp_path / "Out.md").write_text(ONE)
    links = {
        "in": "../else",
        "C.md": "../C.md",
        "loop": ".",
        "self.md": "self.md",
        "Out.md": tmp_path / "Out.md",
    }
    for name, target in links.items():
        (repo.top / "v" / name).symlink_to(target)
    repo.git("add", "v")
    repo.commit()
    repo.write({"else/B.md": TWO, "C.md": TWO})
    assert lines(repo, root="v") == {"C.md": EDIT, "in/B.md": EDIT}
    assert any(notice.startswith("Out.md leads to") for notice in diff(Vault(repo.top / "v"), "HEAD").notices)
