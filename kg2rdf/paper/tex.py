"""The commands of a LaTeX file that give it structure, less comments and what is not typeset."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment"
_HIDDEN = re.compile(
    rf"\\begin\s*\{{({_VERBATIM})\}}.*?(?:\\end\s*\{{\1\}}|\Z)"
    r"|\\verb\*?([^\sA-Za-z])[^\n]*?\2|(?P<kept>\\(?:url|href)\{[^{}\n]*+\}|\\[\\%])|%[^\n]*",
    re.DOTALL,
)
_ARGUMENTS = {
    **dict.fromkeys(("begin", "end", "label", "uses", "proves", "lean", "input", "include", "subfile"), 1),
    **dict.fromkeys(("title", "chapter", "section", "subsection"), 1),
    **dict.fromkeys(("leanok", "mathlibok", "endinput", "appendix"), 0),
    "newtheorem": 2,
    "declaretheorem": 1,
}
# What a definition holds counts where it is used, not where it is made.
_DEFINITIONS = {
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand", "def", "gdef"), 2),
    **dict.fromkeys(("newenvironment", "renewenvironment", "NewDocumentCommand"), 3),
}
_COMMAND = re.compile(r"\\(?:([A-Za-z@]+)(\*?)|.)", re.DOTALL)
_OPTION = re.compile(r"\s*+\[((?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]*+\})*+\}|\[[^\[\]]*+\])*+)\]")
_GROUP = re.compile(r"(?:\s|#\d)*+\{")
_BARE = re.compile(r"[ \t]*+(\\[A-Za-z@]+|[^\s{}\\\[]+)")
_BRACE = re.compile(r"\\.|[{}]|\n[ \t]*\n", re.DOTALL)
_CONDITIONAL = re.compile(r"\\(if(?!f\b|thenelse)[A-Za-z@]*|fi|else)(?![A-Za-z])")
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303"}
_SIGNS = {"ge": "≥", "geq": "≥", "le": "≤", "leq": "≤", "to": "→", "times": "×", "infty": "∞", "ell": "ℓ"}
_SILENT = re.compile(r"it|bf|em|rm|tt|sc|sf|emph|left|right|(?:text|math|operator)[a-z]*")


class Command(NamedTuple):
    name: str
    starred: bool
    arguments: tuple[str, ...] | None
    """None if a brace is never closed."""
    option: str
    """What stands in square brackets after `\\begin{…}`."""
    line: int
    start: int
    end: int


def without_comments(text: str) -> str:
    """`text` with its lines in place. A comment leaves NUL, so that its line is not taken for a blank one."""
    return _HIDDEN.sub(lambda match: match["kept"] or "\0" + "\n\0" * match[0].count("\n"), text)


def _group(text: str, position: int, long: bool) -> tuple[str, int] | None:
    """The next {…} and where it ends. Unless `long`, it cannot run past a blank line."""
    if not (opening := _GROUP.match(text, position)):
        return None
    depth = 1
    for brace in _BRACE.finditer(text, opening.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return re.sub(r"\0(?:\n[ \t]*)?", "", text[opening.end() : brace.start()]), brace.end()
        if brace[0][0] == "\n" and not long:
            break
    return None


def _past_false(text: str, position: int) -> int:
    depth = 1
    for word in _CONDITIONAL.finditer(text, position):
        depth += -1 if word[1] == "fi" else word[1] != "else"
        if depth == 0 or (depth == 1 and word[1] == "else"):
            return word.end()
    return position


def _arguments(text: str, position: int, name: str) -> tuple[tuple[str, ...] | None, int]:
    found: list[str] = []
    for _ in range(_ARGUMENTS.get(name) or _DEFINITIONS.get(name, 0)):
        while option := _OPTION.match(text, position):
            position = option.end()
        if group := _group(text, position, name in _DEFINITIONS):
            argument, position = group
        elif (name == "input" or name in _DEFINITIONS) and (bare := _BARE.match(text, position)):
            argument, position = bare[1].rstrip("\0"), bare.end()
        else:
            return None if _GROUP.match(text, position) else (), position
        found.append(argument.strip())
    return tuple(found), position


def commands(text: str) -> Iterator[Command]:
    """`text` comes from `without_comments`."""
    line, counted, position = 1, 0, 0
    while match := _COMMAND.search(text, position):
        name, position = match[1], match.end()
        if name == "iffalse":
            position = _past_false(text, position)
        elif name in _DEFINITIONS:
            position = _arguments(text, position, name)[1]
        elif name in _ARGUMENTS:
            arguments, position = _arguments(text, position, name)
            if arguments == () and _ARGUMENTS[name]:
                continue
            line += text.count("\n", counted, match.start())
            counted = match.start()
            option = _OPTION.match(text, position) if name == "begin" else None
            yield Command(
                name, bool(match[2]), arguments, option[1] if option else "", line, counted, position
            )


def _word(match: re.Match[str]) -> str:
    name = match[1]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return "" if _SILENT.fullmatch(name) else _SIGNS.get(name, name)


def plain(title: str) -> str:
    """A title as it reads, near enough."""
    title = re.sub(
        r"\\(?:label|footnote|cite)\{[^{}]*\}|\\texorpdfstring\{(?:[^{}]|\{[^{}]*\})*\}", "", title
    )
    title = re.sub(r"""\\(['`^"~])\{?([A-Za-z])\}?""", lambda match: match[2] + _ACCENTS[match[1]], title)
    title = re.sub(r"\\([A-Za-z]+)", _word, title).replace("~", " ").replace("--", "–")
    title = re.sub(r"\\([%&_#$])|\\[()]?|[{}$\0]", lambda match: match[1] or "", title)
    return unicodedata.normalize("NFC", " ".join(title.split()))
