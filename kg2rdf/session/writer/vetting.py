"""What can be told about a write before it is made."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from kg2rdf.base.attributes import foresee_losses
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.base.text import count
from kg2rdf.session.writer.change import Change, Refused


def inside(root: Path, path: str) -> Path:
    """Where `path` really is. Raises Refused if that, symlinks followed, is not below `root`."""
    if "\0" in path:
        raise Refused("A file name cannot hold a null character.", repr(path))
    real = real_path_inside(root, path)
    if real is None or real == Path(os.path.realpath(root)):
        raise Refused("It lies outside the vault, where nothing is written.", path)
    return real


def read(root: Path, path: str) -> bytes | None:
    """A file's bytes, for `Change.before`, or None if there is no such file. Raises Refused."""
    try:
        return inside(root, path).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refused(f"It cannot be read: {error.strerror}.", path) from None


def destination(root: Path, change: Change) -> Path:
    """Where the change would be written. Raises Refused if that is taken or read-only."""
    target = inside(root, change.path)
    if change.before is None:
        if os.path.lexists(on_disk(root, change.path)):
            raise Refused("It exists already, and is not overwritten.", change.path)
    elif os.path.exists(target) and not os.access(target, os.W_OK):
        raise Refused("It is read-only. Make it writable and run this again.", change.path)
    return target


def refuse_losses(path: str, lost: list[str]) -> None:
    if lost:
        remedy = "Run this as its owner" if "owner" in lost else "Run this with the right to set that"
        raise Refused(f"An edit would not keep its {' and '.join(lost)}. {remedy}, or edit it by hand.", path)


def vet(root: Path, change: Change) -> Path:
    """Where the change would be written. Raises Refused as `write` would, but writes nothing."""
    target = destination(root, change)
    if change.before not in (None, change.after) and os.path.exists(target):
        if not os.access(target.parent, os.W_OK | os.X_OK):
            raise Refused("Its folder is read-only. Make that writable and run this again.", change.path)
        try:
            refuse_losses(change.path, foresee_losses(target))
        except OSError as error:
            raise Refused(f"It cannot be written: {error.strerror}.", change.path) from None
    return target


def hard_link_notices(root: Path, changes: Iterable[Change]) -> dict[str, str]:
    """For each path, what to say if writing it parts it from its other names. Ask before writing.

    It is no refusal, as snapshots made by `cp -al` link every note and count on being parted.
    """
    notices = {}
    for change in changes:
        with contextlib.suppress(OSError, ValueError):
            if others := os.stat(on_disk(root, change.path)).st_nlink - 1:
                notices[change.path] = (
                    f"An edit parts {change.path} from {count(others, 'other hard link')}, "
                    "where the old text stays. A symlink would follow the edit."
                )
    return notices
