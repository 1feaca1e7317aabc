"""The language server that gives editors a vault. It needs the extra `kg2rdf[lsp]`."""

import importlib.util
import io
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.vault import Vault

__all__: list[str] = []


class _Output(io.BufferedWriter):
    """pygls goes on after a failed write, though nobody hears it. The server has nothing to save, so it ends."""

    def close(self) -> None:
        """It stays open, since findings may be on their way when the editor says to exit."""

    def write(self, data: Any) -> int:
        try:
            written = super().write(data)
            self.flush()
        except OSError as error:
            os._exit(141 if isinstance(error, ConnectionError) else 2)
        return written


def serve(open_vault: Callable[[Path], Vault], root: Path | None, links: bool) -> int:
    """Answer an editor on stdin and stdout until it leaves, and give the exit status."""
    if importlib.util.find_spec("pygls") is None:
        raise Kg2rdfError('This needs pygls. Install it with: pip install "kg2rdf[lsp]"')
    if root and not os.path.isdir(root := root.expanduser()):
        raise Kg2rdfError("There is no such folder. Give the one that holds the notes.", root)
    if sys.stdin.isatty():
        progress.notice("This command is for an editor to start, and waits for its messages. Ctrl-D ends it.")
    from kg2rdf.lsp.server import Server

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # pygls would wait for one more line of input
    protocol = _Output(io.FileIO(os.dup(1), "wb"))
    os.dup2(2, 1)  # whatever else is printed must not pass for a message
    return Server(open_vault, root, links).run(protocol)
