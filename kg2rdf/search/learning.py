"""The feedback log, which is the user's data and is only ever appended to, and what ranking learns from it."""

import contextlib
import functools
import json
import math
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kg2rdf.base.errors import Kg2rdfError, choose, did_you_mean
from kg2rdf.base.paths import PathLike, in_vault
from kg2rdf.base.text import count
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import IndexedNote
from kg2rdf.search.querying import Query, counted_words, word_keys
from kg2rdf.search.sync import with_index
from kg2rdf.search.words import storable
from kg2rdf.session.cache.folder import locked
from kg2rdf.session.vault import Vault

LOG = ".kg/kg2rdf-feedback.jsonl"
EVENTS = ("read", "open", "cite", "edit", "test_pass", "test_fail", "requery")
_SETBACKS = ("test_fail", "requery")
_VERSION = 1
_ALIKE = 0.49
_FALL = 0.5
"""What setbacks can take away, against what successes can add."""


@dataclass(frozen=True)
class Feedback:
    """One line of the log."""

    time: str
    query: str
    event: str
    path: str
    id: str | None
    success: bool
    failure: bool = False
    command: str | None = None
    metadata: Mapping[str, Any] | None = None

    def to_json(self) -> dict[str, Any]:
        unused = [key for key in ("failure", "command", "metadata") if not getattr(self, key)]
        return {"version": _VERSION} | {
            key: value for key, value in asdict(self).items() if key not in unused
        }


class Outcome(NamedTuple):
    query: str
    path: str
    id: str | None
    effect: int


def effect_of(record: Mapping[str, Any]) -> int:
    """1 if this line of the log makes its note rise, -1 if it makes it fall, and else 0."""
    if record.get("event") in _SETBACKS:
        return -1
    passed = record.get("event") == "test_pass" and record.get("failure") is not True
    return int(passed or record.get("success") is True)


def _append(log: Path, line: bytes) -> None:
    log.parent.mkdir(exist_ok=True)
    # One write in append mode cannot be interleaved with another, except on Windows.
    turn = locked(log.with_suffix(".lock")) if sys.platform == "win32" else contextlib.nullcontext()
    with turn, open(log, "a+b", buffering=0) as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a writer died in mid-line
                line = b"\n" + line
        if file.write(line) != len(line):
            raise OSError(0, "the disk is full")
        os.fsync(file.fileno())


def feedback(
    vault: Vault,
    query: str,
    path: PathLike,
    *,
    event: str = "read",
    success: bool = False,
    db: PathLike | None = None,
    failure: bool = False,
    command: str | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Feedback:
    """Record what became of a result. `path` is from the root.

    It rises after a `success` or a `test_pass`, and falls after a `test_fail` or a `requery`.
    `command` and `metadata` are only kept.
    """
    choose("event", event, EVENTS)
    if success and failure:
        raise Kg2rdfError("A result cannot be both a success and a failure. Give one of the two.")
    if not query.strip():
        raise Kg2rdfError("The query is empty. Give the words that were searched for.")
    wanted = in_vault(vault.root, path)

    def find(catalog: Catalog) -> IndexedNote:
        for spelling in (wanted, wanted.replace("\\", "/")):
            if spelling in catalog.by_path:
                return catalog.notes[catalog.by_path[spelling]]
        if vault.session.settings().obsidian.is_excluded(wanted):
            raise Kg2rdfError('This is among Obsidian\'s "Excluded files", so search leaves it out.', path)
        hint = did_you_mean(wanted, catalog.by_path) or " Give a path as `kg2rdf search` prints it."
        raise Kg2rdfError(f"This path is not in the search index.{hint}", path)

    facts = with_index(vault, db, find)
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    record = Feedback(
        now, storable(query), event, facts.path, facts.id, bool(success), bool(failure), command, metadata
    )
    try:
        line = json.dumps(record.to_json(), ensure_ascii=False, allow_nan=False) + "\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise Kg2rdfError(f"The metadata cannot be written as JSON: {error}.") from None
    try:
        _append(vault.root / LOG, line.encode("utf-8", "backslashreplace"))
    except OSError as error:
        reason = error.strerror or error
        raise Kg2rdfError(f"Cannot record the feedback: {reason}. Make this file writable.", LOG) from None
    return record


def read_log(vault: Vault, warn: Callable[[str], None] | None = None) -> list[Outcome]:
    """What moves a note. It warns of lines that this version cannot read."""
    tell = warn or vault.session.tell
    try:
        lines = (vault.root / LOG).read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        tell(f"{LOG} cannot be read ({error.strerror}), so feedback is not used.")
        return []
    outcomes, unread = [], []
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = {}
        match record:
            case {"version": 1, "query": str(query), "path": str(path)}:
                if effect := effect_of(record):
                    note_id = record.get("id") if isinstance(record.get("id"), str) else None
                    outcomes.append(Outcome(query, path, note_id, effect))
            case _ if line.strip():
                unread.append(number)
    if unread:
        skipped = count(len(unread), "line")
        tell(f"{LOG}:{unread[0]}: Skipped {skipped}, damaged or from a newer kg2rdf.")
    return outcomes


def helpfulness(catalog: Catalog, query: Query, outcomes: Sequence[Outcome]) -> dict[int, float]:
    """Up to 1 for each note that helped with a like query, less for setbacks. Each closes half of what is left."""
    if not outcomes or not query.terms:
        return {}
    keys = functools.cache(lambda word: word_keys(catalog.languages, word))

    @functools.cache
    def likeness(text: str) -> float:
        theirs: list[frozenset[tuple[str, str]]] = []
        for word in counted_words(catalog.languages, text):
            theirs += [keys(word)] if all(map(keys(word).isdisjoint, theirs)) else []
        shared = sum(not all(map(keys(term.word).isdisjoint, theirs)) for term in query.terms)
        return min(shared, len(theirs)) / math.sqrt(len(query.terms) * (len(theirs) or 1))

    weights: dict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)
    for entry, times in Counter(outcomes).items():
        if (alike := likeness(entry.query)) >= _ALIKE:
            renamed = catalog.names.with_id(entry.id) if entry.id else []
            note = catalog.by_path.get(renamed[0] if renamed and entry.path not in renamed else entry.path)
            if note is not None:  # a successor inherits the credit, and none of the blame
                heir = catalog.current(note) if entry.effect > 0 else None
                weights[heir or note, entry.effect].append((alike, times))
    earned: dict[int, float] = defaultdict(float)
    for (note, effect), found in weights.items():
        earned[note] += (1 if effect > 0 else -_FALL) * max(found)[0] * (1 - 0.5 ** sum(n for _, n in found))
    return earned
