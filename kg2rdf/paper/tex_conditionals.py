"""TeX's conditionals: where their branches are, and their value where the sources settle it."""

import operator
import re
from typing import NamedTuple

from kg2rdf.paper import tex
from kg2rdf.paper.tex_macros import Macros

_PRIMITIVE = re.compile(
    r"if(?:true|false|x|num|dim|odd|case|cat|[mvh]mode|inner|void|[hv]box|eof|defined|csname)?"
).fullmatch
# These have their branches in braces, and no \fi.
_BRACED = re.compile(
    r"if(?:thenelse|def|undef|cs)[a-z]*|@if[a-z]+|If[A-Z][A-Za-z]*|not(?:toggle|bool)"
).fullmatch
_WORDS = re.compile(r"(\\newif\s*)?\\([A-Za-z@]+)|\\.", re.DOTALL)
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


class Branches(NamedTuple):
    """Where a conditional's own \\else and \\fi start."""

    otherwise: int | None
    end: int


class Conditionals:
    def __init__(self, macros: Macros):
        self.macros = macros
        self.switches: dict[str, bool | None] = {}
        """The value of each \\newif, by its name with the `if`. None is a value that is not known."""
        self._depth = 0
        self._local: list[tuple[int, str]] = []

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

    def branches(self, text: str, position: int, end: int) -> Branches | None:
        depth, otherwise = 1, None
        for word in _WORDS.finditer(text, position, end):
            name = word[2] or ""
            if name == "fi" and (depth := depth - 1) == 0:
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

    def declare(self, text: str, position: int) -> int:
        """Take in the name after \\newif, and return where it ends."""
        if not (found := _COMMAND.match(text, position)):
            return position
        self.switches[found[1]] = False
        return found.end()

    def setting(self, name: str) -> tuple[str, bool] | None:
        """The switch that a command such as \\drafttrue sets, and to what."""
        for word, value in (("true", True), ("false", False)):
            if name.endswith(word) and (switch := f"if{name.removesuffix(word)}") in self.switches:
                return switch, value
        return None

    def set(self, switch: str, value: bool | None, is_global: bool) -> None:
        self.switches[switch] = value
        if not is_global:
            self._local.append((self._depth, switch))

    def enter_group(self) -> None:
        self._depth += 1

    def leave_group(self) -> None:
        """Braces may be a group, which undoes what was set in it, or an argument, which does not."""
        self._depth -= 1
        while self._local and self._local[-1][0] > self._depth:
            self.switches[self._local.pop()[1]] = None


def braced_end(text: str, position: int) -> int:
    """Where the branches of a conditional such as \\ifthenelse end."""
    while found := _COMMAND.match(text, position):
        position = found.end()
    spans = tex.groups(text, position)
    return spans[-1].end if spans else position
