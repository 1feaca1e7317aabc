"""Finds a body's reference-style links, `[text][label]`, and their definitions, `[label]: Note.md`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from kg2rdf.core.notes.links import DEFINITION, EXTERNAL, REFERENCE, Link, has_placeholder, url_parts
from kg2rdf.core.notes.mask import BLANK, parser_pieces

# Most definitions lead to the web, and a note that has only those need not be parsed.
_MAY_DEFINE = re.compile(rf"\[(?!\^)[^\[\]]++\]:[\s>]*+(?!<?(?:{EXTERNAL}))").search
_USES = ("Reference", "Collapsed", "Shortcut")


def _options() -> Any:
    from pyromark import Options

    return Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_TASKLISTS


def _in_characters(data: bytes, offsets: Iterable[int]) -> dict[int, int]:
    """The parser counts in bytes."""
    places, done = {0: 0}, 0
    for offset in sorted(offsets):
        places[offset], done = places[done] + len(data[done:offset].decode()), offset
    return places


def _definitions(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each label with its destination and its span. Of two for one label, only the first counts."""
    import pyromark

    data = text.encode("utf-8", "replace")
    found = pyromark.reference_definitions(data.decode(), options=_options())
    spans = {label: (item["span"]["start"], item["span"]["end"]) for label, item in found.items()}
    places = _in_characters(data, (edge for span in spans.values() for edge in span))
    for label, (start, end) in spans.items():
        yield label, found[label]["dest"], places[start], places[end]


def _uses(piece: str, definitions: str) -> Iterator[tuple[str, int, int, bool]]:
    """Each use's destination and span, less the `!` of an image, and whether it is one."""
    import pyromark

    data = (definitions + piece).encode("utf-8", "replace")
    events: Any = pyromark.events_with_range(data.decode(), options=_options())
    found = []
    for event, where in events:
        tag: Any = event.get("Start") if type(event) is dict else None
        use = type(tag) is dict and (tag.get("Link") or tag.get("Image"))
        if use and use["link_type"] in _USES:
            start, end, is_image = where["start"], where["end"], "Image" in tag
            end += 2 * (use["link_type"] == "Collapsed" and not data.endswith(b"[]", start, end))
            found.append((use["dest_url"], start + is_image, end, is_image))
    places = _in_characters(data, (edge for use in found for edge in use[1:3]))
    for to, start, end, is_image in found:
        yield to, places[start] - len(definitions), places[end] - len(definitions), is_image


def reference_links(text: str, masked: str, others: list[Link], to_rewrite: bool = False) -> list[Link]:
    """Each use, and each definition that has none, in no order and with no line.

    `others` are the body's wikilinks and Markdown links. With `to_rewrite`, every definition and no use.
    """
    if "]:" not in masked or not _MAY_DEFINE(masked):
        return []
    defined, stubs = {}, []
    for number, (label, to, start, end) in enumerate(_definitions(text)):
        stubs.append(f"[{label}]: {number}\n")  # so that a use says which definition it has
        if masked[start] != BLANK and not has_placeholder(to) and (parts := url_parts(to)):
            defined[str(number)] = Link(*parts, 0, start, end, False, False, DEFINITION)
    if to_rewrite or not defined:
        return list(defined.values())
    in_wikilinks = {at for link in others if link.wiki for at in (link.end - 1, link.end)}
    head, links, unused, offset = "".join(stubs) + "\n", [], dict(defined), 0
    for piece in parser_pieces(text):
        for key, start, end, embed in _uses(piece, head) if "[" in piece else ():
            start, end = start + offset, end + offset
            if key in defined and masked[start] != BLANK and end not in in_wikilinks:
                links.append(defined[key]._replace(start=start, end=end, embed=embed, form=REFERENCE))
                unused.pop(key, None)
        offset += len(piece)
    return [*links, *unused.values()]
