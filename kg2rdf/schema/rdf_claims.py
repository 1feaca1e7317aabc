"""Merges what several statements say of one field into a rule."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from kg2rdf.base import scalars
from kg2rdf.core.ontology.model import FieldRule
from kg2rdf.core.ontology.patterns import pattern_fault
from kg2rdf.schema.rdf_terms import Claim

Claims = dict[Any, list[Claim]]
"""By property."""
Lose = Callable[[tuple[str, ...], Any, str, str], None]
"""Takes the entry, its property, the key of the rule and the reason."""


def _order(kind: str, text: str) -> Any:
    """What a bound sorts by, or None if it is no bound for this kind."""
    kind = kind.replace("integer", "number")
    found = scalars.read_as(kind, text) if kind in ("number", "date", "datetime", "duration") else None
    return found and (Decimal(found.text) if kind == "number" else found.text)


def _merged(claims: Iterable[Claim], lose: Callable[[str, str], None]) -> Claim:
    """All of them hold. They come widest first."""
    keys: Claim = {}
    for key, value in (pair for claim in claims for pair in claim.items()):
        known: Any = keys.setdefault(key, value)
        if key in ("min", "max", "fields"):
            keys.setdefault(f"every {key}", []).append(value)
        elif value == known:
            continue
        elif key == "description" or (key, known, value) == ("kind", "number", "integer"):
            keys[key] = value
        elif key == "values" and (shared := tuple(item for item in known if item in value)):
            keys[key] = shared
        elif key == "to":  # the wider rule, or the edge's range, still asks for the other
            keys[key] = known if set(known) <= set(value) else value
        elif key == "severity":
            keys[key] = "WARN"
            lose(key, "One rule has one severity, so each fault here is a warning.")
        elif (key, known, value) != ("kind", "integer", "number"):
            lose(key, f"The source gives this field a second {key}, and a rule has one.")
    return keys


def _fitting(keys: Claim, lose: Callable[[str, str], None]) -> Iterator[tuple[str, Any]]:
    """The keys that suit the rule's kind."""
    kind = keys.get("kind", "")
    for key, value in keys.items():
        if key in ("min", "max"):
            bounds = keys[f"every {key}"]
            if all(_order(kind, bound) is not None for bound in bounds):
                if kind in ("datetime", "duration") and len(set(bounds)) > 1:  # their text does not sort
                    lose(key, f"The source gives this field a second {key}, and a rule has one.")
                    bounds = bounds[-1:]
                yield key, (max if key == "min" else min)(bounds, key=lambda bound: _order(kind, bound))
                continue
        elif key == "pattern" and (fault := pattern_fault(value)):
            lose(key, f"It cannot be the rule's pattern: {fault}.")
            continue
        elif key.startswith("every ") or (key == "fields" and kind == "mapping"):
            continue
        elif {
            "to": kind == "link",
            "closed": kind == "mapping",
            "fields": False,
            "unique": kind != "mapping",
            "pattern": kind not in ("mapping", "link"),
        }.get(key, True) and (key != "values" or _are_of_kind(value, kind)):
            yield key, value
            continue
        lose(key, f"It does not suit a field of kind {kind}." if kind else "It needs a field of one kind.")


def _are_of_kind(values: tuple[str, ...], kind: str) -> bool:
    return (
        all(scalars.read_as(kind, value) for value in values) if kind in scalars.KINDS else kind != "mapping"
    )


def rules_of(
    own: Claims,
    above: list[Claims],
    names: Mapping[Any, str],
    about: Mapping[Any, Claim],
    entry: tuple[str, ...],
    lose: Lose,
) -> dict[str, FieldRule]:
    """`above` are the claims of wider types, and `about` is what holds of a property wherever it is used."""
    rules = {}
    for prop in own:
        name, inner = names[prop], (*entry, "fields", names[prop])

        def lose_here(key: str, reason: str, prop: Any = prop, inner: tuple[str, ...] = inner) -> None:
            lose(inner, prop, key, reason)

        claims = [about.get(prop, {}), *(claim for layer in (*above, own) for claim in layer.get(prop, ()))]
        merged = _merged(claims, lose_here)
        if any(not set(merged["to"]) <= set(claim["to"]) for claim in own[prop] if "to" in claim):
            lose_here("to", "A link must be of several classes at once, and is asked for only the last.")
        keys: Claim = {"many": True} | dict(_fitting(merged, lose_here))
        if keys.get("kind") == "mapping":
            nested: Claims = {}
            for key, found in (pair for fields in merged.get("every fields", ()) for pair in fields.items()):
                nested.setdefault(key, []).extend(found)
            keys["fields"] = rules_of(nested, [], names, about, inner, lose)
        rules[name] = FieldRule(name, **keys)
    return rules
