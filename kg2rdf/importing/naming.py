"""Gives each draft a file that every system can hold, and spells the links to those files."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import first_wikilink, sole_link
from kg2rdf.core.notes.names import Names, Target
from kg2rdf.core.notes.note import Identity, name_of
from kg2rdf.core.notes.spelling import lasting_link_name, markdown_link, safe_name, wikilink
from kg2rdf.importing.drafts import ImportedNote, PendingLink
from kg2rdf.importing.reading import Term

LABEL_BYTES, NAME_BYTES = 120, 240


def file_name(text: str, size: int = LABEL_BYTES) -> str:
    return safe_name(text, size) or "Untitled"


def _wanted_path(draft: ImportedNote) -> list[str]:
    if not draft.path:
        return [file_name(draft.title)]
    *folders, name = re.sub(r"\.md\Z", "", draft.path, flags=re.IGNORECASE).split("/")
    return [file_name(part, NAME_BYTES) for part in (*(f for f in folders if f.strip(".")), name)]


@dataclass
class NotePaths:
    new: dict[Term, str] = field(default_factory=dict)
    present: dict[Term, str] = field(default_factory=dict)
    """The drafts that the vault has already. Both hold paths from the root, by subject."""


class _PathsInUse:
    """The paths in use, compared as a file system that ignores case would."""

    def __init__(self, names: Names):
        self.taken: set[str] = set()
        self.folders: dict[str, str] = {}
        self.next_number: dict[str, int] = {}
        for path in (*names.notes, *names.others):
            self.take(path)

    def take(self, path: str) -> None:
        self.taken.add(fold(path))
        while (path := posixpath.dirname(path)) and fold(path) not in self.folders:
            self.folders[fold(path)] = path

    def folder(self, start: str, parts: Sequence[str]) -> str:
        for part in parts:
            start = posixpath.join(start, part)
            while fold(start) in self.taken:
                start += "_"
            start = self.folders.setdefault(fold(start), start)
        return start

    def candidates(self, stem: str) -> Iterator[str]:
        """Each is offered once, so that many notes of one name cost no more than any others."""
        for number in itertools.count(self.next_number.get(fold(stem), 1)):
            self.next_number[fold(stem)] = number + 1
            yield f"{stem}.md" if number == 1 else f"{stem} {number}.md"


def assign_paths(
    drafts: Sequence[ImportedNote], into: str, names: Names, imported: Mapping[str, str]
) -> NotePaths:
    """A note without an id is known by its path. No new file takes a name that links may already use."""
    placed, files = NotePaths(), _PathsInUse(names)
    stems = {}
    for draft in drafts:
        *folders, name = _wanted_path(draft)
        stems[draft.subject] = stem = posixpath.join(files.folder(into, folders), name)
        if paths := [imported[draft.iri]] if draft.iri in imported else names.with_id(draft.id):
            placed.present[draft.subject] = stem + ".md" if stem + ".md" in paths else paths[0]
    ours = {*placed.present.values(), *(stems[d.subject] + ".md" for d in drafts if d.path and not d.id)}
    in_use = {
        fold(name)
        for path, note in names.notes.items()
        if path not in ours
        for name in (name_of(path), note.title, *note.aliases)
        if name
    }
    # A note whose name needed no change chooses first.
    for draft in sorted(
        drafts, key=lambda d: not f"/{stems[d.subject]}.md".endswith("/" + (d.path or d.title + ".md"))
    ):
        if draft.subject in placed.present:
            continue
        for path in files.candidates(stems[draft.subject]):
            if path in names.notes and not draft.id:
                placed.present[draft.subject] = path
                break
            if not (
                fold(path) in files.taken or fold(path) in files.folders or fold(name_of(path)) in in_use
            ):
                placed.new[draft.subject] = path
                files.take(path)
                break
    return placed


class Linker:
    """Spells each link in the shortest way that means the right note and no other."""

    def __init__(
        self, drafts: Sequence[ImportedNote], placed: NotePaths, names: Names, imported: Mapping[str, str]
    ):
        self.paths, self.imported = placed.new | placed.present, imported
        new = {
            placed.new[draft.subject]: Identity(draft.id or None, draft.title, (), False, False, None)
            for draft in drafts
            if draft.subject in placed.new
        }
        self.names = Names({**names.notes, **new}, names.others)

    def link(self, link: PendingLink, source: str) -> str:
        path = self.paths.get(link.target) or self.imported.get(link.target.value)
        name = lasting_link_name(self.names, path, source) if path else link.name
        if written := first_wikilink(text := link.within):
            if not path or self.names.resolve(written.name, source) == Target(path):
                return text
            return text[: written.start] + text[written.start :].replace(written.name, name, 1)
        if (read := sole_link(text := wikilink(name))) is None or read.name != name:
            text = markdown_link("link", name)
        return link.prefix + text
