"""Reads a book kept as a vault: a manifest note of headings and links, and a note for each block."""

import dataclasses
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import unix_text
from kg2rdf.core.notes.body import Heading
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Note, parse_note
from kg2rdf.paper.draft import ChapterDraft, LabelUse, PaperDraft, SectionDraft, slug
from kg2rdf.paper.markdown_includes import BULLET, not_followed, without_comments
from kg2rdf.paper.model import KINDS, RELATIONS, STATUSES, Block, Paper
from kg2rdf.paper.other_papers import URL
from kg2rdf.paper.sources import Sources

MANIFEST_KEY = "paper-manifest"
_VERSION = "1"
_ITEM = re.compile(rf" ?{BULLET}\[")
_URL_LINK = re.compile(rf"(?:\[[^\[\]]*\]\(|<)({URL.pattern}?)[)>](?=\s*(?:,|$))")
_COMMENT = re.compile(r"\s*(?:<!--(.*?)-->|%%(.*?)%%)\s*")
_ATTRIBUTES = re.compile(r"\s*\{((?:\s*(?:-|[#.][^\s{}]+))+)\s*\}$")


class Entry(NamedTuple):
    """A list item that starts with a link. It runs from `link.line` to `last_line`."""

    link: Link
    last_line: int
    comment: str | None
    comment_line: int


def heading_parts(text: str) -> tuple[str, list[str]]:
    """A heading's title, and the words of its `{#label}` or `{-}`."""
    found = _ATTRIBUTES.search(text)
    return (text[: found.start()], found[1].split()) if found else (text, [])


def outline(data: bytes) -> list[Heading | Entry]:
    """The headings and entries of a manifest, in order."""
    text = unix_text(data)
    lines = text.split("\n")
    body = parse_note("", without_comments(text).encode()).body
    found: dict[int, Heading | Entry] = {heading.line: heading for heading in body.headings}
    for link in body.links:
        line = lines[link.line - 1]
        if link.line in found or not (item := _ITEM.match(line)) or not link.name:
            continue
        if not any(first.start == item.end() - 1 for first in find_links(line)):
            continue
        last = link.line
        while last < len(lines) and lines[last].startswith(("  ", "\t")) and lines[last].strip():
            last += 1
        above = link.line - 1
        while above > 0 and not lines[above - 1].strip():
            above -= 1
        comment = _COMMENT.fullmatch(lines[above - 1]) if above and lines[above - 1][0] in "<%" else None
        said = (comment[1] or comment[2] or "").strip() if comment else None
        found[link.line] = Entry(link, last, said, above if comment else link.line)
    return [found[line] for line in sorted(found)]


def _values(note: Note, key: str) -> Iterator[tuple[str, int]]:
    """What the frontmatter and the inline fields give for a key."""
    if key in note.frontmatter:
        yield from ((str(item.value).strip(), item.line) for item in note.frontmatter[key].scalars())
    yield from ((item.value, item.line) for item in note.body.fields if item.key == key)


def _first(note: Note, key: str) -> tuple[str, int]:
    return next(_values(note, key), ("", 1))


def _labels(value: str, has_links: bool) -> list[str]:
    """What a value names besides notes. Next to links, a phrase is a remark on them."""
    if URL.fullmatch(value):
        return [value]
    parts = (part.strip() for part in _URL_LINK.sub(r",\1,", value).split(",") if part.strip())
    return [part for part in parts if not has_links or re.fullmatch(r"[^\s\[\]]+:[^\s\[\]]+", part)]


def _kind(note: Note) -> str:
    """`type` means other things in other vaults, so it counts only when it names a kind."""
    kind, other = _first(note, "kind")[0].lower(), _first(note, "type")[0].lower()
    return kind or (other if other in KINDS else "")


def _is_block(note: Note) -> bool:
    return _kind(note) in KINDS or "uses" in note.frontmatter or bool(_first(note, "uses")[0])


