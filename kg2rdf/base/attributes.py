"""Gives a new file what an old one has besides its content: owner, group, mode, ACL, extended attributes."""

import contextlib
import errno
import os
import stat
import sys
from pathlib import Path

_ACL = "system.posix_acl_access"
# These vouch for the old content. The system drops or renews them at any write.
_OF_THE_CONTENT = ("security.capability", "security.ima", "security.evm")
_COPYFILE_ACL_AND_XATTR = 1 | 4


def _names(file: int | str | Path) -> list[str]:
    """Those of a file's extended attributes. On Linux its ACL is one of them."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # file systems that have none say so with various errors
            return [name for name in os.listxattr(file) if name not in _OF_THE_CONTENT]
    return []


def _copy_extended(source: str | Path, file: int, names: list[str]) -> list[str]:
    lost = []
    if sys.platform == "linux":
        for name in names:
            try:
                value = os.getxattr(source, name)
                # A security label is often right already, and may not be set even to what it is.
                if name not in _names(file) or os.getxattr(file, name) != value:
                    os.setxattr(file, name, value)
            except OSError:
                lost.append("ACL" if name == _ACL else f"extended attribute {name}")
    return lost


def _drop_inherited_acl(file: int) -> list[str]:
    """A new file starts with its folder's default ACL."""
    if sys.platform == "linux" and _ACL in _names(file):
        try:
            os.removexattr(file, _ACL)
        except OSError:
            return ["ACL"]
    return []


def _copy_on_macos(source: str | Path, file: int) -> list[str]:
    """There Python has no calls for extended attributes."""
    import ctypes

    with contextlib.suppress(OSError), open(source, "rb") as old:
        failed = ctypes.CDLL(None, use_errno=True).fcopyfile(
            old.fileno(), file, None, _COPYFILE_ACL_AND_XATTR
        )
        if not failed or ctypes.get_errno() == errno.ENOTSUP:
            return []
    return ["ACL or extended attributes"]


def copy_attributes(source: str | Path, file: int) -> list[str]:
    """Give an open file all that it can take, and name the rest, as in "owner". Raises OSError."""
    if sys.platform == "win32":
        return []
    old, names = os.stat(source), _names(source)
    mode = stat.S_IMODE(old.st_mode)
    # In this order nobody can read the file on the way who cannot read the old one, and it is given
    # away only when nothing more needs its owner's rights.
    lost = _drop_inherited_acl(file)
    with contextlib.suppress(OSError):
        if os.fstat(file).st_gid != old.st_gid:
            os.fchown(file, -1, old.st_gid)
    lost += _copy_extended(source, file, sorted(names, key=lambda name: name.startswith("system.")))
    with contextlib.suppress(OSError):
        if os.fstat(file).st_mode != old.st_mode:
            os.fchmod(file, mode)
    if sys.platform == "darwin":
        lost += _copy_on_macos(source, file)
    with contextlib.suppress(OSError):
        if os.fstat(file).st_uid != old.st_uid:
            os.fchown(file, old.st_uid, -1)
            if mode & (stat.S_ISUID | stat.S_ISGID):  # a change of owner clears them
                os.fchmod(file, mode)
    # Some file systems accept these calls and ignore them, so the result is what counts.
    new = os.fstat(file)
    kept = {"owner": new.st_uid == old.st_uid, "group": new.st_gid == old.st_gid}
    kept["mode"] = new.st_mode == old.st_mode
    return list(dict.fromkeys([what for what, same in kept.items() if not same] + lost))


def foresee_losses(source: Path) -> list[str]:
    """What `copy_attributes` would name, as far as can be told without adding a file to the folder."""
    if sys.platform == "win32":
        return []
    old, user = os.stat(source), os.geteuid()
    if (old.st_uid, old.st_gid) == (user, os.getegid()) and not _names(source):
        return []
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            nameless = os.open(source.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
            try:
                return copy_attributes(source, nameless)
            finally:
                os.close(nameless)
    # Some mounts give every file one owner and group, new ones too. So the folder's own may well be kept.
    folder = os.stat(source.parent)
    kept = {
        "owner": old.st_uid in (user, folder.st_uid),
        "group": old.st_gid in (os.getegid(), *os.getgroups(), folder.st_gid),
    }
    return [what for what, same in kept.items() if user and not same]
