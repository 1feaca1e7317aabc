"""The writer's promises, and real runs that are killed while they write."""

import os
import subprocess
import time

import pytest

from kg2rdf.session.writer import Change, Refused, recode, write, write_all
from tests.editing.vaults import contents, note
from tests.support import COMMAND, kg2rdf

NOTES = 400


def test_only_what_is_unchanged_and_inside_is_written(make_vault, tmp_path):
    root = make_vault({"same.md": "a", "edited.md": "news", "there.md": "mine"})
    (root / "out").symlink_to(make_vault({}, "elsewhere"))
    (root / "dangling.md").symlink_to("nothing.md")
    refused = ["edited.md", "gone.md", "there.md", "dangling.md", "../up.md", "out/x.md", str(tmp_path / "x")]
    changes = [Change(path, b"a" if number < 2 else None, b"b") for number, path in enumerate(refused)]
    refusals = write_all(root, [*changes, Change("same.md", b"a", b"b"), Change("new/x.md", None, b"b")])
    assert [refusal.path for refusal in refusals] == refused
    (root / "dangling.md").unlink()
    kept = {"edited.md": b"news", "there.md": b"mine", "same.md": b"b", "new/x.md": b"b"}
    assert contents(tmp_path) == {f"vault/{path}": data for path, data in kept.items()}


def test_a_full_disk_leaves_the_note_whole(make_vault, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    root = make_vault({"A.md": "old"})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refused, match="No space left"):
        write(root, Change("A.md", b"old", b"new"))
    assert contents(root) == {"A.md": b"old"}


def test_bytes_that_do_not_survive_decoding_are_not_rewritten():
    with pytest.raises(Refused, match="not valid utf-16-le"):
        recode("A.md", b"\xff\xfea\x00\x00\xd8b\x00", "ab")


@pytest.mark.parametrize(
    "command", [["fix", "--migrate"], ["rename", "Hub", "moved/Centre.md"]], ids=lambda c: c[0]
)
def test_a_killed_run_leaves_every_note_whole_and_can_be_finished(make_vault, command):
    files = {
        f"f{n // 2:03}/{'ab'[n % 2]}/Same.md": note(
            f'relationships: ["[[Hub]]", "#cites [[f{n // 3:03}/a/Same]]"]\n'
        )
        + "Prose about [[Hub]].\n" * 50
        for n in range(NOTES)
    }
    root, whole = (
        make_vault(files | {"Hub.md": "[up](f000/a/Same.md)"}, name) for name in ("killed", "whole")
    )
    old = contents(root)
    assert kg2rdf(*command, "--no-cache", cwd=whole).returncode == 0
    new = contents(whole)
    new_hub = new.get("Hub.md") or new["moved/Centre.md"]
    cut_short = 0
    for watched in (sorted(files)[index] for index in (0, NOTES // 4, NOTES // 2)):
        with subprocess.Popen([*COMMAND, *command, "--no-cache"], cwd=root, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and (root / watched).read_bytes() == old[watched]:
                time.sleep(0.001)
            run.kill()
        now = contents(root)
        assert all(now[path] in (old[path], new[path]) for path in files)
        assert now.get("Hub.md", now.get("moved/Centre.md")) in (old["Hub.md"], new_hub)
        cut_short += 0 < sum(now[path] == new[path] for path in files) < NOTES
    assert cut_short
    if "Hub.md" in now:
        assert kg2rdf(*command, "--no-cache", cwd=root).returncode == 0
    assert contents(root) == new
