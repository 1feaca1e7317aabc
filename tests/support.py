"""What tests share: writing vaults, running the command, and finding outside material."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.make_vault import write_vault

REPO = Path(__file__).resolve().parent.parent
EXAMPLE = REPO / "examples" / "vault"
COMMAND = [sys.executable, "-m", "kg2rdf"]


def write_files(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def typed_note(note_id, *edges, kg=None, body="", **fields):
    """A note with no findings. An edge is (type, target name) or (type, target name, {metadata})."""
    kind = note_id.partition(":")[0]
    entries = [
        {"type": edge[0], "target": f"[[{edge[1]}]]", **(edge[2] if edge[2:] else {})} for edge in edges
    ]
    data = {"tags": [f"kg/{kind}"], "kg": {"id": note_id, "type": kind, **(kg or {})}}
    if entries:
        data |= {
            "related": list(dict.fromkeys(entry["target"] for entry in entries)),
            "relationships": entries,
        }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in (data | fields).items()]
    return "\n".join(["---", *lines, "---", body])


def kg2rdf(*arguments, cwd=None, input=None, env=None, timeout=300, **options):
    """Run the real command. No run may end in a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        input=input or "",
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def shared(*parts):
    """A path under ../shared, which is read-only. Skips the test when it is not there."""
    path = REPO.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"needs ../shared/{'/'.join(parts)}")
    return path


def copy_vault(source, target):
    """A writable copy."""
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for folder in [target, *filter(Path.is_dir, target.rglob("*"))]:
        folder.chmod(0o755)
    return target


def generated_vault(folder, notes=100, seed=1, clean=False):
    """Write a vault with planted faults, and return its answer key."""
    return write_vault(folder, notes, seed, clean)


def program(name):
    """The path of an outside program. Skips the test when it is not installed."""
    return shutil.which(name) or pytest.skip(f"needs {name}")
