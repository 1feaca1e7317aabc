"""Which file a LaTeX command brings in: \\input and its kin, and the import and subfiles packages."""

import posixpath
from typing import NamedTuple

from kg2rdf.base.paths import beside

_FROM_THE_TOP = ("import", "inputfrom", "includefrom")
_FROM_HERE = ("subimport", "subinputfrom", "subincludefrom")
SUBFILES = ("subfile", "subfileinclude")
INPUTS = {
    **dict.fromkeys(("input", "@input", "@@input", "include", *SUBFILES), 1),
    **dict.fromkeys((*_FROM_THE_TOP, *_FROM_HERE), 2),
}
"""How many arguments each takes."""


class Search(NamedTuple):
    paths: list[str]
    """Where the file may be, in the order tried."""
    folders: tuple[str, ...]
    """Those in which its own inputs are looked for: each import's from the innermost, then the main file's."""


def search(command: str, arguments: list[str], folders: tuple[str, ...], source: str) -> Search:
    """For a command in the file `source`, whose inputs are looked for in `folders`."""
    *folder, name = (argument.replace('"', "") for argument in arguments)
    if command in SUBFILES:
        *folder, name = posixpath.split(name)
    names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
    if folder:
        base = folders[-1] if command in _FROM_THE_TOP else folders[0]
        folders = (posixpath.join(base, folder[0]), *folders)
    # An import that fell back on a namesake further out would hide a mistyped folder.
    paths = [
        posixpath.normpath(posixpath.join(place, name))
        for place in (folders[:1] if folder else folders)
        for name in names
    ]
    if len(arguments) == 1:  # plasTeX, which builds a blueprint's pages, also looks beside the file
        paths += [beside(posixpath.join(*folder, name), source) for name in names]
    return Search(paths, folders)
