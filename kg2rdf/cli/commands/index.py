"""`kg2rdf index`."""

from typing import Annotated

import typer

from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options
from kg2rdf.cli.search_options import DbOption, SemanticOption

app = new_app()


@app.command()
@with_vault_options
def index(
    options: VaultOptions,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Start afresh. Feedback is kept.")] = False,
    semantic: SemanticOption = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the search index up to date ahead of time.

    \b
    Examples:
      kg2rdf index --root ~/notes
      kg2rdf index --semantic
      kg2rdf index --rebuild
    """
    from kg2rdf import search

    report = search.index(options.open(), rebuild=rebuild, semantic=semantic, db=db)
    if as_json:
        return console.emit_json(report.to_json())
    vectors = "" if report.vectors is None else f", with {count(report.vectors, 'vector')}"
    console.say(
        f"The index holds {count(report.notes, 'note')} in {count(report.chunks, 'chunk')}{vectors}: "
        f"{report.updated:,} new or changed, {report.removed:,} removed."
    )
