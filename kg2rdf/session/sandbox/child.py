"""What runs in a sandbox's processes: one keeps the graph current, and its forks run the jobs."""

import contextlib
import dataclasses
import gc
import hashlib
import mmap
import os
import queue
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection
from typing import Any, NoReturn

from kg2rdf.base import progress
from kg2rdf.base.errors import ClosureTooLarge, Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.core.contents.terms import EVERY_GRAPH
from kg2rdf.session.building.checking import refresh_results
from kg2rdf.session.cache.freshness import digest
from kg2rdf.session.files import query_and_shape_digests
from kg2rdf.session.processes import Channel
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault, vault_over

_GRAPHS = sorted(EVERY_GRAPH)
_QUIET_SECONDS = 0.05
_SETTLE_SECONDS = 0.3
_REFILL_SECONDS = 1.0
_STACK_BYTES = 64 * 1024 * 1024  # Oxigraph recurses over a query's nesting


def _version(snapshot: Snapshot, with_times: bool) -> str:
    state = snapshot.state
    notes = sorted((path, record[0]) for path, record in state.records.items())
    data = [state.data.files[graph].digest for graph in snapshot.data_graphs.values()]
    parts = (state.fingerprint, snapshot.settings.config.text, notes, state.others, snapshot.warnings, data)
    own = query_and_shape_digests(snapshot.settings)
    stamps = snapshot.files.referring(), sorted(snapshot.files.stamps().items()) if with_times else ()
    return hashlib.sha256(ascii((parts, own, stamps)).encode()).hexdigest()[:16]


class HeldGraph:
    def __init__(self, settings: Callable[[], Settings], validate: bool):
        self._validate = validate
        self._session = Session(lambda: dataclasses.replace(settings(), cache_dir=None))
        self._version = ""
        self._filled: set[str] = set()
        # The forks share these bytes, one for each graph of contents. Once a job has asked for one, it is kept here.
        self._asked = mmap.mmap(-1, len(_GRAPHS))
        self.vault: Vault | None = None
        """As it was at the last `refresh`, if that went well."""

    def _snapshot_when_quiet(self) -> Snapshot:
        """An editor empties a file before it fills it, and a rename touches many: wait a little for the rest."""
        began, empty = None, digest(b"")
        while True:
            self._session.refresh()
            snapshot = self._session.read(lambda snapshot: snapshot)
            before, self._version = self._version, _version(snapshot, any(self._asked[:]))
            records, began = snapshot.state.records, began or time.monotonic()
            emptied = any(record[0] == empty and path in self._filled for path, record in records.items())
            patience = _REFILL_SECONDS if emptied else 0 if before in ("", self._version) else _SETTLE_SECONDS
            if time.monotonic() - began >= patience:
                self._filled = {path for path, record in records.items() if record[0] != empty}
                return snapshot
            time.sleep(_QUIET_SECONDS)

    def _remember(self, graphs: Collection[str]) -> None:
        for graph in graphs:
            self._asked[_GRAPHS.index(graph)] = 1

    def refresh(self) -> str:
        """Catch up with the files. The result differs whenever the vault does."""
        self.vault = None
        snapshot = self._snapshot_when_quiet()
        snapshot.asked_for = self._remember
        snapshot.refresh_contents([graph for number, graph in enumerate(_GRAPHS) if self._asked[number]])
        with contextlib.suppress(ClosureTooLarge):  # raised again for whoever needs the inferences
            snapshot.dataset()
            snapshot.with_data()
        state, settings = snapshot.state, snapshot.settings
        if self._validate and settings.engine == "fast" and not state.checked.results:
            refresh_results(snapshot.store.readable, state, settings, settings.links, tolerant=True)
        self.vault = vault_over(self._session)
        return self._version


class _Child:
    def __init__(self, channel: Channel, graph: HeldGraph):
        self.channel, self.graph = channel, graph
        self.notices: list[str] = []
        self.forks: list[int] = []
        progress.listen(None, self.notices.append)

    def reply(self, work: Callable[..., object], *arguments: Any) -> None:
        """Sends (result, error, notices)."""
        try:
            self.channel.send((work(*arguments), None, self.notices))
        except EOFError:
            os._exit(0)
        except (Kg2rdfError, MemoryError) as error:
            self.channel.send((None, error, self.notices))
        except BaseException:  # a panic in Rust is not an Exception
            self.channel.send((None, RuntimeError(traceback.format_exc()), self.notices))
        self.notices.clear()

    def keep(self, sockets: socket.socket | None) -> NoReturn:
        """Leaves no thread running, which is what makes it safe to fork."""
        while True:
            order = self.channel.receive()
            if order == "work":
                self.work()
            self.forks = [pid for pid in self.forks if not os.waitpid(pid, os.WNOHANG)[0]]
            if order == "fork":
                self.reply(self.fork, sockets)
            else:
                self.reply(self.graph.refresh)

    def fork(self, sockets: socket.socket) -> int:
        with socket.socket(fileno=socket.recv_fds(sockets, 1, 1)[1][0]) as connection:
            if pid := os.fork():
                self.forks.append(pid)
                return pid
            try:
                gc.freeze()  # a collection would write to, and so copy, every page of the graph
                self.channel.close()
                sockets.close()
                self.channel = Channel(connection.makefile("rb"), connection.makefile("wb"))
                self.work()
            finally:
                os._exit(0)

    def work(self) -> NoReturn:
        # On a second thread, so that this one sees the server go even in the middle of a query, and so that
        # Oxigraph seeds RAND() and UUID() afresh, where each fork would repeat the others.
        jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def run() -> None:
            while True:
                job = jobs.get()
                if job == "refresh":
                    self.reply(self.graph.refresh)
                else:
                    self.reply(job[0], self.graph.vault, *job[1:])

        threading.stack_size(_STACK_BYTES)
        threading.Thread(target=run, daemon=True).start()
        while True:
            jobs.put(self.channel.receive())


def main() -> None:
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.set_threshold(200_000, 50, 100)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the notes
    try:
        child = _Child(channel, HeldGraph(*channel.receive()))
        child.reply(os.getpid)
        child.keep(socket.socket(fileno=int(sys.argv[1])) if sys.argv[1:] else None)
    except EOFError:
        os._exit(0)
