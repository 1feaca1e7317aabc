"""A long document as chapters, sections, blocks and the edges between blocks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import fold

PROVABLE = ("definition", "theorem", "lemma", "proposition", "corollary", "conjecture")
COMMENTARY = ("remark", "example")
KINDS = (*PROVABLE, *COMMENTARY, "algorithm", "proof", "simulator", "prose", "equation", "diagram", "table")
STATUSES = ("not_started", "stated", "has_sorry", "proved", "mathlib_ok")
RELATIONS = ("uses", "interprets", "of", "proofs", "examples")
LISTED_BY_STATEMENT = ("proofs", "examples")
"""The relations that the needed block writes, so that the edge runs towards the writer."""
MAP_PATH = "docs/reorganization-map.md"


@dataclass(frozen=True)
class Problem:
    """A fault in the sources. The rest is read all the same."""

    kind: str
    message: str
    path: str
    line: int
    label: str | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Block:
    key: str
    """Its label, or where it is written if it has none of its own. Unique in the paper."""
    kind: str
    path: str
    line: int
    labels: tuple[str, ...] = ()
    title: str = ""
    text: str = ""
    lean: tuple[str, ...] = ()
    status: str | None = None
    entry: str = ""
    """How its manifest lists it."""
    manifest: str = ""
    """The file that lists it."""
    home: str | None = None
    """In a folio, the folder in which its entry was found."""
    files: tuple[str, ...] = ()
    """What goes along when it moves to another chapter's folder."""
    last_line: int = 0
    """In LaTeX, where it ends with the proof that follows it."""
    pinned: bool = False
    """Moving it would change more than its place, so no proposal does."""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    path: str
    line: int
    blocks: tuple[str, ...]
    """In reading order, those of its subsections included."""
    label: str | None = None
    cuts: tuple[tuple[int, str | None], ...] = ()
    """Where it can be split: how many blocks stay, and the comment or subheading that stands there."""
    mergeable: bool = True
    """Whether its blocks can join the section before it with nothing lost but its heading."""


@dataclass(frozen=True)
class Chapter:
    key: str
    title: str
    path: str
    line: int
    sections: tuple[Section, ...]
    """Those that hold no block included."""
    number: int | None = None
    folder: str | None = None
    """Where its blocks' files are, if it has a folder to itself."""

    @property
    def blocks(self) -> list[str]:
        return [key for section in self.sections for key in section.blocks]

    @property
    def heading(self) -> str:
        return self.title if self.number is None else f"{self.number}. {self.title}"


class Edge(NamedTuple):
    """`source` needs `target` by the time that the reader has passed `judged_from`."""

    source: str
    target: str
    judged_from: str
    relation: str
    path: str
    line: int
    foreshadowed: bool = False
    """The source says that it looks ahead on purpose, so the edge asks for no order."""


class Reference(NamedTuple):
    """A block's use of something in another paper."""

    block: str
    target: str
    relation: str
    path: str
    line: int


@dataclass(frozen=True)
class Paper:
    folder: Path
    format: str
    title: str
    chapters: tuple[Chapter, ...]
    blocks: Mapping[str, Block]
    """By key, in reading order."""
    edges: tuple[Edge, ...]
    foreshadows: tuple[tuple[str, str], ...]
    problems: tuple[Problem, ...]
    fingerprint: str
    reserved: frozenset[str] = frozenset()
    """Paths that no moved file may take: whatever the chapters' folders hold or their manifests list."""
    other_papers: tuple[Reference, ...] = ()
    formal: tuple[tuple[str, str], ...] = ()

    def sections(self) -> Iterator[Section]:
        """Those that hold a block."""
        return (section for chapter in self.chapters for section in chapter.sections if section.blocks)

    @cached_property
    def position(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.blocks)}

    @cached_property
    def section_of(self) -> dict[str, Section]:
        return {key: section for section in self.sections() for key in section.blocks}

    @cached_property
    def chapter_of(self) -> dict[str, Chapter]:
        return {key: chapter for chapter in self.chapters for key in chapter.blocks}

    @cached_property
    def forward(self) -> list[Edge]:
        return list(filter(self.is_forward, self.edges))

    def is_forward(self, edge: Edge) -> bool:
        return self.looks_ahead(edge) and not edge.foreshadowed

    def looks_ahead(self, edge: Edge) -> bool:
        return self.position[edge.target] > self.position[edge.judged_from]

    def leaves_chapter(self, edge: Edge) -> bool:
        """For a forward reference, this means that it runs into a later chapter."""
        return self.chapter_of[edge.judged_from] is not self.chapter_of[edge.target]

    def find_block(self, name: str) -> Block:
        if name in self.blocks:
            return self.blocks[name]
        for block in self.blocks.values():
            if name in block.labels:
                return block
        hint = did_you_mean(name, self.blocks, 3) or " `kg2rdf paper analyze --json` lists the labels."
        raise Kg2rdfError(f'No block is labelled "{name}".{hint}')

    def find_chapter(self, name: str) -> Chapter:
        """By folder or file name, title or number."""
        for chapter in self.chapters:
            if fold(name.strip().rstrip("/")) in (fold(chapter.key), fold(chapter.title)):
                return chapter
        for chapter in self.chapters:
            if chapter.number is not None and name.strip() == str(chapter.number):
                return chapter
        listed = "".join(f"\n  {chapter.key} ({chapter.heading})" for chapter in self.chapters[:50])
        raise Kg2rdfError(f'No chapter is called "{name}". Give its name, title or number:{listed}')
