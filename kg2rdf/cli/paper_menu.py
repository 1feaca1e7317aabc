"""The numbered menu of `paper apply`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kg2rdf import paper
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import count
from kg2rdf.cli.console import complain, paint, safe, say, table, warn
from kg2rdf.cli.paper_report import effect
from kg2rdf.cli.paper_results import show_applied, warn_of

_ACTIONS = ("Show a chapter", "Run the analysis again", "Done")


def _ask(prompt: str) -> str:
    return input(safe(prompt)).strip()


def _offer(analysis: paper.Analysis) -> None:
    summary, offered = analysis.summary, analysis.proposals
    sparse = sum(finding.heuristic == "H4" for finding in analysis.findings)
    state = f"{count(summary.forward_references, 'forward reference')}, {count(sparse, 'sparse section')}"
    say(f"\n{paint(analysis.paper.title, 'bold')}: energy {summary.energy:,}, {state}")
    for number, proposal in enumerate(offered, 1):
        say(f"{number:>3}. {proposal.id} {proposal.description}")
        say(f"     {paint(effect(proposal), 'dim')}")
    if not offered:
        say("     No proposals.")
    for number, action in enumerate(_ACTIONS, len(offered) + 1):
        say(f"{number:>3}. {action} ({action[0].lower()})")


def _show_chapter(analysis: paper.Analysis) -> None:
    book = analysis.paper
    table((), [(chapter.key, chapter.heading) for chapter in book.chapters], "  ")
    chapter = book.find_chapter(_ask("Chapter: "))
    ahead: dict[str, list[str]] = {}
    for edge in book.forward:
        ahead.setdefault(edge.source, []).append(edge.target)
    for section in chapter.sections:
        say(paint(f"{section.title} ({count(len(section.blocks), 'block')})", "bold"))
        rows = [
            (book.blocks[key].kind, key, f"needs, later: {', '.join(ahead[key])}" if key in ahead else "")
            for key in section.blocks
        ]
        table((), rows, "  ")


def _apply(folder: Path, proposal: paper.Proposal, dry_run: bool, options: Mapping[str, Any]) -> None:
    titles = {}
    if proposal.kind == "split":
        halves = zip(("first", "second"), proposal.titles, strict=True)
        titles[proposal.id] = [_ask(f"Title of the {half} half [{title}]: ") for half, title in halves]
    show_applied(paper.apply(folder, [proposal], dry_run=dry_run, titles=titles, **options))


def run(folder: Path, dry_run: bool, options: Mapping[str, Any]) -> None:
    """`options` are the keywords that `analyze` and `apply` share."""
    if (earlier := paper.apply(folder, [], dry_run=dry_run, **options)).resumed:
        show_applied(earlier)
    analysis = paper.analyze(folder, proposals=True, **options)
    warn_of(analysis.problems)
    while True:
        _offer(analysis)
        offered = {proposal.id.lower(): proposal for proposal in analysis.proposals}
        choices = [*offered, *(action[0].lower() for action in _ACTIONS)]
        try:
            answer = _ask("Choose: ").lower()
            answer = {str(number): choice for number, choice in enumerate(choices, 1)}.get(answer, answer)
            if answer in ("d", "done", "q", "quit"):
                return
            if answer == "s":
                _show_chapter(analysis)
            elif answer in offered or answer == "r":
                if answer in offered:
                    _apply(folder, offered[answer], dry_run, options)
                analysis = paper.analyze(folder, proposals=True, **options)
            else:
                warn(f"Give a number from 1 to {len(choices)}.")
        except Kg2rdfError as error:
            complain(error)
        except EOFError:
            say()
            return
