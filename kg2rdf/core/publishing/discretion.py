"""Keeps the names of withheld notes out of text that comes from the ontology, the axioms or the shapes."""

import re
from functools import cached_property

from kg2rdf.core.notes.links import find_links
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.publishing.iris import PublicIris


class Discretion:
    def __init__(self, names: Names, iris: PublicIris, is_choice: bool):
        """`is_choice` is whether `[publish]` chooses the notes."""
        self.names, self.iris, self.is_choice = names, iris, is_choice

    @cached_property
    def _private_names(self) -> set[str]:
        """Those that no published note has too."""
        found: dict[bool, set[str | None]] = {True: set(), False: {None, ""}}
        for path, note in self.names.notes.items() if self.is_choice else ():
            found[note.withheld].update((name_of(path), note.title, note.id, *note.aliases))
        return {name for name in found[True] - found[False] if name}

    def _is_withheld(self, name: str) -> bool:
        path = self.names.resolve(name).path
        return bool(path and self.names.notes[path].withheld)

    def forbids(self, text: str) -> bool:
        """Whether it names a withheld note: by a link, by its IRI, or in plain words."""
        for link in find_links(text, masked=text):
            if self._is_withheld(link.name) or (self.is_choice and not self.names.resolve(link.name).path):
                return True
        if "urn:kg2rdf" in text or (self.is_choice and self._is_withheld(text.strip())):
            return True
        words = [*self._private_names, *(term[1:-1] for term in self.iris.withheld)]
        return any(word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in words)

    def description(self, text: str) -> str:
        """With each wikilink as its reader sees it, or nothing if it may not be published."""
        if not text or self.forbids(text):
            return ""
        for link in reversed([link for link in find_links(text, masked=text) if link.wiki]):
            label = text[link.start + 2 : link.end - 2].partition("|")[2].strip()
            text = text[: link.start] + (label or without_md(link.name.rpartition("/")[2])) + text[link.end :]
        return text.strip()
