"""Hooks that are committed, in two clones."""

import os
import shlex
import shutil
import sys

import pytest

from kg2rdf import Vault
from kg2rdf.setup import doctor, install_hooks, uninstall_hooks
from kg2rdf.setup.hooks import hook_fault, hook_folder
from tests.setup.support import BAD, GOOD, SOCIETY, Repo
from tests.support import COMMAND, REPO, write_files

NAMES = ("pre-commit", "post-checkout")


def executable(folder, files):
    for name in files:
        (write_files(folder, {name: files[name]}) / name).chmod(0o755)


def actions(result):
    return [hook.action for hook in result.hooks]


def released(name):
    text = (REPO / "tests/release/recorded/d84d22e/stored" / name).read_text(encoding="utf-8")
    return text.replace("@PYTHON@", shlex.quote(sys.executable))


def husky(repo):
    """As husky 9 does on each `npm install`: an ignored folder of stubs, which run the scripts above it."""
    runner = 's=".husky/$(basename "$0")"\nif [ -f "$s" ]; then exec sh -e "$s" "$@"; fi\n'
    stubs = dict.fromkeys(NAMES, '#!/usr/bin/env sh\n. "$(dirname "$0")/h"')
    executable(repo.top / ".husky/_", {"h": runner, ".gitignore": "*", **stubs})
    repo.git("config", "core.hooksPath", ".husky/_")


