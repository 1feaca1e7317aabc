"""Reads the rules under `fields`. A key with a fault is reported and left out, and the rest of its rule holds."""

import dataclasses
import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.terms import compact
from kg2rdf.base.yamltree import Node
from kg2rdf.core.ontology.keys import KeyReader, Keys
from kg2rdf.core.ontology.model import KINDS, LISTS_BY_NATURE, EdgeType, FieldRule, Ontology, field_key
from kg2rdf.core.ontology.patterns import pattern_fault

_KEYS = [item.name for item in dataclasses.fields(FieldRule)][1:]
_FLAGS = ("required", "many", "ordered", "unique", "exists", "closed")
_SINGLE = tuple(kind for kind in KINDS if kind != "mapping")
_ORDERED = ("number", "integer", "date", "datetime", "duration")
_NEEDS_KIND = {
    **dict.fromkeys(("to", "exists", "by"), ("link",)),
    **dict.fromkeys(("fields", "closed"), ("mapping",)),
    "format": ("date", "datetime"),
    "language": ("text",),
    **dict.fromkeys(("min", "max"), _ORDERED),
    **dict.fromkeys(("values", "pattern", "unique", "split"), ("", *_SINGLE)),
}
"""The kinds that a key makes sense for. The first is implied where the rule gives none."""
# What other schema languages call these.
_OTHER_KEYS = {
    "type": "kind",
    "enum": "values",
    "options": "values",
    "minimum": "min",
    "maximum": "max",
    "multiple": "many",
    "list": "many",
    "range": "to",
    "target": "to",
    "regex": "pattern",
    "properties": "fields",
    "mandatory": "required",
    "optional": "required",
    "separator": "split",
}
_OTHER_KINDS = {
    "string": "text",
    "str": "text",
    "int": "integer",
    "float": "number",
    "decimal": "number",
    "bool": "boolean",
    "checkbox": "boolean",
    "timestamp": "datetime",
    "uri": "url",
    "wikilink": "link",
    "object": "mapping",
    "dict": "mapping",
    "map": "mapping",
}


def _nearest(word: str, choices: Sequence[str], others: Mapping[str, str]) -> str:
    return did_you_mean(others.get(word.lower(), word.lower()), choices)


