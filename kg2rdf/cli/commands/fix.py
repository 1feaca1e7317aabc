"""`kg2rdf fix`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.cli.edit_report import CheckOption, DryRunOption, report
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

app = new_app()


@app.command()
@with_vault_options
def fix(
    options: VaultOptions,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="Edit only these.")] = None,
    migrate: Annotated[
        bool, typer.Option("--migrate", help="Also give plain notes a type and an id.")
    ] = False,
    kind: Annotated[
        str | None,
        typer.Option("--type", metavar="TYPE", help="With --migrate: the type of a note that shows none."),
    ] = None,
    collapse_chains: Annotated[
        bool, typer.Option("--collapse-chains", help="Point each deprecated note at its last successor.")
    ] = False,
    rename_edge: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Change an edge type everywhere.")
    ] = None,
    check: CheckOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Repair what can be repaired safely, changing nothing else.

    Shorthand edges become objects, edge types get their canonical names, related gains missing
    targets, kg/<type> joins the tags, and unquoted links are quoted.

    \b
    Examples:
      kg2rdf fix --dry-run
      kg2rdf fix people/ --migrate --type person
      kg2rdf fix --rename-edge employed_at worked_at
    """
    from kg2rdf import editing

    result = editing.fix(
        options.open(paths),
        options.paths(paths),
        migrate=migrate,
        type=kind,
        collapse_chains=collapse_chains,
        rename_edge=rename_edge,
        dry_run=dry_run or check,
    )
    report(result, as_json, dry_run, bool(result.changed) if check else None)
