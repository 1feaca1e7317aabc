"""A paper's drawings in DOT: its structure, a heat map of its blocks, and each chapter's edges."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator

from kg2rdf.base.text import count
from kg2rdf.paper import dot
from kg2rdf.paper.dot import GREY, ORANGE, PURPLE, RED, small, wrapped
from kg2rdf.paper.draft import slug, unique
from kg2rdf.paper.heuristics import PaperQueries
from kg2rdf.paper.model import Block, Chapter, Edge, Paper

_HEAT = {
    "forward reference": "#ff9d9a",
    "edge across chapters": "#ffc680",
    "isolated": "#fff59d",
    "other": "#eef1f4",
}
_STATUS = {
    "not_started": "#e4e7eb",
    "stated": "#bfdcff",
    "has_sorry": "#ffe08a",
    "proved": "#b5ebb0",
    "mathlib_ok": "#5cc98f",
}
_LINKS = {
    "editorial": ('color="#57606a"', dot.stroke("#57606a", "needs")),
    "forward": (f'color="{RED}", penwidth=1.6', dot.stroke(RED, "needs a later block")),
    "foreshadowed": (f'color="{ORANGE}"', dot.stroke(ORANGE, "needs a later block, and foreshadows it")),
    "formal": (f'color="{PURPLE}", style=dashed', dot.stroke(PURPLE, "invokes in Lean", dashed=True)),
}
"""For each kind of arrow between blocks, its style and its cell in the legend."""
_CELLS_PER_ROW = 8


def _short(block: Block, keep: int) -> str:
    if not block.labels:
        return f"line {block.line}" if block.last_line else block.key.rpartition("/")[2]
    parts = block.key.split(".")
    while len(parts) > keep and len(".".join(parts)) > 32:
        del parts[0]
    return ".".join(parts)


def _captions(paper: Paper, keys: Collection[str]) -> dict[str, str]:
    """Lean-style labels lose their namespaces, but for one where two would then read alike."""
    uses = Counter(_short(paper.blocks[key], 1) for key in keys)
    return {key: _short(paper.blocks[key], 1 + (uses[_short(paper.blocks[key], 1)] > 1)) for key in keys}


def structure(queries: PaperQueries) -> str:
    """Chapters holding sections, with an arrow from each section to those that it needs."""
    paper = queries.paper
    names = {section.key: f"s{number}" for number, section in enumerate(paper.sections())}
    coupled = {
        frozenset(queries.sections[key].key for key in row[3:]) for row in queries.rows("coupled-sections")
    }

    def sections_of(edge: Edge) -> tuple[str, str]:
        return paper.section_of[edge.source].key, paper.section_of[edge.target].key

    weights = Counter(map(sections_of, paper.edges))
    forward = {sections_of(edge) for edge in paper.forward if paper.leaves_chapter(edge)}
    statements, groups = [], []
    for number, chapter in enumerate(paper.chapters):
        filled = [section for section in chapter.sections if section.blocks]
        groups.append([names[section.key] for section in filled] or [f"c{number}"])
        nodes = [
            f"{names[section.key]} [label=<{wrapped(section.title, 24)}<br/>"
            f"{small(count(len(section.blocks), 'block'))}>,"
            ' style="rounded,filled", fillcolor=white];'
            for section in filled
        ]
        nodes = nodes or [f"c{number} [label=<{small('no blocks')}>, shape=plaintext];"]
        statements += dot.cluster(str(number), f"<b>{wrapped(chapter.heading, 40)}</b>", nodes)
    order = {key: number for number, key in enumerate(names)}
    for (source, target), weight in weights.items():
        if source != target:
            colour = ORANGE if frozenset((source, target)) in coupled else GREY
            colour = RED if (source, target) in forward else colour
            style = f'label=" {weight} ", penwidth={1 + math.log2(weight) * 0.7:.1f}, '
            style += f'color="{colour}", fontcolor="{colour}"'
            statements.append(_arrow(names[source], names[target], order[target] < order[source], style))
    pairs = [(names[one], names[other]) for one, other in weights]
    statements += dot.stacked(groups, pairs)
    legend = [
        dot.stroke(RED, "needs a later chapter"),
        dot.stroke(ORANGE, "high coupling"),
        dot.stroke(GREY, "needs; the number counts edges"),
    ]
    return dot.drawing(paper.title, [legend], "rankdir=TB, nodesep=0.3, ranksep=0.25", statements)


def _arrow(source: str, target: str, backward: bool, style: str) -> str:
    """It points at what is needed, but is laid out from the earlier end, so that the page reads in order."""
    return f"{target} -> {source} [dir=back, {style}];" if backward else f"{source} -> {target} [{style}];"


def heat_map(queries: PaperQueries) -> str:
    """Every block in reading order, a row for each section."""
    paper = queries.paper
    heat = {row[0]: "isolated" for row in queries.rows("isolated-blocks")}
    crossing = (e for e in paper.edges if paper.chapter_of[e.source] is not paper.chapter_of[e.target])
    heat |= {edge.source: "edge across chapters" for edge in crossing}
    heat |= {row[0]: "forward reference" for row in queries.rows("forward-references")}
    captions = _captions(paper, paper.blocks)
    columns = min(_CELLS_PER_ROW, max((len(section.blocks) for section in paper.sections()), default=1))
    rows = []
    for chapter in paper.chapters:
        rows.append(
            f'<td colspan="{columns + 1}" align="left" height="30" valign="bottom">'
            f"<b>{dot.escaped(chapter.heading)} </b></td>"
        )
        for section in chapter.sections:
            for start in range(0, len(section.blocks), columns):
                title = small(wrapped(section.title if start == 0 else "", 26), 10, dot.INK)
                cells = [
                    f'<td bgcolor="{_HEAT[heat.get(key, "other")]}" width="104" height="28">'
                    f"{small(wrapped(captions[key], 20), 9, dot.INK)}</td>"
                    for key in section.blocks[start : start + columns]
                ]
                rows.append(f'<td align="right" balign="right">{title}</td>{"".join(cells)}')
    table = "".join(f"\n    <tr>{row}</tr>" for row in rows or ["<td>No chapters</td>"])
    node = f'blocks [shape=plain, label=<<table border="0" cellspacing="3" cellpadding="2">{table}</table>>];'
    legend = [dot.swatch(colour, meaning) for meaning, colour in _HEAT.items()]
    return dot.drawing(paper.title, [legend], "rankdir=TB", [node])


def _node(paper: Paper, key: str, caption: str, width: int, stub: bool = False) -> str:
    block = paper.blocks[key]
    above = wrapped(f"in {paper.chapter_of[key].heading}", width + 4, 2) if stub else block.kind
    fill = "white" if stub else _STATUS.get(block.status or "", "white")
    style = "dashed" if stub else "filled" if block.kind == "definition" else "rounded,filled"
    return (
        f"b{paper.position[key]} [label=<{small(above)}<br/>{wrapped(caption, width, 4)}>, "
        f'tooltip="{dot.escaped(key)}", style="{style}", fillcolor="{fill}", margin="0.08,0.04"];'
    )


Links = list[tuple[str, str, str]]


def chapter_diagram(paper: Paper, chapter: Chapter, links: Links, portrait: bool) -> str:
    width, statements = 18 if portrait else 24, []
    stubs = {key for link in links for key in link[:2] if paper.chapter_of[key] is not chapter}
    shown = sorted({*stubs, *chapter.blocks}, key=paper.position.__getitem__)
    captions, names = _captions(paper, shown), {key: f"b{paper.position[key]}" for key in shown}
    for number, section in enumerate(chapter.sections):
        if section.blocks:
            nodes = [_node(paper, key, captions[key], width) for key in section.blocks]
            statements += dot.cluster(str(number), f"<b>{wrapped(section.title, 36)}</b>", nodes)
    statements += [_node(paper, key, captions[key], width, stub=True) for key in shown if key in stubs]
    for source, target, kind in links:
        backward = paper.position[target] < paper.position[source]
        statements.append(_arrow(names[source], names[target], backward, _LINKS[kind][0]))
    kinds, statuses = {link[2] for link in links}, {paper.blocks[key].status for key in chapter.blocks}
    legend = [
        [cell for kind, (_, cell) in _LINKS.items() if kind in kinds],
        [dot.swatch(colour, name.replace("_", " ")) for name, colour in _STATUS.items() if name in statuses],
    ]
    pairs = [(names[source], names[target]) for source, target, _ in links]
    if portrait:
        runs = itertools.groupby(names, lambda key: paper.section_of[key].key if key not in stubs else "")
        statements += dot.stacked([[names[key] for key in run] for _, run in runs], pairs)
    # A shallow graph laid out from left to right would come out tall.
    across = not portrait and dot.is_deep(list(names.values()), pairs)
    settings = f"rankdir={'LR' if across else 'TB'}, nodesep=0.16, ranksep=0.4"
    return dot.drawing(chapter.heading, legend, settings, statements)


def diagrams(queries: PaperQueries) -> Iterator[tuple[str, str]]:
    """Each drawing's file name, less its extension, and its DOT."""
    paper = queries.paper
    yield "structure", structure(queries)
    yield "heatmap", heat_map(queries)
    links: dict[str, Links] = {chapter.key: [] for chapter in paper.chapters}
    for edge in paper.edges:
        ahead = "foreshadowed" if edge.foreshadowed else "forward"
        kind = ahead if paper.looks_ahead(edge) else "editorial"
        links[paper.chapter_of[edge.source].key].append((edge.source, edge.target, kind))
    for source, target in paper.formal:
        links[paper.chapter_of[source].key].append((source, target, "formal"))
    names: set[str] = set()
    for chapter in paper.chapters:
        if chapter.blocks:
            names.add(name := unique(slug(chapter.key) or "untitled", names))
            for page in ("portrait", "landscape"):
                diagram = chapter_diagram(paper, chapter, links[chapter.key], page == "portrait")
                yield f"chapter-{name}-{page}", diagram
