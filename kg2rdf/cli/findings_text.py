"""Findings for people."""

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kg2rdf.base.escaping import visible
from kg2rdf.base.text import count
from kg2rdf.cli.console import in_colour, paint, say_visible
from kg2rdf.core.validation.findings import Finding

if TYPE_CHECKING:
    from kg2rdf.session.coverage import Coverage


def summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No findings."
    errors = sum(finding.severity == "ERROR" for finding in findings)
    files = count(len({finding.path for finding in findings}), "file")
    text = f"{count(errors, 'error')} and {count(len(findings) - errors, 'warning')} in {files}."
    fixable = sum(finding.fixable for finding in findings)
    return text + (f" {fixable:,} fixable with `kg2rdf fix`." if fixable else "")


def coverage_lines(covered: "Coverage") -> Iterator[str]:
    """How many notes were checked against which rules, and which rules had nothing to check."""
    against = [count(covered.rules, "field rule")] * bool(covered.rules)
    against += [f"{count(covered.user_shapes, 'shape')} of your own"] * bool(covered.user_shapes)
    against += [f"the kg format ({count(covered.graph_notes, 'note')})"] * bool(covered.graph_notes)
    text = f"Checked {count(covered.notes, 'note')}"
    text += f" against {' and '.join(against)}" if against else " for faults in how they are written"
    if covered.types:
        text += ": " + ", ".join(f"{name} {number:,}" for name, number in covered.types.items())
        text += f", no type {covered.untyped:,}" * bool(covered.untyped)
    yield text + "." + f" Left out {count(covered.templates, 'template')}." * bool(covered.templates)
    if covered.passed_over:
        files = count(covered.passed_over, "note")
        yield f"The profile left out {files}: those named _*.md, and those in logs, tmp, exports and the like."
    if covered.skill_ontology:
        yield f"The ontology is {covered.skill_ontology}."
    if covered.notes and not (covered.has_schema or covered.user_shapes):
        yield "This vault has no schema, so no property was checked. `kg2rdf init --learn` drafts one."
    if covered.faults:
        yield f"The schema has {count(covered.faults, 'problem')}, so some of its rules may not have been applied."
    if covered.idle_types:
        yield f"No note has the type {', '.join(covered.idle_types)}."
    for key in covered.idle_keys:
        yield f'No note has the key "{key}", so the links that go by it lead nowhere.'
    for shape in covered.idle_shapes:
        yield f"No note matched {shape}."


@functools.lru_cache(maxsize=1 << 14)  # `--watch` shows every finding again after each edit
def _shown(finding: Finding, _in_colour: bool) -> str:
    """`_in_colour` only keeps coloured and plain text apart in the cache."""
    place = finding.path + (f":{finding.line}" if finding.line else "")
    label = paint("error", "red") if finding.severity == "ERROR" else paint("warning", "yellow")
    claim, because, causes = finding.message.partition(". Because: " if finding.code == "KG700" else "\0")
    lines = [visible(f"{paint(place, 'bold')}: {label} {finding.code} {claim}{because.rstrip()}")]
    for cause in causes.removesuffix(".").replace("); ", ")\0").split("\0") if causes else ():
        lines.append(visible(f"         {cause}"))
    if finding.text.strip() not in ("", "---"):
        lines.append(visible(f"{paint(f'{finding.line:>6} |', 'dim')} {finding.text}", keep_tabs=True))
    if finding.remedy:
        lines.append(visible(f"{paint('       =', 'dim')} {finding.remedy}"))
    return "\n".join(lines) + "\n"


def show_findings(findings: Sequence[Finding]) -> None:
    coloured = in_colour()
    say_visible("\n".join([*(_shown(finding, coloured) for finding in findings), summary(findings)]))
