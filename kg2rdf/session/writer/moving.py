"""Moves a file or a folder."""

import os
from pathlib import Path

from kg2rdf.base.files import made_if_used
from kg2rdf.base.paths import on_disk
from kg2rdf.base.renames import rename_new
from kg2rdf.base.text import fold, system_name
from kg2rdf.session.writer.change import Refused
from kg2rdf.session.writer.turns import turn
from kg2rdf.session.writer.vetting import inside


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
            with turn(root), made_if_used(target.parent):
                (_respell if respelling else rename_new)(source, target)
    except FileExistsError:
        raise Refused("It exists already, and is not overwritten.", new_path) from None
    except OSError as error:
        raise Refused(f"It cannot be moved to {new_path}: {error.strerror}.", path) from None