class FieldReader:
    def __init__(self, reader: KeyReader, ontology: Ontology, types: Keys):
        self.reader = reader
        self.ontology = ontology
        self.types = types
        self._mapped: list[tuple[str, Node]] = []
        """The IRIs that fields other than links map to."""
        self._every_note = self._declared(reader.top)

    def keys_of_type(self, name: str) -> Keys:
        return value if isinstance(value := self.types[name].value, dict) else {}

    def is_closed(self, keys: Keys) -> bool:
        with self.reader.going_on():
            return self.reader.flag(keys, "closed")
        return False

    def of_every_note(self) -> dict[str, FieldRule]:
        return self._rules(self._every_note, [])

    def of_type(self, name: str) -> dict[str, FieldRule]:
        own, *above = (self._declared(self.keys_of_type(t)) for t in self.ontology.with_supertypes(name))
        return self._rules(own, [*above, self._every_note])

    def check_mappings(self, ontology: Ontology) -> None:
        """Reasoning would make an edge of each value, if a field mapped to what an edge is equivalent to."""
        edges = {iri: edge.name for edge in ontology.edges.values() for iri in edge.equivalent}
        for iri, node in self._mapped:
            if iri in edges:
                message = (
                    f'The edge "{edges[iri]}" is equivalent to {compact(iri)}, and this field is no link.'
                )
                self.reader.report(
                    node, f"{message} Give that edge `broader` instead, or map this to another."
                )

    def _declared(self, keys: Keys) -> dict[str, Keys]:
        """The keys of each rule under `fields`. `born: date` is short for `born: {kind: date}`."""
        found: dict[str, Keys] = {}
        with self.reader.going_on():
            for name, node in self.reader.named(keys.get("fields"), '"fields"').items():
                with self.reader.going_on():
                    short = isinstance(node.value, str) and node.value
                    found[name] = (
                        {"kind": node} if short else self.reader.mapping(node, f'The field "{name}"')
                    )
        return found

    def _rules(self, own: Mapping[str, Keys], above: Sequence[Mapping[str, Keys]]) -> dict[str, FieldRule]:
        rules: dict[str, FieldRule] = {}
        spelt = {name: f'a field of its own, "{name}"' for name in own}
        for name, keys in own.items():
            wider = [declared[name] for declared in above if name in declared]
            rule = rules[name] = self._rule(name, [keys, *wider])
            for number in range(len(wider)):
                self._check_narrows(rule, self._rule(name, wider[number:]), keys)
            for alias in rule.aliases if "aliases" in keys else ():
                if alias in spelt:
                    message = f'The alias "{alias}" is used twice: it is {spelt[alias]}. Keep one.'
                    self.reader.report(keys["aliases"], message)
                spelt.setdefault(alias, f'an alias of "{name}" too')
        return rules

    def _check_narrows(self, rule: FieldRule, wider: FieldRule, keys: Keys) -> None:
        """Both rules apply to the note, so one that allows more than the other would seem to be ignored."""
        comparable = rule.kind == wider.kind or (rule.kind, wider.kind) == ("integer", "number")
        for key, allows_more in (
            ("kind", wider.kind and not comparable),
            (
                next((key for key in ("ordered", "split") if key in keys), "many"),
                rule.many and not wider.many,
            ),
            ("required", wider.required and not rule.required),
            ("values", wider.values and not set(rule.values) <= set(wider.values)),
            ("min", comparable and _is_less(rule, rule.min, wider.min)),
            ("max", comparable and _is_less(rule, wider.max, rule.max)),
        ):
            if allows_more and key in keys:
                message = f'"{key}" allows what a wider rule for "{rule.name}" forbids, and both rules apply.'
                self.reader.report(keys[key], f"{message} Move the wider rule to the types that it is for.")

    def _rule(self, name: str, layers: Sequence[Keys]) -> FieldRule:
        """`layers` are the rule's own keys, and then those of each wider rule for the field."""
        reader = self.reader
        keys = {key: node for layer in reversed(layers) for key, node in layer.items()}
        found: dict[str, Any] = {"kind": self._kind(keys)}
        for key in sorted(keys.keys() - {"kind"}, key=lambda key: (key != "format", key)):
            with reader.going_on():
                if key not in _KEYS:
                    hint = _nearest(key, _KEYS, _OTHER_KEYS) or f" The keys are: {', '.join(_KEYS)}."
                    raise reader.fail(keys[key], f'Unknown key "{key}" in the field "{name}".{hint}')
                if found["kind"] not in _NEEDS_KIND.get(key, (found["kind"],)):
                    kinds = " or ".join(filter(None, _NEEDS_KIND[key]))
                    raise reader.fail(
                        keys[key], f'"{key}" is for a field of kind {kinds}. Change one of them.'
                    )
                if key == "fields":
                    own, *above = map(self._declared, layers)
                    found[key] = self._rules({inner: {} for rules in above for inner in rules} | own, above)
                else:
                    found[key] = self._value(keys, key, FieldRule(name, **found))
        found.setdefault("many", bool(found.get("ordered") or found.get("split")) or name in LISTS_BY_NATURE)
        rule = FieldRule(name, **found)
        if _is_less(rule, rule.max, rule.min):
            reader.report(keys["min"], f'The min of "{name}" is above its max, so nothing fits. Swap them.')
        return rule

    def _kind(self, keys: Keys) -> str:
        with self.reader.going_on():
            if (written := self.reader.text(keys, "kind")).lower() in KINDS:
                return written.lower()
            if written:
                listed = f" The kinds are: {', '.join(KINDS)}. For a list, add `many: true`."
                hint = _nearest(written, KINDS, _OTHER_KINDS) or listed
                raise self.reader.fail(keys["kind"], f'Unknown kind "{written}".{hint}')
        key = next((key for key in _NEEDS_KIND if key in keys), None)
        if key in ("min", "max") and isinstance(bound := keys[key].value, str):
            return next((kind for kind in _ORDERED if scalars.read_as(kind, bound)), "number")
        return _NEEDS_KIND[key][0] if key else ""

    def _value(self, keys: Keys, key: str, rule: FieldRule) -> object:
        reader, node = self.reader, keys[key]
        if key in _FLAGS:
            return reader.flag(keys, key)
        if key in ("equivalent", "broader"):
            iris = reader.iris(keys, key)
            self._mapped += [(iri, node) for iri in iris if rule.kind not in ("link", "")]
            return iris
        if key == "severity":
            return reader.severity(keys, "ERROR")
        if key == "to":
            return reader.names(keys, key, self.types, rule.name)
        if key == "aliases":
            return tuple(alias for alias, _ in reader.texts(keys, key))
        if key == "values":
            if isinstance(node.value, str) and node.plain and "," in node.value:
                raise reader.fail(
                    node, f"Write the values as a list, [{node.value}], or one value in quotes."
                )
            listed = (
                reader.named(node, key) if isinstance(node.value, dict) else dict(reader.texts(keys, key))
            )
            for text, item in listed.items():
                self._check_kind(rule, item, text)
            return tuple(listed)
        text = reader.text(keys, key)
        if key in ("min", "max") and text:
            self._check_kind(
                dataclasses.replace(rule, kind=rule.kind.replace("integer", "number")), node, text
            )
        elif key == "pattern" and (fault := pattern_fault(str(node.value))):
            raise reader.fail(node, f'The pattern of "{rule.name}" cannot be used: {fault}.')
        elif key == "language" and not re.fullmatch(
            r"[A-Za-z]{2,3}(-[A-Za-z]{4})?(-[A-Za-z]{2}|-\d{3})?", text
        ):
            raise reader.fail(node, f'"{text}" is not a language tag. Use one such as en or pt-BR.')
        elif key == "format" and not _gives_a_day(text):
            raise reader.fail(node, f'The format "{text}" does not give a day. Use one such as "%d.%m.%Y".')
        return node.value if key in ("split", "pattern") else text.lower() if key == "language" else text

    def _check_kind(self, rule: FieldRule, node: Node, text: str) -> None:
        if rule.kind in scalars.KINDS and not scalars.read_as(rule.kind, text, rule.format):
            message = f'"{text}" is not of kind {rule.kind}, as "{rule.name}" is. Change one of them.'
            raise self.reader.fail(node, message)


