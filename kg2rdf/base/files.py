"""The files that ship with the product, and the one way that a file gets replaced."""

import contextlib
import functools
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from kg2rdf.base.attributes import copy_attributes
from kg2rdf.base.errors import Kg2rdfError

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(*parts: str) -> Path:
    """A path under ontology/, shapes/ or queries/: inside the package once installed, else beside it."""
    data = _PACKAGE / "data"
    return (data if data.is_dir() else _PACKAGE.parent).joinpath(*parts)


@contextlib.contextmanager
def written_beside(target: str | Path, data: bytes, durable: bool = True) -> Iterator[tuple[str, list[str]]]:
    """A temporary file with this content, for the caller to give `target`'s name, and what it lacks of `target`.

    A durable one is on the disk, with all the attributes that it could be given. Any other has just the mode.
    """
    temporary = os.path.join(os.path.dirname(target), f".kg2rdf-{os.urandom(6).hex()}.tmp")
    try:
        mode = stat.S_IMODE(os.stat(target).st_mode)
    except FileNotFoundError:
        mode = None
    opener = functools.partial(os.open, mode=0o666 if mode is None else 0o600)
    lost: list[str] = []
    try:
        with open(temporary, "xb", opener=opener) as file:
            file.write(data)
            file.flush()
            if mode is not None:
                if durable and os.name == "posix":
                    with contextlib.suppress(FileNotFoundError):
                        lost = copy_attributes(target, file.fileno())
                else:
                    os.chmod(temporary, mode)
            if durable:
                os.fsync(file.fileno())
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
