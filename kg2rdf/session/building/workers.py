"""Shares the reading of a whole vault among worker processes, when it is large enough to gain by them."""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.notes.note import Identity
from kg2rdf.session.building.batch import CHUNK, Chunk, MappingRequest, NoteBatch
from kg2rdf.session.files import Files

NOTES_PER_WORKER = 750
_START = "import sys; sys.path[:] = sys.argv[1:]; from kg2rdf.session.building.batch import serve; serve()"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _widen(pipe: int) -> None:
    """Room for a whole chunk, so that a worker maps the next while this process loads the last."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


class Workers:
    """Workers start at once, so that the caller can do other work before it asks for `identities`.

    They are plain subprocesses: a fork is unsafe beside threads, and multiprocessing's spawn would
    run the main module of a program that uses the library.
    """

    def __init__(self, files: Files, paths: Sequence[str]):
        self._paths = paths
        files = Files(files.settings, files.unsaved)  # a worker has no use for the listing
        self._batch = NoteBatch(files)
        self._workers: list[Any] = []
        count = min(cores(), 8, len(paths) // NOTES_PER_WORKER)
        try:
            command = [sys.executable, "-P", "-c", _START, *map(os.path.abspath, sys.path)]
            for _ in range(count if count > 1 and sys.executable else 0):
                pipe = subprocess.PIPE
                self._workers.append(
                    subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                )
            for number, worker in enumerate(self._workers):
                _widen(worker.stdout.fileno())
                self._send(worker, pickle.dumps((files, paths[number::count])))
        except (OSError, Kg2rdfError):
            self.close()

    def _lost(self) -> Kg2rdfError:
        return Kg2rdfError(
            "A process that was reading notes ended early, perhaps for want of memory. Try again."
        )

    def _send(self, worker: Any, message: bytes) -> None:
        try:
            worker.stdin.write(message)
            worker.stdin.flush()
        except OSError:
            raise self._lost() from None

    def _receive(self, worker: Any) -> Any:
        try:
            return pickle.load(worker.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise self._lost() from None

    def identities(self) -> dict[str, Identity]:
        found: dict[str, Identity] = {}
        progress.step("Reading notes")
        try:
            for worker in self._workers:
                found |= self._receive(worker)
        except Kg2rdfError:
            self.close()  # an embedded interpreter may be unable to start workers; one process will do
        for start in range(0, 0 if self._workers else len(self._paths), CHUNK):
            progress.step("Reading notes", start, len(self._paths))
            found |= self._batch.read(self._paths[start : start + CHUNK])
        return {path: found[path] for path in self._paths}

    def chunks(self, request: MappingRequest) -> Iterator[Chunk]:
        if not self._workers:
            yield from self._batch.map(request)
            return
        message = pickle.dumps(request, pickle.HIGHEST_PROTOCOL)
        for worker in self._workers:
            self._send(worker, message)
        busy = list(self._workers)
        while busy:
            if (chunk := self._receive(worker := busy.pop(0))) is not None:
                busy.append(worker)
                yield chunk

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
            with contextlib.suppress(OSError), worker:
                pass
        self._workers = []
