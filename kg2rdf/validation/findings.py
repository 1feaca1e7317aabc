"""A finding, and which findings a run reports."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import read_text


@dataclass(frozen=True)
class Finding:
    severity: str
    """ERROR or WARN."""
    code: str
    path: str
    """From the root, with forward slashes."""
    message: str
    line: int | None
    remedy: str = ""
    text: str = ""
    """The line as it stands in the file."""
    fixable: bool = False
    _shacl: str = field(default="", repr=False, compare=False)
    """The properties of its sh:ValidationResult, in Turtle."""

    def to_json(self) -> dict[str, Any]:
        keys = ("severity", "code", "path", "message", "line")
        return {key: getattr(self, key) for key in keys}


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda item: (item.path, item.line or 0, item.code, item.message, item._shacl)
    )


def code_prefixes(choices: Sequence[str], known: Collection[str] | None) -> tuple[str, ...]:
    """Codes or their beginnings, as given to --select or --ignore: `KG3` is every code from KG300 to KG399."""
    found = [
        part
        for choice in ([choices] if isinstance(choices, str) else choices)
        for part in re.split(r"[,\s]+", choice)
    ]
    for prefix in filter(None, found):
        if known is not None and not any(code.upper().startswith(prefix.upper()) for code in known):
            hint = (
                did_you_mean(prefix.upper(), known) or " Give one such as KG330, or its start, such as KG3."
            )
            raise Kg2rdfError(f'No finding has the code "{prefix}".{hint}')
    return tuple(prefix.upper() for prefix in found if prefix)


def _baseline_key(code: str, path: str, message: str) -> tuple[str, str, str]:
    # Neither the line nor the hints: both move when other lines and other notes change.
    return code, path, re.split(r"\. (?:Did you mean|Expected|Among:) ", message)[0].rstrip(".")


def beyond_baseline(findings: Iterable[Finding], baseline: Path) -> list[Finding]:
    """The findings that the baseline, which is earlier `validate --json` output, does not hold."""
    remedy = "Write one with `kg2rdf validate --json > FILE`."
    try:
        items = json.loads(read_text(baseline, "baseline"))
        if not isinstance(items, list):
            raise TypeError
        known = Counter(_baseline_key(item["code"], item["path"], item["message"]) for item in items)
    except json.JSONDecodeError as error:
        raise Kg2rdfError(
            f"The baseline is not JSON: {error.msg}. {remedy}", baseline, error.lineno
        ) from None
    except (TypeError, KeyError, RecursionError):
        raise Kg2rdfError(f"The baseline is not a list of findings. {remedy}", baseline) from None
    new = []
    for finding in findings:
        known[key := _baseline_key(finding.code, finding.path, finding.message)] -= 1
        if known[key] < 0:
            new.append(finding)
    return new
