"""Reads and maps a set of notes, in this process or as a worker for another."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import LINK_TERMS, map_note
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.mapping.statements import Mapped, Statement
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity, Note, parse_note
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.files import Files

CHUNK = 100

NoteRecord = tuple[bytes, str, str]
"""Of a note: the digest of its bytes, the keys that it looked up (a line each), and its shared triples."""


def ntriples(statements: Iterable[Statement]) -> str:
    return "".join([f"{s} {p} {o} .\n" for s, p, o, _ in statements])


def as_terms(scope: frozenset[str] | None) -> set[str] | None:
    return None if scope is None else {f"<{iri}>" for iri in scope}


def record_of(content: bytes, mapped: Mapped) -> NoteRecord:
    return content, "\n".join(mapped.lookups), ntriples(mapped.shared)


@dataclass(frozen=True)
class MappingRequest:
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
    records: dict[str, NoteRecord]


class NoteBatch:
    """Two passes, since a link cannot be resolved until every note has given its names."""

    def __init__(self, files: Files):
        self._files = files
        self._notes: list[tuple[Note, bytes]] = []

    def read(self, paths: Iterable[str]) -> dict[str, Identity]:
        identities = {}
        for path in paths:
            data = self._files.load(path)
            note = parse_note(path, data, self._files.settings.limits)
            self._notes.append((note, digest(data)))
            identities[path] = note.identity()
        return identities

    def map(self, request: MappingRequest) -> Iterator[Chunk]:
        iris = Iris(request.base, Names(request.identities, request.others))
        scope = as_terms(request.scope)
        wants_links = scope is None or request.whole or not scope.isdisjoint(LINK_TERMS)
        while self._notes:
            records = {}
            scoped: list[Statement] = []
            whole: list[Statement] = []
            for note, content in self._notes[-CHUNK:]:
                if not wants_links:
                    note.forget_plain_body()
                mapped = map_note(NoteFacts(note, request.schema), iris)
                records[note.path] = record_of(content, mapped)
                scoped += mapped.within(scope)
                whole += mapped.within(None) if request.whole else ()
            del self._notes[-CHUNK:]
            yield Chunk(ntriples(scoped).encode(), ntriples(whole).encode(), records)


def serve() -> None:
    """A worker's life: paths in, identities out; a request in, chunks out. Pickled, over stdin and stdout."""
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends its workers

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    try:
        files, paths = pickle.load(sys.stdin.buffer)
        batch = NoteBatch(files)
        send(batch.read(paths))
        for chunk in batch.map(pickle.load(sys.stdin.buffer)):
            send(chunk)
        send(None)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        pass  # the parent has gone
    os._exit(0)
