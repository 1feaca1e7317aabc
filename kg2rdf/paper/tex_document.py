"""Walks a LaTeX document as TeX would, through its files, conditionals and macros, naming what it cannot follow."""

import functools
import posixpath
import re
from collections.abc import Callable, Iterator

from kg2rdf.paper import tex
from kg2rdf.paper.draft import PaperDraft
from kg2rdf.paper.tex import Command
from kg2rdf.paper.tex_conditionals import BOOLEANS, Conditionals, boolean, braced_end
from kg2rdf.paper.tex_files import INPUTS, Files
from kg2rdf.paper.tex_groups import Groups
from kg2rdf.paper.tex_macros import DEFINITION, Macro, Macros, read_definition
from kg2rdf.paper.tex_stack import Stack, Text, shown

_STRUCTURE = ("chapter", "section", "subsection", "uses", "proves")
_DETAILS = ("label", "lean", "leanok", "mathlibok", "appendix")
_DISPLAYS = ("equation", "eqnarray", "align", "gather", "multline")
"""A label in one of these is an equation's, not the statement's."""
_HIDING = ("excludecomment", "excludeversion", "lstnewenvironment", "DefineVerbatimEnvironment")
_SHOWING = ("includecomment", "includeversion")
DECLARATIONS = {
    **dict.fromkeys(("newtheorem", "spnewtheorem", "newmdtheoremenv", "mdtheorem", "newtcbtheorem"), 2),
    "declaretheorem": 1,
}
_ARGUMENTS = {
    **dict.fromkeys((*_STRUCTURE, "begin", "end", "label", "lean", "title"), 1),
    **dict.fromkeys(("usepackage", "RequirePackage", "includeonly", *_HIDING, *_SHOWING), 1),
    **dict.fromkeys(("leanok", "mathlibok", "appendix", "endinput"), 0),
    **INPUTS,
    **BOOLEANS,
    **DECLARATIONS,
}
_FILE_TESTS = ("IfFileExists", "InputIfFileExists")
_RESTATABLE = ("restatable", "restatable*")
_BARE_NAME = re.compile(r'\s*+("[^"\n]*"|\\[A-Za-z@]+[^\s{}\\\0]*|[^\s{}\\\0]+)')
_MAY_READ = re.compile(
    r"(?!.*(?:listing|verbatim|minted|graphics|standalone)).*(?:input|include|import|catchfile|executemetadata)",
    re.IGNORECASE,
).match
_MOST_NESTED = 40
_MOST_NESTED_DETAIL = 4
# The command after one of these is named, not carried out.
_NAMING = re.compile(
    r"string|meaning|title(?:format|spacing|class)|[gex]?(?:pre|ap|app)to(?:cmd)?|x?patchcmd|g@addto@macro"
).fullmatch
_NEXT_COMMAND = re.compile(r"\s*+\\[A-Za-z@]+")


@functools.lru_cache(4096)
def _may_steer(name: str) -> bool:
    """False for most commands, such as those of formulas, which are then passed over at once."""
    return bool(
        name.startswith(("if", "If", "@if", "not"))
        or name.endswith(("true", "false"))
        or name in ("newif", "else", *_FILE_TESTS)
        or DEFINITION(name)
        or _NAMING(name)
        or _MAY_READ(name)
    )


