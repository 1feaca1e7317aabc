"""The graphs of a store: written over the Graph Store Protocol, measured and moved with SPARQL."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any

import httpx
import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.tokens import substitute
from kg2rdf.remote.addresses import EXPECTED, Services, shown
from kg2rdf.remote.connection import Connection, Refused
from kg2rdf.remote.endpoint import Endpoint
from kg2rdf.remote.replies import ACCEPT_TRIPLES, read_answer

REQUEST_BYTES = 4_000_000
_TYPED = re.compile(rb'(\S+ \S+) ".*"\^\^<[^<>]*> \.')


@dataclass(frozen=True)
class Checksum:
    triples: int = 0
    total: int = 0

    def changed(self, added: "Checksum", removed: "Checksum") -> "Checksum":
        return Checksum(
            self.triples + added.triples - removed.triples, self.total + added.total - removed.total
        )


def has_blank_node(line: bytes) -> bool:
    return b"_:" in line and (line.startswith(b"_:") or line.split(b" ", 2)[2].startswith(b"_:"))


def is_all_of(number: int, lines: Set[bytes]) -> bool:
    """Whether a store that holds `number` triples has all these. To some stores, 1, 1.0 and true are one value."""
    if number >= len(lines):
        return number == len(lines)
    return number >= len({typed[1] if (typed := _TYPED.fullmatch(line)) else line for line in lines})


def _batches(lines: Set[bytes]) -> Iterator[list[bytes]]:
    """The first has all blank nodes, since a label means nothing outside its request."""
    batch = sorted(filter(has_blank_node, lines))
    size = 0
    for line in sorted(lines - set(batch)):
        if size >= REQUEST_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += len(line)
    yield batch


class GraphStoreClient:
    def __init__(self, connection: Connection, services: Services):
        self.url = shown(services.store)
        self.endpoint = Endpoint(connection, services.query)
        self._connection, self._services = connection, services

    def checksum(self, graph: str) -> Checksum:
        match self.endpoint.select("checksum", graphs=[graph]):
            case [] | [(0, _)]:
                return Checksum()
            case [(int(triples), int(total))]:
                return Checksum(triples, total)
        raise Refused(f"{self.endpoint.url} cannot work out a graph's checksum, which takes SPARQL 1.1.")

    def _request(self, method: str, graph: str, **options: Any) -> httpx.Response:
        return self._connection.send(method, self._services.store, params={"graph": graph}, **options)

    def send(self, method: str, graph: str, lines: list[bytes]) -> None:
        body = b"".join(line + b"\n" for line in lines)
        try:
            self._request(method, graph, body=body, headers={"Content-Type": "application/n-triples"})
        except Refused as refusal:
            if refusal.status in (404, 405):
                raise Refused(f"{refusal} {EXPECTED}") from None
            raise

    def fill(self, graph: str, lines: Set[bytes]) -> Checksum:
        """Make a new graph of these triples, and see that they all arrived."""
        if not lines:
            return Checksum()
        sent = 0
        for batch in _batches(lines):
            progress.step("Sending triples", sent, len(lines))
            self.send("POST" if sent else "PUT", graph, batch)
            sent += len(batch)
        checksum = self.checksum(graph)
        self.require_all(checksum.triples, lines)
        return checksum

    def require_all(self, number: int, lines: Set[bytes]) -> None:
        if not is_all_of(number, lines):
            advice = "The store's log may say why." if number else EXPECTED
            raise Refused(f"{self.url} holds {number:,} of the {len(lines):,} triples sent to it. {advice}")

    def fetch(self, graph: str) -> list[bytes] | None:
        """The lines of a graph's N-Triples, or None if there is no such graph."""
        try:
            reply = self._request("GET", graph, headers={"Accept": ACCEPT_TRIPLES})
        except Refused as refusal:
            if refusal.status == 404:
                return None
            raise
        triples = read_answer(reply, "CONSTRUCT")
        if not isinstance(triples, list):
            raise Refused(f"The reply from {self.url} is not a graph. {EXPECTED}")
        return [f"{triple} .".encode() for triple in triples]

    def delete(self, graph: str) -> None:
        try:
            self._request("DELETE", graph)
        except Refused as refusal:
            if refusal.status != 404:
                raise

    def update(self, operations: str, **graphs: str) -> None:
        """One request. COPY and ADD take no variables, so each `$name` becomes that graph's IRI."""
        iris = {f"?{name}": as_sparql(ox.NamedNode(iri)) for name, iri in graphs.items()}
        self._connection.send("POST", self._services.update, form={"update": substitute(operations, iris)})
