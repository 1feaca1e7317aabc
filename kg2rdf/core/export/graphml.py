"""GraphML: notes and missing notes as nodes, with their typed edges and their other links."""

from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape, quoteattr

from kg2rdf.base.terms import ASSERTED, INFERRED, REL, key_of
from kg2rdf.core.export.rdf import refuse_non_xml
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.store.dataset import Dataset

_KEYS = {
    "node": ("label", "path", "kg_id", "type", "status", "missing"),
    "edge": ("edge_type", "confidence", "edge_status", "start", "end", "inferred"),
}
_NODES = """SELECT ?node ?label ?path ?id ?type ?status {
  ?node rdfs:label ?label OPTIONAL { ?node kg:path ?path } OPTIONAL { ?node kg:id ?id }
  OPTIONAL { ?node kg:type ?type } OPTIONAL { ?node kg:status ?status } }"""
_EDGES = """SELECT ?source ?target ?predicate ?confidence ?status ?start ?end {
  ?edge kg:source ?source ; kg:predicate ?predicate ; kg:target ?target
  OPTIONAL { ?edge kg:confidence ?confidence } OPTIONAL { ?edge kg:status ?status }
  OPTIONAL { ?edge kg:start ?start } OPTIONAL { ?edge kg:end ?end } }"""


def _element(kind: str, attributes: Mapping[str, str], values: tuple[object, ...], path: str | None) -> str:
    texts = {
        k: str(v).lower() if isinstance(v, bool) else str(v)
        for k, v in zip(_KEYS[kind], values, strict=True)
        if v is not None
    }
    refuse_non_xml("".join(texts.values()), path)
    data = "".join(
        f'<data key="{key}">{escape(text, {chr(13): "&#13;"})}</data>' for key, text in texts.items()
    )
    return (
        f"    <{kind} "
        + " ".join(f"{name}={quoteattr(iri)}" for name, iri in attributes.items())
        + f">{data}</{kind}>"
    )


def _elements(dataset: Dataset, iris: Iris, infer: bool) -> Iterator[str]:
    owner = iris.owner

    def rows(query: str, graph: str = ASSERTED) -> list[tuple[str, ...]]:
        return sorted(dataset.select(query, graphs=[graph]), key=str)

    typed = rows(_EDGES)
    joined = {(source, target) for source, target, *_ in typed}
    edges: list[tuple[object, ...]] = [
        (s, t, key_of(p[len(REL) :]), *rest, False) for s, t, p, *rest in typed
    ]
    blank = (None,) * 4
    edges += [
        (*pair, "linksTo", *blank, False)
        for pair in rows("SELECT ?s ?t { ?s kg:linksTo ?t }")
        if pair not in joined
    ]
    if infer:
        inferred = rows("SELECT ?s ?t ?p { ?s ?p ?t }", INFERRED)
        edges += [(s, t, key_of(p[len(REL) :]), *blank, True) for s, t, p in inferred if p.startswith(REL)]
    linked_from = {edge[1]: str(edge[0]) for edge in edges if owner(str(edge[0]))}
    missing = {node for (node,) in rows("SELECT ?node { ?node a kg:MissingNote }")}
    for node, values in {row[0]: row[1:] for row in rows(_NODES)}.items():
        if values[1] or node in linked_from:
            yield _element(
                "node", {"id": node}, (*values, node in missing), values[1] or owner(linked_from[node])
            )
    for source, target, *rest in edges:
        yield _element(
            "edge", {"source": str(source), "target": str(target)}, tuple(rest), owner(str(source))
        )


def as_graphml(dataset: Dataset, iris: Iris, infer: bool) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    for kind, keys in _KEYS.items():
        for key in keys:
            datatype = "boolean" if key in ("missing", "inferred") else "string"
            name = "status" if key == "edge_status" else key
            lines.append(f'  <key id="{key}" for="{kind}" attr.name="{name}" attr.type="{datatype}"/>')
    lines += [
        '  <graph edgedefault="directed">',
        *_elements(dataset, iris, infer),
        "  </graph>",
        "</graphml>",
        "",
    ]
    return "\n".join(lines).encode()
