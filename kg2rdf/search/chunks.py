"""Cuts one note into the chunks that are searched, and takes from it what ranking needs."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kg2rdf.base.settings import Limits
from kg2rdf.base.text import decode, unix_lines
from kg2rdf.base.yamltree import Node
from kg2rdf.mapping.notes import field_key, only_links
from kg2rdf.search.words import storable
from kg2rdf.vault.links import find_links
from kg2rdf.vault.mask import RENDER_BEGIN, RENDER_END
from kg2rdf.vault.note import (
    ALIAS_KEYS,
    GRAPH_KEYS,
    TAG_KEYS,
    Note,
    frontmatter_span,
    parse_note,
    parse_shorthand,
)

# A chunk's number within its note says what it is. Sections count up from SECTIONS.
IDENTITY, SUMMARY, PROPERTIES, SECTIONS = range(4)
CHUNK_BITS = 12
LAST_CHUNK = (1 << CHUNK_BITS) - 1

_SUMMARY_KEYS = ("description", "cause", "effect")
_NOT_PROPERTIES = frozenset(("title", *_SUMMARY_KEYS, *ALIAS_KEYS, *TAG_KEYS, *GRAPH_KEYS))
_SUMMARY_LINE = re.compile(rf"(?:{'|'.join(_SUMMARY_KEYS)}):(.*)").match
_OPENING = re.compile(r"(?<!\S)\(|（")
_BRACKET = re.compile(r"[()（）]")

Piece = tuple[str, int]
"""Text and its line."""


class Chunk(NamedTuple):
    number: int
    heading: str
    text: str
    line: int
    lines: str = ""
    """For a chunk of frontmatter, the line in the file of each line of `text`."""


class Facts(NamedTuple):
    """What is known of a note without reading its chunks."""

    path: str
    id: str | None
    title: str | None
    aliases: list[str]
    type: str | None
    tags: list[str]
    deprecated: bool
    successor: str | None
    """An id."""
    sizes: list[int]
    """In characters: of the identity chunk, the summary and the rest."""


class Entry(NamedTuple):
    facts: Facts
    chunks: list[Chunk]
    links: dict[str, bool]
    """Each name that it links to, as written, and whether by a typed edge."""


def _depth(text: str) -> int:
    return text.count("(") + text.count("（") - text.count(")") - text.count("）")


def _rejoined(aliases: list[Piece]) -> Iterator[Piece]:
    """YAML cuts `[a (b, c)]` at the comma."""
    position = 0
    while position < len(aliases):
        text, line = aliases[position]
        position += 1
        if _depth(text) > 0:
            for end in range(position, min(position + 8, len(aliases))):
                whole = ", ".join([text, *(part for part, _ in aliases[position : end + 1])])
                if _depth(whole) == 0:
                    text, position = whole, end + 1
                    break
        yield text, line


def _split_alias(alias: str) -> tuple[str, str]:
    """The name and its annotations. A bracket that is part of a word, as in `f(x)`, belongs to the name."""
    name, annotations, position = [], [], 0
    while opening := _OPENING.search(alias, position):
        name.append(alias[position : opening.start()])
        depth, position = 0, len(alias)
        for bracket in _BRACKET.finditer(alias, opening.start()):
            depth += 1 if bracket[0] in "(（" else -1
            if depth == 0:
                position = bracket.end()
                break
        annotations.append(alias[opening.start() : position])
    return " ".join(" ".join([*name, alias[position:]]).split()), " ".join(annotations)


def alias_names(aliases: list[str]) -> list[str]:
    return [name for text, _ in _rejoined([(a, 0) for a in aliases]) if (name := _split_alias(text)[0])]


def _strings(node: Node) -> list[Piece]:
    if isinstance(node.value, str):
        return [(node.value, node.line)]
    inner = node.value.values() if isinstance(node.value, dict) else node.value
    return [piece for item in inner for piece in _strings(item)]


def _frontmatter_chunks(note: Note, unparsed: str) -> Iterator[Chunk]:
    fields = note.frontmatter
    identity = [(note.title, fields["title"].line if "title" in fields else 1)]
    summary = [piece for key in _SUMMARY_KEYS if key in fields for piece in _strings(fields[key])]
    rest = [piece for key, node in fields.items() if key not in _NOT_PROPERTIES for piece in _strings(node)]
    for alias, line in _rejoined(note.aliases()):
        name, annotation = _split_alias(alias)
        identity.append((name, line))
        rest.append((annotation, line))
    if (node := note.kg.get("id")) and node.string:
        identity.append((node.string, node.line))
    if note.name != note.title:
        identity.append((note.name, 1))
    rest += [(tag, line) for tag, line in note.tags()[: -len(note.body.tags) or None] if tag[:3] != "kg/"]
    for line, text in enumerate(unparsed.split("\n"), 2):
        described = _SUMMARY_LINE(text)
        (summary if described else rest).append((described[1] if described else text, line))
    for number, pieces in ((IDENTITY, identity), (SUMMARY, summary), (PROPERTIES, rest)):
        if kept := [(" ".join(text.split()), line) for text, line in pieces if text.strip()]:
            lines = " ".join([str(line) for _, line in kept])
            yield Chunk(number, "", storable("\n".join([text for text, _ in kept])), kept[0][1], lines)


def _without_rendered(body: str) -> str:
    """What `render` wrote repeats the frontmatter's edges, and says nothing of its own."""
    parts, position = [], 0
    while (start := body.find(RENDER_BEGIN, position)) >= 0 and (end := body.find(RENDER_END, start)) >= 0:
        parts += [body[position:start], "\n" * body.count("\n", start, end)]
        position = end + len(RENDER_END)
    return "".join([*parts, body[position:]])


