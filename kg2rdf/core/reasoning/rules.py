"""The rules that a vault reasons with, and which of them feed which.

There are three kinds. The quick ones (inverses, subproperties, subclasses, transitivity) chain into property
paths. A `Rule` is a join of triple patterns, and runs on what is new. A `StagedRule` is any other query, and
runs whole.
"""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import KG, OWL, A, Triple, compact
from kg2rdf.core.reasoning.written import WrittenRule

HIDDEN = "urn:kg2rdf:hidden:"
"""Starts the IRIs of what only the reasoner sees: an anonymous class, or the mark of an inconsistency."""
SAME = f"<{OWL}sameAs>"

Directed = tuple[str, bool]
"""A property, and whether it is followed backwards."""
Key = tuple[str, str]
"""What a pattern matches: its property, and for rdf:type its class. Either is empty for any."""
Block = tuple[tuple[str, Any, str], ...]
"""Patterns in which a property may be a path, as nested tuples."""
SELF_REFUTING = ((f"<{OWL}differentFrom>", ""), (A, f"<{OWL}Nothing>"))
"""What can be inconsistent with no axiom."""
_TEMPLATE: Key = (A, f"<{KG}Template>")
"""The rules that give owl:sameAs test for it. A note never becomes a template, or ceases to be one."""


def pattern_key(pattern: Triple) -> Key:
    _, predicate, value = pattern
    return "" if predicate[0] == "?" else predicate, value if predicate == A and value[0] != "?" else ""


def overlap(one: Key, other: Key) -> bool:
    return all(a == b or not (a and b) for a, b in zip(one, other, strict=True))


def keys_matching(key: Key) -> set[Key]:
    """Those of the patterns that a triple with this key may match."""
    return {key, (key[0], ""), ("", "")}


def meet(some: Iterable[Key], others: Collection[Key]) -> bool:
    return any(overlap(one, other) for one in some for other in others)


def flip(directed: Iterable[Directed], backwards: bool = True) -> frozenset[Directed]:
    return frozenset((iri, reverse != backwards) for iri, reverse in directed)


def any_of(directed: Iterable[Directed]) -> str:
    """A SPARQL property path."""
    return "(" + "|".join(f"{'^' * reverse}<{iri}>" for iri, reverse in sorted(directed)) + ")"


class Implication(NamedTuple):
    source: str
    target: str
    reversed: bool
    rule: str


class Rule(NamedTuple):
    """Terms are in N-Triples syntax, and a variable starts with ?."""

    name: str
    head: tuple[Triple, ...]
    body: tuple[Triple, ...]
    filters: str = ""
    axiom: Triple | None = None
    """The one that it was made for."""
    written: WrittenRule | None = None
    """Of a user's own rule, which sees just what a query sees."""
    says: tuple[str, ...] = ()
    """Of a rule that finds an inconsistency: its words, among which are terms and variables."""
    shares: bool = False
    """Whether it copies triples between things that are the same."""


class Scope(NamedTuple):
    """A staged rule's WHERE clause or one of its subqueries, as a proof needs it."""

    query: str
    """Selects all of its variables, and a mark for each group that a solution matched."""
    blocks: tuple[tuple[str, Block], ...]
    """Those that are not negated, each after the mark of its group. So are the subqueries in `inner`."""
    shown: tuple[str, ...] | None
    """The variables that it shares with what is around it. None is all."""
    groups: bool
    inner: tuple[tuple[str, "Scope"], ...]


class StagedRule(NamedTuple):
    written: WrittenRule
    head: tuple[Triple, ...]
    query: str
    """Selects the variables of the head."""
    reads: frozenset[Key]
    negates: frozenset[Key]
    """Those of `reads` where one more triple can take a conclusion away."""
    invents: bool
    """Whether it can make a value that is not in the graph."""
    scope: Scope

    @property
    def gives(self) -> set[Key]:
        return set(map(pattern_key, self.head))


class Undeclared(NamedTuple):
    """A name in a rule or an axiom that the ontology does not have."""

    iri: str
    place: str
    in_rule: bool
    meant: str
    """A declared name that is near, if there is one."""


class Stage(NamedTuple):
    """Staged rules that feed each other, by their places in `Rules.staged`."""

    members: tuple[int, ...]
    is_recursive: bool


