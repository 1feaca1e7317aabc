"""Completes a link: its note or attachment, and then its heading."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from kg2rdf.base.terms import field_iri
from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import EXTERNAL, find_links
from kg2rdf.core.notes.note import GRAPH_KEYS, name_of, parse_shorthand
from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, relative_path, wikilink
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.lsp.cursor import MOST_OFFERS, Cursor, Offer
from kg2rdf.lsp.expectations import Choice, Expectations
from kg2rdf.lsp.index import search_key
from kg2rdf.lsp.navigation import headings_of
from kg2rdf.lsp.usage import Used, values_of_note

_OPEN_WIKILINK = re.compile(r"(!?)\[\[(?!\[)((?:(?!\[\[|\]\]).)*)$").search
_REST_OF_NAME = re.compile(r"([^\[\]|#]*?)(?=\]\]|(?:#|\\?\|)[^\[\]]*\]\])").match
_OPEN_ADDRESS = re.compile(r"(!?)\[[^\[\]]*\]\((<[^<>]*|[^\s()<>]*)$").search
_REST_OF_ADDRESS = re.compile(r"([^\s()#]*)(?=[^\s()]*(?: +[\"'].*)?\))").match
_REST_IN_ANGLES = re.compile(r"([^<>#]*)(?=[^<>]*>)").match
_ENCODED_IN_ANGLES = re.compile(r"[%#?<>\\\udc80-\udcff]").sub


def _encoded(address: str, in_angles: bool) -> str:
    if in_angles:
        return _ENCODED_IN_ANGLES(lambda found: _encoded(found[0], False), address)
    return quote(address, errors="surrogateescape")


def _target(path: str) -> Used:
    return Used(name_of(path), True, path)


class LinkCompletion:
    def __init__(self, expected: Expectations, cursor: Cursor):
        self.expected, self.cursor, self.workspace = expected, cursor, expected.workspace
        self.names, self.index, self.source = self.workspace.names, self.workspace.index, cursor.document.path

    def _choice(self, label: str, path: str | None) -> Choice:
        if not path:
            return Choice(label, "in use, and not written")
        return Choice(label, " · ".join(filter(None, (", ".join(self.index.types(path)), path))))

    def _linked_under(self, *keys: str) -> list[str]:
        """The notes that the other values under these keys lead to."""
        links = (link for slot in self.cursor.others(keys) for link in find_links(slot.text))
        return [path for link in links if (path := self.names.resolve(link.name, self.source).path)]

    def _edge_targets(self, typed: str) -> list[str]:
        paths = (*self._linked_under("relationships", "target"), *self._linked_under("relationships"))
        return [path for path in paths if fold(typed) in fold(name_of(path))]

    def used(self, typed: str) -> list[Used]:
        """What other notes have under this key."""
        keys, note, usage = self.cursor.keys, self.cursor.document, self.workspace.usage
        if not keys or keys[0] in GRAPH_KEYS:
            return []
        rule = self.expected.rule(keys)
        predicate = field_iri(rule.name if rule else keys[-1])
        return self.workspace.read(lambda now: usage.values(now, predicate, typed, note, MOST_OFFERS))

    def targets(self, typed: str) -> list[Used]:
        """Those of the type that is wanted here, then those that this key has elsewhere, then any. Templates last."""
        cursor, most = self.cursor, MOST_OFFERS + 1
        in_shorthand = cursor.keys == ("relationships",)
        edge = parse_shorthand(cursor.before)[0] if in_shorthand else cursor.beside("type")
        wanted = self.expected.targets(cursor.keys, edge or "") if cursor.keys else []
        first = self._edge_targets(typed) if cursor.keys == ("related",) else []
        first += self.index.notes(typed, most, wanted, only=True)
        rest = sorted(self.index.notes(typed, most), key=self.workspace.settings.obsidian.is_template)
        found = [*map(_target, first), *(one for one in self.used(typed) if one.is_link), *map(_target, rest)]
        is_list = cursor.slot and cursor.slot.is_item and not in_shorthand
        left_out = {self.source, *(self._linked_under(*cursor.keys) if is_list else ())}
        return [one for one in dict.fromkeys(found) if one.path not in left_out]

    def _with_files(self, typed: str, is_embed: bool) -> list[Used]:
        notes, files = self.targets(typed), list(map(_target, self.index.attachments(typed, MOST_OFFERS)))
        return files + notes if is_embed else notes + files

    def _name(self, target: Used) -> str | None:
        if not (path := target.path):
            return target.text
        if path in self.names.notes:
            return link_name(self.names, path, self.source)
        name = posixpath.basename(path)
        name = name if len(self.names.files_called(name)) == 1 else path
        return None if UNLINKABLE.search(name) else name

    def _label_typed(self, path: str, typed: str) -> str | None:
        """The title or alias by which a note was found, if it was not by its file's name."""
        note, words = self.names.notes.get(path), search_key(typed).split()
        if not note or all(word in search_key(path) for word in words):
            return None
        labels = (label for label in (note.title, *note.aliases) if label and not UNLINKABLE.search(label))
        return next((label for label in labels if all(word in search_key(label) for word in words)), None)

    def _headings(self, name: str, typed: str, wiki: bool) -> Iterator[Choice]:
        path = self.names.resolve(name.strip(), self.source).path or ""
        found = headings_of(self.workspace, path, wiki)
        return (Choice(text, f"line {line}") for text, line in found if fold(typed) in fold(text))

    def _spare_bracket(self, typed: str) -> int:
        """One, if a bracket after the cursor closes nothing before the link, such as an inline field."""
        cursor = self.cursor
        outside = cursor.before[: -len(typed) - 2]
        return int(cursor.after[:1] == "]" and outside.count("[") <= outside.count("]"))

    def _in_wikilink(self, typed: str, is_embed: bool) -> Iterator[Offer]:
        cursor, rest = self.cursor, _REST_OF_NAME(self.cursor.after)
        replaced, closing = (len(rest[1]), "") if rest else (self._spare_bracket(typed), "]]")
        if "#" in typed:
            anchor = typed.rpartition("#")[2]
            for choice in self._headings(typed.partition("#")[0], anchor, True):
                yield Offer(choice, cursor.put(len(anchor), choice.text + closing, replaced), "Reference")
            return
        may_show = cursor.in_body and not is_embed and (not rest or cursor.after[replaced:].startswith("]]"))
        bar = "\\|" if cursor.before.lstrip("> \t").startswith("|") else "|"
        for target in self._with_files(typed, is_embed):
            if name := self._name(target):
                label = self._label_typed(target.path or "", typed)
                new = wikilink(name, label if may_show else None, bar)[2:-2] + closing
                shown = f"{name} ({label})" if label and label != name else name
                yield Offer(self._choice(shown, target.path), cursor.put(len(typed), new, replaced), "File")

    def _in_address(self, typed: str, is_embed: bool) -> Iterator[Offer]:
        cursor, in_angles, typed = self.cursor, typed.startswith("<"), typed.removeprefix("<")
        rest = (_REST_IN_ANGLES if in_angles else _REST_OF_ADDRESS)(cursor.after)
        missing = ">" * in_angles + ")" * (not cursor.after.startswith(")"))
        replaced, closing = (len(rest[1]), "") if rest else (0, missing)
        name, has_anchor, anchor = typed.partition("#")
        if has_anchor:
            for choice in self._headings(unquote(name), unquote(anchor), False):
                yield Offer(choice, cursor.put(len(anchor), choice.text + closing, replaced), "Reference")
            return
        targets = self._with_files(re.sub(r"^(?:\.\.?/)+", "", unquote(name)), is_embed)
        for path in (target.path for target in targets if target.path):
            address = relative_path(path, self.source)
            new = _encoded(address, in_angles) + closing
            yield Offer(self._choice(address, path), cursor.put(len(typed), new, replaced), "File")

    def in_link(self) -> Iterator[Offer] | None:
        """None if the cursor is in no link."""
        if found := _OPEN_WIKILINK(self.cursor.before[-500:]):
            return iter(()) if "|" in found[2] else self._in_wikilink(found[2], bool(found[1]))
        if found := _OPEN_ADDRESS(self.cursor.before[-500:]):
            is_external = re.match(EXTERNAL, found[2].removeprefix("<"))
            return iter(()) if is_external else self._in_address(found[2], bool(found[1]))
        return None

    def _value_by(self, target: Used, key: str) -> str | None:
        if key == BY_NAME or not target.path:
            return self._name(target) if key == BY_NAME else None
        path, note = target.path, self.names.notes[target.path]
        if key == "kg.id":
            return note.id
        written = self.workspace.read(lambda now: values_of_note(now, path, field_iri(key)))
        return next(iter(written), dict(note.values).get(key))

    def as_value(self, typed: str, by: str, targets: list[Used] | None = None) -> Iterator[Offer]:
        """A whole value that leads to a note: a link, or else what the note has under the key `by`."""
        if "[" in typed or self.cursor.is_before_text(typed):
            return
        for target in self.targets(typed) if targets is None else targets:
            if label := self._value_by(target, by or BY_NAME):
                replaced = self.cursor.rest_of(typed, label)
                splice = self.cursor.put(len(typed), label if by else wikilink(label), replaced)
                yield Offer(self._choice(label, target.path), splice, "File")
