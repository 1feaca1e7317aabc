"""The vault as it stands now: what a job is handed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import INFERRED
from kg2rdf.mapping.iris import Iris
from kg2rdf.mapping.notes import map_note
from kg2rdf.mapping.statements import Mapped
from kg2rdf.reasoning.entail import entail, entail_changes
from kg2rdf.reasoning.reach import ClosureTooLarge
from kg2rdf.store.dataset import REASONED, UNREASONED, Dataset, OxigraphDataset
from kg2rdf.store.named import named_query
from kg2rdf.store.sparql import Bindings
from kg2rdf.vault.note import Note, load, parse_note
from kg2rdf.workspace.freshness import digest
from kg2rdf.workspace.homes import Home

_MOST_CHANGES = 2000  # past this, Oxigraph no longer plans a query from its VALUES


class Reread(NamedTuple):
    note: Note
    mapped: Mapped
    data: bytes


class Snapshot:
    """Valid only until the job returns."""

    def __init__(self, settings: Settings, home: Home, iris: Iris, warnings: Sequence[tuple[str, str]]):
        assert home.state is not None
        self.settings = settings
        self.home = home
        self.state = home.state
        self.model = home.state.model
        self.iris = iris
        self.names = iris.names
        self.warnings = warnings
        """Paths that could not be listed, and why."""

    def dataset(self, infer: bool = True) -> Dataset:
        """The dataset. Without `infer` its inferred graph may be stale: query it with `graphs=UNREASONED`."""
        if infer and self.state.unreasoned != set():
            self._reason()
        self.home.save()  # a long query may be killed, and should not take the cache with it
        return self.home.readable()

    def _reason(self) -> None:
        progress.step("Reasoning")
        state, rules, limit = (
            self.state,
            self.model.rules.within(self.state.scope),
            self.settings.limits.transitive_pairs,
        )
        changes, refusal = state.unreasoned, None
        if changes and len(changes) < _MOST_CHANGES:
            with self.home.writing() as dataset:
                assert isinstance(dataset, OxigraphDataset)
                try:
                    entail_changes(dataset, rules, changes, limit)
                except ClosureTooLarge as error:  # raised before any write, so the state still holds
                    refusal = error.with_traceback(None)
        else:
            inferred = entail(self.home.readable(), rules, limit)
            with self.home.writing() as dataset:
                dataset.clear(INFERRED)
                dataset.load(inferred, INFERRED)
        if refusal:
            raise refusal
        state.unreasoned = set()

    def select(
        self, name: str, bindings: Bindings | None = None, *, infer: bool = True
    ) -> list[tuple[Any, ...]]:
        """The rows of a query in `queries/`, as Python values."""
        return self.dataset(infer).select(
            named_query(name).text, bindings, graphs=REASONED if infer else UNREASONED
        )

    def source(self, path: str) -> Reread:
        """A note mapped again from its file, for lines and for edges as written."""
        data = load(self.settings.root, path, self.settings.limits)
        if digest(data) != self.state.records[path][0]:
            # Edited since the scan. Whatever is remembered from this reading goes at the next update.
            self.state.stamps[path], self.state.records[path] = None, (b"", *self.state.records[path][1:])
        note = parse_note(path, data, self.settings.limits)
        return Reread(
            note, map_note(note, self.iris, self.model.schema), data if isinstance(data, bytes) else b""
        )
