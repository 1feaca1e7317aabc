"""The one code path that writes users' files: whole or not at all, inside the root, never over news."""

import contextlib
import difflib
import errno
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import made_if_used, written_beside
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.base.renames import rename_new
from kg2rdf.base.text import decode, fold, system_name

_LINE = re.compile(r"[^\n]*\n|[^\n]+").findall
_LEFTOVER = re.compile(r"\.kg2rdf-[0-9a-f]{12}\.tmp").fullmatch
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL, errno.EACCES)
_THREADS = 8  # writing waits on the disk, not the processor


class Refused(Kg2rdfError):
    """A file was left as it is. `path` names it and `message` says why."""


@dataclass(frozen=True)
class Change:
    path: str
    """From the root, with forward slashes."""
    before: bytes | None
    """The bytes that were read, or None for a file that is new."""
    after: bytes

    def diff(self, new_path: str | None = None) -> str:
        """The change as a unified diff, which `patch -p1` applies to a UTF-8 file."""
        old, new = (_LINE(_shown(data)) for data in (self.before or b"", self.after))
        source = "/dev/null" if self.before is None else _label("a", self.path)
        lines = difflib.unified_diff(old, new, source, _label("b", new_path or self.path))
        return "".join(
            line if line[-1] == "\n" else line + "\n\\ No newline at end of file\n" for line in lines
        )


def _shown(data: bytes) -> str:
    text, encoding, bom = decode(data)
    return "\ufeff" + text if bom and encoding == "utf-8" else text


def _label(side: str, path: str) -> str:
    return f"{side}/{path}\t" if " " in path else f"{side}/{path}"  # the tab tells patch where a name ends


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


def recode(path: str, before: bytes, text: str) -> Change:
    """The change that makes a file hold `text`, in the encoding that it has. Raises Refused."""
    decoded = decode(before)
    try:
        if decoded.encoding != "utf-8" and decoded.encode(decoded.text) != before:
            raise Refused(f"It is not valid {decoded.encoding}. Save it again as UTF-8.", path)
        after = decoded.encode(text)
    except UnicodeEncodeError:
        after = None
    if after is None or (decoded.encoding != "utf-8" and decode(after).text != text):
        raise Refused(f"Its encoding, {decoded.encoding}, cannot hold the new text. Save it as UTF-8.", path)
    return Change(path, before, after)


def vet(root: Path, change: Change) -> Path:
    """Where the change would be written. Raises Refused as `write` would, but writes nothing."""
    target = inside(root, change.path)
    if change.before is None:
        if os.path.lexists(on_disk(root, change.path)):
            raise Refused("It exists already, and is not overwritten.", change.path)
    elif os.path.exists(target) and not os.access(target, os.W_OK):
        raise Refused("It is read-only. Make it writable and run this again.", change.path)
    return target


