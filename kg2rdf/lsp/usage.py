"""The tags, values and keys that the notes already use."""

import bisect
import itertools
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, KG, RDFS, XSD, key_of
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.lsp.document import Document
from kg2rdf.lsp.index import starting
from kg2rdf.session.building.checking import triples_of
from kg2rdf.session.snapshot import Snapshot

TAG = f"{KG}tag"
_STRING, _LABEL = ox.NamedNode(f"{XSD}string"), ox.NamedNode(f"{RDFS}label")
_LONGEST_VALUE = 80


class Used(NamedTuple):
    text: str
    is_link: bool = False
    path: str | None = None
    """Of the note that a link leads to, if that is written."""


def _triples(snapshot: Snapshot, *pattern: Any) -> Iterable[Any]:
    return snapshot.store.readable().triples(ASSERTED, *pattern)


def _as_used(snapshot: Snapshot, value: Any) -> Used | None:
    if type(value) is ox.Literal:
        return Used(value.value) if value.datatype == _STRING else None
    if path := snapshot.iris.path(value.value):
        return Used(name_of(path), True, path)
    return next((Used(label.object.value, True) for label in _triples(snapshot, value, _LABEL)), None)


def _entry(snapshot: Snapshot, value: Any) -> str | None:
    """`folded NUL text NUL IRI`, which sorts by what is typed."""
    used = _as_used(snapshot, value)
    if not (used and len(used.text) <= _LONGEST_VALUE and used.text.isprintable()):
        return None
    return f"{fold(used.text)}\0{used.text}\0{value.value * used.is_link}"


class Usage:
    """A property's values are read once, and then added to. One that has gone is dropped when it next matches."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}

    def _of(self, snapshot: Snapshot, predicate: str) -> list[str]:
        if predicate not in self._values:
            distinct = {triple.object for triple in _triples(snapshot, None, ox.NamedNode(predicate))}
            self._values[predicate] = sorted(filter(None, (_entry(snapshot, value) for value in distinct)))
        return self._values[predicate]

    def catch_up(self, snapshot: Snapshot, changed: Iterable[str] | None) -> None:
        if changed is None:
            self._values.clear()
            self._of(snapshot, TAG)
        for path in filter(snapshot.names.notes.__contains__, changed or ()):
            iri = snapshot.iris.of(path)
            # A note that comes, or gets another id, changes what the links to it are in the graph.
            to_it = (_triples(snapshot, None, *map(ox.NamedNode, (known, iri))) for known in self._values)
            firsts = filter(None, (next(iter(triples), None) for triples in to_it))
            for triple in (*triples_of(snapshot.store.readable(), iri), *firsts):
                entries = self._values.get(triple.predicate.value)
                if entries is not None and (new := _entry(snapshot, triple.object)):
                    at = bisect.bisect_left(entries, new)
                    entries[at:at] = [new] * (entries[at : at + 1] != [new])

    def values(
        self, snapshot: Snapshot, predicate: str, typed: str, source: Document, most: int
    ) -> list[Used]:
        """Those that start as typed. What the graph has of `source` may be half typed, and is then no use of it."""
        own_text = fold(source.text)
        entries, found, gone = self._of(snapshot, predicate), list[Used](), []
        for at in starting(entries, fold(typed)):
            _, text, iri = entries[at].split("\0")
            value = ox.NamedNode(iri) if iri else ox.Literal(text)
            triples = _triples(snapshot, None, ox.NamedNode(predicate), value)
            users = (snapshot.iris.owner(triple.subject.value) for triple in triples)
            if (
                (first := next(users, "")) == ""
                or not (used := _as_used(snapshot, value))
                or used.text != text
            ):
                gone.append(at)
            elif any(user != source.path for user in itertools.chain([first], users)) or (
                fold(text) != fold(typed) and fold(text) in own_text
            ):
                found.append(used)
            if len(found) == most:
                break
        for at in reversed(gone):
            del entries[at]
        return found


def values_of_note(snapshot: Snapshot, path: str, predicate: str) -> list[str]:
    triples = _triples(snapshot, ox.NamedNode(snapshot.iris.of(path)), ox.NamedNode(predicate))
    return sorted(triple.object.value for triple in triples if type(triple.object) is ox.Literal)


def keys_of_notes(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    """The commonest first."""
    counts = Counter[str]()
    for path in paths:
        triples = _triples(snapshot, ox.NamedNode(snapshot.iris.of(path)))
        counts.update({triple.predicate.value for triple in triples})
    ordered = sorted(counts, key=lambda iri: (-counts[iri], iri))
    return [key_of(iri.removeprefix(FIELD)) for iri in ordered if iri.startswith(FIELD)]
