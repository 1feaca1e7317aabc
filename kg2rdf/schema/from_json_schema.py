"""Makes a node type of a JSON Schema for frontmatter."""

import functools
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.core.ontology.model import FieldRule, Match, NodeType
from kg2rdf.core.ontology.patterns import pattern_fault
from kg2rdf.schema.json_document import JsonDocument, Pointer
from kg2rdf.schema.json_keywords import KeywordReader
from kg2rdf.schema.json_values import ANYTHING, FREE, NOTHING, TYPES, Allowed, Facets, either, either_is_exact
from kg2rdf.schema.losses import Effect, Loss

Lose = Callable[[str, Effect, str], None]

_FORMAT_KINDS = {"date": "date", "date-time": "datetime", "duration": "duration"} | dict.fromkeys(
    ("uri", "iri", "url"), "url"
)
_FORMAT_PATTERNS = {
    "email": "@",
    "idn-email": "@",
    "uuid": "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$",
}


def length_pattern(least: Decimal, most: Decimal) -> str:
    """Nothing where every text fits that is not empty."""
    if least <= 1 and most.is_infinite():
        return ""
    return rf"^[\s\S]{{{int(max(least, Decimal(0)))},{int(most) if most.is_finite() else ''}}}$"


def _text(value: Any) -> str:
    return (
        f"{value:f}"
        if isinstance(value, Decimal)
        else value
        if isinstance(value, str)
        else str(value).lower()
    )


def _string_keys(facets: Facets, lose: Lose) -> dict[str, Any]:
    kind, patterns = "text", [("pattern", pattern) for pattern in facets.patterns]
    if length := length_pattern(facets.low, facets.high):
        patterns.append(("minLength" if facets.high.is_infinite() else "maxLength", length))
    for name in facets.formats:
        if (
            name in _FORMAT_KINDS
            and facets.values
            and all(scalars.read_as(_FORMAT_KINDS[name], v) for v in facets.values)
        ):
            continue
        # A date is kept in one spelling, which need not be the one that a pattern or a value has.
        as_written = facets.values is not None or (patterns and _FORMAT_KINDS.get(name) != "url")
        if name in _FORMAT_KINDS and kind == "text" and not as_written:
            kind = _FORMAT_KINDS[name]
        elif name in _FORMAT_PATTERNS and kind == "text":
            patterns.append(("format", _FORMAT_PATTERNS[name]))
            if name.endswith("email"):
                lose("format", "looser", "An address need only have an @.")
        else:
            lose("format", "looser", f'The format "{name}" is not checked.')
    kept = ""
    for key, pattern in patterns:
        if fault := "a rule has one, and this field has another" if kept else pattern_fault(pattern):
            lose(key, "looser", f"It cannot be the rule's pattern: {fault}.")
        else:
            kept = pattern
    return {"kind": kind, "pattern": kept}


def _values(types: dict[str, Facets], lose: Lose) -> tuple[str, ...]:
    if all(facets.values is None for facets in types.values()):
        return ()
    lists = [
        (True, False) if name == "boolean" and f.values is None else f.values for name, f in types.items()
    ]
    values = [value for listed in lists for value in listed or () if value != ""]
    if types.get("number", FREE).whole:
        values = [value for value in values if not isinstance(value, Decimal) or value == int(value)]
    numbers = (_text(value) for value in values if isinstance(value, Decimal))
    if None in lists or not values or not all(scalars.read_as("number", number) for number in numbers):
        lose("enum", "looser", "The values cannot be listed, so any value passes.")
    elif any(text != text.strip() for text in map(_text, values)):
        lose("enum", "looser", "A value cannot start or end with a space, so any value passes.")
    else:
        return tuple(dict.fromkeys(map(_text, values)))
    return ()


def _meant(allowed: Allowed, lose: Lose) -> Allowed:
    """People leave `type` out where the other keywords show which one they mean."""
    limited = {name: facets for name, facets in allowed.types.items() if facets != FREE}
    if len(allowed.types) < len(TYPES) or len(limited) != 1:
        return allowed
    (name,) = limited
    lose("type", "stricter", f'There is no "type", so any other would pass. It is taken to be {name}.')
    return Allowed(limited)


