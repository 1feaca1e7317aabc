"""Hints on files that nothing links to, but that a note names, as in a code block or a property."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote

from kg2rdf.base.grouping import grouped
from kg2rdf.base.text import fold, unix_text
from kg2rdf.session.snapshot import Snapshot


class _FileNames:
    """The names and the paths of files, looked up wherever a text has one of their extensions."""

    def __init__(self, paths: Iterable[str]):
        self._files = grouped(
            (name, path) for path in paths for name in {fold(path), fold(posixpath.basename(path))}
        )
        lengths = grouped((posixpath.splitext(name)[1] or name, len(name)) for name in self._files)
        self._lengths = {ending: sorted(set(found), reverse=True) for ending, found in lengths.items()}

    def _ending_at(self, text: str, end: int, lengths: list[int]) -> list[str]:
        """Those with the longest name that stands by itself, and not as a part of another word."""
        for start in (end - length for length in lengths if length <= end):
            before = text[start - 1 : start]
            if text[start:end] in self._files and not (before.isalnum() or before in ("-", "_")):
                return self._files[text[start:end]]
        return []

    def named_in(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """Where each name ends, with the files that it may mean."""
        for ending, lengths in self._lengths.items():
            end = 0
            while (start := text.find(ending, end)) >= 0:
                end = start + len(ending)
                if not text[end : end + 1].isalnum() and (files := self._ending_at(text, end, lengths)):
                    yield end, files


def on_named_files(snapshot: Snapshot, paths: Collection[str]) -> Iterator[str]:
    """A name that a linked file has too is passed over, since a link to that one would count."""
    if not paths:
        return
    names, unlinked = _FileNames(snapshot.names.others), set(paths)
    found: dict[str, str] = {}
    for note in sorted(snapshot.names.notes):
        if isinstance(data := snapshot.files.load(note), str):
            continue
        # An escaped line feed, as in a URL, starts no line.
        text = fold(unquote(re.sub("%0[Aa]", " ", unix_text(data))))
        for end, files in names.named_in(text):
            for path in files if unlinked.issuperset(files) else ():
                if path not in found:
                    found[path] = f"{note}:{text.count(chr(10), 0, end) + 1}"
    for path, place in sorted(found.items()):
        yield f"{path} may be in use: {place} has its name, though not in a link."
