"""Says which files are searched: the notes and the chosen kinds of file, less what git ignores."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import NoRepository, records, run_git
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.scan import Stamp, scan, stamp_of
from kg2rdf.search.settings import SearchSettings

_LIST = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def _ignored(root: Path, warn: Callable[[str], None], *options: str) -> list[str]:
    try:
        return records(run_git(root, "-c", "core.fsmonitor=false", *options, *_LIST))
    except Kg2rdfError as error:
        # That complaint is how git answers from deep inside an ignored folder.
        if not isinstance(error, NoRepository) and "directory entry not superset of" not in error.message:
            reason = error.message.removeprefix("git failed: ")
            warn(f"git cannot say which files it ignores, so all are searched ({reason}).")
        return []


def _ignored_without_repository(root: Path, warn: Callable[[str], None]) -> list[str]:
    """A synced copy has the .gitignore and no .git, and should search alike."""
    import tempfile

    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "objects").mkdir()
        Path(empty, "refs").mkdir()
        Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        return _ignored(root, warn, f"--git-dir={empty}", f"--work-tree={root}")


def _git_ignores(root: Path, warn: Callable[[str], None]) -> Callable[[str], bool]:
    """A test of paths from the root. A vault that a repository around it ignores whole is still searched."""
    if any(os.path.exists(folder / ".git") for folder in (root, *root.parents)):
        listed = _ignored(root, warn)
    else:
        listed = _ignored_without_repository(root, warn) if os.path.exists(root / ".gitignore") else []
    files, folders = set(listed), tuple(path for path in listed if path.endswith("/"))
    return lambda path: path in files or path.startswith(folders)


def _other_files(
    settings: Settings, own: SearchSettings, paths: Iterable[str]
) -> Iterator[tuple[str, Stamp | str]]:
    """Each of `paths` that is of a kind to search, with its stamp or the reason that it has none."""
    endings = tuple(f".{ending}" for ending in own.files)
    ours = [place for place in (settings.baseline, settings.cache_dir) if place]
    ours = [place for place in ours if place.is_relative_to(settings.root) and place != settings.root]
    for path in paths if endings else ():
        if not path.lower().endswith(endings) or path.rpartition("/")[2].startswith("."):
            continue
        if ours and any((settings.root / path).is_relative_to(place) for place in ours):
            continue
        try:
            info = os.lstat(place := on_disk(settings.root, path))
            if stat.S_ISLNK(info.st_mode) and not real_path_inside(settings.root, path):
                yield path, "the symlink leads out of the vault"
                continue
            info = os.stat(place) if stat.S_ISLNK(info.st_mode) else info
            yield path, stamp_of(info) if stat.S_ISREG(info.st_mode) else "it is not an ordinary file"
        except OSError as error:
            yield path, f"it cannot be read: {error.strerror}"


def to_search(
    settings: Settings, own: SearchSettings, leave_out: Collection[str], warn: Callable[[str], None]
) -> tuple[dict[str, Stamp], list[str]]:
    """The stamp of each file to search, and the path of every file that is no note."""
    listing = scan(settings.root, settings.exclude, (".skills",))
    ignored, excluded = _git_ignores(settings.root, warn), settings.obsidian.is_excluded
    for problem in settings.obsidian.problems:
        warn(problem)
    stamps, warnings = listing.notes, listing.warnings
    if own.files:
        for path, found in _other_files(settings, own, [p for p in listing.others if not ignored(p)]):
            if isinstance(found, str):
                warnings.append((path, found))
            else:
                stamps[path] = found
    for path, reason in warnings:
        if not (ignored(path) or ignored(path + "/") or excluded(path + "/")):
            warn(f"{path} is not searched: {reason}.")
    kept = {p: stamp for p, stamp in stamps.items() if not (ignored(p) or p in leave_out or excluded(p))}
    return kept, listing.others
