"""A vault's files at one moment: which there are, and what each note holds."""

import contextlib
import os
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kg2rdf.base.paths import can_refer, is_left_out, on_disk
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.note import load
from kg2rdf.core.notes.scan import Listing, Stamp, rescan, scan, stamp_of
from kg2rdf.session.cache.freshness import digest, trusted

# A change time in the future is never trusted, so unsaved text is always compared by its content.
_UNSAVED: Stamp = (1 << 63, 0, 0, 0)


class Files(NamedTuple):
    settings: Settings
    unsaved: Mapping[str, bytes]
    """By path: text that stands in for a note's file, which need not exist."""
    on_disk: Listing
    listed_ns: int

    def stamps(self) -> dict[str, Stamp]:
        """Of every note."""
        laid_over = {path: stamp for path in self.unsaved if (stamp := self.stamp(path))}
        return self.on_disk.notes | laid_over if laid_over else self.on_disk.notes

    def stamp(self, path: str) -> Stamp | None:
        """None if it is no note."""
        is_laid_over = path in self.unsaved and not is_left_out(path, self.settings.exclude)
        return _UNSAVED if is_laid_over else self.on_disk.notes.get(path)

    def trusted(self, stamp: Stamp) -> Stamp | None:
        return trusted(stamp, self.listed_ns)

    def referring(self) -> dict[str, Stamp | None]:
        """The canvases and bases, each with its stamp as it is now, if it has one."""
        stamps: dict[str, Stamp | None] = dict.fromkeys(filter(can_refer, self.on_disk.others))
        for path in stamps:
            with contextlib.suppress(OSError):
                stamps[path] = stamp_of(os.stat(on_disk(self.settings.root, path)))
        return stamps

    def load(self, path: str) -> bytes | str:
        """A note's bytes, or the reason that they cannot be had."""
        data = self.unsaved.get(path)
        return load(self.settings.root, path, self.settings.limits) if data is None else data


def query_and_shape_digests(settings: Settings) -> list[tuple[str, bytes]]:
    """Differs after an edit to a file that changes a report, and need not change the graph."""
    found = []
    for path in filter(None, (*settings.rules, *settings.checks, *settings.shapes, settings.baseline)):
        try:
            found.append((str(path), digest(path.read_bytes()) if path.is_file() else b""))
        except OSError:  # reported by whoever needs the file
            found.append((str(path), b""))
    return found


def list_files(
    settings: Settings, unsaved: Mapping[str, bytes], before: Files | None = None, paths: Iterable[str] = ()
) -> Files:
    """The files as they are now. Given those from `before`, only `paths` are looked at again, in the same listing."""
    listed_ns = time.time_ns()
    listing = before.on_disk if before and before.settings.exclude == settings.exclude else None
    if not (listing and rescan(settings.root, listing, paths, settings.exclude)):
        listing = scan(settings.root, settings.exclude)
    return Files(settings, dict(unsaved), listing, listed_ns)
