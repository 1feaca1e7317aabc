"""A paper's files as the readers see them: on disk, with planned edits laid over, or as they once were."""

import hashlib
import os
import posixpath
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path

from kg2rdf.base.paths import is_left_out, is_note, on_disk
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines
from kg2rdf.core.notes.scan import scan


class Sources:
    """Paths are relative, with forward slashes. In `overlay`, None is a file that is gone.

    With `detached`, the overlay is all that the folder holds.
    """

    def __init__(
        self,
        folder: Path,
        overlay: Mapping[str, bytes | None] | None = None,
        *,
        detached: bool = False,
        exclude: Sequence[str] = (),
        limits: Limits = Limits(),  # noqa: B008
    ):
        self.folder = folder
        self.overlay = overlay or {}
        self.detached = detached
        self.exclude = exclude
        self.limits = limits
        self.used: dict[str, bytes] = {}
        """The files that the paper was read from."""
        self._reasons: dict[str, str] = {}

    def with_overlay(self, overlay: Mapping[str, bytes | None], *, detached: bool = False) -> "Sources":
        return Sources(self.folder, overlay, detached=detached, exclude=self.exclude, limits=self.limits)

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
        return unix_lines(decode(self.peek(path) or b"").text)

    def why_not(self, path: str) -> str:
        return self._reasons.get(path, "is missing")

    def read(self, path: str) -> bytes | None:
        """As `peek`, for a file that is part of the paper and so of its fingerprint."""
        if (data := self.peek(path)) is not None:
            self.used[path] = data
        return data

    def text(self, path: str) -> str | None:
        return None if (data := self.read(path)) is None else unix_lines(decode(data).text)

    def _laid_over(self, found: Sequence[str], added: Sequence[str]) -> list[str]:
        return sorted(path for path in {*found, *added} if self.overlay.get(path, b"") is not None)

    def files_in(self, folder: str) -> list[str]:
        """The paths of the files directly in a folder. The top one is ""."""
        found = []
        if not self.detached:
            try:
                with os.scandir(on_disk(self.folder, folder)) as entries:
                    found = [e.name.decode("utf-8", "surrogateescape") for e in entries if not e.is_dir()]
            except (OSError, ValueError):
                pass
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
