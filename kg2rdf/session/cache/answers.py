"""The last few answers that were slow to work out, each under a digest of all that it was worked out from."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kg2rdf.base import progress
from kg2rdf.base.files import replace_file
from kg2rdf.base.paths import can_refer
from kg2rdf.base.terms import CONTENTS
from kg2rdf.session.cache.freshness import digest, fingerprint
from kg2rdf.session.cache.sealed import read_sealed, sealed
from kg2rdf.session.cache.stores import CacheStore
from kg2rdf.session.snapshot import Snapshot

T = TypeVar("T")

MOST_ANSWERS = 16
MOST_BYTES = 64_000_000
"""Of all the answers together."""


def _key(snapshot: Snapshot, question: object) -> bytes:
    state, files = snapshot.state, snapshot.files
    paths = sorted(state.records)
    notes = digest(b"".join([state.records[path][0] for path in paths]))
    referring = [digest(files.load(path)) for path in state.others if can_refer(path)]
    return digest(ascii((state.fingerprint, files.settings, paths, notes, state.others, referring, question)))


def _save(path: Path, key: bytes, answer: object) -> None:
    """The oldest make room. What a killed run left in the folder goes in its turn."""
    if (room := MOST_BYTES - len(data := sealed(key, answer))) < 0:
        return
    with contextlib.suppress(OSError):  # a full disk only makes the next run slower
        path.parent.mkdir(exist_ok=True)
        newest_first = sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True)
        for place, older in enumerate(newest_first, 2):
            if (room := room - older.stat().st_size) < 0 or place > MOST_ANSWERS:
                older.unlink()
        replace_file(path, data, durable=False)


def _run_listening(snapshot: Snapshot, work: Callable[[], T]) -> tuple[T, bool]:
    """The result of `work`, and whether it gave a notice, even one that the session had passed on before."""
    told, tell, given = list[str](), snapshot.tell, progress.notices_given

    def listen(notice: str) -> None:
        told.append(notice)
        tell(notice)

    snapshot.tell = listen
    try:
        return work(), bool(told) or given != progress.notices_given
    finally:
        snapshot.tell = tell


def _stood_still(snapshot: Snapshot) -> bool:
    """False after an edit during the run to the ontology or its like, or to a note, which then loses its digest."""
    state = snapshot.state
    has_digests = all(record[0] for record in state.records.values())
    return has_digests and fingerprint(snapshot.settings) == state.fingerprint


def remembered(
    snapshot: Snapshot, question: object, work: Callable[[], T], is_repeatable: Callable[[], bool]
) -> T:
    """The result of `work`, which is made of plain values and the product's own records.

    `work` may read the vault's graph, notes, file names and settings, but no outside data. The `ascii` of
    `question` stands for all else that it goes by, its own code included. A result is not kept if it came with
    a notice, which would be lost, or if it needed the notes' contents, which have their times.
    """
    if not isinstance(snapshot.store, CacheStore):
        return work()
    key = _key(snapshot, question)
    if (kept := read_sealed(path := snapshot.store.folder / "answers" / key.hex(), key)) is not None:
        return kept  # type: ignore[no-any-return]
    answer, gave_notice = _run_listening(snapshot, work)
    if gave_notice or CONTENTS in snapshot.contents:
        return answer
    if _stood_still(snapshot) and _key(snapshot, question) == key and is_repeatable():
        _save(path, key, answer)
    return answer
