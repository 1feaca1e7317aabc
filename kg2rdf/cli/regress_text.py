"""The report of `regress`, for people."""

from pathlib import Path

from kg2rdf.base.text import count
from kg2rdf.cli.console import paint, say, table
from kg2rdf.search import CaseResult, Regression


def _verdict(case: CaseResult) -> str:
    return "FAIL" if case.failed else "ok" if case.passed else "-"


def show_regression(report: Regression, file: Path) -> None:
    header = ["", "kind", "rank", "top", "before", "query", "path"]
    rows = [[_verdict(c), c.kind, c.rank or "-", c.top, c.before, c.query, c.path] for c in report.cases]
    if report.mrr_before is None and not any(case.before for case in report.cases):
        header, rows = header[:4] + header[5:], [row[:4] + row[5:] for row in rows]
    table(header, rows)
    say()
    for case in report.cases:
        where = f'{file}:{case.line}: "{case.query}"'
        if case.failed:
            say(f"{where} {paint('fails', 'red')}: {case.reason}")
        elif case.kind == "blocked" and case.passed:
            say(f"{where} is no longer blocked. Make it a guard.")
        elif case.kind == "blocked":
            say(f"{where} is blocked: {case.reason}. An alias on the note is the usual cure.")
    for query in report.dropped:
        say(f'"{query}" was in the run compared with, and is no longer a case.')
    was = "" if report.mrr_before is None else f" (before: {report.mrr_before:.3f})"
    failed = sum(case.failed for case in report.cases)
    blocked = sum(case.kind == "blocked" for case in report.cases)
    counts = f"{count(len(report.cases), 'case')}, {failed} failed, {blocked} blocked"
    say(f"{counts}. Mean reciprocal rank (MRR) at 10: {report.mrr:.3f}{was}.")
