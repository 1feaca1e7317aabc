"""Renders a span of a note, with the notes that it embeds."""

import functools
import itertools

from kg2rdf.base.text import fold
from kg2rdf.core.notes.links import Link
from kg2rdf.server.explorer.rendering.builder import Builder
from kg2rdf.server.explorer.rendering.elements import Element, remark
from kg2rdf.server.explorer.rendering.excerpts import MOST_CHARACTERS, excerpt_at, with_definitions
from kg2rdf.server.explorer.rendering.stand_ins import Prepared, Source, Span
from kg2rdf.server.explorer.rendering.targets import Targets

_DEEPEST_EMBED = 4
_MOST_EMBEDS = 100


def without_title(root: Element, title: str) -> int | None:
    """Takes out an opening H1 that repeats the title, and gives its line."""
    first = next((c for c in root.children if isinstance(c, Element) or c.strip()), None)
    if not (
        isinstance(first, Element) and first.name == "h2.md-h1" and fold(first.text.strip()) == fold(title)
    ):
        return None
    if any("href" in inner.attributes or inner.tag == "img" for inner in first.walk()):
        return None
    root.children.remove(first)
    return int(first.attributes.get("data_line", 0)) or None


class Renderer:
    """For one page, whose embeds share one allowance."""

    def __init__(self, targets: Targets):
        self._targets = targets
        self._sources: dict[str, Source] = {}
        self._footnote_numbers = itertools.count(1)
        self._around: list[tuple[str, Span]] = []
        self._characters, self._embeds = MOST_CHARACTERS, _MOST_EMBEDS

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = Source(self._targets.facts(path))
        return self._sources[path]

    def render(self, path: str, span: Span) -> Element:
        source = self.source(path)
        prepared = Prepared(source, with_definitions(source, *span))
        self._around.append((path, span))
        embed = functools.partial(self._embed, path)
        root = Builder(prepared, self._targets, embed, self._footnote_numbers).build()
        self._around.pop()
        for block in root.children:
            if isinstance(block, Element):
                block.attributes.setdefault("dir", "auto")
        return root

    def _embed(self, source: str, link: Link, description: str, width: int | None) -> Element:
        targets = self._targets
        if not (path := targets.names.resolve(link.name, source).path):
            return targets.picture(link, source, description, width)
        caption = Element(
            "div.md-embed-title", targets.link(link, source, [description] if description else [])
        )
        shown = self._embedded(path, link.anchor.rstrip("#"))
        if isinstance(shown, str):
            caption.children += [" ", remark(shown)]
            return Element("div.md-embed", caption)
        without_title(shown, targets.names.title(path))
        for element in shown.walk():  # a line on the page is always one of the page's own note
            element.attributes.pop("data_line", None)
        return Element("div.md-embed", caption, *shown.children)

    def _embedded(self, path: str, anchor: str) -> Element | str:
        """Its text, or why that is not shown."""
        if not self._targets.is_served(path):
            return "Not shown: it leads out of the vault."
        if not self._embeds:
            return f"Not shown: a page embeds up to {_MOST_EMBEDS} notes."
        source = self.source(path)
        span = 0, len(source.text)
        if anchor:
            if (line := self._targets.anchor_line(path, anchor)) is None:
                return "Not shown: the note has no such heading or block."
            span = excerpt_at(source, anchor, line)
        if (path, span) in self._around:
            return "Not shown again: it embeds itself."
        if len(self._around) > _DEEPEST_EMBED:
            return f"Not shown: embeds go {_DEEPEST_EMBED} deep."
        if span[1] - span[0] > self._characters:
            return f"Not shown: a page embeds up to {MOST_CHARACTERS:,} characters."
        if not source.text[slice(*span)].strip():
            return "It has no text." if source.note.text or not source.note.flaws else "It cannot be read."
        self._characters, self._embeds = self._characters - (span[1] - span[0]), self._embeds - 1
        return self.render(path, span)
