"""What the release tests share: the samples, the recorded releases, and quick runs of the command."""

import contextlib
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

from typer.testing import CliRunner

from kg2rdf.cli.main import app
from tests.support import program, write_files

HERE = Path(__file__).resolve().parent
RELEASES = sorted(path for path in (HERE / "recorded").glob("*") if path.is_dir())


def read(path):
    return path.read_text(encoding="utf-8")


def unpack(path):
    """{name: text} from one file in which a line `-- name --` starts each."""
    _, *parts = re.split(r"^-- (.+) --\n", read(path), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def pack(files):
    return "".join(f"-- {name} --\n{text}" for name, text in files.items())


def sample(name, folder):
    """Write a sample into a folder of its name."""
    files = unpack(HERE / "samples" / f"{name}.txt")
    if name == "faulty":
        files["Latin.md"] = "Café".encode("cp1252")
    return write_files(folder.resolve() / name, files)


def run(command, cwd, status=(0, 1)):
    """The command's stdout. It runs in this process, since hundreds of starts would take minutes."""
    with contextlib.chdir(cwd):
        done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert done.exit_code in status, f"kg2rdf {command} exited {done.exit_code}: {done.output}"
    return done.stdout


def run_json(command, cwd, status=(0, 1)):
    return json.loads(run(f"{command} --json", cwd, status))


def git(root, *arguments, check=True):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = [program("git"), *who, *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=check)


def repository(root):
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "First", "--allow-empty"]):
        git(root, *arguments)
    return root


def private_environment(folder):
    """Variables that keep a run from the user's cache, git settings and proxy."""
    return {
        "KG2RDF_CACHE_DIR": str(folder / "cache"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "no_proxy": "127.0.0.1",
    }
