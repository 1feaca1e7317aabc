"""The commands that set a vault up and check it: `init` and `doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import ONTOLOGY_NAME
from kg2rdf.cli import console
from kg2rdf.cli.commands.learning import show_learned
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, option, with_vault_options


def init(
    folder: Annotated[Path | None, argument("[VAULT]", "The same as --root.")] = None,
    root: Annotated[
        Path | None, option("VAULT", "The vault, made if need be. Default: the nearest one.")
    ] = None,
    ontology: Annotated[Path | None, option("FILE", "Use this ontology, and write no other.")] = None,
    base: Annotated[str | None, option("IRI", "The start of every note's IRI.")] = None,
    exclude: Annotated[list[str] | None, option("GLOB", "Leave these out. Repeatable.")] = None,
    learn: Annotated[bool, flag("--learn", "Draft the ontology from the notes.")] = False,
    dry_run: Annotated[bool, flag("--dry-run", "Print a diff and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write kg2rdf.toml and an ontology to edit. Nothing is overwritten.

    \b
    Examples:
      kg2rdf init
      kg2rdf init --learn
      kg2rdf init ~/notes --base https://example.org/notes/ --exclude templates
    """
    from kg2rdf import setup

    if folder and root:
        raise Kg2rdfError("Name the vault once: as the argument, or with --root.")
    result = setup.init(
        folder or root, ontology=ontology, base=base, exclude=exclude or (), dry_run=dry_run, learn=learn
    )
    if as_json:
        return console.emit_json(result.to_json())
    if dry_run:
        for line in result.advice:
            console.warn(line)
        return console.show_patch(result.diff)
    if result.learned and ONTOLOGY_NAME in result.created:
        show_learned(result.learned)
    for name in result.created:
        console.say(f"Wrote {result.root / name}")
    for name in result.kept:
        console.say(f"Kept {result.root / name}, which was there already")
    for line in result.advice:
        console.advise(line)
    console.say("Next: `kg2rdf validate` checks the notes, and `kg2rdf hook install` checks each commit.")


_STYLES = {"ok": "green", "failed": "red", "skipped": "dim"}


@with_vault_options
def doctor(options: VaultOptions, as_json: JsonOption = False) -> None:
    """Check the configuration, ontology, git hooks, cache and search index.

    Exit 1, with the remedy, if one of them is wrong.

    \b
    Example:
      kg2rdf doctor --root ~/notes
    """
    from kg2rdf.setup.checkup import examine

    checkup = examine(options.open)
    if as_json:
        console.emit_json(checkup.to_json())
    else:
        for check in checkup.checks:
            first, *rest = console.message_lines(check.message)
            console.say(
                f"{console.paint(f'{check.status:<8}', _STYLES[check.status])}{check.name:<15}{first}"
            )
            for line in filter(None, [*rest, check.remedy]):
                console.say(f"{'':<23}{line}")
    raise typer.Exit(int(not checkup.ok))
