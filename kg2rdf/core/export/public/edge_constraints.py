"""An edge's domain, range, max_count, acyclic and irreflexive as constraints on what is published."""

import graphlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import edge_iri, edge_name, literal, type_iri, xml_name
from kg2rdf.core.export.public.compared import ComparedNote
from kg2rdf.core.export.public.constraints import Constraint, admitting, any_of, either
from kg2rdf.core.export.public.graph import Pair, PublicGraph
from kg2rdf.core.ontology.model import EdgeType
from kg2rdf.core.publishing.terms import PublicTerms

Feeders = Callable[[str], Set[tuple[str, bool]]]
"""The properties of which one triple gives a property, each with whether it is followed backwards."""


def _has_cycle(pairs: Set[Pair]) -> bool:
    try:
        graphlib.TopologicalSorter(grouped(pairs)).prepare()
    except graphlib.CycleError:
        return True
    return False


def _loops(pairs: Set[Pair]) -> set[str]:
    return {source for source, target in pairs if source == target}


class EdgeConstraints:
    def __init__(
        self, notes: Sequence[ComparedNote], graph: PublicGraph, terms: PublicTerms, feeders: Feeders
    ):
        self.notes, self.graph, self.terms, self.feeders = notes, graph, terms, feeders
        self.constraints: list[Constraint] = []
        self.unsaid: dict[str, set[str]] = {}
        """Each rule that cannot be held against some things, with those."""
        self._stated = grouped(
            (name, (note.me, terms, o)) for note in notes for name, terms, o in note.edges()
        )
        for edge in terms.ontology.edges.values():
            self._edge(edge)

    def _misfits(self, types: Sequence[str]) -> set[str]:
        """A thing with no type is none."""
        fitting = {f"<{type_iri(name)}>" for name in self.terms.ontology.with_subtypes(*types)}
        return {note.me for note in self.notes if note.is_typed and not note.classes & fitting}

    def _typed(self, types: Sequence[str], things: Set[str], bad: Set[str]) -> str:
        classes = (term for name in types for term in self.terms.of_type(name)[:1])
        return any_of(admitting(things - bad, bad, classes, self.graph))

    def _tests(
        self, edge: EdgeType, stated: Set[Pair], found: Set[Pair], step: str
    ) -> Iterator[tuple[str, bool, str, Set[str]]]:
        """Each rule's name, whether it is about the targets, its test, and the sources that it would wrong."""
        if edge.domain:
            bad = self._misfits(edge.domain) & {s for s, _ in stated}
            yield "domain", False, self._typed(edge.domain, {s for s, _ in found}, bad), set()
        if edge.range:
            bad = self._misfits(edge.range) & {o for _, o in stated}
            spared = {s for s, o in found if o in bad} - {s for s, o in stated if o in bad}
            yield "range", True, self._typed(edge.range, {o for _, o in found}, bad), spared
        if (most := edge.max_count) is not None:
            before, after = Counter(s for s, _ in stated), Counter(s for s, _ in found)
            yield "max_count", True, f"sh:maxCount {most}", {s for s in after if before[s] <= most < after[s]}
        if edge.acyclic or edge.irreflexive:
            query = f"SELECT DISTINCT $this WHERE {{ $this {step}{'+' * edge.acyclic} $this }}"
            test = f"sh:sparql [ sh:select {literal(query)} ]"
            if edge.acyclic:
                is_wrong = _has_cycle(found) and not _has_cycle(stated)
                yield "acyclic", False, test, {s for s, _ in found if is_wrong}
            else:
                yield "irreflexive", False, test, _loops(found) - _loops(stated)

    def _edge(self, edge: EdgeType) -> None:
        """Every way of writing the edge counts: by its inverse, or by a narrower edge."""
        stated, steps = set[Pair](), set[tuple[str, bool]]()
        for iri, back in self.feeders(edge_iri(edge.name)):
            for source, predicates, target in self._stated.get(edge_name(iri), ()):
                stated.add((target, source) if back else (source, target))
                steps.update((predicate, back) for predicate in predicates)
        if not stated:
            return
        ordered = sorted(steps)
        found = {(o, s) if back else (s, o) for p, back in ordered for s, o in self.graph.pairs(p)}
        sources = {source for source, _ in found}
        path = either([f"[ sh:inversePath {p} ]" if back else p for p, back in ordered] or [""])
        target = " ; ".join(f"sh:target{'Objects' if back else 'Subjects'}Of {p}" for p, back in ordered)
        step = "(" + "|".join("^" * back + p for p, back in ordered) + ")"
        for word, has_path, test, spared in self._tests(edge, stated, found, step):
            rule = f"`{word}` of the edge {edge.name}"
            self.unsaid[rule] = {source for source, _ in stated - found} | spared
            about = xml_name(edge.name), rule, edge.name, "", True
            self.constraints.append(
                Constraint(*about, path * has_path, test, sources - spared, None, {target: sources})
            )
