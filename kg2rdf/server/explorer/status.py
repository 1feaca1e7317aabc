"""What the frame of every page asks: whether the vault has changed, what is amiss, and where a note is now."""

import anyio
from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.remedies import from_root
from kg2rdf.server.explorer.routing import KeptReport, json_route, on_snapshot
from kg2rdf.server.explorer.trail import Fingerprint, fingerprints_of, load_trail, save_trail
from kg2rdf.server.explorer.whereabouts import departed, named
from kg2rdf.session.notices import on_setup, on_type_field
from kg2rdf.session.vault import Vault


def survey(vault: Vault) -> tuple[list[str], dict[str, Fingerprint]]:
    notices = vault.session.read(lambda snapshot: list(on_setup(snapshot, in_full=True)))
    settings = vault.session.settings()
    notices += [*settings.on_unmatched("rules", "checks"), *on_type_field(settings)]
    return from_root(vault, notices), vault.session.read(fingerprints_of)


class Status:
    def __init__(self, backend: Backend):
        self._backend, self._settings = backend, backend.vault.session.settings()
        self._trail = load_trail(self._settings)
        self._notices = KeptReport(backend, self._survey)

    async def _survey(self) -> list[str]:
        notices, fingerprints = await self._backend.page(None, survey)
        if self._trail.advance(fingerprints):
            await anyio.to_thread.run_sync(save_trail, self._trail, self._settings)
        return notices + await anyio.to_thread.run_sync(self._backend.notices)

    async def version(self, _: Request) -> Json:
        version = await self._backend.version()
        return {
            "version": version,
            "vault": self._backend.vault.root.name,
            "notices": await self._notices.current(),
        }

    async def whereabouts(self, request: Request) -> Json:
        name = request.query_params.get("name", "")
        found: Json = await self._backend.page(request, on_snapshot, named, name)
        if found.get("path") == name:
            return found
        await self._notices.current()  # which brings the trail up to date
        if not (departure := self._trail.departures.get(name)):
            return found
        if departure.successor:
            return {"path": departure.successor, "notice": f"{name} is now {departure.successor}."}
        found = await self._backend.page(request, on_snapshot, departed, name, self._trail.leads(departure))
        return found


def routes(backend: Backend) -> list[Route]:
    status = Status(backend)
    return [json_route("/version", status.version), json_route("/whereabouts", status.whereabouts)]
