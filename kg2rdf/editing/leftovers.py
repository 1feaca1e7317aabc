"""Lists the places that a move concerns and that `rename` does not rewrite."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from kg2rdf.base.paths import beside, can_refer, is_left_out, is_note, on_disk
from kg2rdf.base.settings import CONFIG_NAME, Limits
from kg2rdf.base.text import listed, unix_lines, unix_text
from kg2rdf.core.notes.bases import base_strings, is_base
from kg2rdf.core.notes.canvas import is_canvas, read_canvas
from kg2rdf.core.notes.expressions import Operand, operands
from kg2rdf.core.notes.file_references import MalformedFile
from kg2rdf.core.notes.links import Link, find_links
from kg2rdf.core.notes.note import Note, frontmatter_span, load
from kg2rdf.core.notes.strings import LineFinder
from kg2rdf.editing.bystanders import Disk
from kg2rdf.editing.link_splices import body_links
from kg2rdf.editing.mentions import shown_path
from kg2rdf.editing.moves import is_under
from kg2rdf.editing.old_names import OldNames
from kg2rdf.editing.query_blocks import SCRIPTS, Block, dataview_operands, query_blocks
from kg2rdf.editing.reference_edits import ReferenceEdits
from kg2rdf.editing.relinking import Relinking
from kg2rdf.editing.run import EditRun
from kg2rdf.editing.schema_effects import ontology_entries
from kg2rdf.editing.splices import UnsafeEdit

_TEMPLATER = re.compile(r"<%.*?%>", re.DOTALL)
_ABOUT_FILES = re.compile(
    r"\bfile\.(?:name|basename|fullname|path|folder|(?:in|out|back)?links?|embeds|inFolder|hasLink)\b|\b(?:link|file)\("
    r"|(?<!tags\.)\b[ie]?contains(?:Any|All)?\((?![\w.]*tags\b)"
).search
_LINE = re.compile(r"\S.*")
_CLAUSE = re.compile(r"\S.*+(?:(?<=[=(,])\n.*+)*+")
"""A line, with those that finish what it leaves open."""
_MAY_BE_PATH = re.compile(
    r"""(?:: |- |[\[,=] ?)["']?(?=([^"'\n\[\],:=<>#?]++))"""  # a value or an attribute
    r"""|[\w\]]\(["']?([^"'\n():#?]++)"""  # `url(a.png)`, `[text](a.png)`
)
_SCRIPT_FILES = (".js", ".mjs", ".ts", ".py", ".sh", ".rq", ".sparql")
_PAGES = (".html", ".htm", ".css", ".svg", ".tex", ".txt", ".rst", ".markdown", ".mdx", ".qmd", ".rmd")
_DATA_FILES = (".json", ".jsonld", ".yaml", ".yml", ".toml", ".ttl", ".excalidraw")
# A larger file of these kinds is data, or a program's output.
_LARGEST_TEXT = Limits(note_bytes=2 * 1024 * 1024)
LOOKED_INTO = Limits(note_bytes=256 * 1024 * 1024)
"""A note, canvas or base that is too large to edit is still searched."""

IN_CODE = "A script or a query still has the old name, and is not rewritten"
IN_TEXT = "The old name is also in code, a comment or text that is no link"
IN_SETTINGS = "Settings are not rewritten, and still have the old name"
IN_EXCLUDED = "Excluded files are not rewritten, and the move breaks what they refer to"
IN_OTHERS = "Other kinds of file are not rewritten, and still have the old name"
RELATIVE = "A relative path is not rewritten here, and will lead elsewhere"
_MOST_LISTED = 20


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Every line keeps its number."""
    parts, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            parts += [text[position:start], re.sub(r"[^\n]", "\0", text[start:end])]
            position = end
    return "".join([*parts, text[position:]])


def _without(text: str, found: Iterable[Link | Operand]) -> str:
    return _blanked(text, ((one.start, one.end) for one in found))


class Leftovers:
    def __init__(self, run: EditRun, relinking: Relinking):
        self.run = run
        self.relinking = relinking
        self.move = relinking.move
        self.names = OldNames(run.root, relinking)
        self._places: dict[str, set[tuple[str, int]]] = {}

    def add(self, what: str, path: str, lines: Iterable[int]) -> None:
        for line in lines:
            self._places.setdefault(what, set()).add((self.move.moved(path), line))

    def _in_expression(self, text: str, path: str) -> Iterator[int]:
        """The offsets of its lines. A string counts only in a test of a file or a link: it may be a tag or a status."""
        for clause in _CLAUSE.finditer(text):
            by_name = bool(_ABOUT_FILES(clause[0]))
            for line in _LINE.finditer(text, *clause.span()):
                if self.names.is_in(line[0], path, by_name):
                    yield line.start()

    def _in_base(self, text: str, path: str) -> Iterator[int]:
        """Offsets. Raises MalformedFile."""
        for string in base_strings(text, self.run.settings.limits):
            for offset in self._in_expression(_without(string.value, operands(string.value)), path):
                yield string.span(offset, offset + 1)[0]

    def _in_block(self, block: Block, path: str) -> list[int]:
        try:
            if block.language == "base":
                return list(self._in_base(block.text, path))
            if block.language not in SCRIPTS:
                return list(self._in_expression(_without(block.text, dataview_operands(block.text)), path))
        except MalformedFile:
            pass
        return [
            line.start() for line in re.finditer(".+", block.text) if self.names.is_in(line[0], path, True)
        ]

    def _in_text(self, text: str, path: str) -> Iterator[tuple[str, int]]:
        """`text` has its links blanked."""
        line = LineFinder(text)
        scripts = list(_TEMPLATER.finditer(text))
        for script in scripts:
            yield from ((IN_CODE, at) for at in self.names.lines(script[0], path, True, line(script.start())))
        rest = _blanked(text, (script.span() for script in scripts))
        yield from ((IN_TEXT, at) for at in self.names.lines(rest, path, False))

    def _in_markdown(self, text: str, path: str) -> Iterator[tuple[str, int]]:
        if not self.names.may_be_in(text):
            return
        line, blocks = LineFinder(text), query_blocks(text)
        for block in blocks:
            yield from ((IN_CODE, line(block.place(offset))) for offset in self._in_block(block, path))
        rest = _blanked(
            _without(text, body_links(text)), (block.span(0, len(block.text)) for block in blocks)
        )
        yield from self._in_text(rest, path)

    def _relative_paths(self, text: str, path: str) -> Iterator[int]:
        """The lines of a moved file with such as `cover: img/a.png`, which other programs follow from its folder."""
        before, moved, line = self.relinking.before, self.move.moved, LineFinder(text)
        for found in _MAY_BE_PATH.finditer(text) if is_under(path, self.move.old) else ():
            name = unquote((found[1] or found[2]).strip())
            # At the root, a path without dots may as well be meant from the root.
            if name.startswith(("./", "../")) or ("." in name[1:] and name[0] != "/" and "/" in path):
                was, now = (beside(name, source) for source in (path, moved(path)))
                if moved(was) != now and (before.has(was) or before.has(was + ".md")):
                    yield line(found.start())

    def in_note(self, path: str, text: str) -> None:
        """`text` is the note as it will be."""
        note = Note(path, text, frontmatter_span(text))
        head, first = _without(note.yaml_text, find_links(note.yaml_text, 1, note.yaml_text)), note.body_line
        # Such a link is in no value: it is in a comment or a key, or under a key that is there twice.
        self.add(IN_TEXT, path, self._stale_links(note))
        self.add(RELATIVE, path, (line + 1 for line in self._relative_paths(head, path)))
        for what, line in self._in_text(head, path) if self.names.may_be_in(head) else ():
            self.add(what, path, [line + 1])
        for what, line in self._in_markdown(note.body_text, path):
            self.add(what, path, [line + first - 1])

    def in_canvas_or_base(self, path: str, text: str) -> None:
        """`text` is the file as it will be, and parses."""
        line = LineFinder(text)
        if is_base(path):
            self.add(IN_CODE, path, map(line, self._in_base(text, path)))
            return
        for card in read_canvas(text).cards:
            for what, _ in self._in_markdown(unix_lines(card.text if card.markdown else card.url), path):
                self.add(what, path, [line(card.markdown.start) if card.markdown else card.line])

    def concerned_lines(self, path: str, text: str) -> list[int]:
        """Of a note, canvas or base that is not edited: those with something that an edit would change."""
        edits = ReferenceEdits(self.relinking, path, self.run.settings.limits)
        try:
            if not is_note(path):
                found = (edits.canvas if is_canvas(path) else edits.base)(text)
                return sorted(set(map(LineFinder(text), (splice.start for splice in found))))
            note = Note(path, text, frontmatter_span(text))
            body = (note.body_start + splice.start for splice in edits.markdown(note.body_text))
            return sorted({*self._stale_links(note), *map(LineFinder(text), body)})
        except MalformedFile:
            return list(self.names.lines(text, path, True))
        except UnsafeEdit:
            return list(self.names.lines(text, path, True)) or [1]

    def _stale_links(self, note: Note) -> Iterator[int]:
        """The lines of its frontmatter, taken as text, with a link that needs another name."""
        for link in find_links(note.yaml_text, 2, note.yaml_text):
            try:
                if self.relinking.new_name(link.name, note.path, link.wiki):
                    yield link.line
            except UnsafeEdit:
                yield link.line

    def in_malformed(self, path: str, fault: MalformedFile) -> None:
        self.run.notices.append(
            f"{self.move.moved(path)}:{fault.line}: This is not rewritten, and the move may concern it. "
            f"It does not parse: {fault.reason}. Mend it, and check what it refers to."
        )

    def in_other_files(self, disk: Disk) -> None:
        """Those that are excluded, or of a kind that is not edited."""
        own, unread = {CONFIG_NAME, shown_path(self.run, Path(self.run.ontology.path))}, list(disk.closed)
        for path in disk.files:
            has_links, kind = is_note(path) or can_refer(path), os.path.splitext(path)[1].lower()
            is_excluded = has_links and is_left_out(path, self.run.settings.exclude)
            if path in own or not (is_excluded or kind in (*_SCRIPT_FILES, *_PAGES, *_DATA_FILES)):
                continue
            if not os.path.isfile(on_disk(self.run.root, path)):  # opening a pipe would wait for ever
                continue
            data = self.run.load(path, LOOKED_INTO if has_links else _LARGEST_TEXT)
            if isinstance(data, str):
                unread += [path] * has_links
                continue
            text = unix_text(data)
            if not has_links:
                self.add(IN_OTHERS, path, self.names.lines(text, path, kind in _SCRIPT_FILES))
                self.add(RELATIVE, path, self._relative_paths(text, path) if kind in _PAGES else ())
            elif self.relinking.may_concern(path, text):
                self.add(IN_EXCLUDED, path, self.concerned_lines(path, text))
        if unread:
            paths = listed([self.move.moved(path) for path in unread])
            self.run.notices.append(f"These cannot be opened, so what they refer to is not known: {paths}.")

    def in_settings(self) -> None:
        root = self.run.root
        obsidian = [*root.glob(".obsidian/*.json"), *root.glob(".obsidian/plugins/*/data.json")]
        # Obsidian mends its record of open files by itself.
        for file in (
            root / CONFIG_NAME,
            *(file for file in obsidian if not file.name.startswith("workspace")),
        ):
            path = shown_path(self.run, file)
            if os.path.isfile(on_disk(root, path)) and isinstance(data := load(root, path), bytes):
                text = re.sub(r"(?m)^\s*?#.*", "", unix_text(data))
                self.add(IN_SETTINGS, path, self.names.lines(text, "", True))
        if self.run.settings.ontology:
            self._in_ontology(Path(self.run.ontology.path))

    def _in_ontology(self, file: Path) -> None:
        """But for the lines that a notice of the move's effects has named."""
        path, told = shown_path(self.run, file), " ".join(self.run.notices)
        for keys, node in ontology_entries(self.run):
            named = re.search(rf"{re.escape(path)}:{node.line}\b", told)
            if not named and self.names.is_in(f'"{node.value}"', "", "match" in keys):
                self.add(IN_SETTINGS, path, [node.line])

    def notices(self) -> Iterator[str]:
        for path, name in sorted(self.relinking.unkept):
            yield f'{self.move.moved(path)}: The link to "{name}" is not rewritten, and will lead elsewhere.'
        for what in (IN_EXCLUDED, IN_CODE, RELATIVE, IN_SETTINGS, IN_OTHERS, IN_TEXT):
            if places := [f"{path}:{line}" for path, line in sorted(self._places.get(what, ()))]:
                yield f"{what}: {listed(places, len(places) if what != IN_TEXT else _MOST_LISTED)}."
