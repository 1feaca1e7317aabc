"""Ways into a state's tables, made when needed and never saved. A session that follows edits keeps them."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from kg2rdf.base.grouping import grouped
from kg2rdf.base.settings import Settings
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.notes.names import Names
from kg2rdf.core.shacl.checks import Result
from kg2rdf.session.cache.census import Census
from kg2rdf.session.cache.freshness import NoteRecord
from kg2rdf.session.cache.state import CacheState


def lookups_of(record: NoteRecord) -> set[str]:
    return set(record[1].split("\n"))


def subjects_of(record: NoteRecord) -> set[str]:
    """Of a note's shared triples."""
    return {line.partition(" ")[0] for line in record[2].split("\n") if line}


class RecordIndex:
    """The notes by the keys that their records have."""

    def __init__(self, records: Mapping[str, NoteRecord], keys_of: Callable[[NoteRecord], set[str]]):
        self._records, self._keys_of = records, keys_of

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path, record in self._records.items():
            for key in self._keys_of(record):
                paths.setdefault(key, []).append(path)
        return paths

    def having(self, keys: Iterable[str]) -> set[str]:
        return {path for key in keys for path in self.paths.get(key, ())}

    def replace(self, path: str, record: NoteRecord | None) -> None:
        """To be called while the old record is still in place."""
        if "paths" in self.__dict__:
            old, new = (self._keys_of(one) if one else set() for one in (self._records.get(path), record))
            for key in old - new:
                self.paths[key].remove(path)
            for key in new - old:
                self.paths.setdefault(key, []).append(path)


class Indexes:
    def __init__(self, state: CacheState, settings: Settings):
        self.state = state
        self.iris = Iris(settings.base, Names(dict(state.identities), state.others))
        """Over a copy of the identities, so that names which outlive their job stay as they were."""
        self.looking_up = RecordIndex(state.records, lookups_of)
        self.describing = RecordIndex(state.records, subjects_of)
        self._census: Census | None = None
        self._settings = settings
        self._results: set[Result] = set()
        self._by_note: dict[str, set[Result]] = {}
        self._grouped_at = 0

    def census(self, within: Callable[[str], bool], asked: object) -> Census:
        """`asked` is what `within` was made from."""
        if not self._census or self._census.asked != asked:
            self._census = Census(self.iris.names, self._settings, within, asked)
        self._census.catch_up()
        return self._census

    def by_note(self, results: set[Result]) -> Mapping[str, set[Result]]:
        """Those of notes that are checked. Only what differs from the last call is filed."""
        if self._grouped_at != self.iris.reassigned:
            self._results, self._by_note, self._grouped_at = set(), {}, self.iris.reassigned
        differing = results ^ self._results
        for path, found in grouped((self.iris.owner(r.focus[1:-1]) or ".", r) for r in differing).items():
            if (now := self._by_note.pop(path, set()) ^ set(found)) and not self._settings.is_unchecked(path):
                self._by_note[path] = now
        self._results = results
        return self._by_note

    def put_record(self, path: str, record: NoteRecord | None) -> None:
        self.looking_up.replace(path, record)
        self.describing.replace(path, record)
        if record:
            self.state.records[path] = record
        else:
            del self.state.records[path]
