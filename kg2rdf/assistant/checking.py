"""Tools that say what is wrong in a vault, and why an edge holds."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from kg2rdf.analysis.summary import Analysis, analyze_shipped, run_own_check, with_results
from kg2rdf.assistant.arguments import Edge, Limit, Note, Offset, Paths
from kg2rdf.assistant.bounds import Json, bounded
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.sandbox.pool import Budget, Sandbox
from kg2rdf.session.vault import Vault


def check_tools(vault: Vault, sandbox: Sandbox, budget: Budget) -> list[Callable[..., Json]]:
    def analysis_of(paths: Paths) -> tuple[Analysis, Json]:
        """With the notices on the user's checks, which an assistant would not see in the log."""
        (report, own), results = analyze_shipped(vault, paths), []
        for check in own:
            try:
                results.append(sandbox.run(run_own_check, check, paths, budget=budget))
            except Kg2rdfError as error:
                raise check.blame(error) from None
        notices = vault.session.settings().on_unmatched("checks") + [
            n for one in results for n in one.notices
        ]
        return with_results(report, results), {"notices": notices} if notices else {}

    def validate(
        paths: Paths = (),
        select: Annotated[
            tuple[str, ...], Field(description="Only these codes, or starts of codes: KG3.")
        ] = (),
        links: Annotated[bool, Field(description="Also check the plain links in note bodies.")] = False,
        limit: Limit = 50,
        offset: Offset = 0,
    ) -> Json:
        """Check notes against the ontology. Each finding has its file, line, remedy, and whether fix can mend it."""
        findings = vault.validate(paths, select=select, links=links or None)
        errors = sum(finding.severity == "ERROR" for finding in findings)
        return {
            "errors": errors,
            "warnings": len(findings) - errors,
            "by_code": dict(Counter(finding.code for finding in findings).most_common()),
            "findings": [
                finding.to_json() | {"remedy": finding.remedy, "fixable": finding.fixable}
                for finding in findings[offset : offset + limit]
            ],
        }

    def conflicts(paths: Paths = (), limit: Limit = 20, offset: Offset = 0) -> Json:
        """What a person must settle: opposed mechanisms, contradictions, loops and chains of supersession, disputed
        edges without evidence, notes that rest on deprecated ones, and what the vault's own checks find. `checks` has
        the title and remedy of each kind found. Report them; do not decide them."""
        report, notices = analysis_of(paths)
        every, found = report.conflicts, report.conflicts.to_json()
        return {
            **notices,
            "checks": {check.key: check.to_json() for check, items in every.by_check() if items},
            "counts": {kind: len(items) for kind, items in found.items()},
            "conflicts": {kind: items[offset : offset + limit] for kind, items in found.items()},
        }

    def analyze(paths: Paths = (), limit: Limit = 20) -> Json:
        """A summary of the typed graph: edge and node types in use, the best connected notes, targets that do not
        exist, and drift from the ontology."""
        found, notices = analysis_of(paths)
        report = found.to_json() | notices
        del report["titles"]
        report["checks"] = {key: about for key, about in report["checks"].items() if report["conflicts"][key]}
        report["conflicts"] = {kind: len(items) for kind, items in report["conflicts"].items()}
        return bounded(report, limit)

    def explain(source: Note, edge: Edge, target: Note) -> Json:
        """Whether `source edge target` holds, and why: each rule used, down to the file and line of each edge."""
        return vault.explain(source, edge, target).to_json()

    return [validate, conflicts, analyze, explain]
