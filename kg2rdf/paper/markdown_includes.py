"""What a Markdown manifest brings in by other means than its list of blocks."""

import re
from collections.abc import Callable, Iterator, Sequence

from kg2rdf.base.text import shorten
from kg2rdf.core.notes.links import Link
from kg2rdf.core.notes.mask import mask
from kg2rdf.core.notes.note import Note, frontmatter_span

# Those of mdBook, Quarto, Hugo, Liquid, Pandoc's filters, MkDocs, MultiMarkdown and LaTeX.
_DIRECTIVE = re.compile(
    r"\{\{[#<%]\s*include\b|\{%-?\s*include|^\s*!include\b|^\s*-+8<-+|\{\{[^{}\s]+\.md\}\}|\\(?:input|include)\{"
)
BULLET = r"(?:[-*+]|\d+[.)])[ \t]+(?:\[.\] +)?[*_!]*"
_LINKED_ITEM = re.compile(rf" ?{BULLET}(?:\[\[|\[[^\[\]]*\][(\[])").match
_ONLY_A_LINK = re.compile(rf"[\s>]*{BULLET}(?:\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\))[*_\s]*").fullmatch


def without_comments(text: str) -> str:
    """Each `%%comment%%` leaves only its line ends, so that lines keep their numbers."""
    return re.sub(r"(?s)%%.*?%%", lambda found: "\n" * found[0].count("\n"), text)


def not_followed(
    text: str, manifest: Note, entries: Sequence[Link], is_unread: Callable[[Link], bool]
) -> Iterator[tuple[str, int]]:
    """A message and a line for each. `is_unread` tells a link to a note of which nothing else is said."""
    start = span[1] if (span := frontmatter_span(text)) else 0
    body = without_comments(mask(text[start:]))
    lines = dict(enumerate(body.split("\n"), text.count("\n", 0, start) + 1))
    written, listed = text.split("\n"), {link.line for link in entries}
    for number, line in lines.items():
        if _DIRECTIVE.search(line) or (number not in listed and _LINKED_ITEM(line)):
            shown = shorten(written[number - 1].strip(), 60)
            yield f"`{shown}` is not followed. List a note of this folder: `- [[note]]`.", number
    for link in manifest.body.links:
        nested = link.line not in listed and _ONLY_A_LINK(lines.get(link.line, ""))
        if (link.embed or nested) and not manifest.body.is_commented(link) and is_unread(link):
            message = f'"{link.name}" is not read, as only a top-level list item is a block.'
            yield f"{message} List it, or what it lists: `- [[{link.name}]]`.", link.line
