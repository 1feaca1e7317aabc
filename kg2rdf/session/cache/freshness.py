"""What shows that something stored is still current: of the set-up, of a note's bytes, and of its file."""

import functools
import hashlib
import os
import sys
from pathlib import Path

from kg2rdf.base.files import shipped
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import read_text
from kg2rdf.core.notes.scan import Stamp

NoteRecord = tuple[bytes, str, str]
"""Of a note: the digest of its bytes, the keys that it looked up (a line each), and its shared triples."""


@functools.cache
def _installation() -> list[object]:
    """Differs between any two builds of the product, so that a cache never outlives the code that wrote it."""
    import pyoxigraph as ox  # here, since a worker needs this module and not the store

    package = Path(__file__).parents[2]
    folders = [package / "base", package / "core", package / "session"]
    folders += [shipped("ontology"), shipped("shapes"), shipped("queries", "rules")]
    files = []
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.is_file():
                files.append((entry.name, entry.stat()))
            elif entry.name != "__pycache__":
                folders.append(Path(entry.path))
    stamps = sorted((name, info.st_size, info.st_mtime_ns) for name, info in files)
    return [sys.version, ox.__version__, stamps]


def fingerprint(settings: Settings) -> bytes:
    """Equal only where the same files would give the same triples and findings."""
    own = settings.ontology and read_text(settings.ontology, "ontology")
    axioms = [(str(path), read_text(path, "axioms file")) for path in settings.axioms]
    rules = [(str(path), read_text(path, "rule")) for path in settings.rules]
    shapes = [(str(path), read_text(path, "shapes file")) for path in settings.shapes if path.is_file()]
    rules += shapes if any("rule" in text for _, text in shapes) else ()
    # One that is missing is reported by whoever reads it.
    contexts = [(one, one.file.is_file() and read_text(one.file, "context")) for one in settings.contexts]
    chosen = (str(settings.root), str(settings.ontology), settings.base, settings.engine, settings.limits)
    parts = (
        _installation(),
        own,
        axioms,
        rules,
        chosen,
        settings.edge_keys,
        settings.type_field,
        settings.obsidian,
        settings.profile,
        contexts,
    )
    return hashlib.sha256(ascii(parts).encode()).digest()


def digest(data: bytes | str) -> bytes:
    return hashlib.blake2b(data if isinstance(data, bytes) else data.encode(), digest_size=16).digest()


def trusted(stamp: Stamp, scanned_ns: int) -> Stamp | None:
    """The stamp, if any later write must change it. Otherwise the file is hashed again next time.

    A program can restore a modification time but not a change time. A write in the same clock tick
    would keep even that, and Windows has none to give.
    """
    tick = 50_000_000 if stamp[0] % 10_000_000 else 2_100_000_000
    return stamp if os.name != "nt" and stamp[0] < scanned_ns - tick else None
