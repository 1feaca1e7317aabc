"""The reports of `graph`, for people."""

import functools
from collections.abc import Iterable, Sequence

from kg2rdf.analysis.comparison import Comparison
from kg2rdf.analysis.connections import Bidirectional, Common, Route, Step, Traversal
from kg2rdf.analysis.missing_hubs import HubDraft, MissingHubs
from kg2rdf.analysis.overview import Density, Orphans, Stats
from kg2rdf.analysis.pasting import path_argument
from kg2rdf.analysis.report import Note
from kg2rdf.analysis.scoring import Strength, Strongest
from kg2rdf.analysis.structure import Bridges, Clusters, Connectivity, Synthesis
from kg2rdf.base.grouping import grouped
from kg2rdf.base.text import count
from kg2rdf.cli.console import advise, first_few, heading, join_at_most, paint, say, shell_command, table

_ARROWS = {"out": "→", "in": "←", "both": "↔", "tag": "~", None: " "}


@functools.singledispatch
def show(report: object) -> None:
    raise TypeError(type(report))


@functools.singledispatch
def suggest(report: object, options: Sequence[str]) -> None:
    """The command to run next, if there is one. `options` choose the same vault and notes."""


def _left_out(what: str, reasons: Iterable[tuple[str, str]], remedy: str) -> None:
    if groups := grouped(reasons):
        heading(what)
        for reason, names in groups.items():
            say(f"  {reason[:1].upper()}{reason[1:]}: {join_at_most(names, 12, ', ')}")
        advise(remedy, "  ")


def _title(text: str) -> None:
    heading(text, before="")


def _titles(notes: Iterable[Note], most: int = 5) -> str:
    return join_at_most((note.title for note in notes), most)


@show.register
def _stats(found: Stats) -> None:
    _title(f"The graph on {found.date}")
    if not found.notes:
        return say("There are no notes.")
    folders = join_at_most(
        (f"{name or '(root)'} {number:,}" for name, number in found.folders.items()), 12, ", "
    )
    say(f"  Notes     {found.notes:,}: {folders}")
    if found.set_aside:
        say(f"  Left out  {found.set_aside:,} (templates and excluded files)")
    say(f"  Links     {found.links:,}, {found.mean_links:.1f} a note, in {count(found.mentions, 'mention')}")
    if found.link_fields:
        fields = (f"{name} {number:,}" for name, number in found.link_fields.items())
        say(f"  Edges     {join_at_most(fields, 30, ', ')}")
    say(f"  Orphans   {found.orphans:,} ({found.orphan_share:.1%})")
    size = f", of {found.mean_map_size:.1f} notes on average" if found.maps else ""
    say(f"  Maps      {len(found.maps):,}{size}")
    say(f"  Clusters  {len(found.clusters):,}")
    for name, note in (("Oldest", found.oldest), ("Newest", found.newest)):
        say(f"  {name}    {f'{note.date}  {note.title}' if note else 'no note has a date'}")
    for title, rows in (
        ("Most linked to", [(note.incoming, note.title) for note in found.top_hubs]),
        ("Largest maps", [(note.size, note.title) for note in found.maps[:5]]),
        ("Largest clusters", [(cluster.size, cluster.label) for cluster in found.clusters[:5]]),
    ):
        if rows:
            heading(title)
            table((), rows, "  ")
    say()
    lonely = "`kg2rdf graph orphans` lists the orphans. " if found.orphans else ""
    advise(f"{lonely}`kg2rdf graph hubs` finds topics that lack a map.")


@show.register
def _orphans(found: Orphans) -> None:
    if not found.orphans:
        return say(f"No orphans among {count(found.notes, 'note')}.")
    _title(f"{count(len(found.orphans), 'orphan')} among {count(found.notes, 'note')}")
    table(
        ("Title", "Date", "Path"), [(note.title, note.date or "", note.path) for note in found.orphans], "  "
    )
    advise("Link to each from a note or a map on its subject. `kg2rdf graph strength NOTE` suggests which.")


