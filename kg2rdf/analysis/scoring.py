"""`strength`: a connection's score, its evidence, and what it comes to in words."""

from dataclasses import dataclass
from typing import Unpack, overload

from kg2rdf.analysis.computed import QueryRun, error_in
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report, note_of, notes_of
from kg2rdf.analysis.selection import Selection, require_count, require_two, with_graph
from kg2rdf.analysis.ties import Tie
from kg2rdf.session.vault import Vault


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


def _reading(tie: Tie, factors: Factors, score: int) -> str:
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
    advice = " A link between them may be missing." if not directions and score >= 30 else ""
    return f"{link[directions]}. They {listed}.{advice}"


def _strength(graph: NoteGraph, note: int, tie: Tie, score: int, rating: str, factors: Factors) -> Strength:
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
    pair = note_of(graph, note), note_of(graph, tie.other)
    return Strength(*pair, score, rating, factors, evidence, _reading(tie, factors, score))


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

    def job(graph: NoteGraph, *notes: int) -> Strength | Strongest:
        if b is not None:
            require_two(graph, *notes)
        run = QueryRun(graph, "graph/strength", dict(zip("ab", map(graph.node, notes), strict=False)))
        rows = run.rows("other score rating direct shared structural metadata")[:limit]
        found = tuple(
            _strength(graph, notes[0], run.ties[other], score, rating, Factors(*points))
            for other, score, rating, *points in rows
        )
        if b is None:
            return Strongest(note_of(graph, notes[0]), found)
        if not found:
            raise error_in(run.query, "It gives no row for these two notes. Loosen its filter.")
        return found[0]

    return with_graph(vault.session, selection, job, *([a] if b is None else [a, b]))
