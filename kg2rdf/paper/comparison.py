"""Which blocks of a paper are new, changed or moved since an earlier version."""

import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from kg2rdf.paper.model import Block, Paper, Section


@dataclass(frozen=True)
class Comparison:
    now_called: dict[str, str]
    """The present key of each earlier block that is still there."""
    changed: set[str]
    """New blocks, and those with another kind, text or edges."""
    moved: set[str]
    formerly: dict[str, Section]
    """By a present section's key, the section that it was."""


def _matched(old: Paper, new: Paper) -> dict[str, str]:
    """By label; then, for a relabelled block or one with no label, by file or by text."""
    one_a_file = new.format != "blueprint"
    marks: list[Callable[[Block], Hashable]] = [
        lambda block: block.labels and block.key,
        lambda block: one_a_file and block.path,
        lambda block: block.text.strip() and (block.kind, " ".join(block.text.split())),
        lambda block: one_a_file and (block.kind, block.path.rpartition("/")[2]),
        lambda block: not block.labels and block.key,
    ]
    found: dict[str, str] = {}
    for mark in marks:
        taken = set(found.values())
        free: dict[Hashable, list[str]] = {}
        for block in reversed(list(new.blocks.values())):
            if block.key not in taken and mark(block):
                free.setdefault(mark(block), []).append(block.key)
        for block in old.blocks.values():
            if block.key not in found and free.get(mark(block)):
                found[block.key] = free[mark(block)].pop()
    return found


def _longest_increasing(numbers: Sequence[int]) -> set[int]:
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for number in numbers:
        length = bisect.bisect(ends, number)
        before[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


def _sections(old: Paper, new: Paper, now_called: dict[str, str]) -> dict[str, Section]:
    """Pairs that keep a title go first, then those that share the most blocks, so a new title moves nothing."""
    olds, news = ({section.key: section for section in paper.sections()} for paper in (old, new))
    shared = Counter((old.section_of[was].key, new.section_of[now].key) for was, now in now_called.items())
    formerly: dict[str, Section] = {}
    for was, now in sorted(
        shared, key=lambda pair: (olds[pair[0]].title != news[pair[1]].title, -shared[pair], pair)
    ):
        if now not in formerly and was in olds:
            formerly[now] = olds.pop(was)
    return formerly


def compare(old: Paper, new: Paper) -> Comparison:
    now_called = _matched(old, new)
    formerly = _sections(old, new, now_called)
    old_edges = {(now_called.get(edge.source), now_called.get(edge.target)) for edge in old.edges}
    changed = set(new.blocks) - set(now_called.values())
    changed |= {edge.source for edge in new.edges if edge[:2] not in old_edges}
    in_order = _longest_increasing([new.position[now_called[key]] for key in old.blocks if key in now_called])
    chapters = Counter((old.chapter_of[was].key, new.chapter_of[now].key) for was, now in now_called.items())
    names = {chapter.key for chapter in new.chapters}
    renamed = {was: was if was in names else now for (was, now), _ in reversed(chapters.most_common())}
    moved = set()
    for was, now in now_called.items():
        if (old.blocks[was].kind, old.blocks[was].text) != (new.blocks[now].kind, new.blocks[now].text):
            changed.add(now)
        if (
            new.position[now] not in in_order
            or formerly.get(new.section_of[now].key) is not old.section_of[was]
            or renamed[old.chapter_of[was].key] != new.chapter_of[now].key
        ):
            moved.add(now)
    return Comparison(now_called, changed, moved, formerly)
