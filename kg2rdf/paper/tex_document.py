"""Walks a LaTeX document as TeX would, through its files, conditionals and macros, naming what it cannot follow."""

import dataclasses
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from kg2rdf.base.text import shorten
from kg2rdf.paper import tex
from kg2rdf.paper.draft import PaperDraft
from kg2rdf.paper.tex import Command
from kg2rdf.paper.tex_conditionals import Conditionals, braced_end
from kg2rdf.paper.tex_files import INPUTS, SUBFILES, Search, search
from kg2rdf.paper.tex_macros import DEFINITION, Macro, Macros, read_definition

_STRUCTURE = ("chapter", "section", "subsection", "uses", "proves")
_ARGUMENTS = {
    **dict.fromkeys((*_STRUCTURE, "begin", "end", "label", "lean", "title", "declaretheorem"), 1),
    **dict.fromkeys(("usepackage", "RequirePackage", "includeonly", "excludecomment", "excludeversion"), 1),
    **dict.fromkeys(("leanok", "mathlibok", "appendix", "endinput"), 0),
    **INPUTS,
    "newtheorem": 2,
}
_FILE_TESTS = ("IfFileExists", "InputIfFileExists")
_RESTATABLE = ("restatable", "restatable*")
_BARE_NAME = re.compile(r'\s*+("[^"\n]*"|\\[A-Za-z@]+[^\s{}\\\0]*|[^\s{}\\\0]+)')
_MAY_READ = re.compile(
    r"(?!.*(?:listing|verbatim|minted|graphics|standalone)).*(?:input|include|import|catchfile|executemetadata)",
    re.IGNORECASE,
).match
_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_MOST_NESTED = 40
_MOST_EXPANDED = 20_000_000


@dataclass
class _Text:
    """A file, a branch in one or a macro's expansion, and how far it has been read."""

    path: str
    text: str
    folders: tuple[str, ...]
    end: int
    position: int = 0
    line: int = 1
    counted: int = 0
    """The position that `line` is the line of."""
    use: Command | None = None
    """For an expansion, the use in the file that led to it."""
    jumps: dict[int, int] = field(default_factory=dict)
    """From the \\else of each true conditional to its \\fi."""
    doubt: Command | None = None
    """A conditional whose value is not known, and which holds all up to `doubt_end`."""
    doubt_end: int = 0
    is_package: bool = False
    is_subdocument: bool = False

    def command(self, token: re.Match[str], arguments: tuple[str, ...] = (), option: str = "") -> Command:
        """The one that starts with `token` and has just been read."""
        self.line += self.text.count("\n", self.counted, token.start())
        self.counted = token.start()
        start, end = (self.use.start, self.use.end) if self.use else (token.start(), self.position)
        written = self.text[token.start() : self.position]
        return Command(token[1], bool(token[2]), arguments, option, written, self.path, self.line, start, end)

    def open_doubt(self) -> Command | None:
        return self.doubt if self.position <= self.doubt_end else None

    def doubt_until(self, end: int, command: Command) -> None:
        self.doubt, self.doubt_end = self.open_doubt() or command, max(end, self.doubt_end)


def _shown(command: Command) -> str:
    return shorten(" ".join(command.text.replace("\0", "").split()), 60)


