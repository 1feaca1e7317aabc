"""`analyze`: the typed graph in figures, how it has drifted from the ontology, and its conflicts."""

import functools
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

from kg2rdf.analysis.aside import refuse_aside
from kg2rdf.analysis.checks import checks
from kg2rdf.analysis.conflicts import CheckResult, Conflict, Conflicts, find_conflicts
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.own_checks import OwnCheck, own_checks
from kg2rdf.analysis.pasting import vault_options
from kg2rdf.analysis.remembering import remembered_analysis
from kg2rdf.analysis.report import NOT_IN_JSON, Report
from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import PathLike, existing_path_filter
from kg2rdf.base.terms import KG, edge_name
from kg2rdf.core.export.edges import Row, source_name
from kg2rdf.core.model import Model
from kg2rdf.core.ontology.model import Ontology
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.core.validation.findings import Finding
from kg2rdf.session.exporting import edge_rows
from kg2rdf.session.inconsistent import terms_read
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.validating import configured_findings
from kg2rdf.session.vault import Vault

_TOP = 20
_TYPES = (f"{KG}type", f"{KG}matchedType")
_QUERIES = (
    "typed-edges",
    "withdrawn-edges",
    "edges-from",
    "graph-notes",
    "legacy-notes",
    "missing",
    "successors",
)
"""Those under graph/ that the summary and every check's evidence read."""

Ranking = tuple[tuple[str, int], ...]


class Drift(Report):
    unknown_edge_types: dict[str, int]
    unknown_node_types: dict[str, int]
    unused_edge_types: tuple[str, ...]
    unused_node_types: tuple[str, ...]


class Analysis(Report):
    """A note is its kg.id, or its name if it has none."""

    notes: int
    graph_notes: int
    edge_count: int
    edge_types: dict[str, int]
    node_types: dict[str, int]
    top_degree: Ranking
    top_outgoing: Ranking
    top_incoming: Ranking
    orphan_nodes: tuple[str, ...]
    unresolved_targets: tuple[Row, ...]
    legacy_edges: tuple[Row, ...]
    scan_findings: tuple[Finding, ...]
    drift: Drift
    conflicts: Conflicts
    titles: dict[str, str] = field(repr=False)
    """Of the notes in the rankings and in `orphan_nodes`."""
    typed_notes: int = 0
    """How many notes `node_types` counts."""
    set_aside: int = 0
    """How many templates and excluded files were left out."""
    has_schema: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    uses_kg: bool = field(default=True, repr=False, metadata=NOT_IN_JSON)
    """Whether any note has `kg` or `relationships`. If none has, `related` is an ordinary property."""

    def to_json(self) -> dict[str, Any]:
        about = {check.key: check.to_json() for check, _ in self.conflicts.by_check()}
        return super().to_json() | {"checks": about}


def scope(model: Model) -> frozenset[str] | None:
    """The properties and classes that the report reads, or None for all."""
    if (reasoned := terms_read(model)) is None:
        return None
    terms = {*_TYPES, f"{KG}path", *model.rulebook.terms(False), *reasoned}
    for check in checks():
        if (read := check.terms_read(model)) is None:
            return None
        terms |= read
    return frozenset(terms.union(*(iris_in(named_query(f"graph/{name}").text) for name in _QUERIES)))


def _most_first(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]


def _by_count(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=_most_first))


def _own_types(ontology: Ontology) -> tuple[set[str], set[str]]:
    """The edge types and node types whose disuse is news: of a schema, not those that it only takes over."""
    if not ontology.has_schema:
        return set(ontology.edges), set(ontology.node_types)
    from kg2rdf.core.ontology.reader import read_ontology

    shipped = read_ontology()
    edges = {name for name, edge in ontology.edges.items() if edge != shipped.edges.get(name)}
    return (
        edges | {ontology.edge_of(rule) for rule in ontology.all_fields() if rule.kind == "link"},
        {name for name, kind in ontology.node_types.items() if kind != shipped.node_types.get(name)},
    )


def _drift(ontology: Ontology, edge_types: Mapping[str, int], node_types: Mapping[str, int]) -> Drift:
    own_edges, own_nodes = _own_types(ontology)
    in_use = ontology.with_supertypes(*node_types) if ontology.has_schema else node_types
    return Drift(
        {name: n for name, n in edge_types.items() if name not in ontology.edges},
        {name: n for name, n in node_types.items() if name not in ontology.node_types},
        tuple(sorted(own_edges.difference(edge_types))),
        tuple(sorted(own_nodes.difference(in_use))),
    )


