"""Which notes have left the vault, and where each went, so that an address outlives a rename."""

import contextlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from kg2rdf.base.files import replace_file
from kg2rdf.base.grouping import sole_pairs
from kg2rdf.base.settings import Settings
from kg2rdf.session.cache.folder import cache_folder
from kg2rdf.session.cache.sealed import read_sealed, sealed
from kg2rdf.session.snapshot import Snapshot

_FILE, _HEADING = "trail", b"kg2rdf trail 1\n"
_MOST_DEPARTURES = 20_000
_MOST_NEWCOMERS = 3


class Mark(NamedTuple):
    """What a note takes with it when it moves."""

    id: str | None
    digest: bytes | None
    """None for an empty note, which is like every other."""
    inode: int
    modified: int


class Departure(NamedTuple):
    mark: Mark
    successor: str | None
    """The path that it certainly went to."""
    newcomers: tuple[str, ...]
    """The notes that came as it went, and that it may have become."""


_SURE_SIGNS: tuple[Callable[[Mark], Hashable], ...] = (
    lambda mark: mark.id,
    lambda mark: (mark.inode, mark.modified, mark.digest),  # a new file often gets a deleted one's inode
    lambda mark: mark.digest,
)


def marks_of(snapshot: Snapshot) -> dict[str, Mark]:
    notes, records = snapshot.names.notes, snapshot.state.records
    return {
        path: Mark(notes[path].id, records[path][0] if size else None, inode, modified)
        for path, (_, modified, size, inode) in snapshot.files.stamps().items()
        if path in notes
    }


@dataclass
class Trail:
    marks: dict[str, Mark] = field(default_factory=dict)
    departures: dict[str, Departure] = field(default_factory=dict)
    """The latest last."""

    def advance(self, now: dict[str, Mark]) -> bool:
        """Whether notes came or went. Only a note that came can succeed one that went, so a namesake never does."""
        before, self.marks = self.marks, now
        gone, come = before.keys() - now.keys(), now.keys() - before.keys()
        moves: dict[str, str] = {}
        for sign in _SURE_SIGNS:
            left, unclaimed = gone - moves.keys(), come - set(moves.values())
            moves |= sole_pairs(((sign(before[p]), p) for p in left), ((sign(now[p]), p) for p in unclaimed))
        unclaimed = come - set(moves.values())
        few = tuple(sorted(unclaimed)) if len(unclaimed) <= _MOST_NEWCOMERS else ()
        by_inode = {now[path].inode: (path,) for path in unclaimed}
        # An earlier departure leads straight to where its note is now, and nowhere once that is deleted.
        kept = {
            path: Departure(
                mark, moves.get(went) if went in gone else went, tuple(moves.get(p, p) for p in maybe)
            )
            for path, (mark, went, maybe) in self.departures.items()
            if path not in now
        }
        for path in sorted(gone):
            kept[path] = Departure(before[path], moves.get(path), few or by_inode.get(before[path].inode, ()))
        self.departures = dict(list(kept.items())[-_MOST_DEPARTURES:])
        return bool(gone or come)

    def leads(self, departure: Departure) -> dict[str, str]:
        """The paths that a departed note may have now, each with the reason to think so."""
        mark, found = departure.mark, {}
        for path, other in self.marks.items():
            if mark.id and other.id == mark.id:
                found[path] = "It has the same id."
            elif mark.digest and other.digest == mark.digest:
                found[path] = "It has the same text."
        newcomers = (path for path in departure.newcomers if path in self.marks)
        return dict.fromkeys(newcomers, "It appeared at the same time.") | found


def load_trail(settings: Settings) -> Trail:
    """With no cache to keep it in, a trail lasts as long as the server."""
    with contextlib.suppress(OSError):
        if (folder := cache_folder(settings)) and isinstance(
            kept := read_sealed(folder / _FILE, _HEADING), Trail
        ):
            return kept
    return Trail()


def save_trail(trail: Trail, settings: Settings) -> None:
    with contextlib.suppress(OSError):
        if folder := cache_folder(settings):
            replace_file(folder / _FILE, sealed(_HEADING, trail), durable=False)
