"""Reads a `match`, which says by folder, tag or property which notes are meant."""

from typing import Any

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.settings import ConfigFile, Settings
from kg2rdf.base.yamltree import Node
from kg2rdf.core.ontology.keys import KeyReader, Keys
from kg2rdf.core.ontology.model import Match

_PARTS = ("folder", "tag", "field", "has")


def _choices(reader: KeyReader, keys: Keys, key: str) -> tuple[str, ...]:
    if found := tuple(text for text, _ in reader.texts(keys, key)):
        return found
    raise reader.fail(keys[key], f'"{key}" has no value. Give it one, in quotes if it starts with #.')


def _match(reader: KeyReader, node: Node, owner: str) -> Match:
    if not isinstance(keys := node.value, dict):
        raise reader.fail(node, f"The match of {owner} must be a mapping, such as {{folder: People}}.")
    for key, value in keys.items():
        if key not in _PARTS:
            hint = (
                did_you_mean(key, _PARTS) or f" Use folder, tag, field or has, as in {{field: {{{key}: …}}}}."
            )
            raise reader.fail(value, f'Unknown key "{key}" in the match of {owner}.{hint}')
    fields = keys["field"].value if "field" in keys else {}
    if not isinstance(fields, dict) or ("field" in keys and not fields):
        advice = "as in {field: {categories: Books}}. For a key with any value, use `has`."
        raise reader.fail(keys["field"], f'"field" takes a key and its value, {advice}')
    folder, tag, has = (
        _choices(reader, keys, key) if key in keys else () for key in ("folder", "tag", "has")
    )
    return Match(folder, tag, tuple((key, _choices(reader, fields, key)) for key in fields), has)


def read_matches(reader: KeyReader, node: Node, owner: str) -> tuple[Match, ...]:
    """A match with a fault is reported and left out whole, since its other parts alone would match too much."""
    found = []
    for item in node.items():
        with reader.going_on():
            found.append(_match(reader, item, owner))
    return tuple(found)


def _as_node(value: Any) -> Node:
    if isinstance(value, dict):
        return Node({key: _as_node(inner) for key, inner in value.items()}, 1)
    if isinstance(value, list):
        return Node([_as_node(inner) for inner in value], 1)
    return Node(str(value).lower() if isinstance(value, bool) else str(value), 1)


def configured_matches(config: ConfigFile, table: str, value: Any) -> tuple[Match, ...]:
    """A `match` in kg2rdf.toml. A fault raises, since to go on would choose other notes than were meant."""
    listed = value if isinstance(value, list) else [value]
    for key in (key for one in listed if isinstance(one, dict) for key in one if key not in _PARTS):
        example = '{folder = "Public"}, {tag = "public"}, {field = {publish = true}} or {has = "publish"}'
        hint = did_you_mean(key, _PARTS) or f" A match says which notes are meant, as in {example}."
        raise config.error(f'Unknown key "{key}" in the match of [{table}].{hint}', table)
    reader = KeyReader(config.path)
    found = read_matches(reader, _as_node(value), f"[{table}]")
    if reader.problems or not found or Match() in found:
        empty = f'The match of [{table}] is empty. For every note, write {{folder = "**"}}.'
        raise config.error(reader.problems[0].message if reader.problems else empty, table)
    return found


def chosen_notes(settings: Settings) -> tuple[Match, ...]:
    """Those of `[publish]`. With none, every note is."""
    table = settings.config.section("publish")
    for key in table.keys() - {"match"}:
        hint = (
            did_you_mean(key, ["match"]) or ' Write it inside the match, as in match = {folder = "Public"}.'
        )
        raise settings.config.error(f'[publish] has no setting "{key}".{hint}', key)
    return configured_matches(settings.config, "publish", table["match"]) if table else ()
