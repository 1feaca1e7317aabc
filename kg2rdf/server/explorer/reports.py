"""The reports that the commands also give: findings, conflicts and strength."""

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer import conflicts, findings
from kg2rdf.server.explorer.lookup import Json, path_of
from kg2rdf.server.explorer.parameters import refuse_others
from kg2rdf.server.explorer.routing import json_route, on_snapshot, texts, whole_number
from kg2rdf.session.vault import Vault

_USUAL_CONNECTIONS, _MOST_CONNECTIONS = 10, 200


def strength(vault: Vault, names: list[str], limit: int) -> Json:
    from kg2rdf import analysis

    if not (paths := [on_snapshot(vault, path_of, name) for name in names if name.strip()]):
        return {}
    if paths[1:]:
        return (pair := analysis.strength(vault, paths[0], paths[1])).to_json() | {
            "most": pair.most.to_json()
        }
    found = analysis.strength(vault, paths[0], limit=limit + 1)
    return {
        "note": found.note.to_json(),
        "connections": [one.to_json() for one in found.connections[:limit]],
        "most": found.connections[0].most.to_json() if found.connections else {},
        "is_cut": len(found.connections) > limit,
        "next_limit": min(limit * 5, _MOST_CONNECTIONS),
    }


def routes(backend: Backend) -> list[Route]:
    async def measured(request: Request) -> Json:
        refuse_others(request, ("a", "b", "limit"))
        if not 1 <= (limit := whole_number(request, "limit", _USUAL_CONNECTIONS)) <= _MOST_CONNECTIONS:
            raise Kg2rdfError(f"limit is from 1 to {_MOST_CONNECTIONS}, not {limit}.")
        return await backend.page(request, strength, texts(request, "a", "b"), limit)

    return [*findings.routes(backend), *conflicts.routes(backend), json_route("/strength", measured)]
