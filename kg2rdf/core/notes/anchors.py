"""The places in a note that a link can point into, by the rules of GitHub, Pandoc and HTML as well as Obsidian's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.html import html_headings, html_ids
from kg2rdf.core.notes.mask import mask, parser_pieces
from kg2rdf.core.notes.note import Note

_IN_SLUG = ("L", "M", "Nd", "Nl", "Pc")
_ID = re.compile(r"\{:?(?:[^{}\n#]{0,200}[ \t])?#([^\s{}]++)[^{}\n]*+\}")


def github_slug(heading: str) -> str:
    """Of a heading's text, without its markup."""
    kept = (
        char for char in heading.lower() if char in " -" or unicodedata.category(char).startswith(_IN_SLUG)
    )
    return "".join(kept).replace(" ", "-")


def _shown_headings(body: str) -> Iterator[str]:
    """As a reader sees each: without markup, the addresses of links or the text of images."""
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    for piece in parser_pieces(body):
        events: Any = pyromark.events(piece.encode("utf-8", "replace").decode(), options=options)
        words, images = [], 0
        for event in (event for event in events if type(event) is dict):
            ((kind, value),) = event.items()
            if kind in ("Text", "Code"):
                words.append("" if images else value)
            elif kind in ("Start", "End") and "Image" in value:
                images += 1 if kind == "Start" else -1
            elif kind == "End" and "Heading" in value:
                yield "".join(words)
            elif kind == "Start" and ("Heading" in value or "HtmlBlock" in value):
                words = []
            elif kind == "Html":
                words.append(value)
            elif kind == "End" and value == "HtmlBlock":
                yield from html_headings("".join(words))


def _numbered(slugs: Iterator[str]) -> set[str]:
    """A second `steps` is `steps-1`, unless that is taken too."""
    taken, repeats = set[str](), Counter[str]()
    for slug in slugs:
        free = slug
        while free in taken:
            repeats[slug] += 1
            free = f"{slug}-{repeats[slug]}"
        taken.add(free)
    return taken


def _in_html(names: Iterable[str]) -> set[str]:
    """GitHub puts `user-content-` before each, and follows a link with or without it."""
    return {anchor_key(start + name) for name in names for start in ("", "user-content-")}


def anchor_keys(note: Note) -> Iterator[set[str]]:
    """As `anchor_key` gives them, a kind at a time, so that a caller parses no more of a long note than it must."""
    text = note.body_text
    masked = mask(text) if any(html_ids(text, text)) or _ID.search(text) else ""  # masking is the slow part
    yield _in_html(["top", *html_ids(text, masked), *(text[slice(*m.span(1))] for m in _ID.finditer(masked))])
    shown = list(_shown_headings(text))
    bare = [_ID.sub("", heading).rstrip() for heading in shown]
    yield _in_html([*bare, *_numbered(map(github_slug, shown)), *_numbered(map(github_slug, bare))])
    yield {anchor_key(heading.text) for heading in note.body.headings}
    yield {anchor_key("^" + block) for block, _ in note.body.block_ids}
