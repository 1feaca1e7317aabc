"""The findings of a snapshot."""

import functools
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, CONTENTS, text_of
from kg2rdf.core.contents.terms import EVERY_GRAPH
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.graph import ShapesError, ShapesGraph
from kg2rdf.core.store.dataset import REASONED, Dataset
from kg2rdf.core.validation.findings import Finding, without_hints
from kg2rdf.core.validation.rulebook import FIELD_CODES, LINK_CODES, Rule, read_all_rules
from kg2rdf.session.building.checking import refresh_results
from kg2rdf.session.cache.state import Worded
from kg2rdf.session.snapshot import Snapshot

if TYPE_CHECKING:
    from kg2rdf.core.mapping.statements import Statements
    from kg2rdf.core.shacl.files import ShapeFiles
    from kg2rdf.core.validation.wording import NoteSource, Wording
    from kg2rdf.session.dead_links import DeadLinks


class UserShapes(NamedTuple):
    """All of a user's shapes files, as one graph."""

    files: "ShapeFiles"
    graph: ShapesGraph
    rules: Mapping[str, Rule]


def read_user_shapes(paths: Sequence[Path]) -> UserShapes | None:
    if not paths:
        return None
    from kg2rdf.core.shacl.files import ShapeFiles

    files = ShapeFiles(paths)
    if not files.graph.targeted():
        raise files.located(
            ShapesError("No shape here has a target, so none would run. Add one, such as sh:targetClass.")
        )
    return UserShapes(files, files.graph, read_all_rules(files.graph))


def read_shapes_to_run(paths: Sequence[Path]) -> UserShapes | None:
    """Also refuses what cannot be run, and gives notice of what is likely a slip."""
    if shapes := read_user_shapes(paths):
        from kg2rdf.core.shacl.audit import audit

        for notice in audit(shapes.files):
            progress.notice(notice)
    return shapes


def seen_by(snapshot: Snapshot, shapes: UserShapes) -> Dataset:
    """The graph that a user's shapes see: the reasoned one, with what their own rules conclude."""
    from kg2rdf.core.shacl.contents import contents_named
    from kg2rdf.core.shacl.rules import rules_in

    return snapshot.with_rules(rules_in(shapes.files), contents_named(shapes.graph, snapshot.prefixes))


def as_run_on(dataset: Dataset, shapes: ShapesGraph) -> ShapesGraph:
    from kg2rdf.core.shacl.contents import open_to_contents

    return shapes if EVERY_GRAPH.isdisjoint(dataset.named_graphs()) else open_to_contents(shapes)


def _wording(snapshot: Snapshot, dataset: Dataset, graphs: Sequence[str]) -> "Wording":
    # Imported late: most runs take their findings from the cache, already worded.
    from kg2rdf.core.validation.wording import Wording

    return Wording(dataset, graphs, snapshot.iris, snapshot.model.ontology)


def _once_each(findings: Sequence[Finding], unreadable: bool) -> list[Finding]:
    """A value may break the rules of several types, and frontmatter that does not parse lacks every field.

    The gravest is kept, and of those the one that expects least.
    """
    kept: dict[object, Finding] = {}
    ordered = sorted(findings, key=lambda item: (item.severity, len(item.message), item.remedy, item._shacl))
    for number, finding in enumerate(ordered):
        if finding.code not in FIELD_CODES:
            kept[number] = finding
        elif not (unreadable and finding.code == "KG600"):
            kept.setdefault((finding.code, finding.line, without_hints(finding.message)), finding)
    return list(kept.values())


def _mapped(snapshot: Snapshot, path: str) -> "Statements | None":
    return snapshot.mapped(path) if path in snapshot.names.notes else None


def _source(
    snapshot: Snapshot, path: str, mapped: "Statements | None", contents: bool = False
) -> "NoteSource":
    from kg2rdf.core.validation.wording import NoteSource

    if mapped is None:
        return NoteSource(path)
    statements = mapped.within(None) + (snapshot.contents_of(mapped) if contents else [])
    return NoteSource(path, statements, mapped.facts.note.text.split("\n"))


def _dead_links(snapshot: Snapshot) -> "DeadLinks":
    from kg2rdf.session.dead_links import DeadLinks

    return DeadLinks(snapshot)


