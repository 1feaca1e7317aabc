"""Writes an import's context beside its notes, and the table of kg2rdf.toml that applies it to them alone."""

import dataclasses
import itertools
import json
import os
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kg2rdf.base.jsonform import json_text
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.base.settings import CONFIG_NAME, Settings
from kg2rdf.base.text import decode
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.contexts import Context, is_namespace, read_context
from kg2rdf.core.mapping.matching import Matcher
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.notes.note import Note, load, parse_note
from kg2rdf.core.ontology.matches import configured_matches
from kg2rdf.importing.context import ImportContext
from kg2rdf.importing.drafts import ImportedNote, Unquoted
from kg2rdf.session import writer
from kg2rdf.session.writer import Change, Refused

_MARK = "Written by kg2rdf import"
_COMMENT = f"{_MARK}. It says what each key of the imported notes means. A later import only adds to it."
_MARKER_KEY = "context_file"


def _lines(terms: Mapping[str, Any]) -> str:
    """A term to a line, and the prefixes first."""
    ordered = sorted(terms.items(), key=lambda pair: (pair[0][0] != "@", not is_namespace(pair[1])))
    return ",\n".join(f"    {json.dumps(dict([pair]), ensure_ascii=False)[1:-1]}" for pair in ordered)


def _as_in(text: str, addition: str) -> str:
    return addition.replace("\n", "\r\n") if "\r\n" in text else addition


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _as_node(value: Any) -> Node:
    if isinstance(value, dict):
        return Node({key: _as_node(inner) for key, inner in value.items()}, 1)
    if isinstance(value, list):
        return Node([_as_node(inner) for inner in value], 1)
    return Node(value.text if isinstance(value, Unquoted) else str(value), 1)


def _as_note(path: str, draft: ImportedNote) -> Note:
    """As much of it as a match looks at."""
    pairs = {"title": draft.title, **draft.frontmatter}
    return Note(path, frontmatter={key: _as_node(value) for key, value in pairs.items()})


