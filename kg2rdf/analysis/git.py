"""What git knows of a vault: when each note was first committed, and the notes at a revision."""

import io
import os
import subprocess
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError


def _git(root: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    """None without git, outside a repository, or when it fails."""
    try:
        done = subprocess.run(["git", "-C", root, *arguments], input=given, capture_output=True)
    except (OSError, ValueError):
        return None
    return None if done.returncode else done.stdout


def first_commits(root: Path) -> dict[str, str]:
    """The day on which each file was added, through any renames, by its path from `root`."""
    options = ("--reverse", "--topo-order", "--relative", "--name-status", "-M", "--diff-filter=AR", "-z")
    log = _git(root, "log", "--no-show-signature", "--format=@%as", *options, "--", ".") or b""
    days: dict[str, str] = {}
    fields, day = iter(log.decode("utf-8", "surrogateescape").split("\0")), ""
    for field in fields:
        if (mark := field.strip()).startswith("@"):
            day = mark[1:]
        elif mark == "A":
            days.setdefault(next(fields), day)
        elif mark.startswith("R"):
            old, new = next(fields), next(fields)
            days[new] = days.pop(old, day)
    return days


def check_out(root: Path, revision: str, target: Path) -> bool:
    """Write the vault's notes at `revision` under `target`, and its other files empty. False if it is none."""
    if revision.startswith("-") or not (
        tree := _git(root, "rev-parse", "--verify", "-q", f"{revision}^{{tree}}")
    ):
        return False
    notes = []
    for entry in (_git(root, "ls-tree", "-r", "-z", tree.decode().strip()) or b"").split(b"\0"):
        about, _, name = entry.partition(b"\t")
        place = Path(os.path.abspath(target / os.fsdecode(name)))
        if about.startswith(b"100") and place.is_relative_to(target):  # no symlink, and no submodule
            place.parent.mkdir(parents=True, exist_ok=True)
            if name.lower().endswith(b".md"):
                notes.append((place, about.split()[2]))
            else:
                place.touch()
    blobs = io.BytesIO(
        _git(root, "cat-file", "--batch", given=b"".join(blob + b"\n" for _, blob in notes)) or b""
    )
    for place, _ in notes:
        if len(header := blobs.readline().split()) != 3:
            name_ = place.relative_to(target).as_posix()
            raise Kg2rdfError(f"git cannot read this at {revision}. Fetch that revision in full.", name_)
        place.write_bytes(blobs.read(int(header[2]) + 1)[:-1])
    return True
