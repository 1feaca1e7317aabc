"""Writes several files so that an interrupted run can be finished: the steps are recorded first."""

import base64
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import replace_file
from kg2rdf.base.paths import real_path_inside
from kg2rdf.paper.sources import Sources
from kg2rdf.session import writer

NAME = ".kg2rdf-apply.json"
_VERSION = 1


class Step(NamedTuple):
    """`path` gets the content `new`, or, given `origin`, is that file moved."""

    path: str
    old: bytes | None
    new: bytes
    origin: str | None = None

    def diff(self) -> str:
        if self.origin:
            header = f"diff --git a/{self.origin} b/{self.path}\nsimilarity index 100%\n"
            return f"{header}rename from {self.origin}\nrename to {self.path}\n"
        return writer.Change(self.path, self.old, self.new).diff()

    def take(self, folder: Path, dry_run: bool = False) -> None:
        if self.origin:
            writer.move(folder, self.origin, self.path, dry_run=dry_run)
        else:
            writer.write(folder, writer.Change(self.path, self.old, self.new), dry_run=dry_run)


def steps_for(
    sources: Sources, overlay: Mapping[str, bytes | None], moves: Iterable[tuple[str, str]]
) -> list[Step]:
    """What it takes to make the folder hold `overlay`: the moves, then the edits."""
    origins: dict[str, str] = {}
    for old, new in moves:
        origins[new] = origins.pop(old, old)
    found = []
    for path, data in overlay.items():
        before = None if path in origins else sources.used.get(path, sources.peek(path))
        if data is not None and data != before and origins.get(path) != path:
            found.append(Step(path, before, data, origins.get(path)))
    return sorted(found, key=lambda step: (step.origin is None, step.path not in sources.used))


def _base64(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _content(folder: Path, path: str) -> bytes | None:
    """A file that may be written, or None if there is none yet. Unlike a vault's, none of them is hidden."""
    real = real_path_inside(folder, path)
    if real is None or any(part.startswith(".") for part in real.relative_to(folder).parts):
        message = "It is hidden or outside the paper's folder, so it is not written. Edit it by hand."
        raise Kg2rdfError(message, path)
    return writer.read(folder, path)


def _is_due(folder: Path, step: Step) -> bool:
    """False if the step is taken already. Raises if its file is neither as it was nor as it will be."""
    now = _content(folder, step.path)
    if now == step.new:
        return False
    if now != step.old or (step.origin and _content(folder, step.origin) != step.new):
        interrupted = os.path.lexists(folder / NAME)
        advice = f"Compare it with its last version, then delete {NAME}." if interrupted else "Try again."
        message = f"It has changed since it was read, so it is left alone. {advice}"
        raise Kg2rdfError(message, step.origin or step.path)
    return True


def _take_steps(folder: Path, steps: list[Step]) -> None:
    for step in [step for step in steps if _is_due(folder, step)]:
        try:
            step.take(folder)
        except writer.Refused as error:
            message = f"{error.message.rstrip('.')}. Then run `paper apply` again to finish."
            raise Kg2rdfError(message, error.path) from None
    for step in steps:  # a move cut short leaves one file with both names
        if step.origin and _content(folder, step.origin) is not None:
            old = folder / step.origin
            if old.stat().st_nlink > 1 and old.samefile(folder / step.path):
                old.unlink()
    (folder / NAME).unlink(missing_ok=True)


def write(folder: Path, steps: list[Step]) -> None:
    for step in steps:
        if _is_due(folder, step) or step.origin:
            step.take(folder, dry_run=True)
        above = next(parent for parent in (folder / step.path).parents if parent.exists())
        if not above.is_dir() or not os.access(above, os.W_OK):
            raise Kg2rdfError("This is not a folder that can be written to, so nothing was changed.", above)
    record = [step._asdict() | {"old": _base64(step.old), "new": _base64(step.new)} for step in steps]
    try:
        replace_file(folder / NAME, json.dumps({"version": _VERSION, "steps": record}).encode())
    except OSError as error:
        raise Kg2rdfError(f"Cannot write here: {error.strerror}. Nothing was changed.", folder) from None
    _take_steps(folder, steps)


def finish(folder: Path, dry_run: bool) -> tuple[str, ...]:
    """Take any steps that an interrupted run left. Returns the paths that the run was to change."""
    if not os.path.lexists(folder / NAME):
        return ()
    if dry_run:
        raise Kg2rdfError(
            "An earlier `paper apply` was interrupted. Run it again, without --dry-run.", folder
        )
    try:
        record = json.loads((folder / NAME).read_bytes())
        if record["version"] != _VERSION:
            raise ValueError
        steps = [
            Step(
                os.fspath(step["path"]),
                None if step["old"] is None else base64.b64decode(step["old"]),
                base64.b64decode(step["new"]),
                step["origin"] and os.fspath(step["origin"]),
            )
            for step in record["steps"]
        ]
    except (OSError, ValueError, KeyError, TypeError):
        message = (
            "This record of an interrupted `paper apply` cannot be read. Check the manifests, then delete it."
        )
        raise Kg2rdfError(message, folder / NAME) from None
    _take_steps(folder, steps)
    return tuple(step.path for step in steps)