def _word(snapshot: Snapshot, wording: "Wording", dead: "DeadLinks", path: str, found: set[Result]) -> Worded:
    book, names = snapshot.model.rulebook, snapshot.names
    source = _source(snapshot, path, mapped := _mapped(snapshot, path))
    of_links = (result for result in found if book.rules[result.shape].code in ("KG520", "KG521"))
    faults = found - {result for result in of_links if mapped and not dead.is_dead(result.focus, mapped)}
    names.asked_near.clear()
    findings = [
        one for result in faults for one in wording.findings(book.rules[result.shape], result, source)
    ]
    used = {result.shape: book.rules[result.shape] for result in found}
    has_anchors = any(rule.code == "KG521" for rule in used.values())
    wider = [shape for shape, rule in used.items() if not rule.local and rule.code != "KG521"]
    return Worded(
        found,
        _once_each(findings, path in names.notes and names.notes[path].unreadable),
        frozenset().union(*map(book.reads, wider)),
        frozenset(names.asked_near),
        any(rule.code in LINK_CODES or rule.suggests in ("file", "link") for rule in used.values()),
        dead.anchored_in(mapped) if mapped and has_anchors else {},
    )


def own_findings(
    snapshot: Snapshot, links: bool = False, skip: Collection[str] = (), within: Callable[[str], bool] = bool
) -> Iterator[Finding]:
    """From the product's own shapes, for the paths that are `within`, and in no order."""
    state, rules = snapshot.state, snapshot.model.rulebook.rules
    for path, reason in snapshot.warnings:
        if within(path) and "KG002" not in skip and not snapshot.settings.passes_over(path):
            message = f"This is left out: {reason}."
            yield Finding("WARN", "KG002", path, message, None, "Mend it, or exclude it.")
    results = refresh_results(snapshot.store.readable, state, snapshot.settings, links, skip)
    wording = functools.cache(lambda: _wording(snapshot, snapshot.store.readable(), [ASSERTED]))
    dead = functools.cache(lambda: _dead_links(snapshot))
    for path, found in snapshot.indexes.by_note(results).items():
        if not within(path):
            continue
        if links:  # the cache does not follow the files that a vault leaves out, so each run looks for them
            missing = (result for result in found if rules[result.shape].code == "KG522")
            found = found - {r for r in missing if not dead().lacks_file(text_of(r.value), path)}
        if not found:
            continue
        kept = state.checked.worded.get(path)
        if not (
            kept and kept.results == found and (not kept.anchored or _are_current(snapshot, kept.anchored))
        ):
            kept = state.checked.worded[path] = _word(snapshot, wording(), dead(), path, found)
            state.dirty = True
        yield from kept.findings


def _are_current(snapshot: Snapshot, digests: Mapping[str, bytes]) -> bool:
    records = snapshot.state.records
    return all(path in records and records[path][0] == digest for path, digest in digests.items())


def user_findings(
    snapshot: Snapshot, shapes: UserShapes, dataset: Dataset, within: Callable[[str], bool]
) -> Iterator[Finding]:
    """A user's shapes are run whole each time. `dataset` is the one from `seen_by`."""
    from kg2rdf.core.shacl.validator import validate_dataset
    from kg2rdf.core.validation.user_wording import UserWording
    from kg2rdf.session.hints.shape_terms import on_shape_terms
    from kg2rdf.session.imported_view import imported_view

    try:
        view = imported_view(snapshot, shapes.graph)
        results = validate_dataset(view.dataset if view else dataset, as_run_on(dataset, shapes.graph))
    except ShapesError as error:
        raise shapes.files.located(error) from None
    for notice in on_shape_terms(snapshot, shapes.files, dataset):
        progress.notice(notice)
    paths = {
        path: Path(os.path.relpath(path, snapshot.settings.root)).as_posix() for path in shapes.files.triples
    }
    wording = UserWording(_wording(snapshot, dataset, REASONED), shapes.files, shapes.rules, paths)
    results = set(map(view.of_the_vault, results)) if view else results
    placed = grouped(
        (path, (result, stated)) for result in results for path, stated in wording.places(result)
    )
    for path, found in placed.items():
        if within(path) and not snapshot.settings.is_unchecked(path):
            source = _source(snapshot, path, _mapped(snapshot, path), CONTENTS in dataset.named_graphs())
            yield from (wording.finding(result, source, stated) for result, stated in found)
