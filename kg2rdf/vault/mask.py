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
_OPENER = re.compile(r"\[\[[^\[\]\n]*+\]\]|\\[!-/:-@\[-`{-~]|<!--|\$\$|\$(?=\S)")
_INLINE_MATH = re.compile(r"\$(?:[^$\\\n]|\\.)++(?<=\S)\$(?![0-9])")
_PRICE = re.compile(r"\$[0-9][0-9.,]*+[kKmMbB]?[\s,;/)-][^$]*\[\[")
_NOT_NEWLINE = re.compile(r"[^\n]")


def _blank(text: str) -> str:
    return _NOT_NEWLINE.sub(BLANK, text) if "\n" in text else BLANK * len(text)


def _code_ranges(body: str) -> Iterator[tuple[int, int]]:
    import pyromark

    events: Any = pyromark.events_with_range(
        body, options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    )
    for event, where in events:
        if type(event) is dict and ("Code" in event or "CodeBlock" in event.get("Start", ())):
            yield where["start"], where["end"]


def _without_code(body: str) -> str:
    if (
        "`" not in body
        and "~~~" not in body
        and not (("    " in body or "\t" in body) and _INDENTED.search(body))
    ):
        return body
    data = body.encode()
    parts, position = [], 0
    for start, end in _code_ranges(body):
        parts += [data[position:start].decode(), _blank(data[start:end].decode())]
        position = end
    return "".join([*parts, data[position:].decode()])


def mask(body: str) -> str:
    """`body`, the same length and with the same line ends, but with BLANK wherever nothing counts."""
    text = _without_code(body)
    if "$" not in text and "\\" not in text and "<!--" not in text:
        return text
    never_closed: set[str] = set()  # so that a run of openers does not search to the end once each

    def past(closer: str, start: int) -> int:
        found = -1 if closer in never_closed else text.find(closer, start)
        if found < 0:
            never_closed.add(closer)
            return 0
        return found + len(closer)

    parts, kept, position = [], 0, 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[0] == "<!--":
            end = (text.startswith(RENDER_BEGIN, start) and past(RENDER_END, start)) or past("-->", start + 2)
        elif opener[0] == "$$":
            end = past("$$", position)
        elif opener[0] == "$":
            math = _INLINE_MATH.match(text, start)
            end = math.end() if math and not _PRICE.match(math[0]) else 0
        else:
            end = position if opener[0][0] == "\\" else 0
        if end:
            parts += [text[kept:start], _blank(text[start:end])]
            kept = position = end
    return "".join([*parts, text[kept:]])
