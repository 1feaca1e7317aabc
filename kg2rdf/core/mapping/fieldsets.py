"""The fields that are declared for a note of given types, or for a mapping nested in one."""

import dataclasses
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base.terms import field_iri, link_name_iri, part_iri
from kg2rdf.base.text import fold
from kg2rdf.core.ontology.model import FieldRule, bare_name, mapped

Declarations = Sequence[tuple[tuple[str, ...], Mapping[str, FieldRule]]]
"""The nearest first. Each comes with its owner: a node type ("" for every note), and the fields that lead on."""
_LONG_KEY = 9
_NARROWER = {"datetime": "date", "number": "integer"}
"""Where two of a note's types give a key both kinds, the narrower reading suits both."""


class Field(NamedTuple):
    rule: FieldRule
    """How to read it, from all of the rules that declare it."""
    predicate: str
    link_names: str
    """The property for the names of its links as written, if `values` or `pattern` has to judge them."""
    classes: tuple[str, ...]
    """Of a mapping under it, by which the shapes of its own fields find it."""
    inner: "FieldSet | None"
    mapped: tuple[str, ...]
    """The outside properties that it has values of too."""


def _field(declared: Sequence[tuple[tuple[str, ...], FieldRule]]) -> Field:
    rules = [rule for _, rule in declared]
    nearest = next((rule for rule in rules if rule.kind), rules[0])
    rule = dataclasses.replace(
        next((rule for rule in rules if rule.kind == _NARROWER.get(nearest.kind)), nearest),
        ordered=any(rule.ordered for rule in rules),
        values=nearest.values or next((rule.values for rule in rules if rule.values), ()),
        equivalent=tuple(dict.fromkeys(iri for rule in rules for iri in rule.equivalent)),
        broader=tuple(dict.fromkeys(iri for rule in rules for iri in rule.broader)),
        aliases=tuple(alias for rule in rules for alias in rule.aliases),
    )
    outside = tuple(dict.fromkeys(mapped(rule)))
    predicate = f"<{field_iri(rule.name)}>"
    if rule.kind != "mapping":
        judged = rule.kind in ("link", "") and any(one.values or one.pattern for one in rules)
        return Field(rule, predicate, f"<{link_name_iri(rule.name)}>" if judged else "", (), None, outside)
    nested = [((*owner, one.name), one.fields) for owner, one in declared if one.kind == "mapping"]
    classes = tuple(f"<{part_iri(owner)}>" for owner, _ in nested)
    return Field(rule, predicate, "", classes, FieldSet(nested, any(rule.closed for rule in rules)), outside)


class FieldSet:
    def __init__(self, declarations: Declarations = (), closed: bool = False, allowed: Collection[str] = ()):
        """`allowed` are keys that need no declaration, folded."""
        by_name: dict[str, list[tuple[tuple[str, ...], FieldRule]]] = {}
        for owner, rules in declarations:
            for rule in rules.values():
                by_name.setdefault(rule.name, []).append((owner, rule))
        fields = {name: _field(declared) for name, declared in by_name.items()}
        self.by_key = {alias: field for field in fields.values() for alias in field.rule.aliases} | fields
        self.closed = closed
        self.allowed = allowed
        self._by_bare = {bare_name(key): key for key in self.by_key} | {bare_name(key): key for key in fields}
        self._near: dict[str, tuple[str, bool] | None] = {}

    def near(self, key: str, beside: Collection[str]) -> tuple[str, bool] | None:
        """The declared key that an undeclared one was meant as, and whether only case or separators differ.

        Where the declared key stands `beside` it, a difference in the letters is taken to be meant.
        """
        if key not in self._near:
            near = self._nearest(bare_name(key))
            is_allowed = fold(key) in self.allowed and not (near and near[1] and key != fold(key))
            self._near[key] = None if is_allowed else near
        found = self._near[key]
        return found if found and (found[1] or found[0] not in beside) else None

    def _nearest(self, bare: str) -> tuple[str, bool] | None:
        if bare in self._by_bare:
            return self.by_key[self._by_bare[bare]].rule.name, True
        from rapidfuzz.distance import OSA

        def is_slip(other: str, distance: int) -> bool:
            if re.sub(r"\D", "", bare) != re.sub(r"\D", "", other):  # isbn10 and isbn13
                return False
            # In a short word another letter makes another word: date, rate and data.
            swapped = len(bare) == len(other) and sorted(bare) != sorted(other)
            return len(other) > (4 if swapped else 2) and distance <= 1 + (len(other) >= _LONG_KEY)

        distances = sorted((OSA.distance(bare, other), other) for other in self._by_bare)
        found = next(
            (other for distance, other in distances if distance < 3 and is_slip(other, distance)), None
        )
        return (self.by_key[self._by_bare[found]].rule.name, False) if found else None
