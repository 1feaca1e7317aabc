"""A real SIGKILL before each step of `apply` that touches the disk."""

import io
import os
import signal
import subprocess
import sys

import pytest

from kg2rdf import paper
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import write_then_name
from kg2rdf.cli import paper_menu
from kg2rdf.paper import journal
from tests.paper.books import snapshot
from tests.paper.test_manifests import out_of_a_section
from tests.support import write_files

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")

# It forks for each folder, so that Python starts only once.
KILLING = """
import itertools, os, signal, sys
from kg2rdf.base import files, renames
from kg2rdf.paper import apply, planning
nameless, folders = sys.argv[1] == "nameless", sys.argv[2:]
if not nameless:
    os.O_TMPFILE = 0
for stop, folder in enumerate(folders):
    if not (child := os.fork()):
        steps = itertools.count()
        def dying(real):
            def call(*arguments, **options):
                if next(steps) == stop:
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(*arguments, **options)
            return call
        for name in ("fsync", "link", "rename", "replace", "unlink"):
            setattr(os, name, dying(getattr(os, name)))
        renames._rename = dying(renames._rename)
        apply(folder, ["P1"])
        os._exit(0)
    print(status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    if not status:
        break
"""


@pytest.mark.parametrize("files", ["nameless", "named"])
def test_nothing_is_left_after_the_next_run(tmp_path, files):
    book = out_of_a_section() | {".kg2rdf-mine.tmp": "A user's file.", "ch/notes.tmp": "Another."}
    paper.apply(whole := write_files(tmp_path / "whole", book), ["P1"])
    assert {".kg2rdf-mine.tmp", "ch/notes.tmp"} <= snapshot(whole).keys()
    folders = [write_files(tmp_path / str(number), book) for number in range(70)]
    done = subprocess.run([sys.executable, "-c", KILLING, files, *folders], capture_output=True, text=True)
    *killed, last = map(int, done.stdout.split())
    assert last == 0 and set(killed) == {-signal.SIGKILL}
    for folder in folders[: len(killed)]:
        if (folder / "docs/reorganization-map.md").exists() and not (folder / ".kg2rdf-apply.json").exists():
            with pytest.raises(Kg2rdfError):  # all was done, and there is no P1 any more
                paper.apply(folder, ["P99"])
        else:
            paper.apply(folder, ["P1"])
        assert snapshot(folder) == snapshot(whole), folder.name


def killed_at_the_last_swap(folder):
    code = """import os, sys
from kg2rdf import paper
from kg2rdf.session.writer import swapping
real = swapping.exchange
swapping.exchange = lambda target, swap: (real(target, swap), target.name == "ch.ts" and os.kill(os.getpid(), 9))[0]
paper.apply(sys.argv[1], ["P1"])"""
    write_files(folder, out_of_a_section())
    assert subprocess.run([sys.executable, "-c", code, folder]).returncode == -signal.SIGKILL
    assert list(folder.rglob("*.swap"))
    return folder


def test_the_menu_first_finishes_a_killed_run(tmp_path, monkeypatch):
    paper.apply(whole := write_files(tmp_path / "whole", out_of_a_section()), ["P1"])
    monkeypatch.setattr(sys, "stdin", io.StringIO("done\n"))
    paper_menu.run(folder := killed_at_the_last_swap(tmp_path / "book"), False, {})
    assert snapshot(folder) == snapshot(whole)


def test_a_run_with_nothing_to_do_clears_up(tmp_path):
    (killed_at_the_last_swap(tmp_path) / journal.NAME).unlink()
    assert not paper.apply(tmp_path, []).written
    assert not list(tmp_path.rglob(".kg2rdf-*"))


def test_a_killed_run_is_not_followed_by_another_proposal(tmp_path):
    paper.apply(folder := killed_at_the_last_swap(tmp_path), ["P1"])
    with pytest.raises(Kg2rdfError, match="sources have changed"):
        paper.apply(folder, ["P1"])


@pytest.mark.parametrize("before", ["None", "b'old'"])
def test_a_kill_while_the_content_is_written_leaves_nothing(tmp_path, before):
    if write_then_name(tmp_path / "old.md", tmp_path / "old.md", b"old") is None:
        pytest.skip("needs a file system with nameless files")
    code = f"""import os, pathlib, sys
from kg2rdf.session.writer import Change, write
os.fsync = lambda _: os.kill(os.getpid(), 9)
write(pathlib.Path(sys.argv[1]), Change("old.md" if {before} else "new.md", {before}, b"new"))"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == -signal.SIGKILL
    assert snapshot(tmp_path) == {"old.md": b"old"}
