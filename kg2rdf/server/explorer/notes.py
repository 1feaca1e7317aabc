"""A note's page: its fields, text, edges and links."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.grouping import grouped
from kg2rdf.base.paths import on_disk
from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.facts import FIELD, NoteFacts
from kg2rdf.core.mapping.facts import Edge as WrittenEdge
from kg2rdf.core.mapping.references import target_of
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer import pictures
from kg2rdf.server.explorer.lookup import Edge, Json, cards, edges_from, edges_to, is_aside
from kg2rdf.server.explorer.rendering.elements import Element
from kg2rdf.server.explorer.rendering.marking import Marker
from kg2rdf.server.explorer.rendering.targets import Targets
from kg2rdf.server.explorer.rendering.text import Opening, note_text
from kg2rdf.server.explorer.rendering.values import Values
from kg2rdf.server.explorer.routing import json_route, on_snapshot, texts, whole_number
from kg2rdf.session.snapshot import Snapshot

_MOST_ROWS = 500
_Entry = tuple[str, int, Element]


def _listed(rows: Iterable[Json]) -> Json:
    ordered = sorted(
        rows, key=lambda row: (row["edge"], fold(row["note"]["title"]), row["note"]["path"] or "")
    )
    return {"rows": ordered[:_MOST_ROWS], "count": len(ordered)}


def _fields(facts: NoteFacts, values: Values, as_edges: set[Node | None]) -> Iterator[_Entry]:
    """All that the frontmatter says and the rest of the page does not. `as_edges` are the targets shown as edges."""
    note = facts.note
    for key, node in note.frontmatter.items():
        if key == "kg" and note.kg:
            for name, inner in note.kg.items():
                shown = values.note_with_id if name == "deprecated_by" else values.value
                if inner.value and (name != "type" or facts.is_inert):
                    yield f"kg.{name}" if name in note.frontmatter else name, inner.line, shown(inner)
        elif key == "relationships":
            if others := [item for item in node.items() if as_edges.isdisjoint(item.scalars())]:
                yield key, node.line, values.value(Node(others, node.line))
        elif node.value and not node.is_blank and (key != "title" or not note.written_title()):
            yield key, node.line, values.field(key, node)


def _details(values: Values, edges: Sequence[WrittenEdge]) -> Iterator[_Entry]:
    for edge in edges:
        for key, node in edge.entry.items():
            if key not in ("type", "target") and node.value:
                yield key, node.line, values.value(node)


def note_page(snapshot: Snapshot, name: str, place: Opening = Opening()) -> Json:  # noqa: B008
    path, targets, marker = snapshot.names.find(name), Targets(snapshot), Marker(place.words)
    facts, iri = targets.facts(path), snapshot.iris.of(path)
    values = Values(targets, facts)
    outgoing, incoming = edges_from(snapshot, [iri]), edges_to(snapshot, [iri])
    outgoing = {edge for edge in outgoing if not (edge.inferred and is_aside(snapshot, edge.target))}
    known = cards(snapshot, {iri, *(edge.target for edge in outgoing), *(edge.source for edge in incoming)})
    written = grouped(
        (
            (
                edge.type,
                target_of(snapshot.names, path, edge, None) or snapshot.iris.missing(edge.target.text),
            ),
            edge,
        )
        for edge in facts.edges
        if edge.form != FIELD and not edge.withdrawn
    )

    def row(edge: Edge, other: str) -> Json:
        return {"edge": edge.type, "note": known[other], "iri": other}

    asserted, as_edges = (
        _listed(row(e, e.target) for e in outgoing if e.type and not e.inferred),
        set[Node | None](),
    )
    for shown in asserted["rows"]:
        if own := written.get((shown["edge"], shown["note"]["path"] or shown["iri"])):
            shown["lines"] = [edge.line for edge in own]
            shown["details"] = marker.mark(values.mapping(_details(values, own))).json()
            as_edges.update(edge.node for edge in own)
    fields = marker.mark(values.mapping(_fields(facts, values, as_edges)))
    in_heading = (
        facts.note.written_title(),
        *(kind.name for kind in facts.types[:1] if "type" in facts.note.kg),
    )
    return {
        **known[iri],
        **note_text(targets, path, place, marker),
        "heading": marker.mark(Element("h1", known[iri]["title"], dir="auto")).json(),
        "heading_lines": [1, *(fact.line for fact in in_heading if fact)],
        "unmarked": [] if marker.marked else marker.words,
        "template": snapshot.settings.obsidian.is_template(path),
        "excluded": snapshot.settings.obsidian.is_excluded(path),
        "obsidian": "obsidian://open?path=" + quote(on_disk(snapshot.settings.root, path), safe=""),
        "fields": fields.json() if fields.children else None,
        "asserted": asserted,
        "inferred": _listed(row(e, e.target) for e in outgoing if e.type and e.inferred),
        "incoming": _listed(row(e, e.source) for e in incoming if e.type and not e.inferred),
        "links": _listed(row(e, e.target) for e in outgoing if not e.type),
        "backlinks": _listed(row(e, e.source) for e in incoming if not e.type),
    }


def routes(backend: Backend) -> list[Route]:
    async def page(request: Request) -> Any:
        name, anchor = texts(request, "name", "anchor")
        words = tuple(request.query_params.getlist("mark"))
        line, part = (
            whole_number(request, key, 1) if key in request.query_params else 0 for key in ("line", "part")
        )
        return await backend.page(request, on_snapshot, note_page, name, Opening(anchor, line, words, part))

    return [json_route("/note", page), *pictures.routes(backend)]
