"""Reads a folio: TypeScript manifests that list a file for each block."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import beside
from kg2rdf.paper.draft import ChapterDraft, LabelUse, PaperDraft, SectionDraft
from kg2rdf.paper.folio_files import FolioFiles
from kg2rdf.paper.model import KINDS, RELATIONS, Block, Paper
from kg2rdf.paper.other_papers import URL
from kg2rdf.paper.sources import Sources
from kg2rdf.paper.typescript import Call, Module, line_of, members

_HEADING = {"title", "label", "meta"}


class _Listing(NamedTuple):
    """A section or a subsection, in the manifest that writes it."""

    path: str
    module: Module
    call: Call


def _is_reference(section: Call) -> bool:
    named = section.name == "sectionRef" or not section.fields.keys().isdisjoint(("name", "uri"))
    return named and section.fields.keys().isdisjoint(("blocks", "subsections"))


def sections_of(module: Module, chapter: Call) -> list[Call]:
    """A manifest's sections. If it lists blocks itself, it is the first of them."""
    own = [chapter] if "blocks" in chapter.fields or "subsections" in chapter.fields else []
    return own + module.calls(chapter.fields.get("sections"))


def entries_of(module: Module, section: Call) -> Iterator[tuple[str, Node]]:
    """The names that a section lists, then those of the subsections that are written in it."""
    pending, seen = [section], set()
    while pending:
        if (part := pending.pop()).object.id not in seen:
            seen.add(part.object.id)
            yield from module.strings(part.fields.get("blocks"))
            pending += module.calls(part.fields.get("subsections"))[::-1]


def _comment_before(module: Module, entry: Node) -> str | None:
    """The first line of the comments that introduce an entry. One that trails the entry before does not."""
    found, node = None, entry.prev_sibling
    while node and node.type == "comment" and (before := node.prev_sibling):
        if line_of(node) > before.end_point[0] + 1 or line_of(node) == line_of(entry):
            found = module.text(node)
        node = before
    if found is None:
        return None
    lines = (re.sub(r"^[\W_]+|[\s/*=─━—#-]+$", "", line) for line in found.splitlines())
    return next(filter(None, lines), "")


def _written_out(section: Call) -> bool:
    """Whether a section and its lists stand in place in an array, so that they can be cut and joined."""
    node, value = section.node, section.object
    lists = [section.fields[name] for name in ("blocks", "subsections") if name in section.fields]
    return (
        node.parent is not None
        and node.parent.type == "array"
        and node.start_byte <= value.start_byte < node.end_byte
        and all(item.type == "array" for item in lists)
        and all(member.type != "spread_element" for item in lists for member in members(item))
    )


