"""GraphML: notes and missing notes as nodes, with their typed edges and their other links."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from kg2rdf.base.terms import ASSERTED, INFERRED, edge_name
from kg2rdf.core.export.edges import type_text
from kg2rdf.core.export.rdf import refuse_non_xml
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.store.dataset import Dataset, Rows
from kg2rdf.core.store.named import package_query

# As frame.graphml declares them.
_NODE_KEYS = ("label", "path", "kg_id", "type", "status", "missing")
_EDGE_KEYS = ("edge_type", "confidence", "edge_status", "start", "end", "inferred")
_NO_DETAILS = (None,) * 4
_SURROGATE = re.compile("[\ud800-\udfff]")
"""In a file name that is not UTF-8. The graph has U+FFFD for it too."""


def _data(keys: Sequence[str], values: Sequence[Any], path: str | None) -> str:
    data = ""
    for key, value in zip(keys, values, strict=True):
        if value is not None:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            data += f'<data key="{key}">{escape(text, {chr(13): "&#13;"})}</data>'
    refuse_non_xml(data, path)
    return data


def _elements(dataset: Dataset, iris: Iris, infer: bool) -> Iterator[str]:
    def rows(name: str, graph: str = ASSERTED) -> Rows:
        return sorted(dataset.select(package_query("core/export", name), graphs=[graph]), key=str)

    edges: Rows = [(s, t, edge_name(p), *details, False) for s, t, p, *details in rows("written-edges")]
    joined = {edge[:2] for edge in edges}
    edges += [(*pair, "linksTo", *_NO_DETAILS, False) for pair in rows("links") if pair not in joined]
    if infer:
        edges += [(s, t, edge_name(p), *_NO_DETAILS, True) for s, t, p in rows("edges", INFERRED)]
    linked_from = {target: path for source, target, *_ in edges if (path := iris.owner(source))}
    for node, values in {row[0]: list(row[1:]) for row in rows("nodes")}.items():
        if own := iris.path(node):  # a context can give it other labels than its title
            values[0] = _SURROGATE.sub("\ufffd", iris.names.title(own))
        if own and iris.names.notes[own].types:
            values[3] = type_text(iris.names, own, str(values[3] or ""))
        if path := values[1] or linked_from.get(node):
            yield f"    <node id={quoteattr(node)}>{_data(_NODE_KEYS, values, path)}</node>\n"
    for source, target, *rest in edges:
        data = _data(_EDGE_KEYS, rest, iris.owner(source))
        yield f"    <edge source={quoteattr(source)} target={quoteattr(str(target))}>{data}</edge>\n"


def as_graphml(dataset: Dataset, iris: Iris, infer: bool) -> bytes:
    frame = Path(__file__).with_name("frame.graphml").read_text(encoding="utf-8")
    return frame.format(elements="".join(_elements(dataset, iris, infer))).encode()
