"""Proposes splits, merges, moves, reversals and reorderings, each with its simulated effect."""

import dataclasses
import itertools
import math
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.jsonform import json_object
from kg2rdf.base.text import count, fold
from kg2rdf.paper.model import COMMENTARY, Paper, Section
from kg2rdf.paper.ordering import dependency_orders
from kg2rdf.paper.simulation import Measures, Move, Simulator
from kg2rdf.paper.thresholds import Thresholds


@dataclass(frozen=True)
class Proposal:
    id: str
    kind: str
    description: str
    chapters: tuple[str, ...]
    blocks: tuple[str, ...]
    """Those that change their place or their section."""
    edit: tuple[str, ...]
    before: Measures
    after: Measures
    subject: str
    """The block, or the first block of the section, that it is about."""
    fingerprint: str
    thresholds: Thresholds
    moves: tuple[Move, ...] = ()
    files: tuple[tuple[str, str], ...] = ()
    titles: tuple[str, ...] = ()
    """The halves of a split, or the merged section."""

    def to_json(self) -> dict[str, Any]:
        return {
            **json_object(self, "id", "kind", "description", "chapters", "blocks", "edit", "moves"),
            "files": [{"from": old, "to": new} for old, new in self.files],
            **json_object(self, "titles", "before", "after"),
        }


def _cost(measures: Measures) -> tuple[int, int]:
    return measures.forward_references, measures.energy