class Document:
    """`is_statement` tells the environments that are statements or proofs, as far as they are declared."""

    def __init__(self, draft: PaperDraft, start: str, is_statement: Callable[[str], bool]):
        self.is_statement = is_statement
        self.restating: set[str] = set()
        """The macros that restate a statement. The reader adds to them, and is told of each use."""
        self._macros = Macros()
        self._conditionals = Conditionals(self._macros)
        self._stack = Stack(draft)
        self.files = Files(self._stack, self._macros, start)
        self._in_body = posixpath.basename(start) == "content.tex"
        self._groups = Groups(self._macros, self._conditionals.switches)

    def stands_alone(self) -> bool:
        """Whether the last command would mean the same if its lines were moved."""
        return not (self._stack[-1].use or self._stack[-1].open_doubt())

    def _is_structure(self, name: str, is_environment: bool) -> bool:
        if is_environment:
            return self.is_statement(name.rstrip("*")) or name in _RESTATABLE
        return (
            name in (*_STRUCTURE, *_FILE_TESTS, "iffalse", "endinput")
            or name in INPUTS
            or name in BOOLEANS
            or name in self.restating
            or bool(self._conditionals.setting(name))
        )

    def _is_of_use(self, name: str, is_environment: bool) -> bool:
        """Besides structure, what is worth a macro's expansion, but no notice if that cannot be done."""
        is_detail = name.startswith(_DISPLAYS) if is_environment else name in _DETAILS or name in DECLARATIONS
        return is_detail or self._is_structure(name, is_environment)

    def _set(self, at: Text, switch: str, value: bool | None, is_global: bool) -> None:
        self._conditionals.switches[switch] = None if at.open_doubt() else value
        if not is_global:
            self._groups.note_change(switch)

    def commands(self) -> Iterator[Command]:
        """Those that give the document its structure, in order."""
        while self._stack:
            at = self._stack[-1]
            if not (token := tex.TOKEN.search(at.text, at.position, at.end)):
                self._stack.pop()
                continue
            at.position = token.end()
            if token[0] in ("{", "\\begingroup"):
                self._groups.enter()
            elif token[0] in ("}", "\\endgroup"):
                self._groups.leave()
            elif token[1] in _ARGUMENTS:
                command = self._with_arguments(at, token)
                declares = token[1] in DECLARATIONS
                if command and self._is_for_reader(at, command) and (declares or not at.is_package):
                    yield command
            elif token[1] in self.restating:
                yield at.command(token)
            elif token[1] and (token[1] in self._macros or _may_steer(token[1])):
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
                if name in INPUTS and name not in self._macros and not text.startswith("}", at.position):
                    message = f"\\{name} lacks an argument in braces, so nothing is read. Add it."
                    self._stack.report("not-followed", message, at.command(token))
                return None
            arguments, at.position = [bare[1]], bare.end()
        if name == "declaretheorem":
            option = tex.option(text, token.end()) or tex.option(text, at.position)
        elif name == "begin":
            option = tex.option(text, at.position)
            if arguments[0] in _RESTATABLE and (spans := tex.groups(text, at.position, 2, long=False)):
                arguments += [tex.content(text, span) for span in spans]
                at.position = spans[-1].end + 1
        return at.command(token, tuple(arguments), tex.content(text, option) if option else "")

    def _is_for_reader(self, at: Text, command: Command) -> bool:
        """Carry out a command that steers the walk. True for any other."""
        name = command.name
        if (name in DECLARATIONS or name in _SHOWING) and command.arguments[0] == "comment":
            message = "What is in a `comment` environment is never read. Give this one another name."
            self._stack.report("not-followed", message, command)
        elif name in INPUTS:
            self.files.input(at, command)
        elif name in ("begin", "end"):
            return self._environment(at, command)
        elif name in ("usepackage", "RequirePackage"):
            self.files.packages(at, command)
        elif name == "endinput":
            self._end_input(at, command)
        elif name == "includeonly":
            self.files.include_only = command
        elif name in (*_HIDING, *_SHOWING):
            self._macros.define(command.arguments[0], Macro("", hides=name in _HIDING), certain=True)
            if name.startswith(("include", "exclude")):
                self._stack.report_doubt(at)
        elif name in BOOLEANS:
            self._set(at, *boolean(command), is_global=False)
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
            if not at.is_package:
                self._document(at, begins)
            return False
        if begins and ((macro and macro.hides) or re.fullmatch(tex.VERBATIM, name)):
            found = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(at.text, at.position)
            at.position = found.end() if found else at.end
            if not found:
                message = f"\\begin{{{name}}} is never ended, so the rest is left out. Add \\end{{{name}}}."
                self._stack.report("unparsable", message, command)
            return False
        if begins:
            self._groups.enter()
        else:
            self._groups.leave()
        if self._is_structure(name, True):
            self._stack.report_doubt(at)
            self.files.with_statements.update(text.path for text in self._stack)
        elif (
            macro
            and not name.startswith(_DISPLAYS)
            and self._macros.lead_to(self._is_structure, f"\\begin{{{name}}}")
        ):
            if begins or macro.parameters is not None:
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
        is_global = at.text.endswith("\\global", 0, token.start())
        if token.start() in at.jumps:
            at.position = at.jumps.pop(token.start())
        elif DEFINITION(name):
            self._define(at, name, is_global or name in ("gdef", "xdef"))
        elif name == "newif":
            at.position = conditionals.declare(at.text, at.position, certain=not at.open_doubt())
        elif setting := conditionals.setting(name):
            self._set(at, *setting, is_global)
        elif name in _FILE_TESTS:
            self.files.file_test(at, token)
        elif conditionals.is_opening(name, at.text, at.position):
            self._conditional(at, token)
        elif chosen := conditionals.chosen(name, at.text, at.position):
            self._stack.branch(at, *chosen)
        elif conditionals.is_braced(name):
            at.doubt_until(braced_end(at.text, at.position), at.command(token))
        elif macro := self._macros.get(name):
            # What it does with its arguments matters too: it may drop them.
            use = at.text[token.start() : macro.arguments_end(at.text, at.position)]
            if self._macros.lead_to(self._is_of_use, use):
                matters = self._macros.lead_to(self._is_structure, use)
                self._expand(at, at.command(token), macro, matters)
        elif _NAMING(name) and (named := _NEXT_COMMAND.match(at.text, at.position)):
            at.position = named.end()
        elif _MAY_READ(name):
            self.files.report_unknown_input(at, token)

    def _define(self, at: Text, command: str, is_global: bool) -> None:
        if not (found := read_definition(command, at.text, at.position)):
            return
        name, macro, at.position = found
        values = {"iftrue": True, "iffalse": False} | self._conditionals.switches
        if command == "let" and (macro.body[1:] in values or name in values):
            self._set(at, name, values.get(macro.body[1:]), is_global)
        elif not (command.lower().startswith("provide") and name in self._macros):
            if name in self._macros and not is_global:
                self._groups.note_change(name, self._macros[name])
            self._macros.define(name, macro, certain=not at.open_doubt())

    def _conditional(self, at: Text, token: re.Match[str]) -> None:
        value, at.position = self._conditionals.value(token[1], at.text, at.position)
        if value is not None and at.text.endswith("\\unless", 0, token.start()):
            value = not value
        command = at.command(token)
        if not (branches := self._conditionals.branches(at.text, at.position)):
            if self._conditionals.is_certain_opening(token[1]) and not (value and at.use):
                message = f"{shown(command)} has no \\fi in the same file or macro, so what follows is read."
                self._stack.report("not-followed", f"{message} Put one there.", command)
        elif value is None:
            at.doubt_until(branches.end, command)
        elif not value:
            at.position = branches.end if branches.otherwise is None else branches.otherwise
        elif branches.otherwise is not None:
            at.jumps[branches.otherwise] = branches.end

    def _expand(self, at: Text, command: Command, macro: Macro, matters: bool = True) -> None:
        nested = sum(text.use is not None for text in self._stack)
        found = macro.expand(at.text, at.position)
        if not matters and (not found or nested > _MOST_NESTED_DETAIL):
            return
        if not found or nested > _MOST_NESTED or self._stack.allowance < 0:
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
        inner = self._stack.push(at, at.path, text)
        inner.line, inner.use = command.line, at.use or command._replace(end=at.position)
