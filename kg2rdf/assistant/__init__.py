"""The Model Context Protocol server that gives assistants a vault. It needs the extra `kg2rdf[mcp]`."""

import importlib.util
import os
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.vault import Vault

__all__ = ["serve"]


def serve(
    vault: Vault,
    *,
    allow_edits: bool = False,
    paper: str | os.PathLike[str] | None = None,
    query_seconds: float = 30,
    query_megabytes: int = 1024,
) -> None:
    """Answer an assistant on stdin and stdout until it closes them."""
    if importlib.util.find_spec("mcp") is None:
        raise Kg2rdfError('This needs the MCP SDK. Install it with: pip install "kg2rdf[mcp]"')
    if not (query_seconds > 0 and query_megabytes > 0):
        raise Kg2rdfError("A query's limits of time and memory must be above 0.")
    if paper is not None and not os.path.isdir(paper):
        raise Kg2rdfError("There is no such folder. Give the one that holds the paper.", paper)
    from kg2rdf.assistant.server import run
    from kg2rdf.session.sandbox.pool import Budget

    folder = vault.root if paper is None else Path(os.path.realpath(paper))
    run(vault, allow_edits, folder, Budget(query_seconds, query_megabytes))
