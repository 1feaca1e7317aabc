"""An editor for the tests: pygls's client on the real command, with buffers that it edits as an editor would."""

import asyncio
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from tests.support import COMMAND

pytest.importorskip("pygls")
from lsprotocol import converters, types
from pygls.lsp.client import LanguageClient

CURSOR = "‸"
_PATIENCE = 120
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_CONVERTER = converters.get_converter()
ABLE = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]},
        "fileOperations": {"willRename": True, "didRename": True},
    },
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "rename": {"prepareSupport": True},
        "codeAction": {"disabledSupport": True},
    },
    "window": {"workDoneProgress": True},
}


def offset_of(text, position, encoding="utf-16"):
    """By the protocol's own words, and by none of the server's code."""
    codec, size = _CODECS[encoding]
    parts = re.split(r"(\r\n|\r|\n)", text)
    line = parts[position.line * 2].encode(codec)
    assert position.character * size <= len(line)
    return len("".join(parts[: position.line * 2])) + len(line[: position.character * size].decode(codec))


def position_of(text, offset, encoding="utf-16"):
    codec, size = _CODECS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)


def edited(text, edits, encoding="utf-16"):
    spans = [[offset_of(text, at, encoding) for at in (edit.range.start, edit.range.end)] for edit in edits]
    parts, done = [], 0
    for (start, end), edit in sorted(zip(spans, edits, strict=True), key=lambda pair: pair[0][0]):
        assert done <= start <= end
        parts += [text[done:start], edit.new_text]
        done = end
    return "".join([*parts, text[done:]])


class Editor:
    def __init__(self, root, *options, able=ABLE, encoding="utf-16", folder=True):
        self.root, self.encoding = Path(root), encoding
        self.buffers, self.versions, self.diagnostics = {}, {}, {}
        self.published, self.shown, self.logged = [], [], []
        self._loop, self.client = asyncio.new_event_loop(), LanguageClient("tests", "1")
        on = self.client.feature
        on(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._take(params))
        on(types.WINDOW_SHOW_MESSAGE)(lambda params: self.shown.append(params.message))
        on(types.WINDOW_LOG_MESSAGE)(lambda params: self.logged.append(params.message))
        on(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)
        on(types.PROGRESS)(lambda params: None)
        self._run(self.client.start_io(*COMMAND, "lsp", *map(str, options)))
        able = able | ({} if encoding == "utf-16" else {"general": {"positionEncodings": [encoding]}})
        root_uri = self.root.as_uri() if folder else None
        self.capabilities = self.ask("initialize", capabilities=able, rootUri=root_uri).capabilities
        self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        process = self.client._server
        try:
            self._run(self.client.shutdown_async(None))
            self.client.exit(None)
            errors = self._run(process.stderr.read())
            assert (self._run(process.wait()), errors) == (0, b""), (process.returncode, errors.decode())
        finally:
            if process.returncode is None:
                process.kill()
            self._run(self.client.stop())
            self._loop.close()

    def _run(self, waiting):
        return self._loop.run_until_complete(asyncio.wait_for(waiting, _PATIENCE))

    def _take(self, params):
        self.published.append(params)
        self.diagnostics[self.path(params.uri)] = list(params.diagnostics)

    def uri(self, path):
        return path if "://" in path or path.startswith("untitled:") else (self.root / path).as_uri()

    def path(self, uri):
        file = Path(unquote(urlsplit(uri).path))
        return file.relative_to(self.root).as_posix() if file.is_relative_to(self.root) else str(file)

    def _params(self, method, values):
        values = {
            k: _CONVERTER.unstructure(v) if k in ("range", "position") else v for k, v in values.items()
        }
        return _CONVERTER.structure(values, types.METHOD_TO_TYPES[method][2])

    def tell(self, method, **values):
        self.client.protocol.notify(method, self._params(method, values))

    def ask(self, method, **values):
        async def asked():
            return await self.client.protocol.send_request_async(method, self._params(method, values))

        return self._run(asked())

    def text(self, path):
        return (
            self.buffers[path]
            if path in self.buffers
            else (self.root / path).read_bytes().decode("utf-8-sig")
        )

    def type(self, path, text):
        """Opens the file if need be. Gives the position of the CURSOR, if the text has one."""
        before, _, after = text.partition(CURSOR)
        self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": self.uri(path), "version": self.versions[path]}
        if path in self.buffers:
            self.tell(
                "textDocument/didChange", textDocument=document, contentChanges=[{"text": before + after}]
            )
        else:
            self.tell(
                "textDocument/didOpen",
                textDocument=document | {"languageId": "markdown", "text": before + after},
            )
        self.buffers[path] = before + after
        return position_of(before, len(before), self.encoding)

    def close(self, *paths):
        for path in paths or list(self.buffers):
            del self.buffers[path]
            self.tell("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def at(self, method, path, text, **more):
        position = self.type(path, text)
        return self.ask(
            f"textDocument/{method}", textDocument={"uri": self.uri(path)}, position=position, **more
        )

    def actions(self, path, lines=(0, 10_000), **context):
        span = types.Range(types.Position(lines[0], 0), types.Position(lines[1], 0))
        document = {"uri": self.uri(path)}
        return self.ask(
            "textDocument/codeAction",
            textDocument=document,
            range=span,
            context={"diagnostics": [], **context},
        )

    def settle(self):
        """The server sends the findings for all that it has heard before it answers a request for actions."""
        self.actions("-")

    def wait_until(self, holds):
        async def waiting():
            while not holds():
                await asyncio.sleep(0.02)

        self._run(waiting())

    def under(self, path, span):
        text = self.text(path)
        return text[offset_of(text, span.start, self.encoding) : offset_of(text, span.end, self.encoding)]

    def marks(self, path):
        """Each diagnostic's code, with the text that it underlines."""
        self.settle()
        return [(one.code, self.under(path, one.range)) for one in self.diagnostics.get(path, [])]

    def codes(self, path):
        return [one.code for one in self.diagnostics.get(path, [])]

    def after(self, edit):
        """The texts that a workspace edit leaves, by path, and its moves."""
        texts, moves, changes = {}, [], list((edit.changes or {}).items())
        for change in edit.document_changes or ():
            if isinstance(change, types.RenameFile):
                moves.append((self.path(change.old_uri), self.path(change.new_uri)))
            else:
                path = self.path(change.text_document.uri)
                assert not moves
                assert change.text_document.version == (self.versions[path] if path in self.buffers else None)
                changes.append((change.text_document.uri, change.edits))
        for uri, edits in changes:
            texts[self.path(uri)] = edited(self.text(self.path(uri)), edits, self.encoding)
        return texts, moves

    def offers(self, text, path="new.md"):
        """Each label, in the server's order, with the text that choosing it leaves."""
        items = sorted(self.at("completion", path, text).items, key=lambda item: item.sort_text)
        return {item.label: edited(self.buffers[path], [item.text_edit], self.encoding) for item in items}
