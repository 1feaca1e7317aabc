"""Lists a vault's files."""

import fnmatch
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError

Stamp = tuple[int, int, int, int]
"""Change time, modification time, size and inode."""

_SKIPPED = re.compile(rb"[/\\](?:\.|node_modules[/\\])").search


@dataclass
class Listing:
    notes: dict[str, Stamp] = field(default_factory=dict)
    """By path from the root, with forward slashes."""
    others: list[str] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """A path that could not be listed, and why."""


def on_disk(root: str | Path, path: str) -> bytes:
    """Where a vault path is. Names are UTF-8 whatever the locale says."""
    return os.fsencode(root) + b"/" + path.encode("utf-8", "surrogateescape")


def excluder(patterns: Sequence[str]) -> Callable[[str], object] | None:
    """A test of paths against globs. One with no inner slash matches a name at any depth."""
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


def scan(root: Path, exclude: Sequence[str] = (), dot_folders: Sequence[str] = ()) -> Listing:
    """Every file but those in dot-folders, `node_modules` and `exclude`. `dot_folders` are let in."""
    listing = Listing()
    excluded = excluder(exclude)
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
            is_note = name[-3:].lower() == ".md"
            try:
                if entry.is_dir():
                    if name != "node_modules" and (name[0] != "." or name in dot_folders):
                        inner.append((path, entry))
                elif not is_note:
                    listing.others.append(path)
                elif stat.S_ISREG((info := entry.stat()).st_mode):
                    listing.notes[path] = (info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino)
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


def _follow(path: str, link: bytes, entered: list[bytes], listing: Listing) -> bool:
    """Whether a symlinked folder holds notes that the scan does not reach another way."""
    separator = os.fsencode(os.sep)
    target = os.path.realpath(link).rstrip(separator) + separator
    above = [os.path.realpath(os.path.dirname(link)), *entered]
    if any((folder + separator).startswith(target) for folder in above[:2]):
        listing.warnings.append((path, "the symlink leads back to a folder above it, a loop"))
        return False
    if any(target.startswith(folder + separator) and not _SKIPPED(target, len(folder)) for folder in entered):
        return False
    entered.append(target[:-1])
    return True
