"""Reads and maps a set of notes, in this process or as a worker for another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kg2rdf.core.mapping.bulk import Bulk
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import EDGE_TERMS, LINK_TERMS, map_note
from kg2rdf.core.mapping.schema import Schema
from kg2rdf.core.mapping.statements import Statement, Statements
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity, Note, parse_note
from kg2rdf.session.cache.freshness import NoteRecord, digest
from kg2rdf.session.files import Files

CHUNK = 100
T = TypeVar("T", covariant=True)
Notes = Sequence[tuple[NoteFacts, bytes]]
"""Each with the digest of its bytes."""


def ntriples(statements: Iterable[Statement]) -> str:
    return "".join([f"{s} {p} {o} .\n" for s, p, o, _ in statements])


def as_terms(scope: frozenset[str] | None) -> set[str] | None:
    return None if scope is None else {f"<{iri}>" for iri in scope}


def record_of(content: bytes, mapped: Statements) -> NoteRecord:
    return content, "\n".join(mapped.lookups), ntriples(mapped.shared)


class Request(Protocol[T]):
    """What to make of the notes. It is sent to each worker."""

    def chunks(
        self, batches: Iterable[Notes], identities: Mapping[str, Identity], base: str, /
    ) -> Iterator[T]: ...


class Chunk(NamedTuple):
    scoped: bytes
    whole: bytes
    records: dict[str, NoteRecord]


class MappingRequest(NamedTuple):
    """What to map the notes with, and which triples are wanted back."""

    others: Sequence[str]
    """The vault's files that are not notes."""
    scope: frozenset[str] | None
    """The properties and classes to return in `Chunk.scoped`. None is all of them."""
    whole: bool
    """Whether to fill `Chunk.whole` as well."""

    def chunks(
        self, batches: Iterable[Notes], identities: Mapping[str, Identity], base: str
    ) -> Iterator[Chunk]:
        iris = Iris(base, Names(identities, self.others))
        scope = as_terms(self.scope)
        wants_links = scope is None or self.whole or not scope.isdisjoint(LINK_TERMS)
        wants_edges = scope is None or self.whole or not scope.isdisjoint(EDGE_TERMS)
        bulk = Bulk(iris, None if self.whole else scope)
        for batch in batches:
            records = {}
            scoped: list[str] = []
            whole: list[str] = []
            for facts, content in batch:
                if not wants_links:
                    facts.note.forget_plain_body()
                mapped = map_note(facts, iris, wants_edges, bulk)
                records[facts.path] = record_of(content, mapped)
                scoped.append(ntriples(mapped.within(scope)))
                if self.whole:
                    whole.append(ntriples(mapped.within(None)))
            yield Chunk("".join(scoped).encode(), "".join(whole).encode(), records)


class NoteBatch:
    """Two passes, since a link cannot be resolved until every note has given its names."""

    def __init__(self, files: Files):
        self._files = files
        self._read: list[tuple[Note, bytes]] = []
        self._notes: list[tuple[NoteFacts, bytes]] = []

    def read(self, paths: Iterable[str]) -> None:
        for path in paths:
            data = self._files.load(path)
            self._read.append((parse_note(path, data, self._files.settings.limits), digest(data)))

    def identities(self, schema: Schema) -> dict[str, Identity]:
        """Of the notes that have been read. That needs no schema, so it can start before there is one."""
        self._notes, self._read = [(NoteFacts(note, schema), content) for note, content in self._read], []
        return {facts.path: facts.identity() for facts, _ in self._notes}

    def map(self, identities: Mapping[str, Identity], request: Request[T]) -> Iterator[T]:
        """`identities` are those of the whole vault."""
        return request.chunks(self._batches(), identities, self._files.settings.base)

    def _batches(self) -> Iterator[Notes]:
        while self._notes:
            yield self._notes[-CHUNK:]
            del self._notes[-CHUNK:]
