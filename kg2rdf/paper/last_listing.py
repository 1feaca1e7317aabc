"""Remembers which sources the last list of proposals was made from, so that `P1` means what was shown."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.files import replace_file
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.version import __version__
from kg2rdf.paper.model import Paper
from kg2rdf.paper.thresholds import Thresholds

_KEPT = 200


class Listing(NamedTuple):
    """What it takes to make the same proposals again."""

    fingerprint: str
    thresholds: Thresholds


def _file(cache: Path, paper: Paper) -> Path:
    return cache / "papers" / f"{hashlib.sha256(os.fsencode(paper.folder)).hexdigest()[:24]}.json"


def remember(cache: Path | None, paper: Paper, thresholds: Thresholds) -> None:
    if cache is None:
        return
    path = _file(cache, paper)
    record = {"version": __version__, **json_object(Listing(paper.fingerprint, thresholds))}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, json.dumps(record).encode())
    except OSError as error:
        progress.notice(
            f"Cannot write to {cache}: {error.strerror}. `paper apply` will not notice later edits."
        )
    with contextlib.suppress(OSError):
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()


def recall(cache: Path | None, paper: Paper) -> Listing | None:
    """Another release may number its proposals otherwise, so its record matches no sources."""
    try:
        record = json.loads(_file(cache, paper).read_bytes()) if cache else None
        if record and record["version"] != __version__:
            return Listing("", Thresholds())
        return Listing(record["fingerprint"], Thresholds(**record["thresholds"])) if record else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
