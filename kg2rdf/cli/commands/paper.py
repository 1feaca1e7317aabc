"""`kg2rdf paper`: the reading order of a book or a long paper."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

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
Root = Annotated[
    Path | None, typer.Option("--root", metavar="VAULT", help="Take FOLDER and kg2rdf.toml from here.")
]
Engine = Annotated[str | None, typer.Option("--engine", metavar="NAME", help="fast (default) or reference.")]
CacheDir = Annotated[Path | None, typer.Option("--cache-dir", metavar="DIR", help="Where caches are kept.")]
Formal = Annotated[
    Path | None,
    typer.Option(
        "--formal",
        metavar="FILE",
        help="Lean's edges. Default: the nearest docs/audits/lean-atlas-deps.json.",
    ),
]
Status = Annotated[
    Path | None,
    typer.Option("--status", metavar="FILE", help="A proof-objects.json with each block's status."),
]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=NUMBER", help="A threshold, such as max_section_blocks=24. Repeatable."
    ),
]


def _thresholds(settings: list[str] | None) -> dict[str, str]:
    pairs = (setting.partition("=") for setting in settings or ())
    return {name.strip(): value for name, _, value in pairs}


def _warn(problems: Iterable[object]) -> None:
    for problem in problems:
        console.warn(f"kg2rdf: {problem}")


@app.command()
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
    as_json: JsonOption = False,
    formal: Formal = None,
    status: Status = None,
    settings: Set = None,
    root: Root = None,
    engine: Engine = None,
    cache_dir: CacheDir = None,
) -> None:
    """Report forward references, coupling and the sizes of sections.

    \b
    Examples:
      kg2rdf paper analyze book
      kg2rdf paper analyze book --chapter groups --proposals
      kg2rdf paper analyze book --set max_section_blocks=24 --md > report.md
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_report

    if md and as_json:
        raise Kg2rdfError("Give --md or --json, not both.")
    result = paper.analyze(
        folder,
        chapter=chapter,
        proposals=proposals,
        thresholds=_thresholds(settings),
        formal=formal,
        status=status,
        root=root,
        engine=engine,
        cache_dir=cache_dir,
    )
    if as_json:
        _warn(result.problems)
        console.emit_json(result.to_json())
    elif md:
        console.emit(paper_report.as_markdown(result, proposals))
    else:
        paper_report.show(result, proposals, Path(root or "", folder))
    raise typer.Exit(int(strict and bool(result.problems or result.summary.forward_references)))


@app.command()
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
    as_json: JsonOption = False,
    settings: Set = None,
    root: Root = None,
    cache_dir: CacheDir = None,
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

    thresholds = _thresholds(settings)
    if titles and len(ids or ()) != 1:
        raise Kg2rdfError("--titles names the halves of one split, so give that one id.")
    if not ids:
        if as_json or not (sys.stdin and sys.stdin.isatty()):
            raise Kg2rdfError(
                "Name a proposal, such as P1: `kg2rdf paper analyze FOLDER --proposals` lists them. "
                "The menu needs a terminal."
            )
        paper_menu.run(folder, dry_run, {"thresholds": thresholds, "root": root, "cache_dir": cache_dir})
        return
    named = {ids[0]: titles} if titles else None
    result = paper.apply(
        folder, ids, dry_run=dry_run, titles=named, thresholds=thresholds, root=root, cache_dir=cache_dir
    )
    _warn(result.problems)
    if as_json:
        console.emit_json(result.to_json())
    else:
        paper_results.show_applied(result)


@app.command()
def check(
    folder: Folder,
    since: Annotated[
        str | None,
        typer.Option("--since", metavar="REV", help="The Git revision to compare with. Default: HEAD."),
    ] = None,
    as_json: JsonOption = False,
    settings: Set = None,
    root: Root = None,
    engine: Engine = None,
) -> None:
    """Hold new and changed blocks to the placement rules. Exit 1 on a breach.

    \b
    Examples:
      kg2rdf paper check book
      kg2rdf paper check book --since origin/main
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_results

    result = paper.check(folder, since=since, thresholds=_thresholds(settings), root=root, engine=engine)
    _warn(result.problems)
    if as_json:
        console.emit_json(result.to_json())
    else:
        paper_results.show_placement(result)
    raise typer.Exit(int(not result.ok))


@app.command()
def impact(
    folder: Folder,
    label: Annotated[str, typer.Argument(metavar="LABEL", help="The block's label.")],
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="editorial|formal", help="Follow only this relation.")
    ] = None,
    as_json: JsonOption = False,
    formal: Formal = None,
    root: Root = None,
    engine: Engine = None,
) -> None:
    """List all that depends on a block, and by which relation.

    \b
    Examples:
      kg2rdf paper impact book def:group
      kg2rdf paper impact book def:group --kind formal --formal deps.json
    """
    from kg2rdf import paper
    from kg2rdf.cli import paper_results

    result = paper.impact(folder, label, kind=kind, formal=formal, root=root, engine=engine)
    _warn(result.problems)
    if kind == "formal" and not result.formal_edges:
        _warn(["The paper has no formal edges. Give --formal FILE, and each block its Lean name."])
    if as_json:
        console.emit_json(result.to_json())
    else:
        paper_results.show_impact(result)


@app.command()
def draw(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", metavar="DIR", help="The folder for the drawings.")],
    only_check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if a drawing is stale.")
    ] = False,
    status: Status = None,
    formal: Formal = None,
    as_json: JsonOption = False,
    settings: Set = None,
    root: Root = None,
    engine: Engine = None,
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

    result = paper.draw(
        folder,
        output,
        check=only_check,
        status=status,
        formal=formal,
        thresholds=_thresholds(settings),
        root=root,
        engine=engine,
    )
    _warn([*result.problems, *([] if result.graphviz or only_check else [INSTALL_GRAPHVIZ])])
    if as_json:
        console.emit_json(result.to_json())
    else:
        paper_results.show_drawings(result, output, only_check)
    raise typer.Exit(int(only_check and bool(result.stale)))
