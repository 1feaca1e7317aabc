"""What an edit did, or would do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.writer import Change, git_header


@dataclass(frozen=True)
class Skipped:
    """A file that was left as it is."""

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
    """The old and the new path of a renamed file or folder."""
    before: Sequence[Finding] | None = field(default=None, repr=False)
    after: Sequence[Finding] | None = field(default=None, repr=False)
    """`fix` gives the findings before, and after unless it is a dry run."""
    _carried: Sequence[str] = field(default=(), repr=False)
    """The old path of each file that moves."""

    def _afterwards(self, path: str) -> str:
        old, new = self.moved or (path, path)
        return new + path[len(old) :] if (path + "/").startswith(old + "/") else path

    @property
    def changed(self) -> list[str]:
        """The files whose content changes, by their paths afterwards."""
        return sorted(self._afterwards(change.path) for change in self._changes)

    @cached_property
    def diff(self) -> str:
        """A unified diff. With a move it has git's headers, which `git apply` and `patch -p1` both take."""
        if not self.moved:
            return "".join(change.diff() for change in self._changes)
        changes, parts = {change.path: change for change in self._changes}, []
        for old in self._carried:
            new = self._afterwards(old)
            parts.append(git_header(old, new))
            parts.append(changes.pop(old).diff(new) if old in changes else "")
        others = (git_header(path, path) + change.diff() for path, change in changes.items())
        return "".join([*parts, *others])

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
