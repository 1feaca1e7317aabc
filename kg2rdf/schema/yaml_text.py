"""Writes an ontology as the text of `edge-ontology.yaml`, as a person would write it."""

import dataclasses
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from kg2rdf.base.terms import compact
from kg2rdf.core.ontology.fields import with_link_edges
from kg2rdf.core.ontology.model import (
    LISTS_BY_NATURE,
    EdgeType,
    FieldRule,
    FieldVocabulary,
    Match,
    NodeType,
    Ontology,
)

Comments = Mapping[tuple[str, ...], str]
"""By the keys that lead to an entry, such as ("node_types", "book", "fields", "author")."""

_WIDTH = 120
_LONGEST_KEY = 200
"""YAML looks only so far for the colon after a key."""
_SIMPLE = re.compile(r"[^\W_](?:[\w ./+-]|[:#](?=[\w/])(?<! .))*(?<! )").fullmatch
_RULE_KEYS = ("kind", "to", "by", "split", "format", "required", "many", "ordered", "unique")
"""These come first, and the rest in the order of FieldRule."""
_ONE_OR_MANY = ("to", "equivalent", "broader", "domain", "range", "subproperty_of", "disjoint_with", "chain")


class _Typed(str):
    """Text that stands for a number, a boolean or a date, and so needs no quotes."""


class _Block(dict[str, Any]):
    """A mapping that has a line for each entry, however short."""


def _unescaped(escape: re.Match[str]) -> str:
    """In double quotes PyYAML escapes every character past U+FFFF, and so most emoji."""
    return char if escape[1] and (char := chr(int(escape[1], 16))).isprintable() else escape[0]


def _scalar(value: str | int) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if isinstance(value, _Typed) and re.fullmatch(r"-?[0-9][0-9.-]*|true|false", value):
        return value
    if _SIMPLE(value) and not re.fullmatch(r"[0-9][0-9.eE+-]*|0o[0-7]+", value):  # numbers to YAML 1.2 alone
        tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
        if tag.endswith(":str"):
            return value
    style = "'" if value.isprintable() and re.search(r'["\\]', value) else '"'
    text = yaml.safe_dump(str(value), default_style=style, allow_unicode=True, width=sys.maxsize).rstrip("\n")
    return re.sub(r"\\(?:U([0-9A-F]{8})|.)", _unescaped, text) if text[0] == '"' else text


def _key(key: str) -> str:
    return text if len(text := _scalar(key)) < _LONGEST_KEY else f"? {text} "


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_flow, value))}]" if isinstance(value, list) else _scalar(value)


def _comment(text: str, indent: str = "") -> list[str]:
    shown = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in text.splitlines())
    return [f"{indent}# {line}".rstrip() for line in shown]


def _entry(path: tuple[str, ...], value: Any, comments: Comments, parents: set[tuple[str, ...]]) -> list[str]:
    """`parents` are the entries that have a comment somewhere inside."""
    indent = "  " * (len(path) - 1)
    head = indent + _key(path[-1])
    lines = [head.rstrip(), f"{indent}:"] if head.lstrip().startswith("? ") else [f"{head}:"]
    flow, below = f" {_flow(value)}", []
    fits = len(lines[-1] + flow) <= _WIDTH
    if isinstance(value, dict) and value and (isinstance(value, _Block) or path in parents or not fits):
        for key, item in value.items():
            below += _entry((*path, key), item, comments, parents)
    elif isinstance(value, list) and value and not fits:
        below = [f"{indent}  - {_flow(item)}" for item in value]
    else:
        lines[-1] += flow
    above = _comment(comments.get(path, ""), indent)
    if len(above) == 1 and len(beside := f"{lines[-1]}  {above[0].lstrip()}") <= _WIDTH:
        above, lines[-1] = [], beside
    return above + lines + below


def _one_or_many(items: Sequence[Any]) -> Any:
    return items[0] if len(items) == 1 else list(items)


def _said(entry: FieldRule | NodeType | EdgeType) -> dict[str, Any]:
    """The keys whose values are not the default."""
    default, found = type(entry)(entry.name), {}
    for key in (item.name for item in dataclasses.fields(entry)):
        if (value := getattr(entry, key)) != getattr(default, key):
            if key in ("equivalent", "broader"):
                value = tuple(iri if (short := compact(iri)).startswith("note:") else short for iri in value)
            if key == "chain":
                value = tuple(map(list, value))
            if isinstance(value, tuple):
                value = _one_or_many(value) if key in _ONE_OR_MANY else list(value)
            found[key] = value
    return found


def _rules(rules: Mapping[str, FieldRule], above: Sequence[Mapping[str, FieldRule]]) -> _Block:
    return _Block({name: _rule(rule, [a[name] for a in above if name in a]) for name, rule in rules.items()})