class MarkdownReader:
    def __init__(self, sources: Sources, manifest: str):
        self.sources = sources
        self.manifest = manifest
        self.draft = PaperDraft(sources, "markdown", listed={manifest: None})
        self.notes = {}
        for path in sources.notes():
            data = sources.peek(path)
            found = f"the file {sources.why_not(path)}" if data is None else data
            self.notes[path] = parse_note(path, found, sources.limits)
        self.names = Names({path: note.identity() for path, note in self.notes.items()})
        self.namesakes = Counter(note.name.lower() for note in self.notes.values())

    def read(self) -> Paper:
        note = self.notes[self.manifest]
        version, line = _first(note, MANIFEST_KEY)
        for flaw in note.flaws:
            if flaw.kind == "unreadable":
                raise Kg2rdfError(f"Cannot read it: {flaw.text}.", self.sources.folder / note.path, flaw.line)
        if version != _VERSION:
            message = f"This release reads `{MANIFEST_KEY}: {_VERSION}`. Write that, or upgrade kg2rdf."
            raise Kg2rdfError(message, self.sources.folder / note.path, line)
        self.draft.title = self.names.title(self.manifest)
        subheading = None
        items = outline(data := self.sources.read(self.manifest) or b"")
        for item in items:
            if isinstance(item, Entry):
                section = self.draft.last_section(self.manifest, item.link.line)
                if section.cuts.get(len(section.blocks)) is None:
                    section.cuts[len(section.blocks)] = subheading or item.comment
                self._block(item.link)
                subheading = None
            elif item.level > 2:
                subheading = subheading or heading_parts(item.text)[0]
            else:
                self._heading(item)
                subheading = None
        for path, index in self.draft.listed.items():
            if index is not None:
                self._read_label_uses(self.notes[path], index)
        self._report_unlisted()
        entries = [item.link for item in items if isinstance(item, Entry)]
        for message, line in not_followed(unix_text(data), note, entries, self._is_unread):
            self.draft.report("not-followed", message, self.manifest, line)
        self._assign_folders()
        return self.draft.finish()

    def _heading(self, heading: Heading) -> None:
        title, words = heading_parts(heading.text)
        label = next((word[1:] for word in words if word[0] == "#"), None)
        if heading.level == 1:
            numbered = "-" not in words and ".unnumbered" not in words
            chapter = ChapterDraft(label or slug(title), title, self.manifest, heading.line, numbered)
            self.draft.chapters.append(chapter)
        else:
            section = SectionDraft(title, self.manifest, heading.line, label)
            self.draft.last_chapter(self.manifest, heading.line).sections.append(section)

    def _resolve(self, link: Link, source: str, line: int) -> str | None:
        target = self.names.resolve(link.name, source)
        if target.candidates:
            message = f'"{link.name}" could be {" or ".join(target.candidates)}; the first is taken.'
            self.draft.report("ambiguous-link", f"{message} Add its folder to the link.", source, line)
        return target.path

    def _block(self, link: Link) -> None:
        path = self._resolve(link, self.manifest, link.line)
        if path is None:
            message = (
                f'"{link.name}" is listed, but there is no such note. Write it, or take it off the list.'
            )
            self.draft.report("missing-file", message, self.manifest, link.line)
            return
        if self.draft.is_listed_twice(path, link.name, self.manifest, link.line):
            return
        self.sources.read(path)  # so that an edit to it changes the fingerprint
        note = self.notes[path]
        if flaw := next((flaw for flaw in note.flaws if flaw.kind == "unreadable"), None):
            self.draft.report("unparsable", f"Left out: {flaw.text}.", path, flaw.line)
            return
        kind = _kind(note) or "prose"
        if kind not in KINDS:
            hint = did_you_mean(kind, KINDS) or f" The kinds are: {', '.join(KINDS)}."
            message = f'Unknown kind "{kind}", so it is taken for prose.{hint}'
            self.draft.report("unparsable", message, path, _first(note, "kind")[1])
            kind = "prose"
        label, line = _first(note, "label")
        if not label and kind != "prose" and self.namesakes[note.name.lower()] == 1:
            label = note.name
        status = _first(note, "status")[0]
        block = Block(
            path[:-3],
            kind,
            path,
            line,
            labels=(label,) if label else (),
            title=_first(note, "title")[0],
            text=note.body_text,
            lean=tuple(name for name, _ in _values(note, "lean")),
            status=status if status in STATUSES else None,
            entry=link.name,
            manifest=self.manifest,
        )
        self.draft.add(block)

    def _read_label_uses(self, note: Note, index: int) -> None:
        listed = self.draft.listed
        for relation in (*RELATIONS, "foreshadows"):
            for value, line in _values(note, relation):
                linked = [(link.name, self._resolve(link, note.path, line)) for link in find_links(value)]
                for label, path in (*linked, *((label, None) for label in _labels(value, bool(linked)))):
                    if path and path not in listed:
                        self.draft.unlisted[label] = path
                    use = LabelUse(index, relation, label, note.path, line, block=listed.get(path or ""))
                    self.draft.label_uses.append(use)

    def _is_unread(self, link: Link) -> bool:
        """Whether the manifest's link leads to a note that is neither a block nor reported as unlisted."""
        path = self.names.resolve(link.name, self.manifest).path
        return path in self.notes and path not in self.draft.listed and not _is_block(self.notes[path])

    def _report_unlisted(self) -> None:
        for path, note in self.notes.items():
            if path not in self.draft.listed and _is_block(note):
                label = _first(note, "label")[0] or note.name
                self.draft.report_unlisted(f"- [[{note.name}]]", path, 1, label)

    def _assign_folders(self) -> None:
        """Where chapters have folders, a note goes along with its block, unless a link relies on its path."""
        blocks, linked_by_path = self.draft.blocks, set()
        for path, note in self.notes.items():
            values = (text for key in note.frontmatter for text, _ in _values(note, key))
            for link in (*note.body.links, *(link for text in values for link in find_links(text))):
                target = self.names.resolve(link.name, path)
                if "/" in link.name or not link.wiki or self.namesakes[link.name.lower()] > 1:
                    linked_by_path |= {target.path, path}
        users: dict[str, set[int]] = {}
        for number, chapter in enumerate(self.draft.chapters):
            for index in (index for section in chapter.sections for index in section.blocks):
                users.setdefault(posixpath.dirname(blocks[index].path), set()).add(number)
        for number, chapter in enumerate(self.draft.chapters):
            own = [folder for folder, numbers in users.items() if numbers == {number}]
            chapter.folder = own[0] if len(own) == 1 else None
        for index, block in enumerate(blocks):
            if block.path not in linked_by_path and self.namesakes[self.notes[block.path].name.lower()] == 1:
                blocks[index] = dataclasses.replace(block, files=(block.path,))
