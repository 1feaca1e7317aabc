"""Finds the place in a note that answers a query, and the words to show of it."""

import bisect
import re
from collections.abc import Mapping, Sequence

from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import CHUNK_BITS, IDENTITY, PROPERTIES, Chunk, read_chunks
from kg2rdf.search.matching import Matches, find_terms
from kg2rdf.search.words import located, phrase_key

WIDTH = 200
_LEAD = 50
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]*+)\]\([^()\n]*+\)")
_BULLET = re.compile(r"^[ \t>]*+[-*+] (?:\[.\] )?", re.MULTILINE)
_MARKUP = re.compile(r"\*\*|`+|^[ \t>]*+(?:[-*+] (?:\[.\] )?)?", re.MULTILINE)


def plain(text: str) -> str:
    """Markdown as it reads, with the same line ends."""
    return _MARKUP.sub("", _MARKDOWN_LINK.sub(r"\1", _WIKILINK.sub(r"\1", text)))


def has_phrase(chunk: Chunk, key: str) -> bool:
    """A value of the frontmatter stands alone. Prose counts as it is written and as it reads."""
    texts = chunk.text.split("\n") if chunk.lines else (chunk.heading, chunk.text)
    return any(key in phrase_key(text) or ("[" in text and key in phrase_key(plain(text))) for text in texts)


def _phrase_start(text: str, key: str) -> int | None:
    """The last word that can be reached before the first occurrence of the phrase loses its start."""
    if (first := phrase_key(text).find(key)) < 0:
        return None
    starts = sorted({0, *(at for at, _ in located(text))})
    return starts[
        max(0, bisect.bisect(starts, first, key=lambda at: len(phrase_key(text[:at]).rstrip())) - 1)
    ]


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


def _excerpt(chunk: Chunk, is_markdown: bool, matches: Matches | None, phrase: str = "") -> tuple[str, int]:
    whole = f"{chunk.heading}\n{chunk.text}" if chunk.heading else chunk.text
    shown = plain(_BULLET.sub("• ", whole)) if is_markdown else whole
    for text in (shown, whole):  # the match may be in a link's target
        if phrase and (at := _phrase_start(text, phrase)) is not None:
            break
        if not phrase and matches and (hits := find_terms(text, matches)):
            at = _densest(text, hits, matches.rarity)
            break
    else:
        text, at = shown, len(shown) - len(shown.lstrip())
    row = text.count("\n", 0, at)
    if chunk.lines:
        return _window(text.replace("\n", "\n\n"), at + row), int(chunk.lines.split()[row])
    if (
        is_markdown
        and chunk.heading
        and row == 0
        and (rest := text.partition("\n")[2].strip().removeprefix("• "))
    ):
        text = f"{plain(chunk.heading)}: {rest}"
    return _window(text, at), chunk.line + row


def snippet(
    catalog: Catalog, note: int, matches: Matches, nearest: int | None = None, phrase: str = ""
) -> tuple[str, int]:
    """Text and its line. With no word to show, it is the chunk `nearest` in meaning, or the note's opening."""
    chunks = read_chunks(catalog.db, note)
    title, is_markdown = catalog.title(note), not catalog.notes[note].is_file
    # The title is shown anyway, so a chunk that only repeats it is the last choice.
    telling = [c for c in chunks if c.number != IDENTITY and (c.text.strip() or c.heading != title)]

    def held(chunk: Chunk) -> float:
        return matches.chunks.get(note << CHUNK_BITS | chunk.number, 0)

    key = phrase and phrase_key(phrase)
    if key and (having := [chunk for chunk in telling if has_phrase(chunk, key)]):
        return _excerpt(max(having, key=held), is_markdown, matches, key)
    if (best := max(telling, key=held, default=None)) and held(best):
        return _excerpt(best, is_markdown, matches)
    if chunks and held(chunks[0]):
        name, line = _excerpt(chunks[0], is_markdown, matches)
        if name != title:
            return name, line
    prose = [chunk for chunk in telling if chunk.number != PROPERTIES]
    opening = next((chunk for chunk in prose if chunk.number == nearest), prose[0] if prose else None)
    return _excerpt(opening, is_markdown, None) if opening else (title, 1)
