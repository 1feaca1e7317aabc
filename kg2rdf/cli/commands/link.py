"""`kg2rdf link`."""

from typing import Annotated

import typer

from kg2rdf.cli.edit_report import DryRunOption, report
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def link(
    options: VaultOptions,
    source: Annotated[str, typer.Argument(metavar="NOTE", help="The note that gets the edge.")],
    edge: Annotated[str, typer.Argument(metavar="EDGE", help="An edge type of the ontology.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The note that it leads to.")],
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A remark on the edge.")] = None,
    evidence: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A [[link]], URL or text. Repeatable.")
    ] = None,
    confidence: Annotated[str | None, typer.Option(metavar="LEVEL", help="high, medium or low.")] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add one typed edge to a note, with its entry in related.

    \b
    Examples:
      kg2rdf link "Ada Lovelace" worked_at "Royal Society" --confidence high
      kg2rdf link claim:a different_from claim:b --note "They measure different things"
    """
    from kg2rdf import editing

    result = editing.link(
        options.open(),
        source,
        edge,
        target,
        note=note,
        evidence=evidence or (),
        confidence=confidence,
        dry_run=dry_run,
    )
    report(result, as_json, dry_run)
