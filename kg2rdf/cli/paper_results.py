"""What `paper apply`, `check`, `impact` and `draw` print for people."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from kg2rdf.base.text import count
from kg2rdf.cli.console import complain, paint, print_result, say, show_patch, table
from kg2rdf.cli.paper_report import effect, measure_rows
from kg2rdf.paper import Applied, Drawings, Impact, Placement

Result = TypeVar("Result", Applied, Drawings, Impact, Placement)


def warn_of(problems: Iterable[object]) -> None:
    for problem in filter(None, problems):
        complain(problem)


def report(result: Result, as_json: bool, show: Callable[[Result], None], notice: str | None = None) -> None:
    """Faults in the sources and any notice go to stderr, and then the result to stdout."""
    warn_of([*result.problems, notice])
    print_result(result, as_json, show)


def show_applied(result: Applied) -> None:
    if result.resumed:
        say(f"Finished an interrupted run, and did nothing else: {', '.join(result.files)}")
        return
    for proposal in result.proposals:
        say(f"{paint(proposal.id, 'bold')} {proposal.description}")
        for step in (*proposal.edit, *([] if result.after else [f"effect: {effect(proposal)}"])):
            say(f"   {step}")
    for proposal in result.skipped:
        say(f"{paint(proposal.id, 'bold')} is skipped: after the ones before it, it is no longer on offer.")
    if result.diff and not result.written:
        say()
        show_patch(result.diff)
    if result.after:
        say()
        table(("", "before", "after"), measure_rows(result.before, result.after))
    if result.format == "blueprint":
        say("\nLaTeX is never written: make this edit by hand.")
    else:
        say(f"\nWrote {', '.join(result.files)}." if result.written else "\nNothing was written.")


def show_placement(result: Placement) -> None:
    for word, colour, items in (("breach", "red", result.breaches), ("advice", "cyan", result.advice)):
        for item in items:
            say(
                f"{item.path}:{item.line}: {paint(word, colour)} [{item.rule}] {item.description}. {item.suggestion}"
            )
    if result.since:
        scope = f"{count(len(result.changed), 'block')} new or changed"
        scope += f" and {len(result.moved):,} moved since {result.since}"
    else:
        scope = f"{count(len(result.changed), 'block')} taken as new, there being no Git history"
    say(f"{scope}: {count(len(result.breaches), 'breach', 'breaches') if result.breaches else 'no breach'}.")


def show_impact(result: Impact) -> None:
    if not result.impacted:
        say(f"Nothing depends on {result.label}.")
        return
    say(f"{count(len(result.impacted), 'block depends', 'blocks depend')} on {result.label}:")
    rows = [(item.label, item.relation, item.distance, item.via, item.chapter) for item in result.impacted]
    table(("Block", "Relation", "Steps", "Via", "Chapter"), rows, "  ")


def show_drawings(result: Drawings, output: Path, only_check: bool) -> None:
    for word, names in (("wrote", result.written), ("removed", result.removed), ("stale", result.stale)):
        for name in names:
            say(f"{word} {output / name}")
    if not result.stale:
        say(f"{count(len(result.files), 'file')} up to date.")
    elif only_check:
        say(
            f"{count(len(result.stale), 'file is', 'files are')} stale. Run the same command without --check."
        )
