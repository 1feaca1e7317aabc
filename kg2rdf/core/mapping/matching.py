"""Decides which node types a note has by its folder, its tags and its properties."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.links import only_links
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.notes.note import Note
from kg2rdf.core.ontology.model import Match, Ontology, field_key

_GLOB = {"**/": "(?:[^/]*/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def value_names(text: str) -> list[str]:
    """What a value is compared by: itself, or each of its links by its path and by its file's name."""
    if "[" in text and (links := only_links(text)):
        paths = [without_md(fold(link.name)) for link in links]
        return [name for path in paths for name in (path, path.rpartition("/")[2])]
    return [fold(text.strip())]


def _folder_pattern(folder: str) -> str:
    folder = fold(folder).replace("\\", "/").removeprefix("./").strip("/").removesuffix("/**")
    if folder in ("", "."):
        return ""
    # Brackets stand for themselves, since folders are named with them more often than globs use them.
    return (
        "".join(_GLOB.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|[*?])", folder)) + "(?:/|$)"
    )


class _Test(NamedTuple):
    """A Match in the form that a note is compared with."""

    folder: re.Pattern[str] | None
    tags: frozenset[str]
    fields: tuple[tuple[str, frozenset[str]], ...]
    has: frozenset[str]


def _compile(match: Match) -> _Test:
    return _Test(
        re.compile("|".join(map(_folder_pattern, match.folder))) if match.folder else None,
        frozenset(fold(tag).strip("#/ ") for tag in match.tag),
        tuple((fold(key), frozenset(value_names(v)[0] for v in values)) for key, values in match.field),
        frozenset(map(fold, match.has)),
    )


class _Seen:
    """What the tests look at in one note, each with its line. Only what some test asks for is worked out."""

    def __init__(self, note: Note, aliases: Mapping[str, str]):
        self.note = note
        self.path = fold(note.path)
        self.aliases = aliases
        self._values: dict[str, dict[str, int]] = {}

    @cached_property
    def tags(self) -> dict[str, int]:
        """Each with those above it."""
        parted = ((fold(tag.text).split("/"), tag.line) for tag in reversed(self.note.tags()))
        return {"/".join(parts[: n + 1]): line for parts, line in parted for n in range(len(parts))}

    @cached_property
    def keys(self) -> dict[str, int]:
        return {key: nodes[0].line for key, nodes in self._fields.items()}

    @cached_property
    def _fields(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for key, item in self.note.field_items():
            found.setdefault(key := fold(key), []).append(item)
            if key in self.aliases:
                found.setdefault(self.aliases[key], []).append(item)
        return found

    def values(self, key: str) -> dict[str, int]:
        if key not in self._values:
            items = (item for item in reversed(self._fields.get(key, ())) if isinstance(item.value, str))
            self._values[key] = {name: item.line for item in items for name in value_names(str(item.value))}
        return self._values[key]

    def _parts(self, test: _Test) -> Iterator[tuple[dict[str, int], frozenset[str]]]:
        if test.has:
            yield self.keys, test.has
        for key, wanted in test.fields:
            yield self.values(key), wanted
        if test.tags:
            yield self.tags, test.tags

    def line_passing(self, test: _Test) -> int:
        """The line that shows that the note passes, or 0 if it does not."""
        if test.folder and not test.folder.match(self.path):
            return 0
        line = 1
        for written, wanted in self._parts(test):
            if wanted.isdisjoint(written):
                return 0
            line = min(written[name] for name in wanted if name in written)
        return line


class Matcher:
    def __init__(self, ontology: Ontology, type_field: str):
        self._type_field = fold(type_field)
        self._named = {field_key(fold(name)): name for name in ontology.node_types}
        types = ontology.node_types.values()
        self._tests: Sequence[tuple[str, _Test]] = [(t.name, _compile(m)) for t in types for m in t.match]
        self._aliases = {fold(alias): fold(r.name) for r in ontology.all_fields() for alias in r.aliases}

    def types(self, note: Note) -> dict[str, int]:
        """Each with the line that gives it."""
        seen = _Seen(note, self._aliases)
        written = ((field_key(name), line) for name, line in seen.values(self._type_field).items())
        found = {self._named[name]: line for name, line in written if name in self._named}
        for name, test in self._tests:
            if name not in found and (line := seen.line_passing(test)):
                found[name] = line
        return found
