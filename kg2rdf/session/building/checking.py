"""Keeps the results of the product's own shapes current, running only what a change can affect."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.reasoning.reach import cyclic_core
from kg2rdf.core.reasoning.rules import Directed
from kg2rdf.core.shacl.checks import Result, run_check
from kg2rdf.core.shacl.footprint import affected, neighbours
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.store.dataset import Dataset, from_ntriples, term_of
from kg2rdf.core.validation.rulebook import LINK_CODES, own_shapes
from kg2rdf.session.building.whole_checks import run_whole
from kg2rdf.session.cache.state import CacheState

_MOST_NODES = 2000
"""Past this many, a check is quicker on the whole graph."""


def triples_of(dataset: Dataset, note: str) -> Iterator[ox.Triple]:
    """Those about the note, and about the edges, mentions and values that hang from it."""
    subjects, seen, base = [ox.NamedNode(note)], set(), dataset.prefixes["note"]
    for subject in subjects:
        for triple in dataset.triples(ASSERTED, subject):
            yield triple
            part = triple.object
            if type(part) is ox.NamedNode and is_part(part.value, base) and part not in seen:
                seen.add(part)
                subjects.append(part)


class _Recheck:
    """Each way gives a check's results after the pending edits, or None if it has to run on the whole graph."""

    def __init__(self, dataset: Dataset, state: CacheState, settings: Settings):
        self.dataset, self.checked, self.book = dataset, state.checked, state.model.rulebook
        self.most_pairs = settings.limits.transitive_pairs

    @cached_property
    def _in_notes(self) -> set[str]:
        return {str(t.subject) for note in self.checked.notes for t in triples_of(self.dataset, note)}

    @cached_property
    def _changed(self) -> list[ox.Triple]:
        return list(from_ntriples("".join(self.checked.triples or ())))

    def _run(self, n: int, focus: Collection[str]) -> set[Result]:
        return run_check(self.dataset, self.book.checks[n], [ASSERTED], focus) if focus else set()

    def _in_edited_notes(self, n: int) -> set[Result] | None:
        if len(notes := self.checked.notes) >= _MOST_NODES:
            return None
        base = self.dataset.prefixes["note"]

        def is_edited(iri: str) -> bool:
            return iri in notes or (iri.rpartition(";")[0] in notes and is_part(iri, base))

        kept = {result for result in self.checked.results[n] if not is_edited(result.focus[1:-1])}
        return kept | self._run(n, self._in_notes)

    def _at(self, n: int, nodes: set[Any]) -> set[Result] | None:
        if len(nodes) > _MOST_NODES or any(type(node) is not ox.NamedNode for node in nodes):
            return None
        focus = set(map(str, nodes))
        return {result for result in self.checked.results[n] if result.focus not in focus} | self._run(
            n, focus
        )

    def _on_cycles(self, n: int, steps: Iterable[Directed], changed: list[ox.Triple]) -> set[Result] | None:
        """A new cycle has a changed triple on it. An old one is reached from where it was reported, or from one."""
        ends = (end.value for t in changed for end in (t.subject, t.object) if type(end) is ox.NamedNode)
        waiting = [*ends, *(result.focus[1:-1] for result in self.checked.results[n])]
        edges: dict[str, list[str]] = {}
        for node in waiting:
            if len(edges) > _MOST_NODES:
                return None
            if node not in edges:
                near = (
                    x for step in steps for x in neighbours(self.dataset, ASSERTED, ox.NamedNode(node), step)
                )
                edges[node] = [other.value for other in near if type(other) is ox.NamedNode]
                waiting += edges[node]
        core = cyclic_core(edges)
        # The whole run says whether there are too many to follow.
        return self._run(n, [f"<{node}>" for node in core]) if len(core) ** 2 <= self.most_pairs else None

    def results(self, n: int) -> set[Result] | None:
        check = self.book.checks[n]
        rule = self.book.rules[check.shape]
        if rule.local:
            return self._in_edited_notes(n)
        if self.checked.triples is None:
            return None
        changed = [triple for triple in self._changed if term_of(triple) in check.reads]
        if rule.on_cycle_of:
            return self._on_cycles(n, rule.on_cycle_of, changed)
        walks = self.book.footprints[check.shape]
        return None if walks is None else self._at(n, affected(self.dataset, ASSERTED, walks, changed))


def _with_pyshacl(dataset: Dataset, state: CacheState, links: bool) -> set[Result]:
    from kg2rdf.core.shacl.validator import validate_dataset

    shapes = ShapesGraph(own_shapes(state.model.ontology, state.model.rules, links))
    return validate_dataset(dataset, shapes, [ASSERTED])


def refresh_results(
    opened: Callable[[], Dataset],
    state: CacheState,
    settings: Settings,
    links: bool,
    skip: Collection[str] = (),
    tolerant: bool = False,
) -> set[Result]:
    """The results of every check but those with a code in `skip`. With `tolerant`, one that is refused waits.

    The store is opened only if there is something to check.
    """
    progress.step("Validating")
    if settings.engine != "fast":
        rules = state.model.rulebook.rules
        return {
            found for found in _with_pyshacl(opened(), state, links) if rules[found.shape].code not in skip
        }
    book, checked = state.model.rulebook, state.checked
    skip = {*skip, *(() if links else LINK_CODES)}
    wanted = [n for n, check in enumerate(book.checks) if book.rules[check.shape].code not in skip]
    stale = {n for n in checked.results if not book.checks[n].reads.isdisjoint(checked.terms)}
    recheck = _Recheck(opened(), state, settings) if stale.intersection(wanted) else None
    for n in stale:
        if (found := recheck.results(n) if recheck and n in wanted else None) is None:
            del checked.results[n]
        else:
            checked.results[n] = found
    whole = [n for n in wanted if n not in checked.results]
    state.dirty |= bool(whole or checked.notes)
    checked.notes, checked.terms, checked.triples = set(), set(), set()
    if whole:
        checked.results |= run_whole(opened(), state, settings, whole, tolerant)
    return set[Result]().union(*(checked.results.get(n, ()) for n in wanted))
