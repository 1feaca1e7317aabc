"""The report of `analyze`, for people."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from kg2rdf.analysis import conflicts as kinds
from kg2rdf.analysis.summary import Analysis
from kg2rdf.base.text import count, shorten
from kg2rdf.cli.console import paint, say, table
from kg2rdf.cli.findings_text import summary
from kg2rdf.cli.graph_lists import advise, command, first, heading, some

_MOST = 10
_MOST_CONFLICTS = 50
_SECTIONS = {
    "opposing_polarity": (
        "Mechanisms that say opposite things",
        "Deprecate the wrong one, or join the two with different_from or contradicts, as in:",
    ),
    "unresolved_contradicts": (
        "Contradictions between live notes",
        "Decide between the two and deprecate the one that loses, as in:",
    ),
    "supersession_cycles": (
        "Loops of deprecated_by",
        "Choose the note that stands, and take deprecated_by and the deprecated status off it.",
    ),
    "supersession_chains": (
        "Successors that are themselves deprecated",
        "`kg2rdf fix --collapse-chains` points each note at the end of its chain.",
    ),
    "unadjudicated_disputed": (
        "Disputed edges with no evidence",
        "Add evidence to the edge, or change its status.",
    ),
    "edge_cycles": ("Cycles in edges that allow none", "Remove or reverse the edge that is wrong."),
    "opposed_edges": ("Opposed edges on one pair", "Remove the wrong edge, or give it `status: deprecated`."),
    "rests_on_deprecated": (
        "Live notes that rest on a deprecated one",
        "Check that the note still holds. Then point the edge at the successor, or give it `status: deprecated`.",
    ),
}


def _counted(counts: Mapping[str, int], most: int = 12) -> str:
    return some((f"{name} {number:,}" for name, number in counts.items()), most, ", ")


def _claim(item: kinds.Conflict) -> Iterator[str]:
    """What is in conflict, and then the lines that show it."""
    names = [paint(note.title, "bold") for note in item.notes]
    if isinstance(item, kinds.OpposingPolarity):
        yield f"{names[0]} and {names[1]}"
        sides = (
            (item.left_cause, item.left_polarity, item.left_effect),
            (item.right_cause, item.right_polarity, item.right_effect),
        )
        for note, (cause, polarity, effect) in zip(item.notes, sides, strict=True):
            yield f'{note.path}: "{shorten(cause, 80)}" {paint(polarity, "yellow")} "{shorten(effect, 80)}"'
        yield f"The causes are {item.cause_similarity:.0%} alike, and the effects {item.effect_similarity:.0%}."
    elif isinstance(item, kinds.SupersessionCycle | kinds.SupersessionChain):
        ring = item.notes[:1] if isinstance(item, kinds.SupersessionCycle) else ()
        yield " → ".join(names + names[: len(ring)])
        yield from (f"{old.path}: deprecated_by {new.id}" for old, new in pairwise(item.notes + ring))
    elif isinstance(item, kinds.EdgeCycle):
        yield f" {item.edge} ".join([*names, names[0]])
    elif isinstance(item, kinds.OpposedEdges):
        yield f"{names[0]} both {item.edges[0]} and {item.edges[1]} {names[1]}"
    elif isinstance(item, kinds.Contradiction | kinds.EdgeConflict):
        yield f"{names[0]} {item.edge} {names[1]}"
    for edge in item.evidence:
        yield f"{edge.path}{f':{edge.line}' if edge.line else ''}: {edge.source} {edge.edge} {edge.target}"


def _example(item: kinds.Conflict) -> str | None:
    a, b = item.notes[0].path or "", item.notes[-1].path or ""
    if isinstance(item, kinds.OpposingPolarity):
        return command("link", a, "different_from", b)
    return command("deprecate", b, "--by", a) if isinstance(item, kinds.Contradiction) else None


def _section(key: str, items: Sequence[kinds.Conflict]) -> None:
    title, remedy = _SECTIONS[key]
    heading(f"{title} ({key}): {len(items):,}")
    for item in first(items, _MOST_CONFLICTS):
        claim, *grounds = _claim(item)
        say(f"  {claim}")
        for line in grounds:
            say(f"      {line}")
    advise(remedy, "  ")
    if example := _example(items[0]):
        advise(example, "    ")


def _drift(found: Analysis) -> None:
    drift = found.drift
    heading("Ontology drift")
    for what, unknown, unused in (
        ("Edge", drift.unknown_edge_types, drift.unused_edge_types),
        ("Node", drift.unknown_node_types, drift.unused_node_types),
    ):
        say(f"  {what} types in use that the ontology lacks: {_counted(unknown, 30) or 'none'}")
        say(f"  {what} types that no note uses: {some(unused, 6, ', ') or 'none'}")
    if drift.unknown_edge_types or drift.unknown_node_types:
        advise("Add each unknown type to the ontology, or change the notes to one that it has.", "  ")


def _typed_graph(found: Analysis) -> None:
    say(f"Edge types: {_counted(found.edge_types) or 'none'}")
    say(f"Node types: {_counted(found.node_types) or 'none'}")
    for title, ranking in (
        ("Most typed edges", found.top_degree),
        ("Most outgoing", found.top_outgoing),
        ("Most incoming", found.top_incoming),
    ):
        if ranking:
            heading(title)
            table((), [(number, found.titles[note]) for note, number in ranking[:5]], "  ")
    if found.orphan_nodes:
        heading(f"Graph notes with no typed edge: {len(found.orphan_nodes):,}")
        for note in first(found.orphan_nodes, _MOST):
            say(f"  {found.titles[note]}")
        advise("`kg2rdf link NOTE EDGE NOTE` adds one.", "  ")
    for title, rows, remedy in (
        ("Edges to no note", found.unresolved_targets, "Write the note, or correct the link."),
        ("Edges in legacy shorthand", found.legacy_edges, "`kg2rdf fix --migrate` rewrites them."),
    ):
        if rows:
            heading(f"{title}: {len(rows):,}")
            for row in first(rows, _MOST):
                say(f"  {row['source_path']}: {row['edge_type']} [[{row['target']}]]")
            advise(remedy, "  ")
    _drift(found)


def show_analysis(found: Analysis) -> None:
    edges = count(found.edge_count, "typed edge")
    say(paint(f"{count(found.notes, 'note')}, {count(found.graph_notes, 'graph note')}, {edges}", "bold"))
    if found.graph_notes or found.edge_count:
        _typed_graph(found)
    elif found.notes:
        advise("No note has `kg` or a typed edge. `kg2rdf graph` analyses plain links.")
    if found.scan_findings:
        heading("Findings")
        say(f"  {summary(found.scan_findings)} `kg2rdf validate` shows them.")
    for key in _SECTIONS:
        if items := getattr(found.conflicts, key):
            _section(key, items)
    heading(f"{count(len(found.conflicts), 'conflict')} to settle." if found.conflicts else "No conflicts.")
