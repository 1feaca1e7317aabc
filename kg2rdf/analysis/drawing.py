"""Draws a traversal: each note, joined to the one that it was reached through. A title stays text."""

import html
import json
import re
import subprocess
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from kg2rdf.analysis.connections import Traversal
from kg2rdf.analysis.report import Note
from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.text import count, shorten

_FILLS = ("#ffe08a", "#bfdcff", "#eef1f4")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SECONDS = 120
_CARD_WIDTH, _CARD_HEIGHT, _COLUMN, _ROW = 360, 120, 640, 170


class _Arrow(NamedTuple):
    near: int
    far: int
    direction: str
    label: str


def _notes(found: Traversal) -> list[tuple[Note, int]]:
    """Each with its hop. A missing note has no path."""
    missing = ((Note("", item.title), 1) for item in found.unwritten)
    return [(found.start, 0), *((step, step.hop) for step in found.nodes), *missing]


def _arrows(found: Traversal) -> Iterator[_Arrow]:
    """A type reads along its arrow, so a pair that links both ways with types gets an arrow each way."""
    numbers = {note.path: number for number, (note, _) in enumerate(_notes(found))}
    for step in found.nodes:
        assert step.via is not None and step.direction is not None
        if step.via.path not in numbers:  # an edit to graph/traverse.rq has left it out
            continue
        ends = numbers[step.via.path], numbers[step.path]
        if step.direction == "both" and step.edges_out != step.edges_in:
            yield _Arrow(*ends, "out", ", ".join(step.edges_out))
            yield _Arrow(*ends, "in", ", ".join(step.edges_in))
        else:
            yield _Arrow(*ends, step.direction, "" if step.edge == "link" else step.edge or "")
    for number, item in enumerate(found.unwritten, 1 + len(found.nodes)):
        yield _Arrow(0, number, "out", item.edge)


def _lines(text: str) -> list[str]:
    return textwrap.wrap(shorten(_UNPRINTABLE.sub(" ", text), 130), 46) or [" "]


def _left_out(found: Traversal) -> str:
    return f"{count(found.omitted, 'more note')} not shown"


def _mermaid(found: Traversal) -> str:
    def text(value: str) -> str:
        lines = (re.sub(r"[^\w ,.'-]", lambda m: f"#{ord(m[0])};", line) for line in _lines(value))
        return '"' + "<br>".join(lines) + '"'

    lines = [f"n{number}[{text(note.title)}]" for number, (note, _) in enumerate(_notes(found))]
    for near, far, direction, label in _arrows(found):
        a, b = (far, near) if direction == "in" else (near, far)
        line = {"both": "<-->", "tag": "-.-"}.get(direction, "-->")
        lines.append(f"n{a} {line}{f'|{text(label)}|' if label else ''} n{b}")
    if found.omitted:
        lines.append(f"more([{text(_left_out(found))}])")
    lines += (f"style n{n} stroke-dasharray:4" for n, (note, _) in enumerate(_notes(found)) if not note.path)
    lines.append(f"style n0 fill:{_FILLS[0]},color:#000")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _dot(found: Traversal) -> str:
    def text(value: str) -> str:
        escaped = (html.escape(line, quote=False).replace("\\", "\\\\") for line in _lines(value))
        return '"' + "\\n".join(line.replace('"', '\\"') for line in escaped) + '"'

    caption = f", label={text(_left_out(found))}" if found.omitted else ""
    lines = [
        f'graph [rankdir=LR, nodesep=0.12, ranksep=0.9, pad=0.2, fontname="Helvetica", fontsize=11{caption}];',
        'node [shape=box, style="rounded,filled", color="#57606a", fontname="Helvetica", fontsize=11, height=0.3];',
        'edge [color="#8a8f98", fontcolor="#57606a", fontname="Helvetica", fontsize=10, arrowsize=0.7];',
    ]
    for number, (note, hop) in enumerate(_notes(found)):
        look = f'fillcolor="{_FILLS[min(hop, 2)]}"' if note.path else 'style="rounded,dashed"'
        lines.append(f"n{number} [label={text(note.title)}, {look}];")
    styles = {"out": "dir=forward", "in": "dir=back", "both": "dir=both", "tag": "dir=none, style=dashed"}
    for near, far, direction, label in _arrows(found):
        lines.append(f"n{near} -> n{far} [{styles[direction]}{f', label={text(label)}' if label else ''}];")
    return "digraph traversal {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _svg(found: Traversal) -> str:
    try:
        done = subprocess.run(
            ["dot", "-Tsvg"], input=_dot(found).encode(), capture_output=True, timeout=_SECONDS
        )
    except OSError:
        raise Kg2rdfError(
            "SVG needs Graphviz's `dot`, which was not found. Install it with `apt install graphviz`, "
            "`brew install graphviz` or `winget install graphviz`, or use --format mermaid."
        ) from None
    except subprocess.TimeoutExpired:
        raise Kg2rdfError(f"Graphviz did not finish in {_SECONDS} seconds. Lower --limit.") from None
    if done.returncode:
        reason = shorten(done.stderr.decode(errors="replace"))
        raise Kg2rdfError(f"Graphviz failed: {reason} Lower --limit, or use --format dot.")
    return done.stdout.decode(errors="replace")