def _rule(rule: FieldRule, wider: Sequence[FieldRule]) -> dict[str, Any]:
    keys = _said(rule)
    # A default has to be spelt out where the rule would otherwise take another value.
    for key in ("required", "many", "ordered", "unique", "exists", "closed", "severity"):
        if any(getattr(other, key) != getattr(rule, key) for other in wider):
            keys[key] = getattr(rule, key)
    if not rule.many and (rule.ordered or rule.split or rule.name in LISTS_BY_NATURE):
        keys["many"] = False
    if rule.kind in ("number", "integer", "boolean", "date"):
        keys |= {key: _Typed(keys[key]) for key in ("min", "max") if key in keys}
        keys |= {"values": list(map(_Typed, rule.values))} if rule.values else {}
    if rule.fields:
        keys["fields"] = _rules(rule.fields, [other.fields for other in wider])
    order = dict.fromkeys((*_RULE_KEYS, *(item.name for item in dataclasses.fields(rule))))
    return (_Block if rule.fields else dict)({key: keys[key] for key in order if key in keys})


def _match(match: Match) -> dict[str, Any]:
    parts = {
        "folder": _one_or_many(match.folder),
        "tag": _one_or_many(match.tag),
        "field": {key: _one_or_many(values) for key, values in match.field},
        "has": _one_or_many(match.has),
    }
    return {key: part for key, part in parts.items() if part}


def match_text(matches: Sequence[Match]) -> str:
    """What follows `match:`, on one line."""
    return _flow(_one_or_many([_match(match) for match in matches]))


def rule_text(rule: FieldRule) -> str:
    """What follows a field's name, on one line."""
    return _flow(_rule(rule, ()))


def _node_type(kind: NodeType, ontology: Ontology) -> dict[str, Any]:
    keys = _said(kind)
    if kind.match:
        keys["match"] = _one_or_many([_match(match) for match in kind.match])
    if kind.fields:
        above = [kind.name]
        for name in above:  # a parent may be a shipped type, which this ontology lacks
            above += [p for p in ontology.node_types.get(name, NodeType(name)).parents if p not in above]
        wider = [ontology.node_types[name].fields for name in above[1:] if name in ontology.node_types]
        keys["fields"] = _rules(kind.fields, [*wider, ontology.fields])
    order = ("description", "match", "parents", "equivalent", "broader", "disjoint_with", "closed", "fields")
    return (_Block if kind.fields else dict)({key: keys[key] for key in order if key in keys})


def _edges(ontology: Ontology) -> Iterator[tuple[str, dict[str, Any]]]:
    implied = with_link_edges(dataclasses.replace(ontology, edges={})).edges
    named = {other for edge in ontology.edges.values() for other in (edge.inverse, *edge.subproperty_of)}
    for name, edge in ontology.edges.items():
        if edge != implied.get(name) or name in named:
            yield name, _said(edge) | ({"symmetric": edge.symmetric} if edge.inverse == name else {})


def _vocabulary(vocabulary: FieldVocabulary) -> dict[str, Any]:
    opposes: dict[str, list[str]] = {}
    for value, other in vocabulary.opposed:
        opposes.setdefault(value, []).append(other)
    keys = {key: getattr(vocabulary, key) for key in ("description", "severity", "required")}
    keys |= {"values": dict(vocabulary.values), "opposes": opposes}
    return {key: value for key, value in keys.items() if value}


def ontology_text(
    ontology: Ontology,
    *,
    extends: bool = False,
    header: str = "",
    footer: str = "",
    comments: Comments | None = None,
) -> str:
    """The file that says what `ontology` holds. With `extends` it adds to the shipped one, and holds only its own.

    The header, the footer and each comment are plain text, of any number of lines. As in any such file, a rule
    takes what it leaves unsaid from a wider one, and a type or edge with a shipped name from the shipped one.
    """
    vocabularies = _Block()
    for vocabulary in ontology.vocabularies:
        vocabularies.setdefault(vocabulary.node_type, _Block())[vocabulary.field] = _vocabulary(vocabulary)
    sections = {
        "version": _Typed(ontology.version),
        "extends": "shipped" if extends else "",
        "identifiers": sorted(ontology.identifiers),
        "fields": _rules(ontology.fields, ()),
        "node_types": _Block({name: _node_type(t, ontology) for name, t in ontology.node_types.items()}),
        "edges": _Block(_edges(ontology)),
        "field_vocabularies": vocabularies,
    }
    top: dict[str, Any] = {key: value for key, value in sections.items() if value}
    types = ontology.node_types.values()
    if not (extends or ontology.fields or any(kind.match or kind.fields or kind.closed for kind in types)):
        if ontology.has_schema or top.keys() <= {"version"}:
            top["fields"] = {}
        elif ontology.version and ontology.edges:
            top["changelog"] = [{"version": top["version"]}]
    comments = comments or {}
    parents = {path[:end] for path, text in comments.items() if text for end in range(1, len(path))}
    lines = _comment(header)
    for key, value in top.items():
        lines += [""] if lines and isinstance(value, dict) else []
        lines += _entry((key,), value, comments, parents)
    return "\n".join([*lines, *(["", *_comment(footer)] if footer else []), ""])
