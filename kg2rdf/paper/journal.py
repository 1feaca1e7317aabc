"""Writes several files so that an interrupted run can be finished: the steps are recorded first."""

import base64
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.paper.sources import Sources
from kg2rdf.session import writer

NAME = ".kg2rdf-apply.json"
_VERSION = 1


class Step(NamedTuple):
    """`path` gets the content `new`, or, given `origin`, is that file moved: with `old`, moved and then edited."""

    path: str
    old: bytes | None
    new: bytes
    origin: str | None = None

    def diff(self) -> str:
        if not self.origin:
            return writer.Change(self.path, self.old, self.new).diff()
        edit = "" if self.old is None else writer.Change(self.origin, self.old, self.new).diff(self.path)
        return writer.git_header(self.origin, self.path, same_content=not edit) + edit

    def take(self, folder: Path, dry_run: bool = False) -> None:
        moved = self.old is not None and not dry_run and os.path.lexists(on_disk(folder, self.path))
        if self.origin and not moved:
            writer.move(folder, self.origin, self.path, dry_run=dry_run)
        if self.old is not None or not self.origin:
            path = self.origin if self.origin and dry_run else self.path
            writer.write(folder, writer.Change(path, self.old, self.new), dry_run=dry_run)


def steps_for(
    sources: Sources, overlay: Mapping[str, bytes | None], moves: Iterable[tuple[str, str]]
) -> list[Step]:
    """What it takes to make the folder hold `overlay`: the moves, then the edits."""
    origins: dict[str, str] = {}
    for old, new in moves:
        origins[new] = origins.pop(old, old)
    found = []
    for path, data in overlay.items():
        if data is None:
            continue
        if (source := origins.get(path, path)) != path:
            before = sources.used.get(source, data)
            found.append(Step(path, None if data == before else before, data, source))
        elif data != (held := sources.used.get(path, data if path in origins else sources.peek(path))):
            found.append(Step(path, held, data))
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
    if step.origin and now is None:
        as_it_was = _content(folder, step.origin) == (step.new if step.old is None else step.old)
    else:
        as_it_was = now == step.old
    if not as_it_was:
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
    data = json.dumps({"version": _VERSION, "steps": record}).encode()
    try:
        writer.write(folder, writer.Change(NAME, None, data))
    except writer.Refused as error:
        raise Kg2rdfError(f"{error.message} Nothing was changed.", error.path) from None
    _take_steps(folder, steps)


def finish(folder: Path, dry_run: bool) -> tuple[str, ...]:
    """Take any steps that an interrupted run left. Returns the paths that the run was to change."""
    writer.write_all(folder, [], dry_run=dry_run)  # clears up after a kill, even if no step is left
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
