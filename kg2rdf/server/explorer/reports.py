"""The reports that the commands also give: findings, conflicts and strength."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.jsonform import json_value
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.routing import (
    KeptReport,
    json_route,
    texts,
)
from kg2rdf.session.sandbox.pool import Unavailable
from kg2rdf.session.vault import Vault

if TYPE_CHECKING:
    from kg2rdf.analysis.checks import Check
    from kg2rdf.analysis.conflicts import Conflict
    from kg2rdf.analysis.own_checks import OwnCheck

_MOST_CONFLICTS = 200
_MOST_FINDINGS = 500


def findings(vault: Vault) -> list[Json]:
    notes = vault.session.read(lambda snapshot: snapshot.names.notes)
    return [
        {
            **f.to_json(),
            "remedy": f.remedy,
            "text": f.text[:300],
            "fixable": f.fixable,
            "is_note": f.path in notes,
        }
        for f in vault.validate()
    ]


def _section(check: "Check", items: Sequence["Conflict"]) -> Json:
    shown = [
        item.to_json() | {"wording": item.wording.lines, "advice": json_value(item.wording.advice)}
        for item in items[:_MOST_CONFLICTS]
    ]
    return check.to_json() | {"count": len(items), "items": shown}


def conflicts(vault: Vault) -> tuple[Json, list["OwnCheck"]]:
    """Those of the shipped checks, and the user's checks that are still to run."""
    from kg2rdf.analysis.summary import analyze_shipped

    report, own = analyze_shipped(vault)
    return {check.key: _section(check, items) for check, items in report.conflicts.by_check()}, own


def own_conflicts(vault: Vault, check: "OwnCheck") -> Json:
    from kg2rdf.analysis.summary import run_own_check

    result = run_own_check(vault, check)
    return _section(check, result) | {"notices": result.notices}


def strength(vault: Vault, a: str, b: str) -> Json:
    from kg2rdf import analysis

    if a and b:
        return (pair := analysis.strength(vault, a, b)).to_json() | {"most": pair.most.to_json()}
    found = analysis.strength(vault, a or b)
    return found.to_json() | {"most": found.connections[0].most.to_json() if found.connections else {}}


async def _all_conflicts(backend: Backend) -> Json:
    """A check of the user's that fails has an `error`, and the others are still shown."""
    found, own = await backend.page(None, conflicts)
    for check in own:
        try:
            found[check.key] = await backend.query(None, own_conflicts, check)
        except Unavailable:
            raise
        except Kg2rdfError as error:
            found[check.key] = check.to_json() | {"count": 0, "items": [], "error": str(check.blame(error))}
    return found


def routes(backend: Backend) -> list[Route]:
    kept_findings = KeptReport(backend, lambda: backend.page(None, findings))
    kept_conflicts = KeptReport(backend, lambda: _all_conflicts(backend))

    async def chosen_findings(request: Request) -> Json:
        code, path = texts(request, "code", "path")
        found = [item for item in await kept_findings.current() if path in ("", item["path"])]
        chosen = [item for item in found if item["code"].startswith(code)]
        chosen.sort(key=lambda item: item["severity"] != "ERROR")
        return {
            "codes": sorted(Counter((item["code"], item["severity"]) for item in found).items()),
            "count": len(chosen),
            "findings": chosen[:_MOST_FINDINGS],
        }

    return [
        json_route("/findings", chosen_findings),
        json_route("/conflicts", lambda _: kept_conflicts.current()),
        json_route("/strength", lambda request: backend.page(request, strength, *texts(request, "a", "b"))),
    ]
