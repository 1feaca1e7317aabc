"""`kg2rdf serve`."""

import contextlib
import sys
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def serve(
    options: VaultOptions,
    port: Annotated[
        int | None, typer.Option(metavar="N", help="Default: 7337. With 0, any free port.")
    ] = None,
    open_: Annotated[bool, typer.Option("--open", help="Open the explorer in a browser.")] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Ask every client for this. Safer in KG2RDF_SERVE_TOKEN."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name for this server. Needs a token. Repeatable."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop a query after this long. Default: 30.")
    ] = None,
    memory_limit: Annotated[
        int | None, typer.Option(metavar="MB", help="Stop a query that takes more. Default: 1024.")
    ] = None,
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
        console.say(f"Explorer  {url}\nSPARQL    {url}sparql")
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
