"""The feedback log, which is the user's data and is only ever appended to, and what ranking learns from it."""

import contextlib
import json
import math
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, choose, did_you_mean
from kg2rdf.base.paths import PathLike, in_vault
from kg2rdf.base.text import count
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import IndexedNote
from kg2rdf.search.sync import with_index
from kg2rdf.search.words import Query, query_words, stems, storable
from kg2rdf.session.cache.folder import locked
from kg2rdf.session.vault import Vault

LOG = ".kg/kg2rdf-feedback.jsonl"
EVENTS = ("read", "open", "cite", "edit")
_VERSION = 1
_ALIKE = 0.49


@dataclass(frozen=True)
class Feedback:
    """One line of the log."""

    time: str
    query: str
    event: str
    path: str
    id: str | None
    success: bool

    def to_json(self) -> dict[str, Any]:
        return {"version": _VERSION, **asdict(self)}


class HelpfulResult(NamedTuple):
    query: str
    path: str
    id: str | None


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
) -> Feedback:
    """Record what became of a result. `path` is from the root. One that was a `success` rises."""
    choose("event", event, EVENTS)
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
    record = Feedback(now, storable(query), event, facts.path, facts.id, bool(success))
    try:
        line = json.dumps(record.to_json(), ensure_ascii=False) + "\n"
        _append(vault.root / LOG, line.encode("utf-8", "backslashreplace"))
    except OSError as error:
        reason = error.strerror or error
        raise Kg2rdfError(f"Cannot record the feedback: {reason}. Make this file writable.", LOG) from None
    return record


def read_log(vault: Vault) -> list[HelpfulResult]:
    """The results that helped. It warns of lines that this version cannot read."""
    try:
        lines = (vault.root / LOG).read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        progress.notice(f"{LOG} cannot be read ({error.strerror}), so feedback is not used.")
        return []
    helped, unread = [], []
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = {}
        match record:
            case {"version": 1, "query": str(query), "path": str(path)}:
                if record.get("success") is True:
                    note_id = record.get("id")
                    helped.append(HelpfulResult(query, path, note_id if isinstance(note_id, str) else None))
            case _ if line.strip():
                unread.append(number)
    if unread:
        skipped = count(len(unread), "line")
        vault.session.tell(f"{LOG}:{unread[0]}: Skipped {skipped}, damaged or from a newer kg2rdf.")
    return helped


def helpfulness(catalog: Catalog, query: Query, helped: Sequence[HelpfulResult]) -> dict[int, float]:
    """From 0 to 1 for each note that helped with a like query. Each success closes half of what is left."""
    if not helped or not query.terms:
        return {}
    words = {text: query_words(text) for text in {entry.query for entry in helped}}
    terms = stems(catalog.db, [word for listed in words.values() for word in listed])
    weights: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for entry, times in Counter(helped).items():
        theirs = set().union(*(terms[word] for word in words[entry.query]))
        alike = len(theirs.intersection(query.terms)) / math.sqrt(len(query.terms) * (len(theirs) or 1))
        if alike >= _ALIKE:
            renamed = catalog.names.with_id(entry.id) if entry.id else []
            note = catalog.by_path.get(renamed[0] if renamed and entry.path not in renamed else entry.path)
            if note is not None:
                weights[catalog.current(note) or note].append((alike, times))
    return {
        note: max(found)[0] * (1 - 0.5 ** sum(times for _, times in found)) for note, found in weights.items()
    }
