"""Findings in the formats that other programs read."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kg2rdf.base.jsonform import json_text
from kg2rdf.base.terms import KG, SH, SHAPE, literal, segment
from kg2rdf.base.version import __version__
from kg2rdf.core.validation.findings import Finding


def as_json(findings: Sequence[Finding]) -> str:
    return json_text([finding.to_json() for finding in findings])


def _level(finding: Finding) -> str:
    return "error" if finding.severity == "ERROR" else "warning"


def as_sarif(findings: Sequence[Finding], root: Path) -> str:
    """SARIF 2.1.0."""

    def result(finding: Finding) -> dict[str, Any]:
        uri = quote(finding.path, errors="surrogateescape")
        place: dict[str, Any] = {"artifactLocation": {"uri": uri, "uriBaseId": "VAULT"}}
        if finding.line:
            place["region"] = {"startLine": finding.line, "snippet": {"text": finding.text}}
        return {
            "ruleId": finding.code,
            "level": _level(finding),
            "message": {"text": f"{finding.message} {finding.remedy}".strip()},
            "locations": [{"physicalLocation": place}],
        }

    rules = [
        {"id": code, "help": {"text": remedy}}
        for code, remedy in sorted({f.code: f.remedy for f in findings}.items())
    ]
    run = {
        "tool": {"driver": {"name": "kg2rdf", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {"VAULT": {"uri": root.as_uri().rstrip("/") + "/"}},
        "results": [result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]})


def as_github(findings: Sequence[Finding], root: Path) -> str:
    """Workflow commands. GitHub takes their paths from the repository, so a vault below here gets its folder."""

    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(char):02X}" if char in "%\r\n" + special else char for char in text)

    here = Path(os.path.realpath(Path.cwd()))
    folder = root.relative_to(here) if root.is_relative_to(here) else Path()
    return "".join(
        f"::{_level(item)} file={escaped((folder / item.path).as_posix(), ':,')}"
        + (f",line={item.line}" if item.line else "")
        + f",title={escaped(item.code, ':,')}::{escaped(f'{item.message} {item.remedy}'.strip())}\n"
        for item in findings
    )


def as_turtle(findings: Sequence[Finding]) -> str:
    """The standard SHACL validation report, with each result's code, path and line added."""
    parts = ["[] a sh:ValidationReport", f"sh:conforms {'false' if findings else 'true'}"]
    for item in findings:
        # KG001, and KG002 on a folder, are about paths that are not in the graph.
        shacl = item._shacl or (
            f"sh:focusNode {literal(item.path)} ; sh:sourceShape <{SHAPE}{segment(item.code)}> ;\n        "
            f"sh:sourceConstraintComponent sh:NodeConstraintComponent ; sh:resultMessage {literal(item.message)} ;\n"
            f"        sh:resultSeverity sh:{'Violation' if item.severity == 'ERROR' else 'Warning'}"
        )
        ours = (
            f"kg:code {literal(item.code)} ; kg:path {literal(item.path)}"
            + f" ; kg:line {item.line}" * bool(item.line)
        )
        parts.append(
            f"sh:result [\n        a sh:ValidationResult ;\n        {shacl} ;\n        {ours}\n    ]"
        )
    return f"@prefix kg: <{KG}> .\n@prefix sh: <{SH}> .\n\n" + " ;\n    ".join(parts) + " .\n"
