"""Reads one note. Nothing here looks at another note, and no content raises."""

import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base import yamlreader, yamltree
from kg2rdf.base.paths import on_disk
from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.body import Body, InlineField, may_have_tags_or_fields, parse_body
from kg2rdf.core.notes.links import Link, between, find_links

GRAPH_KEYS = ("kg", "relationships", "related")
TAG_KEYS = ("tags", "tag", "Tags", "Tag")
ALIAS_KEYS = ("aliases", "alias", "Aliases", "Alias")
OWN_KEYS = frozenset((*GRAPH_KEYS, *TAG_KEYS, *ALIAS_KEYS, "title"))
"""Frontmatter keys with a meaning of their own, which cannot also name an edge or the type field."""

_OPENING = re.compile(r"---[ \t]*+(?:\r\n|\n|\r)")
_CLOSING = re.compile(r"---(?<![^\r\n]---)[ \t]*+(?:\r\n|\n|\r|\Z)")
_ID_LINE = re.compile(r"""^[ \t]++id:[ \t]*+["']?([^\s"']++)""", re.MULTILINE)
_TAG_IN_VALUE = re.compile(r"(?:[^, ]++| (?!#))++")
_WORD = re.compile(r"\S++")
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
    uses_kg: bool = False
    """Whether it has `kg` or `relationships`."""
    types: tuple[str, ...] = ()
    """Its node types, where the ontology has a schema."""
    values: tuple[tuple[str, str], ...] = ()
    """The keys that links go `by`, each with a value that it has."""
    declared: str = ""
    """Its `@id`, as `LinkedNote.declared` gives it."""
    imported: str = ""
    """Its `iri`, which `import` writes."""
    withheld: bool = False
    """Whether a public export leaves it out. Only such an export works this out."""
    gives_way: bool = False
    """Whether a name or an id that it shares with another note means the other."""


class Flaw(NamedTuple):
    """A fault in how the file is written. `kind` is the kg: property that records it."""

    kind: str
    text: str
    line: int


class Fact(NamedTuple):
    """A piece of text in a note. `Note.position` gives its exact line and column."""

    text: str
    line: int
    """The line that a finding names. For a value under a key, that is the key's."""
    node: Node | None = None
    """The frontmatter value that holds it, or None for the body."""
    start: int = 0
    end: int | None = None
    """Where it stands in that value, or in the body."""


def stripped(node: Node | None, text: object) -> Fact | None:
    return Fact(text.strip(), node.line, node) if node and isinstance(text, str) and text.strip() else None


