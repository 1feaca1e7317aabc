"""An editor saves, or the run is killed, at each step of putting an edit in a note's place."""

import itertools
import os
import subprocess
import sys

import pytest

from kg2rdf import Vault, editing
from kg2rdf.base import renames
from kg2rdf.session.writer import Change, Refused, SaveSetAside, move, swapping, write, write_all
from tests.editing.vaults import contents

EDIT = Change("a/A.md", b"old", b"ours")
KILLED = """
import os, pathlib, sys
from kg2rdf.session.writer import Change, swapping, write
root, last, saves = pathlib.Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
def exchange(*paths, real=swapping.exchange, calls=[]):
    if saves:
        (root / "save").write_text(saves.pop(0))
        os.replace(root / "save", root / "a/A.md")
    if last:
        real(*paths)
        calls.append(1)
    return len(calls) < last or os._exit(9)
swapping.exchange = exchange
write(root, Change("a/A.md", b"old", b"ours"))
"""


@pytest.fixture
def root(make_vault):
    root = make_vault({"a/A.md": "old"})
    if not renames.exchange(root / "a/A.md", root / "a/A.md"):
        pytest.skip("needs a file system that exchanges files")
    return root


def save(note, data):
    note.with_name("save").write_bytes(data)
    os.replace(note.with_name("save"), note)


def at_each_step(monkeypatch, steps):
    """Take one of `steps` before each exchange, and one after it."""
    steps = itertools.chain(steps, itertools.repeat(None))

    def exchange(note, swap):
        (next(steps) or id)(note)
        done = renames.exchange(note, swap)
        (next(steps) or id)(note)
        return done

    monkeypatch.setattr(swapping, "exchange", exchange)


def saving(data):
    return lambda note: save(note, data)


def kill(root, exchanges, *saves):
    assert subprocess.run([sys.executable, "-c", KILLED, root, str(exchanges), *saves]).returncode == 9


@pytest.mark.parametrize("step", [saving(b"news"), lambda note: note.write_bytes(b"news")])
def test_a_save_after_the_check_is_put_back(root, monkeypatch, step):
    at_each_step(monkeypatch, [step])
    with pytest.raises(Refused, match="changed while"):
        write(root, EDIT)
    assert contents(root) == {"a/A.md": b"news"}


def test_a_note_deleted_after_the_check_stays_deleted(root, monkeypatch):
    at_each_step(monkeypatch, [os.unlink])
    with pytest.raises(Refused, match="changed while"):
        write(root, EDIT)
    assert contents(root) == {}


def test_the_last_save_wins_whenever_the_others_come(root, monkeypatch):
    for moments in itertools.product([False, True], repeat=6):
        made = []

        def step(note, made=made):
            made.append(b"save %d" % len(made))
            save(note, made[-1])

        save(root / EDIT.path, b"old")
        at_each_step(monkeypatch, [step, *(step if now else None for now in moments)])
        (refusal,) = write_all(root, [EDIT])
        files = contents(root)
        assert files.pop(EDIT.path) == made[-1], moments
        assert isinstance(refusal, SaveSetAside) == bool(files)
        if moments[0] or moments[1]:  # the second was saved over our text, so the first is not in it
            assert files
        for path, data in files.items():
            assert data in made and path[2:] in refusal.message
            (root / path).unlink()


def test_a_command_that_tries_again_does_not_hide_a_save_set_aside(root, monkeypatch):
    (root / "B.md").write_text("b")
    at_each_step(monkeypatch, [saving(b"first"), saving(b"second")])
    with pytest.raises(Refused, match=r"kept beside it as A\.md\.saved-"):
        editing.link(Vault(root, cache=False), "A", "part_of", "B")
    assert sorted(contents(root).values()) == [b"b", b"first", b"second"]


@pytest.mark.parametrize(
    ("exchanges", "saves", "left"), [(0, [], b"old"), (1, [], b"ours"), (2, ["news"], b"news")]
)
def test_what_a_killed_run_left_of_its_own_is_swept(root, exchanges, saves, left):
    kill(root, exchanges, *saves)
    assert len(contents(root)) > 1
    assert write_all(root, []) == []
    assert contents(root) == {"a/A.md": left}


@pytest.mark.parametrize(
    "next_run",
    [
        lambda root: write_all(root, []),
        lambda root: write(root, Change("a/B.md", None, b"")),
        lambda root: move(root, "a", "b"),
    ],
)
def test_the_next_run_puts_back_a_save_that_a_killed_one_displaced(root, next_run):
    kill(root, 1, "news")
    with pytest.raises(Refused, match="back in its place") as refusal:
        next_run(root)
    assert refusal.value.path == "a/A.md"
    write_all(root, [])
    assert contents(root) == {"a/A.md": b"news"}


@pytest.mark.parametrize(
    ("exchanges", "saves", "since", "left"),
    [
        (1, ["news"], saving(b"later"), [b"later", b"news"]),
        (1, ["news"], os.unlink, [b"news"]),
        (2, ["first", "second"], id, [b"first", b"second"]),
    ],
)
def test_a_displaced_save_that_cannot_go_back_is_kept_in_sight(root, exchanges, saves, since, left):
    kill(root, exchanges, *saves)
    since(root / EDIT.path)
    with pytest.raises(SaveSetAside, match=r"\.saved-"):
        write_all(root, [])
    write(root, Change("a/B.md", None, b""))
    files = contents(root)
    assert sorted(files.values()) == [b"", *left] and not any("/." in f"/{path}" for path in files)


def test_without_exchange_the_file_is_checked_and_replaced(make_vault, monkeypatch):
    monkeypatch.setattr(renames, "_system_call", lambda: None)
    write(root := make_vault({"a/A.md": "old"}), EDIT)
    with pytest.raises(Refused, match="changed while"):
        write(root, EDIT)
    assert contents(root) == {"a/A.md": b"ours"}
