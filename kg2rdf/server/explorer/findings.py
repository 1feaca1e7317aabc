"""What `kg2rdf validate` finds, with the proof of each inconsistency, by code, type or note."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.grouping import grouped
from kg2rdf.core.reasoning.inconsistency import inconsistencies
from kg2rdf.core.validation.descriptions import describe
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.rulebook import FILE_FINDINGS
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, path_of
from kg2rdf.server.explorer.paging import one_page, page_number
from kg2rdf.server.explorer.parameters import refuse_others
from kg2rdf.server.explorer.proofs import ProofSteps
from kg2rdf.server.explorer.remedies import from_root
from kg2rdf.server.explorer.routing import KeptReport, json_route, on_snapshot, switch, texts
from kg2rdf.server.explorer.tables.outline import kept_outline
from kg2rdf.session.coverage_wording import coverage_lines
from kg2rdf.session.explaining import Proofs
from kg2rdf.session.inconsistent import INCONSISTENT
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.validating import validate
from kg2rdf.session.vault import Vault

_A_PAGE = 100


class Found(NamedTuple):
    finding: Json
    paths: frozenset[str]
    """The files that it concerns. An inconsistency concerns each note that has a part in it."""


class Report(NamedTuple):
    found: list[Found]
    """Errors first."""
    codes: dict[str, str]
    """Every code that there is, with what it stands for if some finding has it."""
    coverage: list[str]
    notices: list[str]
    """Such as a slip in one of the user's shapes, which then finds nothing."""


class _Proved(NamedTuple):
    claim: str
    places: set[tuple[str | None, int | None]]
    """Of its causes, and with no line, of the notes that the claim names."""
    proof: Json


def _proved(snapshot: Snapshot) -> Iterator[_Proved]:
    """A finding has the causes of an inconsistency only as text."""
    proofs, steps = Proofs(snapshot), ProofSteps(snapshot)
    for found in inconsistencies(proofs.space, snapshot.rules_with_data()):
        names, reasons = proofs.places.names(found.terms), proofs.explain(found.steps[-1].triple).reasons
        claim = " ".join(names.get(word, word) for word in found.says).replace(" ,", ",")
        proof = steps.of(reasons)
        # The last triple is the reasoner's own mark, which means the claim.
        proof["steps"][-1] |= {"source": f"{claim}.", "edge": "", "target": ""}
        named = {(snapshot.iris.path(term[1:-1]), None) for term in found.terms if term[0] == "<"}
        yield _Proved(claim, {*named, *((reason.path, reason.line) for reason in reasons)}, proof)


def _with_proofs(snapshot: Snapshot, findings: Sequence[Finding]) -> list[Found]:
    is_inconsistent = any(finding.code == INCONSISTENT for finding in findings)
    by_claim = grouped((one.claim, one) for one in _proved(snapshot)) if is_inconsistent else {}

    def found(finding: Finding) -> Found:
        shown = finding.to_json() | {
            "remedy": finding.remedy,
            "text": finding.text[:300],
            "fixable": finding.fixable,
            "is_note": finding.path in snapshot.names.notes,
        }
        alike = by_claim.get(finding.message.partition(". Because: ")[0], [])
        here = [one for one in alike if (finding.path, finding.line) in one.places] or alike
        if finding.code != INCONSISTENT or not here:
            return Found(shown, frozenset([finding.path]))
        alike.remove(proved := here[0])
        paths = frozenset(filter(None, [finding.path, *(path for path, _ in proved.places)]))
        return Found(shown | {"message": f"{proved.claim}.", "proof": proved.proof}, paths)

    return sorted(map(found, findings), key=lambda one: one.finding["severity"] != "ERROR")


def report(vault: Vault) -> Report:
    with progress.overheard() as heard:
        findings, covered, rules = validate(vault.session, (), (), None, (), (), None)
    codes = dict.fromkeys([*FILE_FINDINGS, INCONSISTENT, *(rule.code for rule in rules)], "")
    codes |= {code: describe(one, rules).short for code, one in {one.code: one for one in findings}.items()}
    coverage = list(coverage_lines(covered))
    if baseline := vault.session.settings().baseline:
        coverage.append(f"Those in the baseline {baseline.name} are left out.")
    return Report(on_snapshot(vault, _with_proofs, findings), codes, coverage, from_root(vault, heard))


def _code_start(given: str, codes: Collection[str]) -> str:
    """In capitals."""
    start = given.strip().upper()
    if not any(code.upper().startswith(start) for code in codes):
        hint = did_you_mean(start, codes, 2) or " Give a code such as KG301, or its start, such as KG3."
        raise Kg2rdfError(f'No code of a finding starts with "{given}".{hint}')
    return start


def _severities(found: Sequence[Found]) -> Json:
    errors = sum(one.finding["severity"] == "ERROR" for one in found)
    return {"errors": errors, "warnings": len(found) - errors}


def routes(backend: Backend) -> list[Route]:
    kept = KeptReport(backend, lambda: backend.page(None, report))

    async def within(request: Request) -> tuple[Report, list[Found]]:
        """Those of the note and the type that the request names."""
        note, name = texts(request, "note", "type")
        untyped, inferred = switch(request, "untyped"), switch(request, "inferred")
        chosen = [{await backend.page(request, on_snapshot, path_of, note)}] if note else []
        if name or untyped:
            outline = await kept_outline(backend, name, untyped, inferred).current()
            chosen.append(outline.paths)
        whole = await kept.current()
        return whole, [one for one in whole.found if all(not one.paths.isdisjoint(p) for p in chosen)]

    async def findings(request: Request) -> Json:
        refuse_others(request, ("code", "note", "type", "untyped", "inferred", "page"))
        whole, found = await within(request)
        start = _code_start(request.query_params.get("code", ""), whole.codes)
        chosen = [one.finding for one in found if one.finding["code"].upper().startswith(start)]
        shown, paging = one_page(chosen, page_number(request), _A_PAGE)
        codes = sorted(Counter(one.finding["code"] for one in found).items())
        return _severities(found) | {
            "codes": [[code, number, whole.codes[code]] for code, number in codes],
            "count": len(chosen),
            "findings": shown,
            "paging": paging,
            "coverage": whole.coverage,
            "notices": whole.notices,
        }

    async def marks(request: Request) -> Json:
        """The counts of a type's table: of all its notes, and of each `path`."""
        _, found = await within(request)
        wanted = set(request.query_params.getlist("path"))
        by_path = grouped((path, one) for one in found for path in one.paths & wanted)
        return _severities(found) | {"paths": {path: _severities(by_path[path]) for path in sorted(by_path)}}

    return [json_route("/findings", findings), json_route("/finding-marks", marks)]
