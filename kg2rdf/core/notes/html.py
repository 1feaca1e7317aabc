"""Finds what the HTML in a body links to, and the places that it gives a name."""

import re
from collections.abc import Iterator

from kg2rdf.core.notes.links import HTML, Link, has_placeholder, unescape_entities, url_parts
from kg2rdf.core.notes.mask import mask_value

# A tag may go on over the lines of a quotation, but not over an empty line.
_SPACE = r"(?:[ \t]++|\n(?![ \t]*+\n)(?:[ \t]*+>(?=[ \t>]*+[\w:-]++=))*+)"
_ATTRIBUTE = re.compile(
    rf"{_SPACE}++(?P<key>[A-Za-z_:][\w.:-]*+)(?:{_SPACE}*+={_SPACE}*+"
    r"""(?:"(?P<double>[^"<]*+)"|'(?P<single>[^'<]*+)'|(?P<bare>[^\s"'<>`]++)))?+"""
)
_TAG = re.compile(rf"<(?P<tag>[A-Za-z][A-Za-z0-9-]*+)(?P<attributes>(?:{_ATTRIBUTE.pattern})++){_SPACE}*+/?>")
_MAY_HAVE_ATTRIBUTE = re.compile(r"<[A-Za-z][A-Za-z0-9-]*+\s[^<=]*+=").search
_CANDIDATE = re.compile(r"[\s,]*+(?P<url>\S*[^\s,])(?:,|[^,]*+)")
"""In a `srcset`, where a size may follow each address."""
_HEADING = re.compile(r"<h[1-6](?:\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]))*+)</h[1-6]", re.IGNORECASE)
_EMBEDS = {"href": False, "xlink:href": False, "src": True, "srcset": True, "poster": True}


def _attributes(masked: str) -> Iterator[tuple[str, str, int, int]]:
    """Each one's element and name, in lower case, and the span of its value."""
    for tag in _TAG.finditer(masked) if "<" in masked and _MAY_HAVE_ATTRIBUTE(masked) else ():
        for found in _ATTRIBUTE.finditer(masked, *tag.span("attributes")):
            if found.lastgroup and found.lastgroup != "key":
                yield tag["tag"].lower(), found["key"].lower(), *found.span(found.lastgroup)


def html_links(text: str, masked: str) -> Iterator[Link]:
    """With no line. The span of each is its address alone."""
    for element, key, start, end in _attributes(masked):
        embed = True if (element, key) == ("object", "data") else _EMBEDS.get(key)
        if embed is None or element == "base" or has_placeholder(value := text[start:end]):
            continue
        spans = [(end - len(value.lstrip()), start + len(value.rstrip()))]
        if key == "srcset":
            spans = [found.span("url") for found in _CANDIDATE.finditer(text, *spans[0])]
        for start, end in spans:
            address, mark, anchor = unescape_entities(text[start:end]).partition("#")
            if parts := url_parts(address.partition("?")[0] + mark + anchor):
                yield Link(*parts, 0, start, end, False, embed, HTML)


def html_ids(text: str, masked: str) -> Iterator[tuple[str, int]]:
    """Each with where it starts."""
    for element, key, start, end in _attributes(masked):
        if key == "id" or (element, key) == ("a", "name"):
            yield unescape_entities(text[start:end]), start


def html_headings(html: str) -> Iterator[str]:
    """The text of each `<h1>` to `<h6>`."""
    for found in _HEADING.finditer(mask_value(html)):
        yield unescape_entities(re.sub(r"<[^<>]*+>", "", found[1]))
