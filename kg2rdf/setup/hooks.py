"""Installs and removes a vault's git hooks."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import replace_file
from kg2rdf.base.git import Repository, records, repository_of
from kg2rdf.session.vault import Vault
from kg2rdf.setup import hook_script
from kg2rdf.setup.hook_script import CONFIG_KEY, NAMES, PREVIOUS, PYTHON_KEY, SHEBANG


class Hook(NamedTuple):
    name: str
    path: str
    action: str
    """created, added, chained, updated, unchanged, removed or absent."""


@dataclass(frozen=True)
class HookResult:
    hooks: tuple[Hook, ...]

    def to_json(self) -> dict[str, Any]:
        return {"hooks": [hook._asdict() for hook in self.hooks]}


@dataclass(frozen=True)
class HookFolder:
    """Where a vault's hooks go."""

    repository: Repository
    path: Path
    vault: str
    """As the hooks name it: from the top of whichever worktree they run in."""
    shared: bool
    """Whether other repositories may use the folder too."""
    husky: Path | None = None
    """The folder from which husky runs the scripts in `path`, with `sh`. It writes that folder afresh."""

    def places(self, name: str) -> list[Path]:
        """The files that hold the vault's block for a hook. An earlier release put it in husky's own folder."""
        files = (folder / name for folder in (self.path, self.husky) if folder)
        return [file for file in files if hook_script.find_block(read_script(file), self.vault)]

    def runs(self, path: Path) -> bool:
        return bool(self.husky and path.parent == self.path) or os.access(path, os.X_OK)

    def python(self, *scope: str) -> str:
        """The interpreter that git's configuration names for the hooks, or nothing."""
        found = self.repository.git("config", *scope, "-z", "--get", PYTHON_KEY, allow_status=1)
        return "".join(records(found))

    def ignored(self) -> bool:
        """Whether the repository ignores the vault."""
        return self.vault != "." and self.repository.ignores(self.vault[2:])

    def enabled(self) -> bool:
        """Whether this repository has asked shared hooks to run for the vault."""
        listed = self.repository.git("config", "--local", "-z", "--get-all", CONFIG_KEY, allow_status=1)
        return self.vault in records(listed)


def hook_folder(root: Path) -> HookFolder:
    repository = repository_of(root)
    folder, path = repository.locate("--git-path", "hooks"), repository.path_of(root)
    named = repository.git("config", "--path", "core.hooksPath", allow_status=1).rstrip(b"\r\n")
    local = repository.git("config", "--local", "core.hooksPath", allow_status=1)
    own = any(map(folder.is_relative_to, (repository.top, repository.locate("--git-common-dir"))))
    vault, shared = f"./{path}" if path else ".", (os.path.isabs(named) and not local) or not own
    if folder.name == "_" and (folder / "h").is_file():
        return HookFolder(repository, folder.parent, vault, shared, folder)
    return HookFolder(repository, folder, vault, shared)


def read_script(path: Path) -> str:
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.is_file() else ""


def _has_kg2rdf(python: str) -> bool:
    command = [python, "-P", "-c", "import kg2rdf"]
    return python == sys.executable or not subprocess.run(command, capture_output=True).returncode


def hook_fault(folder: HookFolder, name: str) -> str | None:
    """Why a hook that is installed would not run kg2rdf."""
    path = folder.places(name)[0]
    if not folder.runs(path):
        return f"{path} is not executable, so git passes it over."
    named, configured = (
        _named_python(folder, path) or "",
        folder.python() if PYTHON_KEY in read_script(path) else "",
    )
    if os.access(configured, os.X_OK):
        return None if _has_kg2rdf(configured) else f"{path} runs {configured}, which lacks kg2rdf."
    if os.access(named, os.X_OK) or shutil.which("kg2rdf"):
        return None
    python = configured or named
    return f"{path} runs {python}, which is gone." if python else f"{path} cannot find kg2rdf."


def blocks_colleagues(folder: HookFolder) -> bool:
    """Whether git tracks a pre-commit block of version 1, which fails for whoever lacks kg2rdf."""
    path = folder.places(NAMES[0])[0]
    if folder.shared or not _named_python(folder, path):
        return False
    return folder.repository.path_of(path) in folder.repository.staged()


def _named_python(folder: HookFolder, path: Path) -> str | None:
    return hook_script.python_of(hook_script.find_block(read_script(path), folder.vault) or "")


def _write_script(folder: HookFolder, path: Path, script: str) -> None:
    replace_file(path, script.encode("utf-8", "surrogateescape"))
    if not folder.runs(path):
        path.chmod(path.stat().st_mode | 0o111)


