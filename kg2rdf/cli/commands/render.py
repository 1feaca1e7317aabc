"""`kg2rdf render`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli.edit_report import CheckOption, DryRunOption, report
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def render(
    options: VaultOptions,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="Edit only these.")] = None,
    check: CheckOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Keep the answers to SPARQL blocks in the notes, as plain Markdown.

    Mark a block with the word render. ?this is the note that it stands in.

    \b
      ```sparql render
      SELECT ?whole { ?this rel:part_of ?whole }
      ```

    \b
    Examples:
      kg2rdf render
      kg2rdf render maps/ --check
    """
    from kg2rdf import editing

    result = editing.render(options.open(paths), options.paths(paths), dry_run=dry_run or check)
    report(result, as_json, dry_run, True if check and result.changed else None)
