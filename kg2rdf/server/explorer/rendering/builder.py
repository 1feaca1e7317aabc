"""Builds elements from the Markdown parser's events."""

import bisect
import html
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

from kg2rdf.core.notes.links import Link
from kg2rdf.server.explorer.rendering import blocks, raw_html
from kg2rdf.server.explorer.rendering.elements import Element
from kg2rdf.server.explorer.rendering.footnotes import Footnotes
from kg2rdf.server.explorer.rendering.stand_ins import Kind, Prepared, StandIn
from kg2rdf.server.explorer.rendering.targets import Targets, wiki_label, without_size
from kg2rdf.server.explorer.rendering.web import remote_picture, web_link

Embed = Callable[[Link, str, int | None], Element]
"""Shows an embed, given its description and its width."""
_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
_BLOCKS = {"Paragraph": "p", "BlockQuote": "blockquote", "Item": "li", "TableRow": "tr", "TableHead": "tr"}
_INLINE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_DEEPEST = 32  # what is nested further is shown at this depth, since JSON and the page recurse over it
_MARKDOWN = ""


class _Open(NamedTuple):
    element: Element
    ended_by: str | Kind
    """The name of an HTML tag, a kind of stand-in, or else the parser's next unmatched End."""
    finish: Callable[[Element], Element | None] | None
    """Gives what its parent is to hold in its place."""


def _heading(level: int, line: int | None) -> Element:
    """The page's title is its only h1."""
    return Element(f"h{max(level, 2)}.md-h{level}", data_line=line)


def _scrolling(table: Element) -> Element:
    return Element("div.scroll", table, tabindex=0)


