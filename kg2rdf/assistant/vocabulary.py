"""A vault's vocabulary, described for someone who is about to write a query."""

import dataclasses
from collections.abc import Iterable
from typing import Literal

from kg2rdf.assistant.bounds import Json
from kg2rdf.base.terms import (
    ASSERTED,
    FIELD,
    INFERRED,
    KG,
    REL,
    TYPE,
    VOCABULARY,
    compact,
    edge_iri,
    prefixes,
)
from kg2rdf.core.store.dataset import Rows
from kg2rdf.core.store.named import named_query, package_query, query_names
from kg2rdf.session.snapshot import Snapshot

Part = Literal["overview", "edges", "core", "queries"]

_MODEL = (
    "Every note is a kg:Note with kg:path and rdfs:label (its title), and may have kg:id, skos:altLabel and kg:tag.",
    "?a kg:linksTo ?b is any link. A link to nothing points at a kg:MissingNote, which has an rdfs:label.",
    "A typed edge is a rel: property. Inverse, symmetric and transitive edges are inferred already: no + is needed.",
    "What is said about an edge is on a kg:Edge, with kg:source, kg:predicate, kg:target, kg:evidence and kg:line.",
    "kg.type in the frontmatter gives a type: class. Every other key is a field: property.",
    "A replaced note has owl:deprecated true and a kg:successor.",
    "The text of notes is not in the graph: use search for it.",
)
_EXAMPLES = ("example-most-linked", "example-parts", "example-evidence")
_NAMESPACES = {"classes": TYPE, "edges": REL, "fields": FIELD, "core": KG}


def _by_namespace(rows: Rows, names: Iterable[str]) -> Json:
    return {
        name: {compact(term): value for term, value in rows if term.startswith(_NAMESPACES[name])}
        for name in names
    }


def _overview(snapshot: Snapshot) -> Json:
    usage = snapshot.dataset().select(package_query("assistant", "usage"), graphs=[ASSERTED, INFERRED])
    examples = [" ".join(package_query("assistant", name).split()) for name in _EXAMPLES]
    used = _by_namespace(usage, _NAMESPACES)
    return {"prefixes": prefixes(snapshot.settings.base), "model": _MODEL, "examples": examples, **used}


def _edges(snapshot: Snapshot) -> Json:
    edges = [
        {"term": compact(edge_iri(edge.name))}
        | {key: value for key, value in dataclasses.asdict(edge).items() if value}
        for edge in snapshot.model.ontology.edges.values()
    ]
    return {"edges": edges}


def _terms(snapshot: Snapshot) -> Json:
    query = package_query("assistant", "comments")
    comments = snapshot.dataset(infer=False).select(query, graphs=[VOCABULARY])
    return _by_namespace(comments, ("core", "classes", "fields"))


def _queries(_: Snapshot) -> Json:
    queries = [named_query(name) for name in query_names() if not name.startswith(("paper/", "rules/"))]
    return {
        "queries": [
            {
                "name": query.name,
                "summary": query.summary,
                "parameters": {item.name: f"({item.kind}) {item.description}" for item in query.parameters},
            }
            for query in queries
        ]
    }


def vocabulary(snapshot: Snapshot, part: Part) -> Json:
    return {"overview": _overview, "edges": _edges, "core": _terms, "queries": _queries}[part](snapshot)
