"""Findings in the formats that other programs read."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kg2rdf.base.escaping import visible
from kg2rdf.base.jsonform import json_text
from kg2rdf.base.terms import KG, SH, SHAPE, literal, segment
from kg2rdf.base.text import shorten, system_name
from kg2rdf.base.version import __version__
from kg2rdf.core.validation.descriptions import describe
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.rulebook import Rule

_LONGEST_DESCRIPTION = 1024  # that GitHub takes


def as_json(findings: Sequence[Finding]) -> str:
    return json_text([finding.to_json() for finding in findings])


def _level(finding: Finding) -> str:
    return "error" if finding.severity == "ERROR" else "warning"


def _locator(root: Path, top: Path) -> Callable[[str], Path]:
    """Gives a finding's path from `top`, or in full if it lies outside."""

    @functools.cache
    def locate(path: str) -> Path:
        written = Path(os.path.normpath(root / system_name(path)))
        # GitHub cannot show a line of a symlink, only of the file that it leads to.
        real = Path(os.path.realpath(written)) if os.path.isfile(written) else written
        return next((file.relative_to(top) for file in (real, written) if file.is_relative_to(top)), written)

    return locate


def _region(finding: Finding) -> dict[str, Any]:
    """GitHub requires all four numbers, so a finding about a whole file stands at its start."""
    line, width = finding.line or 1, len(finding.text.encode("utf-16-le", "replace")) // 2
    region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": width + 1}
    return region | {"snippet": {"text": finding.text}} if finding.line else region


def _descriptor(finding: Finding, rules: Sequence[Rule]) -> dict[str, Any]:
    said = describe(finding, rules)
    return {
        "id": finding.code,
        "shortDescription": {"text": shorten(said.short, _LONGEST_DESCRIPTION)},
        "fullDescription": {"text": shorten(said.full, _LONGEST_DESCRIPTION)},
        "help": {"text": said.remedy},
    }


def as_sarif(
    findings: Sequence[Finding], root: Path, top: Path | None = None, rules: Sequence[Rule] = ()
) -> str:
    """SARIF 2.1.0, with paths from `top`, which by default is the vault's root."""
    top = top or root
    locate = _locator(root, top)

    def result(finding: Finding) -> dict[str, Any]:
        if (file := locate(finding.path)).is_absolute():
            artifact = {"uri": file.as_uri()}
        else:
            artifact = {"uri": quote(os.fsencode(file.as_posix())), "uriBaseId": "VAULT"}
        return {
            "ruleId": finding.code,
            "level": _level(finding),
            "message": {"text": f"{finding.message} {finding.remedy}".strip()},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _region(finding)}}],
        }

    samples = {finding.code: finding for finding in findings}
    descriptors = [_descriptor(samples[code], rules) for code in sorted(samples)]
    run = {
        "tool": {"driver": {"name": "kg2rdf", "version": __version__, "rules": descriptors}},
        "originalUriBaseIds": {"VAULT": {"uri": top.as_uri().rstrip("/") + "/"}},
        "columnKind": "utf16CodeUnits",
        "results": [result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]})


def as_github(findings: Sequence[Finding], root: Path, top: Path | None = None) -> str:
    """Workflow commands, with paths from `top`, which by default is the vault's root."""

    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(char):02X}" if char in "%\r\n" + special else char for char in text)

    locate = _locator(root, top or root)
    lines = (
        f"::{_level(item)} file={escaped(locate(item.path).as_posix(), ':,')}"
        + (f",line={item.line}" if item.line else "")
        + f",title={escaped(item.code, ':,')}::{escaped(visible(f'{item.message} {item.remedy}'.strip()))}"
        for item in findings
    )
    return "".join(f"{visible(line, keep_tabs=True)}\n" for line in lines)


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
