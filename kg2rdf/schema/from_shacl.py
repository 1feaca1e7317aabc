"""Reads SHACL's node and property shapes as claims about fields."""

import itertools
from decimal import Decimal
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import OWL, RDF, SH
from kg2rdf.core.ontology.model import Match
from kg2rdf.schema.from_json_schema import length_pattern
from kg2rdf.schema.rdf_claims import Claims
from kg2rdf.schema.rdf_terms import EVERYTHING, Claim, Terms

_DEEPEST = 8
_MOST_SHAPES = 50_000
"""Shapes that refer to each other can make a short file stand for a vast one."""
_BOUNDS = {"minInclusive": "min", "maxInclusive": "max", "minExclusive": "min", "maxExclusive": "max"}


def count_claim(terms: Terms, node: Any, predicate: str, is_least: bool, is_most: bool) -> Claim:
    claim: Claim = {}
    for value in terms.source.graph.all(node, predicate):
        if (digits := value.value).isdecimal() and len(digits) < 10:
            terms.source.use(node, predicate, value)
            claim |= {"required": True} if is_least and int(digits) else {}
            claim |= {"many": False} if is_most and int(digits) <= 1 else {}
            if int(digits) > 1 or (is_most and not int(digits)):
                terms.source.lose(node, predicate, "looser", "A rule counts only none, one and many.")
    return claim


def values_claim(terms: Terms, node: Any, predicate: str) -> Claim:
    members = terms.source.members(node, predicate)
    if not members or not all(
        isinstance(m, ox.Literal) and m.value == m.value.strip() != "" for m in members
    ):
        return {}
    terms.source.take(node, predicate)
    return {"values": tuple(dict.fromkeys(member.value for member in members))}


