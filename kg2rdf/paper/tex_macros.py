"""The macros and environments that a LaTeX document defines, and what a use of one stands for."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from kg2rdf.paper import tex

_PRIMITIVE = ("def", "gdef", "edef", "xdef", "@namedef")
_COPIES = ("let", "LetLtxMacro", "NewCommandCopy", "RenewCommandCopy", "DeclareCommandCopy")
DEFINITION = re.compile(
    "|".join((*_PRIMITIVE, *_COPIES))
    + r"|(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand|(?:re)?newenvironment"
    r"|(?:New|Renew)Environ|(?:New|Renew|Provide|Declare)(?:Expandable)?Document(?:Command|Environment)"
).fullmatch
_NAME = re.compile(
    r"[\s\0]*+(?:\{\s*\\?([^{}\s]+)\s*\}|\\csname\s*([^\\{}]*)\\endcsname|\\([A-Za-z@]+|.))", re.DOTALL
)
_LET = re.compile(r"[\s\0]*+=?\s*+(\{\\[A-Za-z@]+\}|\\[A-Za-z@]+|\\?.)", re.DOTALL)
_PARAMETERS = re.compile(r"[^{}]{0,200}+(?=\{)")
_ONE_TOKEN = re.compile(r"[\s\0]*+(\\[A-Za-z@]+|\\.|[^{}])", re.DOTALL)
_USED = re.compile(r"\\(?:begin|end)\s*\{([^{}]*)\}|\\([A-Za-z@]+)")
_WORD = re.compile(r"\\([A-Za-z@]+)\s*(?:\{\})?")
_XPARSE = re.compile(r"(?:\+?O\{([^{}]*)\})?([\s+m]*)").fullmatch
_END_COMMAND = re.compile(r"\\end(?!csname|input)([A-Za-z@]+)")
_DEPTH = 10

Wanted = Callable[[str, bool], bool]
"""Given a name and whether it is an environment's, tells if it is looked for."""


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
    delimiter: str = ""
    """What ends its last argument, as in `\\def\\skip#1\\stop{}`."""

    def arguments_end(self, text: str, position: int) -> int:
        if self.delimiter:
            return max(position, text.find(self.delimiter, position))
        spans = tex.groups(text, position, 9 if self.parameters is None else self.parameters)
        return spans[-1].end if spans else position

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


def _signature(command: str, text: str, position: int) -> tuple[Macro, int]:
    """A definition's parameters, as a macro with no body yet, and where that comes."""
    if command in _PRIMITIVE and (found := _PARAMETERS.match(text, position)):
        written = re.sub(r"[\s\0]", "", found[0])
        count = written.count("#") if re.fullmatch(r"(#\d)*", written) else None
        return Macro("", count, delimiter=re.split(r"#\d", written)[-1]), found.end()
    if "Document" in command and (span := tex.group(text, position)):
        if not (found := _XPARSE(tex.content(text, span))):
            return Macro("", None), span.end + 1
        return Macro("", (found[1] is not None) + found[2].count("m"), found[1]), span.end + 1
    options = []
    while span := tex.option(text, position):
        options.append(_code(text, span))
        position = span.end + 1
    digit, default = (*options, None, None)[:2]
    return Macro("", int(digit) if digit in tuple("123456789") else 0, default), position


def _with_environments(body: str, closing: str) -> tuple[str, str]:
    """In a definition, `\\proof` and `\\endproof` often stand for that environment."""
    for name in _END_COMMAND.findall(closing):
        body, found = re.subn(rf"\\{name}(?![A-Za-z@])", rf"\\begin{{{name}}}", body)
        if found:
            closing = re.sub(rf"\\end{name}(?![A-Za-z@])", rf"\\end{{{name}}}", closing)
    return body, closing


def read_definition(command: str, text: str, position: int) -> tuple[str, Macro, int] | None:
    """The name that a defining command gives, its meaning, and where the definition ends."""
    if not (named := _NAME.match(text, position)):
        return None
    name = named[1] or named[2] or named[3] or ""
    if command in _COPIES:
        return (
            (name, Macro(same[1].strip("{}")), same.end())
            if (same := _LET.match(text, named.end()))
            else None
        )
    macro, position = _signature(command, text, named.end())
    spans = tex.groups(text, position, 2 if command.lower().endswith("environment") else 1)
    if not spans:
        token = _ONE_TOKEN.match(text, position)
        return (name, macro._replace(body=token[1]), token.end()) if token else None
    body, closing = _code(text, spans[0]), _code(text, spans[1]) if spans[1:] else ""
    if command.endswith("Environ"):
        return name, Macro(body, None, hides="\\BODY" not in body), spans[-1].end + 1
    hides = "\\endcomment" in closing or "\\endverbatim" in closing
    body, closing = _with_environments(body, closing)
    return name, macro._replace(body=body, closing=closing, hides=hides), spans[-1].end + 1


class Macros(dict[str, Macro]):
    """By name."""

    def __init__(self) -> None:
        self["ifSubfilesClassLoaded"] = Macro("#2", 2)  # it is not, when the main file is read
        self._harmless: dict[Wanted, set[str]] = {}

    def define(self, name: str, macro: Macro, certain: bool) -> None:
        if not certain and (other := self.get(name)) and other != macro:
            # It is never expanded now, so all that counts is what either may lead to.
            used = {found[0] for one in (other, macro) for found in _USED.finditer(one.body + one.closing)}
            macro = Macro(" ".join(sorted(used)), None)
        self[name] = macro
        for harmless in self._harmless.values():
            if name in harmless:
                harmless.clear()

    def lead_to(self, wanted: Wanted, code: str) -> bool:
        """Whether `code` holds what is wanted, in itself or through the macros that it uses."""
        pending, seen, harmless = deque([code]), set(), self._harmless.setdefault(wanted, set())
        while pending:
            for environment, command in _USED.findall(pending.popleft()):
                if wanted(name := environment or command, bool(environment)):
                    return True
                if name not in seen and name not in harmless:
                    seen.add(name)
                    pending += (self[name].body, self[name].closing) if name in self else ()
        harmless |= seen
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
