"""Decides which of the HTML tags in a note become elements, and with which attributes."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

import nh3

from kg2rdf.server.explorer.rendering.web import SCHEMES

VOID = frozenset(("br", "hr", "img", "wbr"))
ENDED_BY = {
    "dd": ("dd", "dt"),
    "dt": ("dd", "dt"),
    "li": ("li",),
    "p": ("p",),
    "td": ("td", "th", "tr"),
    "th": ("td", "th", "tr"),
    "tr": ("tr",),
}
"""The elements that need no end tag, each with the start tags that end it."""
_TABLE_PARTS = "caption tbody td tfoot th thead tr"
_BLOCKS = (
    "blockquote center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 li ol p pre summary table ul"
)
_INLINE = (
    "a abbr b bdi big cite code del dfn em font i ins kbd mark q rp rt ruby s samp small span strike strong"
)
# No class, id or style, so a note can neither restyle the page nor pass for a part of it.
_SANITISER = nh3.Cleaner(
    tags={*VOID, *f"{_TABLE_PARTS} {_BLOCKS} {_INLINE} sub sup time tt u var".split()},
    attributes={
        "*": {"dir", "lang", "title"},
        "a": {"href"},
        "details": {"open"},
        "img": {"alt", "src", "width"},
        "ol": {"start"},
        **{tag: {"align"} for tag in ("div", "p")},
        **{tag: {"align", "colspan", "rowspan"} for tag in ("td", "th")},
    },
    url_schemes={*SCHEMES, "data"},
    link_rel=None,
)
_TAG = re.compile(r"""<(/?)([A-Za-z][A-Za-z0-9-]*+)(?:[\s/](?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)?>""")
_ADDRESS = re.compile(r"\s(href|src)\s*=", re.IGNORECASE)


class Tag(NamedTuple):
    written: str
    name: str
    is_end: bool


class _StartTags(HTMLParser):
    def __init__(self, html: str):
        super().__init__()
        self.found: dict[str, dict[str, str]] = {}
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found[tag] = {key: value or "" for key, value in attrs}


def split_tags(html: str) -> Iterator[str | Tag]:
    done = 0
    for found in _TAG.finditer(html):
        yield from (html[done : found.start()], Tag(found[0], found[2].lower(), bool(found[1])))
        done = found.end()
    yield html[done:]


def sanitised(tag: Tag) -> dict[str, str] | None:
    """The attributes that a start tag may keep, or None if the tag or its address is refused."""
    around = "<table>" if tag.name in _TABLE_PARTS.split() else ""  # anywhere else, HTML drops these
    kept = _StartTags(_SANITISER.clean(around + tag.written)).found.get(tag.name)
    address = tag.name in ("a", "img") and _ADDRESS.search(tag.written)
    return None if kept is None or (address and address[1].lower() not in kept) else kept
