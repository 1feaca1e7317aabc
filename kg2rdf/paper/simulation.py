"""What a change of order would do to a paper, worked out from the edges that it touches alone."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kg2rdf.paper.model import Paper
from kg2rdf.paper.thresholds import Thresholds


@dataclass(frozen=True)
class Measures:
    energy: int
    forward_references: int
    sparse_sections: int


class Move(NamedTuple):
    """Put `block` directly before or after `anchor`, in the anchor's section."""

    block: str
    side: Literal["before", "after"]
    anchor: str


class Simulator:
    def __init__(self, paper: Paper, thresholds: Thresholds):
        self.paper = paper
        self.thresholds = thresholds
        position = paper.position
        self.touching: list[list[tuple[int, int]]] = [[] for _ in position]
        """By position, the edges judged from there or needing it, as pairs of positions. None is foreshadowed."""
        steps = [0] * (len(position) + 1)
        for edge in (edge for edge in paper.edges if not edge.foreshadowed):
            at, target = position[edge.judged_from], position[edge.target]
            if at != target:
                self.touching[at].append((at, target))
                self.touching[target].append((at, target))
            if at < target:
                steps[at + 1] += 1
                steps[target + 1] -= 1
        self._spanning = list(itertools.accumulate(steps))
        """By position, the forward references that span the gap just before it."""
        self._non_prose_before = list(
            itertools.accumulate((b.kind != "prose" for b in paper.blocks.values()), initial=0)
        )
        sparse = sum(self.is_sparse(section.blocks) for section in paper.sections())
        self.now = Measures(sum(self._spanning), len(paper.forward), sparse)

    def _sparse(self, first: str | None, non_prose: int) -> bool:
        opens_with_prose = first is None or self.paper.blocks[first].kind == "prose"
        return not opens_with_prose and non_prose < self.thresholds.min_section_blocks

    def _non_prose_in(self, first: str, last: str) -> int:
        position = self.paper.position
        return self._non_prose_before[position[last] + 1] - self._non_prose_before[position[first]]

    def is_sparse(self, run: Sequence[str]) -> bool:
        """Whether these neighbouring blocks would be a sparse section, as H4 has it."""
        return self._sparse(run[0], self._non_prose_in(run[0], run[-1]))

    def _changed(self, edges: Sequence[tuple[int, int]], places: Mapping[int, int]) -> tuple[int, int]:
        """What these edges add to the energy and the forward references, with their ends at new places."""
        energy = forward = 0
        for at, target in edges:
            old, new = target - at, places.get(target, target) - places.get(at, at)
            energy += max(new, 0) - max(old, 0)
            forward += (new > 0) - (old > 0)
        return energy, forward

    def _plus(self, energy: int, forward: int, sparse: int) -> Measures:
        now = self.now
        return Measures(now.energy + energy, now.forward_references + forward, now.sparse_sections + sparse)

    def regrouped(self, old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> Measures:
        """After a split or a merge, which leaves the order alone."""
        return self._plus(0, 0, sum(map(self.is_sparse, new)) - sum(map(self.is_sparse, old)))

    def reordered(self, old: Sequence[str], new: Sequence[str]) -> Measures:
        """After a section's blocks change places among themselves."""
        position = self.paper.position
        places = {position[key]: position[old[0]] + index for index, key in enumerate(new)}
        edges = [e for place in places for e in self.touching[place] if e[0] == place or e[0] not in places]
        sparse = self._sparse(new[0], self._non_prose_in(old[0], old[-1])) - self.is_sparse(old)
        return self._plus(*self._changed(edges, places), sparse)

    def moved(self, move: Move) -> Measures:
        start = self.paper.position[move.block]
        gap = self.paper.position[move.anchor] + (move.side == "after")
        own = self.touching[start]
        places = {end: end - (end > start) + (end >= gap) for edge in own for end in edge}
        places[start] = gap - (gap > start)
        energy, forward = self._changed(own, places)

        # Any other forward reference is one shorter if the block leaves its span, one longer if it enters.
        def others(before: int) -> int:
            return self._spanning[before] - sum(at < before <= target for at, target in own)

        return self._plus(energy + others(gap) - others(start), forward, self._sparse_change(move))

    def _sparse_change(self, move: Move) -> int:
        sections = self.paper.section_of[move.block], self.paper.section_of[move.anchor]
        weight, change = self._non_prose_in(move.block, move.block), 0
        for section in sections[: 1 + (sections[0] is not sections[1])]:
            non_prose = self._non_prose_in(section.blocks[0], section.blocks[-1])
            non_prose += weight * ((section is sections[1]) - (section is sections[0]))
            first = next((key for key in section.blocks[:2] if key != move.block), None)
            first = move.block if move.side == "before" and first == move.anchor else first
            change += self._sparse(first, non_prose) - self.is_sparse(section.blocks)
        return change
