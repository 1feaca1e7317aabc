"""The command `import`."""

import contextlib
import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.files import made_if_used
from kg2rdf.base.settings import find_root
from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, option, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.importing import ImportResult


def _show_import(result: "ImportResult", into: Path) -> None:
    from kg2rdf.importing.foreign import NO_TYPE

    for title, header, rows in (
        ("Mapped", ("term", "becomes", "statements"), result.mapped),
        ("Not imported", ("term", "because", "statements"), result.unmapped),
    ):
        if rows:
            console.say(f"{title}:")
            console.table(header, rows, "  ")
            console.say()
    if any(row.reason == NO_TYPE for row in result.unmapped):
        console.say("To import resources without a node type, give --type, or name their class under")
        console.say("`equivalent` in the ontology.\n")
    for word, notes in (("skipped", result.skipped), ("not written", result.failed)):
        for note in notes:
            console.say(f"{note.path}: {word}{f' {note.id}' if note.id else ''}. {note.reason}")
    if result.derived:
        console.say(f"Left out {count(result.derived, 'statement')} of inferences, vocabulary and shapes.")
    if result.configured:
        verb = "Would set up" if result.dry_run else "Set up"
        console.say(f"{verb} what the notes' keys mean in {' and '.join(result.configured)}.")
    summary = (
        f"{'Would write' if result.dry_run else 'Wrote'} {count(len(result.created), 'note')} in {into}."
    )
    summary += f" Skipped {len(result.skipped):,} that the vault has." if result.skipped else ""
    console.say(summary + (f" {len(result.failed):,} could not be written." if result.failed else ""))


@with_vault_options
def import_(
    options: VaultOptions,
    file: Annotated[Path, argument("FILE", "The RDF to import.")],
    into: Annotated[Path, option("FOLDER", "Where the notes go.")],
    format: Annotated[
        str | None, option("NAME", "turtle, jsonld, nt, nq, trig or rdfxml. Default: as it looks.")
    ] = None,
    language: Annotated[str, option("TAG", "The language of titles and texts.")] = "en",
    type: Annotated[
        str | None, option("TYPE", "The node type for labelled resources that have none.")
    ] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Print a diff and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Turn an RDF file into notes. Nothing is overwritten, and nothing is fetched.

    \b
    Examples:
      kg2rdf import thesaurus.ttl --into subjects --dry-run
      kg2rdf import thesaurus.rdf --into subjects --language fr
      kg2rdf import export.jsonld --root ~/notes --into from-ada
    """
    from kg2rdf.importing import import_rdf

    (folder,) = options.paths([into])
    with contextlib.ExitStack() as stack:
        if not options.root and not folder.is_relative_to(find_root(folder)):
            options = dataclasses.replace(options, root=folder)
        if options.root and os.path.abspath(options.root / folder) == os.path.abspath(options.root):
            stack.enter_context(made_if_used(options.root))
        vault = options.open([folder])
        result = import_rdf(
            vault, file, into=folder, format=format, language=language, type=type, dry_run=dry_run
        )
    if as_json:
        console.emit_json(result.to_json())
    else:
        if dry_run:
            console.say_lines(result.diff)
            console.say()
        _show_import(result, into)
    raise typer.Exit(int(bool(result.failed) or not (result.created or result.skipped)))
