"""The protocol's loop: chooses the vault, and says what each of the editor's messages does."""

import logging
import sys
from collections.abc import Callable, Coroutine, Iterable
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from kg2rdf.base.paths import is_note
from kg2rdf.base.version import __version__
from kg2rdf.lsp.places import Places, file_of, marked_root
from kg2rdf.lsp.reporting import Reporter
from kg2rdf.lsp.requests import EVERY_FILE, REQUESTS, Request
from kg2rdf.lsp.serving import Serving
from kg2rdf.lsp.workspace import Workspace
from kg2rdf.session.vault import Vault


class Server:
    def __init__(self, open_vault: Callable[[Path], Vault], root: Path | None, links: bool):
        self._open_vault, self._root, self._links = open_vault, root, links
        # Whole texts, because pygls applies a partial change to the wrong line after a form feed or U+2028.
        self._server = server = LanguageServer("kg2rdf", __version__, types.TextDocumentSyncKind.Full)
        self._reporter = Reporter(server)
        self._folders: list[Path] = []
        self._serving: Serving | None = None
        self._was_shut_down, self._status = False, 0
        self._listen()
        for method, request in REQUESTS.items():
            server.feature(method, request.options)(self._handler(request))

    def _start(self, root: Path | None, near: Iterable[Path] = ()) -> None:
        if root and not self._serving:
            chosen = self._server.server_capabilities.position_encoding
            places = Places(root, [*near, *self._folders])
            workspace = Workspace(places, self._open_vault, str(getattr(chosen, "value", chosen)))
            self._serving = Serving(self._server, self._reporter, workspace, self._links)

    def _start_for(self, note: Path | None) -> None:
        """Where nothing marks the editor's folder as a vault, the first note that it opens decides."""
        if note and not self._serving:
            around = next((folder for folder in self._folders if note.is_relative_to(folder)), note.parent)
            self._start(marked_root(note) or around, [note.parent])

    def _handler(self, request: Request) -> Callable[[Any], Coroutine[Any, Any, Any]]:
        async def handle(params: Any) -> Any:
            if not hasattr(params, "text_document"):
                self._start(next(iter(self._folders), None))
            return await self._serving.answer(request, params) if self._serving else None

        return handle

    def _edit(self, uri: str, text: str | None, version: int | None = None) -> None:
        self._start_for(file_of(uri) if is_note(uri) else None)
        if self._serving:
            self._serving.edit(uri, text, version)

    def _heard_of(self, uris: Iterable[str]) -> None:
        if self._serving:
            self._serving.heard_of(uris)

    def _listen(self) -> None:
        on = self._server.feature

        @on(types.INITIALIZE)
        def initialize(params: types.InitializeParams) -> None:
            uris = [folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""]
            self._folders = list(filter(None, map(file_of, uris)))

        @on(types.INITIALIZED)
        def initialized(_: types.InitializedParams) -> None:
            self._start(self._root or next(filter(None, map(marked_root, self._folders)), None))

        @on(types.TEXT_DOCUMENT_DID_OPEN)
        def opened(params: types.DidOpenTextDocumentParams) -> None:
            self._edit(params.text_document.uri, params.text_document.text, params.text_document.version)

        @on(types.TEXT_DOCUMENT_DID_CHANGE)
        def changed(params: types.DidChangeTextDocumentParams) -> None:
            for change in params.content_changes[-1:]:
                self._edit(params.text_document.uri, change.text, params.text_document.version)

        @on(types.TEXT_DOCUMENT_DID_CLOSE)
        def closed(params: types.DidCloseTextDocumentParams) -> None:
            self._edit(params.text_document.uri, None)

        @on(types.TEXT_DOCUMENT_DID_SAVE)
        def saved(params: types.DidSaveTextDocumentParams) -> None:
            self._heard_of([params.text_document.uri])

        @on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
        def watched(params: types.DidChangeWatchedFilesParams) -> None:
            self._heard_of(change.uri for change in params.changes)

        @on(types.WORKSPACE_DID_RENAME_FILES, EVERY_FILE)
        def renamed(params: types.RenameFilesParams) -> None:
            self._heard_of(uri for file in params.files for uri in (file.old_uri, file.new_uri))

        @on(types.SHUTDOWN)
        def shut_down(_: None) -> None:
            self._was_shut_down = True

        @on(types.EXIT)
        def leave(_: None) -> None:
            self._status = int(not self._was_shut_down)

    def run(self, output: BinaryIO) -> int:
        # pygls logs a traceback for each refusal, which the editor is told of in any case.
        logging.getLogger("pygls.protocol").setLevel(logging.CRITICAL)
        self._server.start_io(sys.stdin.buffer, output)
        if self._serving:
            self._serving.stop()
        return self._status
