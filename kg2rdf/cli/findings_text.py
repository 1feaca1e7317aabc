"""Findings for people."""

import functools
from collections.abc import Sequence

from kg2rdf.base.escaping import visible
from kg2rdf.base.text import count
from kg2rdf.cli.console import in_colour, paint, say_visible
from kg2rdf.core.validation.findings import Finding


def summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No findings."
    errors = sum(finding.severity == "ERROR" for finding in findings)
    files = count(len({finding.path for finding in findings}), "file")
    text = f"{count(errors, 'error')} and {count(len(findings) - errors, 'warning')} in {files}."
    fixable = sum(finding.fixable for finding in findings)
    return text + (f" {fixable:,} fixable with `kg2rdf fix`." if fixable else "")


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
