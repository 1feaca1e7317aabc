"""A paper's sources as they were at a Git revision."""

import os
import subprocess
from pathlib import Path

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.paper.sources import Sources

_NEVER_SOURCES = (b".png", b".jpg", b".jpeg", b".gif", b".svg", b".pdf", b".lean", b".json", b".zip", b".mp4")


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=given, capture_output=True, check=False)
    except (OSError, ValueError):
        raise Kg2rdfError("Git cannot be run. Install it, or leave out --since.") from None
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
        raise Kg2rdfError(f"Git says: {reason or 'no such revision'}", folder)
    return done.stdout


def commit_of(folder: Path, revision: str) -> str:
    try:
        found = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except Kg2rdfError as error:
        advice = " Name a commit of the repository that holds the paper." if error.path else ""
        raise Kg2rdfError(
            f'Cannot compare with "{revision}". {error.message.rstrip(".")}.{advice}', error.path
        ) from None
    return found.decode().strip()


def sources_at(sources: Sources, commit: str) -> Sources:
    blobs, links = {}, []
    for entry in filter(None, _git(sources.folder, "ls-tree", "-r", "-z", commit).split(b"\0")):
        details, _, name = entry.partition(b"\t")
        mode, kind, blob = details.split()
        if mode == b"120000":
            links.append(name.decode("utf-8", "surrogateescape"))
        elif kind == b"blob" and not name.lower().endswith(_NEVER_SOURCES):
            blobs[name.decode("utf-8", "surrogateescape")] = blob
    output = _git(
        sources.folder, "cat-file", "--batch", given=b"".join(blob + b"\n" for blob in blobs.values())
    )
    files, position = {path: sources.peek(path) for path in links}, 0
    for path in blobs:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if not size.isdigit():
            raise Kg2rdfError(f"Git does not have it at {commit[:10]}. Fetch the whole history.", path)
        files[path], position = output[start : start + int(size)], start + int(size) + 1
    return sources.with_overlay(files, detached=True)
