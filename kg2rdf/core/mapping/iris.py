"""The IRIs of notes and of what belongs to them.

    BASE person:ada                  a note with an id
    BASE path/people/Ada.md          a note without one or with an earlier path's, and a file that has a namesake
    BASE person:ada;edge-…           something written in that note
    BASE missing/… and file/…        a missing note and an attachment
    BASE blank/…                     a blank node that JSON-LD gives a label

An id's `/` and `;` are percent-encoded, so no two of these forms can meet. A note that declares an `@id`
has that instead, and what is written in it still starts as above.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from kg2rdf.base.terms import segment
from kg2rdf.base.text import fold
from kg2rdf.core.notes.index import Revisions
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import Identity

_PART = re.compile(r";[a-z]+(?:-[0-9a-f]{8})?-[0-9]+$").search


def is_part(iri: str, base: str) -> bool:
    """Whether it is that of something written in a note, such as an edge."""
    return iri.startswith(base) and bool(_PART(iri))


def stands_for_blank(iri: str, base: str) -> bool:
    """Whether the JSON-LD of a note has a blank node where the vault's graph has this IRI."""
    return is_part(iri, base) or iri.startswith(f"{base}blank/")


def _claim(note: Identity | None) -> object:
    """What decides its IRI, and that of any note which would have the same one."""
    return note and (note.id, note.declared, note.gives_way)


class Iris:
    def __init__(self, base: str, names: Names):
        self.base = base
        self.names = names
        self.reassigned = 0
        """Grows whenever an IRI may have passed to another note."""
        self._of: dict[str, str] = {}

    def __reduce__(self) -> tuple[type["Iris"], tuple[str, Names]]:
        return Iris, (self.base, self.names)

    def absolute(self, declared: str) -> str:
        return self.base + declared[1:] if declared[:1] == "/" else declared

    @cached_property
    def declaring(self) -> dict[str, list[str]]:
        """The notes that declare each `@id`. The first of them has it."""
        return self.names.index(
            lambda notes: ((self.absolute(n.declared), p) for p, n in notes if n.declared)
        )

    @cached_property
    def importing(self) -> dict[str, list[str]]:
        """The notes that have each `iri`."""
        return self.names.index(
            lambda notes: ((note.imported, path) for path, note in notes if note.imported)
        )

    def at_stake(self, revisions: Revisions) -> set[str]:
        """The notes whose IRI these revisions may change. Ask before the names are revised.

        They are those whose id or `@id` differs, and all that share one of those, since the first has its IRI.
        """
        moved = {path for path, (old, new) in revisions.items() if _claim(old) != _claim(new)}
        claims = [note for path in moved for note in revisions[path] if note]
        by_id = (self.names.sharing_id(note.id or "") for note in claims)
        by_iri = (self.declaring.get(self.absolute(note.declared), ()) for note in claims)
        return moved.union(*by_id, *by_iri)

    def forget(self, paths: Iterable[str]) -> None:
        """The IRIs of these notes may have changed."""
        for path in paths:
            self._of.pop(path, None)
            self.reassigned += 1

    def minted(self, path: str) -> str:
        """The IRI that a note has unless it declares one."""
        note_id = self.names.notes[path].id
        if note_id and self.names.with_id(note_id)[0] == path:
            return self.base + segment(note_id)
        return self.by_path(path)

    def by_path(self, path: str) -> str:
        return f"{self.base}path/" + "/".join(map(segment, path.split("/")))

    def of(self, path: str) -> str:
        """The IRI of the note at `path`."""
        if (iri := self._of.get(path)) is None:
            iri = self.absolute(self.names.notes[path].declared)
            if not iri or iri.startswith("_:") or self.declaring[iri][0] != path:
                iri = self.minted(path)
            self._of[path] = iri
        return iri

    def is_own(self, iri: str) -> bool:
        """Whether it is a note, something written in one, a missing note or an attachment."""
        return iri.startswith(self.base) or iri in self.declaring

    def imported(self, iri: str) -> str | None:
        """The path of the note whose `iri` field this is. It has that IRI only when it is published."""
        return self.importing[iri][0] if iri in self.importing else None

    def missing(self, name: str) -> str:
        return f"{self.base}missing/{segment(without_md(fold(name)))}"

    def attachment(self, name: str) -> str:
        return f"{self.base}file/{segment(fold(name))}"

    def owner(self, iri: str) -> str | None:
        """The path of the note that `iri` is, or is written in."""
        if iri in self.declaring:
            return self.declaring[iri][0]
        if not iri.startswith(self.base):
            return None
        local = iri[len(self.base) :].partition(";")[0]
        try:
            name = unquote(local, errors="surrogatepass")
        except UnicodeError:
            return None
        if local.startswith("path/"):
            return name[5:] if name[5:] in self.names.notes else None
        return None if "/" in local else next(iter(self.names.with_id(name)), None)

    def path(self, iri: str) -> str | None:
        """The path of the note that `iri` is."""
        return None if ";" in iri[len(self.base) :] and iri not in self.declaring else self.owner(iri)
