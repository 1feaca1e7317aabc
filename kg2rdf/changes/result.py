"""What `diff` returns."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.jsonform import json_object

ADDED, REMOVED, NOW_INFERRED, NOW_WRITTEN = KINDS = ("added", "removed", "now_inferred", "now_written")


@dataclass(frozen=True)
class Change:
    """One statement that came, went, or passed between written and inferred."""

    kind: str
    predicate: str
    value: str | None
    """An IRI or a literal's text. None for a nested value or a list, which only `text` shows."""
    text: str
    """The predicate, the value and an edge's metadata, for people."""
    inferred: bool
    also: tuple[str, ...] = ()
    """The other predicates under which the same fact changed in the same way."""


@dataclass(frozen=True)
class NoteDiff:
    """The changes to one note, or to something else that the notes describe."""

    path: str | None
    """From the root. None for what is not a note."""
    name: str
    """The path, or else a missing note's link or a resource's short IRI."""
    iri: str
    status: str
    """`added`, `removed`, `moved` or `changed`."""
    moved_from: str | None
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Diff:
    """True if anything differs."""

    before: str
    after: str | None
    """The revisions as they were given. None is the working tree."""
    before_commit: str
    after_commit: str | None
    notes: tuple[NoteDiff, ...]
    notices: tuple[str, ...]
    """What could not be read or compared, such as frontmatter that does not parse."""

    def __bool__(self) -> bool:
        return bool(self.notes)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.kind for note in self.notes for change in note.changes)
        return {kind: found[kind] for kind in KINDS}

    def to_json(self) -> dict[str, Any]:
        return json_object(
            self, "before", "after", "before_commit", "after_commit", "counts", "notes", "notices"
        )
