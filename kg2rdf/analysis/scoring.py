"""`strength`: a connection's score, its evidence, and what it comes to in words."""

from dataclasses import field, fields
from typing import Unpack, overload

from kg2rdf.analysis.computed import QueryRun, error_in
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import NOT_IN_JSON, Note, Report
from kg2rdf.analysis.selection import Selection, require_count, require_two, with_graph
from kg2rdf.analysis.ties import Tie
from kg2rdf.base.text import with_and
from kg2rdf.session.vault import Vault


class Factors(Report):
    direct: int
    shared: int
    structural: int
    metadata: int


class Strength(Report):
    a: Note
    b: Note
    score: int
    rating: str
    factors: Factors
    evidence: Tie
    reading: str
    most: Factors = field(repr=False, metadata=NOT_IN_JSON)
    """The points that each factor can give."""


class Strongest(Report):
    note: Note
    connections: tuple[Strength, ...]


def _reading(tie: Tie, overlap: float, score: int) -> str:
    directions = bool(tie.a_mentions_b) + bool(tie.b_mentions_a)
    link = (
        "Neither links to the other",
        "One links to the other, with no link back",
        "They link to each other",
    )
    alike = [
        words
        for holds, words in (
            (overlap >= 0.5, "draw on much the same notes"),
            (0 < overlap < 0.5, "draw on some of the same notes"),
            (tie.folder or tie.maps, "are filed together"),
            (tie.tags, "are tagged alike"),
            (tie.types, "are of one type"),
        )
        if holds
    ]
    if not alike:
        return f"{link[directions]}, and they have {'nothing else' if directions else 'little'} in common."
    advice = " A link between them may be missing." if not directions and score >= 30 else ""
    return f"{link[directions]}. They {with_and(alike)}.{advice}"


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
        most = Factors(*(run.count(f"most_{factor.name}") for factor in fields(Factors)))
        note, found = graph.note(notes[0]), []
        for other, score, rating, *points in run.rows(
            "other score rating direct shared structural metadata", limit
        ):
            tie, factors = run.computed_for(run.ties, "other", other), Factors(*points)
            reading = _reading(tie, factors.shared / (most.shared or 1), score)
            found.append(Strength(note, graph.note(other), score, rating, factors, tie, reading, most))
        if b is None:
            return Strongest(note, tuple(found))
        if not found:
            raise error_in(run.query, "It gives no row for these two notes. Loosen its filter.")
        return found[0]

    return with_graph(vault.session, selection, job, *([a] if b is None else [a, b]))
