"""The IRIs that notes are published under."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import count
from urllib.parse import quote, unquote
from zlib import crc32

from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.linked_terms import checked_iri
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity

_ESCAPED = re.compile(r"[^\w.~(),'&+!:@-]|[^\x00-\ud7ff\uf900-\ufdcf\U00010000-\U0003fffd]|^\.(?=\.?$)")


def _segment(text: str, space: str) -> str:
    """Letters of any script stay as they are, as an IRI allows."""

    def escape(found: re.Match[str]) -> str:
        char = found[0]
        if char == " " or (unicodedata.category(char)[0] == "M" and char < "\ud800"):
            return space if char == " " else char
        return "%2E" if char == "." else quote(char, safe="", errors="surrogatepass")

    return _ESCAPED.sub(escape, unicodedata.normalize("NFC", text))


def spellings(name: str) -> Iterator[str]:
    """Of a name with slashes in it, for after the base. The first will do unless another note has it."""
    for space in ("_", "%20"):
        yield (spelt := "/".join(_segment(part, space) for part in name.split("/") if part))
    yield from (f"{spelt}~{number}" for number in count(2))


def blank_label(text: str) -> str:
    """The same in every export, and no clue to the text."""
    data = text.encode("utf-8", "replace")
    return f"_:b{crc32(data):08x}{crc32(data[::-1] + b'.'):08x}"


def _plain(address: str) -> str:
    """The same for the usual spellings of one address."""
    return unicodedata.normalize("NFC", unquote(address)).removesuffix("/")


class PublicIris:
    def __init__(self, iris: Iris, base: str, excluded: Mapping[str, Identity] | None = None):
        """`base` may be empty. `excluded` are the notes that `exclude` keeps out of the vault."""
        self.base = base
        self.excluded = Names(excluded or {}, [])
        self.terms: dict[str, str] = {}
        """By path, in N-Triples syntax. A note that would need a base has none."""
        self.taken: dict[str, list[str]] = {}
        """The notes that each of those belongs to. Two may declare one."""
        notes = iris.names.notes
        given = {path: self._given(identity) for path, identity in notes.items()}
        for path in sorted(notes, key=lambda path: (not given[path], not notes[path].id, " " in path, path)):
            term = given[path]
            if base and not term:
                note_id = notes[path].id
                has_id = note_id and iris.names.with_id(note_id)[0] == path
                term = self.free(note_id if note_id and has_id else path[:-3])
            if term:
                self.terms[path] = term
                self.taken.setdefault(term, []).append(path)
        self.withheld = {term for term, paths in self.taken.items() if all(notes[p].withheld for p in paths)}
        addresses: dict[bool, set[str]] = {True: set(), False: set()}
        for path, note in notes.items() if any(note.withheld for note in notes.values()) else ():
            in_vault = iris.minted(path).removeprefix(iris.base)
            ways = [self.terms.get(path, "").strip("<>"), note.imported, note.id or ""]
            ways += [start + in_vault for start in (iris.base, "note:", base)] + [base + path]
            addresses[note.withheld].update(_plain(way) for way in ways if ":" in way)
        self.private_addresses = addresses[True] - addresses[False]
        """Of the withheld notes: their IRIs, here and in the vault's graph, and their ids."""

    def _given(self, note: Identity) -> str:
        if note.declared.startswith("_:"):
            return blank_label(note.declared)
        if note.declared.startswith("/"):
            return self.base and f"<{self.base}{note.declared[1:]}>"
        iri = note.declared or (note.imported and checked_iri(note.imported)[0])
        return f"<{iri}>" if iri and not iri.startswith("urn:kg2rdf:") else ""

    def is_withheld(self, term: str) -> bool:
        """Whether it is the IRI of a withheld note, or of a place in one."""
        if not self.private_addresses or term in self.taken:
            return term in self.withheld
        whole, page = term[1:-1], term[1:-1].partition("#")[0]
        return any(_plain(way) in self.private_addresses for way in (whole, page, page.partition("?")[0]))

    def free(self, name: str) -> str:
        return next(term for spelt in spellings(name) if (term := f"<{self.base}{spelt}>") not in self.taken)
