"""Writes the terms of an answer as Markdown for one note: notes and files as links, and the rest as text."""

import posixpath
import re
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FILES, KG, RDFS, is_iri, prefixed
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.notes.links import Link, between, find_links
from kg2rdf.core.notes.spelling import UNLINKABLE, link_name, wikilink
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot

_MARKUP = re.compile(r"[\\`*\[\]<>|$#~&]|(?<![^\W_])_|_(?![^\W_])|(?<=([%=:]))\1|^[-+]|(?<=\d)[.)](?= )")
_ACTIVE_IN_LINK = re.compile(r"[`<>$]")
_ATTACHES, _LABEL = ox.NamedNode(f"{KG}attaches"), ox.NamedNode(f"{RDFS}label")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def escaped(text: str) -> str:
    """Text that stays text, on one line."""
    return _MARKUP.sub(lambda sign: "\\" + sign[0], _CONTROL.sub(" ", text).strip())


def _is_linkable(text: str) -> bool:
    return not (UNLINKABLE.search(text) or _ACTIVE_IN_LINK.search(text))


def _as_anchor(heading: str) -> str:
    """Obsidian matches a heading without these signs."""
    return " ".join(re.sub(r"[#|:%\[\]\\`<>$]", " ", heading).split())


class Cells:
    def __init__(self, snapshot: Snapshot, dataset: Dataset, source: str, bar: str):
        """`source` is the note's path. In a table, `bar` has a backslash before it."""
        self._snapshot, self._dataset, self._source, self._bar = snapshot, dataset, source, bar
        self._iris, self._names = snapshot.iris, snapshot.names
        self._linkable = self._iris.missing(""), self._iris.attachment(""), self._iris.by_path("")

    def value(self, term: Any, name: str) -> str | None:
        """Of a kg: property of a resource."""
        is_resource = isinstance(term, ox.NamedNode)
        found = self._dataset.triples(ASSERTED, term, ox.NamedNode(KG + name)) if is_resource else ()
        return next((value.value for _, _, value in found), None)

    def note(self, path: str, anchor: str = "", shown: str = "") -> str:
        name, shown = link_name(self._names, path, self._source), shown or self._names.title(path)
        if not name or _ACTIVE_IN_LINK.search(name):
            return escaped(shown)
        if anchor := _as_anchor(anchor):
            name += f"#{anchor}"
        return wikilink(name, shown if _is_linkable(shown) else None, self._bar)

    def _file(self, path: str) -> str:
        spellings = (posixpath.basename(path), path, "/" + path)
        is_alone = len(self._names.files_called(path)) == 1
        name = next(n for n in spellings[not is_alone :] if self._names.file(n, self._source) == path)
        return wikilink(name) if _is_linkable(name) else escaped(path)

    def _attachment(self, term: ox.NamedNode) -> str | None:
        """A kg:Attachment has the name that some note gave it, which may lead nowhere from here."""
        if FILES in self._dataset.named_graphs() and (path := self.value(term, "file")):
            return self._file(path)
        names = sorted(name.value for _, _, name in self._dataset.triples(ASSERTED, term, _LABEL))
        notes = (
            self._iris.path(s.value) for s, _, _ in self._dataset.triples(ASSERTED, None, _ATTACHES, term)
        )
        paths = {self._names.file(name, note or "") for note in notes for name in names}
        if len(paths) == 1 and (path := paths.pop()):
            return self._file(path)
        return next((wikilink(name) if _is_linkable(name) else escaped(name) for name in names), None)

    def _link(self, text: str, link: Link, owner: str) -> str:
        """One that is written in the note at `owner`."""
        written = text[link.start : link.end]
        label = written[2:-2].partition("|")[2] if link.wiki else written[1:].rpartition("](")[0]
        label = label.strip().replace("%%", "")
        if path := self._names.resolve(link.name, owner).path:
            return self.note(path, link.anchor, label)
        if path := self._names.file(link.name, owner):
            return self._file(path)
        if not _is_linkable(link.name + label):
            return escaped(written)
        return wikilink(link.name, label or None, self._bar)

    def with_links(self, text: str, owner: str) -> str:
        """A task's text. Its links lead where they did, and its tags and fields are only text."""
        links = find_links(text)
        links = [
            link
            for before, link in zip([None, *links], links, strict=False)
            if not before or link.start >= before.end
        ]
        spelt = [self._link(text, link, owner) for link in links]
        prose = (_CONTROL.sub(" ", piece) for piece in between(text, links))
        pieces = (
            _MARKUP.sub(r"\\\g<0>", re.sub("!$", "", piece) if link else piece) + link
            for piece, link in zip(prose, [*spelt, ""], strict=True)
        )
        return "".join(pieces).strip()

    def _gathered(self, text: str, separator: str) -> str | None:
        """What GROUP_CONCAT makes of notes and files. Its order is not fixed, so theirs is that of their text."""
        iris = [iri for iri in text.split(separator) if iri]
        if not iris or not all(
            is_iri(iri) and (self._iris.owner(iri) or iri.startswith(self._linkable)) for iri in iris
        ):
            return None
        sign = escaped(separator)
        return (f" {sign} " if sign.strip(",;") else f"{sign or ','} ").join(
            sorted((self.of(ox.NamedNode(iri)) for iri in iris), key=lambda c: (c.casefold(), c))
        )

    def of(self, term: Any, separator: str = "") -> str:
        """`separator` is that of the GROUP_CONCAT which gives the term, if one does."""
        if isinstance(term, ox.Literal):
            return (separator and self._gathered(term.value, separator)) or escaped(term.value)
        if not isinstance(term, ox.NamedNode):
            return ""
        iri, iris = term.value, self._iris
        if path := iris.path(iri):
            return self.note(path)
        if graphs_for([iri]) and (owner := iris.owner(iri)):
            if heading := self.value(term, "heading"):
                return self.note(owner, heading, _as_anchor(heading))
            return self.with_links(self.value(term, "itemText") or "", owner)
        if graphs_for([iri]) and (title := titles_of({iri}, self._dataset, self._snapshot).get(iri)):
            return escaped(title)
        if iri.startswith(iris.missing("")) and (label := titles_of({iri}, self._dataset, None).get(iri)):
            return wikilink(label) if _is_linkable(label) else escaped(label)
        is_file = iri.startswith(self._linkable) and not iris.owner(iri)
        return (is_file and self._attachment(term)) or escaped(prefixed(iri, self._dataset.prefixes))
