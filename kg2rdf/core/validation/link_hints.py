"""What to write in place of a link to a missing attachment, or of one that only a title or alias resolves."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote

from kg2rdf.base.errors import nearest
from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.names import Names, without_query
from kg2rdf.core.notes.spelling import link_name, relative_path, wikilink

_DIGITS = re.compile(r"\d+").findall


def _stem(path: str) -> str:
    return posixpath.splitext(fold(re.split(r"[/\\]", path)[-1]))[0]


def _wikilink_to(name: str, line: str) -> Link | None:
    return next((link for link in find_links(line) if link.wiki and link.name == name), None)


class Hint(NamedTuple):
    sentence: str = ""
    """With a space before it."""
    meant: tuple[str, ...] = ()


class LinkHints:
    """`line` is the text that holds the link."""

    def __init__(self, names: Names):
        self.names = names
        self._stems: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def _like(self, name: str) -> list[str]:
        """Names that differ in a number, as those of screenshots do, are no slips for one another."""
        for path in () if self._stems else self.names.others:
            self._stems.setdefault(tuple(_DIGITS(stem := _stem(path))), {}).setdefault(stem, []).append(path)
        stems = self._stems.get(tuple(_DIGITS(stem := _stem(name))), {})
        return [path for near in nearest(stem, stems, 1, 75) for path in stems[near]]

    def file_hint(self, name: str, source: str, line: str) -> Hint:
        """The file of that name in another folder, or else one with a name like it."""
        if not (paths := self.names.files_called(name) or self._like(without_query(name))):
            return Hint()
        ending = posixpath.splitext(fold(without_query(name)))[1]
        paths = [path for path in paths if fold(path).endswith(ending)] or paths
        path = min(paths, key=lambda path: (relative_path(path, source).count("/"), path))
        beside = relative_path(path, source)
        if name.startswith("/"):
            spellings = ["/" + path]
        elif name.startswith(("./", "../")):
            spellings = [beside if beside.startswith("../") else "./" + beside]
        elif _wikilink_to(name, line):
            spellings = [posixpath.basename(path), path]
        else:
            spellings = [beside, "./" + beside]
        meant = next((spelt for spelt in spellings if self.names.file(spelt, source) == path), path)
        return Hint(f' Did you mean "{meant}"?', (meant,))

    def label_hint(self, name: str, source: str, line: str) -> Hint:
        """The same link by the name of the file, showing the words that it shows now."""
        if not (path := self.names.resolve(name, source).path):
            return Hint()
        link, by_file = _wikilink_to(name, line), link_name(self.names, path, source, by_label=False)
        if link and by_file:
            shown = line[link.start + 2 : link.end - 2].partition("|")[2] or (None if link.embed else name)
            bar = "\\|" if line.lstrip("> \t").startswith("|") else "|"
            better = wikilink(f"{by_file}#{link.anchor}" if link.anchor else by_file, shown, bar)
        else:
            better = quote(relative_path(path, source), errors="surrogateescape")
        return Hint(f' Expected "{better}", which leads to {path}.', (better,))
