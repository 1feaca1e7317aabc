"""LaTeX's syntax: comments, commands and their arguments, and a title as it reads."""

import re
import unicodedata
from typing import NamedTuple

VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?"
_INLINE_CODE = r"\\(?:verb\*?|(?:lstinline|mintinline)(?:\[[^\]\n]*+\])?+(?:\{\w+\}(?=[{|!+]))?+)"
_HIDDEN = re.compile(
    rf"\\begin\s*\{{({VERBATIM})\}}.*?(?:\\end\s*\{{\1\}}|(?P<unended>\Z))"
    rf"|{_INLINE_CODE}(?:\{{(?:[^{{}}\n]|\{{[^{{}}\n]*+\}})*+\}}|([^\sA-Za-z}}\\])[^\n]*?\3)"
    r"|(?P<kept>\\(?:url|href)\{[^{}\n]*+\}|\\[\\%])|%[^\n]*",
    re.DOTALL,
)
TOKEN = re.compile(r"\\(?:([A-Za-z@]+)(\*?)|.)|[{}]", re.DOTALL)
"""A command, with its name and its star, or a brace."""
_OPTION = re.compile(r"[\s\0]*+\[((?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]*+\})*+\}|\[[^\[\]]*+\])*+)\]")
_OPENING = re.compile(r"[\s\0]*+\{")
_BRACE = re.compile(r"\\.|[{}]|\n[ \t]*\n", re.DOTALL)
_COMMENT = re.compile(r"\0(?:\n[ \t]*)?")
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303"}
_SIGNS = {"ge": "≥", "geq": "≥", "le": "≤", "leq": "≤", "to": "→", "times": "×", "infty": "∞", "ell": "ℓ"}
_SILENT = re.compile(r"it|bf|em|rm|tt|sc|sf|emph|left|right|(?:text|math|operator)[a-z]*")


class Command(NamedTuple):
    name: str
    starred: bool
    arguments: tuple[str, ...]
    option: str
    """What stands in square brackets after `\\begin{…}`."""
    text: str
    path: str
    line: int
    start: int
    end: int
    """Where it is in its file. What a macro brings in is where the macro is used."""


class Span(NamedTuple):
    """What stands between two brackets."""

    start: int
    end: int


def _hide(match: re.Match[str]) -> str:
    # The start of an environment that is never ended stays, so that it can be named.
    opening = "" if match["unended"] is None else f"\\begin{{{match[1]}}}"
    return match["kept"] or opening + "\0" + "\n\0" * match[0].count("\n")


def without_comments(text: str) -> str:
    """`text` with its lines in place. A comment leaves NUL, so that its line is not taken for a blank one."""
    return _HIDDEN.sub(_hide, text)


def content(text: str, span: Span) -> str:
    return _COMMENT.sub("", text[span.start : span.end]).strip()


def option(text: str, position: int) -> Span | None:
    return Span(*found.span(1)) if (found := _OPTION.match(text, position)) else None


def group(text: str, position: int, long: bool = True) -> Span | None:
    """The {…} that comes next. Unless `long`, it cannot run past a blank line."""
    if not (opening := _OPENING.match(text, position)):
        return None
    depth = 1
    for brace in _BRACE.finditer(text, opening.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return Span(opening.end(), brace.start())
        if brace[0][0] == "\n" and not long:
            break
    return None


def groups(text: str, position: int, most: int = 9, long: bool = True) -> list[Span]:
    """The {…} that follow one another from here, past any […]."""
    found: list[Span] = []
    while len(found) < most:
        while skipped := option(text, position):
            position = skipped.end + 1
        if not (span := group(text, position, long)):
            break
        found.append(span)
        position = span.end + 1
    return found


def opens_group(text: str, position: int) -> bool:
    while skipped := option(text, position):
        position = skipped.end + 1
    return bool(_OPENING.match(text, position))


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