class _Proposer:
    def __init__(self, paper: Paper, thresholds: Thresholds):
        self.paper = paper
        self.thresholds = thresholds
        self.simulator = Simulator(paper, thresholds)
        self.keys = list(paper.blocks)
        self.needs = {(edge.source, edge.target) for edge in paper.edges}
        self.foreshadowed: dict[str, list[tuple[int, int]]] = {}
        """By section, its inner edges that ask for no order, as `_inner` gives the others."""
        for edge in paper.edges:
            if (
                edge.foreshadowed
                and (section := paper.section_of[edge.source]) is paper.section_of[edge.target]
            ):
                start = paper.position[section.blocks[0]]
                ends = paper.position[edge.source] - start, paper.position[edge.target] - start
                self.foreshadowed.setdefault(section.key, []).append(ends)
        self.taken = {fold(path) for path in paper.reserved}

    def _proposal(
        self, kind: str, description: str, subject: str, after: Measures, edit: Sequence[str], **more: Any
    ) -> Proposal:
        involved = [subject, *(move.anchor for move in more.get("moves", ()))]
        return Proposal(
            id="",
            kind=kind,
            description=description,
            chapters=tuple(dict.fromkeys(self.paper.chapter_of[key].key for key in involved)),
            edit=tuple(edit),
            before=self.simulator.now,
            after=after,
            subject=subject,
            fingerprint=self.paper.fingerprint,
            thresholds=self.thresholds,
            **more,
        )

    def _improves(self, after: Measures) -> bool:
        now = self.simulator.now
        no_worse = after.energy <= now.energy and after.forward_references <= now.forward_references
        return no_worse and _cost(after) != _cost(now)

    def _inner(self, section: Section) -> list[tuple[int, int]]:
        """The edges within a section, by their ends' places in it."""
        start, size = self.paper.position[section.blocks[0]], len(section.blocks)
        return [
            (at - start, target - start)
            for place in range(start, start + size)
            for at, target in self.simulator.touching[place]
            if at == place and start <= target < start + size
        ]

    def _step(self, move: Move) -> str:
        block, anchor = self.paper.blocks[move.block], self.paper.blocks[move.anchor]
        if self.paper.format == "blueprint":
            line = anchor.line if move.side == "before" else max(anchor.line, anchor.last_line)
            return (
                f"{block.path}:{block.line}-{max(block.line, block.last_line)}: move {block.key} "
                f"{move.side} {anchor.key}, at {anchor.path}:{line}"
            )
        source, target = self.paper.section_of[block.key], self.paper.section_of[anchor.key]
        where = f'in "{target.title}"' + (
            "" if block.manifest == anchor.manifest else f" of {anchor.manifest}"
        )
        origin = "" if source is target else f' from "{source.title}" to just'
        return f'{block.manifest}: move "{block.entry}"{origin} {move.side} "{anchor.entry}" {where}'

    def splits(self) -> Iterator[Proposal]:
        for section in self.paper.sections():
            if len(section.blocks) > self.thresholds.max_section_blocks and (cut := self._best_cut(section)):
                yield self._split(section, *cut)

    def _best_cut(self, section: Section) -> tuple[int, int] | None:
        """How many blocks stay and how many edges cross. No cut may leave a sparse half."""
        blocks, size = section.blocks, len(section.blocks)
        least, most = self.thresholds.min_section_blocks, max(1, self.thresholds.max_section_blocks)
        steps = [0] * (size + 1)
        for edge in (*self._inner(section), *self.foreshadowed.get(section.key, ())):
            steps[min(edge) + 1] += 1
            steps[max(edge) + 1] -= 1
        crossing = list(itertools.accumulate(steps))

        def rank(cut: tuple[int, str | None]) -> tuple[int, ...]:
            at, comment = cut
            # Left to itself, the fewest edges would cross next to either end, which cures nothing.
            sections_needed = math.ceil(at / most) + math.ceil((size - at) / most)
            parts_a_proof = self._is_proof_of_previous(blocks[at])
            return comment is None, sections_needed, parts_a_proof, crossing[at], abs(size - 2 * at)

        for at, _ in sorted(section.cuts, key=rank):
            if least <= at <= size - least and not any(
                map(self.simulator.is_sparse, (blocks[:at], blocks[at:]))
            ):
                return at, crossing[at]
        return None

    def _split(self, section: Section, at: int, crossing: int) -> Proposal:
        comment = dict(section.cuts)[at]
        halves = section.blocks[:at], section.blocks[at:]
        title = comment if comment and len(comment) <= 60 else f"{section.title} (continued)"
        first = self.paper.blocks[halves[1][0]]
        if self.paper.format == "blueprint":
            edit = f"{first.path}:{first.line}: put \\section{{{title}}} before {first.key}"
            edit += ", in place of the \\subsection above it" if comment else ""
        else:
            edit = f'{section.path}:{section.line}: start a new section "{title}" at "{first.entry}"'
        where = {None: "where fewest edges cross", "": "at a comment"}.get(comment, f'at "{comment}"')
        description = (
            f'Split "{section.title}" into {at} and {len(halves[1])} blocks {where}, '
            f"with {count(crossing, 'edge')} between the halves"
        )
        after = self.simulator.regrouped([section.blocks], halves)
        titles = section.title, title
        return self._proposal(
            "split", description, halves[0][0], after, [edit], blocks=halves[1], titles=titles
        )

    def merges(self) -> Iterator[Proposal]:
        for chapter in self.paper.chapters:
            merged = None
            for first, second in itertools.pairwise(chapter.sections):
                pair, joined = (first.blocks, second.blocks), first.blocks + second.blocks
                too_long = len(joined) > self.thresholds.max_section_blocks
                if first is merged or not second.mergeable or too_long:
                    continue
                if all(blocks and self.simulator.is_sparse(blocks) for blocks in pair):
                    merged = second
                    label = f" and its label {second.label}" if second.label else ""
                    yield self._proposal(
                        "merge",
                        f'Merge "{second.title}" into "{first.title}", which makes {len(joined)} blocks',
                        first.blocks[0],
                        self.simulator.regrouped(pair, [joined]),
                        [f'{second.path}:{second.line}: remove the heading "{second.title}"{label}'],
                        blocks=second.blocks,
                        titles=(first.title,),
                    )

    def _is_proof_of_previous(self, key: str) -> bool:
        place = self.paper.position[key]
        return (
            self.paper.blocks[key].kind == "proof"
            and self.paper.section_of[key].blocks[0] != key
            and (key, self.keys[place - 1]) in self.needs
        )

    def _files(self, move: Move) -> tuple[tuple[str, str], ...]:
        block, anchor = self.paper.blocks[move.block], self.paper.blocks[move.anchor]
        chapter = self.paper.chapter_of[move.anchor]
        folder = chapter.folder if anchor.home is None else anchor.home
        if folder is None or (chapter is self.paper.chapter_of[move.block] and self._in_one_manifest(move)):
            return ()
        files = ((old, posixpath.join(folder, posixpath.basename(old))) for old in block.files)
        return tuple((old, new) for old, new in files if old != new)

    def _in_one_manifest(self, move: Move) -> bool:
        return self.paper.blocks[move.block].manifest == self.paper.blocks[move.anchor].manifest

    def _relocation(self, kind: str, description: str, move: Move) -> Proposal | None:
        if self.paper.blocks[move.block].pinned or move.block == move.anchor:
            return None
        after = self.simulator.moved(move)
        files = self._files(move)
        if not self._improves(after) or any(fold(new) in self.taken for _, new in files):
            return None
        edit = [self._step(move), *(f"move the file {old} to {new}" for old, new in files)]
        return self._proposal(
            kind, description, move.block, after, edit, blocks=(move.block,), moves=(move,), files=files
        )

    def moves(self) -> Iterator[Proposal]:
        for place, key in enumerate(self.keys):
            own = self.simulator.touching[place]
            needing = sorted(at for at, _ in own if at < place)
            if not needing or len(needing) < self.thresholds.move_dependents:
                continue
            # Before the first that needs it; failing that, as early as what it needs itself allows.
            ready = max((target for _, target in own if target < place), default=-1)
            for at in (needing[0], next((at for at in needing if at > ready), needing[0])):
                anchor = self.keys[at - self._is_proof_of_previous(self.keys[at])]
                description = f"Move {key}, needed by {count(len(needing), 'earlier block')}, before {anchor}"
                if proposal := self._relocation("move", description, Move(key, "before", anchor)):
                    yield proposal
                    break

    def reversals(self) -> Iterator[Proposal]:
        for place, block in enumerate(self.paper.blocks.values()):
            last = max((target for _, target in self.simulator.touching[place]), default=place)
            if block.kind in COMMENTARY and last > place:
                proved = last + 1 < len(self.keys) and self._is_proof_of_previous(self.keys[last + 1])
                description = f"Put the {block.kind} {block.key} after {self.keys[last]}, which it precedes"
                move = Move(block.key, "after", self.keys[last + proved])
                if proposal := self._relocation("reverse", description, move):
                    yield proposal

    def reorderings(self) -> Iterator[Proposal]:
        for section in self.paper.sections():
            inner, old = self._inner(section), section.blocks
            if all(target < at for at, target in inner):
                continue
            options = []
            for order, moved in dependency_orders(len(old), inner):
                new = [old[index] for index in order]
                after = self.simulator.reordered(old, new)
                if self._improves(after) and not any(self.paper.blocks[old[index]].pinned for index in moved):
                    first_staying = next(old[index] for index in order if index not in moved)
                    places = [Move(new[0], "before", first_staying)]
                    places += (Move(key, "after", previous) for previous, key in itertools.pairwise(new))
                    moves = tuple(move for move, index in zip(places, order, strict=True) if index in moved)
                    if all(map(self._in_one_manifest, moves)):  # subsections may have files of their own
                        options.append((after, moves))
            if options:
                after, moves = min(options, key=lambda option: _cost(option[0]))
                description = (
                    f'Reorder "{section.title}" into dependency order with {count(len(moves), "move")}'
                )
                blocks, edit = tuple(move.block for move in moves), list(map(self._step, moves))
                yield self._proposal("reorder", description, old[0], after, edit, blocks=blocks, moves=moves)


def propose(paper: Paper, thresholds: Thresholds) -> list[Proposal]:
    """By kind, then in reading order, so that the same sources always give the same ids."""
    proposer = _Proposer(paper, thresholds)
    kinds = proposer.splits, proposer.merges, proposer.moves, proposer.reversals, proposer.reorderings
    found = (proposal for kind in kinds for proposal in kind())
    return [dataclasses.replace(proposal, id=f"P{number}") for number, proposal in enumerate(found, 1)]
