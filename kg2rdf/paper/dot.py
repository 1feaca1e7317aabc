"""The pieces of Graphviz's language that the drawings share. An author's text stays text in all of them."""

import html
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

Pairs = Sequence[tuple[str, str]]

MARK = "// Drawn by kg2rdf paper draw. Do not edit."
RED, ORANGE, GREY, PURPLE, INK = "#d62728", "#f08c00", "#8a8f98", "#8e44ad", "#24292f"
FONT = "Helvetica"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile(r"(?<=[ _.:/-])|(?<=[a-z])(?=[A-Z])")


def escaped(text: str) -> str:
    """For an HTML-like label, in which Graphviz also expands a backslash."""
    return html.escape(_UNPRINTABLE.sub(" ", text[:400])).replace("\\", "\\\\")


def wrapped(text: str, width: int, most: int = 3) -> str:
    """Escaped, and broken into at most `most` lines. What is too long loses its middle."""
    lines = [""]
    for piece in _BREAKS.split(text[:400]):
        for start in range(0, len(piece), width):
            part = piece[start : start + width]
            if lines[-1] and len((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    if len(lines) > most:
        lines[most - 1 :] = ["…" + lines[-1]]
    return "<br/>".join(escaped(line.strip()) for line in lines) or " "


def small(markup: str, size: int = 9, colour: str = "#57606a") -> str:
    return f'<font point-size="{size}" color="{colour}">{markup}</font>'


def swatch(colour: str, meaning: str) -> str:
    return f'<td bgcolor="{colour}" border="1" color="{GREY}">{small(meaning, 10, INK)}</td>'


def stroke(colour: str, meaning: str, dashed: bool = False) -> str:
    return f"<td>{small('<b>- - -</b>' if dashed else '<b>——</b>', 10, colour)}</td><td>{small(meaning, 10, INK)}</td>"


def drawing(title: str, legend: Iterable[Iterable[str]], settings: str, statements: Iterable[str]) -> str:
    """A whole file, with its title and the rows of its legend on top."""
    rows = "".join(
        f'<tr><td><table border="0" cellspacing="4" cellpadding="3"><tr>{cells}</tr></table></td></tr>'
        for row in legend
        if (cells := "".join(row))
    )
    heading = f"<tr><td>{small(f'<b>{wrapped(title, 60)}</b>', 16, INK)}</td></tr>"
    lines = [
        f'graph [fontname="{FONT}", fontcolor="{INK}", bgcolor="white", pad=0.25, labelloc=t, {settings}];',
        f'label=<<table border="0" cellspacing="0" cellpadding="1">{heading}{rows}'
        '<tr><td height="8"></td></tr></table>>;',
        f'node [fontname="{FONT}", fontcolor="{INK}", fontsize=11, shape=box, color="#57606a", height=0.3];',
        f'edge [fontname="{FONT}", fontsize=10, color="{GREY}", arrowsize=0.7];',
        *statements,
    ]
    return f"{MARK}\ndigraph paper {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def cluster(name: str, label: str, statements: Iterable[str]) -> list[str]:
    style = f'label=<{label}>; fontsize=12; labeljust=l; style="rounded,filled"; fillcolor="#f6f8fa"; color="#c4cad1";'
    return [f"subgraph cluster_{name} {{", *(f"  {line}" for line in (style, *statements)), "}"]


def _rows(groups: Sequence[Sequence[str]], pairs: Pairs, per_row: int) -> list[list[str]]:
    """Each group starts a new row, and a node stands below every earlier one that it is linked to."""
    linked = defaultdict(list)
    for one, other in pairs:
        linked[one].append(other)
        linked[other].append(one)
    rows: list[list[str]] = []
    row_of: dict[str, int] = {}
    for group in groups:
        top = len(rows)
        for node in group:
            row = max([top, *(row_of[other] + 1 for other in linked[node] if other in row_of)])
            while row < len(rows) and len(rows[row]) >= per_row:
                row += 1
            if row == len(rows):
                rows.append([])
            rows[row].append(node)
            row_of[node] = row
    return rows


def stacked(groups: Sequence[Sequence[str]], pairs: Pairs) -> Iterator[str]:
    """Invisible edges that hold the groups one below another, so that Graphviz keeps to reading order."""
    for upper, lower in itertools.pairwise(_rows(groups, pairs, per_row=4)):
        for one, other in itertools.zip_longest(upper, lower):
            yield f"{one or upper[-1]} -> {other or lower[-1]} [style=invis];"


def is_deep(nodes: Sequence[str], pairs: Pairs) -> bool:
    """Whether its rows, turned into columns, are wider than tall. A node is about three times as wide as tall."""
    rows = _rows([nodes], pairs, len(nodes))
    return 3 * len(rows) >= 1.5 * max(map(len, rows), default=0)
