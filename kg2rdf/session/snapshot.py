"""The vault as it stands now: what a job is handed."""

from typing import TYPE_CHECKING, Any

from kg2rdf.base import progress
from kg2rdf.base.terms import INFERRED
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.model import Scope
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.reasoning.entail import entail, entail_changes
from kg2rdf.core.reasoning.reach import ClosureTooLarge
from kg2rdf.core.store.dataset import REASONED, UNREASONED, Dataset
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import Bindings
from kg2rdf.session.cache.folder import drop_orphans
from kg2rdf.session.cache.freshness import digest, fingerprint
from kg2rdf.session.cache.stores import CacheStore, GraphStore
from kg2rdf.session.files import Files

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statements

_MOST_CHANGES = 2000  # past this, Oxigraph no longer plans a query from its VALUES


class Snapshot:
    """Valid only until the job returns."""

    def __init__(self, files: Files, store: GraphStore, iris: Iris | None = None):
        assert store.state is not None
        self.files = files
        self.settings = files.settings
        self.store = store
        self.state = store.state
        self.model = store.state.model
        self.iris = iris or store.state.iris(files.settings.base)
        self.names = self.iris.names
        self.warnings = files.on_disk.warnings
        """Paths that could not be listed, and why."""

    def dataset(self, infer: bool = True) -> Dataset:
        """The dataset. Without `infer` its inferred graph may be stale: query it with `graphs=UNREASONED`."""
        if infer and self.state.unreasoned != set():
            self._reason()
        self.store.save()  # a long query may be killed, and should not take the cache with it
        return self.store.readable()

    def _reason(self) -> None:
        progress.step("Reasoning")
        state, limit = self.state, self.settings.limits.transitive_pairs
        rules = self.model.rules.within(state.scope)
        changes, refusal = state.unreasoned, None
        if changes and len(changes) < _MOST_CHANGES:
            with self.store.writing() as dataset:
                try:
                    entail_changes(dataset, rules, changes, limit)
                except ClosureTooLarge as error:  # raised before any write, so the state still holds
                    refusal = error.with_traceback(None)
        else:
            inferred = entail(self.store.readable(), rules, limit)
            with self.store.writing() as dataset:
                dataset.clear(INFERRED)
                dataset.load(inferred, INFERRED)
        if refusal:
            raise refusal
        state.unreasoned = set()

    def select(
        self, name: str, bindings: Bindings | None = None, *, infer: bool = True
    ) -> list[tuple[Any, ...]]:
        """The rows of a query in `queries/`, as Python values."""
        graphs = REASONED if infer else UNREASONED
        return self.dataset(infer).select(named_query(name).text, bindings, graphs=graphs)

    def facts(self, path: str) -> NoteFacts:
        """What a note says, read again from its file, since the graph keeps neither spellings nor columns."""
        data = self.files.load(path)
        if digest(data) != self.state.records[path][0]:
            # Edited since the scan. Whatever is remembered from this reading goes at the next update.
            self.state.stamps[path], self.state.records[path] = None, (b"", *self.state.records[path][1:])
        return NoteFacts(parse_note(path, data, self.settings.limits), self.model.schema)

    def mapped(self, path: str) -> "Statements":
        """A note's statements, each with its line."""
        from kg2rdf.core.mapping.notes import map_note

        return map_note(self.facts(path), self.iris)


def take_snapshot(store: GraphStore, files: Files, scope: Scope | None) -> Snapshot:
    """Bring the store up to date with the files: by the changes if they are few, or else afresh."""
    mark = store.fingerprint if isinstance(store, CacheStore) else fingerprint(files.settings)
    if store.state and store.state.fingerprint == mark:
        if not store.state.holds(scope):
            scope = None  # this job needs other properties than the last did, so load them all
        elif store.state.stamps == files.stamps() and store.state.others == files.on_disk.others:
            return Snapshot(files, store)
        else:
            from kg2rdf.session.building.update import update  # only a change needs the mapping

            if iris := update(store, files):
                return Snapshot(files, store, iris)
    from kg2rdf.session.building.build import build, build_on_disk

    if isinstance(store, CacheStore):
        drop_orphans(store.folder.parent)
        build_on_disk(store, files)
    else:
        store.dataset = store.state = None  # freed first, so that two graphs are never held at once
        store.dataset, store.state = build(files, mark, scope)
    return Snapshot(files, store)
