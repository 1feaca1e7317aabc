"""The edge list: a row per typed edge as written."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kg2rdf.base.jsonform import json_text
from kg2rdf.base.terms import INFERRED, edge_name
from kg2rdf.base.yamltree import Node
from kg2rdf.core.export.spreadsheet import as_csv
from kg2rdf.core.mapping.facts import SHORTHAND, Edge, NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.references import all_edges, target_of
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.named import package_query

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


def type_text(names: Names, path: str, written: str) -> str:
    """A note's `kg.type` as it is `written`, and then the types that it has by matching."""
    matched = sorted(name for name in names.notes[path].types if name != written.strip())
    return "; ".join(filter(None, (written, *matched)))


def source_name(names: Names, path: str, profile: str) -> str:
    """What a row calls the note that it starts at."""
    return names.title(path) if profile else name_of(path)


def _row(
    names: Names, path: str, kind: str, edge: Edge, target: str, target_path: str | None, profile: str
) -> Row:
    notes, entry = names.notes, edge.entry
    values = (
        *(path, source_name(names, path, profile), notes[path].id or "", type_text(names, path, kind)),
        *(edge.type, (without_md(target) if profile else target) or name_of(path)),
        _text(entry.get("target_id")) or (target_path and notes[target_path].id) or "",
        target_path or "",
        *(_text(entry.get(key)) for key in ("confidence", "status", "start", "end")),
        [_text(item) for item in entry["evidence"].items()] if "evidence" in entry else [],
        edge.form == SHORTHAND,
    )
    return dict(zip(COLUMNS, values, strict=True))


def written_rows(facts: NoteFacts, names: Names) -> Iterator[Row]:
    """From the note itself, since a graph keeps neither a link's spelling nor the order of evidence."""
    for edge, reference in all_edges(facts):
        kind, to = _text(facts.note.kg.get("type")), target_of(names, facts.path, edge, reference)
        yield _row(names, facts.path, kind, edge, edge.target.text, to, facts.schema.profile)


def inferred_rows(dataset: Dataset, iris: Iris, profile: str) -> Iterator[Row]:
    """The inferred edges that start at a note."""
    types: dict[str, str] = dict(dataset.select(package_query("core/export", "types")))
    labels: dict[str, str] = dict(dataset.select(package_query("core/export", "labels")))
    edges = dataset.select(package_query("core/export", "edges"), graphs=[INFERRED])
    for source, predicate, target in sorted(((s, p, t) for s, t, p in edges), key=str):
        if isinstance(target, str) and (path := iris.path(source)):
            to = iris.path(target)
            name = name_of(to) if to else labels.get(target, target)  # a user's axioms can infer any target
            edge = Edge("", edge_name(predicate), "", None, 0, {}, None)
            yield _row(iris.names, path, types.get(source, ""), edge, name, to, profile)


def serialise_rows(rows: Iterable[Row], format: str, columns: Sequence[str] = COLUMNS) -> bytes:
    if format == "csv":

        def cell(value: Any) -> str:
            if isinstance(value, list):
                return "; ".join(value)
            return json.dumps(value) if isinstance(value, bool) else str(value)

        return as_csv(columns, ([cell(row[key]) for key in columns] for row in rows))
    if format == "jsonl":
        # Escaped, so that a reader which also splits lines at U+2028 still sees one row a line.
        return "".join(json.dumps(row) + "\n" for row in rows).encode()
    return json_text(list(rows)).encode("utf-8", "replace")
