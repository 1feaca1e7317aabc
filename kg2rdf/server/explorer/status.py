"""What every page asks again and again: whether the vault has changed."""

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.routing import (
    json_route,
)


def routes(backend: Backend) -> list[Route]:
    async def version(_: Request) -> Json:
        return {"version": await backend.version(), "vault": backend.vault.root.name}

    return [json_route("/version", version)]
