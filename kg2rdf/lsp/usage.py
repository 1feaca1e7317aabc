"""The tags, values and keys that the notes already use."""

import bisect
from collections import Counter
from collections.abc import Iterable

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, KG, XSD, key_of
from kg2rdf.base.text import fold
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.lsp.index import starting
from kg2rdf.session.building.checking import triples_of
from kg2rdf.session.snapshot import Snapshot

TAG = f"{KG}tag"
_STRING = ox.NamedNode(f"{XSD}string")
_LONGEST_VALUE = 80


def _entry(triple: ox.Triple) -> str | None:
    value = triple.object
    if type(value) is ox.Literal and value.datatype == _STRING and len(text := value.value) <= _LONGEST_VALUE:
        return f"{fold(text)}\0{text}" if text.isprintable() else None
    return None


class Usage:
    """A property's values are read once, and then added to. One that has gone is dropped when it next matches."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}

    def _of(self, dataset: Dataset, predicate: str) -> list[str]:
        if predicate not in self._values:
            distinct = {t.object: t for t in dataset.triples(ASSERTED, None, ox.NamedNode(predicate))}
            self._values[predicate] = sorted(filter(None, map(_entry, distinct.values())))
        return self._values[predicate]

    def catch_up(self, snapshot: Snapshot, changed: Iterable[str] | None) -> None:
        dataset = snapshot.store.readable()
        if changed is None:
            self._values.clear()
            self._of(dataset, TAG)
        for path in filter(snapshot.names.notes.__contains__, changed or ()):
            for triple in triples_of(dataset, snapshot.iris.of(path)):
                if (entries := self._values.get(triple.predicate.value)) is not None and (
                    new := _entry(triple)
                ):
                    at = bisect.bisect_left(entries, new)
                    entries[at:at] = [new] * (entries[at : at + 1] != [new])

    def values(self, snapshot: Snapshot, predicate: str, typed: str, source: str, most: int) -> list[str]:
        """Those that start as typed. The note at `source` holds what is typed, which is no use of it."""
        dataset, found, gone = snapshot.store.readable(), list[str](), []
        entries = self._of(dataset, predicate)
        for at in starting(entries, fold(typed)):
            text = entries[at].partition("\0")[2]
            triples = dataset.triples(ASSERTED, None, ox.NamedNode(predicate), ox.Literal(text))
            users = (snapshot.iris.owner(triple.subject.value) for triple in triples)  # type: ignore[union-attr]
            if (first := next(users, "")) == "":
                gone.append(at)
            elif first != source or not fold(typed).startswith(fold(text)) or any(u != source for u in users):
                found.append(text)
            if len(found) == most:
                break
        for at in reversed(gone):
            del entries[at]
        return found


def keys_of_notes(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    """The commonest first."""
    dataset, counts = snapshot.store.readable(), Counter[str]()
    for path in paths:
        triples = dataset.triples(ASSERTED, ox.NamedNode(snapshot.iris.of(path)))
        counts.update({triple.predicate.value for triple in triples})
    ordered = sorted(counts, key=lambda iri: (-counts[iri], iri))
    return [key_of(iri.removeprefix(FIELD)) for iri in ordered if iri.startswith(FIELD)]
