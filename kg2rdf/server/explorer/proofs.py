"""Why an inferred edge holds."""

from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import edge_iri
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.locating import locate
from kg2rdf.server.explorer.lookup import Json, edges_from
from kg2rdf.server.explorer.routing import json_route, reading
from kg2rdf.session.explaining import Proofs
from kg2rdf.session.snapshot import Snapshot


def why(snapshot: Snapshot, name: str, edge: str, target: str) -> Json:
    """`target` is an IRI, since a missing note has no other name."""
    source = snapshot.iris.of(locate(snapshot, name))
    if not any((found.type, found.target) == (edge, target) for found in edges_from(snapshot, [source])):
        raise Kg2rdfError("This edge does not hold any more.")
    return (
        Proofs(snapshot, with_data=False)
        .explain((f"<{source}>", f"<{edge_iri(edge)}>", f"<{target}>"))
        .to_json()
    )


def routes(backend: Backend) -> list[Route]:
    return [json_route("/why", reading(backend, why, "name", "edge", "target"))]
