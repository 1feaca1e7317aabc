"""The ways to settle each kind of conflict. Each takes in the steps that keep it from raising another."""

import contextlib
import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from kg2rdf.analysis.algorithms.network import back_steps, knots
from kg2rdf.analysis.evidence import EdgeTracer
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.steps import Option, Step, StepWriter, Written, option
from kg2rdf.base.chains import Chains
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import OWL, REL, Triple, edge_iri, edge_name
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import iris_in

_MOST_OPTIONS = 5
_MOST_RESTING = 20
"""Past this many, the edges that rest on a note are no part of the advice to deprecate it."""
_CONTRADICTS = edge_iri("contradicts")
_CONTRADICTED = [(edge_iri("contradicted_by"), True)]

Row = Mapping[str, Any]
Options = Iterator[Option]


class Adviser:
    """Notes are given by their IRIs. Each public method takes the row of one kind of check."""

    def __init__(
        self,
        graph: NoteGraph,
        tracer: EdgeTracer,
        successors: Mapping[str, str],
        places: Callable[[Triple], list[Written]],
        write: StepWriter,
    ):
        self._graph, self._tracer, self._places, self._write = graph, tracer, places, write
        self._names, self._ontology = graph.vault.names, graph.vault.model.ontology
        self._successors, self._chains = successors, Chains(successors.get)
        self._predecessors = grouped((after, before) for before, after in successors.items())
        self._at_dead_end: dict[str, list[Option]] = {}
        """The options that all the chains that end in one note share."""
        self._resting_on = cache(self._find_resting_on)

    def _path(self, note: str) -> str:
        return self._graph.vault.iris.path(note) or ""

    def _title(self, note: str) -> str:
        path = self._path(note)
        return self._names.title(path) if path else self._graph.missing.get(note, note)

    def _called(self, note: str, among: Iterable[str]) -> str:
        """By its path, where its title would not tell it from the others."""
        is_shared = any(other != note and self._title(other) == self._title(note) for other in among)
        return self._path(note) if is_shared else self._title(note)

    @cached_property
    def _deprecated(self) -> set[str]:
        return {note for note, _, _ in self._graph.values(f"{OWL}deprecated")}

    @cached_property
    def _resting_edges(self) -> list[str]:
        return sorted(iri for iri in iris_in(named_query("rests_on_deprecated").text) if iri.startswith(REL))

    def _is_live(self, note: str) -> bool:
        return note in self._graph.number and note not in self._deprecated

    def _can_succeed(self, note: str) -> bool:
        """`deprecate --by` needs an id that no other note has."""
        return (
            self._is_live(note)
            and len(self._names.with_id(self._names.notes[self._path(note)].id or "")) == 1
        )

    def _withdraw(self, triples: Iterable[Triple]) -> list[Step]:
        return [self._write.withdraw(place) for triple in triples for place in self._places(triple)]

    def _sever(self, edge: str, steps: Iterable[tuple[str, str]]) -> list[Step]:
        """Withdraws every written edge that makes one of these steps."""
        return self._withdraw(triple for a, b in steps for triple in self._tracer.between(a, edge, b))

    def _any_of(self, evidence: Sequence[Written]) -> Options:
        """For what a rule or an axiom gives: each edge of its proof."""
        for edge in [edge for edge in evidence if edge.path][:_MOST_OPTIONS]:
            yield option(f"If {edge.source} {edge.edge} {edge.target} is wrong", [self._write.withdraw(edge)])

    def _leading_to(self, note: str) -> list[str]:
        """The notes from which deprecated_by pointers lead to this one, the nearest first."""
        found = [note]
        for reached in found:
            found += (before for before in self._predecessors.get(reached, ()) if before != note)
        return found[1:]

    def _end(self, note: str) -> str:
        """Of its chain of successors. A note that leads into a loop is its own."""
        return end.last if (end := self._chains.end(note)) else note

    def _collapse(self, notes: Iterable[str]) -> list[Step]:
        return self._write.collapse([self._path(note) for note in notes])

    def _find_resting_on(self, note: str) -> list[tuple[str, str]]:
        """The notes that would rest on a deprecated one if this were, each with the edge."""
        return [
            (source, edge)
            for edge in self._resting_edges
            for source in sorted(self._tracer.sources(edge, note))
            if self._is_live(source)
            or (self._tracer.is_transitive(edge) and self._tracer.sources(edge, source))
        ]

    def _can_migrate(self, note: str) -> bool:
        """Whether `fix --migrate` gives it `kg` with no finding: the ontology has its type, and no fields for it."""
        facts = self._write.facts(self._path(note))
        types = {kind.name.text for kind in facts.types} or {"concept"}
        fits = types <= self._ontology.node_types.keys() and not self._ontology.has_schema
        return facts.path.isprintable() and not facts.note.flaws and (fits or "type" in facts.note.kg)

    def _replace(self, loser: str, winner: str) -> Options:
        """Nothing may go on resting on the loser, and what it replaced passes to the winner."""
        unready = [] if self._write.facts(self._path(loser)).note.kg else [loser]
        if not self._names.notes[self._path(winner)].id:
            unready.append(winner)
        elif not self._can_succeed(winner):
            return
        if not all(map(self._can_migrate, unready)):
            return
        when, resting = f"If {self._called(loser, [winner])} is wrong", self._resting_on(loser)
        steps = [
            *self._write.migrate([self._path(note) for note in unready]),
            self._write.deprecate(self._path(loser), self._path(winner)),
            *self._collapse(self._leading_to(loser)),
        ]
        if len(resting) > _MOST_RESTING:
            when += f" (the next run then lists the {len(resting):,} edges that rest on it)"
        elif resting:
            steps += (step for note, edge in resting for step in self._sever(edge, [(note, loser)]))
            notes = list(dict.fromkeys(note for note, _ in resting))
            who = f"{len(notes)} notes stand" if notes[1:] else f"{self._called(notes[0], [loser])} stands"
            when += f", and {who} without it"
        yield option(when, steps)

    def _revive(self, note: str, among: Sequence[str]) -> Option:
        """Once live, it may rest on no deprecated note and contradict no live one, and its chains must be short."""
        resting = (
            step
            for edge in self._resting_edges
            for target in sorted(self._tracer.reached(note, edge) & self._deprecated - {note})
            for step in self._sever(edge, self._tracer.cut(note, edge, target, self._deprecated))
        )
        far = (before for before in self._leading_to(note) if self._successors[before] != note)
        steps = [self._write.revive(self._path(note)), *resting, *self._collapse(far)]
        near = (*self._tracer.sources(_CONTRADICTS, note), *self._tracer.targets(note, _CONTRADICTS))
        rivals = sorted(set(filter(self._is_live, near)))
        steps += self._withdraw(triple for rival in rivals for triple in self._contradicting(note, rival))
        caveat = f", and can be true together with {', '.join(map(self._title, rivals))}" if rivals else ""
        return option(f"If {self._called(note, among)} stands{caveat}", steps)

    def _contradicting(self, a: str, b: str) -> list[Triple]:
        pairs = (a, b), (b, a)
        return [
            triple for x, y in pairs for triple in self._tracer.between(x, _CONTRADICTS, y, _CONTRADICTED)
        ]

    def _tell_apart(self, a: str, b: str) -> list[Step]:
        paths = self._path(a), self._path(b)
        for source, target in (paths, paths[::-1]) if "different_from" in self._ontology.edges else ():
            if self._write.can_link(source, target):
                return [self._write.link(source, "different_from", target)]
        return []

    def mechanisms(self, row: Row, _: Sequence[Written]) -> Options:
        left, right = row["left"], row["right"]
        if left == right:
            for wrong in (row["left_polarity"], row["right_polarity"]):
                yield option(
                    f"If {wrong} is wrong", [self._write.remove_value(self._path(left), "polarity", wrong)]
                )
            return
        if steps := self._tell_apart(left, right):
            yield option("If they are about different things", steps)
        yield from self._replace(left, right)
        yield from self._replace(right, left)

    @cached_property
    def _polarities(self) -> dict[str, list[str]]:
        return grouped(self._graph.mechanisms.keys())

    def _are_opposed(self, a: str, b: str) -> bool:
        pairs = {(one, other) for one in self._polarities.get(a, ()) for other in self._polarities.get(b, ())}
        opposed = self._graph.rows("graph/opposed-polarities") if pairs else []
        return any(pair in pairs or pair[::-1] in pairs for pair in opposed)

    def contradiction(self, row: Row, evidence: Sequence[Written]) -> Options:
        a, b = row["source"], row["target"]
        yield from (decisions := [*self._replace(b, a), *self._replace(a, b)])
        if not (written := self._contradicting(a, b)):
            yield from self._any_of(evidence)
            return
        # The edge was also what kept two opposed mechanisms out of the report.
        apart = self._tell_apart(a, b) if self._are_opposed(a, b) else []
        when = "If both can be true" + ("" if decisions else ", or once you have corrected the wrong one")
        yield option(when, self._withdraw(written) + apart)

    def successor_loop(self, row: Row, _: Sequence[Written]) -> Options:
        members = row["cycle"][:-1][:_MOST_OPTIONS]
        yield from (self._revive(note, members) for note in members)
        if len(members) == 1:
            note, title = members[0], self._title(members[0])
            yield from self._name_successor(note)
            if not self._leading_to(note):
                yield option(f"If nothing replaces {title}", [self._write.drop_successor(self._path(note))])

    def _likely_successors(self, note: str) -> Iterator[str]:
        """A note that `supersedes` it, or one that its deprecated_by misspells."""
        yield from self._tracer.targets(note, edge_iri("superseded_by"))
        if pointer := self._write.facts(self._path(note)).successor:
            paths = self._names.nearest(pointer.text.rpartition(":")[2])
            with contextlib.suppress(Kg2rdfError):
                paths = [self._names.find(pointer.text)]
            yield from map(self._graph.vault.iris.of, paths)

    def _name_successor(self, note: str) -> Options:
        dated: tuple[str, ...] = ()
        if written := self._write.facts(self._path(note)).note.kg.get("superseded_at"):
            with contextlib.suppress(ValueError):
                dated = "--date", datetime.date.fromisoformat(str(written.value)[:10]).isoformat()
        for successor in list(filter(self._can_succeed, dict.fromkeys(self._likely_successors(note))))[:2]:
            step = self._write.deprecate(self._path(note), self._path(successor), *dated)
            when = f"If {self._called(successor, [note])} replaces {self._title(note)}"
            yield option(when, [step, *self._collapse(self._leading_to(note))])

    def successor_chain(self, row: Row, _: Sequence[Written]) -> Options:
        note, head = row["from"], row["head"]
        if head not in self._deprecated:
            yield option(f"To point it at {self._title(head)}", self._collapse([note]))
            return
        if head not in self._at_dead_end:
            self._at_dead_end[head] = [*self._name_successor(head), self._revive(head, [])]
        yield from self._at_dead_end[head]
        when = f"If nothing replaces {self._called(note, [head])}"
        yield option(when, [self._write.drop_successor(self._path(note))])

    def dispute(self, _: Row, evidence: Sequence[Written]) -> Options:
        for when, what in (
            ("If it is still disputed", "list your sources under `evidence`"),
            ("If it holds", "set `status: current`"),
            ("If it does not", "set `status: deprecated`"),
        ):
            yield option(when, [self._write.on_relationship(evidence[0], what)])

    @cached_property
    def _knots(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        """For an acyclic edge type and a note on a cycle, the steps between the notes of its knot."""
        found: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for edge in (edge_iri(name) for name, kind in self._ontology.edges.items() if kind.acyclic):
            for knot in map(set, knots(self._tracer.steps(edge))):
                steps = [(a, b) for a in sorted(knot) for b in self._tracer.targets(a, edge) if b in knot]
                found |= {(edge, note): steps for note in knot}
        return found

    def cycle(self, row: Row, evidence: Sequence[Written]) -> Options:
        edge, shown = row["edge"], row["cycle"]
        if not (steps := self._knots.get((edge, shown[0]))):
            yield from self._any_of(evidence)
            return
        enough = [s for s in list(pairwise(shown))[:_MOST_OPTIONS] if not any(knots(set(steps) - {s}))]
        for a, b in enough:
            when = f"If {self._called(a, shown)} {edge_name(edge)} {self._called(b, shown)} is wrong"
            yield option(when, self._sever(edge, [(a, b)]))
        if not enough:
            cut = back_steps(steps, shown[0])
            yield option("There are several cycles here. To break them all", self._sever(edge, cut))

    def opposed_edges(self, row: Row, evidence: Sequence[Written]) -> Options:
        cuts = {e: self._tracer.cut(row["source"], e, row["target"]) for e in (row["edge"], row["opposite"])}
        options = [
            option(f"If {edge_name(e)} is wrong", self._sever(e, cut)) for e, cut in cuts.items() if cut
        ]
        yield from options or self._any_of(evidence)

    @cached_property
    def _excluding_edges(self) -> set[str]:
        """Those that can rule out another edge between the same notes."""
        disjoint = (
            (name, *kind.disjoint_with) for name, kind in self._ontology.edges.items() if kind.disjoint_with
        )
        return set(map(edge_iri, {"opposes", "contradicts"}.union(*disjoint)))

    def _are_at_odds(self, a: str, b: str) -> bool:
        return any(
            self._tracer.between(a, edge, b) or self._tracer.between(b, edge, a)
            for edge in self._excluding_edges
        )

    def _heir(self, note: str, edge: str, old: str) -> str | None:
        """The live note at the end of the old one's chain, if the edge can lead there and raise no conflict."""
        heir = self._end(old)
        if not self._is_live(heir) or heir == note or heir in self._tracer.targets(note, edge):
            return None
        if self._are_at_odds(note, heir) or not self._write.can_link(self._path(note), self._path(heir)):
            return None
        beyond, kind = self._tracer.reached(heir, edge), self._ontology.edges.get(edge_name(edge))
        if not kind or note in beyond or (self._tracer.is_transitive(edge) and beyond & self._deprecated):
            return None
        types = ({t.name.text for t in self._write.facts(self._path(n)).types} for n in (old, heir))
        return heir if not kind.range or next(types) == next(types) else None

    def deprecated_ground(self, row: Row, evidence: Sequence[Written]) -> Options:
        note, edge, target = row["note"], row["edge"], row["target"]
        if not (cut := self._tracer.cut(note, edge, target, self._deprecated)):
            yield from self._any_of(evidence)
            return
        steps = self._sever(edge, cut)
        (start, old), *others = cut
        if not others and (heir := self._heir(start, edge, old)):
            link = self._write.link(self._path(start), edge_name(edge), self._path(heir))
            yield option(
                f"If {self._title(start)} now rests on {self._called(heir, [old, start])}", [*steps, link]
            )
        # Where the edge to withdraw is a further note's, it is that note that must stand.
        who, ground = (note, target) if others else (start, old)
        yield option(
            f"If {self._title(who)} stands without {self._called(ground, [who, self._end(ground)])}", steps
        )


SETTLEMENTS: dict[str, Callable[[Adviser, Row, Sequence[Written]], Options]] = {
    "mechanisms": Adviser.mechanisms,
    "contradiction": Adviser.contradiction,
    "successor_loop": Adviser.successor_loop,
    "successor_chain": Adviser.successor_chain,
    "dispute": Adviser.dispute,
    "cycle": Adviser.cycle,
    "opposed_edges": Adviser.opposed_edges,
    "deprecated_ground": Adviser.deprecated_ground,
}
"""By the word after `@settle`."""
