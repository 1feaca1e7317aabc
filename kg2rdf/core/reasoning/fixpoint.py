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
from kg2rdf.core.reasoning.quick import QuickRules
from kg2rdf.core.reasoning.reach import endless, too_many_triples
from kg2rdf.core.reasoning.rules import SAME, Key, Rule, Rules, Stage, StagedRule, key_of, keys_matching, meet
from kg2rdf.core.reasoning.workspace import Binding, Workspace, bound_by, filled, is_hidden

MADE = "urn:kg2rdf:made:"
_MOST_DOUBTED = 100_000
_BYTES_A_TRIPLE = 20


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
        self._reading = grouped((key_of(p), (rule, p)) for rule in rules.general for p in rule.body)
        self._giving = grouped((key_of(p), (rule, p)) for rule in rules.general for p in rule.head)
        self._staged = {space.given_by(number) for number in range(len(rules.staged))}
        self._new: dict[Triple, Rule | None] = {}
        """Known, and not yet joined with anything. Each has the rule that gave it."""
        self._new_base: list[Triple] = []
        self._gained: set[Key] = set()
        self._lost: set[Key] = set()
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
        for rule in self._rules.general:
            if self._can_fire(rule):
                self._add(self._conclusions(rule, rule.body, [{}]), rule)
        self._finish(every_stage=True)

    def share(self) -> None:
        """From conclusions that were reached without the triples that only owl:sameAs reads."""
        space = self._space
        self._new |= dict.fromkeys(space.triples(space.known, "", SAME))
        # A property or a class may be the same as one that was left out, and so seemed to lack a triple.
        keys = {key for _, _, term in self._new if term[0] == "<" for key in ((term, ""), (A, term))}
        given = [triple for key in keys for triple in space.triples([space.inferred], "", *key)]
        space.take((t for t in given if not space.graphs_with(t).isdisjoint(space.asserted)), space.inferred)
        self._finish()

    def update(self, changed: Iterable[Triple]) -> None:
        """From conclusions that were right before these came into the asserted graph, or left it."""
        space = self._space
        added, removed = list[Triple](), list[Triple]()
        for triple in changed:
            (removed if space.graphs_with(triple).isdisjoint(space.asserted) else added).append(triple)
        for graph in (space.inferred, space.unseen, space.base):
            space.take(added, graph)
        # What rested on a removed triple is found by joins in which it must still take part.
        self._add(removed)
        self._new, self._new_base = dict.fromkeys(added), list(filter(self._quick.reads, added))
        self._withdraw(removed)
        self._finish()

    def _finish(self, every_stage: bool = False) -> None:
        self._saturate()
        for stage in self._rules.stages:
            reads = [key for number in stage.members for key in self._rules.staged[number].reads]
            if every_stage or meet(reads, self._gained | self._lost):
                self._run_stage(stage, meet(reads, self._lost))
        self._quick.check_limit()

    def _add(self, triples: Iterable[Triple], rule: Rule | None = None, is_base: bool = True) -> None:
        space, seen, unseen, base = self._space, list[Triple](), list[Triple](), list[Triple]()
        for triple in triples:
            graphs = space.graphs_with(triple)
            if graphs.isdisjoint(space.known):
                (unseen if VOCABULARY in graphs or is_hidden(triple) else seen).append(triple)
                self._new[triple] = rule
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
        return all(self._space.has(key_of(pattern), self._space.graphs_of(rule)) for pattern in rule.body)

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
        by_key = grouped((key_of(triple), triple) for triple in triples)
        matching = grouped((wide, key) for key in by_key for wide in keys_matching(key) if wide in index)
        for wide, keys in matching.items():
            for rule, pattern in index[wide]:
                if self._can_fire(rule):
                    yield rule, pattern, list(chain.from_iterable(by_key[key] for key in keys))

    def _seeds(self, rule: Rule, pattern: Triple, triples: Iterable[Triple]) -> list[Binding]:
        seeds = [seed for triple in triples if (seed := bound_by(pattern, triple)) is not None]
        if not rule.shares or pattern[1] == SAME:
            return seeds
        # A rule that shares reads every triple, and few are about something that is the same as another.
        (one, _, other), space = next(p for p in rule.body if p[1] == SAME), self._space
        name = one if one in pattern else other
        terms = {seed[name] for seed in seeds}
        same = {
            t
            for t in terms
            if any(space.triples(space.known, *((t, SAME) if name == one else ("", SAME, t))))
        }
        return [seed for seed in seeds if seed[name] in same]

    def _following(self, triples: dict[Triple, Rule | None]) -> Iterator[tuple[Rule, set[Triple]]]:
        """What each rule gives with one of these among its premises."""
        for rule, pattern, found in self._joins(triples, self._reading):
            if rule.written:
                found = [triple for triple in found if not is_hidden(triple)]
            elif rule.shares:
                found = [triple for triple in found if triples[triple] is not rule]
            others = [other for other in rule.body if other != pattern]
            yield rule, self._conclusions(rule, others, self._seeds(rule, pattern, found))

    def _saturate(self) -> None:
        while self._new or self._new_base:
            base, self._new_base = self._new_base, []
            self._add(self._quick.gained(base), is_base=False)
            new, self._new = self._new, {}
            self._gained.update(map(key_of, new))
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
            graphs = space.graphs_with(triple)
            is_inferred = not graphs.isdisjoint(space.known) and graphs.isdisjoint(firm)
            if is_inferred and not self._quick.follows_from_one(triple, space.asserted):
                yield triple, graphs

    def _withdraw(self, triples: Iterable[Triple]) -> None:
        """These have lost their reason, and are still in the store."""
        space, seen, doubted = self._space, set[Triple](), dict[Triple, set[str]]()
        while found := dict(self._in_doubt(triples, seen)):
            doubted |= found
            base = [triple for triple, graphs in found.items() if space.base in graphs]
            by_rules = (triple for _, given in self._following(dict.fromkeys(found)) for triple in given)
            triples = chain(self._quick.at_risk(base), by_rules)
        for graph in (space.inferred, space.unseen, space.base):
            space.take((triple for triple, graphs in doubted.items() if graph in graphs), graph)
        self._lost.update(map(key_of, doubted))
        self._add(self._quick.still_given(doubted), is_base=False)
        for rule, pattern, candidates in self._joins(doubted, self._giving):
            self._add(self._conclusions(rule, rule.body, self._seeds(rule, pattern, candidates)), rule)

    def _whole(self, rule: StagedRule) -> set[Triple]:
        found: set[Triple] = set()
        for row in self._space.select(rule.query, self._space.visible):
            found.update(given_for(rule, row))
            if len(found) > self._limits.rule_triples:
                raise too_many_triples(self._limits.rule_triples, rule)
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
                found = self._whole(rule)
                self._replace(number, held[number] - found, found - held[number])
            return
        if has_lost or any(rule.negates for rule in rules.values()):  # its conclusions may hold each other up
            for number in rules:
                self._replace(number, held[number], ())
                held[number] = set()
        rounds, size, is_growing = Counter[int](), Counter[int](), True
        while is_growing:
            is_growing = False
            for number, rule in rules.items():
                if new := self._whole(rule) - held[number]:
                    rounds[number] += 1
                    size[number] += sum(len(value) for _, predicate, value in new if predicate != A)
                    is_huge = size[number] > _BYTES_A_TRIPLE * self._limits.rule_triples
                    if rule.invents and (rounds[number] > self._limits.rule_rounds or is_huge):
                        raise endless(rule.written, rounds[number])
                    held[number] |= new
                    self._replace(number, (), new)
                    is_growing = True
