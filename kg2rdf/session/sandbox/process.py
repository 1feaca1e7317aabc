"""One of a sandbox's processes, seen from outside: starting it, asking it, and killing it."""

import contextlib
import socket
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import psutil

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.session.processes import Channel, start_python


@dataclass(eq=False)
class Process:
    channel: Channel
    system: psutil.Process
    started: "subprocess.Popen[bytes] | None" = None
    version: str = ""
    """Of the graph that it holds."""

    def ask(self, message: object) -> Any:
        """Raises what the process raised, or EOFError if it died."""
        self.channel.send(message)
        result, error, notices = self.channel.receive()
        for notice in notices:
            progress.notice(notice)
        if error:
            raise error
        return result

    def resident_bytes(self) -> int:
        """0 once it has died."""
        try:
            return int(self.system.memory_info().rss)
        except psutil.Error:
            return 0

    def kill(self) -> None:
        """Safe from any thread: whoever waits in `ask` gets EOFError."""
        with contextlib.suppress(psutil.Error):
            self.system.kill()

    def close(self) -> None:
        self.kill()
        self.channel.close()
        if self.started:
            self.started.wait()


def start(settings: Callable[[], Settings], validate: bool, sockets: socket.socket | None = None) -> Process:
    """A new interpreter with no graph yet. Each fork of it takes its connection from `sockets`."""
    passed = [sockets.fileno()] if sockets else []
    # In a session of its own, since Ctrl-C is the server's to handle.
    started, channel = start_python(
        "kg2rdf.session.sandbox.child", *map(str, passed), pass_fds=passed, start_new_session=True
    )
    process = Process(channel, psutil.Process(started.pid), started)
    pid = process.ask((settings, validate))  # on Windows, `started` is only a launcher
    process.system = psutil.Process(pid)
    return process


def fork(keeper: Process, sockets: socket.socket) -> Process:
    ours, theirs = socket.socketpair()
    with ours, theirs:  # ours stays open until the channel's files are closed
        try:
            socket.send_fds(sockets, [b"."], [theirs.fileno()])
        except OSError:
            raise EOFError from None
        system = psutil.Process(keeper.ask("fork"))
        return Process(Channel(ours.makefile("rb"), ours.makefile("wb")), system, version=keeper.version)
