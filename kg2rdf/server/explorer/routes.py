"""The explorer's data routes: each reads its parameters and runs one job."""

import asyncio
import datetime
import json
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer import editor, notes, overview, reports
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.neighbourhood import neighbourhood
from kg2rdf.server.protocol import read_body
from kg2rdf.session.sandbox.pool import Unavailable
from kg2rdf.session.vault import Vault

_MOST_FINDINGS = 500
Handler = Callable[[Request], Awaitable[Any]]


def _read(vault: Vault, job: Callable[..., Any], *arguments: Any) -> Any:
    return vault.session.read(lambda snapshot: job(snapshot, *arguments))


def _texts(request: Request, *names: str) -> list[str]:
    return [request.query_params.get(name, "") for name in names]


class _Data:
    def __init__(self, backend: Backend):
        self._backend = backend
        self._reports: dict[object, tuple[str, asyncio.Task[Any]]] = {}
        self._one_search = anyio.CapacityLimiter(1)

    def reading(self, job: Callable[..., Any], *names: str) -> Handler:
        return lambda request: self._backend.page(request, _read, job, *_texts(request, *names))

    async def _version_today(self) -> str:
        """A check may use ?today."""
        return f"{await self._backend.version()} {datetime.date.today()}"

    async def _report(self, job: Callable[[], Coroutine[Any, Any, Any]]) -> Any:
        """A report on the whole vault: worked out once for each version, and one version at a time."""
        version = await self._version_today()
        while (last := self._reports.get(job)) and last[0] != version and not last[1].done():
            await asyncio.wait([last[1]])
            version = await self._version_today()
        if not last or last[0] != version or (last[1].done() and last[1].exception()):
            last = self._reports[job] = version, asyncio.create_task(job())
        return await asyncio.shield(last[1])

    async def _findings(self) -> list[Json]:
        return await self._backend.page(None, reports.findings)

    async def _conflicts(self) -> Json:
        """A check of the user's that fails has an `error`, and the others are still shown."""
        found, own = await self._backend.page(None, reports.conflicts)
        for check in own:
            try:
                found[check.key] = await self._backend.query(None, reports.own_conflicts, check)
            except Unavailable:
                raise
            except Kg2rdfError as error:
                found[check.key] = check.to_json() | {
                    "count": 0,
                    "items": [],
                    "error": str(check.blame(error)),
                }
        return found

    async def version(self, _: Request) -> Json:
        return {"version": await self._backend.version(), "vault": self._backend.vault.root.name}

    async def graph(self, request: Request) -> Any:
        lists = [request.query_params.getlist(name) for name in ("note", "hide-edge", "hide-type")]
        infer, limit = "inferred" in request.query_params, request.query_params.get("limit", "30")
        if not re.fullmatch("[0-9]{1,9}", limit):
            raise Kg2rdfError(f'The limit is a number of neighbours, such as 30, not "{limit}".')
        return await self._backend.page(request, _read, neighbourhood, *lists, infer, int(limit))

    async def findings(self, request: Request) -> Json:
        code, path = _texts(request, "code", "path")
        found = [item for item in await self._report(self._findings) if path in ("", item["path"])]
        chosen = [item for item in found if item["code"].startswith(code)]
        chosen.sort(key=lambda item: item["severity"] != "ERROR")
        return {
            "codes": sorted(Counter((item["code"], item["severity"]) for item in found).items()),
            "count": len(chosen),
            "findings": chosen[:_MOST_FINDINGS],
        }

    async def conflicts(self, _: Request) -> Any:
        return await self._report(self._conflicts)

    async def strength(self, request: Request) -> Any:
        return await self._backend.page(request, reports.strength, *_texts(request, "a", "b"))

    async def search(self, request: Request) -> Any:
        words, kind = _texts(request, "q", "type")
        # In this process: the index is on disk, and is shared with `kg2rdf search`.
        return await anyio.to_thread.run_sync(
            reports.search, self._backend.vault, words, kind, limiter=self._one_search
        )

    async def query(self, request: Request) -> Any:
        try:
            text = await read_body(request)
        except UnicodeError:
            raise Kg2rdfError("The query must be in UTF-8.") from None
        given = request.query_params
        parameters = {key[2:]: value for key, value in given.items() if key.startswith("p.") and value}
        job: Callable[..., Any] = editor.download if "download" in given else editor.table
        return await self._backend.query(
            request, job, text, parameters, "no-infer" not in given, given.get("as-of")
        )


def _route(path: str, handler: Handler, method: str = "GET") -> Route:
    async def respond(request: Request) -> Response:
        # In ASCII, since a file's name need not be valid Unicode.
        return Response(json.dumps(await handler(request)), media_type="application/json")

    return Route(path, respond, methods=[method])


def data_routes(backend: Backend) -> list[Route]:
    data = _Data(backend)
    return [
        _route("/version", data.version),
        _route("/overview", data.reading(overview.overview)),
        _route("/suggest", data.reading(overview.suggest, "q")),
        _route("/note", data.reading(notes.note_page, "name")),
        _route("/why", data.reading(notes.why, "name", "edge", "target")),
        _route("/catalogue", data.reading(editor.catalogue)),
        _route("/graph", data.graph),
        _route("/findings", data.findings),
        _route("/conflicts", data.conflicts),
        _route("/strength", data.strength),
        _route("/search", data.search),
        _route("/query", data.query, "POST"),
    ]
