"""Changes a graph in a store so that a failure leaves it as it was.

Triples first go to staging graphs, where a failed upload harms nothing, and then one update brings them in.
Virtuoso keeps the work of an update that fails half-way, so each update comes with another that undoes it.
"""

import contextlib
import os
from collections.abc import Callable, Set
from typing import Self

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.remote.addresses import STAGING
from kg2rdf.remote.connection import NoReply, Refused
from kg2rdf.remote.graphs import Checksum, GraphStoreClient
from kg2rdf.remote.record import PushRecord

_AMEND = (
    "DELETE { GRAPH $graph { ?s ?p ?o } } WHERE { GRAPH $out { ?s ?p ?o } } ;\n"
    "INSERT { GRAPH $graph { ?s ?p ?o } } WHERE { GRAPH $into { ?s ?p ?o } }"
)
_COPY = "COPY $source TO $graph"


class Mismatch(Refused):
    """An update was accepted, gave another graph than it should have, and was undone."""


class InDoubt(Kg2rdfError):
    """A failure after which the graph's state is not known."""


class Stage:
    def __init__(self, graphs: GraphStoreClient, graph: str, record: PushRecord):
        self._graphs, self._graph, self._record = graphs, graph, record
        self._staged = [name for name in record.leftovers() if name.startswith(STAGING)]
        self._needed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> None:
        # An update that may still be running reads the staging graphs, and one of them may be the only backup.
        if self._needed:
            return
        for name in self._staged[::-1]:
            try:
                self._graphs.delete(name)
            except NoReply:
                break
            except Refused:
                continue
            self._staged.remove(name)
        self._record.note_leftovers(self._staged)
        if self._staged and failure is None:
            progress.notice(f"The store would not delete {', '.join(self._staged)}. Drop it there.")

    def _new(self) -> str:
        self._staged.append(STAGING + os.urandom(8).hex())
        self._record.note_leftovers(self._staged)
        return self._staged[-1]

    def replace(self, lines: Set[bytes], before: Checksum) -> Checksum:
        graphs, graph, new = self._graphs, self._graph, self._new()
        wanted = graphs.fill(new, lines)
        backup = self._new() if before.triples else ""
        if backup:
            graphs.update(_COPY, source=graph, graph=backup)
        return self._commit(
            lambda: graphs.update(_COPY, source=new, graph=graph),
            lambda: graphs.update(_COPY, source=backup, graph=graph) if backup else graphs.delete(graph),
            before,
            wanted,
        )

    def amend(self, added: Set[bytes], removed: Set[bytes], before: Checksum) -> Checksum:
        graphs, graph = self._graphs, self._graph
        plus, minus = self._new(), self._new()
        wanted = before.changed(graphs.fill(plus, added), graphs.fill(minus, removed))
        return self._commit(
            lambda: graphs.update(_AMEND, graph=graph, out=minus, into=plus),
            lambda: graphs.update(_AMEND, graph=graph, out=plus, into=minus),
            before,
            wanted,
        )

    def _commit(
        self, change: Callable[[], None], undo: Callable[[], None], before: Checksum, wanted: Checksum
    ) -> Checksum:
        progress.step("Updating the graph")
        self._needed = True
        failure: Refused = Mismatch(f"After the update, {self._graphs.url} did not hold what was sent.")
        try:
            try:
                change()
            except Refused as refusal:
                failure = refusal
            now = self._graphs.checksum(self._graph)
            if now not in (wanted, before):
                undo()
                if self._graphs.checksum(self._graph) != before:
                    raise failure
        except (Refused, NoReply) as error:
            raise InDoubt(
                f"{error} It is not known whether <{self._graph}> took the change. Push again to settle it."
            ) from None
        self._needed = False
        if now != wanted:
            raise failure
        return now

    def put(self, lines: Set[bytes]) -> None:
        """For a store with no SPARQL: a trial PUT, the real one, and the earlier graph again if that fails."""
        graphs, graph = self._graphs, self._graph
        earlier, trial, ordered = graphs.fetch(graph), self._new(), sorted(lines)
        graphs.send("PUT", trial, ordered)
        graphs.require_all(len(graphs.fetch(trial) or ()), lines)
        try:
            graphs.send("PUT", graph, ordered)
        except (Refused, NoReply) as failure:
            with contextlib.suppress(Refused, NoReply):
                if set(graphs.fetch(graph) or ()) != set(earlier or ()):
                    graphs.send("PUT", graph, earlier) if earlier else graphs.delete(graph)
                raise Kg2rdfError(failure.message) from None
            raise InDoubt(f"{failure} <{graph}> could not be put back as it was. Push again.") from None
