"""`kg2rdf feedback`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options
from kg2rdf.cli.search_options import DbOption

app = new_app()


@app.command()
@with_vault_options
def feedback(
    options: VaultOptions,
    query: Annotated[str, typer.Option("--query", metavar="WORDS", help="What was searched for.")],
    path: Annotated[Path, typer.Option("--path", metavar="PATH", help="The result, as search printed it.")],
    event: Annotated[str, typer.Option(metavar="NAME", help="read, open, cite or edit.")] = "read",
    success: Annotated[bool, typer.Option("--success", help="It helped, and should rise.")] = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record what became of a search result, so that one that helped rises.

    \b
    Example:
      kg2rdf feedback --query 'first program' --event read --path 'writings/Note G.md' --success
    """
    from kg2rdf import search
    from kg2rdf.search.learning import LOG

    vault = options.open([path])
    # Search prints paths from the root, wherever it is run.
    here = options.paths([path])[0]
    given = here if here.is_absolute() and here.exists() and not (vault.root / path).exists() else path
    record = search.feedback(vault, query, given, event=event, success=success, db=db)
    if as_json:
        return console.emit_json(record.to_json())
    effect = "will rise for this query and those like it" if success else "rises only with --success"
    console.say(f"Recorded in {LOG}. {record.path} {effect}.")
