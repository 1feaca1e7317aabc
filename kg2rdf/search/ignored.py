"""Asks git which of a vault's files it ignores."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from kg2rdf.base import progress

_LIST = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
# Set inside a hook, where they describe the repository from its top rather than from the vault.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def _ask(root: Path, in_repository: bool) -> list[str]:
    import subprocess

    command = ["git", "-c", "core.fsmonitor=false"]
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    with contextlib.ExitStack() as stack:
        if not in_repository:  # a synced copy has the .gitignore and no .git, and should search alike
            import tempfile

            empty = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (empty / "objects").mkdir()
            (empty / "refs").mkdir()
            (empty / "HEAD").write_bytes(b"ref: refs/heads/main\n")
            command += [f"--git-dir={empty}", f"--work-tree={root}"]
        try:
            done = subprocess.run(
                [*command, *_LIST], cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True
            )
        except OSError:
            return []
    # That complaint is how git answers from deep inside an ignored folder.
    if done.returncode and b"directory entry not superset of" not in done.stderr:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        progress.notice(f"git cannot say which files it ignores, so all are searched ({reason}).")
    return done.stdout.decode("utf-8", "surrogateescape").split("\0")[:-1]


def git_ignores(root: Path) -> Callable[[str], bool]:
    """A test of paths from the root. A vault that a repository around it ignores whole is still searched."""
    in_repository = any(os.path.exists(folder / ".git") for folder in (root, *root.parents))
    listed = _ask(root, in_repository) if in_repository or os.path.exists(root / ".gitignore") else []
    files, folders = set(listed), tuple(path for path in listed if path.endswith("/"))
    return lambda path: path in files or path.startswith(folders)
