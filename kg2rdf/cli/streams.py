"""The standard streams, watched so that a run whose output was lost never ends as a success."""

import contextlib
import errno
import io
import os
import re
import sys
from typing import Any

from kg2rdf.base.escaping import visible, without_commands

CLOSED_PIPE = 141
"""What a shell reports of a program that SIGPIPE ended."""

_failures: dict[int, OSError] = {}
"""The first write that failed, by file descriptor."""


class _Watched(io.RawIOBase):
    """Notes a failed write, whoever goes on to catch the error, and drops what is written after it."""

    def __init__(self, raw: Any):
        self.raw, self.name = raw, raw.name

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self.raw.fileno())

    def isatty(self) -> bool:
        return bool(self.raw.isatty())

    def write(self, data: Any) -> int:
        try:
            if self.fileno() not in _failures:
                while (written := self.raw.write(data)) is None:  # a full pipe that is set not to block
                    import select

                    select.select([], [self.raw], [])
                return int(written)
        except OSError as error:
            _failures[self.fileno()] = error
            if self.fileno() == 1:  # a notice that cannot be given must not stop the work that it is about
                raise
        return len(data)


class _Messages(io.TextIOWrapper):
    """Libraries write users' text to stderr too, in warnings and usage errors."""

    def write(self, text: str) -> int:
        # Layout, colour and the progress line pass.
        super().write(without_commands(re.sub("[^\n\r\t\x1b]+", lambda run: visible(run[0]), text)))
        return len(text)


def _stand_in(number: int) -> io.TextIOWrapper:
    """For a closed stream, whose number would go to the next file opened.

    Whoever closes stderr wants no notices, so it takes them. A write to stdout fails.
    """
    if (opened := os.open(os.devnull, os.O_WRONLY if number == 2 else os.O_RDONLY)) != number:
        os.dup2(opened, number)
        os.close(opened)
    os.set_inheritable(number, True)
    return open(number, "w" if number else "r", encoding="utf-8", closefd=False)


def watch() -> None:
    sys.stdin = sys.stdin or _stand_in(0)
    for number, name, kind in ((1, "stdout", io.TextIOWrapper), (2, "stderr", _Messages)):
        old = getattr(sys, name) or _stand_in(number)
        if isinstance(old, io.TextIOWrapper):
            raw = _Watched(getattr(old.buffer, "raw", old.buffer))
            by_line = number == 2 or old.line_buffering or old.write_through
            new = kind(io.BufferedWriter(raw), old.encoding, "backslashreplace", line_buffering=by_line)
            raw.owner = old  # type: ignore[attr-defined]  # which closes the file when it is freed
            setattr(sys, name, new)


def output_is_lost() -> bool:
    return 1 in _failures


def check_reader() -> None:
    """Raises BrokenPipeError if stdout's reader has gone, for a command that may not write again for hours."""
    import select

    if hasattr(select, "poll"):
        (poll := select.poll()).register(1, select.POLLERR | select.POLLHUP)
        if any(event & (select.POLLERR | select.POLLHUP) for _, event in poll.poll(0)):
            raise _failures.setdefault(1, BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)))


def final_status(status: int) -> int:
    """Write what is pending, and give the status to exit with in place of the command's own."""
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    lost = _failures.get(1)
    with contextlib.suppress(OSError, ValueError):
        if lost and not isinstance(lost, ConnectionError):
            reason = "stdout is closed" if lost.errno == errno.EBADF else lost.strerror
            sys.stderr.write(f"kg2rdf: Cannot write the output: {reason}. Send it to another place.\n")
        sys.stderr.flush()
    if not lost and not status:
        lost = _failures.get(2)
    return status if not lost else CLOSED_PIPE if isinstance(lost, ConnectionError) else 2
