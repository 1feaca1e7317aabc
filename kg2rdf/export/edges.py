"""The edge list: a row per typed edge as written."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.terms import INFERRED, REL, key_of
from kg2rdf.base.yamltree import Node
from kg2rdf.export.spreadsheet import as_csv
from kg2rdf.mapping.statements import WrittenEdge
from kg2rdf.vault.note import name_of
from kg2rdf.workspace.snapshot import Snapshot

EDGE_FORMATS = ("csv", "json", "jsonl")
COLUMNS = (
    *("source_path", "source", "source_id", "source_type", "edge_type", "target", "target_id", "target_path"),
    *("confidence", "status", "start", "end", "evidence", "legacy"),
)

Row = dict[str, Any]


def _text(node: Node | None) -> str:
    if node is None:
        return ""
    return node.value if isinstance(node.value, str) else json.dumps(node.data(), ensure_ascii=False)


def _row(snapshot: Snapshot, path: str, source_type: str, edge: WrittenEdge) -> Row:
    notes, entry = snapshot.names.notes, edge.entry
    values = (
        *(
            path,
            name_of(path),
            notes[path].id or "",
            source_type,
            edge.edge_type,
            edge.target or name_of(path),
        ),
        _text(entry.get("target_id")) or (edge.target_path and notes[edge.target_path].id) or "",
        edge.target_path or "",
        *(_text(entry.get(key)) for key in ("confidence", "status", "start", "end")),
        [_text(item) for item in entry["evidence"].items()] if "evidence" in entry else [],
        edge.legacy,
    )
    return dict(zip(COLUMNS, values, strict=True))


def edge_rows(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[Row]:
    """From the notes themselves, since a graph keeps neither a link's spelling nor the order of evidence."""
    for number, path in enumerate(paths):
        progress.step("Listing edges", number, len(paths))
        source = snapshot.source(path)
        for edge in source.mapped.edges:
            yield _row(snapshot, path, _text(source.note.kg.get("type")), edge)


def inferred_rows(snapshot: Snapshot) -> Iterator[Row]:
    """The inferred edges that start at a note."""
    dataset, iris = snapshot.dataset(), snapshot.iris
    types = dict(dataset.select("SELECT ?note (STR(?type) AS ?name) { ?note kg:type ?type }"))
    labels = dict(dataset.select("SELECT ?x (MIN(?label) AS ?name) { ?x rdfs:label ?label } GROUP BY ?x"))
    for source, predicate, target in sorted(
        dataset.select("SELECT ?s ?p ?o { ?s ?p ?o }", graphs=[INFERRED]), key=str
    ):
        if predicate.startswith(REL) and isinstance(target, str) and (path := iris.path(source)):
            to = iris.path(target)
            name = name_of(to) if to else labels.get(target, target)  # a user's axioms can infer any target
            edge = WrittenEdge(key_of(predicate[len(REL) :]), name, to, {}, False, 0)
            yield _row(snapshot, path, types.get(source, ""), edge)


def serialise_rows(rows: Iterable[Row], format: str, columns: Sequence[str] = COLUMNS) -> bytes:
    if format == "csv":

        def cell(value: Any) -> str:
            return (
                "; ".join(value)
                if isinstance(value, list)
                else json.dumps(value)
                if isinstance(value, bool)
                else value
            )

        return as_csv(columns, ([cell(row[key]) for key in columns] for row in rows))
    if format == "jsonl":
        # Escaped, so that a reader which also splits lines at U+2028 still sees one row a line.
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    return (json.dumps(list(rows), indent=2, ensure_ascii=False) + "\n").encode("utf-8", "replace")
