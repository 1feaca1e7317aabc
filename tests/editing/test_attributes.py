"""An edit keeps a file's owner, group, mode, ACL and extended attributes, or is not made."""

import errno
import json
import os
import struct
import subprocess
import sys

import pytest

from kg2rdf import Vault, editing
from kg2rdf.base.attributes import foresee_losses
from kg2rdf.base.files import replace_file
from kg2rdf.session.writer import Change, Refused, write
from tests.editing.vaults import contents
from tests.support import COMMAND, program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's extended attributes")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs to give files away")

ANY = 0xFFFFFFFF
# user::rw- user:4321:rw- group::r-- mask::rw- other::---
ENTRIES = [(1, 6, ANY), (2, 6, 4321), (4, 4, ANY), (16, 6, ANY), (32, 0, ANY)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in ENTRIES)
EDIT = Change("A.md", b"old", b"new")
WRITERS = [lambda root: write(root, EDIT), lambda root: replace_file(root / "A.md", b"new")]


def attributes(path):
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode, {n: os.getxattr(path, n) for n in os.listxattr(path)}


def give(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        pytest.skip(f"needs a file system that takes {name}: {error.strerror}")


def run_without(rights, *arguments):
    drop = [program("setpriv"), f"--bounding-set={rights}"]
    done = subprocess.run([*drop, *COMMAND, *arguments, "--no-cache", "--json"], capture_output=True)
    return done.returncode, json.loads(done.stdout)


@pytest.fixture
def root(make_vault):
    return make_vault({"A.md": "old"})


@pytest.mark.parametrize("writer", WRITERS)
def test_all_of_them_stay(root, writer):
    give(note := root / "A.md", "user.xdg.tags", b"red\0\xff")
    give(note, "system.posix_acl_access", ACL)
    if os.geteuid() == 0:
        os.chown(note, 1234, 5678)
    note.chmod(0o6750)
    before = attributes(note)
    writer(root)
    assert attributes(note) == before and contents(root) == {"A.md": b"new"}


@pytest.mark.parametrize("writer", WRITERS)
def test_only_a_new_file_gets_the_folders_default_acl(root, writer):
    give(root, "system.posix_acl_default", ACL)
    before = attributes(root / "A.md")
    writer(root)
    write(root, Change("New.md", None, b""))
    assert attributes(root / "A.md") == before
    assert "system.posix_acl_access" in os.listxattr(root / "New.md")


def test_an_attribute_that_cannot_be_set_stops_an_edit_but_no_output(root, monkeypatch):
    def denied(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    give(root / "A.md", "user.colour", b"red")
    monkeypatch.setattr(os, "setxattr", denied)
    for dry_run in (True, False):
        with pytest.raises(Refused, match=r"not keep its extended attribute user\.colour"):
            write(root, EDIT, dry_run=dry_run)
    assert contents(root) == {"A.md": b"old"}
    replace_file(root / "A.md", b"new")
    assert contents(root) == {"A.md": b"new"}


@as_root
@pytest.mark.parametrize(
    ("rights", "spoil", "reason"),
    [
        ("-chown", lambda note: os.chown(note, 1234, -1), "not keep its owner."),
        ("-chown", lambda note: os.chown(note, -1, 5678), "not keep its group."),
        ("-dac_override", lambda note: note.parent.chmod(0o555), "folder is read-only"),
    ],
)
def test_a_dry_run_foresees_the_skip(make_vault, rights, spoil, reason):
    root = make_vault({"a/Theirs.md": "#x", "Mine.md": "#x"})
    spoil(root / "a/Theirs.md")
    stamp = (root / "a").stat().st_mtime_ns
    for options in (["--dry-run"], []):
        assert (root / "a").stat().st_mtime_ns == stamp
        status, report = run_without(rights, "fix", "--rename-tag", "x", "y", "--root", root, *options)
        assert (status, report["changed"]) == (1, ["Mine.md"])
        assert [(s["path"], reason in s["reason"]) for s in report["skipped"]] == [("a/Theirs.md", True)]
    assert contents(root) == {"a/Theirs.md": b"#x", "Mine.md": b"#y"}


@as_root
def test_without_nameless_files_the_ids_tell(root, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert foresee_losses(root / "A.md") == []
    os.chown(root / "A.md", 1234, 5678)
    assert foresee_losses(root / "A.md") == ["owner", "group"]


def test_parting_a_hard_link_is_said(make_vault, tmp_path):
    root = make_vault({"A.md": "#x", "B.md": "#x"})
    os.link(root / "A.md", tmp_path / "snapshot.md")
    for dry_run in (True, False):
        (notice,) = editing.fix(Vault(root, cache=False), rename_tag=("x", "y"), dry_run=dry_run).notices
        assert "A.md from 1 other hard link" in notice
    assert ((root / "A.md").read_text(), (tmp_path / "snapshot.md").read_text()) == ("#y", "#x")
