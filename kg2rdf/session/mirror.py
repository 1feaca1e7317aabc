"""A folder that holds the vault as git has it, kept between runs so that only changes cost anything."""

import contextlib
import dataclasses
import json
import os
import posixpath
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import replace_file
from kg2rdf.base.git import SUBMODULE, SYMLINK, WORKING, Repository, Tree
from kg2rdf.base.globs import Lister, files_named, list_disk
from kg2rdf.base.obsidian import FOLDER as OBSIDIAN
from kg2rdf.base.obsidian import SETTINGS_FILES
from kg2rdf.base.paths import can_refer, is_note, on_disk
from kg2rdf.base.profile import skill_ontology_places
from kg2rdf.base.settings import CONFIG_NAME, ONTOLOGY_NAME, Settings, load_settings
from kg2rdf.session.cache.folder import cache_folder, locked, remove_tree

_FORMAT = 1
_PLAIN_INDEX = ("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")
_EMPTY = ("empty", "")
"""Stands for an attachment: only its name matters."""
_STALE = ("stale", "")


def overrides_of(settings: Settings) -> dict[str, Any]:
    """The settings that the caller gave: whatever differs from the working copy's kg2rdf.toml."""
    plain = load_settings(settings.root)
    chosen = {name: getattr(settings, name) for name in ("ontology", "base", "engine")}
    given = {name: value for name, value in chosen.items() if value != getattr(plain, name)}
    return given | {"exclude": settings.exclude[len(plain.exclude) :]}