def _figures(graph: NoteGraph, within: Callable[[str], bool]) -> dict[str, Any]:
    """The fields of an `Analysis`, but for its findings and conflicts."""
    progress.step("Analysing")
    snapshot = graph.vault
    names, ontology = snapshot.names, snapshot.model.ontology
    chosen = list(filter(within, names.notes))
    paths = {snapshot.iris.of(p): p for p in chosen if not snapshot.settings.obsidian.sets_aside(p)}
    if not paths and 0 < len(chosen) < len(names.notes):
        refuse_aside(snapshot.settings, min(chosen))
    every = graph.rows("graph/typed-edges")
    edges = [row for row in every if row[1] in paths]
    outgoing = Counter(paths[row[1]] for row in edges)
    incoming = Counter(paths[row[3]] for row in every if row[3] in paths)
    edge_types = Counter({edge_name(iri): n for iri, n in Counter(row[2] for row in edges).items()})
    typed = [(iri, kind) for term in _TYPES for iri, kind, _ in graph.values(term) if iri in paths]
    node_types = Counter(kind for _, kind in typed)
    graph_notes = sorted(paths[iri] for (iri,) in graph.rows("graph/graph-notes") if iri in paths)
    titles: dict[str, str] = {}

    profile = snapshot.settings.profile

    def named(path: str) -> str:
        name = names.notes[path].id or source_name(names, path, profile)
        titles[name] = names.title(path)
        return name

    def top(counts: Counter[str], missing: Iterable[Row] = ()) -> Ranking:
        """`missing` are edges whose targets count too, though they are no notes."""
        best = [
            (named(path), count) for path, count in heapq.nsmallest(_TOP, counts.items(), key=_most_first)
        ]
        targets = [(row["target_id"] or row["target"], row["target"]) for row in missing]
        for name, title in targets:
            titles.setdefault(name, title)
        best += sorted(Counter(name for name, _ in targets).items())
        return tuple(sorted(best, key=lambda item: -item[1])[:_TOP])

    def rows(iris: Iterable[str]) -> Iterable[dict[str, Any]]:
        return edge_rows(snapshot, sorted({paths[iri] for iri in iris if iri in paths}))

    unresolved = tuple(
        row
        for row in rows(edge[1] for edge in edges if edge[3] in graph.missing)
        if not row["target_path"] and not names.resolve(row["target"], row["source_path"]).attachment
    )
    missing = unresolved if profile else ()
    orphans = [named(path) for path in graph_notes if path not in outgoing and path not in incoming]
    legacy = rows(iri for (iri,) in graph.rows("graph/legacy-notes"))
    return {
        "notes": len(paths),
        "graph_notes": len(graph_notes),
        "edge_count": len(edges),
        "edge_types": _by_count(edge_types),
        "node_types": _by_count(node_types),
        "top_degree": top(outgoing + incoming, missing),
        "top_outgoing": top(outgoing),
        "top_incoming": top(incoming, missing),
        "orphan_nodes": tuple(sorted(orphans) if profile else orphans),
        "unresolved_targets": unresolved,
        "legacy_edges": tuple(row for row in legacy if row["legacy"]),
        "drift": _drift(ontology, _by_count(edge_types), _by_count(node_types)),
        "titles": titles,
        "typed_notes": len(dict(typed)),
        "set_aside": len(chosen) - len(paths),
        "has_schema": ontology.has_schema,
        "uses_kg": names.uses_kg,
    }


def _analysis(
    snapshot: Snapshot,
    within: Callable[[str], bool],
    thresholds: Mapping[str, float],
    own: Sequence[OwnCheck],
) -> Analysis:
    """The findings and the user's checks can go by outside data and the date, so the cache keeps only the rest."""
    findings, shipped = tuple(configured_findings(snapshot, within)), checks()
    graph = functools.cache(lambda: NoteGraph(snapshot.dataset().select, snapshot))

    def work() -> tuple[dict[str, Any], dict[str, list[dict[str, Any]]]]:
        figures, found = _figures(graph(), within), find_conflicts(graph(), shipped, within, thresholds)
        return figures, {key: list(map(vars, conflicts)) for key, conflicts in found.items()}

    chosen = bytes(map(within, ["", *snapshot.names.notes]))
    question = "analyze", chosen.hex(), thresholds, vault_options(snapshot.settings)
    figures, fields = remembered_analysis(snapshot, question, work, (check.query for check in shipped))
    results = {check.key: CheckResult.of(check, map(Conflict.of, fields[check.key])) for check in shipped}
    results |= find_conflicts(graph(), own, within, thresholds) if own else {}
    return Analysis(**figures, scan_findings=findings, conflicts=Conflicts.of(results))


def _own_checks(vault: Vault) -> list[OwnCheck]:
    settings = vault.session.settings()
    for notice in settings.on_unmatched("checks"):
        vault.session.tell(notice)
    return own_checks(settings)


def analyze(
    vault: Vault,
    paths: PathLike | Sequence[PathLike] = (),
    *,
    cause_threshold: float | None = None,
    effect_threshold: float | None = None,
) -> Analysis:
    """The report on the typed graph. `paths`, taken from the root, limit what is reported."""
    within = existing_path_filter(vault.root, paths)
    given = {"cause_threshold": cause_threshold, "effect_threshold": effect_threshold}
    thresholds = {name: value for name, value in given.items() if value is not None}
    for name, value in thresholds.items():
        if not 0 <= value <= 1:
            option = f"--{name.replace('_', '-')}"
            raise Kg2rdfError(f"{option} is a similarity, from 0 to 1. It cannot be {value}.")
    own = _own_checks(vault)
    return vault.session.read(lambda s: _analysis(s, within, thresholds, own), None if own else scope)


# A server takes the report in parts, so that each of the user's queries runs in the sandbox under a query's limits.


def analyze_shipped(vault: Vault, paths: Sequence[PathLike] = ()) -> tuple[Analysis, list[OwnCheck]]:
    """The report without the user's checks, and those checks."""
    within, own = existing_path_filter(vault.root, paths), _own_checks(vault)
    return vault.session.read(lambda snapshot: _analysis(snapshot, within, {}, ()), scope), own


def run_own_check(vault: Vault, check: OwnCheck, paths: Sequence[PathLike] = ()) -> CheckResult:
    within = existing_path_filter(vault.root, paths)

    def job(snapshot: Snapshot) -> CheckResult:
        return find_conflicts(NoteGraph(snapshot.dataset().select, snapshot), [check], within, {})[check.key]

    return vault.session.read(job)


def with_results(report: Analysis, results: Iterable[CheckResult]) -> Analysis:
    found = {check.key: items for check, items in report.conflicts.by_check()}
    return replace(report, conflicts=Conflicts.of(found | {result.check.key: result for result in results}))
