"""A paper's files as the readers see them: on disk, with planned edits laid over, or as they once were."""

import contextlib
import hashlib
import os
import posixpath
import stat
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg2rdf.base.git import SUBMODULE, SYMLINK, Repository
from kg2rdf.base.paths import is_left_out, is_note, on_disk
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import unix_text
from kg2rdf.core.notes.scan import scan

_NEVER_SOURCES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".lean", ".json", ".zip", ".mp4")


@dataclass
class Sources:
    """Paths are relative, with forward slashes."""

    folder: Path
    exclude: Sequence[str]
    limits: Limits
    overlay: Mapping[str, bytes | None] = field(default_factory=dict)
    """What is read in place of the disk. None is a file that is gone."""
    detached: bool = False
    """Whether the overlay is all that the folder holds."""
    used: dict[str, bytes] = field(default_factory=dict, init=False)
    """The files that the paper was read from."""
    _reasons: dict[str, str] = field(default_factory=dict, init=False)

    def with_overlay(self, overlay: Mapping[str, bytes | None], *, detached: bool = False) -> "Sources":
        return Sources(self.folder, self.exclude, self.limits, overlay, detached)

    def at_commit(self, repository: Repository, commit: str) -> "Sources":
        """A symlink is read as it is now."""
        tree = repository.tree(commit, self.folder)
        links = {path: self.peek(path) for path, (mode, _) in tree.items() if mode == SYMLINK}
        files = {
            path: entry
            for path, entry in tree.items()
            if entry[0] not in (SYMLINK, SUBMODULE) and not path.lower().endswith(_NEVER_SOURCES)
        }
        return self.with_overlay(links | repository.contents(files), detached=True)

    def peek(self, path: str) -> bytes | None:
        """A file that may be no part of the paper. None if it cannot be had: `why_not` tells why."""
        if path in self.overlay or (self.detached and not path.startswith("../")):
            return self.overlay.get(path)
        try:
            name = on_disk(self.folder, path)
            info = os.stat(name)
            if not stat.S_ISREG(info.st_mode):
                self._reasons[path] = "is not an ordinary file"
            elif info.st_size > self.limits.note_bytes:
                self._reasons[path] = f"is over limits.note_bytes, {self.limits.note_bytes:,}"
            else:
                with open(name, "rb", buffering=0) as file:
                    return file.readall()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            pass
        except OSError as error:
            self._reasons[path] = f"cannot be read ({error.strerror})"
        return None

    def peek_text(self, path: str) -> str:
        return unix_text(self.peek(path) or b"")

    def why_not(self, path: str) -> str:
        return self._reasons.get(path, "is missing")

    def read(self, path: str) -> bytes | None:
        """As `peek`, for a file that is part of the paper and so of its fingerprint."""
        if (data := self.peek(path)) is not None:
            self.used[path] = data
        return data

    def text(self, path: str) -> str | None:
        return None if (data := self.read(path)) is None else unix_text(data)

    def _laid_over(self, found: Sequence[str], added: Sequence[str]) -> list[str]:
        return sorted(path for path in {*found, *added} if self.overlay.get(path, b"") is not None)

    def files_in(self, folder: str) -> list[str]:
        """The paths of the files directly in a folder. The top one is ""."""
        found = []
        if not self.detached:
            with (
                contextlib.suppress(OSError, ValueError),
                os.scandir(on_disk(self.folder, folder)) as entries,
            ):
                found = [e.name.decode("utf-8", "surrogateescape") for e in entries if not e.is_dir()]
        added = [path for path in self.overlay if posixpath.dirname(path) == folder]
        return self._laid_over([posixpath.join(folder, name) for name in found], added)

    def notes(self) -> list[str]:
        """Every Markdown note, as a vault has them."""
        found = [] if self.detached else list(scan(self.folder, self.exclude).notes)
        added = [path for path in self.overlay if is_note(path) and not is_left_out(path, self.exclude)]
        return self._laid_over(found, added)

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for path, data in sorted(self.used.items()):
            digest.update(f"{path!a}{len(data)}:".encode() + data)
        return digest.hexdigest()
