"""What is remembered beside a dataset so that the next change costs only what it touches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import Triple
from kg2rdf.core.model import Model, Scope
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.notes.scan import Stamp
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.cache.freshness import NoteRecord

MOST_CHANGES = 2000
"""Past this, the list of changes is dropped, and reasoning starts afresh."""


Edits = dict[str, bool]
"""The triples that came or went, as lines of N-Triples, each with whether the first that it did was to come."""


def with_edits(
    known: Edits | None,
    removed: Collection[ox.Triple],
    added: Collection[ox.Triple],
    most: int = MOST_CHANGES,
) -> Edits | None:
    """None for too many. One that came and went is no edit, as the reasoner takes each that is gone to have counted."""
    if known is None or len(known) + len(removed) + len(added) > most:
        return None
    edits, stored = dict(known), as_stored(triple.object for triple in (*removed, *added))
    gone, come = ({f"{s} {p} {stored.get(o, o)} .\n" for s, p, o in triples} for triples in (removed, added))
    for line in gone:
        if edits.setdefault(line, False):
            del edits[line]
    return dict.fromkeys(come, True) | edits


class Worded(NamedTuple):
    """A note's findings, and what they rest on apart from the note."""

    results: set[Result]
    findings: list[Finding]
    reads: frozenset[str]
    """The properties and classes that were read of other notes."""
    near: frozenset[str]
    """The names for which a note was to be suggested."""
    rests_on_files: bool
    """Whether a file that comes or goes can change them."""
    anchored: dict[str, bytes]
    """The digests of the notes whose anchors decided them."""


@dataclass
class ValidationState:
    """Validation so far, and what has changed since."""

    results: dict[int, set[Result]] = field(default_factory=dict)
    """By the index of the check. One that is absent has to be run on the whole graph."""
    notes: set[str] = field(default_factory=set)
    """The IRIs of the notes that were mapped again, before and after."""
    terms: set[str] = field(default_factory=set)
    """The properties and classes that gained or lost a triple."""
    triples: set[str] | None = field(default_factory=set)
    """Those that came or went, as lines of N-Triples. None for too many."""
    worded: dict[str, Worded] = field(default_factory=dict)
    """By path."""
    inconsistent: dict[Triple, tuple[Finding, ...]] | None = None
    """By its mark, each as it reads at every statement that causes it. None after any change."""

    def note_edits(self, changed: Collection[ox.Triple], terms: Collection[str]) -> None:
        self.terms.update(terms)
        self.inconsistent = None
        if self.triples is None or len(self.triples) + len(changed) > 5 * MOST_CHANGES:
            self.triples = None
        else:
            self.triples.update(f"{triple} .\n" for triple in changed)


class DataFile(NamedTuple):
    stamp: Stamp | None
    digest: bytes
    imported: bytes
    """The digest of the IRIs that gave way to those of imported notes."""
    unfollowed: dict[str, int]
    """How many of its axioms of each kind are not reasoned with."""
    contents: int = 0
    """How many of its triples are left out as contents of the vault's own notes and files."""


@dataclass
class DataState:
    """The outside data in the store, and the vault's edits since. Those are None for too many."""

    files: dict[str, DataFile] = field(default_factory=dict)
    """By the graph that holds each."""
    used: list[str] = field(default_factory=list)
    """The graphs that the data graph was made from."""
    unmerged: Edits | None = None
    unreasoned: Edits | None = None

    def note_edits(self, removed: Collection[ox.Triple], added: Collection[ox.Triple]) -> None:
        if self.used:
            self.unmerged = with_edits(self.unmerged, removed, added, 5 * MOST_CHANGES)
            self.unreasoned = with_edits(self.unreasoned, removed, added)


@dataclass
class ContentsState:
    stale: set[str] | None = None
    """The notes whose contents in the store may be wrong. None: all."""
    files: bytes | None = None
    """The digest of the other files' paths and stamps, while their graph is right."""
    problems: list[str] = field(default_factory=list)
    """On canvases and bases that could not be read."""

    def note_edits(self, touched: Iterable[str], remapped: Collection[str]) -> None:
        if self.stale is not None:
            self.stale.update(touched, remapped)
            self.stale = None if len(self.stale) > MOST_CHANGES else self.stale
        self.files = None if remapped else self.files


@dataclass
class ExportState:
    checksum: int | None = None
    """Of the file that holds the asserted graph in an export's order. None: no such file is of use."""
    stale: set[str] = field(default_factory=set)
    """The subjects that have gained or lost a triple since it was written."""

    def note_edits(self, triples: Iterable[ox.Triple]) -> None:
        if self.checksum is not None:
            self.stale.update(triple.subject.value for triple in triples)  # type: ignore[union-attr]
            if len(self.stale) > 5 * MOST_CHANGES:
                self.checksum, self.stale = None, set()


@dataclass
class CacheState:
    fingerprint: bytes
    model: Model
    scope: frozenset[str] | None
    """The properties and classes that the dataset holds. None is all."""
    stamps: dict[str, Stamp | None]
    identities: Mapping[str, Identity]
    records: dict[str, NoteRecord]
    others: Sequence[str]
    unreasoned: Edits | None = None
    """Changes since the inferred graph was right. None: it has to be worked out afresh."""
    checked: ValidationState = field(default_factory=ValidationState)
    data: DataState = field(default_factory=DataState)
    contents: ContentsState = field(default_factory=ContentsState)
    exported: ExportState = field(default_factory=ExportState)
    is_stored: bool = True
    """False where the cache holds the findings alone, and its store is not written yet."""
    dirty: bool = True
    """Whether it differs from what the cache holds."""

    def holds(self, scope: Scope | None) -> bool:
        """Whether the dataset has all that a job with this scope reads."""
        if self.scope is None:
            return True
        needed = scope(self.model) if scope else None
        return needed is not None and needed <= self.scope
