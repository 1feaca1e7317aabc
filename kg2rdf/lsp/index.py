"""Finds notes and attachments by the start of a name or of its words, without looking at the others."""

import bisect
import heapq
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, KG
from kg2rdf.base.text import fold, without_accents
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity, name_of
from kg2rdf.session.snapshot import Snapshot

# Thai, kana and Han have no spaces, so any of their characters may start a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_words = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+").findall
_MOST_TRIED = 2000
_TYPE = ox.NamedNode(f"{KG}type")
_ANY = ""
_SET_UP = (".toml", ".yaml", ".yml", ".json", ".jsonld", ".ttl", ".rq")
"""The endings of the files that set a vault up, to which hardly anyone links."""


def search_key(text: str) -> str:
    """With no case and no accents."""
    if (text := fold(text)).isascii():
        return text
    return unicodedata.normalize("NFC", without_accents(text))


def starting(ordered: list[str], start: str) -> range:
    """The places of the items that begin so."""
    return range(bisect.bisect_left(ordered, start), bisect.bisect_left(ordered, start + "\U0010ffff"))


class _Filed(NamedTuple):
    labels: tuple[str, ...]
    """As `search_key` gives them."""
    types: tuple[str, ...] = ()


class _Entries:
    """Sorted lists of `key NUL path`, for each type: one of whole labels and paths, and one of words."""

    def __init__(self, filed: dict[str, _Filed]):
        self.filed = filed
        self._lists: dict[tuple[str, bool], list[str]] = {}
        for path, one in filed.items():
            for entries, own in self._places(path, one):
                entries += own
        for entries in self._lists.values():
            entries.sort()

    def _places(self, path: str, one: _Filed) -> Iterator[tuple[list[str], list[str]]]:
        words = {word for label in one.labels for word in _words(label)}
        for by_word, keys in ((False, set(one.labels)), (True, words | {"/" + search_key(path)})):
            own = [f"{key}\0{path}" for key in keys]
            yield from ((self._lists.setdefault((kind, by_word), []), own) for kind in (_ANY, *one.types))

    def file(self, path: str, now: _Filed | None) -> None:
        if (before := self.filed.get(path)) == now:
            return
        for entries, own in self._places(path, self.filed.pop(path)) if before else ():
            for entry in own:
                del entries[bisect.bisect_left(entries, entry)]
        if now:
            self.filed[path] = now
            for entries, own in self._places(path, now):
                for entry in own:
                    bisect.insort(entries, entry)

    def _under(self, start: str, kinds: Iterable[str], by_word: bool) -> Iterator[str]:
        lists = (self._lists.get((kind, by_word), []) for kind in kinds)
        merged = heapq.merge(*(map(entries.__getitem__, starting(entries, start)) for entries in lists))
        return (entry.rpartition("\0")[2] for entry in itertools.islice(merged, _MOST_TRIED))

    def matching(self, typed: str, kinds: Collection[str] = (_ANY,)) -> Iterator[str]:
        """A path may come more than once."""
        typed = search_key(typed.lstrip())
        yield from self._under(typed, kinds, False)
        if "/" in typed:
            yield from self._under("/" + typed.lstrip("/"), kinds, True)
        if words := _words(typed):
            every = self._lists.get((_ANY, True), [])
            for path in self._under(min(words, key=lambda word: len(starting(every, word))), kinds, True):
                labels = " ".join(self.filed[path].labels)
                if all(word in labels for word in words):
                    yield path


def _filed(path: str, note: Identity, written_types: Iterable[str]) -> _Filed:
    labels = (name_of(path), note.title, *note.aliases, note.id, *(value for _, value in note.values))
    kinds = dict.fromkeys(filter(None, (*note.types, *written_types)))
    return _Filed(tuple(search_key(label) for label in labels if label), tuple(kinds))


def _first(paths: Iterable[str], most: int) -> list[str]:
    found: dict[str, None] = {}
    for path in paths:
        if len(found) == most:
            break
        found[path] = None
    return list(found)


class NameIndex:
    def __init__(self) -> None:
        self._names = Names({})
        self._revisions = 0
        self._others: list[str] = []
        self._notes = _Entries({})

    def catch_up(self, snapshot: Snapshot, changed: set[str] | None, on_disk: bool) -> set[str] | None:
        """Gives the notes that may differ, or None for all. `changed` is needed as `kg.type` is in no Identity."""
        names, iris, dataset = snapshot.names, snapshot.iris, snapshot.store.readable()
        if changed is None or names is not self._names:
            changed = None
            typed = dataset.triples(ASSERTED, None, _TYPE)
            written = {iris.path(triple.subject.value): [triple.object.value] for triple in typed}  # type: ignore[union-attr]
            self._notes = _Entries(
                {p: _filed(p, note, written.get(p, ())) for p, note in names.notes.items()}
            )
        else:
            changed = changed.union(names.revised[self._revisions :])
        for path in changed or ():
            note = names.notes.get(path)
            own = dataset.triples(ASSERTED, ox.NamedNode(iris.of(path)), _TYPE) if note else ()
            self._notes.file(path, note and _filed(path, note, [triple.object.value for triple in own]))  # type: ignore[union-attr]
        if (changed is None or on_disk) and self._others != (others := list(names.others)):
            self._others = others
            vars(self).pop("_files", None)
        self._names, self._revisions = names, len(names.revised)
        return changed

    @cached_property
    def _files(self) -> _Entries:
        named = ((path, path.rpartition("/")[2]) for path in self._others if not path.endswith(_SET_UP))
        return _Entries(
            {path: _Filed((search_key(name),)) for path, name in named if not name.startswith(".")}
        )

    def types(self, path: str) -> tuple[str, ...]:
        return self._notes.filed[path].types if path in self._notes.filed else ()

    def notes(self, typed: str, most: int, types: Collection[str] = (), only: bool = False) -> list[str]:
        """Those of `types` first, or `only` those. Then a name that starts so comes before one that has the words."""
        others = () if only else self._notes.matching(typed)
        return _first(itertools.chain(self._notes.matching(typed, types), others), most)

    def attachments(self, typed: str, most: int) -> list[str]:
        return _first(self._files.matching(typed), most)
