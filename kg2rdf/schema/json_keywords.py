"""Reads the keywords of a JSON Schema, drafts 4 to 2020-12, as the values that they allow."""

import functools
import itertools
import math
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kg2rdf.base.errors import did_you_mean
from kg2rdf.schema.json_document import JsonDocument, Pointer, pointer_text
from kg2rdf.schema.json_values import (
    ANYTHING,
    FREE,
    NOTHING,
    TYPES,
    Allowed,
    Facets,
    both,
    either,
    either_is_exact,
    only,
)
from kg2rdf.schema.losses import Effect, Loss

_JSON_TYPES = {
    type(None): "null",
    bool: "boolean",
    Decimal: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_BOUNDS = {
    "minimum": ("number", "low"),
    "maximum": ("number", "high"),
    "exclusiveMinimum": ("number", "low"),
    "exclusiveMaximum": ("number", "high"),
    "minLength": ("string", "low"),
    "maxLength": ("string", "high"),
    "minItems": ("array", "low"),
    "maxItems": ("array", "high"),
}
_TAKES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_BOUNDS, (Decimal,)),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), (Decimal, bool)),
    **dict.fromkeys(("$ref", "pattern", "format", "description"), (str,)),
    **dict.fromkeys(("enum", "required", "allOf", "anyOf", "oneOf"), (list,)),
    **dict.fromkeys(("properties", "$defs", "definitions"), (dict,)),
    "type": (str, list),
}
_ADDRESSES = ("$schema", "$id", "$anchor", "$defs", "definitions")
_ANNOTATIONS = (
    *("title", "default", "examples", "$comment", "deprecated", "readOnly", "writeOnly", "$vocabulary"),
    *("contentMediaType", "contentEncoding", "contentSchema", "$dynamicAnchor", "$recursiveAnchor"),
)
_NAMING_KEYS = {
    **dict.fromkeys(
        ("if", "then", "else", "dependencies", "dependentSchemas", "dependentRequired"),
        "A rule cannot depend on a condition.",
    ),
    **dict.fromkeys(("$dynamicRef", "$recursiveRef"), "A dynamic reference is not followed."),
    **dict.fromkeys(
        ("patternProperties", "additionalProperties", "unevaluatedProperties"),
        "A rule is for a key that it names, so other keys are allowed and not checked.",
    ),
}
_NO_RULE = {
    **_NAMING_KEYS,
    "not": "No rule says what a value must not be.",
    "multipleOf": "No rule asks for a multiple.",
    "uniqueItems": "An item may be in a list twice.",
    "propertyNames": "No rule is about the spelling of keys.",
    **dict.fromkeys(("minProperties", "maxProperties"), "No rule counts keys."),
    **dict.fromkeys(
        (
            "contains",
            "minContains",
            "maxContains",
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
        ),
        "A rule is the same for every item of a list.",
    ),
}
_SINCE = {"const": 6, "unevaluatedProperties": 2019, "prefixItems": 2020}
_OTHER_KEYS = only("object", has_other_keys=True)
_DEEPEST = 48
_MOST_PARTS = 50_000
"""References can make a short file stand for a vast one."""


