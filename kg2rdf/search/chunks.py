"""Cuts one note into the chunks that are searched, and takes from it what ranking needs."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from kg2rdf.core.mapping.facts import OWN_KEYS, NoteFacts
from kg2rdf.core.mapping.references import Reference, all_edges
from kg2rdf.core.notes.mask import RENDER_BEGIN, RENDER_END
from kg2rdf.core.notes.note import Note, name_of
from kg2rdf.search.words import storable

# A chunk's number within its note says what it is. Sections count up from SECTIONS.
IDENTITY, SUMMARY, PROPERTIES, SECTIONS = range(4)
CHUNK_BITS = 12
LAST_CHUNK = (1 << CHUNK_BITS) - 1

_SUMMARY_KEYS = ("description", "cause", "effect")
_NOT_PROPERTIES = OWN_KEYS.union(_SUMMARY_KEYS)
_SUMMARY_LINE = re.compile(rf"(?:{'|'.join(_SUMMARY_KEYS)}):(.*)").match
_OPENING = re.compile(r"(?<!\S)\(|（")
_RENDERED = re.compile(rf"{RENDER_BEGIN}.*?({RENDER_END}|\Z)", re.DOTALL)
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


class IndexedNote(NamedTuple):
    """What is known of a note without reading its chunks."""

    path: str
    id: str | None
    title: str | None
    aliases: list[str]
    types: list[tuple[str, bool]]
    """Each as written, and whether it is a link."""
    tags: list[str]
    deprecated: bool
    successor: str | None
    """An id."""
    sizes: list[int]
    """In characters: of the identity chunk, the summary and the rest."""
    node_types: tuple[str, ...]
    values: tuple[tuple[str, str], ...]
    """Those by which other notes can link to it, each after its key."""
    gives_way: bool = False
    is_file: bool = False
    """Whether it is a file of another kind, and no note."""
    is_prose: bool = True
    is_ascii: bool = True
    languages: Sequence[str] = ()
    """Those that its function words show."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] if self.is_file else name_of(self.path)


class IndexEntry(NamedTuple):
    note: IndexedNote
    chunks: list[Chunk]
    links: dict[tuple[str, str], bool]
    """Each name that it links to, as written and with any `target_id`, and whether by a typed edge."""
    references: list[Reference]


def chunk_of(row: Sequence[Any]) -> Chunk:
    """From a row of the table `chunks`."""
    return Chunk(row[0] & LAST_CHUNK, *row[1:])


def read_chunks(db: sqlite3.Connection, note: int) -> list[Chunk]:
    first = note << CHUNK_BITS
    rows = db.execute("SELECT * FROM chunks WHERE id BETWEEN ? AND ?", (first, first | LAST_CHUNK))
    return [chunk_of(row) for row in rows]


def field_sizes(chunks: Iterable[Chunk]) -> list[int]:
    sizes = [0, 0, 0]
    for chunk in chunks:
        sizes[min(chunk.number, PROPERTIES)] += len(chunk.heading) + len(chunk.text)
    return sizes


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


def _frontmatter_chunks(facts: NoteFacts, unparsed: str) -> Iterator[Chunk]:
    note = facts.note
    identity = [facts.title[:2]]
    summary = [value[:2] for key in _SUMMARY_KEYS for value in facts.field(key)]
    rest = [value[:2] for key in note.frontmatter if key not in _NOT_PROPERTIES for value in facts.field(key)]
    for alias, line in _rejoined([alias[:2] for alias in facts.aliases]):
        name, annotation = _split_alias(alias)
        identity.append((name, line))
        rest.append((annotation, line))
    if note_id := facts.id:
        identity.append(note_id[:2])
    if note.name != facts.title.text:
        identity.append((note.name, 1))
    rest += [tag[:2] for tag in note.frontmatter_tags() if tag.text[:3] != "kg/"]
    for line, text in enumerate(unparsed.split("\n"), 2):
        described = _SUMMARY_LINE(text)
        (summary if described else rest).append((described[1] if described else text, line))
    for number, pieces in ((IDENTITY, identity), (SUMMARY, summary), (PROPERTIES, rest)):
        if kept := [(" ".join(text.split()), line) for text, line in pieces if text.strip()]:
            lines = " ".join([str(line) for _, line in kept])
            yield Chunk(number, "", storable("\n".join([text for text, _ in kept])), kept[0][1], lines)


def _without_rendered(body: str) -> str:
    """What `render` wrote repeats the frontmatter's edges, and says nothing of its own."""
    return _RENDERED.sub(lambda block: "\n" * block[0].count("\n") if block[1] else block[0], body)


def _sections(note: Note) -> Iterator[Chunk]:
    lines, first_line = storable(_without_rendered(note.body_text)).split("\n"), note.body_line
    headings = note.body.headings[: LAST_CHUNK - SECTIONS]
    ends = [*(heading.line - first_line for heading in headings), len(lines)]
    if (lead := "\n".join(lines[: ends[0]])).strip():
        yield Chunk(SECTIONS, "", lead, first_line)
    for number, (heading, end) in enumerate(zip(headings, ends[1:], strict=True), SECTIONS + 1):
        text = "\n".join(lines[heading.line - first_line + 1 : end])
        yield Chunk(number, storable(heading.text), text, heading.line)


def index_entry(facts: NoteFacts) -> IndexEntry:
    note, identity, edges = facts.note, facts.identity(), all_edges(facts)
    unreadable = any(flaw.kind == "unreadable" for flaw in note.flaws)
    chunks = [*_frontmatter_chunks(facts, note.yaml_text if unreadable else ""), *_sections(note)]
    indexed = IndexedNote(
        note.path,
        identity.id,
        identity.title,
        list(identity.aliases),
        [(kind.name.text, kind.linked) for kind in facts.types],
        sorted({tag.text.lower() for tag in facts.tags}),
        bool(facts.deprecation),
        facts.successor.text if facts.successor else None,
        field_sizes(chunks),
        identity.types,
        identity.values,
        identity.gives_way,
    )
    by_name = [edge for edge, reference in edges if not reference]
    # In the frontmatter, as in `related`, a name means the note that a `target_id` chose for it.
    chosen = {edge.target.text: edge.target_id for edge in by_name if edge.target_id}
    links = {(link.text, chosen.get(link.text, "") if link.node else ""): False for link in facts.links}
    links |= {(edge.target.text, edge.target_id): True for edge in by_name if not edge.withdrawn}
    named = {(storable(name), storable(wanted)): typed for (name, wanted), typed in links.items() if name}
    return IndexEntry(indexed, chunks, named, [reference for _, reference in edges if reference])
