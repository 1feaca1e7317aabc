"""The commands that keep running and answer other programs: `serve`, `mcp` and `lsp`."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import LinksOption, VaultOptions, flag, option, with_vault_options


@with_vault_options
def serve(
    options: VaultOptions,
    port: Annotated[int | None, option("N", "Default: 7337. With 0, any free port.")] = None,
    open_: Annotated[bool, flag("--open", "Open the explorer in a browser.")] = False,
    host: Annotated[str, option("ADDRESS", "Where to listen. Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, option("TEXT", "Ask every client for this. Safer in KG2RDF_SERVE_TOKEN.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, option("NAME", "Another name for this server. Needs a token. Repeatable.")
    ] = None,
    time_limit: Annotated[
        float | None, option("SECONDS", "Stop a query after this long. Default: 30.")
    ] = None,
    memory_limit: Annotated[int | None, option("MB", "Stop a query that takes more. Default: 1024.")] = None,
) -> None:
    """Serve an explorer and a SPARQL endpoint that follow your edits.

    Nothing is written, and only this machine can connect unless you give --host.

    \b
    Examples:
      kg2rdf serve --root ~/notes --open
      curl http://127.0.0.1:7337/sparql --data-urlencode 'query=ASK { ?a rel:part_of ?b }'
    """
    from kg2rdf import server

    vault = options.open()

    def ready(url: str) -> None:
        console.say(f"Explorer  {url}")
        console.say(f"SPARQL    {url}sparql")
        sys.stdout.flush()
        console.warn(f"Serving {vault.root}. Ctrl-C stops.")
        if open_:
            import threading
            import webbrowser

            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        server.serve(
            vault,
            port=port,
            host=host,
            token=token,
            allow_hosts=allow_host or (),
            time_limit=time_limit,
            memory_limit=memory_limit,
            ready=ready,
        )


@with_vault_options
def mcp(
    options: VaultOptions,
    allow_edits: Annotated[
        bool, flag("--allow-edits", "Also offer link, deprecate and fix, which change notes.")
    ] = False,
    paper: Annotated[Path | None, option("FOLDER", "Where the paper tools read. Default: the vault.")] = None,
    query_seconds: Annotated[float, option("N", "Stop a SPARQL query after this long.")] = 30,
    query_megabytes: Annotated[int, option("N", "Stop one that takes more memory.")] = 1024,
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
    try:
        assistant.serve(
            vault,
            allow_edits=allow_edits,
            paper=options.root / paper if paper and options.root else paper,
            query_seconds=query_seconds,
            query_megabytes=query_megabytes,
        )
    except ExceptionGroup as group:  # the SDK writes from a task, to a copy of stdout of its own
        if isinstance(first := group.exceptions[0], OSError):
            raise first from None
        raise


@with_vault_options
def lsp(
    options: VaultOptions,
    links: LinksOption = False,
    stdio: Annotated[bool, flag("--stdio", "Changes nothing. Some editors always pass it.")] = False,
) -> None:
    """Give an editor findings, completion and navigation, as a language server on stdin and stdout.

    An editor starts this command itself. It needs the extra: pip install "kg2rdf[lsp]".

    \b
    Examples:
      kg2rdf lsp
      kg2rdf lsp --root ~/notes --links
    """
    from kg2rdf.lsp import serve

    status = serve(lambda root: dataclasses.replace(options, root=root).open(), options.root, links)
    raise typer.Exit(status)
