"""The product's own child processes: starting one, and the messages that pass to and from it."""

import contextlib
import os
import pickle
import subprocess
import sys
from typing import IO, Any


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Channel:
    """Pickles over a pipe or a socket that only the two ends hold. Once one has gone, the other gets EOFError."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]):
        self.reader, self.writer = reader, writer

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)  # first, so that a failure sends nothing
        try:
            self.writer.write(data)
            self.writer.flush()
        except (OSError, ValueError):
            raise EOFError from None

    def receive(self) -> Any:
        try:
            return pickle.load(self.reader)
        except (OSError, ValueError, pickle.UnpicklingError):
            raise EOFError from None

    def close(self) -> None:
        for stream in (self.writer, self.reader):
            with contextlib.suppress(OSError):
                stream.close()


def start_python(module: str, *arguments: str, **options: Any) -> tuple["subprocess.Popen[bytes]", Channel]:
    """Run `main` of `module` in a new interpreter, with a channel over its stdin and stdout.

    A fork is unsafe beside threads, and multiprocessing would run the caller's script again.
    """
    path = [os.path.abspath(folder) for folder in sys.path]
    code = f"import sys; sys.path[:] = {path!a}; from {module} import main; main()"
    command = [sys.executable, "-P", "-c", code, *arguments]  # -P: the folder may be someone's vault
    started = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
    assert started.stdout and started.stdin
    return started, Channel(started.stdout, started.stdin)
