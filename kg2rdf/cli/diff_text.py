"""The report of `diff`, for a terminal and as Markdown for a pull request."""

import re
from collections.abc import Iterable

from kg2rdf.base.text import count
from kg2rdf.changes import Change, Diff, NoteDiff
from kg2rdf.cli import console

_SIGNS = {"added": "+", "removed": "-", "now_inferred": "~", "now_written": "~"}
_STYLES = {"+": "green", "-": "red", "~": "yellow"}
_TURNS = {"now_inferred": "  (was written, now inferred)", "now_written": "  (was inferred, now written)"}
MOST_BYTES = 60_000  # GitHub takes a comment of 65,536 characters
_MOST_LINES, _MOST_NOTICES, _LONGEST = 30, 10, 300


def _one_line(text: str, width: int | None = None) -> str:
    """No name or value can start a line of its own, or turn the rest of its line round."""
    text = console.safe(text)
    return text if width is None or len(text) <= width else text[:width] + "…"


def _line(change: Change, width: int | None = None) -> str:
    mark = _TURNS.get(change.kind) or "  (inferred)" * change.inferred
    return f"{_SIGNS[change.kind]} {_one_line(change.text, width)}{mark}"


def _status(note: NoteDiff, moved_from: str) -> str:
    if note.path is None:
        return "" if note.name.startswith("[[") else " (not a note)"
    return {"added": " (new)", "removed": " (deleted)", "moved": f" (moved from {moved_from})"}.get(
        note.status, ""
    )


def _summary(result: Diff) -> str:
    counts = {kind.replace("_", " "): number for kind, number in result.counts.items() if number}
    parts = [f"{number:,} {kind}" for kind, number in counts.items()]
    said = f"{count(sum(counts.values()), 'statement')} changed" + f": {', '.join(parts)}" * bool(parts)
    moves = sum(note.status == "moved" for note in result.notes)
    said = said if parts else "No statement changed"
    return f"{said}." + f" {count(moves, 'note')} moved." * bool(moves)


def show_diff(result: Diff) -> None:
    for note in result.notes:
        name = console.paint(_one_line(note.name), "bold")
        console.say(name + _status(note, _one_line(note.moved_from or "")))
        for line in map(_line, note.changes):
            console.say("  " + console.paint(line, _STYLES[line[0]]))
    console.say("\n" * bool(result) + _summary(result))


def _ticks(text: str, least: int) -> str:
    """More backticks than the text has in a row, so that nothing in it can end the code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    ticks, text = _ticks(text, 1), _one_line(text, _LONGEST)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _block(language: str, lines: Iterable[str]) -> str:
    fence = _ticks(text := "\n".join(lines), 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _section(note: NoteDiff) -> str:
    parts = [f"#### {_span(note.name)}{_status(note, _span(note.moved_from or ''))}"]
    if note.changes:
        parts.append(_block("diff", (_line(change, _LONGEST) for change in note.changes[:_MOST_LINES])))
    if (more := len(note.changes) - _MOST_LINES) > 0:
        parts.append(f"Left out here: {count(more, 'more statement')}.")
    return "\n\n".join(parts)


def as_markdown(result: Diff) -> str:
    """Users' text is only ever inside code, where Markdown, HTML and @-mentions mean nothing."""
    after = _span(result.after) if result.after else "the working tree"
    parts = [f"### Changes to the graph, from {_span(result.before)} to {after}", _summary(result)]
    if notices := result.notices:
        parts.append(
            _block("text", (f"! {_one_line(notice, 2 * _LONGEST)}" for notice in notices[:_MOST_NOTICES]))
        )
        parts += [f"Left out here: {count(len(notices) - _MOST_NOTICES, 'more notice')}."] * bool(
            notices[_MOST_NOTICES:]
        )
    # Where not all fit, the notes that someone edited go before those that only inference reached.
    notes, sections = result.notes, {}
    room = MOST_BYTES - 500 - sum(len(part.encode()) + 2 for part in parts)
    for place in sorted(range(len(notes)), key=lambda n: all(change.inferred for change in notes[n].changes)):
        if (room := room - len((section := _section(notes[place])).encode()) - 2) < 0:
            break
        sections[place] = section
    parts += [sections[place] for place in sorted(sections)]
    if rest := [note for place, note in enumerate(notes) if place not in sections]:
        statements = count(sum(len(note.changes) for note in rest), "statement")
        parts.append(
            f"Left out for length: {count(len(rest), 'more note')}, with {statements}. `kg2rdf diff` lists all."
        )
    return "\n\n".join(parts) + "\n"
