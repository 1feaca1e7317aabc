"""A vault's vocabulary, described for someone who is about to write a query."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Literal

from kg2rdf.assistant.bounds import Json, as_text
from kg2rdf.base.terms import (
    ASSERTED,
    DATA,
    FIELD,
    INFERRED,
    KG,
    REL,
    TYPE,
    VOCABULARY,
    compact,
    edge_iri,
    prefixed,
)
from kg2rdf.core.store.dataset import Rows
from kg2rdf.core.store.named import named_query, package_query, query_names
from kg2rdf.schema.usage_report import usage_in
from kg2rdf.session.own_queries import readable_queries
from kg2rdf.session.snapshot import Snapshot

Part = Literal["overview", "usage", "edges", "core", "queries"]

_MODEL = (
    "Every note is a kg:Note with kg:path and rdfs:label (its title), and may have kg:id, skos:altLabel and kg:tag.",
    "?a kg:linksTo ?b is any link. A link to nothing points at a kg:MissingNote, which has an rdfs:label.",
    "A typed edge is a rel: property. Inverse, symmetric and transitive edges are inferred already: no + is needed.",
    "What is said about an edge is on a kg:Edge, with kg:source, kg:predicate, kg:target, kg:evidence and kg:line.",
    "A note has a type: class by its kg.type, or by a folder, tag or property that the ontology matches. "
    "`usage` gives what to write for each type, field and tag.",
    'Every other key is a field: property. A link is its note and not text: write field:author/rdfs:label "Ada".',
    "A tag is in lower case, without #. Numbers, dates and timestamps are typed, and a date does not compare with "
    "a timestamp. ?today is today's xsd:date.",
    "A template is also a kg:Template, with fields but no type. MINUS { ?note a kg:Template } leaves those out.",
    "A replaced note has owl:deprecated true and a kg:successor.",
    "A note also has kg:folder, kg:day and kg:modified, kg:hasItem for each kg:Task (kg:done, kg:itemText, item:due), "
    "and kg:hasSection. Any other file is a kg:File. A query sees these once it names one. `core` lists them.",
    "The text of notes is not in the graph: use search for it.",
)
_EXAMPLES = ("example-most-linked", "example-parts", "example-evidence")
_SHARES = {"types": 0.2, "fields": 0.6, "tags": 0.2}
_USAGE_IN_OVERVIEW, _USAGE_ALONE = 12_000, 36_000
_LONGEST_LIST = 200  # that `bounded` leaves whole
_MOST_OUTSIDE = 60
_NAMESPACES = {"classes": TYPE, "edges": REL, "fields": FIELD, "core": KG}


def _by_namespace(rows: Rows, names: Iterable[str]) -> Json:
    return {
        name: {compact(term): value for term, value in rows if term.startswith(_NAMESPACES[name])}
        for name in names
    }


def _outside_terms(rows: Rows, snapshot: Snapshot) -> Json:
    """The most used properties and classes of other vocabularies, from a context or from outside data."""
    terms = ((term, uses) for term, uses in rows if ":" in term and not term.startswith("urn:kg2rdf:"))
    return {prefixed(term, snapshot.prefixes): uses for term, uses in itertools.islice(terms, _MOST_OUTSIDE)}


def _usage(snapshot: Snapshot, room: int) -> Json:
    """The most used of each list that fit in about `room` characters. `left_out` counts the others."""
    found, left_out = usage_in(snapshot).to_json(), {}
    for name, share in _SHARES.items():
        sizes = itertools.accumulate(len(as_text(item)) for item in found[name][:_LONGEST_LIST])
        kept = sum(size <= room * share for size in sizes)
        left_out[name], found[name] = len(found[name]) - kept, found[name][:kept]
    return found | {"left_out": left_out}


def _overview(snapshot: Snapshot) -> Json:
    usage = snapshot.dataset().select(package_query("assistant", "usage"), graphs=[ASSERTED, INFERRED])
    examples = [" ".join(package_query("assistant", name).split()) for name in _EXAMPLES]
    used = _by_namespace(usage, _NAMESPACES) | {"usage": _usage(snapshot, _USAGE_IN_OVERVIEW)}
    if snapshot.settings.contexts:
        used["linked"] = _outside_terms(usage, snapshot)
    if snapshot.settings.data:
        rows = snapshot.with_data(infer=False).select(package_query("assistant", "usage"), graphs=[DATA])
        used["data"] = _outside_terms(rows, snapshot)
    return {"prefixes": snapshot.prefixes, "model": _MODEL, "examples": examples, **used}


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


def _queries(snapshot: Snapshot) -> Json:
    queries = [named_query(name) for name in query_names() if not name.startswith(("paper/", "rules/"))]
    queries = readable_queries(snapshot.settings) + queries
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
    if part == "usage":
        return {"usage": _usage(snapshot, _USAGE_ALONE)}
    return {"overview": _overview, "edges": _edges, "core": _terms, "queries": _queries}[part](snapshot)