def _is_less(rule: FieldRule, first: str, second: str) -> bool:
    kind = rule.kind.replace("integer", "number")
    low, high = (scalars.read_as(kind, text, rule.format) if text else None for text in (first, second))
    if not (low and high) or kind == "duration":
        return False
    return float(low.text) < float(high.text) if kind == "number" else low.text < high.text


def _gives_a_day(format: str) -> bool:
    day = datetime.datetime(2031, 11, 23, tzinfo=datetime.UTC)
    try:
        return datetime.datetime.strptime(day.strftime(format), format).date() == day.date()
    except (ValueError, re.error):
        return False


def with_link_edges(ontology: Ontology) -> Ontology:
    """The same, with an edge type for each link field. One named as an alias is narrower than that edge."""
    edges = dict(ontology.edges)
    spelt: dict[str, str] = {}
    for rule in ontology.all_fields():
        if rule.kind == "link":
            name = spelt.setdefault(field_key(rule.name), ontology.edge_of(rule))
            wider = (ontology.canonical[name],) if name in ontology.canonical else ()
            edge = edges.get(name) or EdgeType(name, rule.description, subproperty_of=wider)
            edges[name] = dataclasses.replace(
                edge,
                equivalent=tuple(dict.fromkeys(edge.equivalent + rule.equivalent)),
                broader=tuple(dict.fromkeys(edge.broader + rule.broader)),
            )
    return dataclasses.replace(ontology, edges=edges)
