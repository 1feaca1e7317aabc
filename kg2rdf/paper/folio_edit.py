"""Carries out a proposal on the text of a folio's manifests."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.paper import array_edit
from kg2rdf.paper.array_edit import Item, Splice
from kg2rdf.paper.draft import unique
from kg2rdf.paper.folio import entries_of, sections_of
from kg2rdf.paper.model import Paper, Section
from kg2rdf.paper.simulation import Move
from kg2rdf.paper.typescript import Call, Module, members
from kg2rdf.session.writer import recode


def _quoted(text: str, like: bytes) -> bytes:
    """A string literal, in single quotes if `like` is."""
    literal = json.dumps(text, ensure_ascii=False)
    if like.startswith(b"'"):
        literal = "'" + literal[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
    return literal.encode(errors="surrogatepass")  # so that it is `recode` that refuses such text


def _comments(node: Node, skip: Node) -> Iterator[Node]:
    for child in node.children:
        if child.type == "comment":
            yield child
        elif child != skip:
            yield from _comments(child, skip)


@dataclass
class FolioEditor:
    paper: Paper
    files: dict[str, bytes]
    """The manifests' bytes by path, which are changed in place."""

    def _open(self, path: str) -> tuple[Module, list[Call]]:
        module = Module(self.files[path])
        chapter = module.default_export()
        return module, sections_of(module, chapter) if chapter else []

    def _save(self, path: str, module: Module, splices: list[Splice]) -> None:
        text = array_edit.spliced(module.source, splices).decode(errors="surrogatepass")
        self.files[path] = recode(path, self.files[path], text).after

    def _entry(self, key: str) -> tuple[str, Module, Node]:
        path, wanted = self.paper.blocks[key].manifest, self.paper.blocks[key].entry
        module, sections = self._open(path)
        for section in sections:
            for name, node in entries_of(module, section):
                if name == wanted and node.parent and node.parent.type == "array":
                    return path, module, node
        raise Kg2rdfError(f'"{wanted}" is not an item of a list. Write `blocks: ["{wanted}"]`.', path)

    def _section(self, section: Section) -> tuple[Module, list[Call]]:
        """Its manifest, and the sections from it on."""
        module, sections = self._open(section.path)
        return module, sections[self.paper.chapter_of[section.blocks[0]].sections.index(section) :]

    def move(self, move: Move) -> None:
        path, module, node = self._entry(move.block)
        item, splices = array_edit.take(module.source, node)
        self._save(path, module, splices)
        if module.resolve(node) != node:  # a constant's name would mean nothing in another file
            item = item._replace(text=_quoted(self.paper.blocks[move.block].entry, b""))
        path, module, anchor = self._entry(move.anchor)
        self._save(path, module, array_edit.put(module.source, item, move.side, anchor))

    def split(self, section: Section, first: str, titles: tuple[str, ...]) -> None:
        module, (call, *_) = self._section(section)
        source, name = module.source, self.paper.blocks[first].entry
        entry = next(node for listed, node in entries_of(module, call) if listed == name)
        subsections = module.calls(call.fields.get("subsections"))
        if entry.parent != call.fields.get("blocks"):
            while entry not in (node for _, node in entries_of(module, subsections[0])):
                del subsections[0]
        quote = module.text(call.fields.get("title", entry)).encode()
        fields = {"title": _quoted(titles[1], quote)}
        if section.label:
            labels = {other.label or "" for chapter in self.paper.chapters for other in chapter.sections}
            fields["label"] = _quoted(unique(section.label, labels | self.paper.blocks.keys()), quote)
        fields["blocks"], splices = b"[]", []
        if entry.parent == call.fields.get("blocks"):
            fields["blocks"], splice = array_edit.cut_tail(source, call.fields["blocks"], entry)
            splices.append(splice)
        if subsections:
            tail, splice = array_edit.cut_tail(source, call.fields["subsections"], subsections[0].node)
            fields["subsections"] = tail
            splices.append(splice)
        if titles[0] != section.title:
            new, start = _quoted(titles[0], quote), members(call.object)[0].start_byte
            if old := call.fields.get("title"):
                splices.append(Splice(old.start_byte, old.end_byte, new))
            else:
                splices.append(Splice(start, start, b"title: " + new + b", "))
        splices += array_edit.put(source, Item(self._like(source, call, fields)), "after", call.node)
        self._save(section.path, module, splices)

    @staticmethod
    def _like(source: bytes, call: Call, fields: dict[str, bytes]) -> bytes:
        """A new section, laid out as this one is."""
        opening, closing = array_edit.padding(source, call.object)
        body = (b"," + (opening or b" ")).join(
            name.encode() + b": " + value for name, value in fields.items()
        )
        comma = b"," if array_edit.comma_after(members(call.object)[-1]) else b""
        before = source[call.node.start_byte : call.object.start_byte + 1]
        return (
            before + opening + body + comma + closing + source[call.object.end_byte - 1 : call.node.end_byte]
        )

    def merge(self, first: Section, second: Section) -> None:
        module, (kept, gone, *_) = self._section(first)
        source, blocks = module.source, gone.fields["blocks"]
        item, splices = array_edit.take(source, gone.node)
        comments = [source[node.start_byte : node.end_byte] for node in _comments(gone.node, blocks)]
        comments = [comment.strip() for comment in (*comments, item.comment) if comment]
        splices += array_edit.append_all(source, kept.fields["blocks"], blocks, comments)
        self._save(second.path, module, splices)
