"""Lists a vault's files."""

import bisect
import contextlib
import os
import stat
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import (
    excluder,
    is_left_out,
    is_note,
    is_skipped_folder,
    is_vault_path,
    on_disk,
    steps_to,
)
from kg2rdf.base.text import fold

if TYPE_CHECKING:
    from kg2rdf.core.notes.names import Names

Stamp = tuple[int, int, int, int]
"""Change time, modification time, size and inode."""
_MOST_UNLISTED = 5  # each has its folder listed, so for more a scan is quicker


@dataclass
class Listing:
    notes: dict[str, Stamp] = field(default_factory=dict)
    """By path from the root, with forward slashes."""
    others: list[str] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """A path that could not be listed, and why."""
    with_excluded: "Names | None" = None
    """The other files, and those that `exclude` leaves out too, once someone has had to list them."""

    def __contains__(self, path: str) -> bool:
        at = bisect.bisect_left(self.others, path)
        return path in self.notes or self.others[at : at + 1] == [path]

    @cached_property
    def folded(self) -> Counter[str]:
        """How many paths are at or under each folded path."""
        paths = map(fold, (*self.notes, *self.others, *dict(self.warnings)))
        return Counter(step for path in paths for step in steps_to(path))

    def put(self, path: str, stamp: Stamp | None) -> None:
        """None for a file that is not there."""
        if came_or_went := bool(stamp) != (path in self):
            self.folded.update(dict.fromkeys(steps_to(fold(path)), 1 if stamp else -1))
        if is_note(path):
            if stamp:
                self.notes[path] = stamp
            else:
                self.notes.pop(path, None)
        elif came_or_went:  # a new list, since a graph keeps the one that it was made from
            self.others, self.with_excluded = sorted({*self.others} ^ {path}), None


def stamp_of(info: os.stat_result) -> Stamp:
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


def scan(root: Path, exclude: Sequence[str] = (), dot_folders: Sequence[str] = ()) -> Listing:
    """Every file but those in dot-folders, `node_modules` and `exclude`. `dot_folders` are let in."""
    listing = Listing()
    excluded = excluder(tuple(exclude))
    top = os.path.realpath(os.fsencode(root))
    entered = [top]
    folders = [("", top)]
    while folders:
        prefix, folder = folders.pop()
        try:
            with os.scandir(folder) as found:
                entries = list(found)
        except OSError as error:
            if not prefix:
                raise Kg2rdfError(f"Cannot list the vault: {error.strerror}.", root) from None
            listing.warnings.append((prefix[:-1], f"the folder cannot be read: {error.strerror}"))
            continue
        inner = []
        for entry in entries:
            name = entry.name.decode("utf-8", "surrogateescape")
            path = prefix + name
            if excluded and excluded(path):
                continue
            try:
                if entry.is_dir():
                    if not is_skipped_folder(name) or name in dot_folders:
                        inner.append((path, entry))
                elif not is_note(name):
                    listing.others.append(path)
                elif stat.S_ISREG((info := entry.stat()).st_mode):
                    listing.notes[path] = stamp_of(info)
                else:
                    listing.warnings.append((path, "it is not an ordinary file"))
            except OSError as error:
                if entry.is_symlink():
                    listing.warnings.append((path, f"the symlink leads nowhere: {error.strerror}"))
                elif not isinstance(error, FileNotFoundError):
                    listing.warnings.append((path, f"it cannot be read: {error.strerror}"))
        for path, entry in sorted(inner, key=lambda pair: pair[0]):
            if not entry.is_symlink() or _follow(path, entry.path, entered, listing):
                folders.append((path + "/", entry.path))
    listing.others.sort()
    listing.warnings.sort()
    return listing


def rescan(root: Path, listing: Listing, paths: Iterable[str], exclude: Sequence[str] = ()) -> bool:
    """Look at only these paths again, and change `listing` to match.

    False for a folder, a symlink or many new files. Then the listing is spoilt, and the vault has to be scanned.
    """
    unlisted = 0
    for path in paths:
        if not is_vault_path(path):
            return False
        if is_left_out(path, exclude):
            listing.with_excluded = None
            continue
        info = None
        with contextlib.suppress(OSError):
            info = os.lstat(on_disk(root, path))
        if info and not stat.S_ISREG(info.st_mode):
            return False
        if path not in listing:
            unlisted += 1
            if unlisted > _MOST_UNLISTED or not _is_just_a_file(root, path, listing, bool(info)):
                return False
        listing.put(path, info and stamp_of(info))
    return True


def _is_just_a_file(root: Path, path: str, listing: Listing, exists: bool) -> bool:
    """False if this unlisted path was a folder, differs only in case from a listed one, or is behind a symlink."""
    if listing.folded[fold(path)]:
        return False
    folder, name = os.path.split(os.path.normpath(on_disk(root, path)))
    try:
        return not exists or (os.path.realpath(folder) == folder and name in os.listdir(folder))
    except OSError:
        return False


def _follow(path: str, link: bytes, entered: list[bytes], listing: Listing) -> bool:
    """Whether a symlinked folder holds notes that the scan does not reach another way."""
    separator = os.fsencode(os.sep)
    target = os.path.realpath(link).rstrip(separator) + separator
    above = [os.path.realpath(os.path.dirname(link)), *entered]
    if any((folder + separator).startswith(target) for folder in above[:2]):
        listing.warnings.append((path, "the symlink leads back to a folder above it, a loop"))
        return False
    for folder in entered:
        way_in = os.fsdecode(target[len(folder) :]).split(os.sep)
        if target.startswith(folder + separator) and not any(map(is_skipped_folder, way_in)):
            return False
    entered.append(target[:-1])
    return True
