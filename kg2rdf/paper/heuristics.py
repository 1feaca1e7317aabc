"""Runs the heuristics' queries and puts their rows into words."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from kg2rdf.base.text import count
from kg2rdf.core.store.dataset import UNREASONED
from kg2rdf.core.store.named import named_query
from kg2rdf.paper.mapping import iri, to_dataset
from kg2rdf.paper.model import Paper
from kg2rdf.paper.thresholds import Thresholds

HEURISTICS = {
    "H1": ("HIGH", "Forward references"),
    "H2": ("MEDIUM", "Edges into later chapters"),
    "H3": ("MEDIUM", "Coupled sections"),
    "H4": ("LOW", "Sparse sections"),
    "H5": ("LOW", "Dense sections"),
    "H6": ("LOW", "Isolated blocks"),
    "H7": ("INFO", "Balance of statements and commentary"),
}


@dataclass(frozen=True)
class Finding:
    heuristic: str
    severity: str
    description: str
    blocks: tuple[str, ...]
    suggestion: str
    chapter: str
    path: str
    line: int
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "details"}
        return {**own, "blocks": list(self.blocks), **self.details}


@dataclass(frozen=True)
class Coupling:
    inner_edges: int
    cross_section_edges: int
    share: float
    rating: str


class PaperQueries:
    """A paper in a store, and the answers that the queries in queries/paper/ give about it."""

    def __init__(self, paper: Paper, thresholds: Thresholds, engine: str = "fast"):
        self.paper = paper
        self.thresholds = thresholds
        self.dataset = to_dataset(paper, engine)
        self.sections = {iri(section): section for section in paper.sections()}
        self.chapters = {iri(chapter): chapter for chapter in paper.chapters}
        self._rows: dict[str, list[tuple[Any, ...]]] = {}

    def rows(self, name: str) -> list[tuple[Any, ...]]:
        if name not in self._rows:
            query, values = named_query(f"paper/{name}"), dataclasses.asdict(self.thresholds)
            bindings = {parameter.name: values[parameter.name] for parameter in query.parameters}
            self._rows[name] = self.dataset.select(query.text, bindings, graphs=UNREASONED)
        return self._rows[name]

    def coupling(self) -> dict[str, Coupling]:
        return {
            self.chapters[chapter].key: Coupling(inner, crossing, float(share), rating)
            for _, inner, crossing, share, rating, chapter in self.rows("chapter-coupling")
        }

    def findings(self) -> list[Finding]:
        order = (self._forward_references, self._later_chapters, self._coupled_sections)
        balance = (self._sparse_sections, self._dense_sections, self._isolated_blocks, self._unbalanced)
        return [finding for heuristic in (*order, *balance) for finding in heuristic()]

    def _finding(
        self, code: str, text: str, blocks: tuple[str, ...], advice: str, at: tuple[str, int], **details: Any
    ) -> Finding:
        chapter = details.pop("chapter", None) or self.paper.chapter_of[blocks[0]].key
        return Finding(code, HEURISTICS[code][0], text, blocks, advice, chapter, *at, details)

    def _on_section(self, code: str, section_iri: str, text: str, advice: str, **details: Any) -> Finding:
        section = self.sections[section_iri]
        chapter = self.paper.chapter_of[section.blocks[0]]
        description = f'"{section.title}" in "{chapter.title}" {text}'
        at = section.path, section.line
        return self._finding(code, description, section.blocks, advice, at, section=section.key, **details)

    def _forward_references(self) -> Iterator[Finding]:
        for block, needs, distance, on_cycle, later, path, line in self.rows("forward-references"):
            text = f"{block} needs {needs}, {count(distance, 'block')} ahead"
            text += f' in "{self.paper.chapter_of[needs].title}"' if later else ""
            advice = "Move the needed block earlier or the other later."
            if on_cycle:
                text += " (on a cycle)"
                advice = "No order cures a cycle: drop one of its edges, or split one of its blocks."
            elif self.paper.format != "blueprint":
                advice += " If the look ahead is deliberate, list it under foreshadows."
            yield self._finding(
                "H1", text, (block, needs), advice, (path, line), distance=distance, on_cycle=on_cycle
            )

    def _later_chapters(self) -> Iterator[Finding]:
        offenders: dict[str, Counter[str]] = {}
        for edge in filter(self.paper.leaves_chapter, self.paper.forward):
            offenders.setdefault(self.paper.chapter_of[edge.judged_from].key, Counter())[edge.source] += 1
        for key, group in itertools.groupby(self.rows("later-chapters"), lambda row: row[4]):
            chapter, rows = self.chapters[key], list(group)
            worst = dict(offenders[chapter.key].most_common(5))
            into = ", ".join(f'{row[2]} into "{row[1]}"' for row in rows)
            most = ", ".join(f"{block} ({edges})" for block, edges in worst.items())
            yield self._finding(
                "H2",
                f'"{chapter.title}" has {count(rows[0][3], "edge")} into later chapters: {into}. Worst: {most}',
                tuple(worst),
                "Put the needed chapter first, or move the worst blocks into it.",
                (chapter.path, chapter.line),
                chapter=chapter.key,
                edges=rows[0][3],
                pairs=[{"chapter": self.chapters[row[5]].key, "edges": row[2]} for row in rows],
            )

    def _coupled_sections(self) -> Iterator[Finding]:
        ends: dict[frozenset[str], set[str]] = {}
        for edge in self.paper.edges:
            one, other = self.paper.section_of[edge.source], self.paper.section_of[edge.target]
            if one is not other:
                ends.setdefault(frozenset((one.key, other.key)), set()).update(edge[:2])
        coupling = self.coupling()
        for _, _, edges, *pair in self.rows("coupled-sections"):
            first, second = (self.sections[key] for key in pair)
            chapter = self.paper.chapter_of[first.blocks[0]]
            yield self._finding(
                "H3",
                f'"{first.title}" and "{second.title}" in "{chapter.title}" have {count(edges, "edge")} between them',
                tuple(sorted(ends[frozenset((first.key, second.key))], key=self.paper.position.__getitem__)),
                "Keep the two together, or gather the blocks that they share in one of them.",
                (second.path, second.line),
                sections=[first.key, second.key],
                edges=edges,
                coupling=coupling[chapter.key].share,
                rating=coupling[chapter.key].rating,
            )

    def _sparse_sections(self) -> Iterator[Finding]:
        for _, blocks, section in self.rows("sparse-sections"):
            advice = "Merge it with a neighbour, or open it with prose."
            yield self._on_section("H4", section, f"has only {count(blocks, 'block')} besides prose", advice)

    def _dense_sections(self) -> Iterator[Finding]:
        for _, blocks, section in self.rows("dense-sections"):
            yield self._on_section("H5", section, f"has {count(blocks, 'block')}", "Split it.")

    def _isolated_blocks(self) -> Iterator[Finding]:
        for block, path, line in self.rows("isolated-blocks"):
            text = f"The {self.paper.blocks[block].kind} {block} has no edge either way"
            yield self._finding(
                "H6", text, (block,), "Say what it uses or what uses it, or cut it.", (path, line)
            )

    def _unbalanced(self) -> Iterator[Finding]:
        for _, commentary, provable, section in self.rows("unbalanced-sections"):
            asides = count(commentary, "remark or example", "remarks and examples")
            advice = (
                "See whether a remark should be a statement." if commentary > provable else "Add an example."
            )
            text = f"has {asides} to {count(provable, 'provable block')}"
            yield self._on_section("H7", section, text, advice, commentary=commentary, provable=provable)
