"""A finding, and the baseline of those that are known already."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.base.errors import Kg2rdfError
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
    _released: tuple[str, str] | None = field(default=None, repr=False, compare=False)
    """The path and the message that an earlier release gave it, which a baseline may hold."""
    _shown: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The offending values that the message quotes, in full."""
    _meant: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """What the message offers in their place."""
    _about: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    """The properties that have those values, in N-Triples syntax."""

    def to_json(self) -> dict[str, Any]:
        keys = ("severity", "code", "path", "message", "line")
        return {key: getattr(self, key) for key in keys}


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda item: (item.path, item.line or 0, item.code, item.message, item._shacl)
    )


def without_hints(message: str) -> str:
    return re.split(r"\. (?:Did you mean|Expected|Among:|Because:) ", message)[0].rstrip(".")


def _as_typed(quoted: re.Match[str]) -> str:
    return found.text if (found := scalars.guess(quoted[1])) else quoted[0]


def _baseline_key(code: str, path: str, message: str) -> tuple[str, str, str]:
    # Neither the line nor the hints: both move when other lines and other notes change.
    # An earlier release took 12.50 for text, and quoted it so. It is now 12.5.
    path = "" if code == "KG700" else path  # which of its causes it stands at is not its own
    return code, path, re.sub(r'"([^"]*)"', _as_typed, without_hints(message))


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
    new, moved = [], set()
    for finding in findings:
        key = _baseline_key(finding.code, finding.path, finding.message)
        if known[key] <= 0 and finding._released:
            key = _baseline_key(finding.code, *finding._released)
            # It was one finding, in the shapes file, however many notes have the value.
            if (key, finding._shacl) in moved:
                continue
            if known[key] > 0 and finding._released[0] != finding.path:
                moved.add((key, finding._shacl))
        known[key] -= 1
        if known[key] < 0:
            new.append(finding)
    return new
