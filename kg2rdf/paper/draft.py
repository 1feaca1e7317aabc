"""Collects what a reader finds, and resolves its labels to make a Paper."""

import dataclasses
import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.text import fold
from kg2rdf.paper.model import LISTED_BY_STATEMENT, Block, Chapter, Edge, Paper, Problem, Reference, Section
from kg2rdf.paper.other_papers import OtherPapers
from kg2rdf.paper.sources import Sources

# Each hint searches every label, so thousands of them would take quadratic time.
_HINTS = 50


class LabelUse(NamedTuple):
    """A block's use of a label. `writer` and `judged_from` count blocks from 0."""

    writer: int
    relation: str
    label: str
    path: str
    line: int
    judged_from: int | None = None
    block: int | None = None
    """The block meant, where the reader has found it by other means than its label."""


@dataclass
class SectionDraft:
    title: str
    path: str
    line: int
    label: str | None = None
    blocks: list[int] = field(default_factory=list)
    cuts: dict[int, str | None] = field(default_factory=dict)
    mergeable: bool = True


@dataclass
class ChapterDraft:
    name: str
    title: str
    path: str
    line: int
    numbered: bool = True
    folder: str | None = None
    sections: list[SectionDraft] = field(default_factory=list)


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", fold(text))[:60].strip("-")


def unique(name: str, taken: Container[str]) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}-{number}"
    return candidate


def _edges(
    uses: list[tuple[LabelUse, int]], keys: list[str]
) -> tuple[tuple[Edge, ...], tuple[tuple[str, str], ...]]:
    found: dict[tuple[int, int], tuple[int, LabelUse]] = {}
    ahead = set()
    for use, other in uses:
        if use.relation == "foreshadows":
            ahead.add((use.writer, other))
        elif other != use.writer:
            pair = (other, use.writer) if use.relation in LISTED_BY_STATEMENT else (use.writer, other)
            at = pair[0] if use.judged_from is None else use.judged_from
            if pair not in found or at < found[pair][0]:
                found[pair] = at, use
    edges = tuple(
        Edge(
            keys[source], keys[target], keys[at], use.relation, use.path, use.line, (source, target) in ahead
        )
        for (source, target), (at, use) in sorted(found.items())
    )
    return edges, tuple((keys[source], keys[target]) for source, target in sorted(ahead))


