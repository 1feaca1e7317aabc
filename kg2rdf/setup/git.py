"""The git repository that holds a vault."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError

Tree = dict[str, tuple[str, str]]
"""The mode and the object name of each file, by its path from the top of the repository."""

_LOCATORS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class NoRepository(Kg2rdfError):
    pass


def _run(
    arguments: tuple[str, ...], folder: Path, environment: Mapping[str, str], input: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=input, capture_output=True
        )
    except FileNotFoundError:
        raise NoRepository("git is not installed, or not on the PATH.") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())


def _records(output: bytes) -> list[str]:
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


@dataclass(frozen=True)
class Repository:
    top: Path
    environment: Mapping[str, str]

    def git(self, *arguments: str, input: bytes = b"", index: Path | None = None, fine: int = 0) -> bytes:
        """The output. An exit status other than 0 or `fine` raises Kg2rdfError."""
        environment = {**self.environment, **({"GIT_INDEX_FILE": str(index)} if index else {})}
        done = _run(arguments, self.top, environment, input)
        if done.returncode not in (0, fine):
            raise Kg2rdfError(f"git failed: {_complaint(done)}", self.top)
        return done.stdout

    def place(self, *arguments: str) -> Path:
        """The path that `git rev-parse` gives."""
        return Path(
            os.path.realpath(self.top / os.fsdecode(self.git("rev-parse", *arguments).rstrip(b"\r\n")))
        )

    def path_of(self, file: Path) -> str | None:
        """A path from the top, "" for the top itself, or None for what lies outside."""
        full = Path(os.path.abspath(file))
        if not full.is_relative_to(self.top):
            return None
        return os.fsencode("/".join(full.relative_to(self.top).parts)).decode("utf-8", "surrogateescape")

    def staged(self) -> Tree:
        tree = {}
        for record in _records(self.git("ls-files", "--stage", "-z")):
            details, _, path = record.partition("\t")
            mode, name, stage = details.split()
            if stage != "0":
                raise Kg2rdfError("This has a merge conflict. Settle it and `git add` it.", self.top / path)
            tree[path] = mode, name
        return tree

    def committed(self) -> Tree:
        """HEAD's files: none before the first commit."""
        if not self.git("rev-parse", "--quiet", "--verify", "HEAD", fine=1):
            return {}
        records = (record.partition("\t") for record in _records(self.git("ls-tree", "-r", "-z", "HEAD")))
        return {path: (details[:6], details.rpartition(" ")[2]) for details, _, path in records}

    def changed(self) -> list[str]:
        """The paths that the next commit adds, changes or deletes."""
        return _records(self.git("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"))

    def ignores(self, path: str) -> bool:
        return bool(self.git("check-ignore", "--no-index", "--", f"./{path}/", fine=1))


def _discover(folder: Path, environment: dict[str, str]) -> Repository:
    places = []
    for question in ("--show-toplevel", "--absolute-git-dir"):
        done = _run(("rev-parse", question), folder, environment | {"LC_ALL": "C"})
        if b"not a git repository" in done.stderr:
            raise NoRepository("The vault is not in a git repository. Run `git init` first.", folder)
        if done.returncode:
            raise Kg2rdfError(f"git cannot use this folder: {_complaint(done)}", folder)
        places.append(os.path.realpath(os.fsdecode(done.stdout.rstrip(b"\r\n"))))
    pinned = {"GIT_WORK_TREE": places[0], "GIT_DIR": places[1]}
    if index := environment.get("GIT_INDEX_FILE"):
        pinned["GIT_INDEX_FILE"] = os.path.join(places[0], index)
    return Repository(Path(places[0]), environment | pinned)


def repository_of(root: Path) -> Repository:
    """Raises NoRepository if there is none, or no git."""
    # In a hook git names the repository and the index to be committed in the environment. They are meant
    # for the working directory: from a subfolder, GIT_DIR would make that subfolder the top.
    if "GIT_DIR" in os.environ or "GIT_INDEX_FILE" in os.environ:
        found = _discover(Path.cwd(), dict(os.environ))
        if root.is_relative_to(found.top):
            return found
    return _discover(root, {key: value for key, value in os.environ.items() if key not in _LOCATORS})