@dataclass(frozen=True)
class Rules:
    implications: tuple[Implication, ...]
    transitive: frozenset[str]
    subclasses: Mapping[str, tuple[str, ...]]
    hierarchy: str = ""
    """The axioms that gave those three, in N-Triples."""
    general: tuple[Rule, ...] = ()
    staged: tuple[StagedRule, ...] = ()
    given: frozenset[Triple] = frozenset()
    """What the axioms files say of individuals."""
    notices: tuple[str, ...] = field(default=(), compare=False)
    undeclared: tuple[Undeclared, ...] = field(default=(), compare=False)
    contents: frozenset[str] = frozenset()
    """The graphs of contents that the user's axioms and rules name. Reasoning reads no other."""
    outside_axioms: bytes = b""
    """Those of outside data that gave some of these rules, in N-Triples."""

    @cached_property
    def implying(self) -> dict[str, list[Implication]]:
        """For each property that the quick rules can give, the implications that give it."""
        into: dict[str, list[Implication]] = {iri: [] for iri in self.transitive}
        for implication in self.implications:
            into.setdefault(implication.target, []).append(implication)
        return dict(sorted(into.items()))

    @cached_property
    def _feeders(self) -> dict[str, frozenset[Directed]]:
        feeders = {}
        for target in self.implying:
            found = [(target, False)]
            for iri, backwards in found:
                steps = {(step.source, step.reversed != backwards) for step in self.implying.get(iri, ())}
                found += steps.difference(found)
            feeders[target] = frozenset(found)
        return feeders

    def feeders(self, iri: str) -> frozenset[Directed]:
        """The properties, itself included, of which one triple gives `iri`."""
        return self._feeders.get(iri) or frozenset([(iri, False)])

    def chains(self, iri: str) -> set[frozenset[Directed]]:
        """Each set of properties of which any chain of triples gives `iri`."""
        return {
            flip(self.feeders(p), backwards) for p, backwards in self.feeders(iri) if p in self.transitive
        }

    def distinct_transitive(self) -> list[str]:
        """One of each set of transitive properties that have the same chains, in either direction."""
        seen: set[frozenset[Directed]] = set()
        found = []
        for iri in sorted(self.transitive):
            if (feeders := self.feeders(iri)) not in seen:
                seen |= {feeders, flip(feeders)}
                found.append(iri)
        return found

    def quick_keys(self) -> set[Key]:
        """What the quick rules read or give."""
        properties = {(f"<{iri}>", "") for feeders in self._feeders.values() for iri, _ in feeders}
        return properties | {(A, f"<{c}>") for wide, below in self.subclasses.items() for c in (wide, *below)}

    def _joins(self) -> list[tuple[set[Key], set[Key]]]:
        """What each rule that is not quick gives and reads. Sharing turns no property into another."""
        general = (rule for rule in self.general if not rule.shares)
        joins = [(set(map(pattern_key, rule.head)), set(map(pattern_key, rule.body))) for rule in general]
        return joins + [(rule.gives, set(rule.reads)) for rule in self.staged]

    def behind(self, keys: Iterable[Key]) -> dict[Key, Key | None]:
        """These, and all whose triples can have a part in giving theirs, each with one that it helps to give."""
        edges = [(key, reads) for gives, reads in self._joins() for key in gives]
        edges += [((f"<{iri}>", ""), {(f"<{p}>", "") for p, _ in self.feeders(iri)}) for iri in self.implying]
        edges += [((A, f"<{c}>"), {(A, f"<{n}>") for n in below}) for c, below in self.subclasses.items()]
        for pair in ((s, o) for s, p, o in self.given if p == SAME):
            for one, other in (pair, pair[::-1]):
                edges += [((one, ""), {(other, "")}), ((A, one), {(A, other)})]
        giving = grouped(edges)
        found = list(dict.fromkeys(keys))
        seen: dict[Key, Key | None] = dict.fromkeys(found)
        for predicate, kind in found:
            is_open = not predicate or (predicate == A and not kind)
            heads = giving if is_open else keys_matching((predicate, kind))
            new = {(SAME, ""), _TEMPLATE} if is_shared(kind or predicate) else set()
            for head in heads:
                new.update(*(giving.get(head, ()) if overlap(head, (predicate, kind)) else ()))
            found += (unseen := sorted(new.difference(seen)))
            seen |= dict.fromkeys(unseen, (predicate, kind))
        return seen

    def terms_behind(self, terms: Iterable[str]) -> set[str] | None:
        """The properties and classes to load for all that follows about these. None is all."""
        return terms_of(self.behind(key for iri in terms for key in ((f"<{iri}>", ""), (A, f"<{iri}>"))))

    def terms(self) -> set[str] | None:
        """The properties and classes whose triples inference reads or gives, sharing apart. None is all."""
        joined = (gives | reads for gives, reads in self._joins())
        return terms_of({_TEMPLATE}.union(self.quick_keys(), map(pattern_key, self.given), *joined))

    def checked(self) -> set[Key]:
        """What the rules that find inconsistencies read."""
        return {pattern_key(pattern) for rule in self.general if rule.says for pattern in rule.body}

    def can_fail(self) -> bool:
        """Whether the axioms or the rules can make an inconsistency."""
        given = self.quick_keys().union(map(pattern_key, self.given), *(gives for gives, _ in self._joins()))
        return any(rule.says and rule.axiom for rule in self.general) or meet(SELF_REFUTING, given)

    def has_more_than_paths(self) -> bool:
        """Whether the vault has an axiom or a rule that the quick rules do not cover."""
        return bool(self.staged or self.given or any(rule.axiom or rule.written for rule in self.general))

    def every_rule(self) -> list[Rule | StagedRule]:
        """But the quick ones."""
        return [*self.general, *self.staged]

    def within(self, scope: frozenset[str] | None) -> "Rules":
        """Less rules that give nothing in `scope`, which must hold all that feeds it."""
        if scope is None:
            return self
        return dataclasses.replace(
            self,
            implications=tuple(step for step in self.implications if step.target in scope),
            transitive=self.transitive & scope,
            subclasses={wide: narrow for wide, narrow in self.subclasses.items() if wide in scope},
            staged=tuple(
                rule
                for rule in self.staged
                if (gives := terms_of(rule.gives)) is None or not scope.isdisjoint(gives)
            ),
        )

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """Each after those that feed it. Raises Kg2rdfError for a rule that depends on its own negation."""
        before = []
        for rule in self.staged:
            for negated in sorted(rule.negates):
                behind = self.behind([negated])
                if given := next((key for key in behind if meet([key], rule.gives)), None):
                    raise _own_negation(rule.written, given, behind)
            feeding = self.behind(rule.reads)
            before.append({n for n, other in enumerate(self.staged) if meet(other.gives, feeding)})
        circles = {tuple(sorted({n, *(m for m in ms if n in before[m])})) for n, ms in enumerate(before)}
        ordered = sorted(circles, key=lambda members: (len(before[members[0]] | {*members}), members))
        return tuple(Stage(members, members[0] in before[members[0]]) for members in ordered)


