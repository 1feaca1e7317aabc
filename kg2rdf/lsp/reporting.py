"""Tells the editor of long work and of notices, by the protocol's own messages."""

import asyncio
import itertools

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

_PATIENCE = 0.5
"""Seconds of work before any progress is shown, which spares a keystroke's."""


class Reporter:
    """For the loop's thread."""

    def __init__(self, server: LanguageServer):
        self._server = server
        self._told: set[str] = set()
        self._tokens = (f"kg2rdf-{number}" for number in itertools.count())
        self._doing = ""
        self._showing: asyncio.TimerHandle | asyncio.Task[None] | None = None

    def notice(self, message: str) -> None:
        """In the editor's log, once."""
        if message not in self._told:
            self._told.add(message)
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, message))

    def warn(self, message: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def warn_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.warn(message)

    def step(self, what: str, done: int, total: int) -> None:
        self._doing = f"{what}, {done:,} of {total:,}" if total else what
        if not self._showing and get_capability(
            self._server.client_capabilities, "window.work_done_progress"
        ):
            self._showing = asyncio.get_running_loop().call_later(_PATIENCE, self._begin)

    def done(self) -> None:
        if self._showing:
            self._showing.cancel()
            self._showing = None

    def _begin(self) -> None:
        self._showing = asyncio.ensure_future(self._show())

    async def _show(self) -> None:
        progress, token = self._server.work_done_progress, next(self._tokens)
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin("kg2rdf", message=self._doing))
        try:
            while True:
                await asyncio.sleep(_PATIENCE)
                progress.report(token, types.WorkDoneProgressReport(message=self._doing))
        finally:
            progress.end(token, types.WorkDoneProgressEnd())
