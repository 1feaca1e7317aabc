"""`kg2rdf deprecate`."""

from typing import Annotated

import typer

from kg2rdf.cli.edit_report import DryRunOption, report
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def deprecate(
    options: VaultOptions,
    old: Annotated[str, typer.Argument(metavar="NOTE", help="The note that is replaced.")],
    by: Annotated[str, typer.Option("--by", metavar="NOTE", help="The note that replaces it.")],
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When. Default: today.")] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Mark a note as replaced by another. It is kept, not deleted.

    \b
    Examples:
      kg2rdf deprecate "First estimate" --by "Second estimate"
      kg2rdf deprecate claim:old --by claim:new --date 2026-03-01 --dry-run
    """
    from kg2rdf import editing

    report(editing.deprecate(options.open(), old, by=by, date=date, dry_run=dry_run), as_json, dry_run)
