"""Reads the rules that say what kind of value a key has, and which other keys go with it."""

from kg2rdf.base.errors import did_you_mean
from kg2rdf.core.ontology.keys import KeyReader, Keys
from kg2rdf.core.ontology.model import KeyRule

KEY_RULE_KEYS = ("type", "requires", "recommends")
NOT_FIELDS = ("kg", "title", "aliases", "tags", "related", "relationships")
"""A vocabulary looks for a field, and would never find one of these keys."""
_KINDS = ("number", "string", "date")


def read_key_rule(reader: KeyReader, node_type: str, key: str, keys: Keys, profile: str) -> KeyRule:
    kind = reader.text(keys, "type")
    if kind and kind not in _KINDS:
        hint = did_you_mean(kind, _KINDS) or f" Use one of: {', '.join(_KINDS)}."
        reader.report(keys["type"], f'The type of "{key}", "{kind}", is unknown and is not checked.{hint}')
    severity = reader.severity(keys, "WARN")
    return KeyRule(
        node_type,
        key,
        # These came after the first release, and must not fail a vault that passed it.
        severity if profile else "WARN",
        kind if kind in _KINDS else "",
        tuple(name for name, _ in reader.texts(keys, "requires")),
        tuple(name for name, _ in reader.texts(keys, "recommends")),
        reader.flag(keys, "required"),
        tuple(reader.named(keys.get("values"), '"values"')),
    )
