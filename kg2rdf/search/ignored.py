"""Asks git which of a vault's files it ignores."""

import os
from collections.abc import Callable
from pathlib import Path

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import NoRepository, records, run_git

_LIST = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def _ignored(root: Path, *options: str) -> list[str]:
    try:
        return records(run_git(root, "-c", "core.fsmonitor=false", *options, *_LIST))
    except Kg2rdfError as error:
        # That complaint is how git answers from deep inside an ignored folder.
        if not isinstance(error, NoRepository) and "directory entry not superset of" not in error.message:
            reason = error.message.removeprefix("git failed: ")
            progress.notice(f"git cannot say which files it ignores, so all are searched ({reason}).")
        return []


def _ignored_without_repository(root: Path) -> list[str]:
    """A synced copy has the .gitignore and no .git, and should search alike."""
    import tempfile

    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "objects").mkdir()
        Path(empty, "refs").mkdir()
        Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        return _ignored(root, f"--git-dir={empty}", f"--work-tree={root}")


def git_ignores(root: Path) -> Callable[[str], bool]:
    """A test of paths from the root. A vault that a repository around it ignores whole is still searched."""
    if any(os.path.exists(folder / ".git") for folder in (root, *root.parents)):
        listed = _ignored(root)
    else:
        listed = _ignored_without_repository(root) if os.path.exists(root / ".gitignore") else []
    files, folders = set(listed), tuple(path for path in listed if path.endswith("/"))
    return lambda path: path in files or path.startswith(folders)
