"""`kg2rdf rename`."""

import os
from typing import Annotated

import typer

from kg2rdf.cli.edit_report import DryRunOption, report
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def rename(
    options: VaultOptions,
    note: Annotated[str, typer.Argument(metavar="NOTE", help="An id, path, file name, title or alias.")],
    new_path: Annotated[str, typer.Argument(metavar="NEW_PATH", help="Its new path, or a folder/.")],
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Move a note and rewrite every link to it.

    \b
    Examples:
      kg2rdf rename Ada "people/Ada Lovelace.md"
      kg2rdf rename person:ada archive/ --dry-run
    """
    from kg2rdf import editing

    # A string and not a Path, which would drop the slash that marks a folder.
    place = new_path if options.root or not new_path else os.path.join(os.getcwd(), new_path)
    report(editing.rename(options.open(), note, place, dry_run=dry_run), as_json, dry_run)
