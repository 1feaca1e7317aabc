"""Makes a change to several files one that can be finished: its steps are recorded before the first is taken."""

import base64
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import replace_file
from kg2rdf.paper.sources import Sources
from kg2rdf.session import writer

NAME = ".kg2rdf-apply.json"
_VERSION = 1


class Change(NamedTuple):
    """`path` gets the content `new`, or, given `origin`, is that file moved."""

    path: str
    old: bytes | None
    new: bytes
    origin: str | None = None


def changes(
    sources: Sources, overlay: Mapping[str, bytes | None], moves: Iterable[tuple[str, str]]
) -> list[Change]:
    """What it takes to make the folder hold `overlay`: the moves, then the edits."""
    origins: dict[str, str] = {}
    for old, new in moves:
        origins[new] = origins.pop(old, old)
    found = [
        Change(
            path,
            None if path in origins else sources.used.get(path, sources.peek(path)),
            data,
            origins.get(path),
        )
        for path, data in overlay.items()
        if data is not None
    ]
    real = (change for change in found if change.old != change.new and change.origin != change.path)
    return sorted(real, key=lambda change: (change.origin is None, change.path not in sources.used))


def diff(change: Change) -> str:
    if change.origin:
        header = f"diff --git a/{change.origin} b/{change.path}\nsimilarity index 100%\n"
        return f"{header}rename from {change.origin}\nrename to {change.path}\n"
    return writer.Change(*change[:3]).diff()


def _packed(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if os.path.lexists(path) else None


def _inside(folder: Path, path: str) -> Path:
    real = Path(os.path.realpath(folder / path))
    if not real.is_relative_to(folder) or any(
        part.startswith(".") for part in real.relative_to(folder).parts
    ):
        raise Kg2rdfError(
            "It is hidden or outside the paper's folder, so it is not written. Edit it by hand.", path
        )
    return folder / path


def _is_due(folder: Path, change: Change) -> bool:
    """False if the change is made already. Raises if its file is neither as it was nor as it will be."""
    now = _content(_inside(folder, change.path))
    if now == change.new:
        return False
    if now != change.old or (change.origin and _content(_inside(folder, change.origin)) != change.new):
        advice = (
            f"Compare it with its last version, then delete {NAME}." if is_pending(folder) else "Try again."
        )
        raise Kg2rdfError(
            f"It has changed since it was read, so it is left alone. {advice}", change.origin or change.path
        )
    return True


def _make(folder: Path, steps: list[Change]) -> None:
    for change in [change for change in steps if _is_due(folder, change)]:
        try:
            if change.origin:
                writer.move(folder, change.origin, change.path)
            else:
                writer.write(folder, writer.Change(*change[:3]))
        except writer.Refused as error:
            message = f"{error.message.rstrip('.')}. Then run `paper apply` again to finish."
            raise Kg2rdfError(message, error.path) from None
    for change in steps:  # a move cut short leaves one file with both names
        old = _inside(folder, change.origin) if change.origin else None
        if old and old.exists() and old.stat().st_nlink > 1 and old.samefile(folder / change.path):
            old.unlink()
    (folder / NAME).unlink(missing_ok=True)


def is_pending(folder: Path) -> bool:
    return os.path.lexists(folder / NAME)


def write(folder: Path, steps: list[Change]) -> None:
    for change in steps:
        if _is_due(folder, change) and not change.origin:
            writer.write(folder, writer.Change(*change[:3]), dry_run=True)
        elif change.origin:
            writer.move(folder, change.origin, change.path, dry_run=True)
        for path in filter(None, (change.path, change.origin)):
            above = next(parent for parent in (folder / path).parents if parent.exists())
            if not above.is_dir() or not os.access(above, os.W_OK):
                raise Kg2rdfError(
                    "This is not a folder that can be written to, so nothing was changed.", above
                )
    record = [step._asdict() | {"old": _packed(step.old), "new": _packed(step.new)} for step in steps]
    try:
        replace_file(folder / NAME, json.dumps({"version": _VERSION, "steps": record}).encode())
    except OSError as error:
        raise Kg2rdfError(f"Cannot write here: {error.strerror}. Nothing was changed.", folder) from None
    _make(folder, steps)


def finish(folder: Path) -> tuple[str, ...]:
    """Take the steps that an interrupted run left. Returns the paths that the run was to change."""
    try:
        record = json.loads((folder / NAME).read_bytes())
        if record["version"] != _VERSION:
            raise ValueError
        steps = [
            Change(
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
    _make(folder, steps)
    return tuple(step.path for step in steps)
