"""TeX's conditionals: where their branches are, and their value where the sources settle it."""

import operator
import re
from typing import NamedTuple

from kg2rdf.paper import tex
from kg2rdf.paper.tex_macros import Macros

_PRIMITIVE = re.compile(
    r"if(?:true|false|x|num|dim|odd|case|cat|[mvh]mode|inner|void|[hv]box|eof|defined|csname)?"
    r"|if(?i:pdf|(?:pdf|xe|lua|plas)tex)"
).fullmatch
# These have their branches in braces, and no \fi.
_BRACED = re.compile(
    r"if(?:thenelse|def|undef|cs|str|blank|bool|toggle|num|dim|inlist)[a-z]*|@if[a-z]+|If[A-Z][A-Za-z]*|not(?:toggle|bool)"
).fullmatch
_WORDS = re.compile(r"(\\newif\s*)?\\([A-Za-z@]+)|\\.", re.DOTALL)
_CLOSING = re.compile(r"\\(?:fi|repeat)(?![A-Za-z@])")
_BOOLEAN = re.compile(r"\\boolean\s*\{([^{}]*)\}").fullmatch
_OPERAND = r"(?:\\[A-Za-z@]+\s*+|[^\\\0])"
_COMMENTS = r"(?:\0\n?[ \t]*+)*+"
_TWO_TOKENS = re.compile(rf"\s*+{_COMMENTS}({_OPERAND}){_COMMENTS}({_OPERAND})")
_NUMBER = r"\s*+(-?[0-9]{1,9}+(?![0-9])|\\[A-Za-z@]+)\s*+"
_COMPARISON = re.compile(f"{_NUMBER}([<=>]){_NUMBER}")
_COMPARE = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_COMMAND = re.compile(r"\s*+\\([A-Za-z@]+)")
_NO_CHARACTER = (
    "\\begin",
    "\\chapter",
    "\\section",
    "\\subsection",
    "\\input",
    "\\include",
    "\\fi",
    "\\else",
)

BOOLEANS = {
    **dict.fromkeys(("newboolean", "newbool", "booltrue", "boolfalse"), 1),
    **dict.fromkeys(("newtoggle", "toggletrue", "togglefalse"), 1),
    **dict.fromkeys(("setboolean", "setbool", "settoggle"), 2),
}
"""The commands with which ifthen and etoolbox make and set a switch, and how many arguments each takes."""


class Branches(NamedTuple):
    """Where a conditional's own \\else and \\fi start."""

    otherwise: int | None
    end: int


class Conditionals:
    def __init__(self, macros: Macros):
        self.macros = macros
        self.switches: dict[str, bool | None] = {}
        """The value of each \\newif, by its name with the `if`. None is a value that is not known."""

    def is_opening(self, name: str, text: str, position: int) -> bool:
        """Whether this command, which ends at `position`, is one that \\fi closes. A package's is guessed."""
        if name in self.switches or _PRIMITIVE(name):
            return True
        return (
            name.startswith("if")
            and name != "iff"
            and name not in self.macros
            and not _BRACED(name)
            and not text.startswith("{", position)
        )

    def is_braced(self, name: str) -> bool:
        """For a command that is no opening."""
        return name != "iff" and name not in self.macros and (name.startswith("if") or bool(_BRACED(name)))

    def is_certain_opening(self, name: str) -> bool:
        return name in self.switches or bool(_PRIMITIVE(name))

    def branches(self, text: str, position: int) -> Branches | None:
        if not _CLOSING.search(text, position):
            return None
        depth, otherwise = 1, None
        for word in _WORDS.finditer(text, position):
            name = word[2] or ""
            if name in ("fi", "repeat") and (depth := depth - 1) == 0:
                return Branches(otherwise, word.start())
            if name == "else" and depth == 1:
                otherwise = word.start()
            elif name.startswith("if") and not word[1]:
                depth += self.is_opening(name, text, word.end())
        return None

    def value(self, name: str, text: str, position: int) -> tuple[bool | None, int]:
        """None if it is not known, and where the test ends."""
        if name in ("iftrue", "iffalse"):
            return name == "iftrue", position
        if name == "if" and (found := _TWO_TOKENS.match(text, position)):
            first, second = (self.macros.spelt_out(token) for token in found.groups())
            if second.strip() in _NO_CHARACTER:
                return None if first[:1] in ("", "\\") else False, found.start(2)
            pair = (first + second)[:2]
            return None if len(pair) < 2 or "\\" in pair else pair[0] == pair[1], found.end()
        if name == "ifnum" and (found := _COMPARISON.match(text, position)):
            one, other = self.macros.spelt_out(found[1]), self.macros.spelt_out(found[3])
            known = all(re.fullmatch("-?[0-9]{1,9}", number) for number in (one, other))
            return _COMPARE[found[2]](int(one), int(other)) if known else None, found.end()
        if name == "ifx" and (found := _TWO_TOKENS.match(text, position)):
            return None, found.end()
        if name == "ifdefined" and (found := _COMMAND.match(text, position)):
            return None, found.end()
        return self.switches.get(name), position

    def chosen(self, name: str, text: str, position: int) -> tuple[tex.Span, int] | None:
        """For a braced test of a known switch, the branch that is taken, and where the other ends."""
        if (
            name not in ("ifthenelse", "ifbool", "iftoggle")
            or len(spans := tex.groups(text, position, 3)) < 3
        ):
            return None
        test = tex.content(text, spans[0])
        if name == "ifthenelse":
            test = found[1] if (found := _BOOLEAN(test)) else ""
        value = self.switches.get(_switch(name, test))
        return None if value is None else (spans[1 if value else 2], spans[2].end + 1)

    def declare(self, text: str, position: int, certain: bool) -> int:
        """Take in the name after \\newif, and return where it ends."""
        if not (found := _COMMAND.match(text, position)):
            return position
        self.switches[found[1]] = False if certain or self.switches.get(found[1], False) is False else None
        return found.end()

    def setting(self, name: str) -> tuple[str, bool] | None:
        """The switch that a command such as \\drafttrue sets, and to what."""
        for word, value in (("true", True), ("false", False)):
            if name.endswith(word) and (switch := f"if{name.removesuffix(word)}") in self.switches:
                return switch, value
        return None


def _switch(command: str, name: str) -> str:
    """A boolean is a \\newif. A toggle is not, and may have the same name as one."""
    return f"toggle {name}" if "toggle" in command else f"if{name}"


def boolean(command: tex.Command) -> tuple[str, bool | None]:
    """The switch that one of BOOLEANS sets, and to what."""
    name, *given = command.arguments
    value = {"true": True, "false": False}.get(given[0].lower()) if given else command.name.endswith("true")
    return _switch(command.name, name), value


def braced_end(text: str, position: int) -> int:
    """Where the branches of a conditional such as \\ifthenelse end."""
    while found := _COMMAND.match(text, position):
        position = found.end()
    spans = tex.groups(text, position)
    return spans[-1].end if spans else position
