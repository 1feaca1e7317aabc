"""Decides which node types a note has by its folder, its tags and its properties."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kg2rdf.base import scalars
from kg2rdf.base.paths import is_note
from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import only_links
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.notes.note import Note
from kg2rdf.core.ontology.model import Match, NodeType, Ontology, bare_name

Mark = tuple[str, str]
"""Something that a note has: a key with one of its values, or else _HAS with a key, or _TAG with a tag."""
_HAS, _TAG = "HAS", "TAG"  # no folded key has capitals
_GLOB = {"**/": "(?:[^/]*/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def value_names(text: str) -> list[str]:
    """What a value is compared by: itself, or each of its links by its path and by its file's name."""
    if "[" in text and (links := only_links(text)):
        paths = [without_md(fold(link.name)) for link in links]
        return [name for path in paths for name in (path, path.rpartition("/")[2])]
    number = scalars.guess(text := text.strip())
    return [fold(text)] if not number or number.text == text else [fold(text), fold(number.text)]


def _wanted(value: str) -> str:
    """The name that a value in a match stands for."""
    return value_names(value)[-1] if "[" in value else value_names(value)[0]


def _folder_pattern(folder: str) -> str:
    """It matches the folders above a note, unless it ends as a note's name does."""
    folder = re.sub(r"(^|/)\*+$", "", fold(folder).replace("\\", "/").removeprefix("./").strip("/"))
    if folder in ("", "."):
        return ""
    # Brackets stand for themselves, since folders are named with them more often than globs use them.
    parts = (_GLOB.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|[*?])", folder))
    return "".join(parts) + ("(?:/|$)" if is_note(folder) else "/")


class _Test(NamedTuple):
    """A Match in the form that a note is compared with."""

    type: str
    folder: re.Pattern[str] | None
    parts: tuple[frozenset[Mark], ...]
    """A note must have one mark of each."""


def _compile(name: str, match: Match) -> _Test:
    parts = [
        [(_HAS, fold(key)) for key in match.has],
        *([(fold(key), _wanted(value)) for value in values] for key, values in match.field),
        [(_TAG, fold(tag).strip("#/ ")) for tag in match.tag],
    ]
    folder = re.compile("|".join(map(_folder_pattern, match.folder))) if match.folder else None
    return _Test(name, folder, tuple(frozenset(part) for part in parts if part))


class Matcher:
    def __init__(self, ontology: Ontology, type_field: str):
        self._type_field = fold(type_field)
        self._named = {spell(name): name for spell in (bare_name, fold) for name in ontology.node_types}
        self._tests = [_compile(t.name, match) for t in ontology.node_types.values() for match in t.match]
        marks = {mark for test in self._tests for part in test.parts for mark in part}
        self._valued = {key for key, _ in marks} | {self._type_field}
        wanted = self._valued | {value for key, value in marks if key == _HAS}
        self._keys = {key: [key] for key in wanted}
        """For each key that a test looks at, or alias of one, what it stands for."""
        for rule in ontology.all_fields():
            for alias in rule.aliases if fold(rule.name) in wanted else ():
                self._keys.setdefault(fold(alias), []).append(fold(rule.name))

    @classmethod
    def of(cls, ontology: Ontology, matches: Sequence[Sequence[Match]]) -> "Matcher":
        """For matches that are no type's. Each list of them is named by its position."""
        kinds = {str(at): NodeType(str(at), match=tuple(found)) for at, found in enumerate(matches)}
        spelt = {str(at): rule for at, rule in enumerate(ontology.all_fields())}
        return cls(replace(ontology, node_types=kinds, fields=spelt), "\0")

    def _marks(self, note: Note) -> dict[Mark, int]:
        """Each with its first line. Only what some test looks at is worked out."""
        found: dict[Mark, int] = {}
        for written, item in note.field_items(lambda key: fold(key) in self._keys):
            for key in self._keys[fold(written)]:
                found.setdefault((_HAS, key), item.line)
                for name in (
                    value_names(item.value) if key in self._valued and isinstance(item.value, str) else ()
                ):
                    found.setdefault((key, name), item.line)
        for tag in note.tags() if _TAG in self._valued else ():
            name = fold(tag.text)
            while name:
                found.setdefault((_TAG, name), tag.line)
                name = name.rpartition("/")[0]
        return found

    def types(self, note: Note) -> dict[str, int]:
        """Each with the line that gives it."""
        marks, path, found = self._marks(note), fold(note.path), {}
        for (key, value), line in marks.items():
            if key == self._type_field and (
                name := self._named.get(value) or self._named.get(bare_name(value))
            ):
                found[name] = line
        for name, folder, parts in self._tests:
            if name in found or (folder and not folder.match(path)):
                continue
            for part in parts:
                if part.isdisjoint(marks):
                    break
            else:
                found[name] = min(marks[mark] for mark in parts[-1].intersection(marks)) if parts else 1
        return found
