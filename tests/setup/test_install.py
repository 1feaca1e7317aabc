"""What installing and uninstalling do to the hooks folder."""

import os

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.setup import install_hooks, uninstall_hooks
from tests.setup.support import BAD
from tests.support import kg2rdf


def actions(result):
    return [hook.action for hook in result.hooks]


def state(folder):
    return {p.name: (p.read_bytes(), p.lstat().st_mode) for p in folder.iterdir()}


@pytest.mark.parametrize(
    ("script", "mode", "action"),
    [
        (None, 0, "created"),
        (b"#!/usr/bin/env bash\nset -eu\necho \xe9\nexit 0", 0o750, "added"),
        (b"#!/bin/sh\nexit 1\n", 0o644, "chained"),
        (b"#!/usr/bin/env true\nexit 0\n", 0o755, "chained"),
        ("symlink", 0o755, "chained"),
    ],
)
def test_install_twice_then_uninstall_leaves_what_was_there(repo, script, mode, action):
    folder = repo.top / ".git/hooks"
    folder.mkdir(exist_ok=True)
    if script == "symlink":
        repo.write({"check.sh": "#!/bin/sh\nexit 0\n"})
        (folder / "pre-commit").symlink_to("../../check.sh")
    elif script:
        (folder / "pre-commit").write_bytes(script)
    if script:
        (folder / "pre-commit").chmod(mode)
    before, vault = state(folder), Vault(repo.top)
    assert actions(install_hooks(vault, dry_run=True)) == [action, "created"]
    assert state(folder) == before
    assert actions(install_hooks(vault)) == [action, "created"]
    assert repo.commit("--allow-empty").returncode == 0
    installed = state(folder)
    assert actions(install_hooks(vault)) == ["unchanged", "unchanged"]
    assert state(folder) == installed
    assert actions(uninstall_hooks(vault)) == ["removed", "removed"]
    assert state(folder) == before


def test_core_hooks_path_and_two_vaults(repo):
    repo.git("config", "core.hooksPath", "tools/hooks")
    repo.write({"a/Ada.md": BAD, "b/Ada.md": BAD})
    for name in "ab":
        install_hooks(Vault(repo.top / name))
    assert os.access(repo.top / "tools/hooks/pre-commit", os.X_OK)
    assert not (repo.top / ".git/hooks/pre-commit").exists()
    repo.git("add", "a")
    assert repo.commit().returncode == 1
    uninstall_hooks(Vault(repo.top / "a"))
    assert repo.commit().returncode == 0
    repo.git("add", "b")
    assert repo.commit().returncode == 1


def test_refusals(repo, tmp_path):
    done = kg2rdf("hook", "install", "--root", tmp_path)
    assert done.returncode == 2 and "git init" in done.stderr
    repo.write({".gitignore": "private/", "private/a.md": "", "file": ""})
    with pytest.raises(Kg2rdfError, match="ignores this folder"):
        install_hooks(Vault(repo.top / "private"))
    repo.write({".git/hooks/post-checkout": "x", ".git/hooks/post-checkout.before-kg2rdf": "y"})
    with pytest.raises(Kg2rdfError, match="cannot be set aside"):
        install_hooks(Vault(repo.top))
    assert not (repo.top / ".git/hooks/pre-commit").exists()
    repo.git("config", "core.hooksPath", "file")
    with pytest.raises(Kg2rdfError, match="not a folder"):
        install_hooks(Vault(repo.top))