@show.register
def _density(found: Density) -> None:
    _title(
        f"Density {found.density:.3g}: {found.links:,} of {found.notes * (found.notes - 1):,} possible links"
    )
    rows = [
        ("Notes", f"{found.notes:,}"),
        ("Links", f"{found.links:,}"),
        ("Mean links out", f"{found.mean_out:.2f}"),
        ("Mean links in", f"{found.mean_in:.2f}"),
        ("Median links out", f"{found.median_out:g}"),
        ("Notes with none out", f"{found.zero_out:,}"),
        ("Notes with none in", f"{found.zero_in:,}"),
    ]
    table((), rows, "  ")


@show.register
def _bridges(found: Bridges) -> None:
    if not found.bridges:
        return say("No bridges: no note lies on a shortest route between two others.")
    how = f"sampled from {found.sample} of {found.notes:,} notes, seeded" if found.sampled else "exact"
    _title(f"Bridges, by their share of all shortest routes (betweenness, {how})")
    for note in found.bridges:
        say(f"  {note.betweenness:6.1%}  {note.title}")
        if note.splits:
            lost = note.cuts_off
            say(f"          Removing it cuts off {count(len(lost), 'note')}: {_titles(lost, 3)}")
    if any(note.splits for note in found.bridges):
        advise("Give what a bridge cuts off a second way in, with a link from another note.")
    else:
        say("Removing any one of these leaves the graph as connected as it is.")


@show.register
def _synthesis(found: Synthesis) -> None:
    if not found.pairs:
        say("No two unlinked notes share three significant terms of title and description.")
        if found.described * 2 < found.notes:
            advise(
                f"{found.described:,} of {count(found.notes, 'note')} have a `description`. Titles alone seldom do."
            )
    else:
        _title("Unlinked notes that share rare terms")
        for number, pair in enumerate(found.pairs, 1):
            say(f"{number:>3}. {pair.a.title}")
            say(f"     {pair.b.title}")
            say(f"     {paint('share: ' + ', '.join(pair.terms), 'dim')}")
        advise("Read each pair together. Link them, or write the note that they add up to.")
    _left_out(
        "Terms that were not counted",
        ((item.reason, item.term) for item in found.generic),
        "To count one, add it to `subjects` under [graph] in kg2rdf.toml.",
    )


@show.register
def _clusters(found: Clusters) -> None:
    if not found.clusters:
        return say("No clusters: no note links to another.")
    reading = "weakly separated" if found.modularity < 0.3 else "clearly separated"
    _title(f"{count(len(found.clusters), 'cluster')}, modularity {found.modularity:.3f} ({reading})")
    say("Beside each note is how many others of its cluster link to it.")
    for cluster in first_few(found.clusters, 30, ""):
        heading(f"{cluster.label} ({count(cluster.size, 'note')})")
        say(f"  Centre: {cluster.centre.title}")
        say(f"  Maps: {_titles(cluster.maps) or 'none'}")
        for weight, note in first_few(list(zip(cluster.weights, cluster.members, strict=True)), 12, "    "):
            say(f"    {weight:>{len(str(max(cluster.weights)))}}  {note.title}")
    if found.unclustered:
        heading(f"In no cluster: {len(found.unclustered):,}")
        say(f"  {_titles(found.unclustered)}")


def _types(step: Step) -> str:
    if step.direction == "both" and step.edges_out != step.edges_in:
        return f"→ {', '.join(step.edges_out) or 'link'}; ← {', '.join(step.edges_in) or 'link'}"
    return step.edge or ""


