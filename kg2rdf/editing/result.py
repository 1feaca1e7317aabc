"""What an edit did, or would do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.writer import Change


@dataclass(frozen=True)
class Skipped:
    """A note that was left as it is."""

    path: str
    reason: str
    line: int | None = None
    unreadable: bool = False
    """True if it could not be read, so that whether it needs an edit is not known."""


def _counts(findings: Sequence[Finding] | None) -> dict[str, int] | None:
    if findings is None:
        return None
    errors = sum(finding.severity == "ERROR" for finding in findings)
    fixable = sum(finding.fixable for finding in findings)
    return {"errors": errors, "warnings": len(findings) - errors, "fixable": fixable}


@dataclass(frozen=True)
class EditResult:
    dry_run: bool
    _changes: Sequence[Change] = field(repr=False)
    skipped: Sequence[Skipped] = ()
    notices: Sequence[str] = ()
    moved: tuple[str, str] | None = None
    """The old and the new path of a renamed note."""
    before: Sequence[Finding] | None = field(default=None, repr=False)
    after: Sequence[Finding] | None = field(default=None, repr=False)
    """`fix` gives the findings before, and after unless it is a dry run."""

    @property
    def changed(self) -> list[str]:
        """The notes whose content changes, by their paths afterwards."""
        old, new = self.moved or ("", "")
        return sorted(new if change.path == old else change.path for change in self._changes)

    @cached_property
    def diff(self) -> str:
        """A unified diff. With a move it has git's headers, which `git apply` and `patch -p1` both take."""
        if not self.moved:
            return "".join(change.diff() for change in self._changes)
        old, new = self.moved
        own = "".join(change.diff(new) for change in self._changes if change.path == old)
        others = (f"diff --git a/{c.path} b/{c.path}\n{c.diff()}" for c in self._changes if c.path != old)
        return f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n{own}{''.join(others)}"

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "dry_run": self.dry_run,
            "changed": self.changed,
            "skipped": [{"path": s.path, "line": s.line, "reason": s.reason} for s in self.skipped],
            "notices": list(self.notices),
        }
        if self.moved:
            document["moved"] = {"from": self.moved[0], "to": self.moved[1]}
        if self.before is not None:
            document |= {"before": _counts(self.before), "after": _counts(self.after)}
        return document | ({"diff": self.diff} if self.dry_run else {})
