"""A vault's cache folder: where it is, who may use it, and when it is dropped."""

import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from kg2rdf.base import progress
from kg2rdf.base.files import replace_file
from kg2rdf.base.settings import Settings

WAIT_SECONDS = 30.0


def _folder_name(root: bytes) -> str:
    return hashlib.sha256(root).hexdigest()[:24]


def cache_folder(settings: Settings) -> Path | None:
    """The vault's own folder, made if need be. None when caching is off. Raises OSError."""
    if settings.cache_dir is None:
        return None
    root = os.fsencode(settings.root)
    folder = settings.cache_dir / _folder_name(root)
    if not os.path.exists(folder / "root"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds what the notes say
        replace_file(folder / "root", root, durable=False)
        drop_orphans(settings.cache_dir)
    return folder


def remove_tree(path: Path) -> None:
    import shutil

    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def drop_orphans(cache_dir: Path) -> None:
    """Remove the caches of vaults that are gone. Nothing else in the folder is touched."""
    for marker in cache_dir.glob("*/root"):
        with contextlib.suppress(OSError):
            root = marker.read_bytes()
            if marker.parent.name == _folder_name(root) and not os.path.isdir(root):
                with locked(marker.parent / "lock", 0):
                    remove_tree(marker.parent)


def _try_lock(descriptor: int) -> bool:
    # filelock does this too, but importing it makes a warm run 7 to 10% slower (benchmarks/plumbing.py).
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextlib.contextmanager
def locked(path: Path, wait: float | None = None) -> Iterator[None]:
    """Hold a lock that the system releases if the process dies. Raises TimeoutError."""
    deadline = time.monotonic() + (WAIT_SECONDS if wait is None else wait)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise TimeoutError("another command is using it")
            progress.step("Waiting for another kg2rdf command")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)
