"""Shares the reading of a whole vault among worker processes, when it is large enough to gain by them."""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.notes.scan import Listing
from kg2rdf.session.building.batch import CHUNK, Chunk, MappingRequest, NoteBatch
from kg2rdf.session.files import Files
from kg2rdf.session.processes import Channel, cores, start_python

NOTES_PER_WORKER = 750


def _widen(pipe: int) -> None:
    """Room for a whole chunk, so that a worker maps the next while this process loads the last."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


class Workers:
    """Workers start at once, so that the caller can do other work before it asks for `identities`."""

    def __init__(self, files: Files, paths: Sequence[str]):
        self._paths = paths
        files = Files(files.settings, files.unsaved, Listing(), 0)  # a worker has no use for the listing
        self._batch = NoteBatch(files)
        self._workers: dict[subprocess.Popen[bytes], Channel] = {}
        count = min(cores(), 8, len(paths) // NOTES_PER_WORKER)
        try:
            for _ in range(count if count > 1 and sys.executable else 0):
                process, worker = start_python(__name__, stderr=subprocess.DEVNULL)
                self._workers[process] = worker
            for number, worker in enumerate(self._workers.values()):
                _widen(worker.reader.fileno())
                worker.send((files, paths[number::count]))
        except (OSError, EOFError):
            self.close()

    def identities(self) -> dict[str, Identity]:
        found: dict[str, Identity] = {}
        progress.step("Reading notes")
        try:
            for worker in self._workers.values():
                found |= worker.receive()
        except EOFError:
            self.close()  # an embedded interpreter may be unable to start workers; one process will do
        for start in range(0, 0 if self._workers else len(self._paths), CHUNK):
            progress.step("Reading notes", start, len(self._paths))
            found |= self._batch.read(self._paths[start : start + CHUNK])
        return {path: found[path] for path in self._paths}

    def chunks(self, request: MappingRequest) -> Iterator[Chunk]:
        if not self._workers:
            yield from self._batch.map(request)
            return
        message = pickle.dumps(request, pickle.HIGHEST_PROTOCOL)  # once, since it names every note
        busy = list(self._workers.values())
        try:
            for worker in busy:
                worker.send(message)
            while busy:
                if (chunk := (worker := busy.pop(0)).receive()) is not None:
                    busy.append(worker)
                    yield chunk
        except EOFError:
            reason = "A process that was reading notes ended early, perhaps for want of memory. Try again."
            raise Kg2rdfError(reason) from None

    def close(self) -> None:
        while self._workers:
            process, worker = self._workers.popitem()
            process.kill()
            worker.close()
            process.wait()


def main() -> None:
    """A worker's life: paths in, identities out; a request in, chunks out. Pickled, over stdin and stdout."""
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends its workers
    parent = Channel(sys.stdin.buffer, sys.stdout.buffer)
    with contextlib.suppress(EOFError):  # the parent has gone
        files, paths = parent.receive()
        batch = NoteBatch(files)
        parent.send(batch.read(paths))
        for chunk in batch.map(pickle.loads(parent.receive())):
            parent.send(chunk)
        parent.send(None)
    os._exit(0)
