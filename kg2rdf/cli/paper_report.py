"""The report of `paper analyze`, for a terminal and as Markdown."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg2rdf.base.text import count
from kg2rdf.cli.console import paint, say, shell_command, table
from kg2rdf.paper import Analysis, Proposal
from kg2rdf.paper.heuristics import HEURISTICS, Finding
from kg2rdf.paper.simulation import Measures

_COLOURS = {"HIGH": "red", "MEDIUM": "yellow", "LOW": "cyan", "INFO": "bold"}
_COUPLING = ("Chapter", "Inner edges", "Across sections", "Share", "Coupling")
_OTHER_PAPERS = "References to other papers, not checked"
_NO_PROPOSALS = "No proposals: no split, merge or move would help."


def measure_rows(before: Measures, after: Measures) -> list[tuple[str, int, int]]:
    return [(name.replace("_", " "), old, getattr(after, name)) for name, old in vars(before).items()]


def effect(proposal: Proposal) -> str:
    rows = measure_rows(proposal.before, proposal.after)
    changes = [f"{name} {old:,} → {new:,}" for name, old, new in rows if old != new]
    return ", ".join(changes) or "energy and forward references stay as they are"


def _summary(analysis: Analysis) -> list[str]:
    s = analysis.summary
    limit = analysis.thresholds.max_forward_references
    verdict = f"More than {limit} calls for action." if analysis.needs_action else "None is ideal."
    paper, keys = analysis.paper, {key for chapter in analysis.chapters for key in chapter.blocks}
    meant = sum(edge.foreshadowed and paper.looks_ahead(edge) and edge.source in keys for edge in paper.edges)
    return [
        f"{count(s.chapters, 'chapter')}, {count(s.sections, 'section')}, {count(s.blocks, 'block')}, "
        f"{count(s.edges, 'edge')} ({s.cross_chapter_edges:,} across chapters, {s.cross_section_edges:,} "
        f"across sections), {count(s.unresolved, 'unknown label')}.",
        f"{count(s.forward_references, 'forward reference')}, energy {s.energy:,}. "
        + (verdict if s.forward_references else "It can be read in order."),
        *[f"{count(meant, 'foreshadowed use')} of a later block, not counted."] * bool(meant),
    ]


def _other_papers(analysis: Analysis) -> list[str]:
    return [f"{r.path}:{r.line}: {r.block} {r.relation} {r.target}" for r in analysis.other_papers]


def _groups(analysis: Analysis) -> Iterator[tuple[str, list[Finding]]]:
    """Each heuristic that found something, with its heading."""
    for code, group in itertools.groupby(analysis.findings, lambda finding: finding.heuristic):
        findings, (severity, name) = list(group), HEURISTICS[code]
        yield f"{code} {severity}: {name} ({len(findings):,})", findings


def _by_suggestion(findings: list[Finding]) -> Iterator[tuple[str, list[Finding]]]:
    for suggestion in dict.fromkeys(finding.suggestion for finding in findings):
        yield suggestion, [finding for finding in findings if finding.suggestion == suggestion]


def _coupling(analysis: Analysis) -> list[tuple[object, ...]]:
    return [
        (chapter.heading, found.inner_edges, found.cross_section_edges, f"{found.share:.3f}", found.rating)
        for chapter in analysis.chapters
        if (found := analysis.coupling.get(chapter.key))
    ]


def show(analysis: Analysis, with_proposals: bool, folder: Path) -> None:
    say(paint(analysis.paper.title, "bold"))
    for line in _summary(analysis):
        say(line)
    if analysis.problems:
        say("\n" + paint(f"Faults in the sources ({len(analysis.problems):,})", "red"))
        for problem in analysis.problems:
            say(f"  {problem}")
    if references := _other_papers(analysis):
        say("\n" + paint(f"{_OTHER_PAPERS} ({len(references):,})", "bold"))
        for reference in references:
            say(f"  {reference}")
    for heading, findings in _groups(analysis):
        say("\n" + paint(heading, _COLOURS[findings[0].severity]))
        for suggestion, alike in _by_suggestion(findings):
            for finding in alike:
                say(f"  {paint(f'{finding.path}:{finding.line}:', 'dim')} {finding.description}")
            say(f"  → {suggestion}")
    if rows := _coupling(analysis):
        say("\n" + paint("H3: Coupling within each chapter", "bold"))
        table(_COUPLING, rows, "  ")
    if with_proposals:
        heading = paint(f"Proposals ({len(analysis.proposals):,})", "green")
        say("\n" + (heading if analysis.proposals else _NO_PROPOSALS))
        for proposal in analysis.proposals:
            say(f"  {paint(proposal.id, 'bold')} {proposal.kind}: {proposal.description}")
            for line in (*proposal.edit, f"effect: {effect(proposal)}"):
                say(f"     {line}")
        if analysis.proposals and analysis.paper.format != "blueprint":
            say(
                "\nTry one: "
                + shell_command("paper", "apply", str(folder), analysis.proposals[0].id, "--dry-run")
            )


def _plain(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(str(text).split()))


def _markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(_plain, row))} |" for row in (header, ["---"] * len(header), *rows))


def as_markdown(analysis: Analysis, with_proposals: bool) -> str:
    parts = [f"# Content graph of {_plain(analysis.paper.title)}", *_summary(analysis)]
    if analysis.problems:
        parts += [
            "## Faults in the sources",
            "\n".join(f"- {_plain(problem)}" for problem in analysis.problems),
        ]
    if references := _other_papers(analysis):
        parts += [f"## {_OTHER_PAPERS}", "\n".join(f"- {_plain(reference)}" for reference in references)]
    for heading, findings in _groups(analysis):
        parts.append(f"## {heading}")
        for suggestion, alike in _by_suggestion(findings):
            rows = [(finding.description, f"{finding.path}:{finding.line}") for finding in alike]
            parts += [_markdown_table(("Finding", "Where"), rows), suggestion]
    if coupling := _coupling(analysis):
        parts += ["## H3: Coupling within each chapter", _markdown_table(_COUPLING, coupling)]
    if with_proposals:
        offers = [(p.id, p.kind, p.description, "; ".join(p.edit), effect(p)) for p in analysis.proposals]
        header = ("Id", "Kind", "Proposal", "Edit", "Effect")
        parts += ["## Proposals", _markdown_table(header, offers) if offers else _NO_PROPOSALS]
    return "\n\n".join(parts) + "\n"
