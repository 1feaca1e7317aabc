"""Finds the query files that an entry of `rules` or `checks` names, on disk or in a version that git holds."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_skipped_folder
from kg2rdf.base.text import system_name

Lister = Callable[[Path], Mapping[str, bool] | None]
"""The names in a folder, each with whether `**` may enter it. None for what is no folder."""

_WILD = re.compile(r"[*?\[]").search
_WHOLE_FOLDER = ("**", "*.rq")


def list_disk(folder: Path) -> dict[str, bool] | None:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except PermissionError as error:
        raise Kg2rdfError(f"Cannot list the folder: {error.strerror}. Make it readable.", folder) from None
    except OSError:
        return None


def _fits(name: str, part: str) -> bool:
    """As in a shell, a wildcard passes over hidden files, such as an editor's locks."""
    is_hidden = name.startswith(".") and not part.startswith(".")
    return not is_hidden and fnmatch.fnmatchcase(
        *(unicodedata.normalize("NFC", text) for text in (name, part))
    )


def _below(folder: Path, parts: Sequence[str], lister: Lister) -> Iterator[Path]:
    part, rest = parts[0], parts[1:]
    if rest and not _WILD(part):
        yield from _below(folder / part, rest, lister)
        return
    entries = lister(folder) or {}
    if part == "**":
        yield from _below(folder, rest or _WHOLE_FOLDER[1:], lister)
        for name in sorted(name for name in entries if entries[name] and not is_skipped_folder(name)):
            yield from _below(folder / name, parts, lister)
        return
    # A name wins over a pattern, so that `rules [draft]` means itself.
    for name in [part] if part in entries else sorted(name for name in entries if _fits(name, part)):
        if rest:
            yield from _below(folder / name, rest, lister)
        elif not entries[name]:
            yield folder / name


def files_named(root: Path, written: str, lister: Lister = list_disk) -> list[Path]:
    """A folder gives each `.rq` file below it. A plain name gives itself, whether or not it exists."""
    pattern = Path(os.path.normpath(os.path.expanduser(system_name(written.replace("\\", "/")))))
    start, parts = (
        Path(pattern.anchor) if pattern.anchor else root,
        list(pattern.parts[bool(pattern.anchor) :]),
    )
    while parts and parts[0] == "..":
        start, parts = start.parent, parts[1:]
    whole = start.joinpath(*parts)
    if lister(whole) is not None:
        return list(_below(whole, _WHOLE_FOLDER, lister))
    return list(_below(start, parts, lister)) if any(map(_WILD, parts)) else [whole]