class ContextFile:
    """The folder's `context.jsonld`, or if someone else wrote that, the first numbered name that is free or ours."""

    def __init__(self, settings: Settings, folder: str):
        self.settings, self.folder = settings, folder
        self.terms: Mapping[str, Any] = {}
        if "\\" in folder:
            message = f"{CONFIG_NAME} cannot name a folder that has a backslash in it. Choose another."
            raise Refused(message, folder)
        for number in itertools.count(1):
            self.path = posixpath.join(folder, f"context-{number}.jsonld" if number > 1 else "context.jsonld")
            self.before: bytes | None = None
            if not os.path.lexists(on_disk(settings.root, self.path)) or self._adopt():
                break

    def _adopt(self) -> bool:
        try:
            self.before = writer.read(self.settings.root, self.path)
            document = json.loads(decode(self.before or b"").text)
            terms, is_ours = document["@context"], document["comment"].startswith(_MARK)
        except (Refused, ValueError, RecursionError, LookupError, TypeError, AttributeError):
            return False
        # These would change what a note's own context and its nested values mean.
        if not is_ours or not isinstance(terms, dict) or terms.keys() & {"@protected", "@propagate"}:
            return False
        self.terms = read_context(self.settings.root / self.path).definitions
        return True

    def _change(self, added: Mapping[str, Any]) -> Iterator[Change]:
        if self.before is None:
            lines = _lines({"@version": 1.1, **added})
            text = f'{{\n  "comment": "{_COMMENT}",\n  "@context": {{\n{lines}\n  }}\n}}\n'
            yield Change(self.path, None, text.encode())
        elif added:
            text = decode(self.before).text
            wanted = json.loads(text)
            wanted["@context"] |= added
            # The new terms go ahead of the last two braces, so that the user's layout stays.
            at = len(text.rstrip()[:-1].rstrip()[:-1].rstrip())
            text = text[:at] + _as_in(text, ",\n" + _lines(added)) + text[at:]
            try:
                is_right = json.loads(text) == wanted
            except ValueError:
                is_right = False
            yield writer.recode(self.path, self.before, text if is_right else json_text(wanted))

    def _setting(self, match: dict[str, Any]) -> Change:
        file = f"./{self.path}" if self.path.startswith("~") else self.path  # or it would be a home folder
        table = f"[[contexts]]\nfile = {_toml(file)}\nmatch = {_toml(match)}\n"
        if real_path_inside(self.settings.root, CONFIG_NAME) is None:
            remedy = "Put a copy in its place, and run this again."
            raise Refused(f"The import must add to it, but it leads out of the vault. {remedy}", CONFIG_NAME)
        if (before := writer.read(self.settings.root, CONFIG_NAME)) is None:
            return Change(CONFIG_NAME, None, table.encode())
        text = decode(before).text
        gap = "" if not text or re.search(r"\n\r?\n\Z", text) else "\n" if text[-1] == "\n" else "\n\n"
        try:
            tomllib.loads(after := text + _as_in(text, gap + table))
        except ValueError:
            remedy = "Write each of its contexts as a [[contexts]] table, and run this again."
            raise Refused(f"A [[contexts]] table cannot be added to it. {remedy}", CONFIG_NAME) from None
        return writer.recode(CONFIG_NAME, before, after)

    def _others(self, schema: Schema, paths: Iterable[str]) -> list[Note]:
        """The notes that a match by this folder catches."""
        config, root, limits = self.settings.config, self.settings.root, self.settings.limits
        near = Matcher.of(schema.ontology, [configured_matches(config, "", {"folder": self.folder or "**"})])
        return [
            parse_note(path, load(root, path, limits), limits) for path in paths if near.types(Note(path))
        ]

    def changes(
        self,
        context: ImportContext,
        schema: Schema,
        new: Mapping[str, ImportedNote],
        exported: Mapping[str, ImportedNote],
        present: Iterable[str],
    ) -> list[Change]:
        """What makes the `new` notes, and no others, be read under this context. The context comes first.

        Where neither their folder nor their `iri` sets them apart, the new notes are given a key that does.
        """
        own_file = os.path.realpath(self.settings.root / self.path)
        settings = zip(schema.contexts, self.settings.contexts, strict=True)
        ours = {id(one) for one, setting in settings if os.path.realpath(setting.file) == own_file}

        def are_ours(notes: Sequence[Note], known: Schema) -> Iterator[bool]:
            return (bool(known.contexts) and id(known.context_of(note)) in ours for note in notes)

        notes = [_as_note(path, draft) for path, draft in new.items()]
        if all(are_ours(notes, schema)):
            return list(self._change(context.added))
        others = self._others(schema, present) + [_as_note(path, draft) for path, draft in exported.items()]
        others = [note for note, known in zip(others, are_ours(others, schema), strict=True) if not known]
        place: dict[str, Any] = {"folder": self.folder} if self.folder else {}
        names = ["iri", "@id"] if any("@id" in note.frontmatter for note in notes) else "iri"
        with_iri = place | {"has": names}
        for match in (place, with_iri) if place else (with_iri,):
            tried = Context("", "", {}, configured_matches(self.settings.config, "", match))
            ours.add(id(tried))
            after = dataclasses.replace(schema, contexts=(*schema.contexts, tried))
            if all(are_ours(notes, after)) and not any(are_ours(others, after)):
                return [*self._change(context.added), self._setting(match)]
            ours.remove(id(tried))
        context.meaning(_MARKER_KEY, None)
        for draft in new.values():
            draft.frontmatter[_MARKER_KEY] = self.path
        if all(are_ours([_as_note(path, draft) for path, draft in new.items()], schema)):
            return list(self._change(context.added))
        return [*self._change(context.added), self._setting({"field": {_MARKER_KEY: self.path}})]
