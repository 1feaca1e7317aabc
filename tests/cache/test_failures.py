"""Real processes that are killed, starved of disk, handed a bad cache, or run at once."""

import json
import os
import queue
import random
import re
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kg2rdf import Vault
from kg2rdf.session.cache import folder as cache
from tests.support import COMMAND, kg2rdf, typed_note, write_files

resource = pytest.importorskip("resource")
COUNT = "SELECT (COUNT(*) AS ?n) { ?a rel:has_part ?b }"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("KG2RDF_CACHE_DIR", str(tmp_path / "cache"))
    notes = {f"n{i}.md": typed_note(f"concept:n{i}", ("part_of", f"n{i // 2}")) for i in range(1, 120)}
    return write_files(tmp_path / "vault", notes)


def edit(root, number):
    (root / f"n{number}.md").write_text(typed_note(f"concept:n{number}", (f"odd{number}", "n1")))


def assert_right(root, **options):
    """Returns what was said on stderr, beside how many notes were checked."""
    clean = Vault(root, cache=False)
    found = kg2rdf("validate", "--root", root, "--json", **options)
    assert json.loads(found.stdout) == [finding.to_json() for finding in clean.validate()]
    counted = kg2rdf("query", COUNT, "--root", root, "--json", **options)
    assert counted.stdout == clean.query(COUNT).serialize()
    return re.sub(r"(?m)^Checked .*\n", "", found.stderr) + counted.stderr


def folder(root):
    (found,) = (root.parent / "cache").iterdir()
    return found


@pytest.mark.parametrize("warm", [False, True])
def test_a_run_killed_while_it_writes(root, warm):
    rng, killed = random.Random(1), 0
    assert_right(root)
    state = folder(root) / "state"
    for attempt in range(5):
        edit(root, 10 + attempt)
        if not warm:
            shutil.rmtree(folder(root) / "store")
        with subprocess.Popen([*COMMAND, "query", COUNT, "--root", root], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and state.exists():  # it goes just before the store is touched
                time.sleep(0.0005)
            time.sleep(rng.random() * (0.03 if warm else 0.4) * bool(attempt))
            run.kill()
        killed += run.returncode == -signal.SIGKILL
        assert_right(root)
    assert killed


@pytest.mark.parametrize("room", [0, 3_000, 300_000])
@pytest.mark.parametrize("warm", [False, True])
def test_a_full_disk(root, room, warm):
    if warm:
        assert_right(root)
    edit(root, 7)
    said = assert_right(root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert room > 3_000 or "Working in memory" in said
    assert assert_right(root) == ""


def flip(path):
    """Damage that leaves the size and the time as they were."""
    before, data = path.stat(), bytearray(path.read_bytes())
    data[: len(data) // 2] = bytes(byte ^ 0x55 for byte in data[: len(data) // 2])
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("state", flip),
        ("notes", flip),
        ("notes", os.unlink),
        ("state", lambda path: path.write_bytes(path.read_bytes()[:-20])),
        ("state", lambda path: path.write_bytes(path.read_bytes().replace(b"cache 1", b"cache 0", 1))),
        ("store/*.sst", flip),
        ("store/*.sst", os.unlink),
        ("store/MANIFEST*", flip),
        ("store/CURRENT", flip),
        ("store", shutil.rmtree),
    ],
)
def test_a_damaged_or_older_cache_is_rebuilt(root, files, damage):
    assert_right(root)
    paths = list(folder(root).glob(files))
    assert paths
    for path in paths:
        damage(path)
    assert "Working in memory" not in assert_right(root)
    edit(root, 5)
    assert assert_right(root) == ""


def test_several_commands_at_once(root):
    def edit_then_validate(number):
        edit(root, number)
        done = kg2rdf("validate", f"n{number}.md", "--root", root, "--json")
        return [finding["code"] for finding in json.loads(done.stdout)]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(edit_then_validate, range(20, 32))) == [["KG323"]] * 12
    assert_right(root)


def test_a_lock_that_is_never_released_means_memory(root, monkeypatch, caplog):
    expected = Vault(root).validate()
    monkeypatch.setattr(cache, "WAIT_SECONDS", 0.05)
    with cache.locked(folder(root) / "lock"):
        assert Vault(root).validate() == expected
    assert "another command is using it" in caplog.text


def test_no_writable_cache(root):
    (root.parent / "cache").write_text("a file where the folder should be")
    assert "Working in memory" in assert_right(root)


def test_nothing_is_written_in_the_vault_and_the_caches_of_lost_vaults_go(root):
    before = sorted(root.rglob("*"))
    Vault(root).validate()
    assert sorted(root.rglob("*")) == before
    old, stranger = folder(root), write_files(root.parent / "cache/other", {"root": "/no/such/folder"})
    Vault(root.rename(root.parent / "moved")).validate()
    assert stranger.exists()
    assert not old.exists()


def test_watch_reports_each_change_and_outlives_a_bad_configuration(root):
    lines = queue.Queue()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

    def hear_ctrl_c():  # a shell's background job, and all that it starts, ignores the signal
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, "validate", "--watch", "--root", root]
    with subprocess.Popen(command, preexec_fn=hear_ctrl_c, **pipes) as run:
        threading.Thread(target=lambda: [lines.put(line) for line in run.stdout], daemon=True).start()

        def wait_for(words):
            while words not in (line := lines.get(timeout=60)):
                assert "Traceback" not in line

        try:
            wait_for("Watching")
            edit(root, 9)
            wait_for("odd9")
            (root / "kg2rdf.toml").write_text("ignore = [")
            wait_for("not valid TOML")
            (root / "kg2rdf.toml").write_text('ignore = ["KG3"]')
            wait_for("No findings")
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 0
        finally:
            run.kill()