def githooks(repo):
    repo.git("config", "core.hooksPath", ".githooks")


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch, _private_git):
    """All that is on the PATH, as in a git client that was not started from a terminal."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("git", "sh", "grep", "dirname", "basename"):
        (folder / name).symlink_to(shutil.which(name) or pytest.skip(f"needs {name}"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.mark.parametrize(("set_up", "hooks"), [(githooks, ".githooks"), (husky, ".husky")])
def test_two_clones(repo, tmp_path, programs, set_up, hooks):
    notes = "it's $my notes"
    set_up(repo)
    repo.write({f"{notes}/Ada.md": GOOD, f"{notes}/Society.md": SOCIETY})
    install_hooks(Vault(repo.top / notes))
    set_up(repo)
    repo.git("add", ".")
    assert repo.commit().returncode == 0
    for name in NAMES:
        script = repo.git("show", f"HEAD:{hooks}/{name}")
        assert "kg2rdf hook" in script and sys.executable not in script and str(tmp_path) not in script
    repo.stage({f"{notes}/Ada.md": BAD})
    assert "KG323" in repo.commit().output

    repo.git("clone", ".", tmp_path / "elsewhere")
    set_up(colleague := Repo(tmp_path / "elsewhere"))
    colleague.stage({f"{notes}/Ada.md": BAD})
    done = colleague.commit()
    assert done.returncode == 0 and "were not checked" in done.output
    assert shlex.split(done.stderr.partition("run: ")[2]) == [
        "kg2rdf",
        "hook",
        "install",
        "--root",
        f"./{notes}",
    ]
    assert "cannot find kg2rdf" in hook_fault(hook_folder(colleague.top / notes), "pre-commit")

    colleague.stage({f"{notes}/Ada.md": BAD + "More."})
    executable(programs, {"kg2rdf": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'})
    assert "KG323" in colleague.commit().output
    (programs / "kg2rdf").unlink()
    assert actions(install_hooks(Vault(colleague.top / notes))) == ["updated"] * 2
    assert colleague.git("status", "--porcelain", hooks) == ""
    assert "KG323" in colleague.commit().output
    assert hook_fault(hook_folder(colleague.top / notes), "pre-commit") is None


def test_whoever_installed_it_is_stopped_when_kg2rdf_is_gone(repo):
    install_hooks(Vault(repo.top))
    repo.git("config", "kg2rdf.python", "/moved/python")
    done = repo.commit("--allow-empty")
    assert done.returncode == 1 and "can no longer be found" in done.output and "--no-verify" in done.output
    assert "/moved/python, which is gone" in hook_fault(hook_folder(repo.top), "pre-commit")


def test_a_python_from_which_kg2rdf_was_removed_is_a_fault(repo, programs):
    install_hooks(Vault(repo.top))
    executable(programs, {"python": "#!/bin/sh\nexit 1\n"})
    repo.git("config", "kg2rdf.python", programs / "python")
    assert "which lacks kg2rdf" in hook_fault(hook_folder(repo.top), "pre-commit")


def test_the_setting_goes_with_the_last_vault(repo):
    repo.write({"a/a.md": "", "b/b.md": ""})
    before = repo.git("config", "--local", "--list")
    for name in "ab":
        install_hooks(Vault(repo.top / name))
    uninstall_hooks(Vault(repo.top / "a"))
    assert repo.git("config", "kg2rdf.python") == sys.executable
    uninstall_hooks(Vault(repo.top / "b"))
    assert repo.git("config", "--local", "--list") == before


def test_a_husky_script_keeps_its_text_and_mode(repo):
    husky(repo)
    repo.write({".husky/pre-commit": "echo theirs\n"})
    assert actions(install_hooks(Vault(repo.top))) == ["added", "created"]
    assert "theirs" in repo.commit("--allow-empty").output
    assert actions(install_hooks(Vault(repo.top))) == ["unchanged"] * 2
    uninstall_hooks(Vault(repo.top))
    assert (repo.top / ".husky/pre-commit").read_text() == "echo theirs\n"
    assert not os.access(repo.top / ".husky/pre-commit", os.X_OK)
    assert sorted(os.listdir(repo.top / ".husky")) == ["_", "pre-commit"]


@pytest.mark.parametrize("upgrade", [False, True])
@pytest.mark.parametrize(("set_up", "hooks"), [(githooks, ".githooks"), (husky, ".husky/_")])
def test_hooks_of_the_first_release(repo, set_up, hooks, upgrade):
    def scripts():
        return "".join(path.read_text() for name in NAMES for path in repo.top.rglob(name))

    set_up(repo)
    for name in NAMES:
        path = repo.top / hooks / name
        rest = path.read_text().partition("\n")[2] if path.exists() else ""
        executable(path.parent, {name: released(name) + rest})
    assert hook_fault(hook_folder(repo.top), "pre-commit") is None
    if upgrade:
        install_hooks(Vault(repo.top))
        assert sys.executable not in scripts() and scripts().count(">>> kg2rdf") == 2
    repo.stage({"Ada.md": BAD})
    assert repo.commit().output.count("error KG323") == 1
    assert actions(uninstall_hooks(Vault(repo.top))) == ["removed"] * 2
    assert "kg2rdf" not in scripts() and repo.commit().returncode == 0


def test_upgrading_hooks_that_all_repositories_run_keeps_the_others_checked(make_repo, tmp_path):
    one, other = make_repo("one"), make_repo("other")
    one.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    executable(tmp_path / "hooks", {name: released(name) for name in NAMES})
    other.git("config", "kg2rdf.vault", ".")
    before = one.git("config", "--global", "--list")
    assert actions(install_hooks(Vault(one.top))) == ["updated"] * 2
    assert actions(install_hooks(Vault(one.top))) == ["unchanged"] * 2
    assert one.git("config", "--global", "--list") == before
    assert hook_fault(hook_folder(other.top), "pre-commit") is None
    other.stage({"Ada.md": BAD})
    assert "KG323" in other.commit().output


def test_doctor_tells_of_a_committed_hook_that_names_this_machine(repo):
    def said():
        return next(check.message for check in doctor(repo.top).checks if check.name == "hooks")

    githooks(repo)
    executable(repo.top / ".githooks", {name: released(name) for name in NAMES})
    assert "cannot commit" not in said()
    repo.git("add", ".")
    assert "cannot commit" in said()
    install_hooks(Vault(repo.top))
    assert "cannot commit" not in said()
