"""What the quick rules gain or lose when a few of the triples that they start from come or go."""

from collections.abc import Collection, Iterable, Iterator

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import A, Triple
from kg2rdf.core.reasoning.chains import Chains, pairs_in
from kg2rdf.core.reasoning.reach import refuse_past, too_many_pairs
from kg2rdf.core.reasoning.rules import Key, Rules, pattern_key
from kg2rdf.core.reasoning.workspace import Workspace

_QUICK_TO_COUNT = 20_000
"""Of a chain's pairs, in the store. Past that, walking its steps is quicker."""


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
        self._chains = {iri: Chains(space, rules.feeders(iri)) for iri in rules.distinct_transitive()}
        self._grown: set[str] = set()

    def reads(self, triple: Triple) -> bool:
        return pattern_key(triple) in self._reads

    def followed_backwards(self) -> list[str]:
        return [source for source, targets in self._fed.items() if any(back for _, back in targets)]

    def _at_one_step(self, triples: Iterable[Triple]) -> Iterator[Triple]:
        for s, p, o in triples:
            if p == A:
                yield from ((s, A, wide) for wide in self._wider.get(o, ()))
            else:
                yield from ((o, q, s) if backwards else (s, q, o) for q, backwards in self._fed.get(p, ()))

    def gained(self, triples: Collection[Triple]) -> set[Triple]:
        """At least all that is new now that these are among the triples to start from."""
        found = set(self._at_one_step(triples))
        for iri, chains in self._chains.items():
            for number, (x, y) in enumerate(chains.gained(pairs_in(triples, chains.feeders)), 1):
                if number > self._limit:
                    raise too_many_pairs(self._limit, iri)
                self._grown.add(iri)
                found.update(self._at_one_step([(x, f"<{iri}>", y)]))
        return found

    def at_risk(self, triples: Collection[Triple]) -> Iterator[Triple]:
        """At least all that cannot do without these, which are still among the triples to start from."""
        yield from self._at_one_step(triples)
        for iri, chains in self._chains.items():
            pairs = chains.at_risk(pairs_in(triples, chains.feeders))
            yield from self._at_one_step((x, f"<{iri}>", y) for x, y in pairs)

    def follows_from_one(self, triple: Triple, graphs: Collection[str]) -> bool:
        """Whether a single other triple of these graphs gives it."""
        s, p, o = triple
        if p == A:
            sources = [(s, A, f"<{narrow}>") for narrow in self._rules.subclasses.get(o[1:-1], ())]
        else:
            feeders = self._rules.feeders(p[1:-1]) if p[1:-1] in self._rules.implying else ()
            sources = [(o, f"<{q}>", s) if backwards else (s, f"<{q}>", o) for q, backwards in feeders]
        return any(self._space.is_in(one, graphs) for one in sources if one != triple)

    def still_given(self, triples: Collection[Triple]) -> set[Triple]:
        """Among triples that no single asserted one gives."""
        found = {triple for triple in triples if self.follows_from_one(triple, [self._space.base])}
        for iri, chains in self._chains.items():
            pairs = pairs_in(triples, [(q[1:-1], backwards) for q, backwards in self._fed[f"<{iri}>"]])
            found.update(self._at_one_step((x, f"<{iri}>", y) for x, y in chains.joined(pairs)))
        return found

    def check_limit(self) -> None:
        """For the chains that have grown, as a whole."""
        for iri in sorted(self._grown):
            if self._space.has_over(min(self._limit, _QUICK_TO_COUNT), f"<{iri}>"):
                refuse_past(self._limit, self._chains[iri].whole(), iri)
