"""Finds wikilinks and Markdown links in text."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from kg2rdf.core.notes.mask import mask_value

_WIKILINK = r"\[\[(?!\[[^\[\]\n]*+\]\]\])(?P<wiki>(?:[^\[\]\n]++|\[[^\[\]\n]*+\](?=[^\]]|\]\]))++)\]\]"
_MARKDOWN = (
    r"\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\]|\n(?![ \t>]*+(?:\n|[-*+] )))*+\]"  # a label may be wrapped
    r"\( *+(?P<to><[^<>\n]*+>|(?:[^\s()]++|\((?:[^\s()]++|\([^\s()]*+\))*+\))*+)"
    r"""(?: ++(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\)))? *+\)"""
)
_LINK = re.compile(f"{_WIKILINK}|{_MARKDOWN}")
_SIMPLE = re.compile(r"\[\[([^\[\]\n|#\\]+)\]\]").fullmatch
EXTERNAL = r"[A-Za-z][A-Za-z0-9+.-]*:|//"
_EXTERNAL = re.compile(EXTERNAL).match
_SEPARATORS = re.compile(r"[\s,;!\[\]\"']*(?:and\s+)?").fullmatch
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
ENTITY = r"&(?:[a-zA-Z0-9]{2,32}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
_PLACEHOLDER = re.compile(r"\{[{%]|<%|\$\{").search

INLINE, REFERENCE, DEFINITION, HTML = "inline", "reference", "definition", "html"
"""A link's forms: `[[a]]` or `[text](a)`, `[text][label]`, `[label]: a`, and `href="a"`. A value has only the first."""
BARE = "bare"
"""The form of a value that a schema takes for a link, though it is not written as one."""


class Link(NamedTuple):
    name: str
    """The note or file as written, decoded. Empty for a place in the same note."""
    anchor: str
    """The heading, or `^block`, after the first `#`."""
    line: int
    start: int
    end: int
    """`text[start:end]` is the whole link, less the `!` of an embed. In HTML it is the address alone."""
    wiki: bool
    embed: bool = False
    form: str = INLINE


def unescape_entities(text: str) -> str:
    if "&" not in text:
        return text
    import html

    return re.sub(ENTITY, lambda entity: html.unescape(entity[0]), text)


def has_placeholder(text: str) -> bool:
    """Whether a template or a site's generator is to fill in part of it."""
    return bool(_PLACEHOLDER(text))


def url_parts(url: str) -> tuple[str, str] | None:
    """The name and the anchor, decoded, unless it is empty or leads out of the vault."""
    if _EXTERNAL(url):
        return None
    name, _, anchor = (unquote(part).strip() for part in url.partition("#"))
    return (name, anchor) if name or anchor else None


def find_links(text: str, first_line: int = 1, masked: str | None = None) -> list[Link]:
    """The links in `text`, in order. Those that `masked` blanks are left out: by default, as in a value."""
    if "[" not in text:
        return []
    if masked is None:
        masked = mask_value(text)
    if masked == text and (name := bare_name(text)):  # as most values are
        return [Link(name, "", first_line, 0, len(text), True)]
    links = []
    line, counted, position = first_line, 0, 0
    while match := _LINK.search(masked, position):
        start, end = match.span()
        line += text.count("\n", counted, start)
        counted, position = start, end
        if wiki := match.start("wiki") >= 0:
            target, bar, _ = text[match.start("wiki") : match.end("wiki")].partition("|")
            name, _, anchor = (target.removesuffix("\\") if bar else target).partition("#")
        else:
            position = start + 1 if "[" in text[start + 1 : match.start("to")] else end  # a link in the label
            target = text[match.start("to") : match.end("to")]
            target = _ESCAPED.sub(r"\1", target[1:-1] if target[:1] == "<" else target)
            name, anchor = url_parts(unescape_entities(target)) or ("", "")
        if name.strip() or anchor.strip():
            links.append(
                Link(name.strip(), anchor.strip(), line, start, end, wiki, masked[start - 1 : start] == "!")
            )
    return links


def bare_name(text: str) -> str:
    """`Ada` for `[[Ada]]`, and nothing for a value that has anything more, such as an anchor or a label."""
    return simple[1].strip() if (simple := _SIMPLE(text)) else ""


def sole_link(text: str, line: int = 1) -> Link | None:
    """The link, if `text` is one link and nothing else."""
    if name := bare_name(text):
        return Link(name, "", line, 0, len(text), True)
    links = find_links(text, line)
    if len(links) == 1 and text[: links[0].start].strip() in ("", "!") and not text[links[0].end :].strip():
        return links[0]
    return None


def first_wikilink(text: str, line: int = 1) -> Link | None:
    """The one that a relationship's target means, whatever stands around it: `[[b]] (section 2)`."""
    return next((link for link in find_links(text, line, text) if link.wiki), None)


def only_links(text: str, line: int = 1) -> list[Link]:
    """The links, if `text` is nothing but a list of them."""
    links = find_links(text, line)
    return links if links and all(map(_SEPARATORS, between(text, links))) else []


def split_outside_links(text: str, separator: str) -> list[str]:
    """`[[Lovelace, Ada]]` is one piece, even with a comma for the separator."""
    links = find_links(text)
    blanks = ["\0" * (link.end - link.start) for link in links]
    hidden = "".join(prose + blank for prose, blank in zip(between(text, links), [*blanks, ""], strict=True))
    pieces, start = [], 0
    for piece in hidden.split(separator):
        pieces.append(text[start : start + len(piece)])
        start += len(piece) + len(separator)
    return pieces


def between(text: str, links: list[Link]) -> list[str]:
    """The stretches of `text` before, between and after its links."""
    bounds = [0, *(edge for link in links for edge in (link.start, link.end)), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
