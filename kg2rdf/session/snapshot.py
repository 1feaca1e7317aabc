"""The vault as it stands now: what a job is handed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base import progress
from kg2rdf.base.terms import INFERRED
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.model import Scope
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.reasoning.entail import entail, entail_changes
from kg2rdf.core.reasoning.reach import ClosureTooLarge
from kg2rdf.core.reasoning.rules import Rules
from kg2rdf.core.store.dataset import REASONED, UNREASONED, Dataset, from_ntriples
from kg2rdf.core.store.joined import JoinedDataset
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import Bindings
from kg2rdf.session.cache.folder import drop_orphans
from kg2rdf.session.cache.freshness import digest, fingerprint
from kg2rdf.session.cache.state import MOST_CHANGES
from kg2rdf.session.cache.stores import CacheStore, GraphStore
from kg2rdf.session.files import Files

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statements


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
        self.tell: Callable[[str], None] = progress.notice

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return self.model.prefixes(self.settings.base)

    @cached_property
    def imported(self) -> dict[str, str]:
        """From each IRI that a note was imported from, to the other one that it has in the vault's graph."""
        if not self.model.schema.contexts:  # then `iri` is a field like any other, as it always was
            return {}
        iris = self.iris
        return {iri: iris.of(paths[0]) for iri, paths in iris.importing.items() if not iris.path(iri)}

    def dataset(self, infer: bool = True) -> Dataset:
        """The vault alone. Without `infer` its inferred graph may be stale: query it with `graphs=UNREASONED`."""
        if infer and self.state.unreasoned != set():
            self._reason()
        self.store.save()  # a long query may be killed, and should not take the cache with it
        dataset = self.store.readable()
        dataset.prefixes = self.prefixes
        return dataset

    @cached_property
    def data_graphs(self) -> dict[Path, str]:
        """Each data file, with the graph that holds it. The files are looked at only once someone asks."""
        if not self.settings.data:
            return {}
        from kg2rdf.session.cache.outside import bring_in

        return bring_in(self.store, self.settings.data, self.imported)

    def with_data(self, infer: bool = True) -> Dataset:
        """Like `dataset`, with the outside data too. It is for users' queries and shapes, and never for an export."""
        if not self.data_graphs:
            return self.dataset(infer)
        if infer:
            from kg2rdf.session.cache.outside import reason

            self._tell_unfollowed()
            reason(self.store, self.settings.limits.transitive_pairs)
        return JoinedDataset(self.dataset(infer))

    def rules_with_data(self) -> Rules:
        if not self.data_graphs:
            return self.model.rules
        from kg2rdf.core.reasoning.outside import rules_with_data

        self._tell_unfollowed()
        return rules_with_data(self.store.readable(), self.model.rules, self.state.data.used)

    def _tell_unfollowed(self) -> None:
        for path, graph in () if self.model.rules.needs_owlrl else self.data_graphs.items():
            if kinds := self.state.data.files[graph].unfollowed:
                listed = ", ".join(f"{kind} ({number:,})" for kind, number in kinds.items())
                self.tell(
                    f"{path.name} has axioms that are not reasoned with: {listed}. "
                    "For all of OWL 2 RL, which is far slower, list it under `axioms` in kg2rdf.toml."
                )

    def completed(self, copy: Dataset, infer: bool, as_published: bool = False) -> Dataset:
        """What `with_data` would give if the vault's asserted graph and vocabulary were those of `copy`.

        With `as_published`, the copy has imported notes under the IRIs that they were imported from.
        """
        rules, limit = self.model.rules, self.settings.limits.transitive_pairs
        copy.prefixes = self.prefixes
        if infer:
            copy.add(from_ntriples(entail(copy, rules, limit)), INFERRED)
        if not self.data_graphs:
            return copy
        from kg2rdf.core.reasoning.outside import rules_with_data
        from kg2rdf.session.cache.outside import merge, renamed

        sources = {note: iri for iri, note in self.imported.items() if as_published}
        for graph in (graphs := list(self.data_graphs.values())):
            copy.add(renamed(self.store.readable().triples(graph), sources), graph)
            merge(copy, copy.triples(graph))
        joined = JoinedDataset(copy)
        if infer:
            self._tell_unfollowed()
            joined.add(from_ntriples(entail(joined, rules_with_data(copy, rules, graphs), limit)), INFERRED)
        return joined

    def _reason(self) -> None:
        progress.step("Reasoning")
        state, limit = self.state, self.settings.limits.transitive_pairs
        rules = self.model.rules.within(state.scope)
        changes, refusal = state.unreasoned, None
        if changes and len(changes) < MOST_CHANGES:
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
