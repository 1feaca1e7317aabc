"""Reads the files that are searched beside the notes, such as scripts, pages and data."""

import os
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from kg2rdf.base.paths import on_disk
from kg2rdf.base.text import unix_text
from kg2rdf.search.chunks import IDENTITY, LAST_CHUNK, SECTIONS, Chunk, IndexedNote, IndexEntry, field_sizes
from kg2rdf.search.settings import SearchSettings
from kg2rdf.search.words import storable

NOT_TEXT = "it is not text"
_PAGES = (".html", ".htm")
_JSON = (".json", ".jsonl", ".ndjson")
_DATA = (*_JSON, ".csv", ".tsv")
_PROSE = (*_PAGES, ".txt", ".rst", ".org", ".tex", ".adoc")
_LINES = 40
_DEFINITION = re.compile(r"\s*(?:async\s+def|def|class)\s+\w").match
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\.")
_SAVED_RANKING = re.compile(r'\s*\{\s*"version":.{0,200}"passed":.{0,200}"cases":\s*\[', re.DOTALL).match
_LINE_END_ENTITY = re.compile(r"&(?:#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;)")
_INLINE_TAGS = ("a", "abbr", "b", "code", "em", "i", "mark", "small", "span", "strong", "u")


def most_bytes(own: SearchSettings, path: str) -> int:
    return own.data_bytes if path.lower().endswith(_DATA) else own.file_bytes


def load_start(root: Path, path: str, most: int) -> bytes | str:
    """A file's first bytes, or the reason that they cannot be had."""
    try:
        with open(on_disk(root, path), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read(min(most, size))
    except OSError as error:
        return f"the file cannot be opened: {error.strerror}"
    if size > most and b"\0" not in data:  # half a character would make UTF-8 pass for another encoding
        data = data[: max(map(data.rfind, b"\n ,")) + 1] or data.decode("utf-8", "ignore").encode()
    return NOT_TEXT if "\0" in unix_text(data[:8192]) else data


class _PageText(HTMLParser):
    """What a browser would show of a page, each word on its line of the file."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.title, self._line, self._inside = "", 1, ""
        self._titled = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._inside = tag
        self.pieces.append("" if tag in _INLINE_TAGS else " ")

    def handle_endtag(self, tag: str) -> None:
        self._inside, self._titled = "", self._titled or tag in ("title", "head")
        self.pieces.append("" if tag in _INLINE_TAGS else " ")

    def handle_data(self, data: str) -> None:
        if self._inside == "title" and not self._titled:
            self.title += data
        if self._inside not in ("script", "style"):
            line = self.getpos()[0]
            self.pieces.append("\n" * (line - self._line) + data)
            self._line = line + data.count("\n")


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[0]) == 2:
        return " " if escape[0][1] in "bfnrt" else escape[0][1]
    return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace").replace("\n", " ")


def _readable(path: str, text: str) -> tuple[str, str]:
    """The text to search, with the file's line ends, and the title that it gives itself."""
    if path.endswith(_PAGES):
        page = _PageText()
        try:
            page.feed(_LINE_END_ENTITY.sub(" ", text))
            page.close()
        except (AssertionError, ValueError):  # how the parser refuses a malformed declaration or reference
            return text, ""
        return "".join(page.pieces), " ".join(page.title.split())
    if path.endswith(_JSON):
        # A saved ranking holds every query that it guards, and would be a match for each.
        return "" if _SAVED_RANKING(text) else _ESCAPE.sub(_unescaped, text), ""
    return text, ""


def _blocks(text: str, is_python: bool) -> Iterator[Chunk]:
    """Runs of lines that end at an empty one. In Python a definition starts one, and is its heading."""
    lines, starts = text.split("\n"), [0]
    for row, line in enumerate(lines):
        length = row - starts[-1]
        if length and ((is_python and _DEFINITION(line)) or length >= _LINES * (4 if line.strip() else 1)):
            starts.append(row)
    starts = starts[: LAST_CHUNK - SECTIONS]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(lines)], strict=True), SECTIONS):
        heading = lines[start].strip() if is_python and _DEFINITION(lines[start]) else ""
        block = "\n".join(lines[start + bool(heading) : end])
        if heading or block.strip():
            yield Chunk(number, heading, block, start + 1)


def file_entry(path: str, data: bytes | str) -> IndexEntry:
    name, lower = path.rpartition("/")[2], path.lower()
    text, title = _readable(lower, unix_text(data) if isinstance(data, bytes) else "")
    names = storable("\n".join(" ".join(one.split()) for one in (title, name) if one))
    chunks = [Chunk(IDENTITY, "", names, 1, "1 1"), *_blocks(storable(text), lower.endswith(".py"))]
    note = IndexedNote(
        path, None, storable(title) or None, [], [], [], False, None, field_sizes(chunks), (), ()
    )
    return IndexEntry(note._replace(is_file=True, is_prose=lower.endswith(_PROSE)), chunks, {}, [])
