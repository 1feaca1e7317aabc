"""`analyze`: a paper's counts, findings and proposals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.jsonform import json_object, json_value
from kg2rdf.base.paths import PathLike
from kg2rdf.paper import last_listing
from kg2rdf.paper.heuristics import Coupling, Finding, PaperQueries
from kg2rdf.paper.lean import with_lean
from kg2rdf.paper.model import Chapter, Paper, Problem, Reference
from kg2rdf.paper.proposals import Proposal, propose
from kg2rdf.paper.reading import open_folder, read_sources
from kg2rdf.paper.thresholds import Overrides, Thresholds, load_thresholds


@dataclass(frozen=True)
class Summary:
    chapters: int
    sections: int
    blocks: int
    edges: int
    cross_chapter_edges: int
    cross_section_edges: int
    forward_references: int
    unresolved: int
    energy: int


@dataclass(frozen=True)
class Analysis:
    summary: Summary
    findings: tuple[Finding, ...]
    proposals: tuple[Proposal, ...]
    problems: tuple[Problem, ...]
    coupling: Mapping[str, Coupling]
    chapters: tuple[Chapter, ...]
    """Those that were asked for."""
    paper: Paper
    thresholds: Thresholds

    @property
    def needs_action(self) -> bool:
        return self.summary.forward_references > self.thresholds.max_forward_references

    @property
    def other_papers(self) -> tuple[Reference, ...]:
        """What the blocks use in other papers."""
        keys = {key for chapter in self.chapters for key in chapter.blocks}
        return tuple(reference for reference in self.paper.other_papers if reference.block in keys)

    def to_json(self) -> dict[str, Any]:
        report = json_object(self, "summary", "needs_action", "findings", "proposals", "problems")
        return report | {"other_papers": json_value(self.other_papers), "graph": self._graph()}

    def _graph(self) -> dict[str, Any]:
        paper = self.paper
        blocks = {key: paper.blocks[key] for chapter in self.chapters for key in chapter.blocks}
        edges = [edge for edge in paper.edges if edge.source in blocks]
        return {
            "title": paper.title,
            "format": paper.format,
            "chapters": list(map(self._chapter, self.chapters)),
            "blocks": [
                {
                    "label": key,
                    "kind": block.kind,
                    "title": block.title or None,
                    "position": paper.position[key] + 1,
                    "chapter": paper.chapter_of[key].key,
                    "section": paper.section_of[key].key,
                    **json_object(block, "status", "path", "line"),
                }
                for key, block in blocks.items()
            ],
            "edges": [edge._asdict() | {"forward": paper.is_forward(edge)} for edge in edges],
            "formal_edges": [
                {"source": one, "target": other} for one, other in paper.formal if one in blocks
            ],
        }

    def _chapter(self, chapter: Chapter) -> dict[str, Any]:
        return {
            "id": chapter.key,
            "title": chapter.title,
            "number": chapter.number,
            "coupling": json_value(self.coupling.get(chapter.key)),
            "sections": [
                {"id": section.key, **json_object(section, "title", "label", "blocks")}
                for section in chapter.sections
                if section.blocks
            ],
        }


def _problems_of(paper: Paper, chapter: Chapter) -> tuple[Problem, ...]:
    """Less those that are plainly another chapter's."""

    def paths(of: Chapter) -> set[str]:
        sections = (section.path for section in of.sections)
        return {of.path, *sections, *(paper.blocks[key].path for key in of.blocks)}

    others = [other for other in paper.chapters if other is not chapter]
    own, foreign = paths(chapter), {path for other in others for path in paths(other)}
    folders = {other.folder for other in others if other.folder}
    folders |= {paper.blocks[key].home or "/" for other in others for key in other.blocks}
    return tuple(
        problem
        for problem in paper.problems
        if problem.path in own or not (problem.path in foreign or problem.path.rpartition("/")[0] in folders)
    )


def _summary(
    paper: Paper, chapters: tuple[Chapter, ...], findings: list[Finding], problems: tuple[Problem, ...]
) -> Summary:
    keys = {key for chapter in chapters for key in chapter.blocks}
    edges = [edge for edge in paper.edges if edge.source in keys]
    across_chapters = sum(paper.chapter_of[e.source] is not paper.chapter_of[e.target] for e in edges)
    across_sections = sum(paper.section_of[e.source] is not paper.section_of[e.target] for e in edges)
    distances = [finding.details["distance"] for finding in findings if finding.heuristic == "H1"]
    return Summary(
        chapters=len(chapters),
        sections=sum(bool(section.blocks) for chapter in chapters for section in chapter.sections),
        blocks=len(keys),
        edges=len(edges),
        cross_chapter_edges=across_chapters,
        cross_section_edges=across_sections - across_chapters,
        forward_references=len(distances),
        unresolved=len({problem.label for problem in problems if problem.kind == "unknown-label"}),
        energy=sum(distances),
    )


def analyze(
    folder: PathLike,
    *,
    chapter: str | None = None,
    proposals: bool = False,
    thresholds: Overrides | None = None,
    formal: PathLike | None = None,
    status: PathLike | None = None,
    root: PathLike | None = None,
    engine: str | None = None,
    cache_dir: PathLike | None = None,
) -> Analysis:
    """Run heuristics H1 to H7 on the paper in `folder`. Nothing is written there.

    `chapter` narrows the result to what starts in one chapter; proposals keep the ids that they have
    in the whole paper.
    """
    sources, settings = open_folder(folder, root=root, engine=engine, cache_dir=cache_dir)
    limits = load_thresholds(settings, thresholds)
    paper = with_lean(read_sources(sources), formal, status)
    chapters = paper.chapters if chapter is None else (paper.find_chapter(chapter),)
    wanted = {item.key for item in chapters}
    queries = PaperQueries(paper, limits, settings.engine)
    findings = [finding for finding in queries.findings() if finding.chapter in wanted]
    problems = paper.problems if chapter is None else _problems_of(paper, chapters[0])
    offered = []
    if proposals:
        offered = [item for item in propose(paper, limits) if not wanted.isdisjoint(item.chapters)]
        last_listing.remember(settings.cache_dir, paper, limits)
    return Analysis(
        _summary(paper, chapters, findings, problems),
        tuple(findings),
        tuple(offered),
        problems,
        {key: coupling for key, coupling in queries.coupling().items() if key in wanted},
        chapters,
        paper,
        limits,
    )
