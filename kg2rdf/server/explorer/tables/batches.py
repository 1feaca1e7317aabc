"""Runs one of the explorer's queries for many things, and keeps the terms of its rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.core.store.dataset import REASONED, Dataset, as_table
from kg2rdf.core.store.named import package_query

_BATCH = 500  # given many more VALUES, Oxigraph scans the graph instead


def select_each(
    dataset: Dataset, name: str, variable: str, iris: Iterable[str], graphs: Sequence[str] = REASONED
) -> Iterator[tuple[Any, ...]]:
    query, terms = package_query("server/explorer", name), list(map(ox.NamedNode, iris))
    for start in range(0, len(terms), _BATCH):
        yield from as_table(
            dataset.query(query, {variable: terms[start : start + _BATCH]}, graphs=graphs)
        ).rows