@dataclass
class PaperDraft:
    """A block's `key` here is the one that it keeps if it turns out to have no label of its own."""

    sources: Sources
    format: str
    title: str = ""
    chapters: list[ChapterDraft] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    label_uses: list[LabelUse] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    pinned: set[int] = field(default_factory=set)
    reserved: set[str] = field(default_factory=set)
    listed: dict[str, int | None] = field(default_factory=dict)
    """Each file that a manifest has listed, and the block that it gave, if it gave one."""
    unlisted: dict[str, str] = field(default_factory=dict)
    """The file of each label whose block no manifest lists."""

    def report(self, kind: str, message: str, path: str, line: int, label: str | None = None) -> None:
        self.problems.append(Problem(kind, message, path, line, label))

    def is_listed_twice(self, file: str, name: str, path: str, line: int) -> bool:
        """Record that a manifest lists `file` as `name`, and report it if one did so before."""
        if twice := file in self.listed:
            self.report("listed-twice", f'"{name}" is listed twice. Remove one.', path, line)
        if (first := self.listed.setdefault(file, None)) is not None:
            self.pinned.add(first)
        return twice

    def report_unlisted(self, entry: str, path: str, line: int, label: str | None) -> None:
        message = f'No section lists this block, so it is left out. Add "{entry}" to one.'
        self.report("unlisted-block", message, path, line, label)
        self.unlisted[label or ""] = path

    def last_chapter(self, path: str, line: int) -> ChapterDraft:
        """What comes before any chapter heading is a chapter, named after the paper."""
        if not self.chapters:
            title = self.title or "Untitled"
            self.chapters.append(ChapterDraft(slug(title), title, path, line, numbered=False))
        return self.chapters[-1]

    def last_section(self, path: str, line: int) -> SectionDraft:
        """Blocks before a chapter's first section heading are a section, named after the chapter."""
        if not (chapter := self.last_chapter(path, line)).sections:
            chapter.sections.append(SectionDraft(chapter.title, chapter.path, chapter.line))
        return chapter.sections[-1]

    def add(self, block: Block) -> int:
        """Put a block at the end of the last section."""
        self.chapters[-1].sections[-1].blocks.append(len(self.blocks))
        self.listed[block.path] = len(self.blocks)
        self.blocks.append(block)
        return len(self.blocks) - 1

    def finish(self) -> Paper:
        owners = self._label_owners()
        blocks: dict[str, Block] = {}
        for index, block in enumerate(self.blocks):
            labels = tuple(label for label in block.labels if owners[label] == index)
            key = labels[0] if labels else block.key
            while not labels and (key in owners or key in blocks):
                key += "'"
            blocks[key] = dataclasses.replace(block, key=key, labels=labels, pinned=index in self.pinned)
        keys = list(blocks)
        uses, other_papers = self._resolved(owners, keys)
        edges, foreshadows = _edges(uses, keys)
        return Paper(
            self.sources.folder,
            self.format,
            self.title or self.sources.folder.name,
            self._chapters(keys),
            blocks,
            edges,
            foreshadows,
            tuple(sorted(dict.fromkeys(self.problems), key=lambda problem: (problem.path, problem.line))),
            self.sources.fingerprint(),
            frozenset(self.reserved),
            other_papers,
        )

    def _label_owners(self) -> dict[str, int]:
        owners: dict[str, int] = {}
        for index, block in enumerate(self.blocks):
            for label in block.labels:
                if (owner := owners.setdefault(label, index)) != index:
                    first = self.blocks[owner]
                    message = (
                        f'Duplicate label "{label}": {first.path}:{first.line} has it already, '
                        "and edges go there. Rename one of them."
                    )
                    self.report("duplicate-label", message, block.path, block.line, label)
                    self.pinned |= {owner, index}
        return owners

    def _resolved(
        self, owners: dict[str, int], keys: list[str]
    ) -> tuple[list[tuple[LabelUse, int]], tuple[Reference, ...]]:
        """Each use of a block with the block meant, and the references to other papers."""
        uses, references = [], []
        hints: dict[str, str] = {}
        elsewhere, own_name = OtherPapers([*owners, *self.unlisted]), f"{self.sources.folder.name}:"
        for use in self.label_uses:
            other = owners.get(use.label) if use.block is None else use.block
            if other is None:
                other = owners.get(use.label.removeprefix(own_name))
            if other is not None:
                uses.append((use, other))
            elif use.label in elsewhere and not use.label.startswith(own_name):
                references.append(Reference(keys[use.writer], use.label, use.relation, use.path, use.line))
            else:
                self._report_unknown(use, owners, hints)
        return uses, tuple(dict.fromkeys(references))

    def _report_unknown(self, use: LabelUse, owners: dict[str, int], hints: dict[str, str]) -> None:
        label = use.label
        if label in self.unlisted:
            hints[label] = f" It is in {self.unlisted[label]}, which no section lists."
        elif label not in hints:
            near = did_you_mean(label, owners) if len(hints) < _HINTS else ""
            hints[label] = near or " Correct it, or give a block that label."
        message = f'Unknown label "{label}" in {use.relation}.{hints[label]}'
        self.report("unknown-label", message, use.path, use.line, label)

    def _chapters(self, keys: list[str]) -> tuple[Chapter, ...]:
        chapters: dict[str, Chapter] = {}
        number = 0
        for chapter in self.chapters:
            name = unique(chapter.name or "chapter", chapters)
            number += chapter.numbered
            sections = tuple(
                Section(
                    f"{name}/{index}",
                    section.title,
                    section.path,
                    section.line,
                    tuple(keys[block] for block in section.blocks),
                    section.label,
                    tuple(cut for cut in sorted(section.cuts.items()) if 0 < cut[0] < len(section.blocks)),
                    section.mergeable,
                )
                for index, section in enumerate(chapter.sections, 1)
            )
            shown = number if chapter.numbered else None
            chapters[name] = Chapter(
                name, chapter.title, chapter.path, chapter.line, sections, shown, chapter.folder
            )
        return tuple(chapters.values())
