"""Finds the triples in a store that one note owns."""

from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED

_GRAPH = ox.NamedNode(ASSERTED)


def quads_of(store: ox.Store, note: str) -> Iterator[ox.Quad]:
    """Those about the note, and about the edges, mentions and values that hang from it."""
    subjects, seen = [ox.NamedNode(note)], set()
    for subject in subjects:
        for quad in store.quads_for_pattern(subject, None, None, _GRAPH):
            yield quad
            part = quad.object
            if type(part) is ox.NamedNode and part.value.startswith(note + ";") and part not in seen:
                seen.add(part)
                subjects.append(part)
