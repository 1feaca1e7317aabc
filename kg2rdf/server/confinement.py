"""Keeps what a symlink brings in from outside the vault out of everything that is served."""

import contextlib
import dataclasses
import glob
import os
from collections.abc import Callable, Iterator

from kg2rdf.base.paths import excluder, is_skipped_folder, on_disk, real_path_inside
from kg2rdf.base.settings import Settings


def ways_out(settings: Settings) -> Iterator[str]:
    """The paths of the symlinks that lead out of the vault."""
    excluded = excluder(settings.exclude)
    # Each folder comes with the real paths of those that led to it, so that a loop of links ends.
    folders: list[tuple[str, tuple[bytes, ...]]] = [("", (os.path.realpath(os.fsencode(settings.root)),))]
    for prefix, above in folders:
        with contextlib.suppress(OSError), os.scandir(on_disk(settings.root, prefix)) as entries:
            for entry in [entry for entry in entries if entry.is_symlink() or entry.is_dir()]:
                name = entry.name.decode("utf-8", "surrogateescape")
                path, is_folder = prefix + name, os.path.isdir(entry.path)
                if (is_folder and is_skipped_folder(name)) or (excluded and excluded(path)):
                    continue
                if entry.is_symlink() and not real_path_inside(settings.root, path):
                    yield path
                elif is_folder and (real := os.path.realpath(entry.path)) not in above:
                    # A link to a folder of the vault is followed only where the scan has no other way in.
                    hidden = b"/." in real[len(above[0]) :].replace(os.fsencode(os.sep), b"/")
                    if hidden or not entry.is_symlink():
                        folders.append((path + "/", (*above, real)))


def on_ways_out(settings: Settings) -> list[str]:
    paths = sorted(ways_out(settings))
    return [f"{path} is a symlink that leads out of the vault, so it is not served." for path in paths]


def confined(load: Callable[[], Settings]) -> Settings:
    settings = load()
    patterns = ("/" + glob.escape(path).replace("\\", "?") for path in ways_out(settings))
    return dataclasses.replace(settings, exclude=(*settings.exclude, *patterns))
