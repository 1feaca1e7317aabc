"""Completes a link: its note or attachment, and then its heading."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import EXTERNAL, find_links
from kg2rdf.core.notes.note import name_of, parse_shorthand
from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, relative_path, wikilink
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.lsp.cursor import MOST_OFFERS, Cursor, Offer
from kg2rdf.lsp.expectations import Choice, Expectations
from kg2rdf.lsp.navigation import headings_of

_OPEN_WIKILINK = re.compile(r"(!?)\[\[(?!\[)((?:(?!\[\[|\]\]).)*)$").search
_REST_OF_NAME = re.compile(r"([^\[\]|#]*?)(?=\]\]|(?:#|\\?\|)[^\[\]]*\]\])").match
_OPEN_ADDRESS = re.compile(r"(!?)\[[^\[\]]*\]\(([^\s()<>]*)$").search
_REST_OF_ADDRESS = re.compile(r"([^\s()#]*)(?=[^\s()]*(?: +[\"'].*)?\))").match


class LinkCompletion:
    def __init__(self, expected: Expectations, cursor: Cursor):
        self.expected, self.cursor, self.workspace = expected, cursor, expected.workspace
        self.names, self.index, self.source = self.workspace.names, self.workspace.index, cursor.document.path

    def _choice(self, label: str, path: str) -> Choice:
        return Choice(label, " · ".join(filter(None, (", ".join(self.index.types(path)), path))))

    def _unlisted_targets(self, typed: str) -> list[str]:
        """What `related` still lacks."""

        def paths(*keys: str) -> Iterator[str | None]:
            links = (link for slot in self.cursor.others(keys) for link in find_links(slot.text))
            return (self.names.resolve(link.name, self.source).path for link in links)

        listed = set(paths("related"))
        targets = filter(None, (*paths("relationships", "target"), *paths("relationships")))
        return [path for path in targets if path not in listed and fold(typed) in fold(name_of(path))]

    def notes(self, typed: str) -> list[str]:
        """Those of the type that is wanted here come first."""
        cursor = self.cursor
        edge = (
            parse_shorthand(cursor.before)[0] if cursor.keys == ("relationships",) else cursor.beside("type")
        )
        wanted = self.expected.targets(cursor.keys, edge or "") if cursor.keys else []
        first = self._unlisted_targets(typed) if cursor.keys == ("related",) else []
        found = dict.fromkeys([*first, *self.index.notes(typed, MOST_OFFERS + 2, wanted)])
        return [path for path in found if path != self.source]

    def _with_files(self, typed: str, is_embed: bool) -> list[str]:
        notes, files = self.notes(typed), self.index.attachments(typed, MOST_OFFERS + 1)
        return files + notes if is_embed else notes + files

    def _name(self, path: str) -> str | None:
        if path in self.names.notes:
            return link_name(self.names, path, self.source)
        name = posixpath.basename(path)
        name = name if len(self.names.files_called(name)) == 1 else path
        return None if UNLINKABLE.search(name) else name

    def _label_typed(self, path: str, typed: str) -> str | None:
        """The title or alias by which a note was found, if it was not by its file's name."""
        note, words = self.names.notes.get(path), fold(typed).split()
        if not note or all(word in fold(path) for word in words):
            return None
        labels = (label for label in (note.title, *note.aliases) if label and not UNLINKABLE.search(label))
        return next((label for label in labels if all(word in fold(label) for word in words)), None)

    def _headings(self, name: str, typed: str, wiki: bool) -> Iterator[Choice]:
        path = self.names.resolve(name.strip(), self.source).path or ""
        found = headings_of(self.workspace, path, wiki)
        return (Choice(text, f"line {line}") for text, line in found if fold(typed) in fold(text))

    def _in_wikilink(self, typed: str, is_embed: bool) -> Iterator[Offer]:
        cursor, rest = self.cursor, _REST_OF_NAME(self.cursor.after)
        replaced, closing = (
            (len(rest[1]), "") if rest else (int(cursor.after[:1] == "]" and not cursor.slot), "]]")
        )
        if "#" in typed:
            anchor = typed.rpartition("#")[2]
            for choice in self._headings(typed.partition("#")[0], anchor, True):
                yield Offer(choice, cursor.put(len(anchor), choice.text + closing, replaced), "Reference")
            return
        may_show = cursor.in_body and not is_embed and (not rest or cursor.after[replaced:].startswith("]]"))
        bar = "\\|" if cursor.before.lstrip("> \t").startswith("|") else "|"
        for path in self._with_files(typed, is_embed):
            if name := self._name(path):
                label = self._label_typed(path, typed)
                new = wikilink(name, label if may_show else None, bar)[2:-2] + closing
                shown = f"{name} ({label})" if label and label != name else name
                yield Offer(self._choice(shown, path), cursor.put(len(typed), new, replaced), "File")

    def _in_address(self, typed: str, is_embed: bool) -> Iterator[Offer]:
        cursor, rest = self.cursor, _REST_OF_ADDRESS(self.cursor.after)
        replaced, closing = (len(rest[1]), "") if rest else (0, ")")
        name, has_anchor, anchor = typed.partition("#")
        if has_anchor:
            for choice in self._headings(unquote(name), unquote(anchor), False):
                yield Offer(choice, cursor.put(len(anchor), choice.text + closing, replaced), "Reference")
            return
        for path in self._with_files(re.sub(r"^(?:\.\.?/)+", "", unquote(name)), is_embed):
            address = relative_path(path, self.source)
            new = quote(address, errors="surrogateescape") + closing
            yield Offer(self._choice(address, path), cursor.put(len(typed), new, replaced), "File")

    def in_link(self) -> Iterator[Offer] | None:
        """None if the cursor is in no link."""
        if found := _OPEN_WIKILINK(self.cursor.before[-500:]):
            return iter(()) if "|" in found[2] else self._in_wikilink(found[2], bool(found[1]))
        if found := _OPEN_ADDRESS(self.cursor.before[-500:]):
            return iter(()) if re.match(EXTERNAL, found[2]) else self._in_address(found[2], bool(found[1]))
        return None

    def as_value(self, typed: str, replaced: int, by: str) -> Iterator[Offer]:
        """A whole value that leads to a note: a link, or else what the note has under the key `by`."""
        for path in self.notes(typed):
            note, name = self.names.notes[path], self._name(path)
            values = {"": name and wikilink(name), BY_NAME: name, "kg.id": note.id}
            if new := values[by] if by in values else dict(note.values).get(by):
                label = new if by else name
                choice = self._choice(str(label), path)
                yield Offer(choice, self.cursor.put(len(typed), new, replaced), "File")
