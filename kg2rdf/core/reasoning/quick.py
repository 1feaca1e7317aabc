"""What the quick rules gain or lose when a few of the triples that they start from come or go.

SPARQL can walk a chain, but cannot say which pairs are joined only by way of one edge.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import A, Triple
from kg2rdf.core.reasoning.reach import Successors, reached, refuse_past, too_many_pairs
from kg2rdf.core.reasoning.rules import Directed, Key, Rules, key_of
from kg2rdf.core.reasoning.workspace import Workspace

Pair = tuple[str, str]


def _forwards(pairs: Iterable[Pair]) -> Successors:
    return grouped(pairs)


def _backwards(pairs: Iterable[Pair]) -> Successors:
    return grouped((b, a) for a, b in pairs)


def _beyond(wide: set[Pair], narrow: set[Pair], changed: Collection[Pair]) -> Iterator[Pair]:
    """Pairs that a chain in `wide` joins and none in `narrow`: all those that may go by a changed edge."""
    ahead, behind = _forwards(wide), _backwards(wide)
    starts, ends = {a for a, _ in changed}, {b for _, b in changed}
    starts, ends = starts | reached(behind, starts), ends | reached(ahead, ends)
    if len(starts) <= len(ends):
        lesser = _forwards(narrow)
        for x in starts:
            yield from ((x, y) for y in (reached(ahead, [x]) & ends) - reached(lesser, [x]))
    else:
        lesser = _backwards(narrow)
        for y in ends:
            yield from ((x, y) for x in (reached(behind, [y]) & starts) - reached(lesser, [y]))


def _joined(edges: set[Pair], pairs: Collection[Pair]) -> Iterator[Pair]:
    by_start, by_end = _forwards(pairs), _backwards(pairs)
    if len(by_start) <= len(by_end):
        ahead = _forwards(edges)
        return ((x, y) for x, ys in by_start.items() for y in reached(ahead, [x]).intersection(ys))
    behind = _backwards(edges)
    return ((x, y) for y, xs in by_end.items() for x in reached(behind, [y]).intersection(xs))


def _pairs(triples: Iterable[Triple], feeders: Collection[Directed]) -> set[Pair]:
    ways = grouped((f"<{iri}>", backwards) for iri, backwards in feeders)
    return {(o, s) if backwards else (s, o) for s, p, o in triples for backwards in ways.get(p, ())}


class QuickRules:
    def __init__(self, space: Workspace, rules: Rules, limit: int):
        self._space, self._rules, self._limit = space, rules, limit
        self._fed = grouped(
            (f"<{iri}>", (f"<{target}>", backwards))
            for target in rules.implying
            for iri, backwards in rules.feeders(target)
        )
        self._wider = grouped(
            (f"<{narrow}>", f"<{wide}>") for wide, below in rules.subclasses.items() for narrow in below
        )
        self._reads: set[Key] = {(p, "") for p in self._fed} | {(A, kind) for kind in self._wider}
        self._chains = rules.distinct_transitive()
        self._asserted: dict[str, set[Pair]] = {}
        self._bridged: dict[str, set[Pair]] = {}
        """Steps that were taken back, but whose ends a chain still joins. What went by them is known already."""
        self._grown: set[str] = set()

    def reads(self, triple: Triple) -> bool:
        return key_of(triple) in self._reads

    def followed_backwards(self) -> list[str]:
        return [source for source, targets in self._fed.items() if any(back for _, back in targets)]

    def _edges(self, iri: str, graphs: Sequence[str]) -> set[Pair]:
        feeders = self._rules.feeders(iri)
        found = (t for p in {p for p, _ in feeders} for t in self._space.triples(graphs, "", f"<{p}>"))
        return _pairs(found, feeders)

    def _firm_edges(self, iri: str) -> set[Pair]:
        if iri not in self._asserted:
            self._asserted[iri] = self._edges(iri, self._space.asserted)
        return self._asserted[iri]

    def edges(self, iri: str) -> set[Pair]:
        """The single steps of a transitive property."""
        return self._firm_edges(iri) | self._edges(iri, [self._space.base])

    def _at_one_step(self, triples: Iterable[Triple]) -> Iterator[Triple]:
        for s, p, o in triples:
            if p == A:
                yield from ((s, A, wide) for wide in self._wider.get(o, ()))
            else:
                yield from ((o, q, s) if backwards else (s, q, o) for q, backwards in self._fed.get(p, ()))

    def _by_chains(self, triples: Collection[Triple], are_new: bool) -> Iterator[Triple]:
        for iri in self._chains:
            if changed := _pairs(triples, self._rules.feeders(iri)):
                self._grown.update([iri] * are_new)
                edges = self.edges(iri)
                if are_new:
                    narrow = (edges - changed) | self._bridged.get(iri, set())
                else:
                    narrow = self._firm_edges(iri)
                    self._bridged.setdefault(iri, set()).update(_joined(narrow, changed - narrow))
                for number, (x, y) in enumerate(_beyond(edges, narrow, changed), 1):
                    if are_new and number > self._limit:
                        raise too_many_pairs(self._limit, iri)
                    yield from self._at_one_step([(x, f"<{iri}>", y)])

    def gained(self, triples: Collection[Triple]) -> set[Triple]:
        """At least all that is new now that these are among the triples to start from."""
        return {*self._at_one_step(triples), *self._by_chains(triples, True)}

    def at_risk(self, triples: Collection[Triple]) -> Iterator[Triple]:
        """At least all that cannot do without these, which are still among the triples to start from."""
        yield from self._at_one_step(triples)
        yield from self._by_chains(triples, False)

    def _from_one(self, triple: Triple) -> bool:
        s, p, o = triple
        if p == A:
            sources = [(s, A, f"<{narrow}>") for narrow in self._rules.subclasses.get(o[1:-1], ())]
        else:
            feeders = self._rules.feeders(p[1:-1]) if p[1:-1] in self._rules.implying else ()
            sources = [(o, f"<{q}>", s) if backwards else (s, f"<{q}>", o) for q, backwards in feeders]
        start = {*self._space.asserted, self._space.base}
        return any(not start.isdisjoint(self._space.graphs_with(source)) for source in sources)

    def still_given(self, triples: Collection[Triple]) -> set[Triple]:
        found = set(filter(self._from_one, triples))
        for iri in self._chains:
            if pairs := _pairs(triples, [(q[1:-1], back) for q, back in self._fed[f"<{iri}>"]]):
                found.update(
                    self._at_one_step((x, f"<{iri}>", y) for x, y in _joined(self.edges(iri), pairs))
                )
        return found

    def check_limit(self) -> None:
        """For the chains that have grown, as a whole."""
        for iri in sorted(self._grown):
            refuse_past(self._limit, _forwards(self.edges(iri)), iri)
