"""The commands that edit notes: `fix`, `link`, `deprecate`, `rename` and `render`."""

import os
from pathlib import Path
from typing import Annotated, Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import ends_as_folder
from kg2rdf.cli.edit_report import report
from kg2rdf.cli.options import (
    JsonOption,
    VaultOptions,
    argument,
    flag,
    option,
    with_vault_options,
)

DryRunOption = Annotated[bool, flag("--dry-run", "Print a unified diff and write nothing.")]
CheckOption = Annotated[bool, flag("--check", "Write nothing. Exit 1 if a note would change.")]
EditedPaths = Annotated[list[Path] | None, argument("[PATH]...", "Edit only these.")]


def _renaming(metavar: str, help: str) -> Any:
    """It is parsed as repeatable, or else a second use would drop the first in silence."""
    return option(metavar, help, click_type=(str,) * len(metavar.split()))


def _once(name: str, uses: list[str] | None) -> Any:
    if uses and uses[1:]:
        raise Kg2rdfError(f"{name} can be given once. Run the command again for each further name.")
    return uses[0] if uses else None


@with_vault_options
def fix(
    options: VaultOptions,
    paths: EditedPaths = None,
    migrate: Annotated[bool, flag("--migrate", "Also give plain notes a type and an id.")] = False,
    type: Annotated[str | None, option("TYPE", "With --migrate: the type of a note that shows none.")] = None,
    collapse_chains: Annotated[
        bool, flag("--collapse-chains", "Point each deprecated note at its last successor.")
    ] = False,
    rename_edge: Annotated[
        tuple[str, str] | None, option("OLD NEW", "Change an edge type everywhere.")
    ] = None,
    rename_field: Annotated[list[str] | None, _renaming("OLD NEW", "Change a field's key.")] = None,
    rename_tag: Annotated[list[str] | None, _renaming("OLD NEW", "Change a tag, and those under it.")] = None,
    rename_value: Annotated[
        list[str] | None, _renaming("KEY OLD NEW", "Change one value of a field.")
    ] = None,
    check: CheckOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Repair what can be repaired safely, changing nothing else.

    Shorthand edges become objects, edge types get their canonical names, related gains missing
    targets, kg/<type> joins the tags, unquoted links are quoted, and a key such as Status gets
    the spelling that the ontology declares.

    \b
    Examples:
      kg2rdf fix --dry-run
      kg2rdf fix people/ --migrate --type person
      kg2rdf fix --rename-edge employed_at worked_at
      kg2rdf fix --rename-field autor author
      kg2rdf fix --rename-value status raeding reading
    """
    from kg2rdf import editing

    result = editing.fix(
        options.open(paths),
        options.paths(paths),
        migrate=migrate,
        type=type,
        collapse_chains=collapse_chains,
        rename_edge=rename_edge,
        rename_field=_once("--rename-field", rename_field),
        rename_tag=_once("--rename-tag", rename_tag),
        rename_value=_once("--rename-value", rename_value),
        dry_run=dry_run or check,
    )
    report(result, as_json, dry_run, bool(result.changed) if check else None)


@with_vault_options
def link(
    options: VaultOptions,
    source: Annotated[str, argument("NOTE", "The note that gets the edge.")],
    edge: Annotated[str, argument("EDGE", "An edge type of the ontology.")],
    target: Annotated[str, argument("TARGET", "The note that it leads to.")],
    note: Annotated[str | None, option("TEXT", "A remark on the edge.")] = None,
    evidence: Annotated[list[str] | None, option("TEXT", "A [[link]], URL or text. Repeatable.")] = None,
    confidence: Annotated[str | None, option("LEVEL", "high, medium or low.")] = None,
    as_field: Annotated[
        bool | None,
        flag(
            "--as-field/--no-as-field",
            "Write a plain property. Default: for a declared link field, or with link_as_field.",
        ),
    ] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add one typed edge to a note, with its entry in related, or as a plain property.

    \b
    Examples:
      kg2rdf link "Ada Lovelace" worked_at "Royal Society" --confidence high
      kg2rdf link claim:a different_from claim:b --note "They measure different things"
      kg2rdf link Dune author "Frank Herbert" --as-field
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
        as_field=as_field,
        dry_run=dry_run,
    )
    report(result, as_json, dry_run)


@with_vault_options
def deprecate(
    options: VaultOptions,
    old: Annotated[str, argument("NOTE", "The note that is replaced.")],
    by: Annotated[str, option("NOTE", "The note that replaces it.")],
    date: Annotated[str | None, option("YYYY-MM-DD", "When. Default: today.")] = None,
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


def _as_from_root(given: str, root: Path) -> str:
    """What is typed in a subfolder may be a path from there, as the shell completes one."""
    if Path.cwd() == root or not Path.cwd().is_relative_to(root) or not given:
        return given
    here, there = (
        next((path for end in ("", ".md") if os.path.lexists(path := folder / (given + end))), None)
        for folder in (Path.cwd(), root)
    )
    is_explicit = given.partition("/")[0] in (".", "..")
    if here and there and here != there and not is_explicit:
        raise Kg2rdfError(
            f'"{given}" is both in this folder and at the root. '
            f"Write ./{given} or {os.path.relpath(root)}/{given}."
        )
    if is_explicit or (here and "/" in given and not os.path.isabs(given)):
        return f"./{Path(os.path.relpath(given, root)).as_posix()}" + "/" * ends_as_folder(given)
    return given


@with_vault_options
def rename(
    options: VaultOptions,
    note: Annotated[str, argument("OLD", "A note, by any of its names, another file, or a folder/.")],
    new_path: Annotated[str, argument("NEW_PATH", "Its new path, or a folder/.")],
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Move a note, an attachment or a folder, and mend every reference.

    \b
    Examples:
      kg2rdf rename Ada "people/Ada Lovelace.md"
      kg2rdf rename person:ada archive/ --dry-run
      kg2rdf rename IMG_0412.jpg pictures/kiln.jpg
      kg2rdf rename Clippings/ Sources/Web
    """
    from kg2rdf import editing

    # A string and not a Path, which would drop the slash that marks a folder.
    place = new_path if options.root or not new_path else os.path.join(os.getcwd(), new_path)
    vault = options.open()
    old = note if options.root else _as_from_root(note, vault.root)
    report(editing.rename(vault, old, place, dry_run=dry_run), as_json, dry_run)


@with_vault_options
def render(
    options: VaultOptions,
    paths: EditedPaths = None,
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
