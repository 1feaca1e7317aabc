"""Keeps the two graphs of contents in a vault's store. Each is filled when first needed, and then follows the edits."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.terms import ASSERTED, CONTENTS, FILES, KG, RDFS, Triple, triples_text
from kg2rdf.base.text import decode
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.cache.state import with_edits
from kg2rdf.session.cache.stores import GraphStore
from kg2rdf.session.files import Files

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statement

_ATTACHES, _LABEL = ox.NamedNode(f"{KG}attaches"), ox.NamedNode(f"{RDFS}label")


class StoredContents:
    """For a store whose asserted graph is current. The mapping is imported only if there is something to map."""

    def __init__(self, store: GraphStore, files: Files, iris: Iris):
        assert store.state is not None
        self._store, self._state, self._files, self._iris = store, store.state, files, iris

    def _replace(self, dataset: Dataset, graph: str, old: set[ox.Triple], new: set[ox.Triple]) -> None:
        state, gone, added = self._state, old - new, new - old
        dataset.remove(gone, graph)  # first, since the store may have rewritten a literal that is in both
        dataset.add(added, graph)
        if graph in state.model.rules.contents:
            state.unreasoned = with_edits(state.unreasoned, gone, added)
            state.data.note_edits(gone, added)

    def _build_notes(self) -> set[str]:
        """Returns the notes that are left to map: all, if their names are no longer those that the graph has."""
        from kg2rdf.session.building.contents_batch import SUBJECTS, ContentsRequest
        from kg2rdf.session.building.workers import Workers

        state, request = self._state, ContentsRequest(self._state.others, self._files.on_disk.notes)
        with contextlib.closing(Workers(self._files)) as workers:
            identities = workers.identities(state.model.schema)
            progress.step("Reading tasks and sections")
            is_same = identities == state.identities
            chunks = list(workers.chunks(identities, request)) if is_same else []
        with self._store.writing() as dataset:
            for number, graph in enumerate((CONTENTS, SUBJECTS)):
                dataset.clear(graph)
                if text := b"".join(chunk[number] for chunk in chunks):
                    dataset.bulk_load(text, graph)
        if CONTENTS in state.model.rules.contents:
            state.unreasoned = state.data.unreasoned = None
        return set() if is_same else set(state.identities)

    def _update_notes(self, paths: Collection[str], contents_of: "Callable[[str], list[Statement]]") -> None:
        from kg2rdf.session.building.batch import ntriples
        from kg2rdf.session.building.contents_batch import SUBJECTS, entry_of, listed

        notes = {path: contents_of(path) for path in paths if path in self._iris.names.notes}
        new = set(from_ntriples("".join(map(ntriples, notes.values()))))
        new_entries = set(from_ntriples("".join(listed(*note) for note in notes.items())))
        with self._store.writing() as dataset:
            entries = {t for path in paths for t in dataset.triples(SUBJECTS, ox.NamedNode(entry_of(path)))}
            subjects = (ox.NamedNode(iri) for _, _, iris in entries for iri in iris.value.split(" "))
            old = {triple for subject in subjects for triple in dataset.triples(CONTENTS, subject)}
            self._replace(dataset, CONTENTS, old, new)
            self._replace(dataset, SUBJECTS, entries, new_entries)

    def refresh_notes(self, contents_of: "Callable[[str], list[Statement]]") -> None:
        stale = self._state.contents.stale
        if stale := self._build_notes() if stale is None else stale:
            self._update_notes(stale, contents_of)
        self._state.contents.stale = set()

    def _attached(self, dataset: Dataset) -> Iterator[Triple]:
        """The asserted graph has an attachment by the name that a link gives it, which may not be its file's IRI."""
        from kg2rdf.core.contents.files import file_term

        for note, _, attachment in dataset.triples(ASSERTED, None, _ATTACHES):
            source = self._iris.path(note.value) or ""
            for _, _, name in dataset.triples(ASSERTED, attachment, _LABEL):
                if path := self._iris.names.file(name.value, source):
                    yield str(note), str(_ATTACHES), file_term(self._iris, path)

    def _map_files(self, referring: Collection[str]) -> None:
        from kg2rdf.core.contents.files import map_file, map_references
        from kg2rdf.core.notes.file_references import MalformedFile

        iris, held, problems = self._iris, self._store.readable(), []
        triples = [triple for path in self._state.others for triple in map_file(iris, path)]
        further = list(self._attached(held))
        for path in referring:
            try:
                if isinstance(data := self._files.load(path), str):
                    raise MalformedFile(data, 1)
                further += map_references(iris, path, decode(data).text, self._files.settings.limits)
            except MalformedFile as error:
                problems.append(
                    f"{path}:{error.line}: What it refers to is not in the graph: {error.reason}."
                )
        new = set(from_ntriples(triples_text(triples)))
        # A name that leads nowhere may be in a note too, or on another card, and in another case.
        named = (
            (t.subject, t.predicate, None if t.predicate == _LABEL else t.object, t)
            for t in from_ntriples(triples_text(further))
        )
        once = {(subject, predicate, value): triple for subject, predicate, value, triple in named}
        new.update(triple for pattern, triple in once.items() if not any(held.triples(ASSERTED, *pattern)))
        if (old := set(held.triples(FILES))) != new:
            with self._store.writing() as dataset:
                self._replace(dataset, FILES, old, new)
        self._state.contents.problems = problems

    def refresh_files(self) -> list[str]:
        """Returns a notice on each canvas or base that could not be read."""
        state, files = self._state, self._files
        stamps = {path: stamp and files.trusted(stamp) for path, stamp in files.referring().items()}
        mark = digest(ascii((state.others, stamps))) if all(stamps.values()) else None
        if mark is None or mark != state.contents.files:
            self._map_files(stamps)
            state.contents.files, state.dirty = mark, True
        return state.contents.problems
