"""Findings for people."""

from collections.abc import Sequence

from kg2rdf.base.text import count
from kg2rdf.cli.console import paint, say
from kg2rdf.core.validation.findings import Finding


def summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No findings."
    errors = sum(finding.severity == "ERROR" for finding in findings)
    files = count(len({finding.path for finding in findings}), "file")
    text = f"{count(errors, 'error')} and {count(len(findings) - errors, 'warning')} in {files}."
    fixable = sum(finding.fixable for finding in findings)
    return text + (f" {fixable:,} fixable with `kg2rdf fix`." if fixable else "")


def show_findings(findings: Sequence[Finding]) -> None:
    for finding in findings:
        place = finding.path + (f":{finding.line}" if finding.line else "")
        label = paint("error", "red") if finding.severity == "ERROR" else paint("warning", "yellow")
        say(f"{paint(place, 'bold')}: {label} {finding.code} {finding.message}")
        if finding.text.strip() not in ("", "---"):
            say(f"{paint(f'{finding.line:>6} |', 'dim')} {finding.text}")
        if finding.remedy:
            say(f"{paint('       =', 'dim')} {finding.remedy}")
        say()
    say(summary(findings))
