"""Which notes have left the vault, and where each went, so that an address outlives a rename."""

import contextlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from kg2rdf.base.files import replace_file
from kg2rdf.base.grouping import sole_pairs
from kg2rdf.base.settings import Settings
from kg2rdf.session.cache.folder import cache_folder
from kg2rdf.session.cache.sealed import read_sealed, sealed
from kg2rdf.session.snapshot import Snapshot

_FILE, _HEADING = "trail", b"kg2rdf trail 1\n"
"""Unlike the rest of the cache, it outlives a release. Raise the number when a record below changes."""
_MOST_DEPARTURES = 20_000
_MOST_NEWCOMERS = 3


class Fingerprint(NamedTuple):
    """What a note takes with it when it moves."""

    id: str | None
    digest: bytes | None
    """None for an empty note, which is like every other."""
    inode: int
    modified: int


class Departure(NamedTuple):
    fingerprint: Fingerprint
    successor: str | None
    """The path that it certainly went to."""
    newcomers: tuple[str, ...]
    """The notes that came as it went, and that it may have become."""


_SURE_SIGNS: tuple[Callable[[Fingerprint], Hashable], ...] = (
    attrgetter("id"),
    attrgetter("inode", "modified", "digest"),  # a new file often gets a deleted one's inode
    attrgetter("digest"),
)


def fingerprints_of(snapshot: Snapshot) -> dict[str, Fingerprint]:
    notes, records = snapshot.names.notes, snapshot.state.records
    return {
        path: Fingerprint(notes[path].id, records[path][0] if size else None, inode, modified)
        for path, (_, modified, size, inode) in snapshot.files.stamps().items()
        if path in notes
    }


@dataclass
class Trail:
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    departures: dict[str, Departure] = field(default_factory=dict)
    """The latest last."""

    def advance(self, now: dict[str, Fingerprint]) -> bool:
        """Whether notes came or went. Only a note that came can succeed one that went, so a namesake never does."""
        before, self.fingerprints = self.fingerprints, now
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
                fingerprint, moves.get(went) if went in gone else went, tuple(moves.get(p, p) for p in maybe)
            )
            for path, (fingerprint, went, maybe) in self.departures.items()
            if path not in now
        }
        for path in sorted(gone):
            kept[path] = Departure(before[path], moves.get(path), few or by_inode.get(before[path].inode, ()))
        self.departures = dict(list(kept.items())[-_MOST_DEPARTURES:])
        return bool(gone or come)

    def leads(self, departure: Departure) -> dict[str, str]:
        """The paths that a departed note may have now, each with the reason to think so."""
        fingerprint, found = departure.fingerprint, {}
        for path, other in self.fingerprints.items():
            if fingerprint.id and other.id == fingerprint.id:
                found[path] = "It has the same id."
            elif fingerprint.digest and other.digest == fingerprint.digest:
                found[path] = "It has the same text."
        newcomers = (path for path in departure.newcomers if path in self.fingerprints)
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
