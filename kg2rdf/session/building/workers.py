"""Shares the reading of a whole vault among worker processes, when it is large enough to gain by them."""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.notes.scan import Listing
from kg2rdf.session.building.batch import CHUNK, NoteBatch, Request, T
from kg2rdf.session.files import Files
from kg2rdf.session.processes import Channel, Fork, can_fork, cores, end, start_fork, start_python

NOTES_PER_WORKER = 750


def _widen(pipe: int) -> None:
    """Room for a whole chunk, so that neither end waits while the other is at work."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _merged(shares: Iterable[bytes]) -> dict[str, Identity]:
    """Every worker's pickled identities, in the order of their paths."""
    return dict(sorted(pair for share in shares for pair in pickle.loads(share).items()))


def _start() -> "tuple[subprocess.Popen[bytes] | Fork, Channel]":
    return start_fork(_work) if can_fork() else start_python(__name__, stderr=subprocess.DEVNULL)


class Workers:
    """Workers start at once, so that the caller can do other work before it asks for `identities`."""

    def __init__(self, files: Files):
        self._paths = paths = sorted(files.stamps())
        files = Files(files.settings, files.unsaved, Listing(), 0)  # a worker has no use for the listing
        self._batch = NoteBatch(files)
        self._workers: dict[subprocess.Popen[bytes] | Fork, Channel] = {}
        count = min(cores(), 8, len(paths) // NOTES_PER_WORKER)
        try:
            for _ in range(count if count > 1 and sys.executable else 0):
                process, worker = _start()
                self._workers[process] = worker
            for number, worker in enumerate(self._workers.values()):
                _widen(worker.reader.fileno())
                _widen(worker.writer.fileno())
                worker.send((files, paths[number::count]))
        except (OSError, EOFError):
            self.close()
        except BaseException:  # such as Ctrl-C: the caller has nothing to close yet
            self.close()
            raise

    def identities(self, schema: Schema) -> dict[str, Identity]:
        progress.step("Reading notes")
        try:
            for worker in self._workers.values():
                worker.send(schema)
            if shares := [worker.receive() for worker in self._workers.values()]:
                for worker in self._workers.values():
                    worker.send(shares)  # still pickled: to pickle them again would keep all waiting
                return _merged(shares)
        except (OSError, EOFError):
            self.close()  # one ended, or an embedded interpreter could not start it; one process will do
        for start in range(0, len(self._paths), CHUNK):
            progress.step("Reading notes", start, len(self._paths))
            self._batch.read(self._paths[start : start + CHUNK])
        return self._batch.identities(schema)

    def chunks(self, identities: Mapping[str, Identity], request: Request[T]) -> Iterator[T]:
        """`identities` are for a run in this process. Workers have them already."""
        if not self._workers:
            yield from self._batch.map(identities, request)
            return
        busy = list(self._workers.values())
        try:
            for worker in busy:
                worker.send(request)
            while busy:
                if (chunk := (worker := busy.pop(0)).receive()) is not None:
                    busy.append(worker)
                    yield chunk
        except EOFError:
            reason = "A process that was reading notes ended early, perhaps for want of memory. Try again."
            raise Kg2rdfError(reason) from None

    def close(self) -> None:
        while self._workers:
            end(*self._workers.popitem())


def _work(parent: Channel) -> None:
    """A worker's life: paths and the schema in, their identities out; all identities and a request in, chunks out."""
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends its workers
    with contextlib.suppress(EOFError):  # the parent has gone
        files, paths = parent.receive()
        batch = NoteBatch(files)
        batch.read(paths)
        own = batch.identities(parent.receive())
        parent.send(pickle.dumps(own, pickle.HIGHEST_PROTOCOL))  # for passing on as it is
        identities = _merged(parent.receive())
        for chunk in batch.map(identities, parent.receive()):
            parent.send(chunk)
        parent.send(None)
    os._exit(0)


def main() -> None:
    _work(Channel(sys.stdin.buffer, sys.stdout.buffer))
