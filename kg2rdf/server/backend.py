"""Runs a request's job in the sandbox: a few at a time, and only while its client is still there."""

import asyncio
import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from starlette.requests import Request

from kg2rdf.base import progress
from kg2rdf.server.confinement import confined, on_ways_out
from kg2rdf.session.sandbox.pool import Budget, Sandbox
from kg2rdf.session.session import Session
from kg2rdf.session.vault import Vault, vault_over

T = TypeVar("T")
_Lane = tuple[anyio.CapacityLimiter, Budget, float]
"""For one kind of job: how many run at once, what each may use, and how old its graph may be."""

FRESH_SECONDS = 0.5
"""An answer holds every edit made longer ago than this."""
_PAGE_FRESH_SECONDS = 1.5  # an open page asks for the version more often, so a click seldom waits for a scan
_PAGES_AT_ONCE = 4
_PAGE_BUDGET = Budget(seconds=300, megabytes=4096)  # a report on a large vault is not a runaway


class Backend:
    def __init__(self, vault: Vault, budget: Budget, workers: int):
        self._settings = vault.session.load_settings
        settings = functools.partial(confined, self._settings)
        self.vault = vault_over(Session(settings))
        self._sandbox = Sandbox(settings, validate=True)
        # Apart, so that slow queries never hold up the explorer's pages.
        self._queries = anyio.CapacityLimiter(workers), budget, FRESH_SECONDS
        self._pages = anyio.CapacityLimiter(_PAGES_AT_ONCE), _PAGE_BUDGET, _PAGE_FRESH_SECONDS

    def start(self) -> None:
        for notice in self.notices():
            progress.notice(notice)
        self._sandbox.refresh()

    def notices(self) -> list[str]:
        """On what the server leaves out, and the other commands do not."""
        return on_ways_out(self._settings())

    def close(self) -> None:
        self._sandbox.close()

    async def version(self) -> str:
        """Differs whenever the vault does."""
        return await anyio.to_thread.run_sync(self._sandbox.refresh, FRESH_SECONDS)

    async def query(self, request: Request | None, job: Callable[..., T], *arguments: Any) -> T:
        """For a job that runs the client's own SPARQL, or one of the user's checks."""
        return await self._run(request, self._queries, job, *arguments)

    async def page(self, request: Request | None, job: Callable[..., T], *arguments: Any) -> T:
        """For one of the explorer's own jobs. With no request it runs on, whoever leaves."""
        return await self._run(request, self._pages, job, *arguments)

    async def _run(self, request: Request | None, lane: _Lane, job: Callable[..., T], *arguments: Any) -> T:
        (limiter, budget, max_age), left = lane, threading.Event()
        run = functools.partial(
            self._sandbox.run, job, *arguments, budget=budget, max_age=max_age, cancel=left
        )

        async def watch() -> None:
            while request and not left.is_set():
                if (await request.receive())["type"] == "http.disconnect":
                    left.set()

        watcher = asyncio.create_task(watch())
        try:
            return await anyio.to_thread.run_sync(run, limiter=limiter)
        finally:
            watcher.cancel()