def _item(allowed: Allowed, lose: Lose) -> tuple[dict[str, Facets], bool]:
    """What a value or an item of a list may be, and whether there may be several."""
    types = dict(_meant(allowed, lose).types)
    types.pop("null", None)
    if (array := types.pop("array", None)) is None:
        return types, False
    if array.low > 1 or 1 < array.high < FREE.high or array.high < 1:
        lose("minItems" if array.low > 1 else "maxItems", "looser", "A rule counts only none, one and many.")
    single, items = Allowed(types), _meant(array.items or ANYTHING, lose)
    if not either_is_exact(single, items):
        lose("items", "looser", "A single value and an item of the list get one rule, which allows both.")
    if "array" in items.types and items != ANYTHING:
        lose("items", "looser", "A rule cannot describe a list of lists, so any item passes.")
        items = ANYTHING
    found = {
        name: facets for name, facets in either(single, items).types.items() if name not in ("null", "array")
    }
    return found, array.high > 1 or "array" in items.types


class _Rules:
    def __init__(self, reader: KeywordReader):
        self.reader = reader

    def of_object(self, facets: Facets, at: Pointer, entry: Pointer) -> dict[str, FieldRule]:
        rules = {}
        for name in dict.fromkeys((*facets.properties, *facets.required)):
            allowed, inner = facets.of_key(name), (*entry, "fields", name)
            lose = functools.partial(self.reader.lose, allowed.at or at, entry=inner)
            if allowed == NOTHING and facets.closed and name not in facets.required:
                continue
            required = name in facets.required
            says_null = "null" in allowed.types and len(allowed.types) < len(TYPES)
            if required and (says_null or "" in (allowed.types.get("string", FREE).values or ())):
                lose(
                    "required", "looser", "The value may be empty, which counts as absent, so it is optional."
                )
                required = False
            description = " ".join(allowed.description.split())
            rule = FieldRule(
                name, required=required, description=description, **self._keys(allowed, inner, lose)
            )
            if inner[2:] == ("fields", "tags") and not rule.many:
                lose("type", "looser", "`tags: a b` is two tags, so there may be several.")
                rule = replace(rule, many=True)
            rules[name] = rule
        return rules

    def _keys(self, allowed: Allowed, entry: Pointer, lose: Lose) -> dict[str, Any]:
        types, many = _item(allowed, lose)
        keys: dict[str, Any] = {"many": many, "values": _values(types, lose)}
        if not types:
            lose("type", "looser", "No value fits the schema but an empty one, and no rule says that.")
            return {"many": True}
        if len(types) > 1:
            is_free = len(types) == 4 and all(facets == FREE for facets in types.values())
            if not is_free and not (
                keys["values"] and all(replace(f, values=None) == FREE for f in types.values())
            ):
                lose("type", "looser", f"A rule has one kind, so {' or '.join(types)} is not checked.")
            return keys
        ((name, facets),) = types.items()
        if name == "string":
            return keys | _string_keys(facets, lose)
        if name == "object":
            fields = self.of_object(facets, allowed.at, entry)
            return keys | {"kind": "mapping", "closed": facets.closed, "fields": fields}
        bounds = {key: _text(n) for key, n in (("min", facets.low), ("max", facets.high)) if n.is_finite()}
        return keys | bounds | {"kind": "integer" if facets.whole else name}


def from_json_schema(
    document: JsonDocument, name: str, match: tuple[Match, ...]
) -> tuple[NodeType, list[Loss]]:
    reader, entry = KeywordReader(document), ("node_types", name)
    allowed = reader.whole(entry)
    facets = allowed.types.get("object", FREE)
    if not (fields := _Rules(reader).of_object(facets, (), entry)):
        cause = next((f" {loss.reason}" for loss in reader.losses if loss.construct == "$ref"), "")
        raise document.fail(
            (), f"The schema names no key of a note.{cause or ' Give one with properties at its top.'}"
        )
    rules = [inner for rule in fields.values() for inner in rule.with_nested()]
    if any(rule.required for rule in rules):
        reader.lose(
            (), "required", "stricter", 'An empty value counts as absent: null, "" and [] are missing.'
        )
    if document.draft >= 2019 and any(
        rule.kind in _FORMAT_KINDS.values() or rule.pattern in _FORMAT_PATTERNS.values() for rule in rules
    ):
        reader.lose(
            (), "format", "stricter", "Formats are checked, which this draft leaves to the validator."
        )
    if facets.closed:
        always = "title, tags, aliases, kg, related, relationships, the type field and the keys of the match"
        reader.lose((), "additionalProperties", "looser", f"A closed type always allows {always}.")
    description = " ".join(allowed.description.split())
    return NodeType(name, description, match=match, fields=fields, closed=facets.closed), reader.losses
