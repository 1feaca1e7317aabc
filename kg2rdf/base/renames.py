"""The two renames that `os` lacks: one that replaces nothing, and one that exchanges two files."""

# Not the packages renameat2 (Linux only) or atomicswap (exchange only), whose last releases are from
# 2022 and 2023.

import errno
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path

# RENAME_EXCL and RENAME_SWAP on macOS, RENAME_NOREPLACE and RENAME_EXCHANGE on Linux.
_NO_REPLACE, _EXCHANGE = (4, 2) if sys.platform == "darwin" else (1, 2)
_AT_FDCWD = -100
# EPERM is what a container's filter answers to a call that it does not know. If the rename is truly
# forbidden, the plain one that is tried next says so again.
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM)


@functools.cache
def _system_call() -> Callable[[bytes, bytes, int], int] | None:
    """The C library's rename with flags, as a function that returns the error's number, or 0."""
    if sys.platform not in ("linux", "darwin"):
        return None
    try:
        import ctypes

        library = ctypes.CDLL(None, use_errno=True)
        function = library.renamex_np if sys.platform == "darwin" else library.renameat2
    except (ImportError, OSError, AttributeError):
        return None

    def call(source: bytes, target: bytes, flag: int) -> int:
        paths = (source, target) if sys.platform == "darwin" else (_AT_FDCWD, source, _AT_FDCWD, target)
        return ctypes.get_errno() if function(*paths, flag) else 0

    return call


def _rename(source: str | Path, target: str | Path, flag: int) -> bool:
    """False, with nothing done, if the system or the file system lacks this flag."""
    call = _system_call()
    number = call(os.fsencode(source), os.fsencode(target), flag) if call else errno.ENOSYS
    if number and number not in _UNSUPPORTED:
        raise OSError(number, os.strerror(number), os.fspath(source))
    return not number


def rename_new(source: str | Path, target: str | Path) -> None:
    """Rename a file or a folder, but raise FileExistsError rather than replace anything."""
    if not _rename(source, target, _NO_REPLACE):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        os.rename(source, target)


def exchange(one: str | Path, other: str | Path) -> bool:
    """Give two files each other's names in one step. False if that cannot be done here. Raises OSError."""
    return _rename(one, other, _EXCHANGE)