def _sections(note: Note, body: str, first_line: int) -> Iterator[Chunk]:
    lines = storable(_without_rendered(body)).split("\n")
    headings = note.body.headings[: LAST_CHUNK - SECTIONS]
    ends = [*(heading.line - first_line for heading in headings), len(lines)]
    if (lead := "\n".join(lines[: ends[0]])).strip():
        yield Chunk(SECTIONS, "", lead, first_line)
    for number, (heading, end) in enumerate(zip(headings, ends[1:], strict=True), SECTIONS + 1):
        text = "\n".join(lines[heading.line - first_line + 1 : end])
        yield Chunk(number, storable(heading.text), text, heading.line)


def _typed_names(note: Note, edge_keys: Collection[str]) -> Iterator[str]:
    for key, node in note.frontmatter.items():
        if key == "relationships":
            for item in node.items():
                if isinstance(item.value, str):
                    kind, links = parse_shorthand(item.value)
                    yield from (link.name for link in links if kind)
                elif isinstance(entry := item.value, dict) and "type" in entry and "target" in entry:
                    target, status = entry["target"].string, entry.get("status")
                    if target and not (status and status.value == "deprecated"):
                        yield from (link.name for link in find_links(target))
        elif key != "related" and field_key(key) in edge_keys:
            yield from (link.name for text, _ in _strings(node) for link in only_links(text))
    for field in note.body.fields:
        if field_key(field.key) in edge_keys and only_links(field.value):
            yield from (link.name for link in field.links)


def _links(note: Note, edge_keys: Collection[str]) -> dict[str, bool]:
    texts = {text for node in note.frontmatter.values() for text, _ in _strings(node) if "[" in text}
    written = [*note.body.links, *(link for text in texts for link in find_links(text))]
    links = {link.name: False for link in written} | dict.fromkeys(_typed_names(note, edge_keys), True)
    return {storable(name): typed for name, typed in links.items() if name}


def _text(node: Node | None) -> str | None:
    return node.value.strip() or None if node and isinstance(node.value, str) else None


def read_entry(path: str, data: bytes | str, limits: Limits, edge_keys: Collection[str]) -> Entry:
    """`data` is what `vault.note.load` returned."""
    note = parse_note(path, data, limits)
    identity = note.identity()
    text = "" if isinstance(data, str) else unix_lines(decode(data).text)
    start, end, body = frontmatter_span(text) or (0, 0, 0)
    chunks = [
        *_frontmatter_chunks(note, text[start:end] if identity.unreadable else ""),
        *_sections(note, text[body:], 1 + text.count("\n", 0, body)),
    ]
    sizes = [0, 0, 0]
    for chunk in chunks:
        sizes[min(chunk.number, PROPERTIES)] += len(chunk.heading) + len(chunk.text)
    successor = _text(note.kg.get("deprecated_by"))
    facts = Facts(
        path,
        identity.id,
        identity.title,
        list(identity.aliases),
        _text(note.kg.get("type")) or _text(note.frontmatter.get("type")),
        sorted({tag.lower() for tag, _ in note.tags()}),
        bool(successor) or _text(note.kg.get("status")) == "deprecated",
        successor,
        sizes,
    )
    return Entry(facts, chunks, _links(note, edge_keys))
