"""Hints on files that nothing links to, but that a note names, as in a code block or a property."""

import posixpath
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from kg2rdf.base.grouping import grouped
from kg2rdf.base.text import decode, fold, unix_lines
from kg2rdf.session.snapshot import Snapshot


def _place(name: str, text: str) -> int:
    """Where the name first stands by itself, and not as a part of a longer one, or -1."""
    start = text.find(name)
    while start >= 0:
        before, after = text[start - 1 : start], text[start + len(name) :][:1]
        if not (before.isalnum() or before in ("-", "_") or after.isalnum()):
            break
        start = text.find(name, start + 1)
    return start


def on_named_files(snapshot: Snapshot, paths: Collection[str]) -> Iterator[str]:
    """Those with a namesake are passed over, since a link to the other one would count."""
    alone = (path for path in paths if len(snapshot.names.files_called(posixpath.basename(path))) == 1)
    names = ((fold(posixpath.basename(path)), path) for path in alone)
    wanted = grouped((posixpath.splitext(name)[1], (name, path)) for name, path in names)
    found: dict[str, str] = {}
    for note in sorted(snapshot.names.notes) if wanted else ():
        if isinstance(data := snapshot.files.load(note), str):
            continue
        text = fold(unquote(unix_lines(decode(data).text)))
        for name, path in (one for ending, alike in wanted.items() if ending in text for one in alike):
            if path not in found and (start := _place(name, text)) >= 0:
                found[path] = f"{note}:{text.count(chr(10), 0, start) + 1}"
    for path, place in sorted(found.items()):
        yield f"{path} may be in use: {place} has its name, though not in a link."
