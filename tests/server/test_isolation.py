"""Jobs in a sandbox: they see a whole vault, and are really stopped."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.session.sandbox import child
from kg2rdf.session.sandbox import pool as module
from kg2rdf.session.sandbox.pool import Budget, Sandbox, Stopped, Unavailable
from kg2rdf.session.sandbox.queries import answer
from tests.server.support import ENDLESS, GREEDY, eventually, gone
from tests.support import typed_note

PARTS = "SELECT ?part { note:concept:b rel:has_part ?part }"
AMPLE = Budget(120, 2048)


def pid(vault):
    return os.getpid()


def crash(vault):
    os.abort()


@pytest.fixture
def root(make_vault):
    return make_vault({"A.md": typed_note("concept:a", ("part_of", "B")), "B.md": typed_note("concept:b")})


@pytest.fixture(params=["forking", "spawning"])
def sandbox(root, request, monkeypatch):
    monkeypatch.setattr(module, "CAN_FORK", request.param == "forking")
    with Sandbox(Vault(root).session.load_settings) as sandbox:
        yield sandbox


def parts(sandbox):
    return sorted(row["part"] for row in sandbox.run(answer, PARTS, budget=AMPLE).titled())


def test_follows_edits_and_outlives_a_broken_configuration(root, sandbox):
    assert parts(sandbox) == ["A"]
    version = sandbox.refresh()
    assert sandbox.refresh() == version
    (root / "C.md").write_text(typed_note("concept:c", ("part_of", "B")))
    assert parts(sandbox) == ["A", "C"]
    assert sandbox.refresh() != version
    (root / "kg2rdf.toml").write_text("base = ")
    with pytest.raises(Unavailable, match=r"kg2rdf\.toml"):
        parts(sandbox)
    (root / "kg2rdf.toml").unlink()
    assert parts(sandbox) == ["A", "C"]


def test_a_note_caught_between_emptied_and_filled_is_waited_for(root, monkeypatch):
    graph, text = child.HeldGraph(Vault(root).session.load_settings, False), (root / "A.md").read_text()
    version, waits = graph.refresh(), iter(["", "", text])
    clock = SimpleNamespace(
        monotonic=lambda: 1, sleep=lambda _: (root / "A.md").write_text(next(waits, text))
    )
    monkeypatch.setattr(child, "time", clock)
    (root / "A.md").write_text("")
    assert graph.refresh() == version


@pytest.mark.parametrize(
    ("query", "budget", "words"),
    [(ENDLESS, Budget(0.3, 2048), "time limit"), (GREEDY, Budget(120, 30), "memory limit")],
    ids=["time", "memory"],
)
def test_a_runaway_is_killed(sandbox, query, budget, words):
    worker = psutil.Process(sandbox.run(pid, budget=AMPLE))
    with pytest.raises(Stopped, match=words):
        sandbox.run(answer, query, budget=budget)
    eventually(lambda: gone(worker))
    assert parts(sandbox) == ["A"]


def test_others_are_answered_until_a_runaway_is_cancelled(sandbox):
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(sandbox.run, answer, ENDLESS, budget=AMPLE, cancel=cancel)
        assert [parts(sandbox) for _ in range(5)] == [["A"]] * 5
        assert not runaway.done()
        cancel.set()
        with pytest.raises(Stopped, match="cancelled"):
            runaway.result()


def test_survives_the_death_of_any_of_its_processes(sandbox):
    with pytest.raises(Stopped, match="crashed"):
        sandbox.run(crash, budget=AMPLE)
    worker = psutil.Process(sandbox.run(pid, budget=AMPLE))
    for process in (worker, sandbox._keeper.system):
        process.kill()
        eventually(lambda process=process: gone(process))
    assert parts(sandbox) == ["A"]


def test_a_query_is_never_a_file_name(root, sandbox):
    (root / "q.rq").write_text("ASK {}")
    with pytest.raises(Kg2rdfError, match="does not parse"):
        sandbox.run(answer, str(root / "q.rq"), budget=AMPLE)
    assert len(sandbox.run(answer, "edges", {"note": "A"}, budget=AMPLE)) == 1


def test_forks_do_not_repeat_each_others_random_numbers(root):
    seen = set()
    with Sandbox(Vault(root).session.load_settings) as sandbox:
        for _ in range(3):
            seen |= {row["u"] for row in sandbox.run(answer, "SELECT (UUID() AS ?u) {}", budget=AMPLE)}
            with pytest.raises(Stopped):
                sandbox.run(crash, budget=AMPLE)
    assert len(seen) == 3


def test_a_runaway_does_not_outlive_a_killed_server(root):
    script = f"""
from kg2rdf.session.vault import Vault
from kg2rdf.session.sandbox.queries import answer
from kg2rdf.session.sandbox.pool import Budget, Sandbox
sandbox = Sandbox(Vault({str(root)!r}).session.load_settings)
sandbox.run(answer, "ASK {{}}", budget=Budget(60))
print(flush=True)
sandbox.run(answer, {ENDLESS!r}, budget=Budget(60))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        time.sleep(0.3)
        family = psutil.Process(server.pid).children(recursive=True)
        server.kill()
    assert len(family) == 2
    eventually(lambda: all(map(gone, family)))
