"""Serves one vault: passes the editor's changes and requests to the worker, and its findings back."""

import asyncio
import contextlib
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_left_out, is_note
from kg2rdf.lsp.diagnostics import Diagnostics, fault_text
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.following import Follower
from kg2rdf.lsp.places import file_of
from kg2rdf.lsp.reporting import Reporter
from kg2rdf.lsp.requests import Answers, Request
from kg2rdf.lsp.worker import Worker
from kg2rdf.lsp.workspace import Workspace


class Serving:
    """One vault. Its public methods are for the loop's thread, and the others run on the worker's."""

    def __init__(self, server: LanguageServer, reporter: Reporter, workspace: Workspace, links: bool):
        self._server, self._reporter, self._workspace = server, reporter, workspace
        self._loop = asyncio.get_running_loop()
        self._latest: dict[str, Document] = {}
        """The open files as the loop knows them, which may be ahead of the worker."""
        self._diagnostics = Diagnostics(workspace, links, partial(self._soon, reporter.warn_once))
        self._answers = Answers(
            self._diagnostics, server.client_capabilities, partial(self._soon, reporter.warn)
        )
        self._follower: Follower | None = None
        progress.listen(partial(self._soon, reporter.step), partial(self._soon, reporter.notice))
        self._worker = Worker(self._check, self._failed)
        self._worker.tell(self._follow)

    def _soon(self, call: Callable[..., None], *arguments: Any) -> None:
        with contextlib.suppress(RuntimeError):  # the editor has left
            self._loop.call_soon_threadsafe(call, *arguments)

    def _follow(self) -> None:
        self._workspace.load_settings()
        self._follower = Follower(lambda: self._workspace.settings, self.changed_on_disk)
        self._follower.start()

    def _failed(self, error: Exception) -> None:
        traceback.print_exception(error)
        self._soon(self._reporter.warn_once, f"kg2rdf failed, and its findings may be out of date: {error!r}")

    def _check(self) -> None:
        try:
            for document, found in self._diagnostics.updates():
                self._soon(self.publish, document, found)
        finally:
            self._soon(self._reporter.done)

    def _edit(self, path: str, document: Document | None) -> None:
        self._workspace.edit(path, document)
        self._diagnostics.edited(path)
        if is_note(path) and is_left_out(path, self._workspace.settings.exclude):
            progress.notice(f"The vault leaves out {path}, so it is not checked.")

    def _refresh(self, paths: list[str] | None) -> None:
        self._workspace.changed_on_disk(paths)
        self._diagnostics.touch(paths)

    def _answer(self, request: Request, params: Any) -> Any:
        own = self._workspace.places.path(params.text_document.uri) if request.reads_own_text else None
        self._workspace.catch_up(but_for=own)
        if request.needs_findings:
            self._check()
        try:
            return request.answer(self._answers, params)
        except Kg2rdfError as error:
            message = fault_text(self._workspace, error)
            raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value) from None

    def publish(self, document: Document, found: list[types.Diagnostic]) -> None:
        """Unless the text has changed since, in which case newer ones follow."""
        is_clearing = not found and document.version is None
        if is_clearing or self._latest.get(document.path, document) is document:
            params = types.PublishDiagnosticsParams(document.uri, found, document.version)
            self._server.text_document_publish_diagnostics(params)

    def edit(self, uri: str, text: str | None, version: int | None) -> None:
        """With no text, the file is closed."""
        places = self._workspace.places
        if not (path := places.path(uri)):
            if is_note(uri) or not file_of(uri):
                self._reporter.notice(
                    f"{file_of(uri) or uri} is not in the vault, {places.root}, and is not checked."
                )
        elif text is not None:
            self._latest[path] = document = Document(path, uri, text, self._workspace.encoding, version)
            self._worker.tell(partial(self._edit, path, document))
        elif path in self._latest and self._latest[path].uri == uri:
            del self._latest[path]
            self._worker.tell(partial(self._edit, path, None))

    def changed_on_disk(self, paths: list[str] | None) -> None:
        """For any thread."""
        self._worker.tell(partial(self._refresh, paths))

    def heard_of(self, uris: Iterable[str]) -> None:
        """From the editor, which is sooner than the watch. A file outside the vault may be its ontology."""
        config = self._workspace.settings.config.path.name
        self.changed_on_disk([self._workspace.places.path(uri) or config for uri in uris])

    async def answer(self, request: Request, params: Any) -> Any:
        return await asyncio.wrap_future(self._worker.ask(partial(self._answer, request, params)))

    def stop(self) -> None:
        if self._follower:
            self._follower.stop()
