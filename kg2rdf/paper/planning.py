"""Works out the files that a proposal changes, and proves the result by reading it again."""

import datetime
import posixpath
import re

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import decode
from kg2rdf.paper.folio_edit import FolioEditor
from kg2rdf.paper.folio_imports import with_imports_moved
from kg2rdf.paper.markdown_edit import MarkdownEditor
from kg2rdf.paper.model import MAP_PATH, Paper
from kg2rdf.paper.proposals import Proposal
from kg2rdf.paper.reading import read_sources
from kg2rdf.paper.simulation import Simulator
from kg2rdf.paper.sources import Sources
from kg2rdf.session.writer import recode

_MAP_HEAD = """\
# Reorganization map

What has moved, oldest first.

| Date | Change | Blocks | From | To |
|---|---|---|---|---|
"""


def intended_layout(paper: Paper, proposal: Proposal) -> list[list[list[str]]]:
    """The blocks of each section of each chapter, once the proposal is carried out."""
    sections = {section.key: list(section.blocks) for section in paper.sections()}
    own = paper.section_of[proposal.subject].key
    for block, side, anchor in proposal.moves:
        sections[paper.section_of[block].key].remove(block)
        target = sections[paper.section_of[anchor].key]
        target.insert(target.index(anchor) + (side == "after"), block)
    parts = {key: [blocks] for key, blocks in sections.items()}
    if proposal.kind == "split":
        parts[own] = [sections[own][: -len(proposal.blocks)], list(proposal.blocks)]
    elif proposal.kind == "merge":
        sections[own] += parts.pop(paper.section_of[proposal.blocks[0]].key)[0]
    return [
        [blocks for section in chapter.sections for blocks in parts.get(section.key, ()) if blocks]
        for chapter in paper.chapters
    ]


def _as_intended(old: Paper, new: Paper, proposal: Proposal) -> bool:
    # A block with no label is known by its path, which may have changed.
    origins, keys = {new: old for old, new in proposal.files}, {b.path: key for key, b in old.blocks.items()}
    was = {key: keys.get(origins.get(block.path, block.path)) for key, block in new.blocks.items()}
    layout = [
        [[was[key] for key in section.blocks] for section in chapter.sections if section.blocks]
        for chapter in new.chapters
    ]
    return (
        layout == intended_layout(old, proposal)
        and {(was[edge.source], was[edge.target]) for edge in new.edges} == {edge[:2] for edge in old.edges}
        and Simulator(new, proposal.thresholds).now == proposal.after
        and len(new.problems) <= len(old.problems)
    )


def _map_entry(old: Paper, new: Paper, proposal: Proposal) -> list[str]:
    def place(paper: Paper, key: str) -> str:
        return f"{paper.chapter_of[key].title} / {paper.section_of[key].title}"

    first = proposal.blocks[0]
    arrived = proposal.moves[0].anchor if proposal.files else first
    where = "; ".join(f"{move.side} {move.anchor}" for move in proposal.moves)
    to = place(new, arrived) + (f", {where}" if where else "")
    today = datetime.date.today().isoformat()
    return [today, proposal.kind, ", ".join(proposal.blocks), place(old, first), to]


def _with_row(data: bytes | None, cells: list[str]) -> bytes:
    decoded = decode(data or b"")
    text = decoded.text
    eol = "\r\n" if "\r\n" in text else "\n"
    escaped = (re.sub(r"[\\|\[<`*$]", r"\\\g<0>", " ".join(cell.split())) for cell in cells)
    added = f"| {' | '.join(escaped)} |\n"
    if not text.strip():
        added = _MAP_HEAD + added
    else:
        last = text.splitlines()[-1]
        if not (last.startswith("|") and len(re.findall(r"(?<!\\)\|", last)) == len(cells) + 1):
            added = "\n" + _MAP_HEAD[_MAP_HEAD.index("|") :] + added
        added = "\n" * (not text.endswith("\n")) + added
    if decoded.encoding == "cp1252":
        added = added.encode("cp1252", "xmlcharrefreplace").decode("cp1252")
    return recode(MAP_PATH, data or b"", text + added.replace("\n", eol)).after


def plan_edits(sources: Sources, paper: Paper, proposal: Proposal) -> tuple[Sources, Paper]:
    """The sources with the proposal laid over them, and the paper that they then hold. Writes nothing."""
    section = paper.section_of[proposal.subject]
    paths = [paper.blocks[key].manifest for move in proposal.moves for key in (move.block, move.anchor)]
    files = {path: sources.used[path] for path in paths or [section.path]}
    editor = (MarkdownEditor if paper.format == "markdown" else FolioEditor)(paper, files)
    for move in proposal.moves:
        editor.move(move)
    if proposal.kind == "split":
        editor.split(section, proposal.blocks[0], proposal.titles)
    elif proposal.kind == "merge":
        editor.merge(section, paper.section_of[proposal.blocks[0]])
    files |= _importers({**sources.used, **files}, dict(proposal.files))
    overlay: dict[str, bytes | None] = {**sources.overlay, **files, **_moved_files(sources, proposal)}
    changed = sources.with_overlay(overlay)
    result = read_sources(changed)
    if not _as_intended(paper, result, proposal):
        steps = "".join(f"\n  {step}" for step in proposal.edit)
        message = f"The edit for {proposal.id} would not read back as intended, so nothing was written."
        raise Kg2rdfError(f"{message} Make it by hand:{steps}", section.path)
    overlay[MAP_PATH] = _with_row(sources.peek(MAP_PATH), _map_entry(paper, result, proposal))
    return changed, result


def _importers(files: dict[str, bytes], moves: dict[str, str]) -> dict[str, bytes]:
    """The new content of the files that stay and import one that moves."""
    names = {posixpath.basename(path).split(".")[0].encode(errors="replace") for path in moves}
    return {
        path: new
        for path, data in files.items()
        if path.endswith(".ts") and path not in moves and any(b"/" + name in data for name in names)
        if (new := with_imports_moved(path, data, moves)) != data
    }


def _moved_files(sources: Sources, proposal: Proposal) -> dict[str, bytes | None]:
    moved: dict[str, bytes | None] = {}
    for old, new in proposal.files:
        if (data := sources.peek(old)) is None:
            raise Kg2rdfError(f"It {sources.why_not(old)}, so {proposal.id} cannot move it.", old)
        if sources.peek(new) is not None:
            raise Kg2rdfError(f"{proposal.id} would overwrite it with {old}. Rename one of them.", new)
        if old.endswith(".ts"):
            data = with_imports_moved(old, data, dict(proposal.files))
        moved |= {old: None, new: data}
    return moved
