"""The ASGI app: its routes, and the status that each error gets."""

import functools
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.routes import data_routes
from kg2rdf.server.guards import Access, guarded
from kg2rdf.server.negotiation import NotAcceptable
from kg2rdf.server.protocol import sparql
from kg2rdf.session.sandbox.pool import Stopped, Unavailable

VIEWS = ("/", "/search", "/note", "/type", "/graph", "/findings", "/conflicts", "/strength", "/query")
_STATIC = Path(__file__).parent / "static"
# Not guessed by `mimetypes`, which on Windows asks the registry and may call a script text/plain.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}


async def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return PlainTextResponse(f"{error.detail}\n", error.status_code, error.headers)
    status = (
        503 if isinstance(error, Stopped | Unavailable) else 406 if isinstance(error, NotAcceptable) else 400
    )
    return PlainTextResponse(f"{error}\n".encode("utf-8", "replace"), status)


def _file(route: str, path: Path, media_type: str) -> Route:
    async def send(_: Request) -> Response:
        return FileResponse(path, media_type=media_type)

    return Route(route, send)


def build_app(backend: Backend, access: Access) -> ASGIApp:
    # A route for each shipped file, so that no path from a request ever reaches the file system.
    files = [
        _file(f"/static/{path.relative_to(_STATIC).as_posix()}", path, _MEDIA_TYPES[path.suffix])
        for path in _STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    ]
    app = Starlette(
        routes=[
            Route("/sparql", functools.partial(sparql, backend), methods=["GET", "POST"]),
            *(_file(view, _STATIC / "index.html", "text/html") for view in VIEWS),
            Mount("/_", routes=[*data_routes(backend), *files]),
        ],
        exception_handlers=dict.fromkeys((Kg2rdfError, HTTPException, ClientDisconnect), _error),
    )
    return guarded(app, access, VIEWS)
