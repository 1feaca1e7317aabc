"""`Vault.validate`: which paths and codes are reported."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.paths import PathLike, can_refer, path_filter
from kg2rdf.base.settings import user_file
from kg2rdf.core.model import Model
from kg2rdf.core.validation.findings import Finding, beyond_baseline, in_order
from kg2rdf.core.validation.rulebook import LINK_CODES, Rule
from kg2rdf.core.validation.selection import CodeSelection
from kg2rdf.session.coverage import Coverage, coverage
from kg2rdf.session.findings import (
    UserShapes,
    own_findings,
    read_shapes_to_run,
    read_user_shapes,
    seen_by,
    user_findings,
)
from kg2rdf.session.inconsistent import INCONSISTENT, inconsistent, terms_read
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.undeclared import terms_in_doubt


class Validation(NamedTuple):
    findings: list[Finding]
    covered: Coverage
    rules: list[Rule]
    """The product's and the user's."""


def _rules(model: Model, users: UserShapes | None) -> list[Rule]:
    return [*model.rulebook.rules.values(), *(users.rules.values() if users else ())]


def known_codes(model: Model, users: UserShapes | None = None) -> set[str]:
    return {rule.code for rule in _rules(model, users)}


def configured_findings(snapshot: Snapshot, within: Callable[[str], bool]) -> list[Finding]:
    """Those of the product's own shapes that kg2rdf.toml selects, for a report that lists them."""
    selection, codes = CodeSelection(snapshot.settings), known_codes(snapshot.model)
    if selection.unknown(codes):  # it may be a code of the user's own shapes
        codes = known_codes(snapshot.model, read_user_shapes(snapshot.settings.shapes))
    skip = selection.skipped(codes)
    found = () if INCONSISTENT in skip else inconsistent(snapshot, within)
    return in_order([*own_findings(snapshot, False, skip, within), *found])


def validate(
    session: Session,
    paths: Sequence[PathLike],
    shapes: Sequence[PathLike],
    links: bool | None,
    select: Sequence[str],
    ignore: Sequence[str],
    baseline: PathLike | None,
) -> Validation:
    settings = session.settings()
    within, absent = path_filter(settings.root, paths)
    files = dict.fromkeys([*settings.shapes, *(user_file(path, settings.root) for path in shapes)])
    users = read_shapes_to_run(list(files))
    selection = CodeSelection(settings, select, ignore)
    with_links = (
        settings.links or any(c in selection.selected for c in LINK_CODES) if links is None else links
    )

    def scope(model: Model) -> frozenset[str] | None:
        read = terms_read(model) if selection.keeps(INCONSISTENT) else set()
        if users or settings.engine != "fast" or read is None:
            return None
        return frozenset(model.rulebook.terms(with_links) | read | terms_in_doubt(model))

    def job(snapshot: Snapshot) -> Validation:
        skip = selection.skipped(known_codes(snapshot.model, users))
        others = [p for p in snapshot.names.others if can_refer(p) and within(p)] if with_links else []
        census = snapshot.indexes.census(within, tuple(paths))
        found = [
            Finding("ERROR", "KG001", path, "The path does not exist.", None, "Check its spelling.")
            for path in absent
        ]
        found += own_findings(snapshot, with_links, skip, within)
        if others:
            from kg2rdf.session.file_findings import file_findings

            found += file_findings(snapshot, others)
        try:
            found += () if INCONSISTENT in skip else inconsistent(snapshot, within)
        except ClosureTooLarge as error:
            raise error.with_advice(f"To check all but consistency, pass --ignore {INCONSISTENT}.") from None
        seen = seen_by(snapshot, users) if users else None
        found += user_findings(snapshot, users, seen, within) if users and seen else ()
        kept = in_order(finding for finding in found if finding.code not in skip)
        if not absent and not others and not census.chosen:  # last, since a job may be stopped and run again
            progress.notice(f"There are no notes to check in {paths[0] if paths else settings.root}.")
        return Validation(kept, coverage(snapshot, users, seen, census), _rules(snapshot.model, users))

    result = session.read(job, scope, needs_store=bool(users))
    known = user_file(baseline, settings.root) if baseline else settings.baseline
    return result._replace(findings=beyond_baseline(result.findings, known)) if known else result
