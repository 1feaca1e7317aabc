"""The ontology's field rules as constraints on what is published.

A rule is held against a note only where its published values still show whether the note keeps it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from kg2rdf.base import scalars
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import OWL, TYPE, A, field_iri, literal, text_of, type_iri, xml_name
from kg2rdf.core.export.public.compared import ComparedNote, Holder, Values
from kg2rdf.core.export.public.constraints import Constraint, admitting, any_of, either, listed
from kg2rdf.core.export.public.graph import PublicGraph
from kg2rdf.core.mapping.statements import kg
from kg2rdf.core.notes.links import sole_link
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.terms import PublicTerms, Terms
from kg2rdf.core.validation.fieldshapes import kind_test, listed_terms, range_places

Steps = tuple[Terms, ...]
Holders = Sequence[tuple[ComparedNote, Sequence[Holder]]]
"""Notes, each with itself or with the mappings at one place in it."""


class _Place(NamedTuple):
    """Where rules stand: in a node type ("" for every note), and under the keys that lead to a mapping."""

    kind: str
    keys: tuple[str, ...] = ()
    steps: Steps = ()


class _Row(NamedTuple):
    note: ComparedNote
    values: list[Values]
    """Of each holder."""

    @property
    def expected(self) -> set[str]:
        return {term for values in self.values for term in values.expected}

    @property
    def found(self) -> set[str]:
        return {term for values in self.values for term in values.found}


def _path(steps: Steps) -> str:
    return f"( {' '.join(map(either, steps))} )" if steps[1:] else either(steps[0]) if steps else ""


def _in_each(place: _Place, test: str) -> str:
    """Text where a mapping should be has a fault of its own."""
    return any_of(["sh:nodeKind sh:Literal", test]) if place.steps else test


def _range_test(rule: FieldRule, steps: Steps) -> str:
    if rule.kind not in ("number", "integer", "date"):
        path = "/".join(f"({'|'.join(step)})" for step in steps)
        return range_places(rule)["test"].replace(f"<{field_iri(rule.name)}>", path)
    bounds = {"minInclusive": rule.min, "maxInclusive": rule.max}.items()
    read = (
        (name, scalars.read_as(rule.kind.replace("integer", "number"), text, rule.format))
        for name, text in bounds
    )
    return " ; ".join(f"sh:{name} {value.term}" for name, value in read if value)


class FieldConstraints:
    def __init__(
        self, notes: Sequence[ComparedNote], graph: PublicGraph, terms: PublicTerms, discretion: Discretion
    ):
        self.notes, self.graph, self.terms, self.discretion = notes, graph, terms, discretion
        self.ontology = terms.ontology
        self.constraints: list[Constraint] = []
        self.unsaid: dict[str, set[str]] = {}
        """Each rule that cannot be held against some notes, with those."""
        self._things = {note.me for note in notes}
        self._holders: dict[str, Holders] = {}
        self._rules(_Place(""), self.ontology.fields, self._of_type(""))
        for name, kind in self.ontology.node_types.items():
            self._rules(_Place(name), kind.fields, self._of_type(name))
            if kind.closed:
                self._closed(_Place(name), "ERROR", self._of_type(name))
        for one in self.ontology.vocabularies:
            rule = FieldRule(
                one.field, "text", one.required, many=True, values=tuple(one.values), severity=one.severity
            )
            self._rules(_Place(one.node_type), {one.field: rule}, self._of_type(one.node_type))

    def _of_type(self, name: str) -> Holders:
        if name not in self._holders:
            classes = {f"<{type_iri(kind)}>" for kind in self.ontology.with_subtypes(name)}
            self._holders[name] = [(n, [n.holder]) for n in self.notes if not name or n.classes & classes]
        return self._holders[name]

    def _named(self, place: _Place, word: str, *key: str) -> str:
        keys = ".".join((*place.keys, *key))
        return f"`{word}`" + f' of "{keys}"' * bool(keys) + f" in {place.kind}" * bool(place.kind)

    def _add(
        self,
        place: _Place,
        rule: FieldRule,
        word: str,
        steps: Steps,
        test: str,
        focus: Set[str],
        of_all: bool,
    ) -> None:
        """With `of_all`, the test could find fault with a thing that has no such values."""
        graph = self.graph
        having = graph.subjects(steps[0]) if steps else set()
        targets = {f"sh:targetClass {c}": graph.instances(c) for c in self._classes([place.kind])}
        if not of_all:
            focus = focus & having
            targets[f"sh:targetSubjectsOf {', '.join(steps[0])}"] = having
        self.constraints.append(
            Constraint(
                type_iri(place.kind).removeprefix(TYPE)
                if place.kind
                else xml_name((*place.keys, rule.name)[0]),
                self._named(place, word, *filter(None, [rule.name])),
                ".".join(filter(None, (*place.keys, rule.name))),
                self.discretion.description(rule.description),
                rule.severity != "ERROR",
                _path(steps),
                test,
                focus,
                None if of_all else having,
                targets,
            )
        )

    def _classes(self, types: Sequence[str]) -> list[str]:
        return [term for name in types if name for term in self.terms.of_type(name)[:1]]

    def _kept(self, name: str, rows: Sequence[_Row], is_shown: Callable[[Values], bool]) -> list[_Row]:
        """The notes whose published values show whether they keep the rule."""
        lost = {row.note.me for row in rows if not all(map(is_shown, row.values))}
        self.unsaid.setdefault(name, set()).update(lost)
        return [row for row in rows if row.note.me not in lost]

    def _rules(self, place: _Place, rules: Mapping[str, FieldRule], holders: Holders) -> None:
        for rule in rules.values():
            if "[" in rule.name and self.discretion.forbids(rule.name):  # such a key is not published
                continue
            rows = [_Row(note, [note.values(one, rule) for one in some]) for note, some in holders if some]
            for predicates, alike in grouped((row.values[0].predicates, row) for row in rows).items():
                if rule.required:
                    self._required(place, rule, predicates, alike)
                if not (alike := [row for row in alike if row.expected]):
                    continue
                if predicates:
                    self._values(place, rule, (*place.steps, predicates), alike)
                elif (
                    rule.values
                    or rule.pattern
                    or rule.unique
                    or rule.to
                    or rule.min
                    or rule.max
                    or not rule.many
                ):
                    self._kept(
                        self._named(place, "the rules", rule.name).replace("`", ""), alike, lambda _: False
                    )

    def _required(self, place: _Place, rule: FieldRule, predicates: Terms, rows: Sequence[_Row]) -> None:
        # To spare a note by name would tell that it links to a withheld one.
        is_cut = any(one.is_written and not one.expected for row in rows for one in row.values)
        can_be_said = bool(predicates) and not (is_cut and self.discretion.is_choice)
        name = self._named(place, "required", rule.name)
        if rows := self._kept(name, rows, lambda one: can_be_said and one.is_written == bool(one.found)):
            self._count(place, rule, "required", predicates, "sh:minCount 1", rows)

    def _count(
        self, place: _Place, rule: FieldRule, word: str, predicates: Terms, test: str, rows: Sequence[_Row]
    ) -> None:
        focus = {row.note.me for row in rows}
        if place.steps:
            self._add(
                place,
                rule,
                word,
                place.steps,
                _in_each(place, f"sh:path {either(predicates)} ; {test}"),
                focus,
                False,
            )
        else:
            self._add(place, rule, word, (predicates,), test, focus, word == "required")

    def _values(self, place: _Place, rule: FieldRule, steps: Steps, rows: Sequence[_Row]) -> None:
        def kept(word: str, verbatim: bool = False) -> list[_Row]:
            name = self._named(place, word, rule.name)
            return self._kept(name, rows, lambda one: one.is_verbatim if verbatim else one.is_whole)

        def add(word: str, test: str, judged: Sequence[_Row]) -> None:
            self._add(place, rule, word, steps, test, {row.note.me for row in judged}, False)

        def add_for_links(
            word: str, is_good: Callable[[_Row], Set[str]], tests: Sequence[str], to: Terms = ()
        ) -> None:
            """Links are told apart by a list of those that are right, since their names are not published."""
            judged = kept(word, verbatim=True)
            good = {term for row in judged for term in is_good(row) if term[:1] in ("<", "_")}
            bad = {term for row in judged for term in row.expected if term[0] != '"'} - good
            spared = {row.note.me for row in judged if (row.found - row.expected) & bad}
            self.unsaid[self._named(place, word, rule.name)] |= spared
            good |= {term for row in judged for term in row.found - row.expected} - bad
            test = any_of([*tests, *admitting(good, bad, to, self.graph)])
            add(word, test, [row for row in judged if row.note.me not in spared])

        if rule.kind:
            has_blank = any(term[0] == "_" for row in rows for term in row.found)
            nodes = {"mapping": "BlankNode", "link": "BlankNodeOrIRI" if has_blank else "IRI"}.get(rule.kind)
            add("kind", f"sh:nodeKind sh:{nodes}" if nodes else kind_test(rule), kept("kind"))
        if not rule.many:
            name = self._named(place, "many", rule.name)
            judged = self._kept(name, rows, lambda one: (len(one.expected) > 1) == (len(one.found) > 1))
            self._count(place, rule, "many", steps[-1], "sh:maxCount 1", judged)
        if rule.min or rule.max:
            add("min or max", _range_test(rule, steps), kept("min or max"))
        if rule.values:
            choices = listed(self._choices(rule, rows))
            if rule.kind in ("link", ""):
                names = {
                    (link.name.rpartition("/")[2] if (link := sole_link(v)) else v).lower()
                    for v in rule.values
                }
                add_for_links(
                    "values", lambda row: self._by_name(row, lambda name: name.lower() in names), choices
                )
            else:
                add("values", any_of(choices), kept("values", verbatim=True))
        if rule.pattern:
            test = f"sh:pattern {literal(rule.pattern)}"
            if rule.kind != "link" and self.discretion.forbids(rule.pattern):
                self._kept(self._named(place, "pattern", rule.name), rows, lambda _: False)
            elif rule.kind in ("link", ""):
                fits = re.compile(rule.pattern).search
                add_for_links("pattern", lambda row: self._by_name(row, fits), [test] * (not rule.kind))
            else:
                add("pattern", test, kept("pattern", verbatim=True))
        if rule.to:
            fitting = {note.me for name in rule.to for note, _ in self._of_type(name)}
            wrong = self._things - fitting
            add_for_links("to", lambda row: row.expected - wrong, [], tuple(self._classes(rule.to)))
        if rule.exists and (
            absent := {t for row in rows for t in row.expected if t[0] != '"'} - self._things
        ):
            judged = [row for row in kept("exists") if not (row.found - row.expected) & absent]
            add("exists", f"sh:not [ {any_of(listed(sorted(absent)))} ]", judged)
        if rule.unique:
            self._unique(place, rule, steps, kept("unique", verbatim=True))
        if rule.fields or rule.closed:
            inner = _Place(place.kind, (*place.keys, rule.name), steps)
            holders = [(row.note, [h for one in row.values for h in one.inner]) for row in kept("fields")]
            self._rules(inner, rule.fields, holders)
            if rule.closed:
                self._closed(inner, rule.severity, holders)

    def _choices(self, rule: FieldRule, rows: Sequence[_Row]) -> Iterator[str]:
        """The listed values that are no links. One that may tell of a withheld note stays only if it is published."""
        found = {term for row in rows for term in row.found}
        for value in rule.values if rule.kind != "link" else ():
            is_private = self.discretion.is_choice or bool(sole_link(value)) or self.discretion.forbids(value)
            yield from (term for term in listed_terms(rule, value) if term in found or not is_private)
            if not rule.kind and f"<{value}>" in found:
                yield f"<{value}>"

    def _by_name(self, row: _Row, fits: Callable[[str], object]) -> set[str]:
        good = set[str]()
        for one in (one for one in row.values if one.names):
            names = [name for name in one.names if fits(name)]
            good |= (
                one.expected if names == one.names else one.expected.intersection(map(row.note.linked, names))
            )
        return good

    def _unique(self, place: _Place, rule: FieldRule, steps: Steps, rows: Sequence[_Row]) -> None:
        mine = [row for row in rows if row.found == row.expected]
        focus, values = {row.note.me for row in mine}, {term for row in mine for term in row.found}
        self.unsaid[self._named(place, "unique", rule.name)] |= {row.note.me for row in rows} - focus
        for step in reversed(steps):
            values = {s for predicate in step for s, o in self.graph.pairs(predicate) if o in values}
        member = any_of(admitting(focus, values - focus, self._classes([place.kind]), self.graph))
        count = (
            f"sh:qualifiedValueShape [ {member} ] ; sh:qualifiedMaxCount 1"
            if values - focus
            else "sh:maxCount 1"
        )
        # Two mappings in one note may not share a value either, so they are what is counted where that is enough.
        back = _path(steps if values - focus else steps[-1:])
        test = f"sh:node [ sh:property [ sh:path [ sh:inversePath {back} ] ; {count} ] ]"
        self._add(place, rule, "unique", steps, test, focus, False)

    def _closed(self, place: _Place, severity: str, holders: Holders) -> None:
        """What is allowed is all that the things have from other sources than an undeclared key."""
        allowed = {A, f"<{OWL}sameAs>"}  # a reasoner says that of everything
        beyond: dict[str, set[str]] = {}
        for note, some in holders:
            for holder in some:
                keys = list(map(text_of, note.said(holder, kg.undeclaredKey)))
                own = {predicate for key in keys for predicate in note.predicates(holder, key)}
                every = self.graph.written.predicates_of.get(holder.public, set())
                allowed |= self.graph.predicates_of.get(holder.public, set()) - own
                if keys:
                    beyond.setdefault(note.me, set()).update(own & every)
        self.unsaid[self._named(place, "closed")] = {me for me, own in beyond.items() if own <= allowed}
        test = _in_each(place, f"sh:closed true ; sh:ignoredProperties ( {' '.join(sorted(allowed))} )")
        focus = {note.me for note, some in holders if some}
        self._add(
            place, FieldRule("", severity=severity), "closed", place.steps, test, focus, not place.steps
        )
