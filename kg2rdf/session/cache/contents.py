"""Keeps the two graphs of contents in a vault's store. Each is filled when first needed, and then follows the edits."""

import contextlib
import os
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.paths import on_disk
from kg2rdf.base.terms import ASSERTED, CONTENTS, FILES, KG, RDFS, Triple, triples_text
from kg2rdf.base.text import decode
from kg2rdf.core.contents.terms import can_refer
from kg2rdf.core.notes.scan import Stamp, stamp_of
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.cache.state import with_edits

if TYPE_CHECKING:
    from kg2rdf.session.snapshot import Snapshot

_ATTACHES, _LABEL = ox.NamedNode(f"{KG}attaches"), ox.NamedNode(f"{RDFS}label")


def _replace(
    snapshot: "Snapshot", dataset: Dataset, graph: str, old: set[ox.Triple], new: set[ox.Triple]
) -> None:
    state, gone, added = snapshot.state, old - new, new - old
    dataset.remove(gone, graph)  # first, since the store may have rewritten a literal that is in both
    dataset.add(added, graph)
    if graph in snapshot.model.rules.contents:
        state.unreasoned = with_edits(state.unreasoned, [*gone, *added])
        state.data.note_edits([*gone, *added])


def _build_notes(snapshot: "Snapshot") -> None:
    from kg2rdf.session.building.contents_batch import SUBJECTS, ContentsRequest
    from kg2rdf.session.building.workers import Workers

    files, state = snapshot.files, snapshot.state
    with contextlib.closing(Workers(files)) as workers:
        identities = workers.identities(snapshot.model.schema)
        progress.step("Reading tasks and sections")
        chunks = list(workers.chunks(identities, ContentsRequest(state.others, files.on_disk.notes)))
    with snapshot.store.writing() as dataset:
        for number, graph in enumerate((CONTENTS, SUBJECTS)):
            dataset.clear(graph)
            if text := b"".join(chunk[number] for chunk in chunks):
                dataset.bulk_load(text, graph)
    if CONTENTS in snapshot.model.rules.contents:
        state.unreasoned = state.data.unreasoned = None


def _update_notes(snapshot: "Snapshot", paths: Collection[str]) -> None:
    from kg2rdf.session.building.batch import ntriples
    from kg2rdf.session.building.contents_batch import SUBJECTS, entry_of, listed

    notes = {
        path: snapshot.contents_of(snapshot.mapped(path)) for path in paths if path in snapshot.names.notes
    }
    with snapshot.store.writing() as dataset:
        entries = {
            triple for path in paths for triple in dataset.triples(SUBJECTS, ox.NamedNode(entry_of(path)))
        }
        subjects = (ox.NamedNode(iri) for entry in entries for iri in entry.object.value.split(" "))  # type: ignore[union-attr]
        old = {triple for subject in subjects for triple in dataset.triples(CONTENTS, subject)}
        _replace(snapshot, dataset, CONTENTS, old, set(from_ntriples("".join(map(ntriples, notes.values())))))
        now = set(from_ntriples("".join(listed(*note) for note in notes.items())))
        _replace(snapshot, dataset, SUBJECTS, entries, now)


def _attached(snapshot: "Snapshot", dataset: Dataset) -> Iterator[Triple]:
    """The asserted graph has an attachment by the name that a link gives it, which may not be its file's IRI."""
    from kg2rdf.core.contents.files import file_term

    for note, _, attachment in dataset.triples(ASSERTED, None, _ATTACHES):
        source = snapshot.iris.path(note.value) or ""
        for _, _, name in dataset.triples(ASSERTED, attachment, _LABEL):
            if path := snapshot.names.file(name.value, source):
                yield str(note), str(_ATTACHES), file_term(snapshot.iris, path)


def _map_files(snapshot: "Snapshot", referring: Collection[str]) -> None:
    from kg2rdf.core.contents.files import map_file, map_references
    from kg2rdf.core.notes.file_references import MalformedFile

    iris, held, problems = snapshot.iris, snapshot.store.readable(), []
    triples = [triple for path in snapshot.state.others for triple in map_file(iris, path)]
    further = list(_attached(snapshot, held))
    for path in referring:
        try:
            if isinstance(data := snapshot.files.load(path), str):
                raise MalformedFile(data, 1)
            further += map_references(iris, path, decode(data).text, snapshot.settings.limits)
        except MalformedFile as error:
            problems.append(f"{path}:{error.line}: What it refers to is not in the graph: {error.reason}.")
    new = set(from_ntriples(triples_text(triples)))
    new.update(t for t in from_ntriples(triples_text(further)) if not any(held.triples(ASSERTED, *t)))
    if (old := set(held.triples(FILES))) != new:
        with snapshot.store.writing() as dataset:
            _replace(snapshot, dataset, FILES, old, new)
    snapshot.state.contents.problems = problems


def _refresh_files(snapshot: "Snapshot") -> None:
    state, stamps = snapshot.state, dict[str, Stamp | None]()
    for path in filter(can_refer, state.others):
        stamps[path] = None
        with contextlib.suppress(OSError):
            stamps[path] = snapshot.files.trusted(stamp_of(os.stat(on_disk(snapshot.settings.root, path))))
    mark = digest(ascii((state.others, stamps))) if all(stamps.values()) else None
    if mark is None or mark != state.contents.files:
        _map_files(snapshot, stamps)
        state.contents.files, state.dirty = mark, True
    for problem in state.contents.problems:
        snapshot.tell(problem)


def refresh_contents(snapshot: "Snapshot", graphs: Collection[str]) -> None:
    contents = snapshot.state.contents
    if CONTENTS in graphs and contents.stale != set():
        if contents.stale is None:
            _build_notes(snapshot)
        else:
            _update_notes(snapshot, contents.stale)
        contents.stale = set()
    if FILES in graphs:
        _refresh_files(snapshot)
