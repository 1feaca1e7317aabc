"""A vault's dataset seen together with outside data, so that a reader of the one can read both."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, DATA, INFERRED
from kg2rdf.core.store.dataset import REASONED, Answer, Dataset
from kg2rdf.core.store.sparql import Term

INFERRED_WITH_DATA = f"{INFERRED}-with-data"
_STANDS_FOR = {ASSERTED: (ASSERTED, DATA), INFERRED: (INFERRED_WITH_DATA,)}


def _actual(graphs: Sequence[str]) -> list[str]:
    return [name for graph in graphs for name in _STANDS_FOR.get(graph, (graph,))]


class JoinedDataset(Dataset):
    """To a caller, the asserted graph here has the data too, and the inferred graph what follows from both.

    A query's own GRAPH and FROM still mean the graphs as they are stored. Oxigraph repeats a triple that is in
    two graphs of a union, so the data graph must have none that the asserted graph or the vocabulary has.
    """

    def __init__(self, vault: Dataset):
        self.without_data: Dataset = vault
        self.prefixes, self.is_reference = vault.prefixes, vault.is_reference

    def named_graphs(self, graphs: Sequence[str] = REASONED) -> Sequence[str]:
        return list(dict.fromkeys([*self.without_data.named_graphs(graphs), *_actual(graphs)]))

    def add(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self.without_data.add(triples, _actual([graph])[-1])

    def remove(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self.without_data.remove(triples, _actual([graph])[-1])

    def clear(self, graph: str) -> None:
        self.without_data.clear(_actual([graph])[-1])

    def triples(
        self, graph: str, subject: Any = None, predicate: Any = None, value: Any = None
    ) -> Iterator[ox.Triple]:
        for name in _actual([graph]):
            yield from self.without_data.triples(name, subject, predicate, value)

    def oxigraph(self) -> ox.Store:
        return self.without_data.oxigraph()

    def stored_as(self, graph: str) -> Sequence[str]:
        return _actual([graph])

    def add_many(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self.without_data.add_many(triples, _actual([graph])[-1])

    def bulk_load(self, ntriples: bytes, graph: str) -> None:
        self.without_data.bulk_load(ntriples, _actual([graph])[-1])

    def _narrowed(self, default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> Dataset:
        return self.without_data._narrowed(default, named, known)

    def _answer(self, text: str, graphs: Sequence[str], named: Sequence[str], allow_service: bool) -> Answer:
        return self.without_data._answer(text, _actual(graphs), named, allow_service)

    def construct(self, text: str, graphs: Sequence[str]) -> bytes:
        return self.without_data.construct(text, _actual(graphs))

    def solutions(
        self, text: str, graphs: Sequence[str], this: Term | None = None
    ) -> Iterable[Mapping[str, Any]]:
        return self.without_data.solutions(text, _actual(graphs), this)
