"""Runs the conflict checks, and gives each row its notes and the written edges behind it."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

import pyoxigraph as ox

from kg2rdf.analysis.computed.inputs import complete
from kg2rdf.analysis.computed.notegraph import edge_name
from kg2rdf.analysis.computed.source import Source
from kg2rdf.analysis.evidence import Grounds, Triple
from kg2rdf.analysis.report import Report
from kg2rdf.base.terms import KG, edge_iri
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.store.dataset import Rows
from kg2rdf.core.store.named import named_query
from kg2rdf.session.snapshot import Snapshot

_SUCCESSOR = f"{KG}successor"


@dataclass(frozen=True)
class Involved(Report):
    id: str
    """Its kg.id, or its name if it has none."""
    title: str
    path: str | None
    """None for a missing note."""


@dataclass(frozen=True)
class Written(Report):
    """An edge as a note has it, by titles."""

    source: str
    edge: str
    target: str
    path: str | None
    line: int | None


@dataclass(frozen=True, kw_only=True)
class Conflict(Report):
    notes: tuple[Involved, ...]
    evidence: tuple[Written, ...] = ()


@dataclass(frozen=True)
class OpposingPolarity(Conflict):
    left: str
    left_polarity: str
    right: str
    right_polarity: str
    cause_similarity: float
    effect_similarity: float
    left_cause: str
    left_effect: str
    right_cause: str
    right_effect: str


@dataclass(frozen=True)
class Contradiction(Conflict):
    source: str
    target: str
    edge: str


@dataclass(frozen=True)
class SupersessionCycle(Conflict):
    cycle: tuple[str, ...]


@dataclass(frozen=True)
class SupersessionChain(Conflict):
    from_: str
    hops: tuple[str, ...]
    head: str


@dataclass(frozen=True)
class EdgeConflict(Conflict):
    note: str
    edge: str
    target: str


@dataclass(frozen=True)
class EdgeCycle(Conflict):
    edge: str
    cycle: tuple[str, ...]


@dataclass(frozen=True)
class OpposedEdges(Conflict):
    source: str
    target: str
    edges: tuple[str, str]


@dataclass(frozen=True)
class Conflicts(Report):
    opposing_polarity: tuple[OpposingPolarity, ...]
    unresolved_contradicts: tuple[Contradiction, ...]
    supersession_cycles: tuple[SupersessionCycle, ...]
    supersession_chains: tuple[SupersessionChain, ...]
    unadjudicated_disputed: tuple[EdgeConflict, ...]
    edge_cycles: tuple[EdgeCycle, ...]
    opposed_edges: tuple[OpposedEdges, ...]
    rests_on_deprecated: tuple[EdgeConflict, ...]

    def __len__(self) -> int:
        return sum(len(getattr(self, item.name)) for item in dataclasses.fields(self))


C = TypeVar("C", bound=Conflict)


class _Checks:
    """A method for each check, named as its query is."""

    def __init__(
        self, snapshot: Snapshot, source: Source, written: Iterable[Triple], thresholds: Mapping[str, float]
    ):
        # A check's input is read again for its report.
        self.source = Source(cache(source.select), snapshot)
        self.snapshot, self.thresholds = snapshot, thresholds
        self.successors: dict[str, str] = dict(source.rows("graph/successors"))
        pointers = ((note, _SUCCESSOR, successor) for note, successor in self.successors.items())
        self.grounds = Grounds(snapshot.model.rules, [*written, *pointers])
        self._lines: dict[str, dict[tuple[str, str], int]] = {}

    def rows(self, name: str, bindings: Mapping[str, float] | None = None) -> Rows:
        return self.source.select(
            complete(named_query(name), bindings or {}, self.source.select, self.snapshot)
        )

    @cached_property
    def _missing(self) -> dict[str, str]:
        return dict(sorted(self.source.rows("graph/missing"), reverse=True))

    def note(self, iri: str) -> Involved:
        names = self.snapshot.names
        if path := self.snapshot.iris.path(iri):
            return Involved(names.notes[path].id or name_of(path), names.title(path), path)
        name = self._missing.get(iri) or name_of(iri)
        return Involved(name, name, None)

    def notes(self, *iris: str) -> tuple[Involved, ...]:
        return tuple(map(self.note, iris))

    def written(self, triple: Triple, line: int | None = None) -> Written:
        source, edge, target = triple
        if line is None and source not in self._lines:
            rows = self.source.rows("graph/edges-from", {"note": ox.NamedNode(source)})
            self._lines[source] = {row[1:3]: row[3] for row in sorted(rows, reverse=True)}
        name = "deprecated_by" if edge == _SUCCESSOR else edge_name(edge)
        start, end = self.notes(source, target)
        return Written(
            start.title, name, end.title, start.path, line or self._lines[source].get((edge, target))
        )

    def evidence(self, triples: Iterable[Triple]) -> tuple[Written, ...]:
        return tuple(map(self.written, triples))

    def opposing_polarity(self) -> Iterator[OpposingPolarity]:
        rows = self.rows("opposing_polarity", self.thresholds)
        texts: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
        for iri, _, _, cause, effect in sorted(self.source.rows("graph/mechanisms")):
            causes, effects = texts.setdefault(iri, ({}, {}))
            causes[cause] = effects[effect] = None
        for left, left_polarity, right, right_polarity, cause, effect in rows:
            a, b = notes = self.notes(left, right)
            a_cause, a_effect, b_cause, b_effect = ("; ".join(parts) for parts in texts[left] + texts[right])
            yield OpposingPolarity(
                *(a.id, left_polarity, b.id, right_polarity, float(cause), float(effect)),
                *(a_cause, a_effect, b_cause, b_effect),
                notes=notes,
            )

    def unresolved_contradicts(self) -> Iterator[Contradiction]:
        edge, backwards = edge_iri("contradicts"), [(edge_iri("contradicted_by"), True)]
        for source, target in self.rows("unresolved_contradicts"):
            grounds = self.grounds.of(source, edge, target, backwards)
            start, name, end = grounds[0] if len(grounds) == 1 else (source, edge, target)
            grounds += self.grounds.of(target, edge, source, backwards)
            a, b = notes = self.notes(start, end)
            evidence = self.evidence(dict.fromkeys(grounds))
            yield Contradiction(a.id, b.id, edge_name(name), notes=notes, evidence=evidence)

    def _succession(self, first: str, last: str) -> tuple[Involved, ...]:
        iris = [first, self.successors[first]]
        while iris[-1] != last:
            iris.append(self.successors[iris[-1]])
        return self.notes(*iris)

    def supersession_cycles(self) -> Iterator[SupersessionCycle]:
        for note, _ in self.rows("supersession_cycles"):
            notes = self._succession(note, note)
            yield SupersessionCycle(tuple(note.id for note in notes), notes=notes[:-1])

    def supersession_chains(self) -> Iterator[SupersessionChain]:
        for first, _, head in self.rows("supersession_chains"):
            notes = self._succession(first, head)
            yield SupersessionChain(notes[0].id, tuple(note.id for note in notes), notes[-1].id, notes=notes)

    def unadjudicated_disputed(self) -> Iterator[EdgeConflict]:
        for source, edge, target, line in self.rows("unadjudicated_disputed"):
            a, b = notes = self.notes(source, target)
            evidence = (self.written((source, edge, target), line),)
            yield EdgeConflict(a.id, edge_name(edge), b.id, notes=notes, evidence=evidence)

    def edge_cycles(self) -> Iterator[EdgeCycle]:
        for edge, note, _ in self.rows("edge_cycles"):
            steps = self.grounds.cycle(note, edge)
            notes = self.notes(note, *(reached for reached, _ in steps[:-1]))
            cycle = tuple(note.id for note in (*notes, notes[0]))
            yield EdgeCycle(edge_name(edge), cycle, notes=notes, evidence=self.evidence(t for _, t in steps))

    def opposed_edges(self) -> Iterator[OpposedEdges]:
        for source, edge, opposite, target in self.rows("opposed_edges"):
            a, b = notes = self.notes(source, target)
            evidence = self.evidence(
                t for iri in (edge, opposite) for t in self.grounds.of(source, iri, target)
            )
            yield OpposedEdges(
                a.id, b.id, (edge_name(edge), edge_name(opposite)), notes=notes, evidence=evidence
            )

    def rests_on_deprecated(self) -> Iterator[EdgeConflict]:
        for source, edge, target in self.rows("rests_on_deprecated"):
            a, b = notes = self.notes(source, target)
            evidence = self.evidence(self.grounds.of(source, edge, target))
            yield EdgeConflict(a.id, edge_name(edge), b.id, notes=notes, evidence=evidence)


def find_conflicts(
    snapshot: Snapshot,
    source: Source,
    written: Sequence[Triple],
    within: Callable[[str], bool],
    thresholds: Mapping[str, float],
) -> Conflicts:
    """Those that involve a note `within`. `written` is every edge that a note states and that still holds."""
    checks = _Checks(snapshot, source, written, thresholds)

    def chosen(found: Iterable[C]) -> tuple[C, ...]:
        kept = (item for item in found if any(note.path and within(note.path) for note in item.notes))
        return tuple(sorted(kept, key=lambda item: [note.path or note.id for note in item.notes]))

    return Conflicts(*(chosen(getattr(checks, item.name)()) for item in dataclasses.fields(Conflicts)))
