"""One file or folder and where it goes, from the arguments of `rename`."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.paths import ends_as_folder, is_left_out, is_note, on_disk
from kg2rdf.base.text import fold, system_name
from kg2rdf.core.notes.bases import is_base
from kg2rdf.core.notes.canvas import is_canvas
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.notes.spelling import UNLINKABLE
from kg2rdf.editing.run import EditRun, check_text
from kg2rdf.session.writer import Refused, inside

_LONGEST_NAME = 255
_EXTENSION = re.compile(r"(?<=[^/])\.(?=[0-9]?[A-Za-z])[A-Za-z0-9]{1,10}\Z").search
_TAKEN = "It exists already, and is not overwritten."


def is_under(path: str, top: str) -> bool:
    """Whether `path` is `top`, or lies in it."""
    return path.startswith(top) and path[len(top) : len(top) + 1] in ("", "/")


class Move(NamedTuple):
    old: str
    new: str
    folder: bool = False

    def moved(self, path: str) -> str:
        """Where any path of the vault is afterwards."""
        return self.new + path[len(self.old) :] if is_under(path, self.old) else path


def _from_root(run: EditRun, given: str) -> str:
    """Raises Refused for a place outside the vault."""
    return os.fsencode(inside(run.root, given).relative_to(run.root).as_posix()).decode("utf-8", "replace")


def _on_disk(run: EditRun, given: str) -> str | None:
    """The file or folder at just this path, spelt as the vault spells it."""
    if "\0" in given or not os.path.lexists(run.root / system_name(given)):
        return None
    if os.path.islink(run.root / system_name(given)):
        raise Refused("It is a symlink. Rename what it leads to.", given)
    if os.path.samefile(run.root / system_name(given), run.root):
        raise Refused("This is the vault itself. Give a note, a file or a folder in it.", given)
    path = _from_root(run, given)
    listed = [p[: len(path)] for p in (*run.names.notes, *run.names.others) if is_under(fold(p), fold(path))]
    if listed and path not in listed and fold(listed[0]) == fold(path):  # the file system ignores case
        twin = on_disk(run.root, listed[0])
        path = listed[0] if os.path.samefile(twin, on_disk(run.root, path)) else path
    if is_left_out(path + "/x" * os.path.isdir(on_disk(run.root, path)), run.settings.exclude):
        raise Refused("The vault leaves it out, so the links to it are not known.", path)
    return path


def _attachment(run: EditRun, given: str) -> str | None:
    """By the end of its path or, after `./`, by all of it."""
    name = given.removeprefix("[[").removesuffix("]]")
    tail = "/" + fold(name.removeprefix("./"))
    fits = str.__eq__ if name.startswith("./") else str.endswith
    paths = [path for path in run.names.files_called(tail) if fits("/" + fold(path), tail)]
    if len(paths) > 1:
        listed = "".join(f"\n  {path}" for path in paths)
        raise Kg2rdfError(f'"{given}" could be several files. Give one of these paths:{listed}')
    return paths[0] if paths else None


class NoSuchFile(Kg2rdfError):
    """Nothing in the vault has the name that was to change."""


def find_source(run: EditRun, given: str, new_path: str) -> str:
    """The path that the first argument means. A note comes before a folder of the same name."""
    check_text(given)
    _check_given(new_path)
    if not given.strip():
        raise Kg2rdfError("The name is empty. Give a note, a file or a folder.")
    names, folder_only = run.names, ends_as_folder(given)
    try:
        path = "" if folder_only else names.find(given)
    except Kg2rdfError as error:
        if names.with_id(given) or names.resolve(given.strip("[] ")).path:
            raise
        path, no_note = "", error
    if path:
        if "\0" not in given and os.path.isdir(run.root / system_name(given)):
            run.notices.append(f'"{given}" is taken as the note {path}. For the folder, write {given}/.')
        return path
    if found := _on_disk(run, given) or (not folder_only and _attachment(run, given)):
        # Once a note has been moved, the same command must not go on to the folder of that name.
        as_note = without_md(new_path) + ".md"
        if not (folder_only or _EXTENSION(given)) and os.path.isfile(run.root / system_name(as_note)):
            advice = f"To move the folder, write {found}/." if os.path.isdir(on_disk(run.root, found)) else ""
            raise Refused(
                f'{_TAKEN} No note is called "{given}". {advice}'.rstrip(), _from_root(run, as_note)
            )
        return found
    if folder_only:
        folders = {posixpath.dirname(path) + "/" for path in (*names.notes, *names.others) if "/" in path}
        raise NoSuchFile(
            f'No folder is at "{given}". Give its path from the root.{did_you_mean(given, folders)}'
        )
    if _EXTENSION(given) and not is_note(given) and (hint := did_you_mean(given, names.others)):
        raise NoSuchFile(f'No note or file is called "{given}".{hint}')
    raise NoSuchFile(no_note.message)


def _spelt_out(run: EditRun, old: str, given: str, folder: bool) -> str:
    is_folder = os.path.isdir(run.root / system_name(given))
    if folder:  # as with mv, a folder that is not there yet is the new name
        into = (
            is_folder
            and ends_as_folder(given)
            and not os.path.samefile(run.root / system_name(given), on_disk(run.root, old))
        )
        return posixpath.join(given, posixpath.basename(old)) if into else given.rstrip("/" + os.sep) or given
    if is_folder or given.endswith(("/", os.sep)):
        return posixpath.join(given, posixpath.basename(old))
    if is_note(old):
        return given if is_note(given) else given + ".md"
    extension = _EXTENSION(old)
    return given + extension[0] if extension and not _EXTENSION(given) else given


def _check_name(run: EditRun, move: Move) -> None:
    """A folder that is there already may have any name, as `C#` has. A link that needs it is refused later."""
    new, there = move.new, posixpath.dirname(move.new)
    while there and not os.path.isdir(on_disk(run.root, there)):
        there = posixpath.dirname(there)
    *folders, name = parts = new.split("/")
    stem = name[:-3] if is_note(name) and not move.folder else name
    if UNLINKABLE.search(new, len(there)) or any(
        not part or part != part.strip() for part in (*folders, stem)
    ):
        raise Kg2rdfError("A link cannot hold this name. Leave out # | [ ] \\ and spaces at its ends.", new)
    if "%%" in new and "%%" not in move.old:
        raise Kg2rdfError("In a link, %% would start a comment. Leave it out.", new)
    if any(len(part.encode()) > _LONGEST_NAME for part in parts):
        raise Kg2rdfError(f"A name can have at most {_LONGEST_NAME} bytes. Choose a shorter one.", new)
    if move.folder and is_note(new):
        raise Kg2rdfError(f"{move.old} is a folder, and this is the name of a note. Leave out the .md.", new)
    for kind, test in (("note", is_note), ("canvas", is_canvas), ("base", is_base)):
        if not move.folder and test(move.old) != test(new):
            becomes = "become" if test(new) else "no longer be"
            raise Kg2rdfError(f"{move.old} would {becomes} a {kind}. Keep its extension.", new)


def _doubts(run: EditRun, move: Move) -> Iterator[str]:
    """On a new name that is allowed, and seldom meant."""
    was, now = ("" if move.folder else posixpath.splitext(path)[1].lower() for path in (move.old, move.new))
    if was and was != now:
        yield f"{move.new} no longer ends in {was}. To keep that, write it at the end of the new name."
    name = posixpath.basename(move.new)
    if run.settings.obsidian.is_vault and name != posixpath.basename(move.old):
        if name.startswith("."):
            yield f"Obsidian hides {move.new}, as its name starts with a dot, and shows its links as dead."
        elif "^" in name:
            yield f"Obsidian takes no link to {move.new}, as its name has a ^."


def _check_place(run: EditRun, move: Move) -> None:
    exclude, new = run.settings.exclude, fold(move.new)
    if is_left_out(move.new + "/x" * move.folder, exclude):
        raise Kg2rdfError("The vault leaves this place out, so every link to it would break.", move.new)
    place = on_disk(run.root, move.new)
    if move.folder and os.path.isdir(place) and not os.path.samefile(place, on_disk(run.root, move.old)):
        raise Refused(f"{_TAKEN} To move {move.old} into it, end it with a slash.", move.new)
    for path in (*run.names.notes, *run.names.others):
        if not is_under(path, move.old):
            if is_under(fold(path), new):
                raise Refused(_TAKEN, "/".join(path.split("/")[: new.count("/") + 1]))
        elif exclude and is_left_out(move.moved(path), exclude):
            raise Kg2rdfError(
                "The vault would leave this out, so every link to it would break.", move.moved(path)
            )


def _check_given(given: str) -> None:
    check_text(given)
    if not given.strip():
        raise Kg2rdfError("The new path is empty. Give one such as people/Ada.md.")
    if "\0" in given:
        raise Refused("A file name cannot hold a null character.", repr(given))


def plan_move(run: EditRun, old: str, given: str) -> Move:
    """`given` is NEW_PATH. Raises if `old` cannot go there."""
    folder = os.path.isdir(on_disk(run.root, old))
    given = _spelt_out(run, old, given, folder)
    if os.path.islink(run.root / system_name(given)):
        raise Refused(_TAKEN, given)
    move = Move(old, _from_root(run, given), folder)
    if move.new != old:
        _check_name(run, move)
        _check_place(run, move)
        run.notices += _doubts(run, move)
    return move


def already_at(run: EditRun, source: str, given: str) -> str | None:
    """What a finished run with these arguments would have left, if that is there."""
    name = posixpath.basename(source.rstrip("/"))
    place = run.root / system_name(given)
    if os.path.isdir(place):  # it is either the folder that was moved, or the one that was moved into
        inner = (posixpath.join(given, name + ending) for ending in ("", ".md"))
        places = [
            *inner,
            *[given] * (ends_as_folder(source) or not (ends_as_folder(given) or is_note(source))),
        ]
    else:
        extension = _EXTENSION(source)
        places = [given, given + (extension[0] if extension else ".md")]
    found = (run.root / system_name(path) for path in places)
    there = next((path for path in found if os.path.exists(path) and not path.samefile(run.root)), None)
    return _from_root(run, str(there)) if there else None
