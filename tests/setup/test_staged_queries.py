"""The rules and checks that a version in git has."""

import pytest

from kg2rdf.base.git import repository_of
from kg2rdf.base.settings import load_settings
from kg2rdf.session.mirror import open_mirror


def held(root, revision=None):
    """The text of each rule and check, by its file's name."""
    repository = repository_of(root)
    with open_mirror(load_settings(root), repository, "staged") as (mirror, _):
        settings = mirror.check_out(repository.tree(revision) if revision else repository.staged(), {})
        return {path.name: path.read_text() for path in (*settings.rules, *settings.checks)}


@pytest.mark.parametrize("key", ["rules", "checks"])
@pytest.mark.parametrize(
    ("written", "folder"), [("q/*.rq", "v/q"), ("q", "v/q/in"), (".q/**", "v/.q"), ("../q/*.rq", "q")]
)
def test_each_version_has_its_own(repo, key, written, folder):
    a, b, c, d, e = (f"{folder}/{name}.rq" for name in "abcde")
    repo.save({"v/kg2rdf.toml": f'{key} = ["{written}"]', ".gitignore": "e.rq", a: "first", b: "first"})
    repo.git("rm", b)
    repo.stage({a: "staged", c: "staged"})
    repo.write({a: "working", d: "untracked", e: "ignored"})
    (repo.top / c).unlink()
    assert held(repo.top / "v") == {"a.rq": "staged", "c.rq": "staged", "e.rq": "ignored"}
    assert held(repo.top / "v", "HEAD") == {"a.rq": "first", "b.rq": "first", "e.rq": "ignored"}


def test_an_untracked_file_that_is_named_in_full_or_lies_outside_is_read_as_it_is(repo, tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside")).joinpath("b.rq").write_text("outside")
    repo.save({"kg2rdf.toml": f"rules = ['a.rq', '{outside}/*.rq']"})
    repo.write({"a.rq": "untracked"})
    assert held(repo.top) == {"a.rq": "untracked", "b.rq": "outside"}
