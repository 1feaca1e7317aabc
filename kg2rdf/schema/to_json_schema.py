"""Writes a JSON Schema for the frontmatter of each node type, for editors.

Where JSON Schema cannot say what `validate` asks, it allows more.
"""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.model import compile_model
from kg2rdf.core.notes.spelling import safe_name
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.session.vault import Vault

Json = dict[str, Any]

_DRAFT = "http://json-schema.org/draft-07/schema#"
"""The latest that editors all know."""
_EMPTY = {"$ref": "#/definitions/empty"}
_IS_EMPTY = {
    "type": ["null", "string", "array", "object"],
    "pattern": r"^\s*$",
    "maxItems": 0,
    "maxProperties": 0,
}
_SCALAR = ["string", "number", "boolean"]
_LINK = {"type": "string", "pattern": r"\[.*\]"}
_UNQUOTED_LINK = {"type": "array", "items": {"type": _SCALAR}}
"""To YAML, [[Name]] is a list in a list."""
_NUMERAL = r"^\s*[-+−]?([0-9.]+([eE][-+]?[0-9]+)?|0[xo][0-9a-fA-F]+)\s*$"
_KINDS: dict[str, Json] = {
    "text": {"type": _SCALAR},
    "number": {"type": ["number", "string"], "pattern": _NUMERAL},
    "integer": {"type": ["integer", "string"], "pattern": _NUMERAL},
    "boolean": {
        "type": ["boolean", "string"],
        "pattern": r"^\s*([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo]([Nn]|[Ff][Ff]))\s*$",
    },
    **{kind: {"type": ["string", "number"], "pattern": "[0-9]"} for kind in ("date", "datetime", "duration")},
    "url": {"type": "string", "pattern": r"^\s*[A-Za-z][A-Za-z0-9+.-]+:\S+\s*$"},
}
_NOT_IN_JAVASCRIPT = re.compile(r"\(\?(?!:)|\\A|[*+?}]\+").search
_WORDS = {"true": True, "false": False}


def _typed(text: str) -> list[Any]:
    """What else a YAML reader may make of a value that is written so."""
    if number := scalars.read_as("number", text):
        return [float(number.text) if "." in number.text else int(number.text)]
    return [_WORDS[text.lower()]] if text.lower() in _WORDS else []


def _item(rule: FieldRule, inner: Sequence[Mapping[str, FieldRule]], is_top: bool) -> Json:
    if rule.kind == "mapping":
        return _object(inner, rule.closed)
    if rule.split or (is_top and rule.name == "tags"):  # one string holds several values
        return {"type": _SCALAR} | ({"examples": list(rule.values)} if rule.values else {})
    item = dict(_KINDS.get(rule.kind, {}))
    if rule.kind == "link":
        item = {"anyOf": [{"type": _SCALAR} if rule.by else _LINK, _UNQUOTED_LINK]}
    elif rule.kind in ("date", "datetime"):
        item = {"anyOf": [item, _UNQUOTED_LINK]}
    elif rule.kind in ("number", "integer"):
        bounds = (("minimum", rule.min), ("maximum", rule.max))
        item |= {key: typed for key, text in bounds for typed in _typed(text)}
    elif rule.kind == "text" and rule.pattern and not _NOT_IN_JAVASCRIPT(rule.pattern):
        item["pattern"] = rule.pattern
    if not rule.values:
        return item
    if rule.kind not in ("", "text", "number", "integer"):  # a value has too many spellings to list
        return item | {"examples": list(rule.values)}
    values = {repr(value): value for text in rule.values for value in (text, *_typed(text))}
    listed: Json = {"enum": list(values.values())}
    others = {"": [_LINK, _UNQUOTED_LINK], "text": []}.get(rule.kind, [{"type": "string"}])
    return item | ({"anyOf": [listed, *others]} if others else listed)


def _value(rules: Sequence[FieldRule], is_top: bool) -> Json:
    """Every one of the rules holds. The nearest is first."""
    inner = [rule.fields for rule in rules]
    items = list({repr(item): item for item in (_item(rule, inner, is_top) for rule in rules)}.values())
    item = items[0] if len(items) == 1 else {"allOf": items}
    listed: Json = {"type": "array", "items": {"anyOf": [item, _EMPTY]}}
    if not all(rule.many for rule in rules):
        listed["maxItems"] = 1
    may_be_list = "type" not in item
    found: Json = {"anyOf": [item | {"not": {"type": "array"}} if may_be_list else item, listed, _EMPTY]}
    if description := next((rule.description for rule in rules if rule.description), ""):
        found["description"] = description
    return found


def _object(
    layers: Iterable[Mapping[str, FieldRule]],
    closed: bool,
    allowed: Collection[str] = (),
    is_top: bool = False,
) -> Json:
    by_name: dict[str, list[FieldRule]] = {}
    for rule in (rule for layer in layers for rule in layer.values()):
        by_name.setdefault(rule.name, []).append(rule)
    properties: Json = {}
    required, one_of = [], []
    for name, rules in by_name.items():
        aliases = [alias for rule in rules for alias in rule.aliases if alias not in by_name]
        properties |= dict.fromkeys([name, *aliases], _value(rules, is_top))
        if any(rule.required for rule in rules) and aliases:
            keys = dict.fromkeys([name, *aliases])
            one_of.append(
                {"anyOf": [{"required": [key], "properties": {key: {"not": _EMPTY}}} for key in keys]}
            )
        elif any(rule.required for rule in rules):
            required.append(name)
            properties[name] |= {"not": _EMPTY}
    found: Json = {"type": "object", "properties": properties, "required": required, "allOf": one_of}
    if closed:
        properties |= {key: {} for key in sorted(allowed) if key not in properties}
        found["additionalProperties"] = _EMPTY
    return {key: value for key, value in found.items() if value}


def _documents(schema: Schema) -> Iterator[Json]:
    ontology = schema.ontology
    for name, kind in ontology.node_types.items():
        kinds = [ontology.node_types[wider] for wider in ontology.with_supertypes(name)]
        if kind.match or any(wider.fields or wider.closed for wider in kinds):
            keys, layers = schema.fields((name,)), [*(wider.fields for wider in kinds), ontology.fields]
            about = {"title": name} | ({"description": kind.description} if kind.description else {})
            yield about | _object(layers, keys.closed, keys.allowed, is_top=True)
    if ontology.fields:
        yield {"title": "every-note"} | _object([ontology.fields], closed=False, is_top=True)


def json_schemas(vault: Vault) -> dict[str, Json]:
    """By file name: one for each type that has a match or field rules, and one for the top-level `fields`."""
    files, taken = {}, set()
    for document in _documents(compile_model(vault.session.settings()).schema):
        stem = wanted = safe_name(document["title"], 100) or "type"
        number = 1
        while fold(stem) in taken:  # some file systems ignore case
            stem = f"{wanted}-{(number := number + 1)}"
        taken.add(fold(stem))
        files[f"{stem}.schema.json"] = {"$schema": _DRAFT, **document, "definitions": {"empty": _IS_EMPTY}}
    return copy.deepcopy(files)  # the parts are shared, and the caller may change them
