"""`compare`: two builds side by side, and what appeared or went."""

import dataclasses
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from kg2rdf.analysis.algorithms.network import Network, undirected
from kg2rdf.analysis.history import check_out
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report
from kg2rdf.analysis.selection import Selection, note_filter, with_graph
from kg2rdf.analysis.structure import Connectivity, measure, measure_notes
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike
from kg2rdf.base.settings import Settings, load_settings, user_file
from kg2rdf.base.text import read_text
from kg2rdf.session.session import Session
from kg2rdf.session.vault import Vault

Triple = tuple[str, str, str]
"""Source, target and type."""
_REMEDY = "Give a graph.json with `nodes` and `links`, a vault folder or a git revision."


class Side(Connectivity):
    name: str
    kind: str
    """folder, revision or graph."""


class Edge(Report):
    source: Note
    target: Note
    edge: str


class Changes(Report):
    notes: tuple[Note, ...]
    nodes: tuple[Note, ...]
    """Between two graph files, whose nodes are parts of notes. Otherwise empty."""
    edges: tuple[Edge, ...]


class Comparison(Report):
    a: Side
    b: Side
    added: Changes
    removed: Changes


@dataclass(frozen=True)
class _Build:
    figures: Connectivity
    notes: dict[str, Note]
    nodes: dict[str, Note]
    edges: set[Triple]


def _of_notes(graph: NoteGraph) -> _Build:
    paths, types = graph.paths, graph.edge_types(range(len(graph)))
    notes = {path: graph.note(note) for note, path in enumerate(paths)}
    edges = {(paths[a], paths[b], name) for a, b in graph.links for name in types.get((a, b), ("link",))}
    return _Build(measure_notes(graph), notes, notes, edges)


def _objects(data: Any, path: Path, *keys: str) -> list[dict[str, Any]]:
    items = next((data[key] for key in keys if key in data), None) if isinstance(data, dict) else None
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Kg2rdfError(f"It has no list of objects under `{keys[0]}`. {_REMEDY}", path)
    return items


def _read_node_link(path: Path) -> tuple[dict[str, Note], list[Triple]]:
    """A graph.json, as Graphify and networkx write it: the nodes by id, and the edges.

    A node is its source file, which may be empty, and its label. An edge with no direction has the lower id first.
    """
    try:
        data = json.loads(read_text(path, "graph"))
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "it cannot be read")
        raise Kg2rdfError(
            f"This is not JSON: {reason}. {_REMEDY}", path, getattr(error, "lineno", None)
        ) from None
    nodes = {}
    for number, node in enumerate(_objects(data, path, "nodes"), 1):
        if node.get("id") is None:
            raise Kg2rdfError(f"Node {number} has no `id`. Give every node one.", path)
        file = str(node.get("source_file") or "").replace("\\", "/")
        nodes[str(node["id"])] = Note(file, str(node.get("label") or node["id"]))
    edges = []
    for number, link in enumerate(_objects(data, path, "links", "edges"), 1):
        if link.get("source") is None or link.get("target") is None:
            raise Kg2rdfError(f"Link {number} has no `source` or no `target`. Give every link both.", path)
        ends = [str(link["source"]), str(link["target"])]
        # An undirected file stores the ends in any order. Graphify keeps the true one beside them.
        if sorted(true := [str(link.get("_src")), str(link.get("_tgt"))]) == sorted(ends):
            ends = true
        elif data.get("directed") is False:
            ends.sort()
        for end in ends:  # as networkx reads it: a link makes the nodes that are not listed
            nodes.setdefault(end, Note("", end))
        edges.append((ends[0], ends[1], str(link.get("relation") or link.get("type") or "link")))
    return nodes, edges


def _of_file(path: Path, settings: Settings, selection: Selection) -> _Build:
    chosen = note_filter(settings, selection)
    if chosen.tags or chosen.types:
        raise Kg2rdfError("A graph file has no tags or types to narrow by. Leave out --tag and --type.", path)
    all_nodes, all_edges = _read_node_link(path)
    folders = tuple(folder and folder + "/" for folder in chosen.folders) or ("",)
    inside = ((node.path, id_) for id_, node in all_nodes.items() if node.path.startswith(folders))
    ids = sorted((file, id_) for file, id_ in inside if not (file and settings.obsidian.sets_aside(file)))
    number, nodes = {id_: n for n, (_, id_) in enumerate(ids)}, {id_: all_nodes[id_] for _, id_ in ids}
    edges = [edge for edge in all_edges if edge[0] in nodes and edge[1] in nodes]
    crossing = sum((nodes[a].path or [a]) != (nodes[b].path or [b]) for a, b, _ in edges)
    network = Network(len(ids), undirected((number[a], number[b]) for a, b, _ in edges))
    figures = measure(network, list(nodes.values()), network.components, crossing, len(edges) - crossing, {})
    notes = {file: Note(file, file.rpartition("/")[2].removesuffix(".md")) for file, _ in ids if file}
    return _Build(figures, notes, nodes, set(edges))


def _build(vault: Vault, name: PathLike, selection: Selection) -> tuple[str, _Build]:
    settings = vault.session.settings()
    place = user_file(name, vault.root)
    if os.path.isdir(place) and os.path.samefile(place, vault.root):
        return "folder", with_graph(vault.session, selection, _of_notes)
    if os.path.isdir(place):
        own = load_settings(place, engine=settings.engine, exclude=settings.exclude, cache=False)
        own = dataclasses.replace(own, ontology=own.ontology or settings.ontology)
        return "folder", with_graph(Session(lambda: own), selection, _of_notes)
    if os.path.exists(place):
        return "graph", _of_file(place, settings, selection)
    with tempfile.TemporaryDirectory(prefix="kg2rdf-") as folder:
        then = dataclasses.replace(settings, root=Path(os.path.realpath(folder)), cache_dir=None)
        if not check_out(vault.root, os.fspath(name), then.root):
            raise Kg2rdfError(
                f'"{name}" is not a folder, a file, or a git revision of {vault.root}. '
                "Give a vault folder, a graph.json, or a revision such as HEAD~1."
            )
        return "revision", with_graph(Session(lambda: then), selection, _of_notes)


def _between_notes(build: _Build) -> _Build:
    """All that a vault and a graph file both know: which notes are joined."""
    pairs = (sorted((build.nodes[a].path, build.nodes[b].path)) for a, b, _ in build.edges)
    return _Build(build.figures, build.notes, build.notes, {(a, b, "link") for a, b in pairs if a and a != b})


def _only_in(build: _Build, other: _Build) -> Changes:
    nodes = [] if build.nodes is build.notes else [key for key in build.nodes if key not in other.nodes]
    return Changes(
        tuple(build.notes[path] for path in sorted(build.notes.keys() - other.notes.keys())),
        tuple(build.nodes[key] for key in nodes),
        tuple(Edge(build.nodes[a], build.nodes[b], edge) for a, b, edge in sorted(build.edges - other.edges)),
    )


def compare(vault: Vault, a: PathLike, b: PathLike, **selection: Unpack[Selection]) -> Comparison:
    """What changed from `a` to `b`. Each is a vault folder, a git revision of `vault`, or a graph.json."""
    (a_kind, old), (b_kind, new) = _build(vault, a, selection), _build(vault, b, selection)
    if (a_kind == "graph") != (b_kind == "graph"):
        old, new = _between_notes(old), _between_notes(new)
    return Comparison(
        Side(**vars(old.figures), name=os.fspath(a), kind=a_kind),
        Side(**vars(new.figures), name=os.fspath(b), kind=b_kind),
        _only_in(new, old),
        _only_in(old, new),
    )
