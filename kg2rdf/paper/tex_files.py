"""Finds and opens the files that LaTeX brings in: \\input and its kin, and the import and subfiles packages."""

import posixpath
import re
from typing import NamedTuple

from kg2rdf.base.paths import beside
from kg2rdf.paper import tex
from kg2rdf.paper.tex import Command
from kg2rdf.paper.tex_macros import Macros
from kg2rdf.paper.tex_stack import Stack, Text, shown

_FROM_THE_TOP = ("import", "inputfrom", "includefrom")
_FROM_HERE = ("subimport", "subinputfrom", "subincludefrom")
_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_SUBFILES = ("subfile", "subfileinclude")
_SUBFIX = re.compile(r"\\subfix\s*\{([^{}]*)\}")
_PART_OF_TEX = ("glyphtounicode", "xy", "xypic", "epsf", "amssym", "amssym.def", "cyracc.def", "pdfcolor")
_ALLOWANCE_PER_CHARACTER = 20
INPUTS = {
    **dict.fromkeys(("input", "@input", "@@input", "include", *_SUBFILES), 1),
    **dict.fromkeys((*_FROM_THE_TOP, *_FROM_HERE), 2),
}
"""How many arguments each takes."""


class Search(NamedTuple):
    paths: list[str]
    """Where the file may be, in the order tried."""
    expected: str
    folders: tuple[str, ...]
    """Those in which its own inputs are looked for."""


class Files:
    def __init__(self, stack: Stack, macros: Macros, start: str):
        self._stack, self._macros, self._start, self.sources = stack, macros, start, stack.draft.sources
        self.texts: dict[str, str] = {}
        self.with_statements: set[str] = set()
        self.include_only: Command | None = None
        text = self._text(start)
        stack.append(Text(start, text, ("",), len(text)))

    def _text(self, path: str) -> str:
        if path not in self.texts:
            self.texts[path] = tex.without_comments(self.sources.text(path) or "")
            self._stack.allowance += _ALLOWANCE_PER_CHARACTER * len(self.texts[path])
        return self.texts[path]

    def _places(self, at: Text, command: str, arguments: list[str]) -> Search:
        """An import adds its folder to those that are searched, and then inputs the file with that folder."""
        *folder, name = (argument.replace('"', "") for argument in arguments)
        if command in _SUBFILES:
            *folder, name = posixpath.split(name)
        written, folders = posixpath.join(*folder, name), at.folders
        if folder:
            folders = (posixpath.join("" if command in _FROM_THE_TOP else folders[0], folder[0]), *folders)
            name = posixpath.join(folders[0], name)
        suffixes = ("",) if name.endswith(".tex") else (".tex", "")
        paths = [
            beside(posixpath.join(place, name + end), self._start) for place in folders for end in suffixes
        ]
        expected = paths[-len(suffixes) if folder else 0]
        if more := self._macros.get("input@path"):
            places = re.findall(r"\{([^{}]*)\}", more.body)
            paths += [beside(place + name + end, self._start) for place in places for end in suffixes]
        if len(arguments) == 1:  # plasTeX, which builds a blueprint's pages, also looks beside the file
            paths += [beside(written + end, at.path) for end in suffixes]
        return Search(paths, expected, folders)

    def _search(self, at: Text, command: Command, arguments: tuple[str, ...]) -> Search | None:
        names = [self._macros.spelt_out(_SUBFIX.sub(r"\1", argument)) for argument in arguments]
        if any("\\" in name for name in names):
            message = (
                f"{shown(command)} names its file by a macro that cannot be followed, so it is not read."
            )
            self._stack.report("not-followed", f"{message} Write the name out.", command)
            return None
        return self._places(at, command.name, names)

    def _first_there(self, paths: list[str]) -> str | None:
        return next(
            (path for path in paths if path in self.texts or self.sources.peek(path) is not None), None
        )

    def input(self, at: Text, command: Command) -> None:
        if not (found := self._search(at, command, command.arguments)):
            return
        if path := self._first_there(found.paths):
            self._report_not_included(command)
            self._enter(at, command, path, found.folders)
        elif command.arguments[0].removesuffix(".tex") not in _PART_OF_TEX:
            message = f"{shown(command)}: {found.expected} {self.sources.why_not(found.expected)}."
            self._stack.report("missing-file", f"{message} Write it, or remove this.", command)

    def _enter(self, at: Text, command: Command, path: str, folders: tuple[str, ...]) -> None:
        if path in self.texts:
            reading = list(dict.fromkeys(text.path for text in self._stack))
            if path in reading:
                circle = " → ".join([*reading[reading.index(path) :], path])
                self._stack.report(
                    "circular-input", f"{shown(command)} is circular: {circle}. Remove it.", command
                )
                return
            if path in self.with_statements or self._stack.allowance < 0:
                message = f"{shown(command)} reads {path} a second time. Remove one."
                self._stack.report("listed-twice", message, command)
                return
        text = self._text(path)
        body = _DOCUMENT.search(text) if command.name in _SUBFILES else None
        inner = self._stack.push(at, path, text)
        inner.folders, inner.is_package = folders, at.is_package or path.endswith(".sty")
        if body:
            inner.position, inner.is_subdocument = body.end(), True

    def packages(self, at: Text, command: Command) -> None:
        """One that is in the paper's folder is read for what it defines."""
        for name in reversed(command.arguments[0].split(",")):
            path = beside(f"{name.strip()}.sty", self._start)
            if path not in self.texts and self._first_there([path]):
                self._enter(at, command, path, at.folders)

    def file_test(self, at: Text, token: re.Match[str]) -> None:
        spans = tex.groups(at.text, at.position, 3)
        at.position = spans[0].end + 1 if spans else at.position
        command = at.command(token)
        if len(spans) < 3:
            self._stack.report(
                "not-followed", f"\\{token[1]} needs three arguments in braces. Add them.", command
            )
            return
        name = tex.content(at.text, spans[0])
        may_be_elsewhere = "\\" in self._macros.spelt_out(name) or name.endswith((".sty", ".cls"))
        if token[1] == "IfFileExists" and may_be_elsewhere:
            at.doubt_until(spans[2].end, command)
            return
        if not (found := self._search(at, command, (name,))):
            return
        path = self._first_there(found.paths)
        if path and token[1] == "InputIfFileExists":
            self._enter(at, command, path, at.folders)
        self._stack.branch(at, spans[1 if path else 2], spans[2].end + 1)

    def _report_not_included(self, command: Command) -> None:
        if self.include_only and "include" in command.name:
            listed = self._macros.spelt_out(self.include_only.arguments[0]).split(",")
            names = {"".join(command.arguments), command.arguments[-1]}
            if names.isdisjoint(name.strip() for name in listed):
                message = "\\includeonly leaves files out of the print, but all of them are read."
                self._stack.report(
                    "not-followed", f"{message} Remove it, or the \\include.", self.include_only
                )

    def report_unknown_input(self, at: Text, token: re.Match[str]) -> None:
        """A package's command that sounds like an input, and names a .tex file that is there."""
        spans = [
            *filter(None, [tex.option(at.text, at.position)]),
            *tex.groups(at.text, at.position, 3, False),
        ]
        names = [self._macros.spelt_out(tex.content(at.text, span)) for span in spans]
        for name in (*names, "".join(names)):
            path = self._first_there(self._places(at, "input", [name]).paths)
            if path and path.endswith(".tex"):
                message = f"\\{token[1]} is not understood, so {path} is not read here. Use \\input."
                self._stack.report("not-followed", message, at.command(token))
                return
