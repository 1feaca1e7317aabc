"""`kg2rdf init`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, new_app

app = new_app()


@app.command()
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="[VAULT]", help="The same as --root.")] = None,
    root: Annotated[
        Path | None,
        typer.Option(metavar="VAULT", help="The vault, made if need be. Default: the nearest one."),
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this ontology, and write no other.")
    ] = None,
    base: Annotated[str | None, typer.Option(metavar="IRI", help="The start of every note's IRI.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave these out. Repeatable.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write kg2rdf.toml and an ontology to edit. Nothing is overwritten.

    \b
    Examples:
      kg2rdf init
      kg2rdf init ~/notes --base https://example.org/notes/ --exclude templates
    """
    from kg2rdf import setup

    if folder and root:
        raise Kg2rdfError("Name the vault once: as the argument, or with --root.")
    result = setup.init(folder or root, ontology=ontology, base=base, exclude=exclude or (), dry_run=dry_run)
    if as_json:
        return console.emit_json(result.to_json())
    if dry_run:
        return console.emit(result.diff)
    for name in result.created:
        console.say(f"Wrote {result.root / name}")
    for name in result.kept:
        console.say(f"Kept {result.root / name}, which was there already")
    console.say("Next: `kg2rdf validate` checks the notes, and `kg2rdf hook install` checks each commit.")
