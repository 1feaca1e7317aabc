"""What a key, tag or folder is called, and what such a name usually means."""

import functools
import re
import tomllib
from pathlib import Path

from kg2rdf.base.terms import prefixes
from kg2rdf.base.words import singular, words

_CONVENTIONS = tomllib.loads(Path(__file__).with_name("conventions.toml").read_text(encoding="utf-8"))
_KEYS = {role: frozenset(text.split()) for role, text in _CONVENTIONS["keys"].items()}
_NO_TYPES = frozenset(_CONVENTIONS["labels"]["no_type"].split())
_TYPES = frozenset((*_CONVENTIONS["labels"]["type"].split(), *_CONVENTIONS["types"]))
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_NOT_IN_NAME = re.compile(r"[:/\\\[\]{}<>|@=\n]|[.,;!?] ").search


def singular_of(word: str) -> str:
    return _CONVENTIONS["singular"].get(word) or (word if word.endswith("ics") else singular(word))


@functools.lru_cache(maxsize=1 << 12)
def plain_name(written: str) -> str:
    """Singular and in snake_case, less the number that sorts it: `20 Board Games` is `board_game`."""
    parts = words(_HUMP.sub(" ", written))
    while parts and parts[0].isdigit():
        del parts[0]
    return "_".join([*parts[:-1], *map(singular_of, parts[-1:])])


def is_short_name(text: str) -> bool:
    """Whether it could name a type, a value in a list or a note, and is not a sentence, a path or a number."""
    short = len(text) <= 48 and text.count(" ") < 5 and text.isprintable()
    return short and not _NOT_IN_NAME(text) and any(map(str.isalpha, text))


@functools.lru_cache(maxsize=1 << 12)
def key_is(role: str, key: str) -> bool:
    """Whether the key, or its last word, is a usual one for this role in conventions.toml."""
    name = plain_name(key)
    before, _, last = name.rpartition("_")
    if role == "type":
        return name in _KEYS[role] or (last in _KEYS[role] and before in _KEYS["type_of"])
    return name in _KEYS[role] or last in _KEYS[role] or (role == "maybe_type" and last in _KEYS["type"])


def is_usual_type(name: str) -> bool:
    return name in _TYPES


def is_no_type(name: str) -> bool:
    return name in _NO_TYPES


def _schema_org(term: str | None) -> tuple[str, ...]:
    return (prefixes()["schema"] + term,) if term else ()


def class_for(name: str) -> tuple[str, ...]:
    """The class of schema.org, if any, that a type of this name falls under."""
    return _schema_org(_CONVENTIONS["types"].get(name))


def property_for(key: str, kind: str) -> tuple[str, ...]:
    term, *kinds = _CONVENTIONS["fields"].get(plain_name(key), "-").split()
    return _schema_org(term if kind in kinds and key != "page" else None)
