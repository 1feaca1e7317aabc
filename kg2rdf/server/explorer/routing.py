"""What the explorer's data routes share: reading their parameters, running a job, and answering in JSON."""

import asyncio
import datetime
import json
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Generic, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.server.backend import Backend
from kg2rdf.session.vault import Vault

T = TypeVar("T")
Handler = Callable[[Request], Awaitable[Any]]
_ON, _OFF = ("", "1", "true", "yes", "on"), ("0", "false", "no", "off")


def on_snapshot(vault: Vault, job: Callable[..., T], *arguments: Any) -> T:
    """A sandbox's job, made of a function of a snapshot."""
    return vault.session.read(lambda snapshot: job(snapshot, *arguments))


def texts(request: Request, *names: str) -> list[str]:
    return [request.query_params.get(name, "") for name in names]


def switch(request: Request, name: str) -> bool:
    """A parameter that is on or off. Its name alone means on."""
    value = request.query_params.get(name, "0").strip().lower()
    if value not in _ON + _OFF:
        raise Kg2rdfError(f'{name} is 1 for on or 0 for off, not "{request.query_params[name]}".')
    return value in _ON


def whole_number(request: Request, name: str, default: int) -> int:
    value = request.query_params.get(name, str(default))
    if not (value.isascii() and value.isdigit() and len(value) < 10):
        raise Kg2rdfError(f'{name} is a whole number, such as {default}, not "{value}".')
    return int(value)


def reading(backend: Backend, job: Callable[..., Any], *names: str) -> Handler:
    """Calls `job` with a snapshot and the text of these parameters."""
    return lambda request: backend.page(request, on_snapshot, job, *texts(request, *names))


def json_route(path: str, handler: Handler, method: str = "GET") -> Route:
    async def respond(request: Request) -> Response:
        # In ASCII, since a file's name need not be valid Unicode.
        return Response(json.dumps(await handler(request)), media_type="application/json")

    return Route(path, respond, methods=[method])


class KeptReport(Generic[T]):
    """A report on the whole vault: worked out once for each version, and one version at a time."""

    def __init__(self, backend: Backend, job: Callable[[], Coroutine[Any, Any, T]]):
        self._backend, self._job = backend, job
        self._last: tuple[str, asyncio.Task[T]] | None = None

    async def _version_today(self) -> str:
        """A check may use ?today."""
        return f"{await self._backend.version()} {datetime.date.today()}"

    async def current(self) -> T:
        version = await self._version_today()
        while (last := self._last) and last[0] != version and not last[1].done():
            await asyncio.wait([last[1]])
            version = await self._version_today()
        if not last or last[0] != version or (last[1].done() and last[1].exception()):
            last = self._last = version, asyncio.create_task(self._job())
        return await asyncio.shield(last[1])
