"""`kg2rdf mcp`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def mcp(
    options: VaultOptions,
    allow_edits: Annotated[
        bool, typer.Option("--allow-edits", help="Also offer link, deprecate and fix, which change notes.")
    ] = False,
    paper: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the paper tools read. Default: the vault.")
    ] = None,
    query_seconds: Annotated[
        float, typer.Option(metavar="N", help="Stop a SPARQL query after this long.")
    ] = 30,
    query_megabytes: Annotated[
        int, typer.Option(metavar="N", help="Stop one that takes more memory.")
    ] = 1024,
) -> None:
    """Give an assistant the vault, as a Model Context Protocol server on stdin and stdout.

    An assistant starts this command itself. It needs the extra: pip install "kg2rdf[mcp]".

    \b
    Examples:
      kg2rdf mcp --root ~/notes
      kg2rdf mcp --root ~/notes --allow-edits
    """
    from kg2rdf import assistant

    vault = options.open()
    if sys.stdin.isatty():
        console.warn(
            "This command is for an assistant to start, and now waits for its messages. Ctrl-D ends it."
        )
    assistant.serve(
        vault,
        allow_edits=allow_edits,
        paper=options.root / paper if paper and options.root else paper,
        query_seconds=query_seconds,
        query_megabytes=query_megabytes,
    )
