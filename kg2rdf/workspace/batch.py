"""Reads and maps a set of notes, in this process or as a worker for another."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg2rdf.base.settings import Limits
from kg2rdf.mapping.iris import Iris
from kg2rdf.mapping.notes import LINK_TERMS, Schema, map_note
from kg2rdf.mapping.statements import Mapped, Statement
from kg2rdf.vault.names import Names
from kg2rdf.vault.note import Identity, Note, load, parse_note
from kg2rdf.workspace.freshness import digest

CHUNK = 100

Record = tuple[bytes, str, str]
"""Of a note: the digest of its bytes, the keys that it looked up (a line each), and its shared triples."""


def ntriples(statements: Iterable[Statement]) -> str:
    return "".join([f"{s} {p} {o} .\n" for s, p, o, _ in statements])


def as_terms(scope: frozenset[str] | None) -> set[str] | None:
    return None if scope is None else {f"<{iri}>" for iri in scope}


def record_of(content: bytes, mapped: Mapped) -> Record:
    return content, "\n".join(mapped.lookups), ntriples(mapped.shared)


@dataclass(frozen=True)
class Order:
    """What to map the notes with, and which triples are wanted back."""

    base: str
    identities: Mapping[str, Identity]
    others: Sequence[str]
    schema: Schema
    scope: frozenset[str] | None
    """The properties and classes to return in `Chunk.scoped`. None is all of them."""
    whole: bool
    """Whether to fill `Chunk.whole` as well."""


@dataclass(frozen=True)
class Chunk:
    scoped: bytes
    whole: bytes
    records: dict[str, Record]


class Batch:
    """Two passes, since a link cannot be resolved until every note has given its names."""

    def __init__(self, root: Path, limits: Limits):
        self.root = root
        self.limits = limits
        self._notes: list[tuple[Note, bytes]] = []

    def read(self, paths: Iterable[str]) -> dict[str, Identity]:
        identities = {}
        for path in paths:
            data = load(self.root, path, self.limits)
            note = parse_note(path, data, self.limits)
            self._notes.append((note, digest(data)))
            identities[path] = note.identity()
        return identities

    def map(self, order: Order) -> Iterator[Chunk]:
        iris = Iris(order.base, Names(order.identities, order.others))
        scope = as_terms(order.scope)
        wants_links = scope is None or order.whole or not scope.isdisjoint(LINK_TERMS)
        while self._notes:
            records = {}
            scoped: list[Statement] = []
            whole: list[Statement] = []
            for note, content in self._notes[-CHUNK:]:
                if not wants_links:
                    note.forget_plain_body()
                mapped = map_note(note, iris, order.schema)
                records[note.path] = record_of(content, mapped)
                scoped += mapped.within(scope)
                whole += mapped.within(None) if order.whole else ()
            del self._notes[-CHUNK:]
            yield Chunk(ntriples(scoped).encode(), ntriples(whole).encode(), records)


def serve() -> None:
    """A worker's life: paths in, identities out; an order in, chunks out. Pickled, over stdin and stdout."""
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends its workers

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    try:
        root, limits, paths = pickle.load(sys.stdin.buffer)
        batch = Batch(root, limits)
        send(batch.read(paths))
        for chunk in batch.map(pickle.load(sys.stdin.buffer)):
            send(chunk)
        send(None)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        pass  # the parent has gone
    os._exit(0)
