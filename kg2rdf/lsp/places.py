"""Which vault an editor means, and the URIs of its files."""

import contextlib
import os
from pathlib import Path

from pygls.uris import to_fs_path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import in_vault, is_vault_path
from kg2rdf.base.settings import CONFIG_NAME, find_root
from kg2rdf.base.text import system_name


def file_of(uri: str | None) -> Path | None:
    name = uri and to_fs_path(uri)
    return Path(system_name(name)) if name and "\0" not in name else None


def marked_root(path: Path) -> Path | None:
    """The vault at or above `path` that a kg2rdf.toml or an .obsidian marks."""
    found = find_root(path)
    is_marked = os.path.isdir(found / ".obsidian") or os.path.isfile(found / CONFIG_NAME)
    return found if is_marked and path.is_relative_to(found) else None


class Places:
    def __init__(self, root: Path, folders: list[Path]):
        """`folders` are the editor's. It takes a file for another if a URI goes round one of their symlinks."""
        self.root = Path(os.path.realpath(root))
        self._as_shown = Path(os.path.abspath(root))
        for folder in (above for own in folders for above in (own, *own.parents)):
            if self.root.is_relative_to(real := os.path.realpath(folder)):
                self._as_shown = folder / self.root.relative_to(real)
                break

    def path(self, uri: str) -> str | None:
        """From the root, or None for what is outside the vault or is no file."""
        with contextlib.suppress(Kg2rdfError, ValueError):
            if (file := file_of(uri)) and is_vault_path(path := in_vault(self.root, file)):
                return path
        return None

    def of_file(self, file: str | Path) -> str:
        """The path of a file that an error or a setting names. One outside the vault starts with `..`."""
        name = Path(os.path.relpath(self.root / file, self.root)).as_posix()
        return os.fsencode(name).decode("utf-8", "surrogateescape")

    def uri(self, path: str) -> str:
        top = self.root if path.startswith("../") else self._as_shown
        return Path(os.path.normpath(top / system_name(path))).as_uri()
