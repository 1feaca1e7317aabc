"""Serves the vault's own pictures, and no other file."""

import os
import posixpath
from pathlib import Path
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from kg2rdf.base.paths import is_left_out, real_path_inside
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.routing import reading
from kg2rdf.session.snapshot import Snapshot

_MEDIA_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
# An SVG that is opened by itself is a document, which could otherwise run scripts and load other files.
_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def media_type(path: str) -> str | None:
    return _MEDIA_TYPES.get(posixpath.splitext(path)[1].lower())


def picture_file(snapshot: Snapshot, path: str) -> Path | None:
    """Where a picture is, if it may be served. What a symlink leads to has to pass too."""
    settings = snapshot.settings
    if path not in snapshot.files.on_disk or not (real := real_path_inside(settings.root, path)):
        return None
    for name in (path, real.relative_to(os.path.realpath(settings.root)).as_posix()):
        if not media_type(name) or "/." in f"/{name}" or is_left_out(name, settings.exclude):
            return None
    return real if real.is_file() else None


def picture_url(path: str) -> str:
    return "/_/picture?" + urlencode({"path": path}, errors="replace")


def routes(backend: Backend) -> list[Route]:
    find = reading(backend, picture_file, "path")

    async def send(request: Request) -> Response:
        if not (file := await find(request)) or not os.access(file, os.R_OK):
            raise HTTPException(404, "The vault has no picture that can be read at this path.")
        headers = {"Content-Security-Policy": _POLICY}
        return FileResponse(file, media_type=media_type(file.name), headers=headers)

    return [Route("/picture", send)]