def _rows(size: int, arrows: list[_Arrow]) -> list[float]:
    """A row for each leaf, and every other note beside the middle of those reached through it."""
    children: list[list[int]] = [[] for _ in range(size)]
    for near, far in dict.fromkeys(arrow[:2] for arrow in arrows):
        children[near].append(far)
    heights, tops = [1] * size, [0] * size
    for note in reversed(range(size)):
        heights[note] = sum(heights[child] for child in children[note]) or 1
    for note in range(size):
        top = tops[note]
        for child in children[note]:
            tops[child], top = top, top + heights[child]
    return [top + (height - 1) / 2 for top, height in zip(tops, heights, strict=True)]


def _box(x: int, y: int) -> dict[str, Any]:
    return {"x": x, "y": y, "width": _CARD_WIDTH, "height": _CARD_HEIGHT}


def _content(note: Note) -> dict[str, Any]:
    if note.path:
        return {"type": "file", "file": note.path}
    return {"type": "text", "text": re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", note.title)}  # a card is Markdown


def _canvas(found: Traversal) -> str:
    notes, arrows = _notes(found), list(_arrows(found))
    rows = [round(row * _ROW) for row in _rows(len(notes), arrows)]
    cards = [
        {"id": f"n{number}"} | _content(note) | _box(hop * _COLUMN, rows[number])
        for number, (note, hop) in enumerate(notes)
    ]
    cards[0]["color"] = "3"
    if found.omitted:
        cards.append({"id": "more", "type": "text", "text": _left_out(found)} | _box(0, rows[0] + _ROW))
    edges = []
    for number, (near, far, direction, label) in enumerate(arrows):
        ends = [(f"n{near}", "right"), (f"n{far}", "left")]
        (a, a_side), (b, b_side) = ends[::-1] if direction == "in" else ends
        edges.append(
            {"id": f"e{number}", "fromNode": a, "fromSide": a_side, "toNode": b, "toSide": b_side}
            | {"both": {"fromEnd": "arrow"}, "tag": {"toEnd": "none"}}.get(direction, {})
            | ({"label": label} if label else {})
        )
    return json.dumps({"nodes": cards, "edges": edges}, indent=2, ensure_ascii=False) + "\n"


def draw(traversal: Traversal, format: str) -> str:
    """A result of `traverse` as mermaid, dot, svg (which needs Graphviz) or canvas (Obsidian's JSON Canvas)."""
    drawers = {"mermaid": _mermaid, "dot": _dot, "svg": _svg, "canvas": _canvas}
    return drawers[choose("format", format, drawers)](traversal)
