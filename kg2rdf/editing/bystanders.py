"""What a move can affect besides the vault's own files: excluded files, and symlinks."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kg2rdf.base.paths import is_skipped_folder, on_disk
from kg2rdf.editing.moves import Move, is_under


@dataclass
class Disk:
    files: list[str] = field(default_factory=list)
    """Excluded ones too. Dot-folders and `node_modules` are entered only within what is moved."""
    symlinks: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    """The folders that cannot be listed."""


def _text(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape").replace(os.sep, "/")


def survey(root: Path, move: Move) -> Disk:
    disk, folders = Disk(), [""]
    while folders:
        prefix = folders.pop()
        try:
            with os.scandir(on_disk(root, prefix)) as found:
                entries = [
                    (prefix + _text(e.name), e.is_symlink(), e.is_dir(follow_symlinks=False)) for e in found
                ]
        except OSError:
            disk.closed.append(prefix)
            continue
        for path, is_symlink, is_folder in entries:
            if is_symlink:
                disk.symlinks.append(path)
            elif not is_folder:
                disk.files.append(path)
            elif is_under(path, move.old) or not is_skipped_folder(path[len(prefix) :]):
                folders.append(path + "/")
    return Disk(sorted(disk.files), sorted(disk.symlinks), sorted(disk.closed))


def broken_symlinks(root: Path, move: Move, symlinks: list[str]) -> Iterator[str]:
    """Those that lead somewhere now, and would not lead there after the move."""
    top = os.fsencode(root)

    def from_root(folder: str, written: bytes) -> str:
        return _text(os.path.relpath(os.path.join(on_disk(root, folder), written), top))

    for path in symlinks:
        if not os.path.exists(place := on_disk(root, path)):
            continue
        written = os.readlink(place)
        target = from_root(posixpath.dirname(path), written)
        afterwards = from_root(posixpath.dirname(move.moved(path)), written)
        # It may reach the old name by way of a symlinked folder, which itself stays good.
        steps = (target.rsplit("/", up)[0] for up in range(target.count("/") + 1))
        parts = (os.path.split(on_disk(root, step)) for step in steps)
        passes = any(from_root("", os.path.join(os.path.realpath(a), b)) == move.old for a, b in parts)
        if afterwards != move.moved(target) or (passes and not is_under(target, move.old)):
            yield path
