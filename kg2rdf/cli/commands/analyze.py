"""`kg2rdf analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def analyze(
    options: VaultOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Report only on these.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 when there is a conflict.")] = False,
    as_json: JsonOption = False,
    cause_threshold: Annotated[
        float | None, typer.Option(metavar="SHARE", help="How alike two causes must be. Default: 0.25.")
    ] = None,
    effect_threshold: Annotated[
        float | None, typer.Option(metavar="SHARE", help="How alike two effects must be. Default: 0.20.")
    ] = None,
) -> None:
    """Summarise the typed graph, and list the conflicts that a person must settle.

    \b
    Examples:
      kg2rdf analyze --root ~/notes
      kg2rdf analyze claims/ --strict
      kg2rdf analyze --json --cause-threshold 0.4
    """
    from kg2rdf import analysis
    from kg2rdf.cli.analyze_text import show_analysis

    found = analysis.analyze(
        options.open(paths),
        options.paths(paths),
        cause_threshold=cause_threshold,
        effect_threshold=effect_threshold,
    )
    if as_json:
        console.emit_json(found.to_json())
    else:
        show_analysis(found)
    raise typer.Exit(int(strict and bool(found.conflicts)))
