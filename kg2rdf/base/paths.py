"""Whether a path is in a vault, and how a vault spells it: from the root, in UTF-8, with forward slashes."""

import fnmatch
import functools
import itertools
import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold, system_name

PathLike = str | os.PathLike[str]


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def can_refer(path: str) -> bool:
    """Whether it is a canvas or a base: no note, but a file that refers to notes."""
    return path.lower().endswith((".canvas", ".base"))


def is_vault_path(path: str) -> bool:
    """Whether this is spelt as a vault spells its paths."""
    return "\0" not in path and not {"", ".", ".."}.intersection(path.split("/"))


def is_skipped_folder(name: str) -> bool:
    """Whether a vault leaves out every folder of this name."""
    return name.startswith(".") or name == "node_modules"


def ends_as_folder(given: str) -> bool:
    """Whether a path that a user typed can only mean a folder."""
    return os.path.basename(given) in ("", ".", "..")


def beside(name: str, source: str) -> str:
    """Where `name` leads from the folder of the file at `source`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), name))


def on_disk(root: str | Path, path: str) -> bytes:
    """Where a vault path is. Names are UTF-8 whatever the locale says."""
    return os.fsencode(root) + b"/" + path.encode("utf-8", "surrogateescape")


@functools.lru_cache(maxsize=16)
def excluder(patterns: tuple[str, ...]) -> Callable[[str], object] | None:
    """A test of paths against globs. One with no inner slash matches a name at any depth."""
    # Not pathspec, whose gitignore rules match other files: there `*` stops at a slash, and `!`, `#` and `\`
    # are special (benchmarks/plumbing.py).
    parts = []
    for pattern in patterns:
        # In a C locale an argument arrives as escaped bytes.
        pattern = pattern.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
        pattern = unicodedata.normalize("NFC", pattern).replace("\\", "/").removesuffix("/**").rstrip("/")
        anywhere = "/" not in pattern or pattern.startswith("**/")
        pattern = pattern.removeprefix("**/").removeprefix("./").lstrip("/")
        parts.append(("(?:.*/)?" if anywhere else "") + fnmatch.translate(pattern))
    match = re.compile("|".join(parts)).match
    return (lambda path: match(unicodedata.normalize("NFC", path))) if parts else None


def steps_to(path: str) -> Iterator[str]:
    """Each folder above a path, from the top, and then the path."""
    return itertools.accumulate(path.split("/"), "{}/{}".format)


def is_left_out(path: str, exclude: Sequence[str] = ()) -> bool:
    """Whether a scan would pass over a file at this path: for a folder above it, or for an `exclude` glob."""
    parts, excluded = path.split("/"), excluder(tuple(exclude))
    return any(map(is_skipped_folder, parts[:-1])) or bool(excluded and any(map(excluded, steps_to(path))))


def real_path_inside(root: Path, path: str) -> Path | None:
    """Where `path` leads once symlinks are followed, if that is the root or below it."""
    if "\0" in path:
        return None
    real = Path(os.path.realpath(root / system_name(path)))
    return real if real.is_relative_to(os.path.realpath(root)) else None


def as_list(paths: PathLike | Sequence[PathLike]) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def in_vault(root: Path, path: PathLike) -> str:
    """A PATH argument as a path from the root: "" for the root itself. A relative one starts at the root."""
    full = Path(os.path.abspath(root / path))
    for folder in (*reversed(full.parents), full):  # the root may be reached through a symlink
        if (real := Path(os.path.realpath(folder))).is_relative_to(root):
            inside = "/".join((*real.relative_to(root).parts, *full.relative_to(folder).parts))
            return os.fsencode(inside).decode("utf-8", "surrogateescape")
    if os.path.lexists(full):
        raise Kg2rdfError(f"This is outside the vault, {root}. Give its own vault with --root.", path)
    return Path(os.path.relpath(full, root)).as_posix()


def path_filter(root: Path, paths: Sequence[PathLike]) -> tuple[Callable[[str], bool], list[str]]:
    """A test of whether a note is at or under one of `paths` (with none, any is), and those that do not exist."""
    chosen = {in_vault(root, path): os.path.lexists(root / path) for path in paths}
    # Where the file system ignores case, a path that exists need not be spelt as its note's is.
    spell = fold if os.path.exists(str(root).swapcase()) else str
    exact, folders = {spell(path) for path in chosen}, tuple(spell(path) + "/" for path in chosen)

    def within(path: str) -> bool:
        return not chosen or "" in chosen or spell(path) in exact or spell(path).startswith(folders)

    return within, [path for path, exists in chosen.items() if not exists]


def existing_path_filter(root: Path, paths: PathLike | Sequence[PathLike]) -> Callable[[str], bool]:
    """The same test, for a command to which a path that does not exist is an error."""
    within, absent = path_filter(root, as_list(paths))
    if absent:
        raise Kg2rdfError("The path does not exist. Check its spelling.", absent[0])
    return within
