"""The text of a note's page: the part that holds the place asked for, with its outline."""

import bisect
from typing import Any, NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import count, shorten
from kg2rdf.core.notes.mask import comment_spans
from kg2rdf.core.notes.note import Note
from kg2rdf.server.explorer.rendering.document import Renderer, without_title
from kg2rdf.server.explorer.rendering.elements import Element, source_block
from kg2rdf.server.explorer.rendering.excerpts import MOST_CHARACTERS, Part, parts_of
from kg2rdf.server.explorer.rendering.marking import Marker
from kg2rdf.server.explorer.rendering.stand_ins import Source
from kg2rdf.server.explorer.rendering.targets import Targets


class Opening(NamedTuple):
    """Where a page is to open. Each may be left out."""

    anchor: str = ""
    line: int = 0
    words: tuple[str, ...] = ()
    part: int = 0


def _line_of(targets: Targets, note: Note, place: Opening) -> tuple[int | None, str | None]:
    """The line, or why there is none."""
    if place.anchor:
        line, noun = (
            targets.anchor_line(note.path, place.anchor),
            "block" if "^" in place.anchor else "heading",
        )
        return line, None if line else f'This note has no {noun} "{place.anchor}".'
    if place.line > (lines := note.text.removesuffix("\n").count("\n") + 1):
        return None, f"This note has no line {place.line:,}: it has {count(lines, 'line')}."
    return place.line or None, None


def _part_number(source: Source, parts: list[Part], place: Opening, line: int | None, marker: Marker) -> int:
    """From 1."""
    if place.part > len(parts):
        raise Kg2rdfError(f"There is no part {place.part}: the note has {count(len(parts), 'part')}.")
    if place.part or len(parts) == 1:
        return place.part or 1
    starts = [part.start for part in parts]
    # One line can be longer than a part, and then the words decide.
    start, end = (source.start_of(line), source.start_of(line + 1)) if line else (0, len(source.text))
    first = bisect.bisect(starts, start)
    for number, part in enumerate(parts[first - 1 : bisect.bisect_left(starts, end)], first):
        if marker.spans(source.text[max(start, part.start) : min(end, part.end)]):
            return number
    return first


def _unread_frontmatter(note: Note, is_template: bool) -> list[Element]:
    if not (flaw := next((flaw for flaw in note.flaws if flaw.kind == "unreadable"), None)):
        return []
    if not note.span:
        return [Element("p.hint", f"This note cannot be read: {flaw.text}.")]
    # A template's placeholders, such as {{date}}, are seldom YAML.
    label = "The template's fields" if is_template else f"Shown as written ({flaw.text})"
    cut = ". Only the start is shown" if len(note.yaml_text) > MOST_CHARACTERS else ""
    return [source_block(label + cut, note.yaml_text[:MOST_CHARACTERS], 2)]


def _open_comment(source: Source) -> list[Element]:
    """A stray `%%`, as in "100%%", hides all that follows it."""
    for start, end in comment_spans(source.masked)[-1:]:
        if "%%" not in source.masked[start + 2 : end] and source.text[start + 2 : end].strip():
            line = source.line_at(start)
            label = f"The %% in line {line:,} is never closed, so Obsidian takes the rest for a comment"
            cut = ". Only its start is shown" * (end - start > MOST_CHARACTERS)
            return [source_block(label + cut, source.text[start:end][:MOST_CHARACTERS], line)]
    return []


def _outline(targets: Targets, note: Note, root: Element) -> list[dict[str, Any]]:
    """A heading has an `anchor` if one leads to it."""
    written = {heading.line: heading.text for heading in note.body.headings}
    entries = []
    for element in root.children:
        if isinstance(element, Element) and ".md-h" in element.name and element.tag[0] == "h":
            text, line = shorten(element.text), int(element.attributes.get("data_line", 0))
            names = (name for name in (text, written.get(line)) if name)
            anchor = next((name for name in names if targets.anchor_line(note.path, name) == line), None)
            if text and line:
                entries.append({"text": text, "level": int(element.name[-1]), "line": line, "anchor": anchor})
    return entries


def note_text(targets: Targets, path: str, place: Opening, marker: Marker) -> dict[str, Any]:
    facts, renderer = targets.facts(path), Renderer(targets)
    note, source = facts.note, renderer.source(path)
    line, astray = _line_of(targets, note, place)
    parts = list(parts_of(source.text))
    number = _part_number(source, parts, place, line, marker)
    start, end, as_source = parts[number - 1]
    if as_source:
        label = "Shown as written, because this part is cut from one very long block"
        root = Element("div", source_block(label, source.text[start:end], source.line_at(start)))
    else:
        root = renderer.render(path, (start, end))
    title_line = without_title(root, targets.names.title(path)) if number == 1 else None
    if number == 1:
        root.children[:0] = _unread_frontmatter(note, facts.is_template)
    if number == len(parts):
        root.children += _open_comment(source)
    return {
        "outline": _outline(targets, note, root),
        "text": marker.mark(root).json()[2:],
        "part": number,
        "parts": len(parts),
        "line": line,
        "body_line": note.body_line,
        "title_line": title_line,
        "astray": astray,
    }
