"""The places in a note that a link can point into, by the rules of GitHub, Pandoc and HTML as well as Obsidian's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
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


def anchor_keys(note: Note) -> set[str]:
    """Each as `anchor_key` gives it. The graph's kg:hasAnchor has only Obsidian's, so this parses the note afresh."""
    text, body = note.body_text, note.body
    masked, shown = mask(text), list(_shown_headings(text))
    bare = [_ID.sub("", heading).rstrip() for heading in shown]
    in_html = {
        *_numbered(map(github_slug, shown)),
        *_numbered(map(github_slug, bare)),
        *(text[slice(*found.span(1))] for found in _ID.finditer(masked)),
        *html_ids(text, masked),
    }
    as_written = (*(heading.text for heading in body.headings), *("^" + block for block, _ in body.block_ids))
    as_github_has_them = ("user-content-" + name for name in in_html)
    return set(map(anchor_key, (*as_written, *bare, *in_html, *as_github_has_them, "top")))
