"""What runs in a sandbox's processes: one keeps the graph current, and its forks run the jobs."""

import gc
import os
import queue
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.session.processes import Channel
from kg2rdf.session.sandbox.held import HeldGraph

_STACK_BYTES = 64 * 1024 * 1024  # Oxigraph recurses over a query's nesting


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
