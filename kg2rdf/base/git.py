"""The one place that runs git: finding a folder's repository, and reading what it holds."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import on_disk

Tree = dict[str, tuple[str, str]]
"""The mode and the object name of each file, by its path."""

SYMLINK, SUBMODULE = "120000", "160000"
WORKING = "working"
"""The mode of a file that is only on disk so far. Its place there stands for an object name."""

# Git sets these for a hook. They describe the hook's repository as seen from its top, and mislead elsewhere.
_LOCATORS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
)


class NoRepository(Kg2rdfError):
    """The folder is in no repository, or there is no git to ask."""


def run_git(
    folder: Path,
    *arguments: str,
    variables: Mapping[str, str] = {},
    input: bytes = b"",
    allow_status: int = 0,
) -> bytes:
    """Git's output in `folder`, whatever hook this runs in. Raises Kg2rdfError if git fails."""
    import subprocess

    environment = {key: value for key, value in os.environ.items() if key not in _LOCATORS} | dict(variables)
    command = ["git", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=input, capture_output=True)
    except OSError:
        raise NoRepository("git is not installed, or not on the PATH.") from None
    if done.returncode not in (0, allow_status):
        complaint = " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
        raise Kg2rdfError(f"git failed: {complaint or 'it gives no reason.'}", folder)
    return done.stdout


def records(output: bytes) -> list[str]:
    """What a command printed under `-z`."""
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


