"""Reasons with owlrl, corrected where it departs from the standard or from what a vault means by owl:sameAs."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import owlrl
import pyoxigraph as ox
import rdflib
from rdflib import OWL, RDF

from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import ASSERTED, KG, VOCABULARY, A, Triple, triples_text
from kg2rdf.core.reasoning.axioms import ANONYMOUS, EVERYTHING, as_fact, as_text, is_axiom, is_structure
from kg2rdf.core.reasoning.datatypes import is_datatype
from kg2rdf.core.reasoning.fixpoint import given_for
from kg2rdf.core.reasoning.flat import variables_of
from kg2rdf.core.reasoning.growth import Growth
from kg2rdf.core.reasoning.reach import too_many_triples
from kg2rdf.core.reasoning.rules import SAME, Rule, Rules, StagedRule, is_shared
from kg2rdf.core.reasoning.workspace import filled
from kg2rdf.core.store.dataset import Dataset, as_table, from_ntriples
from kg2rdf.core.store.reference import RdflibDataset, from_graph, to_graph

_TEMPLATE = rdflib.URIRef(f"{KG}Template")


class Semantics(owlrl.OWLRL_Semantics):  # type: ignore[misc]
    def store_triple(self, triple: Any) -> None:
        subject, predicate, value = triple
        if subject == OWL.Nothing:  # or else one contradiction would put a note in every class
            return
        ends = (subject, value) if predicate == OWL.sameAs else ()
        if not any(type(end) is rdflib.Literal or (end, RDF.type, _TEMPLATE) in self.graph for end in ends):
            super().store_triple(triple)

    def _equality(self, triple: Any, cycle: int) -> None:
        """Without eq-ref, and without sharing what describes a file."""
        x, predicate, y = triple
        if predicate != OWL.sameAs:
            return
        self.store_triple((y, predicate, x))
        for z in self.graph.objects(y, predicate):
            self.store_triple((x, predicate, z))
        if rdflib.Literal in (type(x), type(y)):
            return
        copies = [(y, p, o) for p, o in self.graph.predicate_objects(x)]
        copies += [(s, p, y) for s, p in self.graph.subject_predicates(x)]
        for s, p, o in copies:
            is_fact = not is_structure((s.n3(), p.n3(), o.n3())) or p == OWL.sameAs
            if is_fact and is_shared((o if p == RDF.type else p).n3()):
                self.store_triple((s, p, o))
        for s, o in self.graph.subject_objects(x):
            self.store_triple((s, y, o))

    def _properties(self, triple: Any, cycle: int) -> None:
        """owlrl never compares the last property of a key."""
        kind, predicate, key = triple
        if predicate != OWL.hasKey:
            return super()._properties(triple, cycle)  # type: ignore[no-any-return]
        if not (properties := self._list(key)):
            return None
        members = (
            self.graph.subjects(properties[0]) if kind == OWL.Thing else self.graph.subjects(RDF.type, kind)
        )
        holders: dict[tuple[Any, ...], set[Any]] = {}
        for member in set(members):
            for values in product(*(list(self.graph.objects(member, p)) for p in properties)):
                holders.setdefault(values, set()).add(member)
        for same in holders.values():
            for x, y in product(same, same):
                if x != y:
                    self.store_triple((x, OWL.sameAs, y))
        return None

    def post_process(self) -> None:
        """Triples with an anonymous property stay, since the rules may run again."""


def _given_by(rule: Rule | StagedRule, dataset: Dataset) -> set[Triple]:
    if isinstance(rule, StagedRule):
        query = rule.query
    else:
        columns = " ".join(variables_of(rule.head)) or "(1 AS ?_)"
        query = f"SELECT {columns} {{ {triples_text(rule.body)} {rule.filters}\n}}"
    table = as_table(dataset.query(query, graphs=[ASSERTED]))
    rows = [{f"?{n}": str(t) for n, t in zip(table.variables, row, strict=True) if t} for row in table.rows]
    found = (given_for(rule, row) if isinstance(rule, StagedRule) else filled(rule.head, row) for row in rows)
    return {(s, p, o) for triples in found for s, p, o in triples if s[0] != '"' and p[0] == "<"}


class _Closure:
    def __init__(self, dataset: Dataset, rules: Rules):
        vocabulary = list(dataset.triples(VOCABULARY))
        self.stated = {*dataset.triples(ASSERTED), *vocabulary}
        given = set(from_ntriples(triples_text(rules.given)))
        self._blanks = {term for triple in vocabulary for term in triple if isinstance(term, ox.BlankNode)}
        self._blanks -= {term for triple in given for term in triple}
        self._givable = {f"<{iri}>" for iri in rules.implying} | {SAME}
        self._givable |= {p for rule in rules.general if not rule.written for _, p, _ in rule.head}
        # An axiom among the notes gives no rule, and an annotation of the vocabulary no conclusion.
        facts = [triple for triple in dataset.triples(ASSERTED) if not is_axiom(as_text(triple))]
        self._things = {term for triple in (*facts, *given) for term in (triple.subject, triple.object)}
        facts += (
            t
            for t in vocabulary
            if is_structure(as_text(t)) or as_fact(as_text(t)) in rules.given or t in given
        )
        self._graph = to_graph([*facts, *from_ntriples(rules.outside_axioms)], {})
        self._own: set[ox.Triple] = set()
        self._outside = set(from_ntriples(rules.outside_axioms))
        self._expand()

    def _expand(self) -> None:
        Semantics(self._graph, False, False).closure()

    def add(self, triples: set[Triple]) -> None:
        self._own.update(new := list(from_ntriples(triples_text(triples))))
        self._graph += to_graph((triple for triple in new if not is_axiom(as_text(triple))), {})
        self._expand()

    def _is_about_things(self, triple: ox.Triple) -> bool:
        """owlrl also says much about the vocabulary, and what is true of everything."""
        subject, predicate, value = text = as_text(triple)
        if not self._blanks.isdisjoint(triple) or (predicate == SAME and subject == value):
            return False
        if predicate == A and (value in EVERYTHING or is_datatype(value)):
            return False
        if subject.startswith(ANONYMOUS) and triple.subject not in self._things:
            return False
        return not is_structure(text) or (triple.subject in self._things and predicate in self._givable - {A})

    def inferred(self) -> set[ox.Triple]:
        valid = (
            t for t in self._graph if isinstance(t[1], rdflib.URIRef) and not isinstance(t[0], rdflib.Literal)
        )
        found = set(filter(self._is_about_things, from_graph(valid))) - self._outside
        return (found | self._own) - self.stated


def _in_order(rules: Rules) -> Iterator[list[Rule | StagedRule]]:
    """The own rules that may run, as each stage in turn joins them."""
    running: list[Rule | StagedRule] = [rule for rule in rules.general if rule.written]
    yield running
    for stage in rules.stages:
        running = [*running, *(rules.staged[number] for number in stage.members)]
        yield running


def entail_with_owlrl(dataset: Dataset, rules: Rules, limits: Limits) -> set[ox.Triple]:
    """rdflib runs the user's own rules, in turns with owlrl."""
    closure, growths = _Closure(dataset, rules), dict[StagedRule, Growth]()
    held: dict[Rule | StagedRule, set[Triple]] = {}
    for running in _in_order(rules):
        while running:
            visible = RdflibDataset(dataset.prefixes["note"])
            visible.add(closure.stated | closure.inferred(), ASSERTED)
            new: set[Triple] = set()
            for rule in running:
                if found := _given_by(rule, visible) - held.setdefault(rule, set()):
                    held[rule] |= found
                    new |= found
                    if isinstance(rule, StagedRule):
                        growth = growths.setdefault(rule, Growth(rule, limits, len(closure.stated)))
                        if len(held[rule]) > growth.most:
                            raise growth.refusal()
                        growth.after_round(found)
                    elif len(held[rule]) > limits.rule_triples:
                        raise too_many_triples(limits.rule_triples, rule)
            if not new:
                break
            closure.add(new)
    return closure.inferred()