def is_shared(term: str) -> bool:
    """Whether owl:sameAs can give a triple of this property or class, as `rules/owl/same-subject` has it."""
    private = term.startswith(("<urn:kg2rdf:core#", "<urn:kg2rdf:link-name#", f"<{OWL}deprecated>"))
    return not private or term == "<urn:kg2rdf:core#tag>"


def terms_of(keys: Iterable[Key]) -> set[str] | None:
    """The properties and classes of these keys. None is all."""
    terms = {kind or predicate for predicate, kind in keys}
    return None if "" in terms or A in terms else {term[1:-1] for term in terms}


def _own_negation(rule: WrittenRule, given: Key, behind: Mapping[Key, Key | None]) -> Kg2rdfError:
    way = [given]
    while following := behind[way[-1]]:
        way.append(following)
    names = [compact((kind or predicate)[1:-1]) or "any property" for predicate, kind in way]
    by_way_of = f" ({' → '.join(names)})" * (len(way) > 1)
    remedy = "Let it give a property or class that nothing else follows from, or make it a check."
    return Kg2rdfError(
        f"The rule {rule.name} depends on its own negation: it negates, counts or makes optional {names[-1]}, "
        f"which can follow from what it gives{by_way_of}. {remedy}",
        rule.path,
        rule.line,
    )
