"""The places in a note that a link can point into, by the rules of GitHub, Pandoc and HTML as well as Obsidian's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from kg2rdf.base.grouping import grouped
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.html import html_headings, html_ids
from kg2rdf.core.notes.mask import mask, parser_pieces
from kg2rdf.core.notes.note import Note
from kg2rdf.core.notes.strings import LineFinder

_IN_SLUG = ("L", "M", "Nd", "Nl", "Pc")
_ID = re.compile(r"\{:?(?:[^{}\n#]{0,200}[ \t])?#([^\s{}]++)[^{}\n]*+\}")


def github_slug(heading: str) -> str:
    """Of a heading's text, without its markup."""
    kept = (
        char for char in heading.lower() if char in " -" or unicodedata.category(char).startswith(_IN_SLUG)
    )
    return "".join(kept).replace(" ", "-")


def _shown_headings(body: str, line: int) -> Iterator[tuple[str, int]]:
    """As a reader sees each, with its line: without markup, the addresses of links or the text of images."""
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    for piece in parser_pieces(body):
        data = piece.encode("utf-8", "replace")
        events: Any = pyromark.events_with_range(data.decode(), options=options)
        words, images, counted = [], 0, 0
        for event, where in (pair for pair in events if type(pair[0]) is dict):
            ((kind, value),) = event.items()
            if kind in ("Text", "Code"):
                words.append("" if images else value)
            elif kind in ("Start", "End") and "Image" in value:
                images += 1 if kind == "Start" else -1
            elif kind == "End" and "Heading" in value:
                yield "".join(words), line
            elif kind == "Start" and ("Heading" in value or "HtmlBlock" in value):
                words = []
                line, counted = line + data.count(b"\n", counted, where["start"]), where["start"]
            elif kind == "Html":
                words.append(value)
            elif kind == "End" and value == "HtmlBlock":
                yield from ((heading, line) for heading in html_headings("".join(words)))
        line += data.count(b"\n", counted)


def _slugs(headings: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """A second `steps` is `steps-1`, unless that is taken too."""
    taken, repeats = set[str](), Counter[str]()
    for heading, line in headings:
        free = slug = github_slug(heading)
        while free in taken:
            repeats[slug] += 1
            free = f"{slug}-{repeats[slug]}"
        taken.add(free)
        yield free, line


def _in_html(places: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    """GitHub puts `user-content-` before each, and follows a link with or without it."""
    return [(anchor_key(start + name), line) for name, line in places for start in ("", "user-content-")]


def _places_elsewhere(note: Note) -> Iterator[list[tuple[str, int]]]:
    """Each key that GitHub, Pandoc or HTML gives, with its line, a kind at a time."""
    text, first = note.body_text, note.body_line
    masked = mask(text) if any(html_ids(text, text)) or _ID.search(text) else ""  # masking is the slow part
    ids = [*html_ids(text, masked), *((text[slice(*m.span(1))], m.start()) for m in _ID.finditer(masked))]
    line_at = LineFinder(masked)
    yield _in_html([*((name, first + line_at(start) - 1) for name, start in ids), ("top", 1)])
    shown = list(_shown_headings(text, first))
    bare = [(_ID.sub("", heading).rstrip(), line) for heading, line in shown]
    yield _in_html([*bare, *_slugs(shown), *_slugs(bare)])


def _places_in_obsidian(note: Note) -> Iterator[list[tuple[str, int]]]:
    yield [(anchor_key(heading.text), heading.line) for heading in note.body.headings]
    yield [(anchor_key("^" + block), line) for block, line in note.body.block_ids]


def anchor_keys(note: Note) -> Iterator[set[str]]:
    """As `anchor_key` gives them, a kind at a time, so that a caller parses no more of a long note than it must."""
    return (
        {key for key, _ in places} for places in chain(_places_elsewhere(note), _places_in_obsidian(note))
    )


class AnchorFinder:
    """The line that an anchor means, for just those anchors whose keys `anchor_keys` gives."""

    def __init__(self, note: Note):
        self._note = note
        self._in_obsidian = grouped(chain.from_iterable(_places_in_obsidian(note)))

    @cached_property
    def _elsewhere(self) -> dict[str, list[int]]:
        return grouped(chain.from_iterable(_places_elsewhere(self._note)))

    def __call__(self, anchor: str) -> int | None:
        """`Spring#Notes` is the first `Notes` after `Spring`, or else the first of all."""
        line = None
        for key in map(anchor_key, anchor.split("#")):
            lines, after = self._in_obsidian.get(key) or self._elsewhere.get(key, []), line or 0
            line = next((later for later in lines if later > after), lines[0] if lines else None)
        return line
