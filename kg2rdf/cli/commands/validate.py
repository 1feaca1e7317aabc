"""The commands that report what is wrong in a vault: `validate` and `analyze`."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.cli import console, streams
from kg2rdf.cli.options import (
    DataOption,
    JsonOption,
    LinksOption,
    VaultOptions,
    argument,
    flag,
    option,
    with_vault_options,
)

if TYPE_CHECKING:
    from kg2rdf.session.session import Session
    from kg2rdf.session.validating import Validation


_FORMATS = ("text", "json", "sarif", "github", "turtle")
ReportedPaths = Annotated[list[Path] | None, argument("[PATH]...", "Report only on these.")]


def _show(result: "Validation", format: str, root: Path) -> None:
    from kg2rdf.cli.findings_text import show_findings
    from kg2rdf.core.validation import reports
    from kg2rdf.session.coverage_wording import coverage_lines

    findings = result.findings
    if format == "text":
        show_findings(findings)
    elif format in ("json", "turtle"):
        console.emit(reports.as_json(findings) if format == "json" else reports.as_turtle(findings))
    elif format == "sarif":
        console.emit(reports.as_sarif(findings, root, _checkout(root), result.rules))
    else:
        console.emit(reports.as_github(findings, root, _checkout(root)))
    sys.stdout.flush()
    for line in coverage_lines(result.covered):
        console.warn(line)


def _checkout(root: Path) -> Path:
    """Where GitHub takes paths from. A checkout made without git has no repository to say."""
    from kg2rdf.base.git import checkout_of

    guesses = (
        Path(os.path.realpath(folder)) for folder in (os.environ.get("GITHUB_WORKSPACE"), ".") if folder
    )
    return checkout_of(root) or next(filter(root.is_relative_to, guesses), root)


def _watch(run: "Callable[[], Validation]", format: str, session: "Session") -> None:
    from kg2rdf.session.watch import changes

    settings = session.settings()
    last: object = None
    for paths in changes(settings):
        streams.check_reader()
        try:
            session.refresh(paths)
            result = run()
            now: object = result.findings
        except Kg2rdfError as error:  # the ontology or the configuration, caught half edited
            if last is None:
                raise
            now = str(error)
        if now != last:
            if isinstance(now, str):
                console.complain(now)
            else:
                _show(result, format, settings.root)
            sys.stdout.flush()
            console.warn(f"{time.strftime('%H:%M:%S')} Watching {settings.root}. Ctrl-C stops.\n")
        console.progress.clear()
        last = now


@with_vault_options
def validate(
    options: VaultOptions,
    paths: ReportedPaths = None,
    strict: Annotated[bool, flag("--strict", "Exit 1 on a warning too.")] = False,
    shapes: Annotated[list[Path] | None, option("FILE", "Your own SHACL. Repeatable.")] = None,
    format: Annotated[str, option("NAME", "text, json, sarif, github or turtle.")] = "text",
    as_json: JsonOption = False,
    links: LinksOption = False,
    select: Annotated[list[str] | None, option("CODES", "Only these, as in KG3,KG401.")] = None,
    ignore: Annotated[list[str] | None, option("CODES", "All but these.")] = None,
    baseline: Annotated[
        Path | None, option("FILE", "Earlier --json output. Report only what is new.")
    ] = None,
    watch: Annotated[bool, flag("--watch", "Report again whenever the findings change.")] = False,
    data: DataOption = None,
) -> None:
    """Check the notes against the ontology and the shapes.

    \b
    Examples:
      kg2rdf validate --root ~/notes
      kg2rdf validate people/ --strict
      kg2rdf validate --json > known.json && kg2rdf validate --baseline known.json
    """
    format = choose("format", "json" if as_json else format, _FORMATS)
    vault = options.open(paths, data)
    settings = vault.session.settings()
    if data and not (shapes or settings.shapes):
        from kg2rdf.session.cache.outside import check_files

        check_files(settings.data)
        console.warn("Only your own shapes see outside data, so without --shapes it changes nothing.")

    def run() -> "Validation":
        from kg2rdf.session.validating import validate

        codes = select or (), ignore or ()
        return validate(vault.session, options.paths(paths), shapes or (), links or None, *codes, baseline)

    if watch:
        try:
            return _watch(run, format, vault.session)
        except KeyboardInterrupt:
            return None
    findings, covered, _ = result = run()
    _show(result, format, vault.root)
    has_errors = any(finding.severity == "ERROR" for finding in findings)
    raise typer.Exit(int(has_errors or bool((strict or settings.strict) and (findings or covered.faults))))


@with_vault_options
def analyze(
    options: VaultOptions,
    paths: ReportedPaths = None,
    strict: Annotated[bool, flag("--strict", "Exit 1 when there is a conflict.")] = False,
    as_json: JsonOption = False,
    cause_threshold: Annotated[
        float | None, option("SHARE", "How alike two causes must be. Default: 0.25.")
    ] = None,
    effect_threshold: Annotated[
        float | None, option("SHARE", "How alike two effects must be. Default: 0.20.")
    ] = None,
) -> None:
    """Summarise the typed graph, and list the conflicts that a person must settle.

    \b
    Examples:
      kg2rdf analyze --root ~/notes
      kg2rdf analyze claims/ --strict
      kg2rdf analyze --json --cause-threshold 0.4
    """
    from kg2rdf import analysis
    from kg2rdf.cli.analyze_text import show_analysis

    found = analysis.analyze(
        options.open(paths),
        options.paths(paths),
        cause_threshold=cause_threshold,
        effect_threshold=effect_threshold,
    )
    console.finish(found, as_json, show_analysis, failed=strict and found.conflicts)
