"""The IRIs of notes and of what belongs to them.

    BASE person:ada                  a note with an id
    BASE path/people/Ada.md          a note without one, or with one that an earlier path has
    BASE person:ada;edge-…           something written in that note
    BASE missing/… and file/…        a missing note and an attachment

An id's `/` and `;` are percent-encoded, so no two of these forms can meet.
"""

from urllib.parse import unquote

from kg2rdf.base.terms import segment
from kg2rdf.base.text import fold
from kg2rdf.core.notes.names import Names, without_md


class Iris:
    def __init__(self, base: str, names: Names):
        self.base = base
        self.names = names
        self._of: dict[str, str] = {}

    def of(self, path: str) -> str:
        """The IRI of the note at `path`."""
        if (iri := self._of.get(path)) is None:
            note_id = self.names.notes[path].id
            if note_id and self.names.with_id(note_id)[0] == path:
                iri = self.base + segment(note_id)
            else:
                iri = f"{self.base}path/" + "/".join(map(segment, path.split("/")))
            self._of[path] = iri
        return iri

    def is_own(self, iri: str) -> bool:
        """Whether it is a note, something written in one, a missing note or an attachment."""
        return iri.startswith(self.base)

    def imported(self, iri: str) -> str | None:
        """The path of the note whose `iri` field this is. It has that IRI only when it is published."""
        return None

    def missing(self, name: str) -> str:
        return f"{self.base}missing/{segment(without_md(fold(name)))}"

    def attachment(self, name: str) -> str:
        return f"{self.base}file/{segment(fold(name))}"

    def owner(self, iri: str) -> str | None:
        """The path of the note that `iri` is, or is written in."""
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
        return None if ";" in iri[len(self.base) :] else self.owner(iri)
