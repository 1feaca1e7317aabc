"""The vault as it stands now: what a job is handed."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base import progress
from kg2rdf.base.terms import CONTENTS, FILES
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.reasoning.rules import Rules
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.dataset import REASONED, UNREASONED, Dataset
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.joined import JoinedDataset, with_graphs
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import Bindings, iris_in
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.cache.indexes import Indexes
from kg2rdf.session.cache.stores import GraphStore
from kg2rdf.session.files import Files

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statement, Statements


class Snapshot:
    """Valid only until the job returns."""

    def __init__(self, files: Files, store: GraphStore, indexes: Indexes):
        assert store.state is not None
        self.files = files
        self.settings = files.settings
        self.store = store
        self.state = store.state
        self.model = store.state.model
        self.indexes = indexes
        self.iris = indexes.iris
        self.names = self.iris.names
        self.warnings = files.on_disk.warnings
        """Paths that could not be listed, and why."""
        self.tell: Callable[[str], None] = progress.notice
        self.asked_for: Callable[[Collection[str]], None] = lambda graphs: None
        """Told which graphs of contents a job needs, before they are filled."""
        self.contents: set[str] = set()
        """The graphs of contents that are current in the store."""
        self._for_proofs: dict[frozenset[str], Dataset] = {}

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

    @cached_property
    def rules(self) -> Rules:
        """Those that give what the dataset is meant to hold."""
        return self.model.rules.within(self.state.scope)

    def dataset(self, infer: bool = True) -> Dataset:
        """The vault alone. Without `infer` its inferred graph may be stale: query it with `graphs=UNREASONED`."""
        self.refresh_contents(self.rules.contents if infer else ())
        if infer and self.state.unreasoned != {}:
            from kg2rdf.session.building.inferring import refresh_inferences

            refresh_inferences(self.store, self.state, self.rules, self.settings.limits)
        self.store.save()  # a long query may be killed, and should not take the cache with it
        dataset = self.store.readable()
        dataset.prefixes = self.prefixes
        return dataset

    def refresh_contents(self, graphs: Collection[str]) -> None:
        """Make these graphs of contents current in the store."""
        if waiting := set(graphs) - self.contents:
            from kg2rdf.session.cache.contents import StoredContents

            self.asked_for(waiting)
            stored = StoredContents(self.store, self.files, self.iris)
            if CONTENTS in waiting:
                stored.refresh_notes(lambda path: self.contents_of(self.mapped(path)))
            for problem in stored.refresh_files() if FILES in waiting else ():
                self.tell(problem)
            self.contents |= waiting
            self.store.save()
            self.store.readable()  # opens it again, for those who hold the dataset

    def with_contents(self, dataset: Dataset, graphs: Collection[str]) -> Dataset:
        """One from `dataset` or `with_data`, with these graphs of contents too."""
        self.refresh_contents(graphs)
        return with_graphs(dataset, graphs)

    def contents_named(self, query: str) -> frozenset[str]:
        """The graphs of contents that a query is to see."""
        return graphs_for(iris_in(query, self.prefixes))

    @cached_property
    def data_graphs(self) -> dict[Path, str]:
        """Each data file, with the graph that holds it. The files are looked at only once someone asks."""
        if not self.settings.data:
            return {}
        from kg2rdf.session.cache.outside import bring_in

        graphs = bring_in(self.store, self.settings.data, self.imported)
        for path in (path for path, graph in graphs.items() if self.state.data.files[graph].contents):
            self.tell(
                f"{path.name} has tasks, sections or files under this vault's own base, and those are left out. "
                "If it comes from another vault, export that with another --base."
            )
        return graphs

    def with_data(self, infer: bool = True) -> Dataset:
        """Like `dataset`, with the outside data too. It is for users' queries and shapes, and never for an export."""
        if not self.data_graphs:
            return self.dataset(infer)
        if infer:
            self._tell_unfollowed()
            self.refresh_contents(self.rules.contents)
        if infer and self.state.data.unreasoned != {}:
            from kg2rdf.session.building.inferring import refresh_inferences

            rules = self.rules_with_data()
            refresh_inferences(self.store, self.state.data, rules, self.settings.limits, JoinedDataset)
        return JoinedDataset(self.dataset(infer))

    def _copy(self, engine: str, contents: Collection[str]) -> Dataset:
        self.refresh_contents(contents)
        source, copy = self.dataset(False), new_dataset(engine, self.settings.base)
        for graph in (*UNREASONED, *contents):
            copy.add_many(source.triples(graph), graph)
        return copy

    def with_rules(self, written: Sequence[WrittenRule], contents: frozenset[str]) -> Dataset:
        """Like `with_data`, with these contents, and what these rules give. Nothing is kept of a new rule."""
        from kg2rdf.core.reasoning.reading import with_own_rules

        if (rules := with_own_rules(self.model.rules, written, self.prefixes)) is self.model.rules:
            return self.with_contents(self.with_data(), contents)
        copy = self._copy(self.settings.engine, contents | rules.contents)
        return with_graphs(self.completed(copy, True, rules=rules), contents)

    def for_proofs(self, with_data: bool, contents: frozenset[str] = frozenset()) -> Dataset:
        """Reasoned by the fast engine, since owlrl keeps no reasons."""
        contents |= self.rules.contents
        if self.settings.engine == "fast":
            return self.with_contents(self.with_data() if with_data else self.dataset(), contents)
        if contents not in self._for_proofs:
            self._for_proofs[contents] = with_graphs(
                self.completed(self._copy("fast", contents), True), contents
            )
        both = self._for_proofs[contents]
        return both if with_data else both.without_data or both

    def rules_with_data(self) -> Rules:
        if not self.data_graphs:
            return self.rules
        from kg2rdf.core.reasoning.outside import rules_with_data

        self._tell_unfollowed()
        return rules_with_data(self.store.readable(), self.model.rules, self.state.data.used)

    def _tell_unfollowed(self) -> None:
        for path, graph in self.data_graphs.items():
            if kinds := self.state.data.files[graph].unfollowed:
                listed = ", ".join(f"{kind} ({number:,})" for kind, number in kinds.items())
                self.tell(
                    f"{path.name} has axioms that are not reasoned with: {listed}. "
                    "For all of OWL 2 RL, list it under `axioms` in kg2rdf.toml."
                )

    def completed(
        self, copy: Dataset, infer: bool, as_published: bool = False, rules: Rules | None = None
    ) -> Dataset:
        """What `with_data` would give if the vault's asserted graph, vocabulary and contents were those of `copy`.

        With `as_published`, the copy has imported notes under the IRIs that they were imported from.
        """
        from kg2rdf.core.reasoning.entail import reason

        rules, limits = rules or self.model.rules, self.settings.limits
        copy.prefixes = self.prefixes
        if infer:
            reason(with_graphs(copy, rules.contents), rules, limits)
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
            reason(with_graphs(joined, rules.contents), rules_with_data(copy, rules, graphs), limits)
        return joined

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

    def contents_of(self, mapped: "Statements") -> "list[Statement]":
        from kg2rdf.core.contents.notes import map_contents

        return map_contents(mapped, self.files.on_disk.notes.get(mapped.path))
