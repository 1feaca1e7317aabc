"""Carries out a proposal on the lines of a Markdown manifest."""

import re

from kg2rdf.base.text import decode
from kg2rdf.core.notes.body import Heading
from kg2rdf.paper.markdown import Entry, heading_parts, outline
from kg2rdf.paper.model import Paper, Section
from kg2rdf.paper.simulation import Move
from kg2rdf.session.writer import recode

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)")
_UNDERLINE = re.compile(r"(?:=+|--+) *[\r\n]*").fullmatch


class MarkdownEditor:
    """`files` holds the manifest's bytes by path, and is changed in place."""

    def __init__(self, paper: Paper, files: dict[str, bytes]):
        self.paper = paper
        self.files = files
        self.path = paper.chapters[0].path
        self.before = files[self.path]
        text = decode(self.before).text
        self.eol = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"
        self.unended = not text.endswith(("\n", "\r"))
        self.lines: list[str] = _LINE.findall(text + self.eol * self.unended)

    def _save(self) -> None:
        text = "".join(self.lines).removesuffix(self.eol * self.unended)
        self.files[self.path] = recode(self.path, self.before, text).after

    def _entry(self, key: str) -> tuple[Entry, list[Heading | Entry]]:
        """A block's entry, and all that comes before it."""
        items, wanted = outline(self.files[self.path]), self.paper.blocks[key].entry
        return next(
            (item, items[:index])
            for index, item in enumerate(items)
            if isinstance(item, Entry) and item.link.name == wanted
        )

    def _blank(self, index: int) -> bool:
        return 0 <= index < len(self.lines) and not self.lines[index].strip()

    def move(self, move: Move) -> None:
        entry, anchor = self._entry(move.block)[0], self._entry(move.anchor)[0]
        start, end = entry.link.line - 1, entry.last_line
        at = anchor.link.line - 1 if move.side == "before" else anchor.last_line
        moved = self.lines[start:end]
        del self.lines[start:end]
        at -= len(moved) * (at > start)
        self.lines[at:at] = moved
        self._save()

    def split(self, section: Section, first: str, titles: tuple[str, ...]) -> None:
        entry, earlier = self._entry(first)
        subheading = None
        while isinstance(above := earlier.pop(), Heading):
            subheading = above
        at = (subheading.line if subheading else entry.comment_line) - 1
        if subheading and heading_parts(subheading.text)[0] == titles[1]:
            self.lines[at] = re.sub("#+", "##", self.lines[at], count=1)
        else:
            self.lines[at:at] = self._heading(titles[1], at)
        if titles[0] != section.title:
            self._rename(section, titles[0])
        self._save()

    def _heading(self, title: str, at: int) -> list[str]:
        return [self.eol] * (not self._blank(at - 1)) + [f"## {title}{self.eol}", self.eol]

    def _rename(self, section: Section, title: str) -> None:
        if section.line == self.paper.chapter_of[section.blocks[0]].line:  # it has no heading yet
            at = self._entry(section.blocks[0])[0].comment_line - 1
            self.lines[at:at] = self._heading(title, at)
        else:
            line = self.lines[section.line - 1]
            marker = len(line) - len(line.lstrip("#> \t"))
            self.lines[section.line - 1] = line[:marker] + line[marker:].replace(section.title, title, 1)

    def merge(self, first: Section, second: Section) -> None:
        start = second.line - 1
        underlined = not self.lines[start].lstrip(" >").startswith("#") and _UNDERLINE(self.lines[start + 1])
        end = start + 1 + bool(underlined)
        above = self._entry(first.blocks[-1])[0].last_line
        below = self._entry(second.blocks[0])[0].link.line - 1
        if all(map(self._blank, (*range(above, start), *range(end, below)))):
            start, end = above, below  # the two lists become one
        elif self._blank(start - 1) and self._blank(end):
            end += 1
        del self.lines[start:end]
        self._save()
