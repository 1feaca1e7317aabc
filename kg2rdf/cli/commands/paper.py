"""`kg2rdf paper`: the reading order of a book or a long paper."""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.cli import console
from kg2rdf.cli.options import Command, JsonOption, argument, flag, new_app, option, with_options

app = new_app(
    """Find, draw and fix the reading order of a book or a long paper.

    FOLDER holds a TypeScript folio, a Lean blueprint or a Markdown book.

    \b
    Examples:
      kg2rdf paper analyze book --proposals
      kg2rdf paper apply book P1 --dry-run
      kg2rdf paper draw blueprint/src --output figures
    """
)

Folder = Annotated[Path, argument("FOLDER", "The folder that holds the paper.")]


@dataclass
class _SharedOptions:
    """Those that several subcommands take. They are named as the library's keywords are."""

    formal: Annotated[
        Path | None, option("FILE", "Lean's edges. Default: the nearest docs/audits/lean-atlas-deps.json.")
    ] = None
    status: Annotated[Path | None, option("FILE", "A proof-objects.json with each block's status.")] = None
    thresholds: Annotated[
        list[str] | None,
        option("NAME=NUMBER", "A threshold, such as max_section_blocks=24. Repeatable.", "--set"),
    ] = None
    root: Annotated[Path | None, option("VAULT", "Take FOLDER and kg2rdf.toml from here.")] = None
    engine: Annotated[str | None, option("NAME", "fast (default) or reference.")] = None
    cache_dir: Annotated[Path | None, option("DIR", "Where caches are kept.")] = None


def _keywords(**options: Any) -> dict[str, Any]:
    if "thresholds" in options:
        pairs = (setting.partition("=") for setting in options["thresholds"] or ())
        options["thresholds"] = {name.strip(): value for name, _, value in pairs}
    return options


def _subcommand(*shared: str) -> Callable[[Command], object]:
    """Add a subcommand that takes these shared options after its own."""
    return lambda command: app.command()(with_options(command, "options", _SharedOptions, shared, _keywords))


@_subcommand("formal", "status", "thresholds", "root", "engine", "cache_dir")
def analyze(
    options: dict[str, Any],
    folder: Folder,
    chapter: Annotated[str | None, option("C", "One chapter, by name, title or number.")] = None,
    proposals: Annotated[bool, flag("--proposals", "Also propose edits, with their effect.")] = False,
    md: Annotated[bool, flag("--md", "Print the report as Markdown.")] = False,
    strict: Annotated[
        bool, flag("--strict", "Exit 1 on a forward reference or a fault in the sources.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Report forward references, coupling and the sizes of sections.

    \b
    Examples:
      kg2rdf paper analyze book
      kg2rdf paper analyze book --chapter groups --proposals
      kg2rdf paper analyze book --set max_section_blocks=24 --md > report.md
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_report, paper_results

    if md and as_json:
        raise Kg2rdfError("Give --md or --json, not both.")
    result = paper.analyze(folder, chapter=chapter, proposals=proposals, **options)
    if as_json:  # the other two forms list the problems themselves
        paper_results.warn_of(result.problems)
        console.emit_json(result.to_json())
    elif md:
        console.document(paper_report.as_markdown(result, proposals))
    else:
        paper_report.show(result, proposals, Path(options["root"] or "", folder))
    raise typer.Exit(int(strict and bool(result.problems or result.summary.forward_references)))


@_subcommand("thresholds", "root", "cache_dir")
def apply(
    options: dict[str, Any],
    folder: Folder,
    ids: Annotated[list[str] | None, argument("[P1 ...]", "Ids from `analyze --proposals`.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Print a diff and write nothing.")] = False,
    titles: Annotated[tuple[str, str] | None, option("FIRST SECOND", "Name the halves of one split.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Carry out proposals. With no id, on a terminal, choose from a menu.

    For LaTeX it prints the edit and writes nothing.

    \b
    Examples:
      kg2rdf paper apply book
      kg2rdf paper apply book P3 P5 --dry-run
      kg2rdf paper apply book P1 --titles "Cosets" "Quotients"
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_menu, paper_results

    if titles and len(ids or ()) != 1:
        raise Kg2rdfError("--titles names the halves of one split, so give that one id.")
    if not ids:
        if as_json or not (sys.stdin and sys.stdin.isatty()):
            raise Kg2rdfError(
                "Name a proposal, such as P1: `kg2rdf paper analyze FOLDER --proposals` lists them. "
                "The menu needs a terminal."
            )
        paper_menu.run(folder, dry_run, options)
        return
    named = {ids[0]: titles} if titles else None
    result = paper.apply(folder, ids, dry_run=dry_run, titles=named, **options)
    paper_results.report(result, as_json, paper_results.show_applied)


@_subcommand("thresholds", "root", "engine")
def check(
    options: dict[str, Any],
    folder: Folder,
    since: Annotated[str | None, option("REV", "The Git revision to compare with. Default: HEAD.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Hold new and changed blocks to the placement rules. Exit 1 on a breach.

    \b
    Examples:
      kg2rdf paper check book
      kg2rdf paper check book --since origin/main
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_results

    result = paper.check(folder, since=since, **options)
    paper_results.report(result, as_json, paper_results.show_placement)
    raise typer.Exit(int(not result.ok))


@_subcommand("formal", "root", "engine")
def impact(
    options: dict[str, Any],
    folder: Folder,
    label: Annotated[str, argument("LABEL", "The block's label.")],
    kind: Annotated[str | None, option("editorial|formal", "Follow only this relation.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List all that depends on a block, and by which relation.

    \b
    Examples:
      kg2rdf paper impact book def:group
      kg2rdf paper impact book def:group --kind formal --formal deps.json
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_results

    result = paper.impact(folder, label, kind=kind, **options)
    no_edges = "The paper has no formal edges. Give --formal FILE, and each block its Lean name."
    notice = no_edges if kind == "formal" and not result.formal_edges else None
    paper_results.report(result, as_json, paper_results.show_impact, notice)


@_subcommand("status", "formal", "thresholds", "root", "engine")
def draw(
    options: dict[str, Any],
    folder: Folder,
    output: Annotated[Path, option("DIR", "The folder for the drawings.")],
    only_check: Annotated[bool, flag("--check", "Write nothing; exit 1 if a drawing is stale.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Draw the structure, a heat map of the blocks, and each chapter, as SVG and DOT.

    \b
    Examples:
      kg2rdf paper draw book --output figures --status proof-objects.json
      kg2rdf paper draw book --output figures --status proof-objects.json --check
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_results
    from kg2rdf.paper.drawing import INSTALL_GRAPHVIZ

    result = paper.draw(folder, output, check=only_check, **options)
    show = functools.partial(paper_results.show_drawings, output=output, only_check=only_check)
    paper_results.report(result, as_json, show, None if result.graphviz or only_check else INSTALL_GRAPHVIZ)
    raise typer.Exit(int(only_check and bool(result.stale)))