class Mirror:
    """Use it only while holding its folder's lock.

    The manifest is removed before the files are touched and written after, so a run that dies leaves a
    mirror that is made afresh.
    """

    def __init__(self, folder: Path, repository: Repository, root: Path):
        self.folder, self.repository, self.real_root = folder, repository, root
        self.top = folder / "tree"
        self.root = self.top / root.relative_to(repository.top)
        self.prefix = posixpath.join(repository.path_of(root) or "", "")
        self.files = self._read_manifest()

    def _read_manifest(self) -> Tree:
        with contextlib.suppress(OSError, ValueError, TypeError):
            version, prefix, files = json.loads((self.folder / "manifest").read_bytes())
            whole = all(os.path.lexists(on_disk(self.top, path)) for path in files)
            if (version, prefix) == (_FORMAT, self.prefix) and whole:
                # A file that was copied from the working tree may have changed since.
                return {
                    path: _STALE if entry[0] == WORKING else tuple(entry) for path, entry in files.items()
                }
        remove_tree(self.top)
        return {}

    def _working_copy(self, path: Path) -> Path:
        """The working copy of a file that a setting names."""
        if not path.is_relative_to(self.root):
            return path
        return Path(os.path.abspath(self.real_root / path.relative_to(self.root)))

    def _write_blobs(self, files: Tree) -> None:
        """Through git, so that line ends, encodings and filters such as git-crypt apply."""
        index = self.folder / "index"
        for path in (index, self.folder / "index.lock"):
            path.unlink(missing_ok=True)
        plain = [word for setting in _PLAIN_INDEX for word in ("-c", setting)]
        listing = "".join(f"{mode} {name}\t{path}\0" for path, (mode, name) in files.items())
        data = listing.encode("utf-8", "surrogateescape")
        self.repository.git(*plain, "update-index", "-z", "--index-info", input=data, index=index)
        into = f"--prefix={self.top.as_posix()}/"
        self.repository.git(*plain, "checkout-index", "-a", "-f", into, index=index)

    def _write_stand_in(self, path: str, kind: str, target: str) -> None:
        place = on_disk(self.top, path)
        os.makedirs(os.path.dirname(place), exist_ok=True)
        if kind == "link":
            with contextlib.suppress(FileExistsError):
                os.symlink(os.fsencode(target), place)
        elif kind == WORKING:
            shutil.copyfile(os.fsencode(target), place)
        elif kind == "copy":
            replace_file(Path(os.fsdecode(place)), target.encode("latin-1"), durable=False)
        else:
            open(place, "ab").close()

    def _sync(self, wanted: Tree) -> None:
        if wanted != self.files:
            (self.folder / "manifest").unlink(missing_ok=True)
            for path in (path for path, entry in self.files.items() if wanted.get(path) != entry):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(on_disk(self.top, path))
                with contextlib.suppress(OSError):
                    os.removedirs(os.path.dirname(on_disk(self.top, path)))
            self.folder.mkdir(exist_ok=True)
            new = {path: entry for path, entry in wanted.items() if self.files.get(path) != entry}
            if blobs := {path: entry for path, entry in new.items() if entry[0].isdigit()}:
                self._write_blobs(blobs)
            for path, (kind, target) in sorted(new.items(), key=lambda item: item[1][0] == "link"):
                if path not in blobs:
                    self._write_stand_in(path, kind, target)
            self.files = wanted
            manifest = json.dumps([_FORMAT, self.prefix, wanted]).encode()
            replace_file(self.folder / "manifest", manifest, durable=False)
        self.root.mkdir(parents=True, exist_ok=True)

    def _entry(self, path: str, mode: str, name: str, read: bool) -> tuple[str, str]:
        """What the mirror holds for a file: git's own entry if it is to be `read`, else a stand-in."""
        real = os.fsdecode(on_disk(self.repository.top, path))
        if mode == SUBMODULE:
            return ("link", real) if os.path.isdir(real) else _EMPTY
        if mode == SYMLINK:
            text = self.repository.link_text(path, name)
            target = Path(os.path.abspath(os.path.join(os.path.dirname(real), text)))
            if target.is_relative_to(self.real_root) and (not read or is_note(path) or can_refer(path)):
                target = self.root / target.relative_to(self.real_root)
            return "link", str(target)
        return (mode, name) if read else _EMPTY

    def is_unversioned(self, tree: Tree, path: str) -> bool:
        """Whether the working copy has this file, and git can have no version of it."""
        if not os.path.exists(on_disk(self.repository.top, path)):
            return False
        if any(
            tree.get(str(folder), " ")[0] in (SYMLINK, SUBMODULE) for folder in PurePosixPath(path).parents
        ):
            return True
        with contextlib.suppress(Kg2rdfError):  # git does not answer for a path beyond a symlink
            return self.repository.ignores_file(path)
        return False

    def _lister(self, tree: Tree) -> Lister:
        """Lists a folder of the working copy as this version has it, and with what git can have no version of."""
        top, folders = self.repository.top, defaultdict[Path, dict[str, bool]](dict)
        for path, (mode, _) in tree.items():
            place, is_folder = Path(os.fsdecode(on_disk(top, path))), mode == SUBMODULE
            while place != top and place.name not in folders[place.parent]:
                folders[place.parent][place.name] = is_folder
                place, is_folder = place.parent, True

        def lister(folder: Path) -> dict[str, bool] | None:
            held, working = folders.get(folder), list_disk(folder)
            if working is None:
                return held
            found = dict(held or {})
            for name in working.keys() - found.keys():
                path = self.repository.path_of(folder / name)
                is_query = name.endswith(
                    (".rq", ".sparql")
                )  # git is asked about each, and there may be many others
                if (
                    os.path.isdir(folder / name)
                    or path is None
                    or (is_query and self.is_unversioned(tree, path))
                ):
                    found[name] = working[name]
            return found

        return lister

    def check_out(
        self, tree: Tree, overrides: Mapping[str, Any], may_borrow: Callable[[str], bool] = lambda path: True
    ) -> Settings:
        """Hold this version of the vault, and return its settings, in which `overrides` win.

        A configuration, ontology, shapes, axioms, baseline or Obsidian settings file that git does not track
        is read from the working copy, if `may_borrow` holds of its path from the top. So is a rule or a check
        that is named in full. One that a pattern finds must be in the tree, unless git can have no version of it.
        """
        own = [self.prefix + name for name in (CONFIG_NAME, ONTOLOGY_NAME, *SETTINGS_FILES)]
        # Git may hold `.obsidian` as a symlink or a submodule. A copy written below it would land in the real one.
        above = {str(folder) for path in own for folder in PurePosixPath(path).parents}
        wanted = {
            path: self._entry(path, *entry, read=is_note(path) or can_refer(path) or path in own)
            for path, entry in tree.items()
            if path.startswith(self.prefix) and path not in above
        }
        for path in (path for path in own if path not in tree and may_borrow(path)):
            with contextlib.suppress(OSError if path.endswith(SETTINGS_FILES) else FileNotFoundError):
                data = Path(os.fsdecode(on_disk(self.repository.top, path))).read_bytes()
                wanted[path] = "copy", data.decode("latin-1")
        # That the folder is there matters too, even if it holds none of those files.
        if os.path.isdir(self.real_root / OBSIDIAN) and may_borrow(app := self.prefix + SETTINGS_FILES[0]):
            wanted.setdefault(app, _EMPTY)
        # Which other files are needed is known only once the configuration is read. Last time's are a good guess.
        kept = {path: entry for path, entry in self.files.items() if tree.get(path) == entry}
        self._sync(wanted | kept)

        def in_this_version(file: Path) -> bool:
            path = self.repository.path_of(file)
            return path in tree or (file.exists() and (path is None or may_borrow(path)))

        skills = filter(in_this_version, skill_ontology_places(self.real_root))
        settings = load_settings(self.root, **overrides, other_ontologies=lambda _: skills)

        def staged(file: Path) -> Path:
            path = self.repository.path_of(real := self._working_copy(file))
            if path in tree and tree[path][0] not in (SYMLINK, SUBMODULE):
                wanted[path] = tree[path]
            elif path is None or path in tree or may_borrow(path):
                return real
            return self.top / real.relative_to(self.repository.top)

        settings = dataclasses.replace(
            settings,
            ontology=settings.ontology and staged(settings.ontology),
            axioms=tuple(map(staged, settings.axioms)),
            data=tuple(map(staged, settings.data)),
            contexts=tuple(dataclasses.replace(one, file=staged(one.file)) for one in settings.contexts),
            shapes=tuple(map(staged, settings.shapes)),
            baseline=settings.baseline and staged(settings.baseline),
        )
        if settings.query_files:
            lister = self._lister(tree)
            settings = settings.with_query_files(
                lambda written: map(staged, files_named(self.real_root, written, lister))
            )
        self._sync(wanted)
        return settings

    def about_working_copy(self, error: Kg2rdfError, version: str = "the staged version") -> Kg2rdfError:
        """The error, naming the user's file rather than its copy here."""
        if error.path is None or not Path(error.path).is_relative_to(self.top):
            return error
        path = self.repository.top / Path(error.path).relative_to(self.top)
        return Kg2rdfError(f"{error.message} This is about {version}.", path, error.line)


@contextlib.contextmanager
def open_mirror(settings: Settings, repository: Repository, name: str) -> Iterator[tuple[Mirror, bool]]:
    """A mirror that no other run is using, and whether it is in the cache and not a temporary one."""
    with contextlib.ExitStack() as stack:
        try:
            if cache := cache_folder(settings):
                stack.enter_context(locked(cache / f"{name}.lock"))
        except OSError as error:
            progress.notice(f"The cache in {settings.cache_dir} cannot be used ({error.strerror or error}).")
            cache = None
        home = cache or stack.enter_context(tempfile.TemporaryDirectory(prefix="kg2rdf-"))
        # A dot-folder, so that its notes are not read as the vault's own if the cache is kept there.
        (folder := Path(os.path.realpath(home), f".{name}")).mkdir(exist_ok=True)
        yield Mirror(folder, repository, settings.root), bool(cache)
