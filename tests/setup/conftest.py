"""A real git repository that the machine's own git settings cannot reach."""

import os

import pytest

from tests.setup.support import Repo
from tests.support import program


@pytest.fixture(autouse=True)
def _private_git(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("KG2RDF_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def make_repo(tmp_path):
    program("git")

    def make(name="repo"):
        (repo := Repo(tmp_path / name)).top.mkdir()
        repo.git("init", "--initial-branch", "main")
        return repo

    return make


@pytest.fixture
def repo(make_repo):
    return make_repo()
