"""The product's own child processes: starting one, and the messages that pass to and from it."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from typing import IO, Any, NoReturn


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


class Fork:
    """Ended and awaited as a `subprocess.Popen` is."""

    pid: int | None = None

    def kill(self) -> None:
        if self.pid:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        if self.pid:
            with contextlib.suppress(ChildProcessError):  # a program that ignores SIGCHLD has none to await
                os.waitpid(self.pid, 0)
        self.pid = None


def end(process: "subprocess.Popen[bytes] | Fork", channel: Channel) -> None:
    process.kill()
    channel.close()
    process.wait()


def can_fork() -> bool:
    """Only where the system can tell that there is no other thread, not even a library's."""
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _be_the_fork(job: Callable[[Channel], None], parent: Channel, blocked: Iterable[int]) -> NoReturn:
    """It must hold no lock, socket or pipe of its parent's, nor run its handlers or write to its terminal."""
    try:
        nothing = os.open(os.devnull, os.O_RDWR)
        own = {parent.reader.fileno(), parent.writer.fileno(), nothing}
        for number in {*map(int, os.listdir("/proc/self/fd"))} - own:
            os.dup2(nothing, number)
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        job(parent)
    finally:
        os._exit(0)


def start_fork(job: Callable[[Channel], None]) -> tuple[Fork, Channel]:
    """Run `job` in a copy of this process, which need import nothing again. Ask `can_fork` first."""
    (job_reads, we_write), (we_read, job_writes) = os.pipe(), os.pipe()
    ours = Channel(open(we_read, "rb"), open(we_write, "wb"))  # noqa: SIM115
    theirs = Channel(open(job_reads, "rb"), open(job_writes, "wb"))  # noqa: SIM115
    fork, blocked = Fork(), signal.pthread_sigmask(signal.SIG_BLOCK, ())
    with contextlib.closing(theirs), contextlib.ExitStack() as on_failure:
        on_failure.callback(end, fork, ours)
        try:
            # Signals wait. Python drops a Ctrl-C that comes in its own fork hooks, with a traceback,
            # and one just after them would send the copy back into the caller's code.
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            fork.pid = os.fork() or _be_the_fork(job, theirs, blocked)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        on_failure.pop_all()
    return fork, ours
