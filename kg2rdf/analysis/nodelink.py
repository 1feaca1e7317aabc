"""Reads a node-link graph.json, as Graphify and networkx write it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg2rdf.analysis.report import Note
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import read_text

_REMEDY = "Give a graph.json with `nodes` and `links`, a vault folder or a git revision."


@dataclass(frozen=True)
class NodeLink:
    nodes: dict[str, Note]
    """By id: the node's source file, which may be empty, and its label."""
    edges: list[tuple[str, str, str]]
    """Source, target and relation. One with no direction has the lower id first."""


def _objects(data: Any, path: Path, *keys: str) -> list[dict[str, Any]]:
    items = next((data[key] for key in keys if key in data), None) if isinstance(data, dict) else None
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Kg2rdfError(f"It has no list of objects under `{keys[0]}`. {_REMEDY}", path)
    return items


def read_node_link(path: Path) -> NodeLink:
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
    return NodeLink(nodes, edges)