class ShapeReader:
    """Fills `claims` by the name of the type, where None is every note."""

    def __init__(self, terms: Terms, claims: dict[str | None, Claims]):
        self.terms, self.source, self.graph = terms, terms.source, terms.source.graph
        self.claims = claims
        self.closed: set[str] = set()
        self.matches: dict[str, tuple[Match, ...]] = {}
        self.descriptions: dict[str, str] = {}
        self._shapes_read = 0
        self.shape_types: set[Any] = set()
        """The shapes that became types, for want of a class."""

    def read(self) -> None:
        parts = {t.object for t in self.graph.triples if t.predicate.value.startswith((SH, f"{RDF}first"))}
        targeted = set(self.graph.targeted())
        for shape in self.graph.subjects():
            is_shape = ox.NamedNode(f"{SH}NodeShape") in self.graph.all(shape, f"{RDF}type")
            if (shape in targeted or (is_shape and shape not in parts)) and self._is_on(shape):
                for name in self._types(shape, shape in targeted):
                    if self._node_shape(shape, self.claims.setdefault(name, {}), ()):
                        self.closed.add(name)
                    self.descriptions.setdefault(name, self.source.description(shape))

    def _is_true(self, shape: Any, name: str) -> bool:
        return any(value.value in ("true", "1") for value in self.source.take(shape, SH + name))

    def _is_on(self, shape: Any) -> bool:
        if not self._is_true(shape, "deactivated"):
            return True
        for predicate in self.graph.about(shape):
            if predicate.startswith(SH):
                self.source.take(shape, predicate)
        self.source.is_a(shape, f"{SH}NodeShape", f"{SH}PropertyShape")
        self.source.lose(shape, f"{SH}deactivated", "unused", "The shape is switched off.")
        return False

    def _types(self, shape: Any, has_target: bool) -> list[str]:
        classes = self.source.named_objects(shape, f"{SH}targetClass") + [shape] * self.graph.is_class(shape)
        names = [self.terms.type_name(node) for node in classes]
        for node in classes:
            if node.value in EVERYTHING:
                self.matches[self.terms.type_name(node)] = (Match(folder=("**",)),)
        subjects_of = self.source.named_objects(shape, f"{SH}targetSubjectsOf")
        keys = tuple(key for prop in subjects_of for key in (self.terms.key(prop), *self.terms.aliases[prop]))
        if keys or not has_target:
            names.append(self.terms.type_name(shape, is_shape=True))
            self.shape_types.add(shape)
            self.matches[names[-1]] = (Match(has=keys),) if keys else ()
        return names

    def _node_shape(self, shape: Any, claims: Claims, within: tuple[Any, ...]) -> bool:
        """Adds its claims, and says whether it is closed."""
        self.source.is_a(shape, f"{SH}NodeShape", f"{SH}PropertyShape")
        within = (*within, shape)
        self._shapes_read += 1 + len(self.graph.all(shape, f"{SH}property"))
        if self._shapes_read > _MOST_SHAPES:
            raise Kg2rdfError("With each sh:node followed, the shapes are too large. Import a part of them.")
        if self.graph.all(shape, f"{SH}path"):
            self._property_shape(shape, claims, within)
            return False
        for inner in filter(self._is_on, self.source.take(shape, f"{SH}property")):
            self._property_shape(inner, claims, within)
        closed, all_of = self._is_true(shape, "closed"), self.source.members(shape, f"{SH}and")
        others = [*self.graph.all(shape, f"{SH}node"), *all_of]
        if len(within) <= _DEEPEST and not any(other in within for other in others):
            for predicate in (f"{SH}node", f"{SH}and")[: 1 + bool(all_of)]:
                self.source.take(shape, predicate)
            for other in filter(self._is_on, others):
                closed |= self._node_shape(other, claims, within)
        if closed:
            reason = "Keys that a wider rule declares are allowed too, and so are a note's title, tags and the like."
            self.source.lose(shape, f"{SH}closed", "looser", reason)
        if ignored := self.source.members(shape, f"{SH}ignoredProperties"):
            self.source.take(shape, f"{SH}ignoredProperties")
        for prop in ignored:
            if isinstance(prop, ox.NamedNode) and prop.value != f"{RDF}type":
                self.terms.key(prop)
                claims.setdefault(prop, [])
        return closed

    def _property_shape(self, shape: Any, claims: Claims, within: tuple[Any, ...]) -> None:
        source, terms = self.source, self.terms
        source.is_a(shape, f"{SH}PropertyShape")
        paths = source.take(shape, f"{SH}path")
        if len(paths) != 1 or not isinstance(prop := paths[0], ox.NamedNode) or prop.value == f"{RDF}type":
            for predicate in self.graph.about(shape):
                source.take(shape, predicate)
            source.lose(shape, f"{SH}path", "looser", "A rule is for one key, so this shape is left out.")
            return
        terms.key(prop)
        found = [
            {"severity": self._severity((*within, shape))},
            {"description": text} if (text := source.description(shape)) else {},
            count_claim(terms, shape, f"{SH}minCount", True, False),
            count_claim(terms, shape, f"{SH}maxCount", False, True),
            values_claim(terms, shape, f"{SH}in"),
            *self._kinds(shape, prop, (*within, shape)),
            *self._limits(shape),
        ]
        for value in source.take(shape, f"{SH}hasValue"):
            found.append({"required": True})
            if {"many": False} in found and isinstance(value, ox.Literal) and value.value.strip():
                found.append({"values": (value.value.strip(),)})
            else:
                source.lose(shape, f"{SH}hasValue", "looser", "The field is required, with any value.")
        claims.setdefault(prop, []).extend(found)

    def _severity(self, shapes: tuple[Any, ...]) -> str:
        """That of the first of these that leads on by sh:node or sh:and, since it reports every fault below it."""
        self.source.take(shapes[-1], f"{SH}severity")
        outer = (a for a, b in itertools.pairwise(shapes) if b not in self.graph.all(a, f"{SH}property"))
        reporter = next(outer, shapes[-1])
        is_closed = self.graph.all(reporter, f"{SH}closed")  # which has no severity, so that is still lost
        levels = (self.graph.all if is_closed else self.source.take)(reporter, f"{SH}severity")
        return "WARN" if any(level.value != f"{SH}Violation" for level in levels) else "ERROR"

    def _kinds(self, shape: Any, prop: Any, within: tuple[Any, ...]) -> list[Claim]:
        source, graph = self.source, self.graph
        predicates = (f"{SH}class", f"{SH}datatype")
        found = [
            self.terms.range_claim([v], shape, p) for p in predicates for v in source.named_objects(shape, p)
        ]
        branches = source.members(shape, f"{SH}or")
        choices = [value for branch in branches for p in predicates for value in graph.all(branch, p)]
        is_simple = all(
            len(graph.about(b)) == 1 and graph.about(b).keys() <= set(predicates) for b in branches
        )
        if branches and is_simple and all(isinstance(choice, ox.NamedNode) for choice in choices):
            source.take(shape, f"{SH}or")
            found.append(self.terms.range_claim(choices, shape, f"{SH}or"))
        node_kinds = [kind.value.removeprefix(SH) for kind in graph.all(shape, f"{SH}nodeKind")]
        for inner in graph.all(shape, f"{SH}node") if not any(found) else ():
            is_note = graph.is_class(inner) or graph.all(inner, f"{SH}targetClass") or "IRI" in node_kinds
            is_link = is_note or ox.NamedNode(f"{OWL}ObjectProperty") in graph.all(prop, f"{RDF}type")
            if not graph.all(inner, f"{SH}property"):
                continue
            if is_link:
                found.append({"kind": "link"})
            elif inner not in within and len(within) <= _DEEPEST and self._is_on(inner):
                source.use(shape, f"{SH}node", inner)
                fields: Claims = {}
                closed = {"closed": True} if self._node_shape(inner, fields, within) else {}
                found.append({"kind": "mapping", "fields": fields} | closed)
                if node_kinds != ["BlankNode"]:
                    source.lose(
                        shape, f"{SH}node", "stricter", "The value must be a nested mapping, not a link."
                    )
        kind = next((claim["kind"] for claim in found if "kind" in claim), "")
        implied = {"link": "IRI", "mapping": "BlankNode"}.get(kind, "Literal")
        if kind and all(implied in written for written in node_kinds):
            source.take(shape, f"{SH}nodeKind")
        return found

    def _limits(self, shape: Any) -> list[Claim]:
        source, found = self.source, []
        for name, key in _BOUNDS.items():
            for value in source.take(shape, SH + name):
                found.append({key: value.value})
                if not self.graph.all(shape, f"{SH}datatype") and isinstance(value, ox.Literal):
                    kind = self.terms.range_claim([value.datatype], shape, SH + name).get("kind", "")
                    found.append({"kind": kind.replace("integer", "number")} if kind else {})
                if name.endswith("Exclusive"):
                    source.lose(shape, SH + name, "looser", "The bound itself is allowed.")
        if not self.graph.all(shape, f"{SH}flags"):  # without its flags, a pattern would refuse more
            found += [{"pattern": value.value} for value in source.take(shape, f"{SH}pattern")]
        lengths = {"minLength": Decimal(0), "maxLength": Decimal("Infinity")}
        for name in lengths:
            for value in self.graph.all(shape, SH + name)[:1]:
                if value.value.isdecimal() and len(value.value) < 10:
                    source.use(shape, SH + name, value)
                    lengths[name] = Decimal(value.value)
        return found + ([{"pattern": pattern}] if (pattern := length_pattern(*lengths.values())) else [])
