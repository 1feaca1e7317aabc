"""The macros and environments that a LaTeX document defines, and what a use of one stands for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from kg2rdf.paper import tex

_PRIMITIVE = ("def", "gdef", "edef", "xdef")
DEFINITION = re.compile(
    r"[gex]?def|let|(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand|(?:re)?newenvironment"
    r"|(?:New|Renew)Environ|(?:New|Renew|Provide|Declare)(?:Expandable)?Document(?:Command|Environment)"
).fullmatch
_NAME = re.compile(
    r"[\s\0]*+(?:\{\s*\\?([^{}\s]+)\s*\}|\\csname\s*([^\\{}]*)\\endcsname|\\([A-Za-z@]+|.))", re.DOTALL
)
_LET = re.compile(r"[\s\0]*+=?\s*+(\\[A-Za-z@]+|\\?.)", re.DOTALL)
_PARAMETERS = re.compile(r"[^{}]{0,200}+(?=\{)")
_ONE_TOKEN = re.compile(r"[\s\0]*+(\\[A-Za-z@]+|\\.|[^{}])", re.DOTALL)
_USED = re.compile(r"\\(?:begin|end)\s*\{([^{}]*)\}|\\([A-Za-z@]+)")
_WORD = re.compile(r"\\([A-Za-z@]+)\s*(?:\{\})?")
_DEPTH = 10


class Macro(NamedTuple):
    body: str
    parameters: int | None = 0
    """None if it takes its arguments in a way that is not followed here, or if it may be one of two."""
    default: str | None = None
    """That of its first parameter, if that is optional."""
    closing: str = ""
    """What an environment ends with."""
    hides: bool = False
    """Whether it is an environment whose content is never typeset."""

    def expand(self, text: str, position: int) -> tuple[str, int] | None:
        """The body with the arguments that follow `position` in it, and where those end."""
        if self.parameters is None:
            return None
        arguments: list[str] = []
        while len(arguments) < self.parameters:
            optional = self.default is not None and not arguments
            if span := (tex.option if optional else tex.group)(text, position):
                argument, position = text[span.start : span.end], span.end + 1
            elif optional:
                argument = self.default or ""
            elif token := _ONE_TOKEN.match(text, position):
                argument, position = token[1], token.end()
            else:
                return None
            arguments.append(argument)
        values = {"##": "#"} | {f"#{number}": value for number, value in enumerate(arguments, 1)}

        def value(found: re.Match[str]) -> str:
            # In `\iflong#1` the argument must not run on from the command's name.
            return f"{found[1]} " * bool(found[1]) + values.get(found[2], found[2])

        return re.sub(r"(\\[A-Za-z@]+)?(#[#1-9])", value, self.body), position


def _code(text: str, span: tex.Span) -> str:
    """On one line, so that the lines of an expansion are those of its arguments."""
    return tex.content(text, span).replace("\n", " ")


def _signature(command: str, text: str, position: int) -> tuple[int | None, str | None, int]:
    """The parameters and the default of a definition, and where its body comes."""
    if command in _PRIMITIVE and (found := _PARAMETERS.match(text, position)):
        written = re.sub(r"[\s\0]", "", found[0])
        return written.count("#") if re.fullmatch(r"(#\d)*", written) else None, None, found.end()
    if "Document" in command and (span := tex.group(text, position)):
        written = re.sub(r"[\s+]", "", tex.content(text, span))
        return None if written.strip("m") else len(written), None, span.end + 1
    options = []
    while span := tex.option(text, position):
        options.append(_code(text, span))
        position = span.end + 1
    count, default = (*options, None, None)[:2]
    return int(count) if count in tuple("123456789") else 0, default, position


def read_definition(command: str, text: str, position: int) -> tuple[str, Macro, int] | None:
    """The name that a defining command gives, its meaning, and where the definition ends."""
    if not (named := _NAME.match(text, position)):
        return None
    name = named[1] or named[2] or named[3] or ""
    if command == "let":
        return (name, Macro(same[1]), same.end()) if (same := _LET.match(text, named.end())) else None
    parameters, default, position = _signature(command, text, named.end())
    spans = tex.groups(text, position, 2 if command.lower().endswith("environment") else 1)
    if not spans:
        token = _ONE_TOKEN.match(text, position)
        return (name, Macro(token[1], parameters, default), token.end()) if token else None
    body, closing = _code(text, spans[0]), _code(text, spans[1]) if spans[1:] else ""
    hides = "\\endcomment" in closing
    if command.endswith("Environ"):
        parameters, hides = None, "\\BODY" not in body
    return name, Macro(body, parameters, default, closing, hides), spans[-1].end + 1


class Macros(dict[str, Macro]):
    """By name. `is_structure` tells the commands and environments that a reader must not miss."""

    def __init__(self, is_structure: Callable[[str, bool], bool]):
        self._is_structure = is_structure
        self._harmless: set[str] = set()

    def define(self, name: str, macro: Macro, certain: bool) -> None:
        if not certain and (other := self.get(name)) and other != macro:
            macro = Macro(f"{other.body} {macro.body}", None, closing=f"{other.closing} {macro.closing}")
        self[name] = macro
        self._harmless.clear()

    def lead_to_structure(self, code: str) -> bool:
        """Whether `code` holds structure, in itself or through the macros that it uses."""
        pending, seen = [code], set()
        while pending:
            for environment, command in _USED.findall(pending.pop()):
                if self._is_structure(name := environment or command, bool(environment)):
                    return True
                if name in self and name not in seen and name not in self._harmless:
                    seen.add(name)
                    pending += [self[name].body, self[name].closing]
        self._harmless |= seen
        return False

    def spelt_out(self, text: str) -> str:
        """`text` with the macros that take no argument replaced, as in a file's name."""

        def value(found: re.Match[str]) -> str:
            macro = self.get(found[1])
            return macro.body if macro and macro.parameters == 0 else found[0]

        for _ in range(_DEPTH):
            if "\\" not in text or len(text) > 1000:
                break
            text = _WORD.sub(value, text)
        return text
