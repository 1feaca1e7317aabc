"""A note's page: its fields, text, edges and links."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import on_disk, real_path_inside
from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.references import target_of
from kg2rdf.core.notes.links import INLINE, REFERENCE, Link
from kg2rdf.core.notes.note import GRAPH_KEYS, Note
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.locating import locate
from kg2rdf.server.explorer.lookup import Edge, Json, cards, edges_from, edges_to
from kg2rdf.server.explorer.routing import (
    json_route,
    reading,
)
from kg2rdf.session.snapshot import Snapshot

_MOST_CHARACTERS = 200_000
_MOST_ROWS = 500
_DETAILS = ("confidence", "status", "start", "end", "evidence", "note")


def _plain(node: Node) -> str:
    values = (item.data() for item in node.items())
    return ", ".join(v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values)[:2000]


def _label(written: str, link: Link) -> str:
    """A definition and an address in HTML are shown as they are written."""
    if link.wiki:
        return written[2:-2].rpartition("|")[2]
    if link.form == REFERENCE:
        return written[1:].rpartition("][")[0] or written[1:-1]
    return written[1:].rpartition("](")[0] if link.form == INLINE else written


def _pieces(snapshot: Snapshot, note: Note, body: str) -> Iterator[str | Json]:
    """The text, cut at each link to a note."""
    done = 0
    for link in note.body.links:
        target = snapshot.names.resolve(link.name, note.path)
        if done <= link.start and link.end <= len(body) and not target.attachment:
            yield body[done : link.start]
            yield {"title": _label(body[link.start : link.end], link) or link.name, "path": target.path}
            done = link.end
    yield body[done:]


def _listed(rows: Iterable[Json]) -> Json:
    ordered = sorted(
        rows, key=lambda row: (row["edge"], fold(row["note"]["title"]), row["note"]["path"] or "")
    )
    return {"rows": ordered[:_MOST_ROWS], "count": len(ordered)}


def note_page(snapshot: Snapshot, name: str) -> Json:
    path, root = locate(snapshot, name), snapshot.settings.root
    if not real_path_inside(root, path):  # it became a symlink since the last scan
        raise Kg2rdfError("This leads out of the vault, so it is not served.", path)
    iri = snapshot.iris.of(path)
    facts = snapshot.facts(path)
    note, body = facts.note, facts.note.body_text
    outgoing, incoming = edges_from(snapshot, [iri]), edges_to(snapshot, [iri])
    known = cards(snapshot, {iri, *(edge.target for edge in outgoing), *(edge.source for edge in incoming)})
    written = {
        (
            edge.type,
            target_of(snapshot.names, path, edge, None) or snapshot.iris.missing(edge.target.text),
        ): edge
        for edge in reversed(facts.edges)
    }

    def row(edge: Edge, other: str) -> Json:
        shown: dict[str, Any] = {"edge": edge.type, "note": known[other], "iri": other}
        if edge.source == iri and (own := written.get((edge.type, known[other]["path"] or other))):
            shown["details"] = {key: _plain(own.entry[key]) for key in _DETAILS if key in own.entry}
        return shown

    fields = {key: node for key, node in note.frontmatter.items() if key not in GRAPH_KEYS} | {
        key: node for key, node in note.kg.items() if key != "type"
    }
    text = list(_pieces(snapshot, note, body[:_MOST_CHARACTERS]))
    if facts.is_template and note.identity().unreadable:  # placeholders such as {{date}} are seldom YAML
        text.insert(0, note.yaml_text[:_MOST_CHARACTERS] + "\n")
    return {
        **known[iri],
        "template": snapshot.settings.obsidian.is_template(path),
        "excluded": snapshot.settings.obsidian.is_excluded(path),
        "obsidian": "obsidian://open?path=" + quote(on_disk(root, path), safe=""),
        "fields": [[key, value] for key, node in fields.items() if (value := _plain(node))],
        "text": text,
        "cut": len(body) > _MOST_CHARACTERS,
        "asserted": _listed(row(e, e.target) for e in outgoing if e.type and not e.inferred),
        "inferred": _listed(row(e, e.target) for e in outgoing if e.type and e.inferred),
        "incoming": _listed(row(e, e.source) for e in incoming if e.type and not e.inferred),
        "links": _listed(row(e, e.target) for e in outgoing if not e.type),
        "backlinks": _listed(row(e, e.source) for e in incoming if not e.type),
    }


def routes(backend: Backend) -> list[Route]:
    return [json_route("/note", reading(backend, note_page, "name"))]
