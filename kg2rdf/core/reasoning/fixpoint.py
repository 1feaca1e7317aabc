"""Runs the rules until nothing new follows, and takes back what no longer does.

Each round joins only what the last one found. A removal deletes all that may have rested on it, and then derives
again what has another reason (the "delete and rederive" method).
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from kg2rdf.base.grouping import grouped
from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import VOCABULARY, A, Triple
from kg2rdf.core.reasoning.flat import variables_of
from kg2rdf.core.reasoning.growth import Growth
from kg2rdf.core.reasoning.quick import QuickRules
from kg2rdf.core.reasoning.reach import too_many_triples
from kg2rdf.core.reasoning.rules import (
    SAME,
    Key,
    Rule,
    Rules,
    Stage,
    StagedRule,
    keys_matching,
    meet,
    pattern_key,
)
from kg2rdf.core.reasoning.sharing import possible_copies, to_copy
from kg2rdf.core.reasoning.workspace import Binding, Workspace, bindings, filled, is_hidden

MADE = "urn:kg2rdf:made:"
_MOST_DOUBTED = 100_000
_MOST_PARTED = 200
"""Of owl:sameAs triples. Each is joined with all that is said of its ends, and that soon costs more than a build."""


class QuickerAfresh(Exception):
    """So much rests on a change that reasoning from the start is the shorter way."""


def _is_rdf(triple: Triple) -> bool:
    return triple[0][0] in "<_" and triple[1][0] == "<" and triple[2][0] != "?"


def given_for(rule: StagedRule, binding: Binding) -> list[Triple]:
    """A blank node of the template is one resource for each set of values, and the same one on every run."""
    if blanks := {term for pattern in rule.head for term in pattern if term[0] == "_"}:
        values = [rule.written.name, *(binding.get(name) for name in variables_of(rule.head))]
        digests = {b: hashlib.sha256(ascii([b, values]).encode()).hexdigest()[:24] for b in blanks}
        binding = binding | {blank: f"<{MADE}{digest}>" for blank, digest in digests.items()}
    return list(filter(_is_rdf, filled(rule.head, binding)))


class Reasoner:
    def __init__(self, space: Workspace, rules: Rules, limits: Limits):
        self._space, self._rules, self._limits = space, rules, limits
        self._quick = QuickRules(space, rules, limits.transitive_pairs)
        self._reading = grouped((pattern_key(p), (rule, p)) for rule in rules.general for p in rule.body)
        self._giving = grouped((pattern_key(p), (rule, p)) for rule in rules.general for p in rule.head)
        self._staged = {space.given_by(number) for number in range(len(rules.staged))}
        self._new: list[Triple] = []
        """Known, and not yet joined with anything."""
        self._new_base: list[Triple] = []
        self._gained: set[Key] = set()
        self._lost: set[Key] = set()
        self._shaken: set[str] = set()
        """The graphs of staged rules that hold a triple which has lost another reason."""
        self._withdrawn: set[Triple] = set()
        self._has_grown = False
        """Whether the quick rules have more to start from than what was withdrawn and came back."""
        self._given_by = Counter[Rule]()

    def start(self) -> None:
        """From an inferred graph that has what the quick rules give for the asserted one."""
        space = self._space
        space.take((triple for triple in self._rules.given if triple[0][0] != '"'), space.inferred)
        self._add(self._rules.given)
        for predicate in self._quick.followed_backwards():  # a CONSTRUCT drops a triple about a literal
            query = f"SELECT * {{ ?s {predicate} ?o FILTER isLiteral(?o) }}"
            self._new_base += (
                (row["?s"], predicate, row["?o"]) for row in space.select(query, space.asserted)
            )
        self._new += space.triples(space.known, "", SAME)
        for rule in self._rules.general:
            if self._can_fire(rule) and not rule.shares:
                self._add(self._conclusions(rule, rule.body, [{}]), rule)
        self._finish(every_stage=True)

    def share(self) -> None:
        """From conclusions that were reached without the triples that only owl:sameAs reads."""
        space, read = self._space, self._rules.terms()
        things = {term for triple in space.triples(space.known, "", SAME) for term in triple[::2]}
        # A property or a class may be the same as one that was left out, and so seemed to lack a triple.
        keys = {key for term in things if term[0] == "<" for key in ((term, ""), (A, term))}
        given = [triple for key in keys for triple in space.triples([space.inferred], "", *key)]
        space.take((t for t in given if space.is_in(t, space.asserted)), space.inferred)
        patterns = (
            [(t, "", "") for t in things] + [("", "", t) for t in things] + [("", *key) for key in keys]
        )
        said = {triple for pattern in patterns for triple in space.triples(space.asserted, *pattern)}
        self._new += (t for t in said if read is not None and (t[2] if t[1] == A else t[1])[1:-1] not in read)
        self._finish()

    def update(self, changed: Iterable[Triple]) -> None:
        """From conclusions that were right before these came into the asserted graph, or left it."""
        space = self._space
        added, removed = list[Triple](), list[Triple]()
        for triple in changed:
            (added if space.is_in(triple, space.asserted) else removed).append(triple)
        for graph in (space.inferred, space.unseen, space.base):
            space.take(added, graph)
        # What rested on a removed triple is found by joins in which it must still take part.
        self._add(removed)
        self._new, self._new_base = added, list(filter(self._quick.reads, added))
        self._withdraw(removed)
        self._finish()

    def _finish(self, every_stage: bool = False) -> None:
        self._saturate()
        for stage in self._rules.stages:
            reads = [key for number in stage.members for key in self._rules.staged[number].reads]
            is_shaken = stage.is_recursive and not self._shaken.isdisjoint(
                map(self._space.given_by, stage.members)
            )
            if every_stage or is_shaken or meet(reads, self._gained | self._lost):
                self._run_stage(stage, is_shaken or meet(reads, self._lost))
        if self._has_grown:
            self._quick.check_limit()

    def _add(self, triples: Iterable[Triple], rule: Rule | None = None, is_base: bool = True) -> None:
        space, seen, unseen, base = self._space, list[Triple](), list[Triple](), list[Triple]()
        for triple in triples:
            graphs = space.graphs_with(triple)
            if graphs.isdisjoint(space.known):
                (unseen if VOCABULARY in graphs or is_hidden(triple) else seen).append(triple)
                self._new.append(triple)
            is_start = space.base in graphs or not graphs.isdisjoint(space.asserted)
            if is_base and not is_start and self._quick.reads(triple):
                base.append(triple)
        for graph, found in ((space.inferred, seen), (space.unseen, unseen), (space.base, base)):
            space.put(found, graph)
        self._new_base += base
        if rule:
            self._given_by[rule] += len(seen) + len(unseen)
            if self._given_by[rule] > self._limits.rule_triples:
                raise too_many_triples(self._limits.rule_triples, rule)

    def _can_fire(self, rule: Rule) -> bool:
        return all(
            self._space.has(pattern_key(pattern), self._space.graphs_of(rule)) for pattern in rule.body
        )

    def _conclusions(self, rule: Rule, patterns: Sequence[Triple], seeds: Sequence[Binding]) -> set[Triple]:
        most = self._limits.rule_triples
        rows = self._space.solve(rule, patterns, seeds, variables_of(rule.head), most + 1)
        found: set[Triple] = set()
        for number, row in enumerate(rows):
            if number == most:
                raise too_many_triples(most, rule)
            found.update(filled(rule.head, row))
        return set(filter(_is_rdf, found)) if rule.written else {t for t in found if t[1][0] == "<"}

    def _joins(
        self, triples: Iterable[Triple], index: dict[Key, list[tuple[Rule, Triple]]]
    ) -> Iterator[tuple[Rule, Triple, list[Triple]]]:
        """Each pattern of the index that some of the triples may match, if its rule can fire."""
        by_key = grouped((pattern_key(triple), triple) for triple in triples)
        matching = grouped((wide, key) for key in by_key for wide in keys_matching(key) if wide in index)
        for wide, keys in matching.items():
            for rule, pattern in index[wide]:
                if self._can_fire(rule):
                    yield rule, pattern, list(chain.from_iterable(by_key[key] for key in keys))

    def _following(self, triples: Iterable[Triple]) -> Iterator[tuple[Rule, set[Triple]]]:
        """What each rule gives with one of these among its premises."""
        for rule, pattern, found in self._joins(triples, self._reading):
            if rule.shares:
                left, seeds = to_copy(self._space, rule, pattern, found)
                yield rule, self._conclusions(rule, [left], seeds)
            else:
                seeds = bindings(pattern, (t for t in found if not (rule.written and is_hidden(t))))
                yield rule, self._conclusions(rule, [other for other in rule.body if other != pattern], seeds)

    def _saturate(self) -> None:
        while self._new or self._new_base:
            base, self._new_base = self._new_base, []
            self._has_grown |= not self._withdrawn.issuperset(base)
            self._add(self._quick.gained(base), is_base=False)
            new, self._new = self._new, []
            self._gained.update(map(pattern_key, new))
            for rule, found in self._following(new):
                self._add(found, rule)

    def _in_doubt(self, triples: Iterable[Triple], seen: set[Triple]) -> Iterator[tuple[Triple, set[str]]]:
        """Those that are known and have no plain reason, each with its graphs. `seen` gains them all."""
        space, firm = self._space, {*self._space.asserted, *self._staged}
        for triple in triples:
            if triple in seen or triple in self._rules.given:
                continue
            seen.add(triple)
            if len(seen) > _MOST_DOUBTED:
                raise QuickerAfresh
            graphs = space.graphs_with(triple, self._staged)
            self._shaken.update(graphs if graphs.isdisjoint(space.asserted) else ())
            is_inferred = not graphs.isdisjoint(space.known) and graphs.isdisjoint(firm)
            if is_inferred and not self._quick.follows_from_one(triple, space.asserted):
                yield triple, graphs

    def _withdraw(self, triples: Iterable[Triple]) -> None:
        """These have lost their reason, and are still in the store."""
        space, seen, doubted = self._space, set[Triple](), dict[Triple, set[str]]()
        while found := dict(self._in_doubt(triples, seen)):
            doubted |= found
            if sum(predicate == SAME for _, predicate, _ in doubted) > _MOST_PARTED:
                raise QuickerAfresh
            base = [triple for triple, graphs in found.items() if space.base in graphs]
            by_rules = (triple for _, given in self._following(found) for triple in given)
            triples = chain(self._quick.at_risk(base), by_rules)
        for graph in (space.inferred, space.unseen, space.base):
            space.take((triple for triple, graphs in doubted.items() if graph in graphs), graph)
        self._lost.update(map(pattern_key, doubted))
        self._withdrawn.update(doubted)
        self._add(self._quick.still_given(doubted), is_base=False)
        for rule, pattern, candidates in self._joins(doubted, self._giving):
            seeds = possible_copies(space, rule, candidates) if rule.shares else bindings(pattern, candidates)
            self._add(self._conclusions(rule, rule.body, seeds), rule)

    def _whole(self, rule: StagedRule, growth: Growth) -> set[Triple]:
        found: set[Triple] = set()
        for row in self._space.select_own(rule.query):
            found.update(given_for(rule, row))
            if len(found) > growth.most:
                raise growth.refusal()
        return found

    def _replace(self, number: int, old: Collection[Triple], new: Collection[Triple]) -> None:
        """Among what a staged rule gives."""
        self._space.take(old, self._space.given_by(number))
        self._withdraw(old)
        self._space.put(new, self._space.given_by(number))
        self._add(new)
        self._saturate()

    def _run_stage(self, stage: Stage, has_lost: bool) -> None:
        rules = {number: self._rules.staged[number] for number in stage.members}
        held = {number: set(self._space.triples([self._space.given_by(number)])) for number in rules}
        if not stage.is_recursive:
            for number, rule in rules.items():
                found = self._whole(rule, Growth(rule, self._limits))
                self._replace(number, held[number] - found, found - held[number])
            return
        # Its conclusions may hold each other up, and new values are counted from the start.
        if has_lost or any(rule.negates or rule.invents for rule in rules.values()):
            for number in rules:
                self._replace(number, held[number], ())
                held[number] = set()
        growths = {number: Growth(rule, self._limits, self._matched(rule)) for number, rule in rules.items()}
        is_growing = True
        while is_growing:
            is_growing = False
            for number, rule in rules.items():
                if new := self._whole(rule, growths[number]) - held[number]:
                    growths[number].after_round(new)
                    held[number] |= new
                    self._replace(number, (), new)
                    is_growing = True

    def _matched(self, rule: StagedRule) -> int:
        """How many triples a rule that makes values has to start from."""
        keys = [key for key in rule.reads if key[0] and rule.invents]
        return sum(1 for key in keys for _ in self._space.triples(self._space.visible, "", *key))
