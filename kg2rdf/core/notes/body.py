"""Reads a note's body: links, tags, inline fields and the places that a link can point into."""

import bisect
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kg2rdf.base import scalars
from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.links import INLINE, Link, find_links, sole_link
from kg2rdf.core.notes.mask import BLANK, comment_spans, mask
from kg2rdf.core.notes.reference_links import reference_links

_TAG = re.compile(r"#(?<!\S#)((?:[\w/-]|[^\x00-\x7f\s])++)")
_HEADING = re.compile(r"\n(?:[ >]*+(#{1,6})[ \t]++([^\n]*+)|([^\n]++)(?=\n(?:(=)=*+|--++) *+$))", re.M)
_HASH_HEADING = re.compile(r"\n[ >]*+(#{1,6})[ \t]++([^\n]*+)")
_BLOCK_ID = re.compile(r"\^(?<!\S\^)([A-Za-z0-9-]++)[ \t]*+$", re.M)
_NOT_WORD = re.compile(r"[\W_]+")
_KEY = (
    r"(?P<style>[*_]{1,3}|~~|==)?(?P<key>[^\s\[\]():*\x00][^\[\]():*\n\x00]{0,80}?)"
    r"(?:(?P=style)[ \t]{0,9}::|[ \t]{0,9}::(?P=style)|[*_]{0,2}[ \t]{0,9}::)"
)
_LINE_FIELD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d++[.)]|#{1,6})[ \t]++(?:\[.\] ++)?)?+(?:%%[ \t]*+)?+" + _KEY)
_AFTER_VALUE = re.compile(r"(?:%%|\^(?<=\s\^)[A-Za-z0-9-]++)\s*+$")
_HTML_TAG = re.compile(
    r"""<[A-Za-z][\w-]*+(?:\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)++\s*+/?>"""
)
_BRACKET_FIELD = re.compile(r"(?<!\[)[\[(]" + _KEY)
_ITEM = re.compile(
    r"""(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<plain>!?\[\[[^\[\]]++\]\]|[^,"]++))\s*+(?:,\s*+|$)"""
)
_BRACKETS = {"[": re.compile(r"[\[\]]"), "(": re.compile(r"[()]")}


class InlineField(NamedTuple):
    key: str
    value: str
    line: int
    start: int
    value_start: int
    """Where the key and the value start in the body."""
    links: list[Link]

    def items(self) -> list[tuple[Node, int]]:
        """Its values, each with where its text starts in the body.

        As in Dataview, commas make a list only if every item is quoted, a number, a boolean, a date or a link.
        """
        text, found, position = self.value, [], 0
        whole = [(Node(text, self.line, True), self.value_start)]
        # Dataview reads 1,000 and 3,5 as two numbers, which their writers seldom mean.
        if ("," not in text and text[0] != '"') or re.fullmatch(r"[-+]?[0-9.]+(?:,[0-9.]+)+", text):
            return whole
        while position < len(text):
            if not (item := _ITEM.match(text, position)):
                return whole
            if item["quoted"] is not None:
                node = Node(re.sub(r'\\(["\\])', r"\1", item["quoted"]), self.line)
            elif scalars.guess(plain := item["plain"].strip()) or sole_link(plain):
                node = Node(plain, self.line, True)
            else:
                return whole
            found.append((node, self.value_start + item.start("plain" if node.plain else "quoted")))
            position = item.end()
        return found


class Heading(NamedTuple):
    level: int
    text: str
    line: int


@dataclass(slots=True)
class Body:
    links: list[Link] = field(default_factory=list)
    """Every link, those in inline fields included. A definition is among them only if nothing uses it."""
    tags: list[tuple[str, int, int]] = field(default_factory=list)
    """Each less its `#`, with its line and where it starts in the body."""
    fields: list[InlineField] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    block_ids: list[tuple[str, int]] = field(default_factory=list)
    commented: frozenset[Link] = frozenset()
    """The links that are in `%%` comments."""
    _only_commented: frozenset[tuple[str, int]] = frozenset()

    def is_commented(self, link: Link) -> bool:
        """A link that was read from a field's value has no place in the body, so its name and line decide."""
        return link in self.commented or (link.name, link.line) in self._only_commented


def anchor_key(anchor: str) -> str:
    """The form in which a link's anchor and a heading or block id compare."""
    if anchor.startswith("^"):
        return fold(anchor)
    return _NOT_WORD.sub(" ", fold(anchor)).strip() or anchor


def _tag(text: str) -> str | None:
    if not text.isascii():
        for position, char in enumerate(text):
            category = unicodedata.category(char)
            emoji = category in ("So", "Sk", "Cn") or "\U000e0020" <= char <= "\U000e007f"
            joined = char in "\u200c\u200d" or text[position + 1 : position + 2] == "\ufe0f"
            if not (char.isascii() or category[0] in "LMN" or emoji or joined):
                text = text[:position]
                break
        text = unicodedata.normalize("NFC", text)
    return text if text and not text.isdigit() else None


