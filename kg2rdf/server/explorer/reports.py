"""The reports that the commands also give: findings, conflicts, strength and search."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kg2rdf.base.jsonform import json_value
from kg2rdf.base.paths import real_path_inside
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.session.vault import Vault

if TYPE_CHECKING:
    from kg2rdf.analysis.checks import Check
    from kg2rdf.analysis.conflicts import Conflict
    from kg2rdf.analysis.own_checks import OwnCheck

_MOST_RESULTS = 30
_MOST_LISTED = _MOST_CONFLICTS = 200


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


def search(vault: Vault, words: str, kind: str = "") -> Json:
    from kg2rdf.search import search

    most = _MOST_RESULTS if words.strip() else _MOST_LISTED
    found = search(vault, words, type=kind or None, limit=most + 1, notes_only=True)
    # The index also holds skills, which are not notes, and a file can become a symlink after the scan.
    hits = (hit for hit in found.results[:most] if real_path_inside(vault.root, hit.path))
    return {
        "results": [hit.to_json() for hit in hits if ".skills" not in hit.path.split("/")],
        "more": len(found) > most,
    }
