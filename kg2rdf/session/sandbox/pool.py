"""Runs jobs on a vault in other processes, and kills those that pass a time or memory limit.

One process, the keeper, holds the graph in memory and follows the files. Each job runs in a fork of it,
which shares its memory and never sees a later edit. Where there is no fork, a worker builds its own graph.
"""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.session.sandbox import process
from kg2rdf.session.sandbox.process import Process

T = TypeVar("T")

CAN_FORK = hasattr(os, "fork")
_MEGABYTE = 1024 * 1024
_POLL_SECONDS = 0.02
_STOPPING = "The server is stopping."
_MOST_GROWTH = 64 * _MEGABYTE  # a worker that a job left larger by this is not used again


@dataclass(frozen=True)
class Budget:
    seconds: float = 30.0
    megabytes: int = 1024
    """On top of the graph itself."""


class Stopped(Kg2rdfError):
    """A job that was killed, or whose process died."""


class Unavailable(Kg2rdfError):
    """There is no graph to ask, as when the ontology does not parse."""


class Sandbox(contextlib.AbstractContextManager["Sandbox"]):
    """Safe to use from many threads. It takes no cache lock. Each job running at once is a process."""

    def __init__(self, settings: Callable[[], Settings], *, validate: bool = False):
        """`settings` is pickled: `vault.session.load_settings` will do.

        With `validate` each build is also checked, so that a job which asks for findings checks only what changed.
        """
        self._settings, self._validate = settings, validate
        self._keeping = threading.RLock()
        self._keeper: Process | None = None
        self._sockets: socket.socket | None = None
        self._checked = float("-inf")
        self._version = ""
        self._pool = threading.Lock()
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        self._closed = False

    def __exit__(self, *_: object) -> None:
        self.close()

    def refresh(self, max_age: float = 0) -> str:
        """Catch up with every edit older than `max_age` seconds. The result changes when the vault does."""
        needed = time.monotonic() - max_age
        if self._checked <= needed:
            with self._keeping:
                if self._checked <= needed:
                    self._refresh()
        return self._version

    def _refresh(self) -> None:
        began = time.monotonic()
        for again in (self._keeper is not None, False):
            try:
                keeper = self._keeper or self._start_keeper()
                keeper.version = ""
                keeper.version = self._version = keeper.ask("refresh")
                break
            except Kg2rdfError as error:
                self._checked = float("-inf")
                raise Unavailable(error.message, error.path, error.line) from None
            except (EOFError, MemoryError):
                self._drop_keeper()
                if not again:
                    raise Unavailable("The process that holds the graph died. Is memory short?") from None
        self._checked = began

    def _start_keeper(self) -> Process:
        if self._closed:
            raise Unavailable(_STOPPING)
        if CAN_FORK:
            self._sockets, theirs = socket.socketpair()
            with theirs:
                self._keeper = process.start(self._settings, self._validate, theirs)
        else:
            self._keeper = process.start(self._settings, False)
        return self._keeper

    def _drop_keeper(self) -> None:
        for held in (self._keeper, self._sockets):
            if held:
                held.close()
        self._keeper, self._sockets, self._checked = None, None, float("-inf")

    def _fork(self) -> Process:
        with self._keeping:
            if not (self._keeper and self._keeper.version):
                self._refresh()
            assert self._keeper and self._sockets
            try:
                return process.fork(self._keeper, self._sockets)
            except EOFError:
                self._drop_keeper()
                self._refresh()
                return process.fork(self._keeper, self._sockets)

    def _take(self) -> Process:
        with self._pool:
            for idle in list(self._idle):
                if (CAN_FORK and idle.version != self._version) or not idle.resident_bytes():
                    self._idle.remove(idle)
                    idle.close()
            worker = self._idle.pop() if self._idle else None
        if worker is None and CAN_FORK:
            return self._fork()
        if worker is None:
            worker = process.start(self._settings, False)
            worker.channel.send("work")
        if not CAN_FORK and worker.version != self._version:
            try:
                worker.version = worker.ask("refresh")
            except BaseException:
                worker.close()
                raise
        return worker

    def run(
        self,
        job: Callable[..., T],
        *arguments: Any,
        budget: Budget,
        max_age: float = 0,
        cancel: threading.Event | None = None,
    ) -> T:
        """`job(vault, *arguments)`, on a vault that stands still while it runs.

        The job, its arguments and its result are pickled. Raises the job's Kg2rdfError, Stopped or Unavailable.
        """
        self.refresh(max_age)
        worker = self._take()
        with self._pool:
            self._busy.add(worker)
            if self._closed:
                worker.kill()
        watch = _Watch(worker, budget, cancel)
        fit = False
        try:
            result: T = worker.ask((job, *arguments))
            fit = True
            return result
        except Kg2rdfError:
            fit = True
            raise
        except (EOFError, MemoryError):
            crash = "The query crashed the process that ran it. It may be nested too deeply."
            raise Stopped(watch.reason or (_STOPPING if self._closed else crash)) from None
        finally:
            watch.end()
            fit = fit and not watch.reason and watch.growth() < _MOST_GROWTH
            with self._pool:
                self._busy.discard(worker)
                if fit and not self._closed:
                    self._idle.append(worker)
                else:
                    worker.close()

    def close(self) -> None:
        with self._pool:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
        if keeper := self._keeper:
            keeper.kill()  # first, or a long build would keep the lock
        with self._keeping:
            self._drop_keeper()


class _Watch:
    """Kills a worker that passes its budget, and remembers why."""

    def __init__(self, worker: Process, budget: Budget, cancel: threading.Event | None):
        self.reason = ""
        self._worker, self._start = worker, worker.resident_bytes()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, args=(budget, cancel), daemon=True)
        self._thread.start()

    def growth(self) -> int:
        return self._worker.resident_bytes() - self._start

    def _watch(self, budget: Budget, cancel: threading.Event | None) -> None:
        deadline = time.monotonic() + budget.seconds
        advice = "Narrow it, or add a LIMIT."
        while not self.reason:
            if self._done.wait(_POLL_SECONDS):
                return
            if time.monotonic() > deadline:
                self.reason = f"The query was stopped at the time limit, {budget.seconds:g} s. {advice}"
            elif self.growth() > budget.megabytes * _MEGABYTE:
                self.reason = f"The query was stopped at the memory limit, {budget.megabytes:,} MB. {advice}"
            elif cancel and cancel.is_set():
                self.reason = "The query was cancelled."
        self._worker.kill()

    def end(self) -> None:
        self._done.set()
        self._thread.join()
