"""`check`: the placement rules for what is new or changed in a paper."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.git import repository_of
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.paths import PathLike
from kg2rdf.base.text import count
from kg2rdf.paper.comparison import Comparison, compare
from kg2rdf.paper.heuristics import PaperQueries
from kg2rdf.paper.misplaced_blocks import misplaced
from kg2rdf.paper.model import MAP_PATH, Paper, Problem
from kg2rdf.paper.reading import NoPaperError, open_folder, read_sources
from kg2rdf.paper.sources import Sources
from kg2rdf.paper.thresholds import Overrides, load_thresholds


@dataclass(frozen=True)
class Breach:
    rule: str
    description: str
    blocks: tuple[str, ...]
    suggestion: str
    path: str
    line: int


@dataclass(frozen=True)
class Placement:
    since: str | None
    """The revision compared with. None when there is none, so that every block counts as new."""
    changed: tuple[str, ...]
    moved: tuple[str, ...]
    breaches: tuple[Breach, ...]
    advice: tuple[Breach, ...]
    problems: tuple[Problem, ...]

    @property
    def ok(self) -> bool:
        return not self.breaches

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **json_object(self)}


def _edge_breaches(queries: PaperQueries, old: Paper, comparison: Comparison) -> Iterator[Breach]:
    now = comparison.now_called
    known = {(now.get(edge.source), now.get(edge.target)): old.leaves_chapter(edge) for edge in old.forward}
    for block, needs, distance, _, later, path, line in queries.rows("forward-references"):
        if (block, needs) not in known:
            text = f"New forward reference: {block} needs {needs}, {count(distance, 'block')} ahead"
            yield Breach("forward-reference", text, (block, needs), f"Put {needs} first.", path, line)
        if later and not known.get((block, needs)):
            title = queries.paper.chapter_of[needs].title
            text = f'New edge into a later chapter: {block} needs {needs} in "{title}"'
            advice = f'Move {block} to "{title}" or later, or bring {needs} forward.'
            yield Breach("later-chapter", text, (block, needs), advice, path, line)


def _size_breaches(queries: PaperQueries, comparison: Comparison) -> Iterator[Breach]:
    """A section that was out of bounds already is a breach only when it gets further out."""
    least, most = queries.thresholds.min_section_blocks, queries.thresholds.max_section_blocks
    for query in ("sparse-sections", "dense-sections"):
        for *_, key in queries.rows(query):
            section, dense = queries.sections[key], query == "dense-sections"
            size, former = len(section.blocks), comparison.formerly.get(section.key)
            was = len(former.blocks) if former else 0 if dense else least
            if size > was if dense else size < min(was, least):
                text = f'"{section.title}" has {count(size, "block")}; a section holds {least} to {most}'
                advice = "Split it." if dense else "Merge it with a neighbour, or open it with prose."
                yield Breach("section-size", text, section.blocks, advice, section.path, section.line)


def _table_breaches(queries: PaperQueries, comparison: Comparison) -> Iterator[Breach]:
    for key, rows in queries.rows("embedded-tables"):
        if key in comparison.changed:
            block = queries.paper.blocks[key]
            text = f"{key} holds a table of {rows} rows, over {queries.thresholds.max_table_rows}"
            yield Breach(
                "embedded-table", text, (key,), "Make the table a block of its own.", block.path, block.line
            )


def _map_breaches(paper: Paper, moved: tuple[str, ...], now: Sources, then: Sources) -> Iterator[Breach]:
    written, former = ((sources.peek(MAP_PATH) or b"").split() for sources in (now, then))
    if moved and written in ([], former):
        named = ", ".join(moved[:5]) + ", …" * (len(moved) > 5)
        text = f"{count(len(moved), 'block')} moved ({named}), but {MAP_PATH} is not updated"
        section = paper.section_of[moved[0]]
        yield Breach(
            "map", text, moved, "Note the move there, as `paper apply` does.", section.path, section.line
        )


def _advice(paper: Paper, keys: set[str]) -> Iterator[Breach]:
    titles = {chapter.key: chapter.title for chapter in paper.chapters}
    for key, chapters, total in misplaced(paper, keys):
        block, where = paper.blocks[key], " and ".join(f'"{titles[chapter]}"' for chapter in chapters)
        text = f"The words of {key}, and {sum(chapters.values())} of its {total} edges, belong to {where}"
        if len(chapters) == 1:
            yield Breach("other-chapter", text, (key,), "Consider moving it.", block.path, block.line)
        else:
            yield Breach("two-chapters", text, (key,), "Consider splitting it.", block.path, block.line)


def _committed(sources: Sources, since: str | None) -> Sources | None:
    """The sources as of a revision. None if none was named and there is no HEAD."""
    try:
        repository = repository_of(sources.folder)
        if not (commit := repository.resolve("HEAD" if since is None else since)):
            raise Kg2rdfError(
                "There is no such revision. Name a commit of the repository that holds the paper."
            )
    except Kg2rdfError as error:
        if since is None:
            return None
        raise Kg2rdfError(f'Cannot compare with "{since}". {error.message}', sources.folder) from None
    return sources.at_commit(repository, commit)


def check(
    folder: PathLike,
    *,
    since: str | None = None,
    thresholds: Overrides | None = None,
    root: PathLike | None = None,
    engine: str | None = None,
) -> Placement:
    """Hold what has changed since a Git revision, by default HEAD, to the placement rules."""
    sources, settings = open_folder(folder, root=root, engine=engine)
    paper = read_sources(sources)
    committed = _committed(sources, since)
    then = committed or sources.with_overlay({}, detached=True)
    compared = (since or "HEAD") if committed else None
    try:
        old = read_sources(then)
    except NoPaperError:
        old = dataclasses.replace(paper, chapters=(), blocks={}, edges=())
    except Kg2rdfError as error:
        message = f"The paper cannot be read as of {compared}, so choose another --since: {error}"
        raise Kg2rdfError(message) from None
    comparison = compare(old, paper)
    queries = PaperQueries(paper, load_thresholds(settings, thresholds), settings.engine)
    moved = tuple(key for key in paper.blocks if key in comparison.moved)
    breaches = (
        *_edge_breaches(queries, old, comparison),
        *_size_breaches(queries, comparison),
        *_table_breaches(queries, comparison),
        *_map_breaches(paper, moved, sources, then),
    )
    changed = tuple(key for key in paper.blocks if key in comparison.changed)
    advice = tuple(_advice(paper, comparison.changed | comparison.moved))
    return Placement(compared, changed, moved, breaches, advice, paper.problems)
