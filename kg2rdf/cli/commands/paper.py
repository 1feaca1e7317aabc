"""`kg2rdf paper`: the reading order of a book or a long paper."""

import functools
import sys
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, new_app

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

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds the paper.")]
Command = Callable[..., None]


def _option(kind: Any, flag: str, metavar: str, text: str) -> Any:
    return Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text)]


_SHARED = {
    "as_json": JsonOption,
    "formal": _option(
        Path, "--formal", "FILE", "Lean's edges. Default: the nearest docs/audits/lean-atlas-deps.json."
    ),
    "status": _option(Path, "--status", "FILE", "A proof-objects.json with each block's status."),
    "thresholds": _option(
        list[str], "--set", "NAME=NUMBER", "A threshold, such as max_section_blocks=24. Repeatable."
    ),
    "root": _option(Path, "--root", "VAULT", "Take FOLDER and kg2rdf.toml from here."),
    "engine": _option(str, "--engine", "NAME", "fast (default) or reference."),
    "cache_dir": _option(Path, "--cache-dir", "DIR", "Where caches are kept."),
}
"""The options that several subcommands take. All but the first are named as the library's keywords are."""


def _subcommand(*shared: str) -> Callable[[Command], Command]:
    """Add a subcommand that takes these shared options after its own. They reach it as keywords."""

    def add(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: Any) -> None:
            if "thresholds" in values:
                pairs = (setting.partition("=") for setting in values["thresholds"] or ())
                values["thresholds"] = {name.strip(): value for name, _, value in pairs}
            command(**values)

        parameters = [p for p in signature(command).parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        for name in shared:
            default = False if name == "as_json" else None
            parameters.append(
                Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=_SHARED[name])
            )
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {item.name: item.annotation for item in parameters}
        return app.command()(run)

    return add


@_subcommand("as_json", "formal", "status", "thresholds", "root", "engine", "cache_dir")
def analyze(
    folder: Folder,
    chapter: Annotated[
        str | None, typer.Option("--chapter", metavar="C", help="One chapter, by name, title or number.")
    ] = None,
    proposals: Annotated[
        bool, typer.Option("--proposals", help="Also propose edits, with their effect.")
    ] = False,
    md: Annotated[bool, typer.Option("--md", help="Print the report as Markdown.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on a forward reference or a fault in the sources.")
    ] = False,
    *,
    as_json: bool,
    **options: Any,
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
        console.emit(paper_report.as_markdown(result, proposals))
    else:
        paper_report.show(result, proposals, Path(options["root"] or "", folder))
    raise typer.Exit(int(strict and bool(result.problems or result.summary.forward_references)))


@_subcommand("as_json", "thresholds", "root", "cache_dir")
def apply(
    folder: Folder,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[P1 ...]", help="Ids from `analyze --proposals`.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff and write nothing.")] = False,
    titles: Annotated[
        tuple[str, str] | None,
        typer.Option("--titles", metavar="FIRST SECOND", help="Name the halves of one split."),
    ] = None,
    *,
    as_json: bool,
    **options: Any,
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


@_subcommand("as_json", "thresholds", "root", "engine")
def check(
    folder: Folder,
    since: Annotated[
        str | None,
        typer.Option("--since", metavar="REV", help="The Git revision to compare with. Default: HEAD."),
    ] = None,
    *,
    as_json: bool,
    **options: Any,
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


@_subcommand("as_json", "formal", "root", "engine")
def impact(
    folder: Folder,
    label: Annotated[str, typer.Argument(metavar="LABEL", help="The block's label.")],
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="editorial|formal", help="Follow only this relation.")
    ] = None,
    *,
    as_json: bool,
    **options: Any,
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


@_subcommand("status", "formal", "as_json", "thresholds", "root", "engine")
def draw(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", metavar="DIR", help="The folder for the drawings.")],
    only_check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if a drawing is stale.")
    ] = False,
    *,
    as_json: bool,
    **options: Any,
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