def _plan(folder: HookFolder, name: str, configured: bool) -> tuple[Hook, str]:
    path = folder.path / name
    # Other repositories rely on the interpreter that a shared block names, so it stays.
    fallback = _named_python(folder, path) if folder.shared else None
    block = hook_script.block(name, folder.vault, folder.shared, fallback)
    old, runs = read_script(path), folder.runs(path)
    if hook_script.find_block(old, folder.vault):
        is_current = block in old and runs and configured and folder.places(name) == [path]
        action = "unchanged" if is_current else "updated"
    elif not os.path.lexists(path):
        action, old = "created", SHEBANG
    elif (folder.husky or hook_script.is_shell(old)) and runs and not path.is_symlink():
        # In place, since hook managers tell which hook is running by the name of its file.
        action = "added"
    elif os.path.lexists(f"{path}{PREVIOUS}"):
        remedy = "Remove one of the two."
        raise Kg2rdfError(f"This hook cannot be set aside: {name}{PREVIOUS} exists. {remedy}", path)
    else:
        action, old = "chained", hook_script.chained(name)
    return Hook(name, str(path), action), hook_script.with_block(old, folder.vault, block)


def install_hooks(vault: Vault, *, dry_run: bool = False) -> HookResult:
    """Have git validate what is staged before a commit, and warm the caches after a checkout.

    A hook that is there already goes on running.
    """
    folder = hook_folder(vault.root)
    if os.path.lexists(folder.path) and not folder.path.is_dir():
        remedy = "Run `git config --unset core.hooksPath`, or point that setting at a folder."
        raise Kg2rdfError(f"git looks for hooks here, and it is not a folder. {remedy}", folder.path)
    if folder.ignored():
        remedy = "Take it out of .gitignore, or run `git init` in it."
        raise Kg2rdfError(f"The repository {folder.repository.top} ignores this folder. {remedy}", vault.root)
    python = Path(sys.executable).as_posix()
    configured = folder.python("--local") == python
    plans = [_plan(folder, name, configured) for name in NAMES]
    if not dry_run:
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            for hook, script in plans:
                if hook.action == "chained":
                    os.rename(hook.path, hook.path + PREVIOUS)
                if read_script(path := Path(hook.path)) != script or not folder.runs(path):
                    _write_script(folder, path, script)
                for earlier in folder.places(hook.name)[1:]:
                    _remove(folder, earlier)
        except OSError as error:
            remedy = "Make this writable."
            raise Kg2rdfError(f"Cannot write a hook: {error.strerror}. {remedy}", folder.path) from None
        if not configured:
            folder.repository.git("config", "--local", "--replace-all", PYTHON_KEY, python)
        if folder.shared and not folder.enabled():
            folder.repository.git("config", "--local", "--add", CONFIG_KEY, folder.vault)
    return HookResult(tuple(hook for hook, _ in plans))


def _remove(folder: HookFolder, path: Path) -> None:
    name = path.name
    rest = hook_script.with_block(read_script(path), folder.vault, "")
    if rest == hook_script.chained(name) and os.path.lexists(f"{path}{PREVIOUS}"):
        os.replace(f"{path}{PREVIOUS}", path)
    elif rest in (SHEBANG, hook_script.chained(name)):
        path.unlink()
    else:
        replace_file(path, rest.encode("utf-8", "surrogateescape"))


def _serves_a_vault(folder: HookFolder) -> bool:
    if folder.shared:
        return bool(folder.repository.git("config", "--local", "--get-all", CONFIG_KEY, allow_status=1))
    return any(hook_script.has_any_block(read_script(folder.path / name)) for name in NAMES)


def uninstall_hooks(vault: Vault, *, dry_run: bool = False) -> HookResult:
    """Undo `install_hooks`. Hooks that other repositories share stay, and no longer run for this vault."""
    folder, hooks = hook_folder(vault.root), []
    active = not folder.shared or folder.enabled()
    for name in NAMES:
        present = folder.places(name) if active else []
        for path in present if not dry_run and not folder.shared else ():
            _remove(folder, path)
        hooks.append(Hook(name, str(folder.path / name), "removed" if present else "absent"))
    if folder.shared and active and not dry_run:
        exactly = "^" + re.sub(r"[\\^$.|?*+()\[{]", r"\\\g<0>", folder.vault) + "$"
        folder.repository.git("config", "--local", "--unset-all", CONFIG_KEY, exactly)
    if not dry_run and folder.python("--local") and not _serves_a_vault(folder):
        folder.repository.git("config", "--local", "--unset-all", PYTHON_KEY)
    return HookResult(tuple(hooks))