class FolioReader:
    def __init__(self, sources: Sources):
        self.sources = sources
        self.draft = PaperDraft(sources, "folio")
        self.files = FolioFiles(self.draft)

    def read(self, path: str) -> Paper:
        found = self.files.export(path, self.sources.read(path) or b"", ("paper",))
        if found is None:
            problem = self.draft.problems[0]
            message = problem.message.replace(", so left out", "").replace("Left out: it", "It")
            raise Kg2rdfError(message, self.sources.folder / path, problem.line)
        module, paper = found
        self.draft.title = module.string(paper.fields.get("title")) or ""
        for reference in module.calls(paper.fields.get("chapters")):
            self._chapter(_Listing(path, module, reference))
        self.files.report_unread(module, path)
        self.files.report_unlisted()
        return self.draft.finish()

    def _report(self, message: str, at: _Listing, kind: str = "not-followed") -> None:
        self.draft.report(kind, message, at.path, line_of(at.call.node))

    def _report_other_call(self, at: _Listing, *known: str) -> None:
        if at.call.name not in ("", *known):
            wanted = " or ".join(f"`{name}({{…}})`" for name in known)
            message = f"`{at.call.name}` is never run, so only its argument is read. Write {wanted}."
            self._report(message, at)

    def _uri(self, reference: _Listing) -> str | None:
        """The manifest that a reference gives in place of the usual one. Empty if it cannot be had."""
        if reference.module.is_absent(node := reference.call.fields.get("uri")):
            return None
        uri = reference.module.string(node)
        if uri and URL.match(uri):
            self._report(f"{uri} is not fetched, so it is left out. Give the path of a copy.", reference)
            return ""
        return beside(uri, reference.path) if uri else None

    def _chapter(self, reference: _Listing) -> None:
        listed_in, line, fields = reference.path, line_of(reference.call.node), reference.call.fields
        folder = posixpath.normpath(reference.module.string(fields.get("dir")) or ".")
        if folder == ".":
            self._report('A chapter needs its folder: `dir: "…"`.', reference, "unparsable")
            return
        self._report_other_call(reference, "chapterRef")
        if self.draft.is_listed_twice(folder, folder, listed_in, line) or (uri := self._uri(reference)) == "":
            return
        path = uri or self.files.chapter_manifest(folder)
        if (data := self.sources.read(path)) is None:
            message = f"The chapter {path} {self.sources.why_not(path)}. Write it, or take it off the list."
            self.draft.report("missing-file", message, listed_in, line)
            return
        if (found := self.files.export(path, data, ("chapter",))) is None:
            return
        module, call = found
        self.draft.listed[path] = None
        self.files.pair_files(folder)
        self.files.pair_files(posixpath.dirname(path))
        title = module.string(call.fields.get("title")) or folder
        numbered = "tabLabel" not in fields and module.is_absent(call.fields.get("tabLabel"))
        chapter = ChapterDraft(folder, title, path, line_of(call.node), numbered, folder)
        self.draft.chapters.append(chapter)
        joinable = False
        for section in sections_of(module, call):
            plain = self._section(_Listing(path, module, section), chapter, section is call)
            only_heading = section.fields.keys() <= {"title", "label", "blocks"}
            chapter.sections[-1].mergeable = joinable and plain and only_heading and _written_out(section)
            joinable = plain
        self.files.report_unread(module, path)

    def _followed(self, listing: _Listing, chapter: ChapterDraft) -> _Listing | None:
        """A section as it is written: in place, or in the file that its `sectionRef` leads to."""
        module, fields = listing.module, listing.call.fields
        self._report_other_call(listing, "section", "sectionRef")
        if not _is_reference(listing.call):
            if (others := fields.keys() - _HEADING) and others.isdisjoint(("blocks", "subsections")):
                message = f"This section has no `blocks`, and `{min(others)}` is not understood. List them."
                self._report(message, listing)
            return listing
        if (uri := self._uri(listing)) == "":
            return None
        if not (name := uri or module.string(fields.get("name"))):
            self._report('A section reference needs its folder: `name: "…"`.', listing, "unparsable")
            return None
        path = uri or self._find(f"{name}/{posixpath.basename(name.rstrip('/'))}.ts", listing, chapter)[1]
        if (data := self.sources.read(path)) is None:
            message = f"The section {path} {self.sources.why_not(path)}. Write it, or take it off the list."
            self._report(message, listing, "missing-file")
            return None
        if self.draft.is_listed_twice(path, name, listing.path, line_of(listing.call.node)):
            return None
        self.files.pair_files(posixpath.dirname(path))
        if (found := self.files.export(path, data, ("section",))) is None:
            return None
        return _Listing(path, *found)

    def _find(self, name: str, listing: _Listing, chapter: ChapterDraft) -> tuple[str, str]:
        """The folder that has a listed file, the manifest's own or else the chapter's, and its path."""
        folders = dict.fromkeys((posixpath.dirname(listing.path), chapter.name))
        places = [(folder, posixpath.normpath(posixpath.join(folder, name))) for folder in folders]
        for folder, path in places if len(places) > 1 else ():
            if path != listing.path and self.sources.peek(path) is not None:
                return folder, path
        return places[0]

    def _section(self, listed: _Listing, chapter: ChapterDraft, is_chapter: bool) -> bool:
        """Read a section. True if it is one plain list of blocks in the chapter's manifest."""
        section = SectionDraft(chapter.title, listed.path, line_of(listed.call.node))
        chapter.sections.append(section)
        if (top := listed if is_chapter else self._followed(listed, chapter)) is None:
            return False
        path, module, call = top
        section.path, section.line = path, line_of(call.node)
        section.title = module.string(call.fields.get("title")) or chapter.title
        section.label = module.string(call.fields.get("label"))
        splittable = path == chapter.path and _written_out(call)
        for name, entry in module.strings(own := call.fields.get("blocks")):
            if splittable and entry.parent == own and section.cuts.get(len(section.blocks)) is None:
                section.cuts[len(section.blocks)] = _comment_before(module, entry)
            self._block(name, top, chapter, line_of(entry))
        subsections = module.calls(call.fields.get("subsections"))
        for subsection in subsections:
            at = len(section.blocks)
            self._subsection(_Listing(path, module, subsection), chapter, {(path, call.object.id)})
            first = section.blocks[at : at + 1]
            if splittable and first and self.draft.blocks[first[0]].manifest == path:
                section.cuts[at] = section.cuts.get(at) or module.string(subsection.fields.get("title")) or ""
        if path != chapter.path:
            self.files.report_unread(module, path)
        return path == chapter.path and own is not None and own.type == "array" and not subsections

    def _subsection(self, listed: _Listing, chapter: ChapterDraft, seen: set[tuple[str, int]]) -> None:
        pending = [listed]
        while pending:
            if (
                not (part := self._followed(pending.pop(), chapter))
                or (part.path, part.call.object.id) in seen
            ):
                continue
            path, module, call = part
            seen.add((path, call.object.id))
            for name, entry in module.strings(call.fields.get("blocks")):
                self._block(name, part, chapter, line_of(entry))
            pending += (
                _Listing(path, module, inner) for inner in module.calls(call.fields.get("subsections"))[::-1]
            )
            if path != chapter.path:
                self.files.report_unread(module, path)

    def _block(self, name: str, listing: _Listing, chapter: ChapterDraft, line: int) -> None:
        home, path = self._find(f"{name.removesuffix('.ts')}.ts", listing, chapter)
        stem = path.removesuffix(".ts")
        self.draft.reserved.add(path)
        if (data := self.sources.read(path)) is None:
            message = f'The block "{name}" is listed, but {path} {self.sources.why_not(path)}.'
            self.draft.report(
                "missing-file", f"{message} Write it, or take it off the list.", listing.path, line
            )
            return
        if self.draft.is_listed_twice(path, name, listing.path, line):
            return
        if (found := self.files.export(path, data, KINDS)) is None:
            return
        module, call = found
        fields = call.fields
        label = module.string(fields.get("label"))
        block = Block(
            stem,
            call.name,
            path,
            line_of(fields.get("label", call.node)),
            labels=(label,) if label else (),
            title=module.string(fields.get("title")) or "",
            text=self.sources.text(f"{stem}.md") or "",
            lean=tuple(_lean_references(module, fields.get("lean"))),
            entry=name,
            manifest=listing.path,
            home=home,
            files=tuple(self.files.companions.get(stem, ())) if "/" not in name else (),
        )
        index = self.draft.add(block)
        if not block.files:
            self.draft.pinned.add(index)
        for relation in (*RELATIONS, "foreshadows"):
            for target, node in module.strings(fields.get(relation)):
                self.draft.label_uses.append(LabelUse(index, relation, target, path, line_of(node)))
        self.files.report_unread(module, path)


def _lean_references(module: Module, node: Node | None) -> Iterator[str]:
    for item in module.items(node):
        if module.resolve(item).type in ("string", "template_string"):
            yield from (text for text, _ in module.strings(item))
        elif call := module.call(item):
            yield from (text for text, _ in module.strings(call.fields.get("ref")))
