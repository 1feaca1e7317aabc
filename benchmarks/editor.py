"""Types into a note over the language server protocol, and times the answers. It works with any server."""

import json
import os
import queue
import subprocess
import threading
import time

PAUSE = 0.15
"""Between two keystrokes, as a quick typist leaves."""


class Editor:
    """The least of a client, so that the times are the server's. Waiting past `patience` raises queue.Empty."""

    def __init__(self, command, vault, patience):
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=vault)
        self.vault, self.patience = vault, patience
        self.messages, self.sent = queue.SimpleQueue(), 0
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        length = 0
        for line in self.server.stdout:
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                self.messages.put(json.loads(self.server.stdout.read(length)))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _wait_for(self, test):
        while not test(message := self.messages.get(timeout=self.patience)):
            if "id" in message and "method" in message:
                self._send(id=message["id"], result=None)
        return message

    def ask(self, method, **params):
        self.sent += 1
        self._send(id=self.sent, method=method, params=params)
        return self._wait_for(lambda message: message.get("id") == self.sent and "method" not in message)[
            "result"
        ]

    def open(self, note):
        folders = [{"uri": self.vault.as_uri(), "name": "vault"}]
        self.ask(
            "initialize",
            processId=os.getpid(),
            rootUri=self.vault.as_uri(),
            workspaceFolders=folders,
            capabilities={},
        )
        self._send(method="initialized", params={})
        self.uri = note.as_uri()
        document = {"uri": self.uri, "languageId": "markdown", "version": 0, "text": note.read_text()}
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def type(self, text):
        self.sent += 1
        params = {"textDocument": {"uri": self.uri, "version": self.sent}, "contentChanges": [{"text": text}]}
        self._send(method="textDocument/didChange", params=params)

    def until_reported(self, text, word):
        """The seconds from sending `text` to a finding in the note that has `word` in its message."""

        def reports(message):
            if (
                message.get("method") != "textDocument/publishDiagnostics"
                or message["params"]["uri"] != self.uri
            ):
                return False
            return any(word in found["message"] for found in message["params"]["diagnostics"])

        time.sleep(PAUSE)
        start = time.perf_counter()
        self.type(text)
        self._wait_for(reports)
        return time.perf_counter() - start

    def until_completed(self, before, after):
        """The seconds from sending the text to the completions between its two parts, of which there must be some."""
        position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        time.sleep(PAUSE)
        start = time.perf_counter()
        self.type(before + after)
        found = self.ask("textDocument/completion", textDocument={"uri": self.uri}, position=position)
        assert found["items"] if isinstance(found, dict) else found, "the server offered nothing"
        return time.perf_counter() - start

    def close(self):
        self.server.kill()
        self.server.wait()
