"""A patch names any file so that git finds it."""

import shutil
import subprocess
import sys

import pytest

from kg2rdf.paper.journal import Step

pytestmark = pytest.mark.skipif(
    not shutil.which("git") or sys.platform == "win32", reason="needs git, and any character in a name"
)


@pytest.mark.parametrize("name", ["a\nb", "a\tb c", '"a"', "a\\n", "a\x1b[0m\r", "é b"])
def test_git_applies_the_patch(tmp_path, name):
    (tmp_path / name).write_bytes(b"old\n")
    for step in (
        Step(name, b"old\n", b"new\n"),
        Step(f"{name}2", None, b"new\n", name),
        Step(f"{name}3", b"new\n", b"last\n", f"{name}2"),
    ):
        subprocess.run(["git", "apply"], input=step.diff().encode(), cwd=tmp_path, check=True)
        assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {step.path: step.new}
