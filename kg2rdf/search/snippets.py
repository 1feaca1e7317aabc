"""Finds the place in a note that answers a query, and the words to show of it."""

import re
from collections.abc import Mapping, Sequence

from kg2rdf.search.catalog import Catalog, read_chunks
from kg2rdf.search.chunks import CHUNK_BITS, IDENTITY, PROPERTIES, Chunk
from kg2rdf.search.matching import Matches, find_terms

WIDTH = 200
_LEAD = 50
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]*+)\]\([^()\n]*+\)")
_BULLET = re.compile(r"^[ \t>]*+[-*+] (?:\[.\] )?", re.MULTILINE)
_MARKUP = re.compile(r"\*\*|`+|^[ \t>]*+(?:[-*+] (?:\[.\] )?)?", re.MULTILINE)


def plain(text: str) -> str:
    """Markdown as it reads, with the same line ends."""
    return _MARKUP.sub("", _MARKDOWN_LINK.sub(r"\1", _WIKILINK.sub(r"\1", text)))


def _densest(text: str, hits: Sequence[tuple[int, set[str]]], rarity: Mapping[str, float]) -> int:
    """The first hit of the stretch of one line that holds most of the query."""

    def worth(first: int) -> float:
        start = hits[first][0]
        inside = [
            terms
            for at, terms in hits[first : first + 30]
            if at < start + WIDTH - _LEAD and "\n" not in text[start:at]
        ]
        return sum(rarity[term] for term in sorted(set().union(*inside)))

    return hits[max(range(len(hits)), key=worth)][0]


def _window(text: str, at: int) -> str:
    line_start = text.rfind("\n", 0, at) + 1
    start = max(line_start, at - _LEAD)
    if start > line_start and (space := text.find(" ", start, at)) >= 0:
        start = space + 1
    shown = " ".join(text[start : start + WIDTH * 4].partition("\n\n")[0].split())
    if len(shown) > WIDTH:
        space = shown.rfind(" ", WIDTH - 30, WIDTH)
        shown = shown[: space if space > 0 else WIDTH] + "…"
    return ("…" if start > line_start else "") + shown.removeprefix("• ")


def _excerpt(catalog: Catalog, chunk: Chunk, rarity: Mapping[str, float]) -> tuple[str, int]:
    whole = f"{chunk.heading}\n{chunk.text}" if chunk.heading else chunk.text
    text = plain(_BULLET.sub("• ", whole))
    hits = find_terms(catalog, text, rarity) if rarity else []
    if rarity and not hits and (hits := find_terms(catalog, whole, rarity)):
        text = whole  # the match is in a link's target
    at = _densest(text, hits, rarity) if hits else len(text) - len(text.lstrip())
    row = text.count("\n", 0, at)
    if chunk.lines:
        return _window(text.replace("\n", "\n\n"), at + row), int(chunk.lines.split()[row])
    if chunk.heading and row == 0 and (rest := text.partition("\n")[2].strip().removeprefix("• ")):
        text = f"{plain(chunk.heading)}: {rest}"
    return _window(text, at), chunk.line + row


def snippet(catalog: Catalog, note: int, matches: Matches, nearest: int | None = None) -> tuple[str, int]:
    """Text and its line. With no word to show, it is the chunk `nearest` in meaning, or the note's opening."""
    chunks = read_chunks(catalog.db, note)
    title = catalog.title(note)
    # The title is shown anyway, so a chunk that only repeats it is the last choice.
    telling = [c for c in chunks if c.number != IDENTITY and (c.text.strip() or c.heading != title)]

    def held(chunk: Chunk) -> float:
        return matches.chunks.get(note << CHUNK_BITS | chunk.number, 0)

    if (best := max(telling, key=held, default=None)) and held(best):
        return _excerpt(catalog, best, matches.rarity)
    if chunks and held(chunks[0]):
        name, line = _excerpt(catalog, chunks[0], matches.rarity)
        if name != title:
            return name, line
    prose = [chunk for chunk in telling if chunk.number != PROPERTIES]
    opening = next((chunk for chunk in prose if chunk.number == nearest), prose[0] if prose else None)
    return _excerpt(catalog, opening, {}) if opening else (title, 1)