@dataclass(frozen=True)
class Repository:
    top: Path
    git_dir: Path
    inherited: Mapping[str, str]
    """What the environment says about this repository, such as the index that is being committed."""

    def git(
        self, *arguments: str, input: bytes = b"", index: Path | None = None, allow_status: int = 0
    ) -> bytes:
        variables = {**self.inherited, "GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.top)}
        if index:
            variables["GIT_INDEX_FILE"] = str(index)
        return run_git(self.top, *arguments, variables=variables, input=input, allow_status=allow_status)

    def locate(self, *arguments: str) -> Path:
        """The path that `git rev-parse` gives."""
        return _path(self.top, self.git("rev-parse", *arguments))

    def path_of(self, file: Path) -> str | None:
        """A path from the top, "" for the top itself, or None for what lies outside."""
        full = Path(os.path.abspath(file))
        if not full.is_relative_to(self.top):
            return None
        return os.fsencode("/".join(full.relative_to(self.top).parts)).decode("utf-8", "surrogateescape")

    def resolve(self, revision: str, kind: str = "commit") -> str | None:
        """The object name of a revision's commit or tree. None if there is no such revision."""
        if revision.startswith("-") or "\0" in revision:
            return None
        found = self.git("rev-parse", "--verify", "-q", f"{revision}^{{{kind}}}", allow_status=1)
        return found.decode().strip() or None

    def tree(self, revision: str, folder: Path | None = None) -> Tree:
        """The files under `folder`, by default the top, at a revision. Their paths start there."""
        listing = self.git("-C", str(folder or self.top), "ls-tree", "-r", "-z", revision)
        entries = (record.partition("\t") for record in records(listing))
        return {path: (details[:6], details.rpartition(" ")[2]) for details, _, path in entries}

    def contents(self, files: Tree) -> dict[str, bytes]:
        """The bytes of each file, as they are stored."""
        names = "".join(f"{name}\n" for _, name in files.values())
        output, position, contents = self.git("cat-file", "--batch", input=names.encode()), 0, {}
        for path in files:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise Kg2rdfError("git does not have this version of it. Fetch the whole history.", path)
            contents[path], position = output[start : start + int(size)], start + int(size) + 1
        return contents

    def staged(self) -> Tree:
        tree = {}
        for record in records(self.git("ls-files", "--stage", "-z")):
            details, _, path = record.partition("\t")
            mode, name, stage = details.split()
            if stage != "0":
                raise Kg2rdfError("This has a merge conflict. Settle it and `git add` it.", self.top / path)
            tree[path] = mode, name
        return tree

    def working(self) -> Tree:
        """The working tree, with the untracked files that git does not ignore. The index is only read."""
        tree, doubtful = (
            {},
            records(self.git("ls-files", "--modified", "--others", "--exclude-standard", "-z")),
        )
        left_out = set()
        for record in records(self.git("ls-files", "--stage", "-v", "-z")):
            details, _, path = record.partition("\t")
            tag, mode, name, stage = details.split()
            tree[path] = mode, name
            if tag in "Ss":  # a sparse checkout lacks the file, which is not to delete it
                left_out.add(path)
            if tag != "H" or stage != "0":
                doubtful.append(path)
        for path in (path.rstrip("/") for path in doubtful):
            place = os.fsdecode(on_disk(self.top, path))
            if os.path.islink(place):
                tree[path] = SYMLINK, ""
            elif os.path.isfile(place):
                tree[path] = WORKING, place
            elif os.path.lexists(os.path.join(place, ".git")):
                tree[path] = SUBMODULE, ""
            elif path not in left_out:
                tree.pop(path, None)
        return tree

    def link_text(self, path: str, name: str) -> str:
        """Where a symlink points. One with no object name is read from the disk."""
        return os.fsdecode(
            self.contents({path: (SYMLINK, name)})[path] if name else os.readlink(on_disk(self.top, path))
        )

    def merge_base(self, one: str, other: str) -> str | None:
        return self.git("merge-base", one, other, allow_status=1).decode().strip() or None

    def ignores_file(self, path: str) -> bool:
        """Whether git passes over a file at this path, as it does not once the file is tracked."""
        return bool(self.git("check-ignore", "--", f"./{path}", allow_status=1))

    def changed(self) -> list[str]:
        """The paths that the next commit adds, changes or deletes."""
        return records(self.git("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"))

    def ignores(self, path: str) -> bool:
        return bool(self.git("check-ignore", "--no-index", "--", f"./{path}/", allow_status=1))


def _path(folder: Path, output: bytes) -> Path:
    return Path(os.path.realpath(folder / os.fsdecode(output.rstrip(b"\r\n"))))


def _discover(folder: Path, inherited: dict[str, str]) -> Repository:
    try:
        top, git_dir = (
            _path(folder, run_git(folder, "rev-parse", question, variables=inherited | {"LC_ALL": "C"}))
            for question in ("--show-toplevel", "--absolute-git-dir")
        )
    except Kg2rdfError as error:
        if "not a git repository" not in error.message:
            raise
        raise NoRepository("The vault is not in a git repository. Run `git init` first.", folder) from None
    return Repository(top, git_dir, inherited)


def checkout_of(folder: Path) -> Path | None:
    """The top of the working tree that holds `folder`, and for a submodule that of its outermost project."""
    try:
        top = repository_of(folder).top
        while (outer := run_git(top, "rev-parse", "--show-superproject-working-tree")).strip():
            top = _path(top, outer)
    except Kg2rdfError:  # a container may lack git, or run it as a user whom it does not trust
        return next((place for place in (folder, *folder.parents) if os.path.exists(place / ".git")), None)
    return top


def repository_of(folder: Path) -> Repository:
    """The repository that holds `folder`. Raises NoRepository if there is none, or no git."""
    inherited, named = {key: os.environ[key] for key in _LOCATORS if key in os.environ}, None
    with contextlib.suppress(Kg2rdfError):
        named = _discover(Path.cwd(), inherited) if inherited else None
    # With GIT_DIR alone, git takes the working directory for the top of the work tree. That cannot be trusted
    # in a linked worktree's hook, which gets GIT_DIR from git and may have changed directory since.
    holds = named and folder.resolve().is_relative_to(named.top) and not (named.git_dir / "gitdir").exists()
    try:
        own = _discover(folder, {})
    except Kg2rdfError:
        if named and holds:
            return named
        raise
    if "GIT_INDEX_FILE" in inherited and "GIT_DIR" not in inherited:
        # A main worktree's hook gets only GIT_INDEX_FILE, and may have changed directory to another repository.
        home = (own.top / inherited["GIT_INDEX_FILE"]).parent.resolve()
        if home.name == ".git" or (home / "HEAD").exists():
            return Repository(own.top, own.git_dir, inherited) if home == own.git_dir else own
    if named and named.git_dir == own.git_dir:
        return Repository(own.top, own.git_dir, inherited)
    # Of two repositories that hold the folder, the inner one counts.
    return named if named and holds and named.top.is_relative_to(own.top) else own
