"""Reads one note. Nothing here looks at another note, and no content raises."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base import yamltree
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines
from kg2rdf.base.yamltree import Node
from kg2rdf.vault.body import Body, may_have_tags_or_fields, parse_body
from kg2rdf.vault.links import Link, find_links
from kg2rdf.vault.scan import on_disk

GRAPH_KEYS = ("kg", "relationships", "related")
TAG_KEYS = ("tags", "tag", "Tags", "Tag")
ALIAS_KEYS = ("aliases", "alias", "Aliases", "Alias")

_OPENING = re.compile(r"---[ \t]*+(?:\r\n|\n|\r)")
_CLOSING = re.compile(r"---(?<![^\r\n]---)[ \t]*+(?:\r\n|\n|\r|\Z)")
_ID_LINE = re.compile(r"""^[ \t]++id:[ \t]*+["']?([^\s"']++)""", re.MULTILINE)
_SHORTHAND_TYPE = re.compile(r"(?<!\S)#([^\s\[\]#,:]+)")


class Identity(NamedTuple):
    """All that other notes' triples and findings can depend on."""

    id: str | None
    title: str | None
    aliases: tuple[str, ...]
    graph_note: bool
    unreadable: bool
    claimed_id: str | None
    """An id that is malformed, or that stands in frontmatter that does not parse."""


class Flaw(NamedTuple):
    """A fault in how the file is written. `kind` is the kg: property that records it."""

    kind: str
    text: str
    line: int


@dataclass(slots=True)
class Note:
    path: str
    frontmatter: dict[str, Node] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)
    salvaged_id: str | None = None
    _body: Body | tuple[str, int] = ("", 1)
    """Its text and first line, until somebody asks for it."""

    @property
    def body(self) -> Body:
        if isinstance(self._body, tuple):
            self._body = parse_body(*self._body)
        return self._body

    def forget_plain_body(self) -> None:
        """For a caller that wants no links or anchors: a body that can hold no tag or field is never parsed."""
        if isinstance(self._body, tuple) and not may_have_tags_or_fields(self._body[0]):
            self._body = Body()

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def title(self) -> str:
        return self._title() or self.name

    def _title(self) -> str | None:
        node = self.frontmatter.get("title")
        return node.value.strip() or None if node and isinstance(node.value, str) else None

    @property
    def kg(self) -> dict[str, Node]:
        node = self.frontmatter.get("kg")
        return node.value if node and isinstance(node.value, dict) else {}

    def _texts(self, keys: tuple[str, ...]) -> list[tuple[str, int]]:
        return [
            (text, item.line)
            for key in keys
            if key in self.frontmatter
            for item in self.frontmatter[key].items()
            if isinstance(item.value, str) and (text := item.value.strip())
        ]

    def aliases(self) -> list[tuple[str, int]]:
        return self._texts(ALIAS_KEYS)

    def tags(self) -> list[tuple[str, int]]:
        """Tags of the frontmatter and the body, as written less the `#`, each with its line."""
        return [
            (unicodedata.normalize("NFC", tag), line)
            for text, line in self._texts(TAG_KEYS)
            for part in text.replace(" #", ",").split(",")
            if (tag := part.strip().lstrip("# "))
        ] + self.body.tags

    def identity(self) -> Identity:
        node = self.kg.get("id")
        given = node and node.string
        return Identity(
            given.strip() or None if given else None,
            self._title(),
            tuple([alias for alias, _ in self.aliases()]),
            any(self.frontmatter[key].value != "" for key in GRAPH_KEYS if key in self.frontmatter),
            any(flaw.kind == "unreadable" for flaw in self.flaws),
            str(node.data()).lower() if node and given is None else self.salvaged_id,
        )


def name_of(path: str) -> str:
    """The file name without `.md`."""
    return path[path.rfind("/") + 1 : -3]


def frontmatter_span(text: str) -> tuple[int, int, int] | None:
    """Where the YAML starts and ends, and where the body starts. Any line ends will do."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    return (opening.end(), closing.start(), closing.end()) if opening and closing else None


def parse_shorthand(text: str, line: int = 1) -> tuple[str | None, list[Link]]:
    """The edge type and the links of a legacy entry such as `#part_of [[Graph Theory]]`."""
    links = [link for link in find_links(text, line) if link.wiki]
    bounds = [0, *(edge for link in links for edge in (link.start, link.end)), len(text)]
    found = _SHORTHAND_TYPE.search(
        " ".join(text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
    )
    return found[1] if found else None, links


def _read_frontmatter(note: Note, text: str, limits: Limits) -> None:
    try:
        if len(text) * 4 > limits.frontmatter_bytes and len(text.encode()) > limits.frontmatter_bytes:
            raise yamltree.PastLimit(f"it is over limits.frontmatter_bytes, {limits.frontmatter_bytes:,}", 1)
        document = yamltree.parse(text, 2, limits)
        if document.root and not isinstance(document.root.value, dict):
            raise yamltree.YamlError("it is not a mapping; write `key: value` lines", document.root.line)
    except yamltree.YamlError as error:
        what = (
            "the frontmatter is too big"
            if isinstance(error, yamltree.PastLimit)
            else "invalid YAML in the frontmatter"
        )
        note.flaws.append(Flaw("unreadable", f"{what}: {error.reason}", error.line))
        found = _ID_LINE.search(text)
        note.salvaged_id = found[1] if found else None
        return
    if document.root and isinstance(document.root.value, dict):
        note.frontmatter = document.root.value
    note.flaws += [Flaw("duplicateKey", key, line) for key, line in document.duplicate_keys]
    note.flaws += [Flaw("unquotedLink", link, line) for link, line in document.unquoted_links]


def parse_note(path: str, data: bytes | str, limits: Limits = Limits()) -> Note:  # noqa: B008
    """The note that `load` returned: the file's bytes, or the reason that there are none."""
    note = Note(path)
    if isinstance(data, str):
        note.flaws.append(Flaw("unreadable", data, 1))
        return note
    text, encoding, _ = decode(data)
    text = unix_lines(text)
    if encoding == "cp1252":
        odd = re.search(r"[^\x00-\x7f]", text)
        note.flaws.append(
            Flaw("legacyEncoding", "Windows-1252", text.count("\n", 0, odd.start() if odd else 0) + 1)
        )
    first_line = 1
    if span := frontmatter_span(text):
        _read_frontmatter(note, text[span[0] : span[1]], limits)
        first_line += text.count("\n", 0, span[2])
        text = text[span[2] :]
    note._body = (text, first_line)
    return note


def load(root: str | Path, path: str, limits: Limits = Limits()) -> bytes | str:  # noqa: B008
    """A note's bytes, or the reason that they cannot be had."""
    try:
        with open(on_disk(root, path), "rb", buffering=0) as file:
            if (size := os.fstat(file.fileno()).st_size) > limits.note_bytes:
                return f"its {size:,} bytes are over limits.note_bytes, {limits.note_bytes:,}"
            return file.readall()
    except OSError as error:
        return f"the file cannot be opened: {error.strerror}"


def read_note(root: str | Path, path: str, limits: Limits = Limits()) -> Note:  # noqa: B008
    return parse_note(path, load(root, path, limits), limits)
