"""Walks a LaTeX document as TeX would, through its files, conditionals and macros, naming what it cannot follow."""

import posixpath
import re
from collections.abc import Callable, Iterator

from kg2rdf.paper import tex
from kg2rdf.paper.draft import PaperDraft
from kg2rdf.paper.tex import Command
from kg2rdf.paper.tex_conditionals import Conditionals, braced_end
from kg2rdf.paper.tex_files import INPUTS, Files
from kg2rdf.paper.tex_macros import DEFINITION, Macro, Macros, read_definition
from kg2rdf.paper.tex_stack import Stack, Text, shown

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
_MOST_NESTED = 40
_MOST_EXPANDED = 20_000_000


class Document:
    """`is_statement` tells the environments that are statements or proofs, as far as they are declared."""

    def __init__(self, draft: PaperDraft, start: str, is_statement: Callable[[str], bool]):
        self.is_statement = is_statement
        self.restating: set[str] = set()
        """The macros that restate a statement. The reader adds to them, and is told of each use."""
        self._macros = Macros(self._is_structure)
        self._conditionals = Conditionals(self._macros)
        self._stack = Stack(draft)
        self.files = Files(self._stack, self._macros, start)
        self._in_body = posixpath.basename(start) == "content.tex"
        self._expanded = 0

    def stands_alone(self) -> bool:
        """Whether the last command would mean the same if its lines were moved."""
        return not (self._stack[-1].use or self._stack[-1].open_doubt())

    def _is_structure(self, name: str, is_environment: bool) -> bool:
        if is_environment:
            return self.is_statement(name.rstrip("*")) or name in _RESTATABLE
        return (
            name in (*_STRUCTURE, *_FILE_TESTS, "iffalse", "endinput")
            or name in INPUTS
            or name in self.restating
            or bool(self._conditionals.setting(name))
        )

    def commands(self) -> Iterator[Command]:
        """Those that give the document its structure, in order."""
        while self._stack:
            at = self._stack[-1]
            if not (token := tex.TOKEN.search(at.text, at.position, at.end)):
                self._stack.pop()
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

    def _with_arguments(self, at: Text, token: re.Match[str]) -> Command | None:
        name, text = token[1], at.text
        spans = tex.groups(text, at.position, _ARGUMENTS[name], long=False)
        at.position = spans[-1].end + 1 if spans else at.position
        arguments, option = [tex.content(text, span) for span in spans], None
        if len(spans) < _ARGUMENTS[name]:
            if tex.opens_group(text, at.position):
                message = f"The brace after \\{name} is never closed, so it is left out. Close it."
                self._stack.report("unparsable", message, at.command(token))
                return None
            if not (name.endswith("input") and (bare := _BARE_NAME.match(text, at.position))):
                if name in INPUTS and name not in self._macros:
                    message = f"\\{name} lacks an argument in braces, so nothing is read. Add it."
                    self._stack.report("not-followed", message, at.command(token))
                return None
            arguments, at.position = [bare[1]], bare.end()
        if name == "begin":
            option = tex.option(text, at.position)
            if arguments[0] in _RESTATABLE and (spans := tex.groups(text, at.position, 2, long=False)):
                arguments += [tex.content(text, span) for span in spans]
                at.position = spans[-1].end + 1
        return at.command(token, tuple(arguments), tex.content(text, option) if option else "")

    def _is_for_reader(self, at: Text, command: Command) -> bool:
        """Carry out a command that steers the walk. True for any other."""
        name = command.name
        if name in INPUTS:
            self.files.input(at, command)
        elif name in ("begin", "end"):
            return self._environment(at, command)
        elif name in ("usepackage", "RequirePackage"):
            self.files.packages(at, command)
        elif name == "endinput":
            self._end_input(at, command)
        elif name == "includeonly":
            self.files.include_only = command
        elif name in ("excludecomment", "excludeversion"):
            self._macros.define(command.arguments[0], Macro("", hides=True), certain=True)
            self._stack.report_doubt(at)
        else:
            if name in _STRUCTURE:
                self._stack.report_doubt(at)
            return True
        return False

    def _end_input(self, at: Text, command: Command) -> None:
        """TeX reads to the end of the line."""
        file = next(text for text in reversed(self._stack) if not text.use)
        if doubt := at.open_doubt():
            file.doubt_until(file.end, doubt)
        elif (line_end := file.text.find("\n", command.end)) >= 0:
            for text in self._stack:
                if text.text is file.text:
                    text.end = min(text.end, line_end)

    def _environment(self, at: Text, command: Command) -> bool:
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
                self._stack.report("unparsable", message, command)
            return False
        (self._conditionals.enter_group if begins else self._conditionals.leave_group)()
        if self._is_structure(name, True):
            self._stack.report_doubt(at)
            self.files.with_statements.update(text.path for text in self._stack)
        elif macro and self._macros.lead_to_structure(f"\\begin{{{name}}}"):
            self._expand(at, command, macro if begins else Macro(macro.closing))
            return False
        return True

    def _document(self, at: Text, begins: bool) -> None:
        """A document inside another, as subfiles and standalone have them, ends its own file alone."""
        if begins:
            at.is_subdocument, self._in_body = self._in_body, True
        elif doubt := at.open_doubt():
            for text in self._stack:
                text.doubt_until(text.end, doubt)
        elif at.is_subdocument:
            at.position = at.end
        else:
            self._stack.clear()

    def _follow(self, at: Text, token: re.Match[str]) -> None:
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
            self.files.file_test(at, token)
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
            self.files.report_unknown_input(at, token)

    def _define(self, at: Text, command: str) -> None:
        if not (found := read_definition(command, at.text, at.position)):
            return
        name, macro, at.position = found
        if command == "let" and macro.body in ("\\iftrue", "\\iffalse"):
            self._conditionals.set(name, None if at.open_doubt() else macro.body == "\\iftrue", False)
        elif not (command.lower().startswith("provide") and name in self._macros):
            self._macros.define(name, macro, certain=not at.open_doubt())

    def _conditional(self, at: Text, token: re.Match[str]) -> None:
        value, at.position = self._conditionals.value(token[1], at.text, at.position)
        if value is not None and at.text.endswith("\\unless", 0, token.start()):
            value = not value
        command = at.command(token)
        if not (branches := self._conditionals.branches(at.text, at.position, len(at.text))):
            if self._conditionals.is_certain_opening(token[1]) and not (value and at.use):
                message = f"{shown(command)} has no \\fi in the same file or macro, so what follows is read."
                self._stack.report("not-followed", f"{message} Put one there.", command)
        elif value is None:
            at.doubt_until(branches.end, command)
        elif not value:
            at.position = branches.end if branches.otherwise is None else branches.otherwise
        elif branches.otherwise is not None:
            at.jumps[branches.otherwise] = branches.end

    def _expand(self, at: Text, command: Command, macro: Macro) -> None:
        nested = sum(text.use is not None for text in self._stack)
        found = macro.expand(at.text, at.position)
        if not found or nested > _MOST_NESTED or self._expanded > _MOST_EXPANDED:
            message = f"{shown(command)} may bring in or hide text, but its definition cannot be followed."
            self._stack.report("not-followed", f"{message} Write out what it stands for.", at.use or command)
            while found and self._stack[-1].use:  # it goes on without end
                self._stack.pop()
            return
        # The body may end in a command that takes its arguments from what follows, as after \let.
        body, end = found
        spans = [*filter(None, [tex.option(at.text, end)]), *tex.groups(at.text, end, long=False)]
        at.position = spans[-1].end + 1 if spans else end
        text = body + "*" * command.starred + at.text[end : at.position]
        self._expanded += len(text) + 100  # so that many short ones reach the limit too
        inner = self._stack.push(at, at.path, text)
        inner.line, inner.use = command.line, at.use or command._replace(end=at.position)
