"""The files that ship with the product, and the one way that a file gets replaced."""

import contextlib
import functools
import os
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from kg2rdf.base.attributes import copy_attributes
from kg2rdf.base.errors import Kg2rdfError

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(*parts: str) -> Path:
    """A path under ontology/, shapes/ or queries/: inside the package once installed, else beside it."""
    data = _PACKAGE / "data"
    return (data if data.is_dir() else _PACKAGE.parent).joinpath(*parts)


def _first_mode(target: str | Path) -> int:
    """Nobody else may read a replacement before it has the old file's rights."""
    return 0o600 if os.path.exists(target) else 0o666


def _fill(file: BinaryIO, target: str | Path, data: bytes, durable: bool) -> list[str]:
    """Returns what the file lacks of `target`."""
    file.write(data)
    file.flush()
    lost: list[str] = []
    with contextlib.suppress(FileNotFoundError):
        if durable and os.name == "posix":
            lost = copy_attributes(target, file.fileno())
        else:
            os.chmod(file.name, stat.S_IMODE(os.stat(target).st_mode))
    if durable:
        os.fsync(file.fileno())
    return lost


def write_then_name(
    name: str | Path, target: str | Path, data: bytes, before_naming: Callable[[], None] = lambda: None
) -> list[str] | None:
    """Write a file that gets `name` only once it is whole, so that a kill until then leaves nothing.

    Returns what it lacks of `target`, or None, with nothing done, where a file cannot be without a name.
    """
    if sys.platform != "linux":
        return None
    try:
        descriptor = os.open(os.path.dirname(name), os.O_TMPFILE | os.O_WRONLY, _first_mode(target))
    except OSError:
        return None
    with open(descriptor, "wb") as file:
        lost = _fill(file, target, data, durable=True)
        before_naming()
        try:
            # Given any src_dir_fd, Python calls linkat, which follows the link in /proc.
            os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=descriptor)
        except FileExistsError:
            raise
        except OSError:
            return None
    return lost


@contextlib.contextmanager
def written_beside(
    target: str | Path, data: bytes, durable: bool = True, before_naming: Callable[[], None] = lambda: None
) -> Iterator[tuple[str, list[str]]]:
    """A temporary file with this content, for the caller to give `target`'s name, and what it lacks of `target`.

    A durable one is on the disk, with all the attributes that it could be given. Any other has just the mode.
    `before_naming` is called before there is anything that a kill would leave behind.
    """
    temporary = os.path.join(os.path.dirname(target), f".kg2rdf-{os.urandom(6).hex()}.tmp")
    try:
        if not durable or (lost := write_then_name(temporary, target, data, before_naming)) is None:
            before_naming()
            with open(temporary, "xb", opener=functools.partial(os.open, mode=_first_mode(target))) as file:
                lost = _fill(file, target, data, durable)
        yield temporary, lost
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def replace_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Give `path` this content in one step, keeping symlinks to it and what attributes it can. Raises OSError."""
    with written_beside(target := os.path.realpath(path), data, durable) as (temporary, _):
        os.replace(temporary, target)


def write_output(path: Path, data: bytes) -> None:
    """Write a file that the user asked for. A device or a pipe is written to, not replaced."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Kg2rdfError(f"Cannot write: {error.strerror}. Choose another place.", path) from None


@contextlib.contextmanager
def made_if_used(folder: Path) -> Iterator[None]:
    """Make a folder, and take it away again unless something is written to it."""
    missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        if missing:
            folder.mkdir(parents=True)
        yield
    finally:
        for path in missing:
            with contextlib.suppress(OSError):
                path.rmdir()