class Document:
    """`is_statement` tells the environments that are statements or proofs, as far as they are declared."""

    def __init__(self, draft: PaperDraft, start: str, is_statement: Callable[[str], bool]):
        self.draft, self.sources, self.is_statement = draft, draft.sources, is_statement
        self.texts = {start: tex.without_comments(self.sources.text(start) or "")}
        self.restating: set[str] = set()
        """The macros that restate a statement. The reader adds to them, and is told of each use."""
        self._macros = Macros(self._is_structure)
        self._conditionals = Conditionals(self._macros)
        self._open = [_Text(start, self.texts[start], (posixpath.dirname(start),), len(self.texts[start]))]
        self._in_body = posixpath.basename(start) == "content.tex"
        self._with_statements: set[str] = set()
        self._include_only: Command | None = None
        self._expanded = 0

    def stands_alone(self) -> bool:
        """Whether the last command would mean the same if its lines were moved."""
        return not (self._open[-1].use or self._open[-1].open_doubt())

    def _is_structure(self, name: str, is_environment: bool) -> bool:
        if is_environment:
            return self.is_statement(name.rstrip("*")) or name in _RESTATABLE
        return (
            name in (*_STRUCTURE, *_FILE_TESTS, "iffalse", "endinput")
            or name in INPUTS
            or name in self.restating
            or bool(self._conditionals.setting(name))
        )

    def _report(self, kind: str, message: str, command: Command) -> None:
        if not (self._open and self._open[-1].is_package):
            self.draft.report(kind, message, command.path, command.line)

    def _report_doubt(self, at: _Text) -> None:
        if doubt := at.open_doubt():
            message = (
                f"The value of {_shown(doubt)} is not known, so all that it holds is read, in each branch."
            )
            self._report("not-followed", f"{message} Use a \\newif that is set outside any group.", doubt)

    def _push(self, at: _Text, path: str, text: str, **more: object) -> None:
        inner = _Text(path, text, at.folders, len(text), is_package=at.is_package)
        if doubt := at.open_doubt():
            inner.doubt_until(len(text), doubt)
        self._open.append(dataclasses.replace(inner, **more))  # type: ignore[arg-type]

    def commands(self) -> Iterator[Command]:
        """Those that give the document its structure, in order."""
        while self._open:
            at = self._open[-1]
            if not (token := tex.TOKEN.search(at.text, at.position, at.end)):
                self._open.pop()
                continue
            at.position = token.end()
            if token[0] in ("{", "\\begingroup"):
                self._conditionals.enter_group()
            elif token[0] in ("}", "\\endgroup"):
                self._conditionals.leave_group()
            elif token[1] in _ARGUMENTS:
                command = self._with_arguments(at, token)
                declares = token[1] in ("newtheorem", "declaretheorem")
                if command and self._is_for_reader(at, command) and (declares or not at.is_package):
                    yield command
            elif token[1] in self.restating:
                yield at.command(token)
            elif token[1]:
                self._follow(at, token)

    def _with_arguments(self, at: _Text, token: re.Match[str]) -> Command | None:
        name, text = token[1], at.text
        spans = tex.groups(text, at.position, _ARGUMENTS[name], long=False)
        at.position = spans[-1].end + 1 if spans else at.position
        arguments, option = [tex.content(text, span) for span in spans], None
        if len(spans) < _ARGUMENTS[name]:
            if tex.opens_group(text, at.position):
                message = f"The brace after \\{name} is never closed, so it is left out. Close it."
                self._report("unparsable", message, at.command(token))
                return None
            if not (name.endswith("input") and (bare := _BARE_NAME.match(text, at.position))):
                if name in INPUTS and name not in self._macros:
                    message = f"\\{name} lacks an argument in braces, so nothing is read. Add it."
                    self._report("not-followed", message, at.command(token))
                return None
            arguments, at.position = [bare[1]], bare.end()
        if name == "begin":
            option = tex.option(text, at.position)
            if arguments[0] in _RESTATABLE and (spans := tex.groups(text, at.position, 2, long=False)):
                arguments += [tex.content(text, span) for span in spans]
                at.position = spans[-1].end + 1
        return at.command(token, tuple(arguments), tex.content(text, option) if option else "")

    def _is_for_reader(self, at: _Text, command: Command) -> bool:
        """Carry out a command that steers the walk. True for any other."""
        name = command.name
        if name in INPUTS:
            self._input(at, command)
        elif name in ("begin", "end"):
            return self._environment(at, command)
        elif name in ("usepackage", "RequirePackage"):
            self._packages(at, command)
        elif name == "endinput":
            self._end_input(at, command)
        elif name == "includeonly":
            self._include_only = command
        elif name in ("excludecomment", "excludeversion"):
            self._macros.define(command.arguments[0], Macro("", hides=True), certain=True)
            self._report_doubt(at)
        else:
            if name in _STRUCTURE:
                self._report_doubt(at)
            return True
        return False

    def _end_input(self, at: _Text, command: Command) -> None:
        """TeX reads to the end of the line."""
        file = next(text for text in reversed(self._open) if not text.use)
        if doubt := at.open_doubt():
            file.doubt_until(file.end, doubt)
        elif (line_end := file.text.find("\n", command.end)) >= 0:
            for text in self._open:
                if text.text is file.text:
                    text.end = min(text.end, line_end)

    def _environment(self, at: _Text, command: Command) -> bool:
        name, begins = command.arguments[0], command.name == "begin"
        macro = self._macros.get(name)
        if name == "document":
            self._document(at, begins)
            return False
        if begins and ((macro and macro.hides) or re.fullmatch(tex.VERBATIM, name)):
            found = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(at.text, at.position)
            at.position = found.end() if found else at.end
            if not found:
                message = f"\\begin{{{name}}} is never ended, so the rest is left out. Add \\end{{{name}}}."
                self._report("unparsable", message, command)
            return False
        (self._conditionals.enter_group if begins else self._conditionals.leave_group)()
        if self._is_structure(name, True):
            self._report_doubt(at)
            self._with_statements.update(text.path for text in self._open)
        elif macro and self._macros.lead_to_structure(f"\\begin{{{name}}}"):
            self._expand(at, command, macro if begins else Macro(macro.closing))
            return False
        return True

    def _document(self, at: _Text, begins: bool) -> None:
        """A document inside another, as subfiles and standalone have them, ends its own file alone."""
        if begins:
            at.is_subdocument, self._in_body = self._in_body, True
        elif doubt := at.open_doubt():
            for text in self._open:
                text.doubt_until(text.end, doubt)
        elif at.is_subdocument:
            at.position = at.end
        else:
            self._open.clear()

    def _follow(self, at: _Text, token: re.Match[str]) -> None:
        """Any command that the reader has no use for."""
        name, conditionals = token[1], self._conditionals
        if token.start() in at.jumps:
            at.position = at.jumps.pop(token.start())
        elif DEFINITION(name):
            self._define(at, name)
        elif name == "newif":
            at.position = conditionals.declare(at.text, at.position)
        elif setting := conditionals.setting(name):
            is_global = at.text.endswith("\\global", 0, token.start())
            conditionals.set(setting[0], None if at.open_doubt() else setting[1], is_global)
        elif name in _FILE_TESTS:
            self._file_test(at, token)
        elif conditionals.is_opening(name, at.text, at.position):
            self._conditional(at, token)
        elif conditionals.is_braced(name):
            at.doubt_until(braced_end(at.text, at.position), at.command(token))
        elif macro := self._macros.get(name):
            # What it does with its arguments matters too: it may drop them.
            spans = tex.groups(at.text, at.position, macro.parameters or 0)
            end = spans[-1].end if spans else at.position
            if self._macros.lead_to_structure(at.text[token.start() : end]):
                self._expand(at, at.command(token), macro)
        elif _MAY_READ(name):
            self._report_unknown_input(at, token)

    def _define(self, at: _Text, command: str) -> None:
        if not (found := read_definition(command, at.text, at.position)):
            return
        name, macro, at.position = found
        if command == "let" and macro.body in ("\\iftrue", "\\iffalse"):
            self._conditionals.set(name, None if at.open_doubt() else macro.body == "\\iftrue", False)
        elif not (command.lower().startswith("provide") and name in self._macros):
            self._macros.define(name, macro, certain=not at.open_doubt())

    def _conditional(self, at: _Text, token: re.Match[str]) -> None:
        value, at.position = self._conditionals.value(token[1], at.text, at.position)
        if value is not None and at.text.endswith("\\unless", 0, token.start()):
            value = not value
        command = at.command(token)
        if not (branches := self._conditionals.branches(at.text, at.position, len(at.text))):
            if self._conditionals.is_certain_opening(token[1]) and not (value and at.use):
                message = f"{_shown(command)} has no \\fi in the same file or macro, so what follows is read."
                self._report("not-followed", f"{message} Put one there.", command)
        elif value is None:
            at.doubt_until(branches.end, command)
        elif not value:
            at.position = branches.end if branches.otherwise is None else branches.otherwise
        elif branches.otherwise is not None:
            at.jumps[branches.otherwise] = branches.end

    def _expand(self, at: _Text, command: Command, macro: Macro) -> None:
        nested = sum(text.use is not None for text in self._open)
        found = macro.expand(at.text, at.position)
        if not found or nested > _MOST_NESTED or self._expanded > _MOST_EXPANDED:
            message = f"{_shown(command)} may bring in or hide text, but its definition cannot be followed."
            self._report("not-followed", f"{message} Write out what it stands for.", at.use or command)
            while found and self._open[-1].use:  # it goes on without end
                self._open.pop()
            return
        text, at.position = found
        self._expanded += len(text)
        self._push(at, at.path, text, line=command.line, use=at.use or command._replace(end=at.position))

    def _search(self, at: _Text, command: Command, arguments: tuple[str, ...]) -> Search | None:
        names = [self._macros.spelt_out(argument) for argument in arguments]
        if any("\\" in name for name in names):
            message = (
                f"{_shown(command)} names its file by a macro that cannot be followed, so it is not read."
            )
            self._report("not-followed", f"{message} Write the name out.", command)
            return None
        return search(command.name, names, at.folders, at.path)

    def _first_there(self, paths: list[str]) -> str | None:
        return next(
            (path for path in paths if path in self.texts or self.sources.peek(path) is not None), None
        )

    def _input(self, at: _Text, command: Command) -> None:
        self._report_doubt(at)
        if not (found := self._search(at, command, command.arguments)):
            return
        if path := self._first_there(found.paths):
            self._report_not_included(command)
            self._enter(at, command, path, found.folders)
        else:
            message = f"{_shown(command)}: {found.paths[0]} {self.sources.why_not(found.paths[0])}."
            self._report("missing-file", f"{message} Write it, or remove this.", command)

    def _enter(self, at: _Text, command: Command, path: str, folders: tuple[str, ...]) -> None:
        if path in self.texts:
            reading = list(dict.fromkeys(text.path for text in self._open))
            if path in reading:
                circle = " → ".join([*reading[reading.index(path) :], path])
                self._report(
                    "circular-input", f"{_shown(command)} is circular: {circle}. Remove it.", command
                )
            elif path in self._with_statements:
                message = f"{_shown(command)} reads {path} a second time. Remove one."
                self._report("listed-twice", message, command)
            return
        text = self.texts[path] = tex.without_comments(self.sources.text(path) or "")
        body = _DOCUMENT.search(text) if command.name in SUBFILES else None
        self._push(at, path, text, folders=folders)
        self._open[-1].is_package |= path.endswith(".sty")
        if body:
            self._open[-1].position, self._open[-1].is_subdocument = body.end(), True

    def _packages(self, at: _Text, command: Command) -> None:
        """One that is in the paper's folder is read for what it defines."""
        for name in reversed(command.arguments[0].split(",")):
            path = posixpath.normpath(posixpath.join(at.folders[-1], f"{name.strip()}.sty"))
            if path not in self.texts and self._first_there([path]):
                self._enter(at, command, path, at.folders)

    def _file_test(self, at: _Text, token: re.Match[str]) -> None:
        spans = tex.groups(at.text, at.position, 3)
        at.position = spans[0].end + 1 if spans else at.position
        command = at.command(token)
        if len(spans) < 3:
            self._report("not-followed", f"\\{token[1]} needs three arguments in braces. Add them.", command)
            return
        name = tex.content(at.text, spans[0])
        if token[1] == "InputIfFileExists":
            self._report_doubt(at)
        elif "\\" in self._macros.spelt_out(name) or name.endswith((".sty", ".cls")):  # TeX has its own
            at.doubt_until(spans[2].end, command)
            return
        if not (found := self._search(at, command, (name,))):
            return
        path = self._first_there(found.paths)
        start, end = spans[1 if path else 2]
        if path and token[1] == "InputIfFileExists":
            self._enter(at, command, path, at.folders)
        self._open.append(dataclasses.replace(at, position=start, end=end))
        at.position = spans[2].end + 1

    def _report_not_included(self, command: Command) -> None:
        if self._include_only and "include" in command.name:
            listed = self._macros.spelt_out(self._include_only.arguments[0]).split(",")
            names = {"".join(command.arguments), command.arguments[-1]}
            if names.isdisjoint(name.strip() for name in listed):
                message = "\\includeonly leaves files out of the print, but all of them are read."
                self._report("not-followed", f"{message} Remove it, or the \\include.", self._include_only)

    def _report_unknown_input(self, at: _Text, token: re.Match[str]) -> None:
        """A package's command that sounds like an input, and names a .tex file that is there."""
        spans = [
            *filter(None, [tex.option(at.text, at.position)]),
            *tex.groups(at.text, at.position, 3, False),
        ]
        names = [self._macros.spelt_out(tex.content(at.text, span)) for span in spans]
        for name in (*names, "".join(names)):
            path = self._first_there(search("input", [name], at.folders, at.path).paths)
            if path and path.endswith(".tex"):
                message = f"\\{token[1]} is not understood, so {path} is not read here. Use \\input."
                self._report("not-followed", message, at.command(token))
                return
