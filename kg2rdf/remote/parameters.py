"""The note or edge type that a parameter names, looked up in the store: the vault may be on another machine."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.terms import KG, RDFS, SKOS
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.ontology.model import normalise_edge
from kg2rdf.core.store.named import NamedQuery
from kg2rdf.core.store.sparql import Term
from kg2rdf.remote.endpoint import Endpoint


def _note(endpoint: Endpoint, graphs: Sequence[str], name: str) -> ox.NamedNode:
    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for note, key, value in endpoint.all_rows("note-names", None, graphs):
        said[note.value][key.value].append(value.value)
    if name in said:
        return ox.NamedNode(name)
    iris, identities = defaultdict(list), {}
    for iri, values in sorted(said.items()):
        note_id, title = min(values[f"{KG}id"], default=None), min(values[f"{RDFS}label"], default=None)
        for path in values[f"{KG}path"]:
            iris[path].append(iri)
            identities[path] = Identity(note_id, title, tuple(values[f"{SKOS}altLabel"]), True, False, None)
    found = iris[Names(identities, ()).find(name)]
    if len(found) > 1:
        listed = "".join(f"\n  {iri}" for iri in found)
        raise Kg2rdfError(f'Several vaults have a note "{name}". Give one of these IRIs:{listed}')
    return ox.NamedNode(found[0])


def _edge(endpoint: Endpoint, graphs: Sequence[str], name: str) -> ox.NamedNode:
    edges = {str(label): iri for iri, label in sorted(endpoint.select("edge-names", graphs=graphs), key=str)}
    if (spelt := normalise_edge(name.removeprefix("rel:"))) not in edges:
        raise Kg2rdfError(f'The graph has no edge type "{name}".{did_you_mean(spelt, edges, 2)}')
    return ox.NamedNode(edges[spelt])


def resolved(
    endpoint: Endpoint, graphs: Sequence[str], query: NamedQuery, parameters: Mapping[str, Any]
) -> dict[str, Any]:
    """`parameters`, with an IRI for each that names a note or an edge type."""
    found = dict(parameters)
    for item in query.parameters:
        if item.kind in ("note", "edge") and item.name in found and not isinstance(found[item.name], Term):
            find = _note if item.kind == "note" else _edge
            found[item.name] = find(endpoint, graphs, str(found[item.name]))
    return found
