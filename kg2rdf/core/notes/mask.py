"""Blanks the parts of a note's body in which nothing counts: code, math, comments and escapes."""

import re
from collections.abc import Iterator
from typing import Any

BLANK = "\x00"
RENDER_BEGIN = "<!-- kg2rdf:begin -->"
RENDER_END = "<!-- kg2rdf:end -->"

_INDENTED = re.compile(
    r"^[ >]*+(?:(?:[-*+]|\d++[.)]) [ >]*+)*+(?:(?<=    )|\t)|^ *+(?:[-*+]|\d++[.)])\t", re.M
)
_OPENER = re.compile(
    r"\[\[[^\[\]\n]*+\]\]|\\[!-/:-@\[-`{-~]|<!--|\$\$|\$(?=\S)"
    r"|<(?i:(code|pre|script|style))(?:\s[^<>]*+)?>"
)
_MAY_OPEN = re.compile(r"<(?:!--|(?i:code|pre|script|style))").search
_INLINE_MATH = re.compile(r"\$(?:[^$\\\n]|\\.)++(?<=\S)\$(?![0-9])")
_AMOUNT_AFTER = re.compile(r"\$ ?\.?[0-9]").match
_PROSE = re.compile(r"[\s(]!?\[|\s#").search
_LINE_START = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d++[.)])[ \t]++)?").fullmatch
_NEXT_BLOCK = re.compile(r"\n[ \t>]*+(?:\n|(?:[-*+]|\d++[.)]|#{1,6}) |\|)").search
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
_NOT_NEWLINE = re.compile(r"[^\n]")
# The parser's events take a hundred times the memory of their text, so a long note goes in pieces.
_PIECE = 100_000
_CUTS = [
    re.compile(place) for place in (r"\n[ \t]*+\n(?=\S)", r"\n(?=\S)", r"[^\n`\\](?=[^\s\d`~>*+<-])", r"[^`]")
]


def _blank(text: str) -> str:
    return _NOT_NEWLINE.sub(BLANK, text) if "\n" in text else BLANK * len(text)


def _may_hold_code(text: str) -> bool:
    return "`" in text or "~~~" in text or bool(("    " in text or "\t" in text) and _INDENTED.search(text))


def _code_ranges(text: str) -> list[tuple[int, int]]:
    """In bytes."""
    import pyromark

    events: Any = pyromark.events_with_range(
        text, options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    )
    return [
        (where["start"], where["end"])
        for event, where in events
        if type(event) is dict and ("Code" in event or "CodeBlock" in event.get("Start", ()))
    ]


def _without_code(text: str) -> str:
    if not _may_hold_code(text):
        return text
    data = text.encode("utf-8", "replace")
    parts, position = [], 0
    for start, end in _code_ranges(data.decode()):
        parts += [data[position:start].decode(), _blank(data[start:end].decode())]
        position = end
    return "".join([*parts, data[position:].decode()])


def _pieces_without_code(body: str) -> Iterator[str]:
    """A piece ends at the safest place near, unless a probe put there turns out to be inside code or HTML."""
    start, size = 0, _PIECE
    while start + size + _PIECE < len(body):
        near = (place.search(body, start + size, start + size + _PIECE) for place in _CUTS)
        if (cut := next(filter(None, near), None)) is None:
            size *= 2
            continue
        masked = _without_code(body[start : cut.end()] + "y `x` y")
        if masked.endswith(f"y {BLANK * 3} y"):
            yield masked[:-7]
            start, size = cut.end(), _PIECE
        else:
            size = 2 * (cut.end() - start)
    yield _without_code(body[start:])


def parser_pieces(body: str) -> Iterator[str]:
    """`body`, cut where the parser can start afresh. One of an ordinary length is a single piece."""
    start = 0
    for size in map(len, _pieces_without_code(body)) if len(body) > 2 * _PIECE else [len(body)]:
        yield body[start : start + size]
        start += size


def _is_price(text: str, dollar: int) -> bool:
    return text[dollar - 1 : dollar].isdigit() or bool(_AMOUNT_AFTER(text, dollar))


def _inline_math_end(text: str, start: int) -> int:
    """Where the math that starts here ends, or 0. Prose between two prices is not math."""
    if (math := _INLINE_MATH.match(text, start)) is None:
        return 0
    prices = _is_price(text, start) and _is_price(text, math.end() - 1) and _PROSE(math[0])
    return 0 if prices else math.end()


def _starts_line(text: str, position: int) -> bool:
    return bool(_LINE_START(text[max(0, position - 80) : position].rpartition("\n")[2]))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    never_closed: set[str] = set()  # so that a run of openers does not search to the end once each

    def past(closer: str, start: int) -> int:
        found = None if closer in never_closed else re.compile(closer).search(text, start)
        if found is None:
            never_closed.add(closer)
        return found.end() if found else 0

    position = 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[1]:
            end = past(rf"</(?i:{opener[1].lower()})\s*+>", position)
        elif opener[0] == "<!--":
            end = (text.startswith(RENDER_BEGIN, start) and past(RENDER_END, start)) or past("-->", start + 2)
        elif opener[0] == "$$":
            end = past(r"\$\$", position)
            if end and not _starts_line(text, start) and _NEXT_BLOCK(text, position, end):
                end = 0  # $$ as a restaurant's price rating, not math
        elif opener[0] == "$":
            end = _inline_math_end(text, start)
        else:
            end = position if opener[0][0] == "\\" else 0
        if end:
            yield start, end
            position = end


def _without_spans(text: str) -> str:
    if "$" not in text and "\\" not in text and not ("<" in text and _MAY_OPEN(text)):
        return text
    parts, kept = [], 0
    for start, end in _spans(text):
        parts += [text[kept:start], _blank(text[start:end])]
        kept = end
    return "".join([*parts, text[kept:]])


def _body_without_code(body: str) -> str:
    if len(body) > _PIECE and _may_hold_code(body):
        return "".join(_pieces_without_code(body))
    return _without_code(body)


def mask(body: str) -> str:
    """`body`, the same length and with the same line ends, but with BLANK wherever nothing counts."""
    return _without_spans(_body_without_code(body))


def masked_spans(body: str) -> list[tuple[int, int]]:
    """What `mask` blanks other than Markdown's code: math, escapes, rendered answers, and HTML's comments and code."""
    return list(_spans(_body_without_code(body)))


def comment_spans(masked: str) -> list[tuple[int, int]]:
    """Of Obsidian's `%%` comments in a masked body. As there, one that is never closed runs to the end."""
    return [found.span() for found in _COMMENT.finditer(masked)] if "%%" in masked else []


def mask_value(text: str) -> str:
    """The same for a field's value, where indenting does not make code."""
    if "`" in text:
        inline = "x" + text.replace("\n", " ").replace("\r", " ")
        masked = _without_code(inline)[1:]
        text = "".join(char if char in "\r\n" else kept for char, kept in zip(text, masked, strict=True))
    return _without_spans(text)
