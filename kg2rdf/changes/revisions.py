"""Which two versions of the repository the user means, and the files that each holds."""

import os
import posixpath
from dataclasses import dataclass

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import SYMLINK, Repository, Tree
from kg2rdf.base.paths import is_skipped_folder, is_vault_path, on_disk


@dataclass(frozen=True)
class Revision:
    name: str | None = None
    commit: str | None = None
    """Both are None for the working tree."""

    def __str__(self) -> str:
        return self.name or "the working tree"


def _commit(repository: Repository, name: str) -> str:
    found = repository.resolve(name) or repository.resolve(name, "tree")
    if found and found.isalnum():
        return found
    if not repository.resolve("HEAD"):
        raise Kg2rdfError(
            f'There is no revision "{name}", and this branch has no commit yet. Make one first.'
        )
    raise Kg2rdfError(
        f'There is no revision "{name}". Give a branch, a tag or a commit, such as main or HEAD~1. '
        "A shallow clone may need `git fetch --unshallow`."
    )


def revisions(repository: Repository, first: str, second: str | None) -> tuple[Revision, Revision]:
    """As `git diff` reads them: `A..B` is A and B, and `A...B` is where they parted and B."""
    start, dots, end = first.partition("..." if "..." in first else "..")
    if dots and second is not None:
        raise Kg2rdfError(f'"{first}" names two revisions already. Leave out "{second}".')
    if dots:
        first, second = start or "HEAD", end or "HEAD"
    before = Revision(first, _commit(repository, first))
    after = Revision() if second is None else Revision(second, _commit(repository, second))
    if dots == "...":
        if not (parting := repository.merge_base(str(before.commit), str(after.commit))):
            raise Kg2rdfError(
                f"{first} and {second} have no commit in common. Use two dots, or in a shallow clone "
                "run `git fetch --unshallow`."
            )
        before = Revision(f"{first} (merge base)", parting)
    return before, after


def _sound(tree: Tree) -> Tree:
    """A tree can be made by hand. No path may lead out of the copy, by its spelling or through a symlink."""
    folders: set[str] = set()
    for path in tree:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return {
        path: entry
        for path, entry in tree.items()
        if path not in folders and is_vault_path(path) and not (os.name == "nt" and {"\\", ":"} & set(path))
    }


def _target(repository: Repository, tree: Tree, path: str) -> str | None:
    """The path from the top that a symlink leads to in the end, or None if that is outside or a loop."""
    for _ in range(40):
        steps = path.split("/")
        starts = ("/".join(steps[:depth]) for depth in range(1, len(steps) + 1))
        if not (link := next((start for start in starts if tree.get(start, " ")[0] == SYMLINK), None)):
            return path
        text = repository.link_text(link, tree[link][1]) + path[len(link) :]
        if (found := repository.path_of(repository.top / posixpath.dirname(link) / text)) is None:
            return None
        path = found
    return None


def files_at(repository: Repository, revision: Revision, prefix: str) -> Tree:
    """A symlink within the repository gives way to what it leads to in that revision, not on disk today."""
    tree = _sound(repository.tree(revision.commit) if revision.commit else repository.working())
    files, entered = dict(tree), [prefix]
    links = sorted((path, path) for path, (mode, _) in tree.items() if mode == SYMLINK)
    for path, link in links:
        if (target := _target(repository, tree, link)) is None:
            continue
        if target in tree:
            files[path] = tree[target]
            continue
        if not (path.startswith(prefix) or prefix.startswith(path + "/")):
            continue
        folder = posixpath.join(target, "")
        inside = [inner for inner in tree if inner.startswith(folder)]
        if not inside and os.path.exists(on_disk(repository.top, target)) and repository.ignores_file(target):
            continue
        del files[path]
        # As in a scan, a folder is read once, and a link to a folder above it is a loop.
        ways_in = (folder[len(known) :].split("/") for known in entered if folder.startswith(known))
        if not (path.startswith(folder) or any(not any(map(is_skipped_folder, way)) for way in ways_in)):
            entered.append(folder)
            copies = {f"{path}/{inner[len(folder) :]}": inner for inner in inside}
            files |= {copy: tree[inner] for copy, inner in copies.items()}
            links += [(copy, inner) for copy, inner in copies.items() if tree[inner][0] == SYMLINK]
    return files
