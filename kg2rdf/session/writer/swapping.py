"""Puts new content in a file's place without losing a save that an editor makes at that moment.

The two files are exchanged, and then the displaced one is looked at. So for a moment a user's save may be
under our name. That name holds digests of the old and the new content, by which a later run can tell.
"""

import contextlib
import hashlib
import os
import re
import stat
from pathlib import Path

from kg2rdf.base.renames import exchange, rename_new
from kg2rdf.session.writer.change import Change, Refused, SaveSetAside

SWAP_NAME = re.compile(
    r"\.kg2rdf-[0-9a-f]{12}-(?P<name>[0-9a-f]{16})-(?P<before>[0-9a-f]{16})-(?P<after>[0-9a-f]{16})\.swap"
)
_CHANGED = "It changed while it was being edited."
_KILLED = "It was saved just as an earlier run was killed."
_GONE = (
    "This was saved just as an earlier run was killed, and its note has since been moved or deleted. "
    "Take from it what you need, then run this again."
)
_MOST_EXCHANGES = 8


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _held(path: Path) -> bytes | int | None:
    """What is under a name: a file's content, the inode of what cannot be read as one, or nothing."""
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return None
    with contextlib.suppress(OSError):
        if stat.S_ISREG(status.st_mode):
            return path.read_bytes()
    return status.st_ino


def _keep(swap: Path, target: Path) -> str:
    """Give a displaced save a name that its owner can see, and that is no note's. Returns that name."""
    kept = swap.with_name(f"{target.name[:55]}.saved-{os.urandom(3).hex()}")
    try:
        rename_new(swap, kept)
    except OSError:
        return swap.name
    return kept.name


def _put_back(swap: Path, target: Path, ours: bytes) -> str | None:
    """Return the save in `swap` to `target`. If a later one has come, one is kept beside it, and named."""
    expected: bytes | int | None = ours
    with contextlib.suppress(OSError):
        for _ in range(_MOST_EXCHANGES):
            save = _held(swap)
            if _held(target) != expected or not exchange(target, swap):
                break
            displaced = _held(swap)
            if displaced == ours:
                swap.unlink()
                return None
            if displaced == expected:
                break
            expected = save  # a still later save was displaced, and must go back in its turn
    # The later save may have been made from our text, and so lack what the earlier one added.
    return _keep(swap, target)


def _refusal(what: str, path: str, kept: str | None = None) -> Refused:
    if kept:
        return SaveSetAside(
            f"{what} One save is kept beside it as {kept}. Compare the two, then run this again.", path
        )
    return Refused(f"{what} Run this again.", path)


def swap_in(temporary: str, target: Path, change: Change) -> None:
    """Give `temporary` the name `target`, if that holds `change.before`. Raises Refused or OSError."""
    digests = map(_digest, (os.fsencode(target.name), change.before or b"", change.after))
    swap = target.with_name(f".kg2rdf-{os.urandom(6).hex()}-{'-'.join(digests)}.swap")
    os.rename(temporary, swap)
    try:
        if _held(target) != change.before:
            raise FileNotFoundError
        # In this order a program that watches the folder is told last that the note came, not that it went.
        if not exchange(target, swap):
            os.replace(swap, target)
            return
    except OSError as error:
        swap.unlink(missing_ok=True)
        if isinstance(error, FileNotFoundError):
            raise _refusal(_CHANGED, change.path) from None
        raise
    if _held(swap) not in (change.before, None):
        raise _refusal(_CHANGED, change.path, _put_back(swap, target, change.after))
    with contextlib.suppress(OSError):
        swap.unlink()


def settle(root: Path, swap: Path, digests: re.Match[str]) -> None:
    """Clear away a killed run's swap file. Raises Refused if it held a save.

    The present run was planned on a vault without that save, so it must not go on.
    """
    held = _held(swap)
    if held is None or (isinstance(held, bytes) and _digest(held) in (digests["before"], digests["after"])):
        swap.unlink(missing_ok=True)
        return
    names = (name for name in os.listdir(swap.parent) if _digest(os.fsencode(name)) == digests["name"])
    name = next(names, None)
    target = swap.with_name(name or "note")
    now = _held(target) if name else None
    if isinstance(now, bytes) and _digest(now) == digests["after"]:
        kept = _put_back(swap, target, now)
    else:
        kept = _keep(swap, target)
    if kept and now is None:
        raise SaveSetAside(_GONE, swap.with_name(kept).relative_to(root).as_posix())
    what = _KILLED if kept else f"{_KILLED} That save is now back in its place."
    raise _refusal(what, target.relative_to(root).as_posix(), kept)
