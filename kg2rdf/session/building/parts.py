"""Finds the triples in a dataset that one note owns."""

from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.store.dataset import Dataset


def triples_of(dataset: Dataset, note: str) -> Iterator[ox.Triple]:
    """Those about the note, and about the edges, mentions and values that hang from it."""
    subjects, seen = [ox.NamedNode(note)], set()
    for subject in subjects:
        for triple in dataset.triples(ASSERTED, subject):
            yield triple
            part = triple.object
            if type(part) is ox.NamedNode and part.value.startswith(note + ";") and part not in seen:
                seen.add(part)
                subjects.append(part)