def _numbered(pattern: re.Pattern[str], text: str, line: int) -> Iterator[tuple[re.Match[str], int]]:
    counted = 0
    for match in pattern.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield match, line


def _field_spans(line: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each field's key, and where its value ends."""
    position, found = 0, False
    while match := _BRACKET_FIELD.search(line, position):
        depth = 0
        for bracket in _BRACKETS[match[0][0]].finditer(line, match.start()):
            depth += 1 if bracket[0] in "[(" else -1
            if depth == 0:
                break
        else:
            break
        position = bracket.end()
        if not (line.startswith("](", bracket.start()) and not _BRACKET_FIELD.match(line, position)):
            found = True  # and not the label of a Markdown link
            yield match, bracket.start()
    if not found and (match := _LINE_FIELD.match(line)):
        after = _AFTER_VALUE.search(line, match.end())
        yield match, after.start() if after else len(line)


def _inline_fields(text: str, masked: str, first_line: int, links: list[Link]) -> Iterator[InlineField]:
    starts = [link.start for link in links]
    offset = 0
    for number, line in enumerate(masked.split("\n"), first_line):
        for match, end in _field_spans(line) if "::" in line else ():
            start, end = offset + match.end(), offset + end
            value = text[start:end].strip()
            if value.endswith("-->") and masked[start:end].rstrip().endswith(BLANK):
                value = value.rpartition("<!--")[0].strip()
            if value:
                inside = links[bisect.bisect_left(starts, start) : bisect.bisect_left(starts, end)]
                starts_at = offset + match.start("key"), text.index(value, start)
                yield InlineField(match["key"].strip(), value, number, *starts_at, inside)
        offset += len(line) + 1


def _headings(text: str, masked: str, first_line: int) -> Iterator[Heading]:
    underlined = "\n=" in masked or "\n--" in masked
    for match, line in _numbered(_HEADING if underlined else _HASH_HEADING, "\n" + masked, first_line):
        group = 2 if match[1] else 3
        if match[1] or match[3].strip(BLANK + " -=>"):
            title = text[match.start(group) - 1 : match.end(group) - 1].strip()
            bare = title.rstrip("#")
            level = len(match[1]) if match[1] else 1 if match[4] else 2
            yield Heading(level, bare.strip() if bare.endswith(" ") else title, line)


def may_have_tags_or_fields(text: str) -> bool:
    return "::" in text or bool(_TAG.search(text))


def find_body_links(text: str, first_line: int, masked: str, to_rewrite: bool = False) -> list[Link]:
    """Those of every form, in order. With `to_rewrite`, a reference's definition stands for its uses."""
    links = find_links(text, first_line, masked)
    further = reference_links(text, masked, links, to_rewrite)
    if "<" in masked:
        # Imported late: its patterns are slow to compile, and a warm run reads no body.
        from kg2rdf.core.notes.html import html_links

        further += html_links(text, masked)
    if not further:
        return links
    line, counted = first_line, 0
    for link in sorted(further, key=lambda link: link.start):
        line, counted = line + text.count("\n", counted, link.start), link.start
        links.append(link._replace(line=line))
    return sorted(links, key=lambda link: link.start)


def _mark_comments(body: Body, spans: list[tuple[int, int]]) -> None:
    edges = [edge for span in spans for edge in span]
    body.commented = frozenset(link for link in body.links if bisect.bisect(edges, link.start) % 2)
    shown = {(link.name, link.line) for link in body.links if link not in body.commented}
    body._only_commented = frozenset({(link.name, link.line) for link in body.commented} - shown)


def parse_body(text: str, first_line: int = 1, every_link: bool = True) -> Body:
    """`text` has Unix line ends, and its first line is line `first_line` of the file.

    Without `every_link`, it has only the links that its tags and fields depend on.
    """
    masked = mask(text)
    body = Body((find_body_links if every_link else find_links)(text, first_line, masked))
    if spans := comment_spans(masked):
        _mark_comments(body, spans)
    # The other forms are no value of a field, and a tag in the text of one is still a tag.
    inline = [link for link in body.links if link.form == INLINE] if "#" in masked or "::" in masked else []
    if "#" in masked:
        starts = [link.start for link in inline]
        # A colour in a style attribute follows a space too.
        prose = _HTML_TAG.sub(lambda tag: tag[0].replace("#", BLANK), masked) if "<" in masked else masked
        for match, line in _numbered(_TAG, prose, first_line):
            before = bisect.bisect(starts, match.start())
            if not (before and inline[before - 1].end > match.start()) and (tag := _tag(match[1])):
                body.tags.append((tag, line, match.start()))
    if "::" in masked:
        body.fields = list(_inline_fields(text, masked, first_line, inline))
    if "^" in masked:
        body.block_ids = [(match[1], line) for match, line in _numbered(_BLOCK_ID, masked, first_line)]
    body.headings = list(_headings(text, masked, first_line))
    return body