def _create(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with written_beside(target, data) as temporary:
        try:
            os.link(temporary, target)  # unlike a rename, this fails if the name was taken meanwhile
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            rename_new(temporary, target)


def _write(root: Path, change: Change) -> None:
    target = vet(root, change)
    try:
        if change.before is None:
            _create(target, change.after)
        elif change.after != change.before:
            with written_beside(target, change.after) as temporary:
                if not target.exists() or target.read_bytes() != change.before:
                    raise Refused("It changed while it was being edited. Run this again.", change.path)
                os.replace(temporary, target)
    except OSError as error:
        raise Refused(f"It cannot be written: {error.strerror}.", change.path) from None


@contextlib.contextmanager
def _one_writer(root: Path) -> Iterator[bool]:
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


def _sweep(root: Path, paths: Iterable[str]) -> None:
    """Remove the temporary files that a killed run left beside these paths."""
    for path in {os.path.dirname(path): path for path in paths}.values():
        with contextlib.suppress(OSError, Refused):
            folder = inside(root, path).parent
            for name in filter(_LEFTOVER, os.listdir(folder)):
                os.unlink(folder / name)


def write_all(root: Path, changes: Sequence[Change], *, dry_run: bool = False) -> list[Refused]:
    """Make each change that can be made, in no set order, and return why the others were not."""

    def attempt(change: Change) -> Refused | None:
        try:
            (vet if dry_run else _write)(root, change)
        except Refused as refusal:
            return refusal
        return None

    if dry_run or not changes:
        return [refusal for refusal in map(attempt, changes) if refusal]
    from concurrent.futures import ThreadPoolExecutor

    refusals = []
    with _one_writer(root) as alone:
        if alone:
            _sweep(root, (change.path for change in changes))
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for done, refusal in enumerate(pool.map(attempt, changes), 1):
                progress.step("Writing", done, len(changes))
                refusals += [refusal] if refusal else []
        finally:
            pool.shutdown(cancel_futures=True)
    return refusals


def write(root: Path, change: Change, *, dry_run: bool = False) -> None:
    """Replace a file if it still holds `change.before`, or create it if that is None. Raises Refused."""
    for refusal in write_all(root, [change], dry_run=dry_run):
        raise refusal


def _is_respelling(source: Path, target: Path) -> bool:
    """Where case does not count, the new name of `a.md` -> `A.md` seems taken by the file itself."""
    return (
        source.name != target.name
        and fold(source.name) == fold(target.name)
        and os.path.exists(target)
        and target.samefile(source)
        and target.parent.samefile(source.parent)
        and target.name not in os.listdir(target.parent)
    )


def _respell(source: Path, target: Path) -> None:
    os.rename(source, target)
    if source.name in os.listdir(source.parent):
        # Linux takes the two names for one, and does nothing. The name between them is no hidden one,
        # so that the file is easily found if the run is killed there.
        between = target.with_stem(f"{target.stem}-{os.urandom(3).hex()}")
        rename_new(source, between)
        try:
            rename_new(between, target)
        except BaseException:
            rename_new(between, source)
            raise


def _vet_move(source: Path, target: Path, path: str, new_path: str) -> None:
    nearest = next(folder for folder in target.parents if os.path.lexists(folder))
    if not nearest.is_dir():
        raise Refused(f"Nothing can be moved there, as {nearest.name} is not a folder.", new_path)
    if any(folder.samefile(source) for folder in (nearest, *nearest.parents)):
        raise Refused("A folder cannot be moved into itself. Choose a place outside it.", new_path)
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refused("Nothing can be moved there, as the folder is read-only. Make it writable.", new_path)
    if not os.access(source.parent, os.W_OK | os.X_OK):
        raise Refused("It cannot be moved, as its folder is read-only. Make that writable.", path)
    # A folder holds the name of its parent, so it is written to when it gets another.
    if source.is_dir() and source.parent != target.parent and not os.access(source, os.W_OK):
        raise Refused("It is a read-only folder, so it cannot be moved. Make it writable.", path)
    if os.path.ismount(source) or source.parent.stat().st_dev != nearest.stat().st_dev:
        raise Refused("It cannot be moved in one step, as the new place is on another file system.", path)


def move(root: Path, path: str, new_path: str, *, dry_run: bool = False) -> None:
    """Give a file or a whole folder another name in one step, never one that is taken. Raises Refused."""
    source, target = inside(root, path), inside(root, new_path)
    if os.path.islink(on_disk(root, path.rstrip("/"))):
        raise Refused("It is a symlink. Rename what it leads to.", path)
    if not os.path.exists(source):
        raise Refused("It does not exist. Check its spelling.", path)
    try:
        # On Windows `inside` has given the new name the case of the old one.
        respelt = target.with_name(Path(system_name(new_path)).name or target.name)
        if respelling := _is_respelling(source, respelt):
            target = respelt
        elif os.path.lexists(target) or os.path.lexists(on_disk(root, new_path.rstrip("/"))):
            raise FileExistsError
        _vet_move(source, target, path, new_path)
        if not dry_run:
            with _one_writer(root), made_if_used(target.parent):
                (_respell if respelling else rename_new)(source, target)
    except FileExistsError:
        raise Refused("It exists already, and is not overwritten.", new_path) from None
    except OSError as error:
        raise Refused(f"It cannot be moved to {new_path}: {error.strerror}.", path) from None
