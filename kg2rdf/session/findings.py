"""The findings of a snapshot."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.store.dataset import REASONED, Dataset
from kg2rdf.core.validation.findings import Finding, without_hints
from kg2rdf.core.validation.rulebook import FIELD_CODES, Rule, read_all_rules
from kg2rdf.session.building.checking import refresh_results
from kg2rdf.session.snapshot import Snapshot

if TYPE_CHECKING:
    from kg2rdf.core.validation.wording import Wording


class UserShapes(NamedTuple):
    path: Path
    graph: ShapesGraph
    rules: Mapping[str, Rule]


def read_user_shapes(paths: Sequence[Path]) -> list[UserShapes]:
    if not paths:
        return []
    from kg2rdf.core.store.rdffile import read_rdf

    graphs = [ShapesGraph(read_rdf(path, "shapes file", f"user{n}n")) for n, path in enumerate(paths)]
    for path, graph in zip(paths, graphs, strict=True):
        if not graph.targeted():
            remedy = "Add one, such as sh:targetClass."
            raise Kg2rdfError(f"No shape here has a target, so none would run. {remedy}", path)
    return [UserShapes(path, graph, read_all_rules(graph)) for path, graph in zip(paths, graphs, strict=True)]


def _by_note(snapshot: Snapshot, results: Iterable[Result], elsewhere: str) -> dict[str, set[Result]]:
    grouped: dict[str, set[Result]] = {}
    for result in results:
        grouped.setdefault(snapshot.iris.owner(result.focus[1:-1]) or elsewhere, set()).add(result)
    return {
        path: found for path, found in grouped.items() if not snapshot.settings.obsidian.is_template(path)
    }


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


def _word(
    snapshot: Snapshot, path: str, results: Iterable[Result], rules: Mapping[str, Rule], wording: "Wording"
) -> list[Finding]:
    from kg2rdf.core.validation.wording import NoteSource

    source = NoteSource(path)
    if path in snapshot.names.notes:
        mapped = snapshot.mapped(path)
        source = NoteSource(path, mapped.within(None), mapped.facts.note.text.split("\n"))
    return [wording.finding(rules[result.shape], result, source) for result in results]


def own_findings(
    snapshot: Snapshot, links: bool = False, skip: Collection[str] = (), within: Callable[[str], bool] = bool
) -> Iterator[Finding]:
    """From the product's own shapes, for the paths that are `within`, and in no order."""
    state, rules = snapshot.state, snapshot.model.rulebook.rules
    for path, reason in snapshot.warnings:
        if within(path) and "KG002" not in skip:
            message = f"This is left out: {reason}."
            yield Finding("WARN", "KG002", path, message, None, "Mend it, or exclude it.")
    results = refresh_results(snapshot.store.readable(), state, snapshot.settings, links, skip)
    reported = (result for result in results if rules[result.shape].code not in skip)
    wording = None
    for path, found in _by_note(snapshot, reported, ".").items():
        if not within(path):
            continue
        known, findings, _ = state.checked.worded.get(path, (None, [], False))
        if known != found:
            wording = wording or _wording(snapshot, snapshot.store.readable(), [ASSERTED])
            unreadable = path in snapshot.names.notes and snapshot.names.notes[path].unreadable
            findings = _once_each(_word(snapshot, path, found, rules, wording), unreadable)
            used = [rules[result.shape] for result in found]
            if all(rule.local for rule in used):
                state.checked.worded[path] = found, findings, any(rule.suggests == "note" for rule in used)
                state.dirty = True
        yield from findings


def user_findings(snapshot: Snapshot, shapes: UserShapes, within: Callable[[str], bool]) -> Iterator[Finding]:
    """A user's shapes see the reasoned graph, and are run whole each time."""
    from kg2rdf.core.shacl.validator import validate_dataset
    from kg2rdf.session.imported_view import imported_view

    dataset, view = snapshot.with_data(), imported_view(snapshot, shapes.graph)
    try:
        results = validate_dataset(view.dataset if view else dataset, shapes.graph)
    except Kg2rdfError as error:
        raise Kg2rdfError(error.message, shapes.path) from None
    results = set(map(view.of_the_vault, results)) if view else results
    own_path = Path(os.path.relpath(shapes.path, snapshot.settings.root)).as_posix()
    for path, found in _by_note(snapshot, results, own_path).items():
        if within(path):
            yield from _word(snapshot, path, found, shapes.rules, _wording(snapshot, dataset, REASONED))
