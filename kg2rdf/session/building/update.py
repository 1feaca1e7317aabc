"""Brings a dataset up to date by reading only the files that changed and the notes that link to them."""

from collections.abc import Callable, Collection, Iterable

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.notes.index import Revisions
from kg2rdf.core.notes.names import USES_KG_KEY, keys_changed, keys_of, lookup_key
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.reasoning.entail import read_by
from kg2rdf.core.store.dataset import Dataset, from_ntriples, term_of
from kg2rdf.session.building.batch import as_terms, ntriples, record_of
from kg2rdf.session.building.checking import triples_of
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.cache.indexes import Indexes, subjects_of
from kg2rdf.session.cache.state import with_edits
from kg2rdf.session.cache.stores import GraphStore
from kg2rdf.session.files import Files


class _Update:
    def __init__(self, files: Files, indexes: Indexes, paths: Collection[str]):
        self.files, self.indexes, self.state, self.iris = files, indexes, indexes.state, indexes.iris
        listed = {path: files.stamp(path) for path in paths}
        known = self.state.stamps
        self.stamps = {
            p: files.trusted(stamp) for p, stamp in listed.items() if stamp and known.get(p) != stamp
        }
        self.gone = {path for path, stamp in listed.items() if not stamp and path in known}
        self.notes: dict[str, tuple[NoteFacts, bytes]] = {}
        """Those to map again, each with its digest."""
        self.earlier_iris: dict[str, tuple[str, str]] = {}
        """Of the notes whose IRI may change: the one that each had, and its minted one."""
        self.suggestions_differ: list[Callable[[Iterable[str]], bool]] = []
        """Each tests whether a "did you mean" for one of some names may have changed."""
        self.files_differ = files.on_disk.others != self.state.others
        """Whether a file name may mean another file than it did."""

    def _is_too_many(self, more: int = 0) -> bool:
        """Whether building afresh, with workers and a bulk load, is the quicker way."""
        return len(self.notes) + len(self.gone) + more > max(500, len(self.state.stamps) // 6)

    def _read(self, path: str, always: bool) -> None:
        data, record = self.files.load(path), self.state.records.get(path)
        content = digest(data)
        is_new = not record or record[0] != content
        if always or is_new:
            note = parse_note(path, data, self.files.settings.limits)
            self.notes[path] = NoteFacts(note, self.state.model.schema), content
        if is_new:
            self.stamps.setdefault(path, None)  # if it has none, it was edited since the scan

    def _revisions(self, paths: Iterable[str]) -> Revisions:
        known = self.iris.names.notes
        now = ((path, self.notes[path][0].identity() if path in self.notes else None) for path in paths)
        return {path: (known.get(path), new) for path, new in now if known.get(path) != new}

    def _iris_of(self, path: str) -> tuple[str, str]:
        return self.iris.of(path), self.iris.minted(path)

    def _revise(self, revisions: Revisions) -> set[str]:
        """Bring the names up to date. Returns the notes whose IRI may differ, or a name that they looked up."""
        iris, names, others = self.iris, self.iris.names, self.files.on_disk.others
        if not revisions and others == names.others:
            return set()
        at_stake, used_kg = iris.at_stake(revisions), names.uses_kg
        keys = {key for path, pair in revisions.items() for key in keys_changed(path, *pair)}
        for path in at_stake & names.notes.keys():
            self.earlier_iris.setdefault(path, self._iris_of(path))
            keys |= keys_of(path, names.notes[path])  # every link to it holds its IRI
        if others != names.others:
            keys.update(map(lookup_key, {*others} ^ {*names.others}))
        differs = names.revise(revisions, others)
        iris.forget(at_stake)
        if used_kg != names.uses_kg:
            keys.add(USES_KG_KEY)
        if revisions:
            self.suggestions_differ.append(differs)
            came_or_went = not all(old and new for old, new in revisions.values())
            # A title can take a file's name from a note that gives way.
            self.files_differ |= came_or_went or bool(names.giving_way)
        return at_stake | self.indexes.looking_up.having(line for key in keys for line in key.split("\n"))

    def _read_again(self, paths: Iterable[str]) -> Revisions | None:
        """How their identities differ, which they do only after an edit since the scan. None for too many."""
        unread = set(paths).difference(self.gone, self.notes)
        if self._is_too_many(len(unread)):
            return None
        for path in unread:
            self._read(path, always=True)
        return self._revisions(unread)

    def read(self) -> bool:
        """Find and read the notes to map again. False if a fresh build is needed."""
        for path in list(self.stamps):
            self._read(path, always=False)
            if self._is_too_many():
                return False
        revisions = self._read_again(self._revise(self._revisions([*self.gone, *self.notes])))
        while revisions:
            revisions = self._read_again(self._revise(revisions))
        if revisions is None or not self.state.model.schema.contexts:
            return revisions is not None
        # What a note said of another, in JSON-LD, that one may say too.
        said_of = (self.iris.path(subject[1:-1]) for subject in self._subjects_released())
        return self._read_again(filter(None, said_of)) == {}

    def _replaced(self) -> list[str]:
        return [path for path in (*self.gone, *self.notes) if path in self.state.records]

    def _subjects_released(self) -> set[str]:
        return {subject for path in self._replaced() for subject in subjects_of(self.state.records[path])}

    def _still_said(self, subjects: set[str]) -> set[str]:
        """The shared triples about these, by any note."""
        records = (self.state.records[path] for path in self.indexes.describing.having(subjects))
        return {
            line for record in records for line in record[2].split("\n") if line.partition(" ")[0] in subjects
        }

    def rewrite(self, dataset: Dataset) -> set[str]:
        """Returns the properties and classes that gained or lost a triple."""
        state, subjects = self.state, self._subjects_released()
        old: set[ox.Triple] = set()
        released: set[str] = set()
        for path in self._replaced():
            iris = self.earlier_iris.get(path) or self._iris_of(path)
            old.update(triples_of(dataset, iris[0]))
            released.update(state.records[path][2].split("\n"))
            state.checked.notes.update(iris)
        for path in self.gone:
            self.indexes.put_record(path, None)
        text, scope = [], as_terms(state.scope)
        for path, (facts, content) in self.notes.items():
            mapped = map_note(facts, self.iris)
            self.indexes.put_record(path, record_of(content, mapped))
            state.checked.notes.update(self._iris_of(path))
            text.append(ntriples(mapped.within(scope)))
        old.update(from_ntriples("\n".join(released - self._still_said(subjects))))
        new = set(from_ntriples("".join(text)))
        if has_context := bool(state.model.schema.contexts):
            said = from_ntriples("\n".join(self._still_said({str(triple.subject) for triple in old})))
            new.update(t for t in said if state.scope is None or term_of(t) in state.scope)

        removed = old - new
        dataset.remove(removed, ASSERTED)
        # JSON-LD keeps a number as written. The store does not, so to remove 1.10 is to remove 1.1.
        added = [t for t in (new if has_context else new - old) if not any(dataset.triples(ASSERTED, *t))]
        dataset.add(added, ASSERTED)
        changed = [*removed, *added]
        state.data.note_edits(removed, added)
        state.exported.note_edits(changed)
        state.checked.note_edits(changed, terms := set(map(term_of, changed)))
        read = set(read_by(dataset, state.model.rules, changed))
        state.unreasoned = with_edits(state.unreasoned, read & removed, read.intersection(added))
        return terms

    def finish(self, terms: set[str]) -> None:
        state, mapped, worded = self.state, [*self.notes, *self.gone], self.state.checked.worded
        state.contents.note_edits(self.stamps, mapped)
        outdated = [
            path
            for path, kept in worded.items()
            if (kept.reads and not kept.reads.isdisjoint(terms))
            or (kept.rests_on_files and self.files_differ)
            or any(differs(kept.near) for differs in self.suggestions_differ if kept.near)
        ]
        for path in (*mapped, *outdated):
            worded.pop(path, None)
        state.stamps |= self.stamps
        for path in self.gone:
            del state.stamps[path]
        state.identities, state.others, state.dirty = self.iris.names.notes, self.iris.names.others, True


def update(store: GraphStore, files: Files, indexes: Indexes, paths: Collection[str]) -> bool:
    """Catch up with the notes at `paths`, and with the other files. False if the dataset has to be built afresh.

    The store has no state meanwhile, so that an update which stops half way is never taken for a whole one.
    """
    store.state, edit, terms = None, _Update(files, indexes, paths), set[str]()
    if not edit.read():
        return False
    if edit.notes or edit.gone:
        if not store.can_be_updated:
            return False
        with store.writing() as dataset:
            terms = edit.rewrite(dataset)
    edit.finish(terms)
    store.state = indexes.state
    return True