@dataclass(slots=True)
class Note:
    path: str
    text: str = ""
    """The whole file, with Unix line ends."""
    span: tuple[int, int, int] | None = None
    """As `frontmatter_span` gives it."""
    frontmatter: dict[str, Node] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)
    salvaged_id: str | None = None
    _body: Body | None = None

    @property
    def yaml_text(self) -> str:
        return self.text[self.span[0] : self.span[1]] if self.span else ""

    @property
    def body_start(self) -> int:
        return self.span[2] if self.span else 0

    @property
    def body_text(self) -> str:
        return self.text[self.body_start :]

    @property
    def body_line(self) -> int:
        """The line of the file on which the body starts."""
        return 1 + self.text.count("\n", 0, self.body_start)

    @property
    def body(self) -> Body:
        """Parsed on first use."""
        if self._body is None:
            self._body = parse_body(self.body_text, self.body_line)
        return self._body

    def forget_plain_body(self) -> None:
        """For a caller that wants no links or anchors: a body is parsed only for its tags and fields, if any."""
        if self._body is None:
            text = self.body_text
            self._body = (
                parse_body(text, self.body_line, every_link=False)
                if may_have_tags_or_fields(text)
                else Body()
            )

    def position(self, fact: Fact) -> tuple[int, int]:
        """The line and the column, both from 1, at which a fact is written."""
        offset = self._in_frontmatter(fact, fact.node) if fact.node else self.body_start + fact.start
        return 1 + self.text.count("\n", 0, offset), offset - self.text.rfind("\n", 0, offset)

    def _in_frontmatter(self, fact: Fact, node: Node) -> int:
        """Quotes and folded lines shift a value's text, so it is looked for from where the value starts.

        Text with an escape in it is not found, and then that start has to do.
        """
        line, column = node.start or (fact.line, 0)
        rest, value = self.text.split("\n", line - 1)[-1], str(node.value)
        if node.start is None:
            column = rest.partition("\n")[0].rindex(value)
        start = len(self.text) - len(rest) + column
        pattern = re.compile(r"\s+".join(map(re.escape, value[fact.start : fact.end].split())))
        earlier = len(pattern.findall(value, 0, fact.start))
        found = itertools.islice(pattern.finditer(self.text, start, self.body_start), earlier, None)
        return next((match.start() for match in found), start)

    @property
    def name(self) -> str:
        return name_of(self.path)

    def written_title(self) -> Fact | None:
        node = self.frontmatter.get("title")
        return stripped(node, node and node.value)

    @property
    def kg(self) -> dict[str, Node]:
        node = self.frontmatter.get("kg")
        return node.value if node and isinstance(node.value, dict) else {}

    def _texts(self, keys: tuple[str, ...]) -> list[Fact]:
        items = (item for key in keys if key in self.frontmatter for item in self.frontmatter[key].items())
        return [fact for item in items if (fact := stripped(item, item.value))]

    def aliases(self) -> list[Fact]:
        return self._texts(ALIAS_KEYS)

    def frontmatter_tags(self) -> list[Fact]:
        """As written, less the `#`. Commas separate them, or else spaces, except in the items of a list."""
        single = [self.frontmatter[key] for key in TAG_KEYS if key in self.frontmatter]
        return [
            Fact(unicodedata.normalize("NFC", tag), line, node, *part.span())
            for text, line, node, _, _ in self._texts(TAG_KEYS)
            for pattern in [
                _WORD if node in single and "," not in text and "[" not in text else _TAG_IN_VALUE
            ]
            for part in pattern.finditer(node.value)  # type: ignore[union-attr,arg-type]
            if (tag := part[0].strip().lstrip("# "))
        ]

    def tags(self) -> list[Fact]:
        in_body = self.body.tags if self._body is not None or may_have_tags_or_fields(self.body_text) else ()
        return self.frontmatter_tags() + [Fact(tag, line, None, start) for tag, line, start in in_body]

    def inline_fields(self) -> list[InlineField]:
        return self.body.fields if "::" in self.text else []

    def field_items(self, wanted: Callable[[str], object] = lambda _: True) -> Iterator[tuple[str, Node]]:
        """Each wanted key with each of its values, in the frontmatter and inline. Empty ones are left out."""
        for key, node in self.frontmatter.items():
            for item in node.items() if wanted(key) else ():
                if item.value and not item.is_blank:
                    yield key, item
        for inline in self.inline_fields():
            if wanted(inline.key):
                yield from ((inline.key, item) for item, _ in inline.items() if not item.is_blank)

    def identity(self) -> Identity:
        node, title = self.kg.get("id"), self.written_title()
        given = node and node.string
        graph_keys = [k for k in GRAPH_KEYS if k in self.frontmatter and self.frontmatter[k].value != ""]
        return Identity(
            given.strip() or None if given else None,
            title.text if title else None,
            tuple([alias.text for alias in self.aliases()]),
            bool(graph_keys),
            any(flaw.kind == "unreadable" for flaw in self.flaws),
            str(node.data()).lower() if node and given is None else self.salvaged_id,
            graph_keys not in ([], ["related"]),
            imported=(iri.string or "").strip() if (iri := self.frontmatter.get("iri")) else "",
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
    found = _SHORTHAND_TYPE.search(" ".join(between(text, links)))
    return found[1] if found else None, links


def _read_frontmatter(note: Note, text: str, limits: Limits) -> None:
    try:
        if len(text) * 4 > limits.frontmatter_bytes and len(text.encode()) > limits.frontmatter_bytes:
            raise yamltree.PastLimit(f"it is over limits.frontmatter_bytes, {limits.frontmatter_bytes:,}", 1)
        document = yamlreader.parse(text, 2, limits)
        if document.root and not isinstance(document.root.value, dict):
            raise yamltree.YamlError("it is not a mapping; write `key: value` lines", document.root.line)
    except yamltree.YamlError as error:
        too_big = isinstance(error, yamltree.PastLimit)
        what = "the frontmatter is too big" if too_big else "invalid YAML in the frontmatter"
        note.flaws.append(Flaw("unreadable", f"{what}: {error.reason}", error.line))
        found = _ID_LINE.search(text)
        note.salvaged_id = found[1] if found else None
        return
    if document.root and isinstance(document.root.value, dict):
        note.frontmatter = document.root.value
    note.flaws += [Flaw("duplicateKey", key, line) for key, line in document.duplicate_keys]
    note.flaws += [Flaw("unquotedLink", link, line) for link, line in document.unquoted_links]


def parse_text(path: str, text: str, limits: Limits) -> Note:
    """`text` has Unix line ends."""
    note = Note(path, text, frontmatter_span(text))
    if note.span:
        _read_frontmatter(note, note.yaml_text, limits)
    return note


def parse_note(path: str, data: bytes | str, limits: Limits = Limits()) -> Note:  # noqa: B008
    """The note that `load` returned: the file's bytes, or the reason that there are none."""
    if isinstance(data, str):
        return Note(path, flaws=[Flaw("unreadable", data, 1)])
    decoded = decode(data)
    note = parse_text(path, unix_lines(decoded.text), limits)
    if decoded.encoding == "cp1252":
        odd = re.search(r"[^\x00-\x7f]", note.text)
        line = 1 + note.text.count("\n", 0, odd.start() if odd else 0)
        note.flaws.insert(0, Flaw("legacyEncoding", "Windows-1252", line))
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
