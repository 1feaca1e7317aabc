"""The report of `analyze`, for people."""

from collections.abc import Mapping, Sequence

from kg2rdf.analysis.checks import Check
from kg2rdf.analysis.conflicts import Conflict, TextSpan
from kg2rdf.analysis.own_checks import OwnCheck
from kg2rdf.analysis.steps import Option
from kg2rdf.analysis.summary import Analysis
from kg2rdf.base.text import count, shorten
from kg2rdf.cli.console import advise, first_few, heading, join_at_most, paint, say, table
from kg2rdf.cli.findings_text import summary

_MOST = 10
_MOST_CONFLICTS = 50


def _counted(counts: Mapping[str, int], most: int = 12) -> str:
    return join_at_most((f"{name} {number:,}" for name, number in counts.items()), most, ", ")


def _shown(word: TextSpan) -> str:
    if word.kind == "quote":
        return f'"{shorten(word.text, 80)}"'
    style = {"note": "bold", "polarity": "yellow"}.get(word.kind)
    return paint(word.text, style) if style else word.text


def _option(option: Option) -> None:
    say(f"      {option.when}:")
    for step in first_few(option.steps, _MOST_CONFLICTS, " " * 8):
        place = f"{step.path}:{step.line}" if step.line else step.path
        advise(step.command or f"In {place}, {step.edit}.", " " * 8)


def _section(check: Check, items: Sequence[Conflict]) -> None:
    heading(f"{check.title} ({check.key}): {len(items):,}")
    for item in first_few(items, _MOST_CONFLICTS):
        for number, line in enumerate(item.wording.lines):
            say(("      " if number else "  ") + " ".join(map(_shown, line)))
        paths = [note.path for note in item.notes if note.path]
        if paths and isinstance(check, OwnCheck) and not (item.evidence or item.wording.lines[1:]):
            say(f"      {join_at_most(paths, _MOST, ', ')}")
        for edge in item.evidence:
            say(
                f"      {edge.path}{f':{edge.line}' if edge.line else ''}: {edge.source} {edge.edge} {edge.target}"
            )
        for option in item.wording.advice:
            _option(option)
    advise(check.remedy, "  ")


def _drift(found: Analysis) -> None:
    drift = found.drift
    # Where nobody has chosen the ontology or written `kg`, its unused types are no news.
    in_force = found.has_schema or found.uses_kg
    if not (in_force or drift.unknown_edge_types):
        return
    heading("Ontology drift")
    for what, unknown, unused in (
        ("Edge", drift.unknown_edge_types, drift.unused_edge_types),
        ("Node", drift.unknown_node_types, drift.unused_node_types),
    ):
        say(f"  {what} types in use that the ontology lacks: {_counted(unknown, 30) or 'none'}")
        if in_force:
            say(f"  {what} types that no note uses: {join_at_most(unused, 6, ', ') or 'none'}")
    if drift.unknown_edge_types or drift.unknown_node_types:
        advise("Add each unknown type to the ontology, or change the notes to one that it has.", "  ")


def _typed_graph(found: Analysis) -> None:
    most = 40 if found.has_schema else 12
    say(f"Edge types: {_counted(found.edge_types, most) or 'none'}")
    say(f"Node types: {_counted(found.node_types, most) or 'none'}")
    for title, ranking in (
        ("Most typed edges", found.top_degree),
        ("Most outgoing", found.top_outgoing),
        ("Most incoming", found.top_incoming),
    ):
        if ranking:
            heading(title)
            table((), [(number, found.titles[note]) for note, number in ranking[:5]], "  ")
    if found.orphan_nodes and found.uses_kg:
        heading(f"Graph notes with no typed edge: {len(found.orphan_nodes):,}")
        for note in first_few(found.orphan_nodes, _MOST):
            say(f"  {found.titles[note]}")
        advise("`kg2rdf link NOTE EDGE NOTE` adds one.", "  ")
    for title, rows, remedy in (
        ("Edges to no note", found.unresolved_targets, "Write the note, or correct the link."),
        ("Edges in legacy shorthand", found.legacy_edges, "`kg2rdf fix` rewrites them."),
    ):
        if rows:
            heading(f"{title}: {len(rows):,}")
            for row in first_few(rows, _MOST):
                say(f"  {row['source_path']}: {row['edge_type']} [[{row['target']}]]")
            advise(remedy, "  ")
    _drift(found)


def show_analysis(found: Analysis) -> None:
    edges = count(found.edge_count, "typed edge")
    kind = (
        f"{found.typed_notes:,} with a type" if found.has_schema else count(found.graph_notes, "graph note")
    )
    say(paint(f"{count(found.notes, 'note')}, {kind}, {edges}", "bold"))
    if found.set_aside:
        say(f"Templates and excluded files left out: {found.set_aside:,}")
    if (found.graph_notes and found.uses_kg) or found.edge_count or found.has_schema:
        _typed_graph(found)
    elif found.notes:
        advise("No note has `kg` or a typed edge. `kg2rdf graph` analyses plain links.")
    if found.notes and not (found.has_schema or found.uses_kg):
        advise("`kg2rdf ontology learn` drafts types and edges from the notes' folders, tags and properties.")
    if found.scan_findings:
        heading("Findings")
        say(f"  {summary(found.scan_findings)} `kg2rdf validate` shows them.")
    for check, items in found.conflicts.by_check():
        if items:
            _section(check, items)
    heading(f"{count(len(found.conflicts), 'conflict')} to settle." if found.conflicts else "No conflicts.")