@show.register
def _traversal(found: Traversal) -> None:
    if not (found.nodes or found.unwritten):
        return say(f"{found.start.title} links to no note, and no note links to it.")
    reached = count(len(found.nodes) + found.omitted, "note")
    _title(f"{reached} within {count(found.hops, 'hop')} of {found.start.title}")
    groups = grouped(((step.hop, step.via.path, step.via.title), step) for step in found.nodes if step.via)
    for (hop, _, via), steps in sorted(groups.items()):
        heading(f"Hop {hop}, {'from' if hop == 1 else 'through'} {via}")
        for step in steps:
            say(f"  {_ARROWS[step.direction]} {step.title}  {paint(f'({_types(step)})', 'dim')}")
    if found.unwritten:
        heading(f"Not yet written, from {found.start.title}")
        for item in found.unwritten:
            say(f"  → {item.title}  {paint(f'({item.edge})', 'dim')}")
    if found.omitted:
        say()
        advise(f"{found.omitted:,} more left out. Raise --limit, or narrow with --folder, --tag or --type.")


@show.register
def _route(found: Route) -> None:
    if not found.path:
        say(f"No route leads from {found.a.title} to {found.b.title}.")
        return advise(
            "Try it without --directed."
            if found.directed
            else "`kg2rdf graph hubs` finds what would join them."
        )
    _title(f"{count(len(found.path) - 1, 'step')} from {found.a.title} to {found.b.title}")
    say(f"    {found.a.title}")
    for step in found.path[1:]:
        say(f"  {_ARROWS[step.direction]} {step.title}  {paint(f'({_types(step)})', 'dim')}")


@show.register
def _common(found: Common) -> None:
    _title(f"{found.a.title} and {found.b.title}")
    for title, notes in (("Both link to", found.outgoing), ("Link to both", found.incoming)):
        heading(f"{title}: {count(len(notes), 'note')}")
        for note in notes:
            say(f"  {note.title}")


@show.register
def _bidirectional(found: Bidirectional) -> None:
    _title(
        f"Pairs that link both ways{f', with {found.note.title}' if found.note else ''}: {len(found.pairs):,}"
    )
    for pair in found.pairs:
        say(f"  ↔ {pair.b.title}" if found.note else f"  {pair.a.title} ↔ {pair.b.title}")


@show.register
def _strength(found: Strength) -> None:
    _title(
        f"{found.a.title} and {found.b.title}: {found.score}/{sum(vars(found.most).values())}, {found.rating}"
    )
    seen, points, most = found.evidence, found.factors, found.most
    direct = [
        f"{a.title} mentions {b.title} {count(times, 'time')}"
        for a, b, times in ((found.a, found.b, seen.a_mentions_b), (found.b, found.a, seen.b_mentions_a))
        if times
    ]
    shared = [
        f"They link to {seen.a_links_to} and {seen.b_links_to} other notes, {len(seen.both_link_to)} in common"
    ]
    structural = [
        seen.folder and f"Both in {seen.folder}/",
        f"{count(seen.distance, 'link')} apart" if seen.distance else "No route of three links or fewer",
        seen.maps and f"Shared maps: {_titles(seen.maps)}",
    ]
    metadata = [
        seen.tags and f"Tags: {', '.join(seen.tags)}",
        seen.types and f"Type: {', '.join(seen.types)}",
    ]
    for name, got, of, lines in (
        ("Direct", points.direct, most.direct, direct or ["No link either way"]),
        ("Shared", points.shared, most.shared, [*shared, _titles(seen.both_link_to, 3)]),
        ("Structural", points.structural, most.structural, structural),
        (
            "Metadata",
            points.metadata,
            most.metadata,
            metadata if any(metadata) else ["No tag or type in common"],
        ),
    ):
        first, *rest = filter(None, lines)
        say(f"  {name:<10}  {got:>2}/{of}  {first}")
        for line in rest:
            say(f"{'':21}{line}")
    say(found.reading)


@show.register
def _strongest(found: Strongest) -> None:
    if not found.connections:
        return say(f"{found.note.title} has nothing in common with any other note.")
    _title(f"The strongest connections of {found.note.title}")
    rows = [(tie.score, tie.rating, *vars(tie.factors).values(), tie.b.title) for tie in found.connections]
    table(("Score", "Rating", "Direct", "Shared", "Structural", "Metadata", "Note"), rows, "  ")


