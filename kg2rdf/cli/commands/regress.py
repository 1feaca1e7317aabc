"""`kg2rdf regress`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options
from kg2rdf.cli.search_options import DbOption, SemanticOption

app = new_app()


@app.command()
@with_vault_options
def regress(
    options: VaultOptions,
    cases: Annotated[Path, typer.Argument(metavar="CASES.yaml", help="Queries, and the note for each.")],
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep this run, to compare with.")] = None,
    compare: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A saved run. A guard may not be widened unexplained.")
    ] = None,
    semantic: SemanticOption = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that queries still find their notes. Exit 1 if a target or a guard does not.

    \b
    The file:
      cases:
        - {query: forgetting curve, path: notes/memory.md, top: 3, kind: guard}

    \b
    Examples:
      kg2rdf regress cases.yaml --save before.json
      kg2rdf regress cases.yaml --compare before.json
    """
    from kg2rdf import search
    from kg2rdf.cli.search_text import show_regression

    report = search.regress(
        options.open([cases]), cases, save=save, compare=compare, semantic=semantic, db=db
    )
    if as_json:
        console.emit_json(report.to_json())
    else:
        show_regression(report, cases)
    raise typer.Exit(int(not report.passed))
