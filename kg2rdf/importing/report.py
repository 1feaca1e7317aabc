"""What an import did, and what it left."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kg2rdf.base.jsonform import json_object
from kg2rdf.session.writer import Change


class UnwrittenNote(NamedTuple):
    """A note that was not written."""

    path: str
    id: str | None
    reason: str


class Mapped(NamedTuple):
    term: str
    becomes: str
    statements: int


class Unmapped(NamedTuple):
    term: str
    reason: str
    statements: int


@dataclass
class Tally:
    """How many statements each term had, by what became of them."""

    mapped: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By foreign term and what it becomes."""
    unmapped: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By term and reason."""
    derived: int = 0


@dataclass(frozen=True)
class ImportResult:
    skipped: tuple[UnwrittenNote, ...]
    """The notes that the vault has already."""
    failed: tuple[UnwrittenNote, ...]
    mapped: tuple[Mapped, ...]
    unmapped: tuple[Unmapped, ...]
    derived: int
    """How many statements of an export were inferences, vocabulary or shapes, which no note holds."""
    dry_run: bool
    _changes: tuple[Change, ...] = field(repr=False)
    _settings: tuple[Change, ...] = field(default=(), repr=False)

    @property
    def created(self) -> tuple[str, ...]:
        return tuple(change.path for change in self._changes)

    @property
    def configured(self) -> tuple[str, ...]:
        """The files besides notes that were written or added to: the context and kg2rdf.toml."""
        return tuple(change.path for change in self._settings)

    @cached_property
    def diff(self) -> str:
        return "".join(change.diff() for change in (*self._settings, *self._changes))

    def to_json(self) -> dict[str, Any]:
        report = json_object(self, "created", "skipped", "failed", "mapped", "unmapped", "derived", "dry_run")
        report |= json_object(self, "configured")
        return report | {"diff": self.diff} if self.dry_run else report
