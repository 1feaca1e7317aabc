"""The conflicts of `kg2rdf analyze`. Each of the user's checks is asked for alone, so a slow one holds up no other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.jsonform import json_value
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, path_of
from kg2rdf.server.explorer.paging import one_page, page_number
from kg2rdf.server.explorer.parameters import refuse_others
from kg2rdf.server.explorer.routing import KeptReport, json_route, on_snapshot, texts
from kg2rdf.session.sandbox.pool import Unavailable
from kg2rdf.session.vault import Vault

if TYPE_CHECKING:
    from kg2rdf.analysis.checks import Check
    from kg2rdf.analysis.conflicts import Conflict
    from kg2rdf.analysis.own_checks import OwnCheck

_A_PAGE = 50


def _about(check: "Check") -> Json:
    return check.to_json() | {"key": check.key, "file": getattr(check, "place", None)}


def _result(check: "Check", items: Sequence["Conflict"]) -> Json:
    shown = [
        {
            "notes": json_value(item.notes),
            "evidence": json_value(item.evidence),
            "wording": item.wording.lines,
            "advice": json_value(item.wording.advice),
        }
        for item in items
    ]
    return _about(check) | {"items": shown}


def all_checks(vault: Vault) -> tuple[list[Json], dict[str, "OwnCheck"]]:
    from kg2rdf.analysis.checks import checks
    from kg2rdf.analysis.own_checks import own_checks

    own = own_checks(vault.session.settings())
    return list(map(_about, [*checks(), *own])), {check.key: check for check in own}


def shipped_results(vault: Vault) -> list[Json]:
    from kg2rdf.analysis.summary import analyze_shipped

    report, _ = analyze_shipped(vault)
    return [_result(check, items) for check, items in report.conflicts.by_check()]


def own_result(vault: Vault, check: "OwnCheck") -> Json:
    from kg2rdf.analysis.summary import run_own_check

    result = run_own_check(vault, check)
    return _result(check, result) | {"notices": result.notices}


def _no_such_check(key: str, keys: Sequence[str]) -> Kg2rdfError:
    hint = did_you_mean(key, keys) or f" They are: {', '.join(keys)}." * bool(keys)
    return Kg2rdfError(f'No check is called "{key}".{hint}')


def _narrowed(result: Json, request: Request) -> Json:
    """To one page, of the conflicts that involve the note at `path` if that is given."""
    (path,) = texts(request, "path")
    items = [
        item
        for item in result["items"]
        if not path or any(part["path"] == path for part in (*item["notes"], *item["evidence"]))
    ]
    shown, paging = one_page(items, page_number(request), _A_PAGE)
    return result | {"count": len(items), "items": shown, "paging": paging}


def routes(backend: Backend) -> list[Route]:
    kept_checks = KeptReport(backend, lambda: backend.page(None, all_checks))
    kept_shipped = KeptReport(backend, lambda: backend.page(None, shipped_results))
    kept_own: dict[str, KeptReport[Json]] = {}

    async def checks(request: Request) -> Json:
        """Those that an address of /conflicts chooses, and the path of its note."""
        refuse_others(request, ("check", "note", "page"))
        page_number(request)
        (key, note), (listed, _) = texts(request, "check", "note"), await kept_checks.current()
        if not (chosen := [check for check in listed if key in ("", check["key"])]):
            raise _no_such_check(key, [check["key"] for check in listed])
        return {"checks": chosen, "path": note and await backend.page(request, on_snapshot, path_of, note)}

    async def shipped(request: Request) -> list[Json]:
        return [_narrowed(result, request) for result in await kept_shipped.current()]

    async def run(key: str) -> Json:
        """One that fails has an `error`, which is kept like any result."""
        _, own = await kept_checks.current()
        if key not in own:
            raise _no_such_check(key, list(own))
        try:
            return await backend.query(None, own_result, own[key])
        except Unavailable:
            raise
        except Kg2rdfError as error:
            return _about(own[key]) | {"items": [], "error": str(own[key].blame(error))}

    async def own_check(request: Request) -> Json:
        (key,), (_, own) = texts(request, "check"), await kept_checks.current()
        for gone in kept_own.keys() - own.keys():
            del kept_own[gone]
        return _narrowed(
            await kept_own.setdefault(key, KeptReport(backend, lambda: run(key))).current(), request
        )

    return [
        json_route("/checks", checks),
        json_route("/conflicts", shipped),
        json_route("/own-check", own_check),
    ]