class KeywordReader:
    """`entry` is always the place in the YAML of the rule that a schema will become."""

    def __init__(self, document: JsonDocument):
        self.document = document
        self.losses: list[Loss] = []
        self._open: list[Pointer] = []
        self._read: set[Pointer] = set()
        self._defined: list[Pointer] = []
        self._parts = 0

    def lose(self, at: Pointer, construct: str, effect: Effect, reason: str, entry: Pointer = ()) -> None:
        line = self.document.line((*at, construct))
        self.losses.append(Loss(construct, effect, reason, pointer_text(at), line, entry))

    def whole(self, entry: Pointer) -> Allowed:
        allowed = self.schema(self.document.data, (), entry)
        for key, line in self.document.duplicate_keys:
            self.losses.append(
                Loss(key, "unused", "It is written twice, and the last one counts.", "#", line)
            )
        for at in self._defined:
            if at not in self._read:
                self.lose(at, at[-2], "unused", "Nothing that was carried over refers to it.")
        return allowed

    def schema(self, schema: Any, at: Pointer, entry: Pointer) -> Allowed:
        self._read.add(at)
        self._parts += 1
        if self._parts > _MOST_PARTS or len(self._open) > _DEEPEST:
            raise self.document.fail(
                at, "With its references followed, the schema is too large. Import a part."
            )
        if isinstance(schema, bool):
            return replace(ANYTHING if schema else NOTHING, at=at)
        if not isinstance(schema, dict):
            raise self.document.fail(at, "A schema must be a mapping of keywords. Write {} for any value.")
        self._open.append(at)
        allowed = ANYTHING
        for key in sorted(schema, key=lambda key: key == "unevaluatedProperties"):
            allowed = both(allowed, self._keyword(key, schema, at, entry, allowed))
        self._open.pop()
        return replace(allowed, at=at, description=schema.get("description", allowed.description))

    def _keyword(
        self, key: str, schema: dict[str, Any], at: Pointer, entry: Pointer, so_far: Allowed
    ) -> Allowed:
        value, draft = schema[key], self.document.draft
        if type(value) not in (takes := _TAKES.get(key, (type(value),))):
            wanted = " or ".join(_JSON_TYPES[kind] for kind in takes)
            raise self.document.fail((*at, key), f'"{key}" must be of type {wanted}. Mend it there.')
        if key in (*_ADDRESSES, "description") or (key, draft) == ("id", 4):
            self._defined += [(*at, key, name) for name in value] if key in ("$defs", "definitions") else []
        elif key in _ANNOTATIONS:
            self.lose(at, key, "unused", "It is an annotation.")
        elif draft < 2019 and "$ref" in schema and key != "$ref":
            self.lose(at, key, "unused", f'Draft {draft} ignores what stands beside "$ref".')
        elif draft < _SINCE.get(key, 0):
            self.lose(at, key, "unused", f"It is no keyword of draft {draft}.")
        elif found := self._carried(key, schema, at, entry, so_far):
            return found
        elif key in _NO_RULE:
            self.lose(at, key, "looser", _NO_RULE[key], entry)
            return _OTHER_KEYS if key in _NAMING_KEYS else ANYTHING
        else:
            self.lose(at, key, "unused", "It is no keyword of JSON Schema.")
        return ANYTHING

    def _carried(
        self, key: str, schema: dict[str, Any], at: Pointer, entry: Pointer, so_far: Allowed
    ) -> Allowed | None:
        value = schema[key]
        match key:
            case "type":
                return self._types(value if isinstance(value, list) else [value], (*at, key))
            case "enum" | "const":
                return self._values(value if key == "enum" else [value], key, at, entry)
            case "pattern" | "format":
                return only("string", **{f"{key}s": (value,)})
            case "$ref":
                return self._reference(value, at, entry)
            case "allOf" | "anyOf" | "oneOf":
                parts = [self.schema(part, (*at, key, str(n)), entry) for n, part in enumerate(value)]
                return (
                    functools.reduce(both, parts, ANYTHING)
                    if key == "allOf"
                    else self._any(parts, key, at, entry)
                )
            case "items" if not isinstance(value, list) and "prefixItems" not in schema:
                return only("array", items=self.schema(value, (*at, key), entry))
            case "properties":
                inner = {n: self.schema(s, (*at, key, n), (*entry, "fields", n)) for n, s in value.items()}
                return only("object", properties=inner)
            case "required":
                return only("object", required=tuple(map(str, value)))
            case "additionalProperties" | "unevaluatedProperties" if value is True or value == {}:
                return _OTHER_KEYS
            case "additionalProperties" if value is False and "patternProperties" not in schema:
                named = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
                return only("object", closed=True, properties=dict.fromkeys(named, ANYTHING))
            case "unevaluatedProperties" if value is False:
                if not (known := so_far.types.get("object", FREE)).has_other_keys:
                    return only("object", closed=True, properties=dict.fromkeys(known.properties, ANYTHING))
            case "uniqueItems" if value is False:
                return ANYTHING
        return self._bound(key, schema, at, entry) if key in _BOUNDS else None

    def _types(self, names: list[Any], at: Pointer) -> Allowed:
        names = ["null" if name is None else str(name) for name in names]  # YAML's null, left unquoted
        for name in names:
            if name not in (known := (*TYPES, "integer")):
                hint = did_you_mean(name, known) or f" Use one of: {', '.join(known)}."
                raise self.document.fail(at, f'"{name}" is no type of JSON Schema.{hint}')
        whole = {"number": Facets(whole=True)} if "integer" in names else {}
        return Allowed(whole | {name: FREE for name in names if name in TYPES})

    def _values(self, values: list[Any], key: str, at: Pointer, entry: Pointer) -> Allowed:
        types = {}
        for kind, name in _JSON_TYPES.items():
            if found := [value for value in values if type(value) is kind]:
                types[name] = FREE if kind in (list, dict) else Facets(tuple(dict.fromkeys(found)))
        if "array" in types or "object" in types:
            self.lose(at, key, "looser", "A list or a mapping cannot be one of the values.", entry)
        return Allowed(types)

    def _bound(self, key: str, schema: dict[str, Any], at: Pointer, entry: Pointer) -> Allowed:
        (name, side), value = _BOUNDS[key], schema[key]
        if isinstance(value, bool):  # draft 4 says so of the bound beside it
            value = schema.get(key.removeprefix("exclusive").lower()) if value else None
        if not isinstance(value, Decimal):
            return ANYTHING
        if abs(value.adjusted()) > 300:
            self.lose(at, key, "looser", "No number in a note is so large or so small.", entry)
            return ANYTHING
        if key.startswith("exclusive") and schema.get("type") in ("integer", ["integer", "null"]):
            value = Decimal(math.floor(value) + 1 if side == "low" else math.ceil(value) - 1)
        elif key.startswith("exclusive"):
            self.lose(at, key, "looser", "The bound itself is allowed.", entry)
        return only(name, **{side: value})

    def _reference(self, reference: str, at: Pointer, entry: Pointer) -> Allowed:
        if (found := self.document.resolve(reference, at)) is None:
            reason = f'"{reference}" is in another file, and nothing is fetched. Put it under "$defs".'
        elif found[1] in self._open:
            reason = "A rule cannot hold itself, so this level is not checked."
        else:
            return self.schema(*found, entry)
        self.lose(at, "$ref", "looser", reason, entry)
        return _OTHER_KEYS

    def _any(self, parts: list[Allowed], key: str, at: Pointer, entry: Pointer) -> Allowed:
        steps = list(itertools.accumulate(parts, either, initial=NOTHING))
        if not all(map(either_is_exact, steps, parts)):
            reason = "The choices are merged into one rule, which allows a mixture of them."
            self.lose(at, key, "looser", reason, entry)
        elif key == "oneOf" and any(both(a, b).types for a, b in zip(steps, parts, strict=False)):
            self.lose(at, key, "looser", "A value may fit more than one of the choices.", entry)
        return steps[-1]
