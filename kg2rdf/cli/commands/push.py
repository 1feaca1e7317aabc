"""`kg2rdf push`."""

from typing import Annotated

import typer

from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def push(
    options: VaultOptions,
    url: Annotated[str, typer.Argument(metavar="URL", help="The store's Graph Store Protocol address.")],
    graph: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="The graph to replace. Default: urn:kg2rdf:vault:FOLDER."),
    ] = None,
    query_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the store takes queries. Default: beside URL.")
    ] = None,
    update_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the store takes updates. Default: beside URL.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="How long to wait for a reply.")] = 300,
    as_json: JsonOption = False,
) -> None:
    """Publish the vault, with its inferences, as one graph of an RDF store.

    A failed push leaves the earlier graph whole, and a later push sends only what changed. Credentials come
    from KG2RDF_STORE_USER and KG2RDF_STORE_PASSWORD, or KG2RDF_STORE_TOKEN.

    \b
    Examples:
      kg2rdf push http://localhost:7878/store
      kg2rdf push http://localhost:8890/sparql-graph-crud-auth --graph https://example.org/notes
    """
    from kg2rdf import remote

    done = remote.push(
        options.open(), url, graph=graph, query_url=query_url, update_url=update_url, timeout=timeout
    )
    if as_json:
        return console.emit_json(done.to_json())
    console.say(f"<{done.graph}> at {done.url} holds {count(done.triples, 'triple')}.")
    sent = {
        "everything": f"Sent all of them: {done.reason}.",
        "changes": f"Sent the changes: {done.added:,} added, {done.removed:,} removed.",
        "nothing": "It was up to date.",
    }
    return console.say(sent[done.sent])