@suggest.register
def _evidence(found: Strongest, options: Sequence[str]) -> None:
    if found.connections:
        paths = (path_argument(note.path) for note in (found.note, found.connections[0].b))
        advise(f"For the evidence: {shell_command('graph', 'strength', *paths, *options)}")


def _figures(found: Connectivity) -> dict[str, str]:
    return {
        "Nodes": f"{found.nodes:,}",
        "Edges": f"{found.edges:,}",
        "Edges across notes": f"{found.cross_note_edges:,} ({found.cross_note_share:.1%})",
        "Components": f"{len(found.components):,}",
        "Their sizes": join_at_most((f"{size:,}" for size in found.components), 6, ", ") or "none",
        "Components if tags were edges": f"{found.components_with_tags:,}",
        "Communities": f"{found.communities:,}",
    }


@show.register
def _connectivity(found: Connectivity) -> None:
    _title("Connectivity")
    table((), list(_figures(found).items()), "  ")
    if found.hubs:
        heading("Hubs, by neighbours")
        table((), [(note.degree, note.title) for note in found.hubs], "  ")
    if found.islands:
        heading("Cut off from the largest component")
        for size, note in first_few(list(zip(found.components[1:], found.islands, strict=True)), 10):
            say(f"  {note.title}" + (f" and {count(size - 1, 'other')}" if size > 1 else ""))
        advise("`kg2rdf graph hubs` finds the topics that would join them.")


@show.register
def _hubs(found: MissingHubs) -> None:
    if not found.missing:
        say(
            "No missing hubs: no tag, missing note or title phrase is scattered without a note that links it."
        )
    else:
        _title("Missing hubs, by what each would join")
    for number, hub in enumerate(found.missing, 1):
        spread = (
            count(hub.components, "component") if hub.components > 1 else f"{hub.communities} communities"
        )
        heading(f"{number}. {hub.topic} ({hub.kind}): {count(len(hub.members), 'note')} in {spread}")
        if hub.nearest:
            say(f"   No note joins more than {hub.nearest_joins} of them, as {hub.nearest.title} does.")
        for note in first_few(hub.members, 4, "     "):
            say(f"     {note.title}")
    if found.omitted:
        say()
        say(f"{count(found.omitted, 'lesser gap')} left out. Raise --limit to see them.")
    _left_out(
        "Left out, since they say a note's state or form",
        ((state.reason, state.topic) for state in found.states),
        "To list one, add it to `subjects` under [graph] in kg2rdf.toml. `state_tags` leaves out others.",
    )


@suggest.register
def _drafting(found: MissingHubs, options: Sequence[str]) -> None:
    if found.missing:
        say()
        advise(
            f"To draft the first: {shell_command('graph', 'hubs', '--write', found.missing[0].topic, *options)}"
        )


@show.register
def _draft(found: HubDraft) -> None:
    links = count(len(found.members), "link")
    if found.written:
        say(f"Wrote {found.path}, with {links}.")
        advise("Say in it what the notes add up to, and link to it from your index.")
    else:
        say(f"Would write {found.path}, with {links}:")
        for line in ("", *found.text.rstrip().split("\n")):
            say(line)


@show.register
def _comparison(found: Comparison) -> None:
    old, new = (
        _figures(side) | {"First hub": _titles(side.hubs[:1]) or "none"} for side in (found.a, found.b)
    )
    table(("", found.a.name, found.b.name), [(name, old[name], new[name]) for name in old])
    changed = False
    for word, sign, changes in (("added", "+", found.added), ("removed", "-", found.removed)):
        for what, lines in (
            ("Notes", [note.path for note in changes.notes]),
            ("Nodes", [f"{node.title} ({node.path})" if node.path else node.title for node in changes.nodes]),
            ("Edges", [f"{edge.source.title} → {edge.target.title} ({edge.edge})" for edge in changes.edges]),
        ):
            if lines:
                changed = True
                heading(f"{what} {word}: {len(lines):,}")
                for line in first_few(lines, 20):
                    say(f"  {sign} {line}")
    if not changed:
        say()
        say("No note or edge appeared or went.")
