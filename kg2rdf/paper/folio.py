"""Reads a folio: TypeScript manifests that list a file for each block."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.paper.draft import ChapterDraft, LabelUse, PaperDraft, SectionDraft
from kg2rdf.paper.model import KINDS, RELATIONS, Block, Paper
from kg2rdf.paper.sources import Sources
from kg2rdf.paper.typescript import Call, Module, line_of, members

_CHAPTER = re.compile(rb"export\s+default\s+chapter\s*\(").search
_NEVER_RUN = "The file is read and never run, so write the value out."


def sections_of(module: Module, chapter: Call) -> list[Call]:
    """A chapter's sections. If it lists blocks itself, it is the first of them."""
    own = [chapter] if "blocks" in chapter.fields else []
    return own + module.calls(chapter.fields.get("sections"))


def entries_of(module: Module, section: Call) -> Iterator[tuple[str, Node]]:
    """The names that a section lists, then those of its subsections."""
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
        self.companions: dict[str, list[str]] = {}

    def _report_unread(self, module: Module, path: str) -> None:
        for reason, line in module.unread:
            self.draft.report("unparsable", f"{reason}. {_NEVER_RUN}", path, line)

    def _export(self, path: str, data: bytes, names: tuple[str, ...]) -> tuple[Module, Call] | None:
        module = Module(data)
        if line := module.error_line():
            self.draft.report("unparsable", "Not valid TypeScript, so left out. Mend the syntax.", path, line)
            return None
        call = module.default_export()
        if call and not call.name and "kind" in call.fields:
            call = call._replace(name=module.string(call.fields["kind"]) or "")
        if call and (call.name in names or (not call.name and len(names) == 1)):
            return module, call
        wanted = names[0] if len(names) == 1 else "KIND"
        hint = did_you_mean(call.name, names) if call else ""
        kinds = "" if hint or len(names) == 1 else f" The kinds are: {', '.join(names)}."
        message = f"Left out: it needs `export default {wanted}({{…}})`.{hint}{kinds}"
        self.draft.report("unparsable", message, path, line_of(call.node) if call else 1)
        return None

    def read(self, path: str) -> Paper:
        found = self._export(path, self.sources.read(path) or b"", ("paper",))
        if found is None:
            problem = self.draft.problems[0]
            message = problem.message.replace(", so left out", "").replace("Left out: it", "It")
            raise Kg2rdfError(message, self.sources.folder / path, problem.line)
        module, paper = found
        self.draft.title = module.string(paper.fields.get("title")) or ""
        for reference in module.calls(paper.fields.get("chapters")):
            line = line_of(reference.node)
            folder = posixpath.normpath(module.string(reference.fields.get("dir")) or ".")
            if folder == ".":
                self.draft.report("unparsable", 'A chapter needs its folder: `dir: "…"`.', path, line)
            elif not self.draft.is_listed_twice(folder, folder, path, line):
                self._chapter(folder, path, line, "tabLabel" in reference.fields)
        self._report_unread(module, path)
        for chapter in self.draft.chapters:
            self._report_unlisted(chapter.name)
        return self.draft.finish()

    def _chapter(self, folder: str, listed_in: str, line: int, unnumbered: bool) -> None:
        files = self.sources.files_in(folder)
        path = f"{folder}/{posixpath.basename(folder)}.ts"
        if path not in files:
            modules = (file for file in files if file.endswith(".ts"))
            path = next((file for file in modules if _CHAPTER(self.sources.peek(file) or b"")), path)
        if (data := self.sources.read(path)) is None:
            message = f"The chapter {path} {self.sources.why_not(path)}. Write it, or take it off the list."
            self.draft.report("missing-file", message, listed_in, line)
            return
        if (found := self._export(path, data, ("chapter",))) is None:
            return
        module, call = found
        self.draft.listed[path] = None
        self._pair_files(files)
        self.draft.reserved.update(files)
        title = module.string(call.fields.get("title")) or folder
        numbered = not unnumbered and module.is_absent(call.fields.get("tabLabel"))
        chapter = ChapterDraft(folder, title, path, line_of(call.node), numbered, folder)
        self.draft.chapters.append(chapter)
        joinable = False
        for section in sections_of(module, call):
            plain = self._section(module, section, chapter)
            only_heading = section.fields.keys() <= {"title", "label", "blocks"}
            chapter.sections[-1].mergeable = joinable and plain and only_heading and _written_out(section)
            joinable = plain
        self._report_unread(module, path)

    def _pair_files(self, files: list[str]) -> None:
        """`a.md` and `a.test.lean` go with `a.ts`, unless there is an `a.test.ts`."""
        stems = {path[:-3] for path in files if path.endswith(".ts")}
        for path in files:
            stem = path.rpartition(".")[0]
            while stem and stem not in stems:
                stem = stem.rpartition(".")[0]
            self.companions.setdefault(stem, []).append(path)

    def _section(self, module: Module, call: Call, chapter: ChapterDraft) -> bool:
        """Read a section. True if it is one plain list of blocks."""
        title = module.string(call.fields.get("title")) or chapter.title
        section = SectionDraft(
            title, chapter.path, line_of(call.node), module.string(call.fields.get("label"))
        )
        chapter.sections.append(section)
        starts, subsections = {}, module.calls(call.fields.get("subsections"))
        for subsection in subsections:
            if first := next(entries_of(module, subsection), None):
                starts[first[1].id] = module.string(subsection.fields.get("title")) or ""
        own = call.fields.get("blocks")
        splittable = _written_out(call)
        for name, entry in entries_of(module, call):
            at = len(section.blocks)
            if splittable and (entry.parent == own or entry.id in starts) and section.cuts.get(at) is None:
                section.cuts[at] = starts[entry.id] if entry.id in starts else _comment_before(module, entry)
            self._block(name, chapter, line_of(entry))
        return own is not None and own.type == "array" and not subsections

    def _block(self, name: str, chapter: ChapterDraft, line: int) -> None:
        stem = posixpath.normpath(f"{chapter.name}/{name.removesuffix('.ts')}")
        path = f"{stem}.ts"
        self.draft.reserved.add(path)
        if (data := self.sources.read(path)) is None:
            message = f'The block "{name}" is listed, but {path} {self.sources.why_not(path)}.'
            self.draft.report(
                "missing-file", f"{message} Write it, or take it off the list.", chapter.path, line
            )
            return
        if self.draft.is_listed_twice(path, name, chapter.path, line):
            return
        if (found := self._export(path, data, KINDS)) is None:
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
            files=tuple(self.companions.get(stem, ())) if "/" not in name else (),
        )
        index = self.draft.add(block)
        if not block.files:
            self.draft.pinned.add(index)
        for relation in (*RELATIONS, "foreshadows"):
            for target, node in module.strings(fields.get(relation)):
                self.draft.label_uses.append(LabelUse(index, relation, target, path, line_of(node)))
        self._report_unread(module, path)

    def _report_unlisted(self, folder: str) -> None:
        for path in self.sources.files_in(folder):
            if path.endswith(".ts") and path not in self.draft.listed:
                module = Module(self.sources.peek(path) or b"")
                if (call := module.default_export()) and call.name in KINDS:
                    label = module.string(call.fields.get("label"))
                    self.draft.report_unlisted(posixpath.basename(path)[:-3], path, line_of(call.node), label)


def _lean_references(module: Module, node: Node | None) -> Iterator[str]:
    for item in module.items(node):
        if module.resolve(item).type in ("string", "template_string"):
            yield from (text for text, _ in module.strings(item))
        elif call := module.call(item):
            yield from (text for text, _ in module.strings(call.fields.get("ref")))
