"""`strength`: a connection's score, its evidence, and what it comes to in words."""

from dataclasses import dataclass
from typing import Unpack, overload

from kg2rdf.analysis.computed import ties
from kg2rdf.analysis.computed.notegraph import NoteGraph
from kg2rdf.analysis.reading import Selection, read, require_count, require_two
from kg2rdf.analysis.report import Note, Report, note_of, notes_of
from kg2rdf.session.vault import Vault

_RATINGS = ((80, "Very Strong"), (60, "Strong"), (40, "Moderate"), (20, "Weak"), (0, "Minimal"))


@dataclass(frozen=True)
class Factors(Report):
    direct: int
    shared: int
    structural: int
    metadata: int


@dataclass(frozen=True)
class Evidence(Report):
    a_mentions_b: int
    b_mentions_a: int
    a_links_to: int
    """How many third notes."""
    b_links_to: int
    both_link_to: tuple[Note, ...]
    folder: str | None
    distance: int | None
    """None past three."""
    maps: tuple[Note, ...]
    tags: tuple[str, ...]
    types: tuple[str, ...]


@dataclass(frozen=True)
class Strength(Report):
    a: Note
    b: Note
    score: int
    rating: str
    factors: Factors
    evidence: Evidence
    reading: str


@dataclass(frozen=True)
class Strongest(Report):
    note: Note
    connections: tuple[Strength, ...]


def _reading(tie: ties.Tie, factors: Factors) -> str:
    directions = sum(map(bool, tie.mentions))
    link = (
        "Neither links to the other",
        "One links to the other, with no link back",
        "They link to each other",
    )
    alike = [
        words
        for holds, words in (
            (factors.shared >= 13, "draw on much the same notes"),
            (0 < factors.shared < 13, "draw on some of the same notes"),
            (tie.folder or tie.maps, "are filed together"),
            (tie.tags, "are tagged alike"),
            (tie.types, "are of one type"),
        )
        if holds
    ]
    if not alike:
        return f"{link[directions]}, and they have {'nothing else' if directions else 'little'} in common."
    listed = " and ".join(filter(None, (", ".join(alike[:-1]), alike[-1])))
    advice = " A link between them may be missing." if not directions and sum(tie.factors()) >= 30 else ""
    return f"{link[directions]}. They {listed}.{advice}"


def _strength(graph: NoteGraph, note: int, tie: ties.Tie) -> Strength:
    factors, score = Factors(*tie.factors()), sum(tie.factors())
    evidence = Evidence(
        *tie.mentions,
        *tie.targets,
        notes_of(graph, tie.common),
        tie.folder or None,
        tie.distance,
        notes_of(graph, tie.maps),
        tuple(sorted(tie.tags)),
        tuple(sorted(tie.types)),
    )
    rating = next(name for least, name in _RATINGS if score >= least)
    return Strength(
        note_of(graph, note),
        note_of(graph, tie.other),
        score,
        rating,
        factors,
        evidence,
        _reading(tie, factors),
    )


@overload
def strength(
    vault: Vault, a: str, b: str, *, limit: int = 10, **selection: Unpack[Selection]
) -> Strength: ...
@overload
def strength(
    vault: Vault, a: str, b: None = None, *, limit: int = 10, **selection: Unpack[Selection]
) -> Strongest: ...
def strength(
    vault: Vault, a: str, b: str | None = None, *, limit: int = 10, **selection: Unpack[Selection]
) -> Strength | Strongest:
    """How strongly two notes are connected, from 0 to 100. With one note, its `limit` strongest connections."""
    require_count("limit", limit)

    def job(graph: NoteGraph, note: int, other: int | None = None) -> Strength | Strongest:
        if other is None:
            found = ties.strongest(graph, note, limit)
            return Strongest(note_of(graph, note), tuple(_strength(graph, note, tie) for tie in found))
        require_two(graph, note, other)
        return _strength(graph, note, next(ties.ties(graph, note, [other])))

    return read(vault.session, selection, job, *([a] if b is None else [a, b]))
