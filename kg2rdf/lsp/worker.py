"""The one thread that touches the vault, so that the protocol's loop never waits for it."""

import contextlib
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
_GRACE = 0.004
"""Seconds in which to hear the request that an editor sends right behind a keystroke, so that it goes first."""


class Worker:
    """Runs jobs in the order given, and `when_idle` each time that it has run them all.

    It is no executor, because leaving would then wait for a build to end.
    """

    def __init__(self, when_idle: Callable[[], None], on_error: Callable[[Exception], None]):
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any] | None]] = queue.SimpleQueue()
        self._when_idle, self._on_error = when_idle, on_error
        threading.Thread(target=self._work, daemon=True).start()

    def tell(self, job: Callable[[], object]) -> None:
        self._jobs.put((job, None))

    def ask(self, job: Callable[[], T]) -> "Future[T]":
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def _run(self, job: Callable[[], Any], future: "Future[Any] | None") -> None:
        if future and not future.set_running_or_notify_cancel():
            return
        try:
            result = job()
        except Exception as error:
            (future.set_exception if future else self._on_error)(error)
        else:
            if future:
                future.set_result(result)

    def _work(self) -> None:
        while True:
            self._run(*self._jobs.get())
            with contextlib.suppress(queue.Empty):
                while True:
                    self._run(*self._jobs.get(timeout=_GRACE))
            self._run(self._when_idle, None)
