"""What was last pushed to a graph, kept in the vault's cache so that the next push can send the difference."""

import contextlib
import hashlib
import json
import zlib
from collections.abc import Iterator, Set
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import replace_file
from kg2rdf.base.settings import Settings
from kg2rdf.remote.graphs import Checksum
from kg2rdf.session.cache.folder import cache_folder, locked

_VERSION = 1


@dataclass(frozen=True)
class LastPush:
    lines: Set[bytes]
    checksum: Checksum


@dataclass(frozen=True)
class PushRecord:
    """Losing it costs one whole push and nothing else. Without a path it remembers nothing."""

    path: Path | None

    def read(self) -> LastPush | None:
        if self.path is None:
            return None
        try:
            header, *lines = zlib.decompress(self.path.read_bytes()).split(b"\n")
            version, triples, total = json.loads(header)
        except (OSError, zlib.error, ValueError, TypeError):
            return None
        return LastPush(set(lines), Checksum(triples, total)) if version == _VERSION else None

    def write(self, push: LastPush) -> None:
        if self.path is None:
            return
        header = json.dumps([_VERSION, push.checksum.triples, push.checksum.total]).encode()
        try:
            replace_file(self.path, zlib.compress(b"\n".join([header, *push.lines]), 1), durable=False)
        except OSError as error:
            progress.notice(
                f"Cannot write to the cache ({error.strerror}), so the next push sends everything."
            )

    def leftovers(self) -> list[str]:
        """The staging graphs that an earlier push could not remove."""
        with contextlib.suppress(OSError, ValueError):
            if self.path:
                return self.path.with_suffix(".staged").read_text(encoding="ascii").split()
        return []

    def note_leftovers(self, graphs: list[str]) -> None:
        with contextlib.suppress(OSError):
            if self.path:
                replace_file(self.path.with_suffix(".staged"), "\n".join(graphs).encode(), durable=False)


@contextlib.contextmanager
def open_record(settings: Settings, url: str, graph: str) -> Iterator[PushRecord]:
    """Two pushes of one vault to one graph take turns."""
    with contextlib.ExitStack() as stack:
        path = None
        try:
            if folder := cache_folder(settings):
                path = folder / f"pushed-{hashlib.sha256(ascii((url, graph)).encode()).hexdigest()[:24]}"
                stack.enter_context(locked(path.with_suffix(".lock")))
        except TimeoutError:
            raise Kg2rdfError("Another push to this graph is under way. Wait for it to end.") from None
        except OSError:
            path = None
        yield PushRecord(path)
