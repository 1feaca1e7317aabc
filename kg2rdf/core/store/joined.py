"""A vault's dataset seen together with outside data or with contents, so that a reader of the one can read both."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, DATA, INFERRED
from kg2rdf.core.store.dataset import REASONED, Answer, Dataset
from kg2rdf.core.store.sparql import Term

INFERRED_WITH_DATA = f"{INFERRED}-with-data"


class _View(Dataset):
    """To a caller, a graph here stands for several. A query's own GRAPH and FROM still mean them as they are stored.

    Oxigraph repeats a triple that is in two graphs of a union, so none may be.
    """

    def __init__(self, inner: Dataset, stands_for: Mapping[str, Sequence[str]]):
        self._inner, self._stands_for = inner, stands_for
        self.prefixes, self.is_reference = inner.prefixes, inner.is_reference

    def _actual(self, graphs: Sequence[str]) -> list[str]:
        return [name for graph in graphs for name in self._stands_for.get(graph, (graph,))]

    def named_graphs(self, graphs: Sequence[str] = REASONED) -> Sequence[str]:
        return list(dict.fromkeys([*self._inner.named_graphs(graphs), *self._actual(graphs)]))

    def add(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self._inner.add(triples, self._actual([graph])[-1])

    def remove(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self._inner.remove(triples, self._actual([graph])[-1])

    def clear(self, graph: str) -> None:
        self._inner.clear(self._actual([graph])[-1])

    def triples(
        self, graph: str, subject: Any = None, predicate: Any = None, value: Any = None
    ) -> Iterator[ox.Triple]:
        for name in self._actual([graph]):
            yield from self._inner.triples(name, subject, predicate, value)

    def oxigraph(self) -> ox.Store:
        return self._inner.oxigraph()

    def stored_as(self, graph: str) -> Sequence[str]:
        return [stored for name in self._actual([graph]) for stored in self._inner.stored_as(name)]

    def add_many(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self._inner.add_many(triples, self._actual([graph])[-1])

    def bulk_load(self, ntriples: bytes, graph: str) -> None:
        self._inner.bulk_load(ntriples, self._actual([graph])[-1])

    def _narrowed(self, default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> Dataset:
        return self._inner._narrowed(default, named, known)

    def _answer(self, text: str, graphs: Sequence[str], named: Sequence[str], allow_service: bool) -> Answer:
        return self._inner._answer(text, self._actual(graphs), named, allow_service)

    def planned(self, text: str, graphs: Sequence[str], given: Sequence[str] = ()) -> str:
        return self._inner.planned(text, self._actual(graphs), given)

    def construct(self, text: str, graphs: Sequence[str]) -> bytes:
        return self._inner.construct(text, self._actual(graphs))

    def solutions(
        self, text: str, graphs: Sequence[str], this: Term | None = None
    ) -> Iterable[Mapping[str, Any]]:
        return self._inner.solutions(text, self._actual(graphs), this)


class JoinedDataset(_View):
    """The asserted graph here has the outside data too, and the inferred graph what follows from both."""

    def __init__(self, vault: Dataset):
        super().__init__(vault, {ASSERTED: (ASSERTED, DATA), INFERRED: (INFERRED_WITH_DATA,)})
        self.without_data = vault


def with_graphs(dataset: Dataset, graphs: Collection[str]) -> Dataset:
    """The same, but that its asserted graph has these too."""
    if not graphs:
        return dataset
    view = _View(dataset, {ASSERTED: (ASSERTED, *sorted(graphs))})
    view.without_data = dataset.without_data and with_graphs(dataset.without_data, graphs)
    return view
