"""One run writes at a time, and first clears up after any that was killed."""

import contextlib
import functools
import os
import re
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kg2rdf.base.paths import real_path_inside
from kg2rdf.session.writer.swapping import SWAP_NAME, settle

# The folders that a run is writing in. The next run may have nothing left to edit there, yet must look.
_JOURNAL = ".kg2rdf-writing.tmp"
_TEMPORARY = re.compile(r"\.kg2rdf-[0-9a-f]{12}\.tmp").fullmatch


@contextlib.contextmanager
def _lock(root: Path) -> Iterator[bool]:
    """Keep other runs from writing between a check and its swap. Yields whether that could be had.

    The lock is on the root folder itself, so no file is left in the vault.
    """
    with contextlib.ExitStack() as stack:
        held = False
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                folder = os.open(root, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
                held = True
        yield held


def was_cut_short(root: Path) -> bool:
    return os.path.lexists(root / _JOURNAL)


def _journaled(root: Path) -> set[Path]:
    with contextlib.suppress(OSError):
        if stat.S_ISREG(os.lstat(root / _JOURNAL).st_mode):
            paths = (root / _JOURNAL).read_bytes().decode("utf-8", "surrogateescape").split("\0")
            return {folder for path in paths if (folder := real_path_inside(root, path))}
    return set()


def _sweep(root: Path, folders: Iterable[Path]) -> None:
    """Remove what a killed run left in these folders. Raises Refused on finding a user's save in it."""
    for folder in sorted(folders):
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        for name in names:
            with contextlib.suppress(OSError):
                if _TEMPORARY(name):
                    os.unlink(folder / name)
                elif digests := SWAP_NAME.fullmatch(name):
                    settle(root, folder / name, digests)


def _has_swap_file(folder: Path) -> bool:
    return any(map(SWAP_NAME.fullmatch, os.listdir(folder)))


@contextlib.contextmanager
def turn(root: Path, folders: Iterable[Path] = ()) -> Iterator[Callable[[], None]]:
    """The time in which to write in `folders`, which are real paths in the vault. Raises Refused.

    Yields what to call before a temporary file gets a name. Until then a kill leaves nothing, not even a journal.
    """
    root, folders = Path(os.path.realpath(root)), set(folders)
    one_thread = threading.Lock()

    @functools.cache
    def write_journal() -> None:
        # A read-only root may have folders that are not.
        with contextlib.suppress(OSError), open(root / _JOURNAL, "xb") as journal:
            journal.write(b"\0".join(os.fsencode(folder.relative_to(root)) for folder in folders))

    def note_folders() -> None:
        with one_thread:
            write_journal()

    with _lock(root) as alone:
        if not alone:  # what looks left over may be another run's work in hand
            yield lambda: None
            return
        _sweep(root, folders | _journaled(root))
        with contextlib.suppress(OSError):
            (root / _JOURNAL).unlink(missing_ok=True)
        try:
            yield note_folders
        finally:
            with contextlib.suppress(OSError):
                if not any(map(_has_swap_file, filter(os.path.isdir, folders))):
                    (root / _JOURNAL).unlink()
