"""Workers that are forks. Each case has a process of its own, since the test run may have threads."""

import subprocess
import sys
import textwrap

import pytest

from tests.support import generated_vault

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers that are forks")


def printed(script, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout.split()


@pytest.mark.parametrize("killed", ["", "identities", "chunks"])
def test_forks_give_what_one_process_gives_or_an_error(tmp_path, killed):
    generated_vault(tmp_path, 250)
    script = """
        import os, sys
        from kg2rdf import Kg2rdfError, Vault
        from kg2rdf.session.building import workers

        root, killed = sys.argv[1:]
        alone = Vault(root, cache=False).export("nt")
        workers.NOTES_PER_WORKER, workers.cores, workers.start_python = 50, lambda: 3, None
        step = getattr(workers.Workers, killed or "chunks")

        def watched(self, *arguments):
            print(len(self._workers))
            for process in list(self._workers)[: bool(killed)]:
                process.kill()
                process.wait()
            return step(self, *arguments)

        setattr(workers.Workers, killed or "chunks", watched)
        try:
            print(Vault(root, cache=False).export("nt") == alone)
        except Kg2rdfError as error:
            print("ended early" in str(error) and "error")
        try:
            os.wait()
        except ChildProcessError:
            print("none-left")
    """
    assert printed(script, tmp_path, killed) == ["3", "error" if killed == "chunks" else "True", "none-left"]


def test_a_fork_has_none_of_its_parents_locks_output_or_handlers(tmp_path):
    script = """
        import atexit, fcntl, signal, sys
        from kg2rdf.session.processes import start_fork

        def job(parent):
            print("fork", flush=True)
            parent.send(signal.getsignal(signal.SIGTERM) == signal.SIG_DFL)
            parent.receive()

        atexit.register(print, "exit")
        signal.signal(signal.SIGTERM, print)
        with open(sys.argv[1], "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            process, channel = start_fork(job)
            print(channel.receive())
        with open(sys.argv[1]) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        channel.close()
        process.wait()
    """
    assert printed(script, tmp_path / "lock") == ["True", "exit"]


def test_there_is_no_fork_beside_a_thread():
    script = """
        import threading
        from kg2rdf.session.processes import can_fork

        print(can_fork())
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        print(can_fork())
    """
    assert printed(script) == ["True", "False"]


@pytest.mark.parametrize("at_fork", [1, 2])
def test_ctrl_c_during_a_fork_stops_the_run_quietly(tmp_path, at_fork):
    generated_vault(tmp_path, 100)
    script = """
        import os, signal, sys
        from kg2rdf import Vault
        from kg2rdf.session.building import workers

        def press():
            if len(forks) == int(sys.argv[2]):
                signal.raise_signal(signal.SIGINT)

        forks, sys.stderr = [], sys.stdout
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.register_at_fork(before=lambda: forks.append(1), after_in_parent=press, after_in_child=press)
        workers.NOTES_PER_WORKER, workers.cores = 50, lambda: 2
        try:
            Vault(sys.argv[1], cache=False).export("nt")
        except KeyboardInterrupt:
            print("stopped", len(signal.pthread_sigmask(signal.SIG_BLOCK, ())))
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            print("none-left")
    """
    assert printed(script, tmp_path, at_fork) == ["stopped", "0", "none-left"]
