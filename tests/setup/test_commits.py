"""The installed hooks, run by git itself."""

import os
import shutil
import subprocess
import sys
import time

import pytest
import yaml

from kg2rdf import Vault
from kg2rdf.setup import doctor, install_hooks
from tests.setup.support import BAD, GOOD, SOCIETY, Repo
from tests.support import REPO, kg2rdf


@pytest.mark.parametrize("folder", ["", "it's my $notes/"])
def test_what_is_staged_decides_and_not_the_working_copy(repo, folder):
    repo.stage({f"{folder}Ada.md": BAD, f"{folder}Society.md": SOCIETY})
    assert kg2rdf("hook", "install", "--root", repo.top / folder).returncode == 0
    repo.write({f"{folder}Ada.md": GOOD})
    blocked = repo.commit()
    assert blocked.returncode == 1
    assert "Ada.md:5: error KG323" in blocked.output and "wroked_at" in blocked.output
    assert repo.run("rev-parse", "HEAD").returncode != 0
    assert (repo.top / folder / "Ada.md").read_text() == GOOD

    repo.git("add", ".")
    repo.write({f"{folder}Ada.md": BAD})
    assert repo.commit().returncode == 0
    assert repo.git("show", f"HEAD:{folder}Ada.md") == GOOD.strip()


def test_commits_that_use_an_index_of_their_own(repo):
    repo.save({"v/Ada.md": GOOD, "v/Society.md": SOCIETY})
    install_hooks(Vault(repo.top / "v"))
    repo.write({"v/Ada.md": BAD, "v/Society.md": SOCIETY + "More."})
    assert "KG323" in repo.commit("--all").output
    assert "KG323" in Repo(repo.top / "v").commit("Ada.md").output
    repo.git("add", "v/Ada.md")
    assert repo.commit("v/Society.md").returncode == 0


def test_in_a_worktree(repo, tmp_path):
    repo.save({"v/Ada.md": GOOD, "v/Society.md": SOCIETY})
    repo.git("worktree", "add", tmp_path / "other")
    other = Repo(tmp_path / "other")
    install_hooks(Vault(other.top / "v"))
    other.stage({"v/Ada.md": BAD})
    other.write({"v/Ada.md": GOOD + "More."})
    assert "KG323" in other.commit().output
    repo.stage({"v/Ada.md": GOOD + "Else."})
    assert repo.commit().returncode == 0
    other.git("add", ".")
    assert other.commit().returncode == 0
    repo.stage({"v/Ada.md": BAD})
    assert repo.commit().returncode == 1


def test_without_kg2rdf_on_the_path_and_beside_a_module_of_the_same_name(repo):
    repo.stage({"Ada.md": BAD, "typer.py": "raise SystemExit(0)"})
    install_hooks(Vault(repo.top))
    only_git = os.environ | {"PATH": os.path.dirname(shutil.which("git"))}
    assert "KG323" in repo.commit(env=only_git).output


@pytest.mark.parametrize(
    "shebang", ["#!/bin/sh\necho", f"#!{sys.executable}\nprint"], ids=["shell", "python"]
)
def test_an_earlier_hook_still_runs_and_can_still_block(repo, shebang):
    ending = " 'not today'; exit 1\n" if "echo" in shebang else "('not today'); exit(1)\n"
    repo.write({".git/hooks/pre-commit": shebang + ending})
    (repo.top / ".git/hooks/pre-commit").chmod(0o755)
    install_hooks(Vault(repo.top))
    repo.stage({"Ada.md": BAD})
    assert "KG323" in repo.commit().output
    repo.stage({"Ada.md": GOOD, "Society.md": SOCIETY})
    done = repo.commit()
    assert done.returncode == 1 and "not today" in done.output


def test_hooks_shared_by_all_repositories_check_only_the_vault(make_repo, tmp_path):
    vault, other = make_repo("vault"), make_repo("other")
    vault.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    install_hooks(Vault(vault.top))
    for repo in (vault, other):
        repo.stage({"Ada.md": BAD})
    assert (vault.commit().returncode, other.commit().returncode) == (1, 0)
    assert not doctor(other.top).ok
    assert kg2rdf("hook", "uninstall", cwd=vault.top).returncode == 0
    assert vault.commit().returncode == 0


def test_a_checkout_warms_the_index(repo, tmp_path):
    repo.save({"Ada.md": GOOD, "Society.md": SOCIETY})
    install_hooks(Vault(repo.top))
    assert repo.run("checkout", "-b", "next").returncode == 0
    deadline = time.monotonic() + 120
    while len(list(tmp_path.glob("cache/*/state"))) < 2 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(list(tmp_path.glob("cache/*/state"))) == 2
    assert len(list(tmp_path.glob("cache/*/search.sqlite"))) == 1


def test_through_the_pre_commit_program(repo, tmp_path, monkeypatch):
    # The published entry, run in this environment: pre-commit would otherwise install the package again.
    (hook,) = yaml.safe_load((REPO / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "args": ["--root", "v"]}
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])

    def pre_commit(*arguments):
        command = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(command, cwd=repo.top, capture_output=True, text=True)

    assert pre_commit("validate-manifest", REPO / ".pre-commit-hooks.yaml").returncode == 0
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    repo.save({".pre-commit-config.yaml": config, "v/Society.md": SOCIETY})
    assert doctor(repo.top / "v").checks[2].remedy == "Run `pre-commit install`."
    assert pre_commit("install").returncode == 0
    assert doctor(repo.top / "v").ok

    repo.stage({"v/Ada.md": BAD})
    repo.write({"v/Ada.md": GOOD})
    blocked = repo.commit()
    assert blocked.returncode == 1 and "KG323" in blocked.output
    repo.stage({"v/Ada.md": GOOD, "README.md": BAD})
    assert repo.commit().returncode == 0
    repo.save({"v/Ada.md": BAD})
    assert "KG323" in pre_commit("run", "--all-files").stdout
