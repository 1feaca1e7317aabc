"""Finds the notes, files and folders that an expression of Bases or Dataview names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg2rdf.core.notes.file_references import Kind

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_WIKILINK = r"""\[\[(?!["'][^\[\]\n]*?["']\]\])(?P<wiki>[^\[\]\n]++)\]\]"""  # [["a"]] is a list in a list
_TOKEN = re.compile(f"{_WIKILINK}|{_STRING}")
_IN_STRING = re.compile(_WIKILINK)
_CALL = re.compile(r"(?:(?<![\w.])(?:link|file|image)|\.(?:hasLink|linksTo|(inFolder)))\(\s*+\Z").search
_ARGUMENT_END = re.compile(r"\s*+[,)]").match
_COMPARED_WITH = re.compile(r"\bfile\.(folder|path)\s*+(?:!=|==?)\s*+\Z").search
_COMPARED_TO = re.compile(r"\s*+(?:!=|==?)\s*+(?:this\.)?file\.(folder|path)(?![\w.])").match
_GOES_ON = re.compile(r"\s*+[+.]").match
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|(?:mailto|tel|data):").match
_NAME = re.compile(r"\s*+(?P<name>[^#|]*?)\s*(?:#(?P<anchor>[^|]*?))?(?:\\?\|.*)?\Z", re.DOTALL)
_ESCAPED = re.compile(r"""\\(["'\\])""")
_LOOK_BACK = 60


class Operand(NamedTuple):
    name: str
    anchor: str
    kind: Kind
    start: int
    end: int
    """Where the name is written in the expression."""
    quote: str
    """That of the string which holds it, if one does."""

    def spelt(self, name: str) -> str:
        """Another name, as it has to be written in this place."""
        return name.replace(self.quote, "\\" + self.quote) if self.quote else name


def _unescaped(text: str, quote: str) -> str:
    return _ESCAPED.sub(r"\1", text) if quote else text


def _link(text: str, start: int, end: int, quote: str) -> Iterator[Operand]:
    if (found := _NAME.match(text, start, end)) and found["name"]:
        name, anchor = (_unescaped(part or "", quote).strip() for part in found.groups())
        yield Operand(name, anchor, "link", *found.span("name"), quote)


def path_operand(text: str, start: int, end: int, kind: Kind) -> Iterator[Operand]:
    """The path in the string at `text[start:end]`, without any slash at its ends."""
    quote, inner = text[start], text[start + 1 : end - 1]
    if name := inner.strip("/ "):
        start += 1 + inner.index(name)
        yield Operand(_unescaped(name, quote), "", kind, start, start + len(name), quote)


def operands(text: str) -> Iterator[Operand]:
    """In order. A name that is put together from several strings is not among them."""
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        quote, before = text[start], max(0, start - _LOOK_BACK)
        if token["wiki"]:
            yield from _link(text, *token.span("wiki"), "")
        elif "[[" in token[0]:
            for link in _IN_STRING.finditer(text, start, end):
                yield from _link(text, *link.span("wiki"), quote)
        elif (call := _CALL(text, before, start)) and _ARGUMENT_END(text, end):
            if call[1]:
                yield from path_operand(text, start, end, "folder")
            elif not _ADDRESS(text, start + 1):
                yield from _link(text, start + 1, end - 1, quote)
        elif _GOES_ON(text, end) or text[before:start].rstrip().endswith("+"):
            continue
        elif found := _COMPARED_WITH(text, before, start) or _COMPARED_TO(text, end):
            yield from path_operand(text, start, end, "folder" if found[1] == "folder" else "path")
