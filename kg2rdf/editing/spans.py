"""Where each value of a frontmatter stands in its text, from the marks on libyaml's events."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from kg2rdf.base.yamlevents import UNQUOTED_LINK, Loader, is_plain, is_word, without_separating_tabs
from kg2rdf.base.yamltree import NULLS
from kg2rdf.editing.splices import UnsafeEdit

_PROPERTIES = re.compile(r"(?:(?:&[\w-]*+|!\S*+)(?:\s++|#[^\n]*+)*+)*+")
# What YAML 1.2 and JSON allow and libyaml does not. Only positions matter here, so filler will do.
_FOREIGN = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=\\u)[dD](?=[89a-fA-F][0-9a-fA-F]{2})")


@dataclass(slots=True)
class Span:
    kind: str
    """scalar, link (an unquoted one), alias, list or map."""
    start: int
    """After any anchor or tag."""
    end: int
    style: str = ""
    """A scalar's quote or block indicator, `flow` for a collection in brackets, or empty."""
    anchor: str | None = None
    """The anchor that it sets or, for an alias, names."""
    marked: bool = False
    """Whether an anchor or tag stands before it."""
    null: bool = False
    key: str = ""
    """A scalar's value, for when it is a key."""
    children: "list[Span]" = field(default_factory=list)
    """A list's items, nulls too, or a mapping's keys and values in turn."""

    @property
    def quote(self) -> str:
        return self.style if self.style in ("'", '"') else ""


@dataclass(slots=True)
class Layout:
    text: str
    root: Span | None = None
    scalars: list[Span] = field(default_factory=list)
    links: list[Span] = field(default_factory=list)
    anchors: dict[str, Span] = field(default_factory=dict)

    def column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position) - 1

    def next_line(self, position: int) -> int:
        """Where the line after `position` starts. A block scalar ends there already."""
        return self.text.find("\n", position - 1) + 1


def _read(layout: Layout, event: Any, following: Any) -> Span:
    kind, start, end = type(event), event.start_mark.index, event.end_mark.index
    if kind is yaml.AliasEvent:
        named = layout.anchors[event.anchor]
        return Span("alias", start, end, anchor=event.anchor, null=named.null, key=named.key)
    last: Any = yaml.SequenceEndEvent if kind is yaml.SequenceStartEvent else yaml.MappingEndEvent
    word = kind is yaml.ScalarEvent and is_word(event)
    if marked := bool(event.anchor or (event.tag and not word)):
        start = _PROPERTIES.match(layout.text, start).end()  # type: ignore[union-attr]
    if kind is yaml.ScalarEvent:
        style, null = event.style or "", is_plain(event) and event.value in NULLS
        span = Span("scalar", min(start, end), end, style, event.anchor, marked, null, event.value)
        layout.scalars.append(span)
    elif kind is yaml.SequenceStartEvent and not marked and (link := UNQUOTED_LINK.match(layout.text, start)):
        while type(event := following()) is not last or event.end_mark.index < link.end():
            pass
        layout.links.append(span := Span("link", start, link.end(), key=link[0]))
    else:
        is_list = kind is yaml.SequenceStartEvent
        style = "flow" if event.flow_style else ""
        span = Span("list" if is_list else "map", start, end, style, event.anchor, marked)
        while type(event := following()) is not last:
            span.children.append(_read(layout, event, following))
        # A block's own end mark lies past the comments that follow it.
        span.end = event.end_mark.index if style else span.children[-1].end
    if span.anchor:
        layout.anchors[span.anchor] = span
    return span


def layout_of(text: str) -> Layout:
    """`text` is frontmatter that the note reader has accepted, with Unix line ends."""
    layout = Layout(text)
    if not text.isascii() or "\\u" in text or "\x7f" in text:
        text = _FOREIGN.sub("0", text)
    following = Loader(without_separating_tabs(text) if "\t" in text else text).get_event
    try:
        following()
        if type(following()) is yaml.DocumentStartEvent:
            layout.root = _read(layout, following(), following)
    except yaml.YAMLError:
        reason = "Its frontmatter is laid out in a way that cannot be edited. Edit it by hand."
        raise UnsafeEdit(reason) from None
    return layout
