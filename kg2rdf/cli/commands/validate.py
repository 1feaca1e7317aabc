"""`kg2rdf validate`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.core.validation.findings import Finding
    from kg2rdf.session.session import Session

app = new_app()
_FORMATS = ("text", "json", "sarif", "github", "turtle")


def _show(findings: "list[Finding]", format: str, root: Path) -> None:
    from kg2rdf.cli.findings_text import show_findings
    from kg2rdf.core.validation import reports

    if format == "text":
        show_findings(findings)
    elif format in ("json", "turtle"):
        console.emit(reports.as_json(findings) if format == "json" else reports.as_turtle(findings))
    else:
        console.emit((reports.as_sarif if format == "sarif" else reports.as_github)(findings, root))


def _watch(run: "Callable[[], list[Finding]]", format: str, session: "Session") -> None:
    from kg2rdf.session.watch import changes

    settings = session.settings()
    last: object = None
    for paths in changes(settings):
        try:
            session.refresh(paths)
            now: list[Finding] | str = run()
        except Kg2rdfError as error:  # the ontology or the configuration, caught half edited
            if last is None:
                raise
            now = str(error)
        if now != last:
            if isinstance(now, str):
                console.warn(f"kg2rdf: {now}")
            else:
                _show(now, format, settings.root)
            sys.stdout.flush()
            console.warn(f"{time.strftime('%H:%M:%S')} Watching {settings.root}. Ctrl-C stops.\n")
        console.progress.clear()
        last = now


@app.command()
@with_vault_options
def validate(
    options: VaultOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Report only on these.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")] = False,
    shapes: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Your own SHACL. Repeatable.")
    ] = None,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="text, json, sarif, github or turtle.")
    ] = "text",
    as_json: JsonOption = False,
    links: Annotated[bool, typer.Option("--links", help="Also check body links and their anchors.")] = False,
    select: Annotated[
        list[str] | None, typer.Option(metavar="CODES", help="Only these, as in KG3,KG401.")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="CODES", help="All but these.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Earlier --json output. Report only what is new.")
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Report again whenever the findings change.")
    ] = False,
) -> None:
    """Check the notes against the ontology and the shapes.

    \b
    Examples:
      kg2rdf validate --root ~/notes
      kg2rdf validate people/ --strict
      kg2rdf validate --json > known.json && kg2rdf validate --baseline known.json
    """

    format = choose("format", "json" if as_json else format, _FORMATS)
    vault = options.open(paths)
    settings = vault.session.settings()

    def run() -> "list[Finding]":
        return vault.validate(
            options.paths(paths),
            shapes=shapes or (),
            links=links or None,
            select=select or (),
            ignore=ignore or (),
            baseline=baseline,
        )

    if watch:
        try:
            return _watch(run, format, vault.session)
        except KeyboardInterrupt:
            return None
    findings = run()
    _show(findings, format, vault.root)
    raise typer.Exit(
        int(any(strict or settings.strict or finding.severity == "ERROR" for finding in findings))
    )
