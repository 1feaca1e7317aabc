"""The headings and list items of a note's body, as the Markdown parser nests them, and its number of words."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kg2rdf.core.notes.mask import BLANK, comment_spans, mask

_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])(?:[ \t]++|$)"
_ITEM_START = re.compile(rf"[\s>]*+(?P<marker>{_MARKER})", re.M).match
_CHECKBOX = re.compile(r"\[(.)\](?:[ \t]++|$)").match
# Obsidian takes these for items, where CommonMark sees an indent that is too deep or a list that starts late.
_LOOSE_ITEM = re.compile(r"(?P<indent>[ \t>]*+)(?:(?P<bullet>[-*+])|[0-9]{1,9}[.)])(?:[ \t]++|$)").match
_MARKS_A_HEADING = re.compile(r"\A#|\n[ \t>]*+(?:=++|-++)\Z").search
_QUOTE_MARKS = re.compile(r"^(?:>(?!=)[ \t]*+)++")
_CUT = re.compile(f" ?{BLANK}++ ?")
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9-]++$")
_HASHES = re.compile(r"^#{1,6}(?:[ \t]++|$)|(?:^|[ \t])#++$")
_NOT_WORDS = re.compile(rf"^(?:[ \t>]*+{_MARKER}(?:\[.\] )?)++|\]\([^\s()]*+\)|</?[A-Za-z][^<>\n]*+>", re.M)
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPH}]|[^\W_][^\s{_IDEOGRAPH}\u3000-\u303f\uff0c]*+")


class Section(NamedTuple):
    heading: str
    level: int
    line: int
    end: int | None
    """The line after the quote or the list item that it stands in, where it ends too."""
    depth: int
    """The number of quotes and list items around it."""


@dataclass(eq=False, slots=True)
class ListItem:
    line: int
    parent: "ListItem | None"
    texts: dict[int, str] = field(default_factory=dict)
    """By number, its own lines: without the bullet, the checkbox, and the items inside it."""
    mark: str | None = None
    """What stands in its checkbox, if it has one."""

    @property
    def text(self) -> str:
        return _BLOCK_ID.sub("", " ".join(filter(None, self.texts.values())))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], re.sub(".", BLANK, text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


class Outline:
    """What is in code, in a comment or in a rendered answer is no part of it."""

    def __init__(self, body: str, first_line: int):
        self._body, self._first_line = body, first_line
        comments = comment_spans(masked := mask(body))
        self._shown, self._uncommented = _blanked(masked, comments), _blanked(body, comments)
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in body.split("\n"))]
        self.sections: list[Section] = []
        self.items: list[ListItem] = []
        self._read_lines(*self._read_blocks())

    @property
    def words(self) -> int:
        """In Chinese and Japanese, each character is one."""
        return len(_WORD.findall(_NOT_WORDS.sub(" ", self._shown)))

    def sections_at(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each line where it changes, with the indexes of the sections that hold from there, the innermost last."""
        starting = {section.line: index for index, section in enumerate(self.sections)}
        changes: list[tuple[int, tuple[int, ...]]] = [(0, ())]
        for line in sorted({*starting, *(section.end for section in self.sections if section.end)}):
            held = [index for index in changes[-1][1] if (self.sections[index].end or line + 1) > line]
            if line in starting:
                new = self.sections[starting[line]]
                while held and (old := self.sections[held[-1]]).depth == new.depth and old.level >= new.level:
                    held.pop()
                held.append(starting[line])
            changes.append((line, tuple(held)))
        return changes

    def _written(self, start: int, end: int) -> str:
        return _CUT.sub(" ", self._uncommented[start:end]).strip()

    def _index(self, position: int) -> int:
        return bisect.bisect(self._starts, position) - 1

    def _index_after(self, start: int, end: int) -> int:
        """Of the line after the last one with text in a block."""
        return self._index(start + len(self._body[start:end].rstrip(" \t\n>")) - 1) + 1

    def _blocks(self) -> Iterator[tuple[Any, int, int]]:
        import pyromark

        # No other character has a part in the structure, and in ASCII the parser's offsets are those of the text.
        plain = self._body.encode("ascii", "replace").decode()
        options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
        events: Any = pyromark.events_with_range(plain, options=options)
        for event, where in events:
            if type(event) is dict and (block := event.get("Start")):
                yield block, where["start"], where["end"]

    def _read_blocks(self) -> tuple[dict[int, ListItem], dict[int, int]]:
        """By the index of a line: the innermost item that it is in, and where the text starts if that starts there."""
        owners: dict[int, ListItem] = {}
        openings: dict[int, int] = {}
        around: list[tuple[int, int]] = []
        index_after = functools.cache(self._index_after)  # a quote may have many headings
        for block, start, end in self._blocks():
            while around and around[-1][1] <= start:
                around.pop()
            if block == "Item" or "BlockQuote" in block:
                around.append((start, end))
            if block == "Item" and (found := _ITEM_START(self._shown, start)) and found.end() <= end:
                first = self._index(found.start("marker"))
                item = ListItem(self._first_line + first, owners.get(first))
                owners |= dict.fromkeys(range(first, index_after(start, end)), item)
                openings[first] = found.end()
            elif "Heading" in block and _MARKS_A_HEADING(self._shown[start:end].strip()):
                *lines, last_line = self._written(start, end).split("\n")
                if not (lines and self._index(start) in owners):  # there, a last `-` is an empty item
                    heading = " ".join(line.strip(" \t>") for line in lines) or _HASHES.sub("", last_line)
                    level, line = int(block["Heading"]["level"][1]), self._first_line + self._index(start)
                    after = self._first_line + index_after(*around[-1]) if around else None
                    self.sections.append(Section(heading.strip(), level, line, after, len(around)))
        return owners, openings

    def _read_lines(self, owners: dict[int, ListItem], openings: dict[int, int]) -> None:
        loose: list[tuple[int, ListItem]] = []
        before = None
        for index, (start, end) in enumerate(itertools.pairwise(self._starts)):
            owner, shown = owners.get(index), self._shown[start : end - 1]
            if owner is not before or not shown.strip():
                loose, before = [], owner
            if owner and index in openings:
                self._open(owner, openings[index], end - 1)
            elif (found := _LOOSE_ITEM(shown)) and (
                ((owner or loose) and found["bullet"]) or _CHECKBOX(shown, found.end())
            ):
                indent = len(found["indent"].expandtabs(4))
                loose = [outer for outer in loose if outer[0] < indent]
                loose.append((indent, ListItem(self._first_line + index, loose[-1][1] if loose else owner)))
                self._open(loose[-1][1], start + found.end(), end - 1)
            elif (owner or loose) and shown.strip(BLANK + " \t>"):
                item = loose[-1][1] if loose else owners[index]
                item.texts[self._first_line + index] = _QUOTE_MARKS.sub("", self._written(start, end))

    def _open(self, item: ListItem, start: int, end: int) -> None:
        if box := _CHECKBOX(self._shown, start, end):
            item.mark, start = self._body[box.start(1)], box.end()
        item.texts[item.line] = self._written(start, end)
        self.items.append(item)
