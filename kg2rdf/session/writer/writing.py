"""Makes changes: each file whole or not at all."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kg2rdf.base import progress
from kg2rdf.base.files import write_then_name, written_beside
from kg2rdf.base.renames import rename_new
from kg2rdf.session.writer.change import Change, Refused
from kg2rdf.session.writer.swapping import swap_in
from kg2rdf.session.writer.turns import turn, was_cut_short
from kg2rdf.session.writer.vetting import destination, inside, refuse_losses, vet

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL, errno.EACCES)
_THREADS = 8  # writing waits on the disk, not the processor


def _create(target: Path, data: bytes, note_folders: Callable[[], None]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if write_then_name(target, target, data) is not None:
        return
    with written_beside(target, data, before_naming=note_folders) as (temporary, _):
        try:
            os.link(temporary, target)  # unlike a rename, this fails if the name was taken meanwhile
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            rename_new(temporary, target)


def _write(root: Path, change: Change, note_folders: Callable[[], None]) -> None:
    target = destination(root, change)
    try:
        if change.before is None:
            _create(target, change.after, note_folders)
        elif change.after != change.before:
            with written_beside(target, change.after, before_naming=note_folders) as (temporary, lost):
                refuse_losses(change.path, lost)
                swap_in(temporary, target, change)
    except OSError as error:
        vet(root, change)  # it may have a reason with a remedy
        raise Refused(f"It cannot be written: {error.strerror}.", change.path) from None


def _folders(root: Path, changes: Sequence[Change]) -> Iterator[Path]:
    for change in changes:
        with contextlib.suppress(Refused):
            yield inside(root, change.path).parent


def write_all(root: Path, changes: Sequence[Change], *, dry_run: bool = False) -> list[Refused]:
    """Make each change that can be made, in no set order, and return why the others were not.

    Raises Refused, before any is made, if a killed run turns out to have displaced a user's save.
    """

    def attempt(change: Change) -> Refused | None:
        try:
            if dry_run:
                vet(root, change)
            else:
                _write(root, change, note_folders)
        except Refused as refusal:
            return refusal
        return None

    if dry_run or not (changes or was_cut_short(root)):
        return [refusal for refusal in map(attempt, changes) if refusal]
    from concurrent.futures import ThreadPoolExecutor

    refusals = []
    with turn(root, _folders(root, changes)) as note_folders:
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