class Builder:
    def __init__(self, prepared: Prepared, targets: Targets, embed: Embed, numbers: Iterator[int]):
        self._prepared, self._targets, self._embed = prepared, targets, embed
        self._path, self._data = prepared.source.note.path, prepared.text.encode()
        self._newlines = [found.start() for found in re.finditer(b"\n", self._data)]
        self._end_tags = set(re.findall(r"</([a-z0-9]+)", prepared.text.lower()))
        self._footnotes = Footnotes(numbers)
        self._open = [_Open(Element("div"), _MARKDOWN, None)]
        self._alignments: tuple[str, ...] = ()
        self._cell, self._column, self._cell_end = "th", 0, 0

    def build(self) -> Element:
        events: Any = iter(pyromark.events_with_range(self._prepared.text, options=_OPTIONS))
        for event, where in events:
            kind, value = _unpacked(event)
            line = self._line(where["start"])
            if kind == "Start" and (block := _unpacked(value))[0] in ("CodeBlock", "HtmlBlock"):
                self._verbatim(*block, "".join(_contents(events)), line)
            elif kind == "Start":
                self._start(*_unpacked(value), line)
            elif kind == "End":
                self._end(value, where["end"])
            else:
                self._leaf(kind, value, line, where["end"])
        while self._open[1:]:
            self._pop()
        self._top.children += self._footnotes.listed()
        return self._top

    def _line(self, offset: int) -> int:
        lines = self._prepared.lines
        return lines[min(bisect.bisect_left(self._newlines, offset), len(lines) - 1)]

    @property
    def _top(self) -> Element:
        return self._open[-1].element

    def _is_in(self, tag: str) -> bool:
        return any(entry.element.tag == tag for entry in self._open[: _DEEPEST + 1])

    def _push(
        self,
        element: Element,
        ended_by: str | Kind = _MARKDOWN,
        finish: Callable[[Element], Element | None] | None = None,
    ) -> None:
        self._open.append(_Open(element, ended_by, finish))

    def _pop(self) -> None:
        element, _, finish = self._open.pop()
        if len(self._open) > _DEEPEST and not finish:
            self._top.children += element.children
            self._top.add("" if self._top.children[-1:] == [" "] else " ")
        elif finished := finish(element) if finish else element:
            self._top.add(finished.text if len(self._open) > _DEEPEST + 4 else finished)

    def _close(self, ended_by: str | Kind) -> bool:
        """Whether one was open. Nothing in a note can end an element that the parser started."""
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].ended_by == ended_by:
                while self._open[depth:]:
                    self._pop()
                return True
            if self._open[depth].ended_by == _MARKDOWN:
                break
        return False

    def _start(self, name: str, value: Any, line: int) -> None:
        if name in _BLOCKS:
            self._cell, self._column = ("th" if name == "TableHead" else "td"), 0
            self._push(Element(_BLOCKS[name], data_line=line))
        elif name == "Heading":
            self._push(_heading(int(value["level"][1]), line))
        elif name == "List":
            self._push(Element("ul") if value is None else Element("ol", start=value))
        elif name == "Table":
            self._alignments = value
            self._push(Element("table"), finish=_scrolling)
        elif name == "TableCell":
            side, self._column = self._alignments[self._column].lower(), self._column + 1
            self._push(Element(self._cell, align=None if side == "none" else side))
        elif name == "FootnoteDefinition":
            self._push(self._footnotes.definition(value, line), finish=lambda _: None)
        elif name == "Link":
            address = ("mailto:" if value["link_type"] == "Email" else "") + value["dest_url"]
            self._push(Element("a"), finish=lambda label: self._link(address, label, value["title"]))
        elif name == "Image":
            self._push(
                Element("a"), finish=lambda alt: self._picture(value["dest_url"], *without_size(alt.text))
            )
        else:
            self._push(Element(_INLINE[name]))

    def _end(self, value: Any, offset: int) -> None:
        if value == "TableCell":
            self._cell_end = offset
        elif value == "TableRow" and (extra := self._data[self._cell_end : offset].decode().strip("| \t\n")):
            # The parser drops the cells that a row has beyond those of the header.
            self._push(Element("td"))
            self._text(extra)
            self._close(_MARKDOWN)
        self._close(_MARKDOWN)

    def _leaf(self, kind: str, value: Any, line: int, end: int) -> None:
        if kind == "Text":
            self._text(value)
        elif kind == "Code":
            self._top.add(Element("code", self._prepared.restored(value)))
        elif kind in ("InlineHtml", "Html"):
            self._html(value, None)
        elif kind == "FootnoteReference":
            self._top.add(self._footnotes.reference(value))
        elif kind == "Rule":
            self._top.add(Element("hr", data_line=line))
        elif self._top.name.endswith(".md-callout-title"):
            self._pop()
            self._push(Element("p", data_line=self._line(end)))
        else:  # Obsidian keeps a single line break too
            self._top.add(Element("br", data_line=self._line(end)))

    def _verbatim(self, name: str, value: Any, text: str, line: int) -> None:
        if name == "HtmlBlock":
            self._html(text, line)
        else:
            style, info = _unpacked(value)
            first = line + (style == "Fenced")
            block = blocks.fenced(self._prepared.restored(info or ""), self._prepared.restored(text), first)
            block.attributes["data_line"] = line
            self._top.add(block)

    def _link(self, address: str, label: Element, title: str) -> Element:
        if link := self._prepared.link_in(address):
            return self._targets.link(link, self._path, label.children)
        return web_link(self._prepared.restored(address), label.children, self._prepared.restored(title))

    def _picture(self, address: str, description: str, width: int | None) -> Element:
        if link := self._prepared.link_in(address):
            return self._embed(link, description, width)
        if self._is_in("a"):  # a badge, whose own link is the one to follow
            return Element("span.md-file", description or "Picture", title="A picture that is not loaded")
        return remote_picture(self._prepared.restored(address), description)

    def _text(self, text: str) -> None:
        for piece in self._prepared.split(text):
            if isinstance(piece, str):
                self._top.add(piece)
            elif not (self._structure(piece) or self._inline(piece)):
                self._top.add(self._prepared.written(piece))

    def _inline(self, piece: StandIn) -> bool:
        """False for one that is to be shown as it is written."""
        written, link = self._prepared.written(piece), piece.link
        if link and piece.kind is Kind.WIKILINK and link.embed:
            self._top.add(self._embed(link, *without_size(wiki_label(written))))
        elif link:
            label = wiki_label(written) if link.wiki else written.removeprefix("]")
            to = piece.reference and self._targets.names.with_value(*piece.reference)
            self._top.add(
                self._targets.link(link._replace(embed=False), self._path, [label] if label else [], to)
            )
        elif piece.kind is Kind.WEB and not self._is_in("a"):
            self._top.add(web_link(html.unescape(written) if "&amp;" in written else written))
        elif piece.kind is Kind.TAG:
            self._top.add(Element("span.md-tag", written))
        elif piece.kind is Kind.MATH:
            in_quote = self._prepared.source.around(piece)[0].lstrip().startswith(">")
            self._top.add(blocks.math(written, in_quote))
        else:
            return piece.kind is Kind.HIDDEN
        return True

    def _structure(self, piece: StandIn) -> bool:
        """False for one that starts or ends nothing here."""
        written, top = self._prepared.written(piece), self._top
        parent = self._open[-2].element if self._open[1:] else top
        if piece.kind is Kind.TASK:
            item = parent if top.name == "p" else top
            if item.name == "li" and not top.children:
                item.name += ".md-task.md-cancelled" if written[1] == "-" else ".md-task"
            top.add(blocks.checkbox(written[1]))
        elif (
            piece.kind is Kind.CALLOUT and parent.name == "blockquote" and not parent.children + top.children
        ):
            blocks.make_callout(parent, top, written)
        elif piece.kind is Kind.HIGHLIGHT:
            self._push(Element("mark"), Kind.HIGHLIGHT_END)
        elif piece.kind is Kind.FOOTNOTE:
            reference, definition = self._footnotes.inline()
            self._push(definition, Kind.FOOTNOTE_END, lambda _: reference)
        else:
            return piece.kind in (Kind.HIGHLIGHT_END, Kind.FOOTNOTE_END) and self._close(piece.kind)
        return True

    def _html(self, text: str, line: int | None) -> None:
        """`line` is for a block. A tag that is refused, or that matches no other, is shown as text."""
        loose = False
        for piece in raw_html.split_tags(text):
            if line and not loose and self._is_loose(piece):
                self._push(Element("p.md-html", data_line=line), "loose")
                loose = True
            if isinstance(piece, str):
                self._text(html.unescape(piece))
            elif not (self._close(piece.name) if piece.is_end else self._start_tag(piece, line)):
                self._text(piece.written)
            if loose and not any(entry.ended_by == "loose" for entry in self._open[-_DEEPEST:]):
                loose = False
            if line:
                line += (piece if isinstance(piece, str) else piece.written).count("\n")
        if loose:
            self._close("loose")

    def _is_loose(self, piece: str | raw_html.Tag) -> bool:
        """Whether it is text in no element of HTML, and so needs a paragraph."""
        if self._open[-1].ended_by != _MARKDOWN:
            return False
        return bool(piece.strip()) if isinstance(piece, str) else self._attributes(piece) is None

    def _attributes(self, tag: raw_html.Tag) -> dict[str, str] | None:
        """The `<S>` of `List<S>` is never ended, and so is no tag."""
        ends = tag.name in self._end_tags or tag.name in raw_html.VOID or tag.name in raw_html.ENDED_BY
        return raw_html.sanitised(tag) if ends and not tag.is_end and len(self._open) < _DEEPEST else None

    def _start_tag(self, tag: raw_html.Tag, line: int | None) -> bool:
        if (kept := self._attributes(tag)) is None:
            return False
        while tag.name in raw_html.ENDED_BY.get(str(self._open[-1].ended_by), ()):
            self._pop()
        shown = {key: self._prepared.restored(value) for key, value in kept.items()}
        if tag.name == "img":
            width = without_size(shown.get("width", "").removesuffix("px"))[1]
            self._top.add(self._picture(kept.get("src", ""), shown.get("alt", ""), width))
        elif "href" in kept:
            self._push(
                Element("a"), "a", lambda label: self._link(kept["href"], label, shown.get("title", ""))
            )
        elif tag.name in raw_html.VOID:
            self._top.add(Element(tag.name))
        elif re.fullmatch("h[1-6]", tag.name):
            self._push(_heading(int(tag.name[1]), line), tag.name)
        else:
            element = Element("span" if tag.name == "a" else tag.name, data_line=line, **shown)
            self._push(element, tag.name, _scrolling if tag.name == "table" else None)
        return True


def _unpacked(event: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a name with a value."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _contents(events: Iterator[Any]) -> Iterator[str]:
    """The text up to the end of a block of code or HTML."""
    for event, _ in events:
        kind, value = _unpacked(event)
        if kind == "End":
            return
        yield value
