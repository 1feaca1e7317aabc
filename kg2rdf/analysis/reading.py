"""Hands an analysis the part of a vault's graph that was asked for."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import TypedDict, TypeVar

from kg2rdf.analysis.computed.notegraph import Narrowing, NoteGraph
from kg2rdf.analysis.computed.source import GraphSettings, Source
from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.paths import in_vault
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, KG, RDFS, field_iri, literal
from kg2rdf.base.text import fold
from kg2rdf.core.store.dataset import Rows
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import Bindings
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot

T = TypeVar("T")

_CORE = ("path", "linksTo", "tag", "type", "MissingNote", "mention", "mentions", "hasAnchor")
_EDGES = ("source", "predicate", "target", "status", "line")


class Selection(TypedDict, total=False):
    """The options that every graph analysis takes."""

    edges: str
    folder: str | Sequence[str]
    tag: str | Sequence[str]
    type: str | Sequence[str]
    tag_edges: bool


def _several(value: str | Sequence[str] | None) -> Sequence[str]:
    return [value] if isinstance(value, str | os.PathLike) else value or ()


def narrowing(settings: Settings, selection: Selection, keep: Sequence[str] = ()) -> Narrowing:
    if unknown := selection.keys() - Selection.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Narrowing(
        choose("value for --edges", selection.get("edges", "all"), ("all", "typed")) == "typed",
        tuple(in_vault(settings.root, folder) for folder in _several(selection.get("folder"))),
        tuple(tag.strip().lstrip("#").rstrip("/").lower() for tag in _several(selection.get("tag"))),
        tuple(fold(name.strip()) for name in _several(selection.get("type"))),
        selection.get("tag_edges", False),
        tuple(keep),
    )


def terms_read(settings: Settings) -> frozenset[str]:
    """One scope for all the analyses, so that a second finds the graph in memory as it needs it."""
    own = settings.table("graph", GraphSettings())
    fields = (own.type_field, own.topics_field, own.description_field, *own.date_fields)
    return frozenset([f"{RDFS}label", *(KG + name for name in _CORE + _EDGES), *map(field_iri, fields)])


def read(session: Session, selection: Selection, job: Callable[..., T], *notes: str) -> T:
    """`job(graph, *numbers)`, with the number of each of the NOTE arguments."""
    settings = session.settings()
    terms = terms_read(settings)

    def run(snapshot: Snapshot) -> T:
        paths = [snapshot.names.find(os.fspath(name)) for name in notes]
        select = functools.partial(snapshot.dataset(infer=False).select, graphs=[ASSERTED])
        graph = NoteGraph(Source(select, snapshot), narrowing(settings, selection, paths))
        if snapshot.names.notes and not graph.paths:
            progress.notice("No note has that folder, tag and type.")
        progress.step("Analysing")
        return job(graph, *(graph.number[snapshot.iris.of(path)] for path in paths))

    return session.read(run, lambda _: terms)


def ask(graph: NoteGraph, name: str, bindings: Bindings | None = None) -> Rows:
    """The rows of a query about paths and links. A narrowed graph is first copied to a store of its own."""
    if not (graph.narrowing.typed or graph.narrowing.drops_notes):
        return graph.source.rows(name, bindings)
    assert graph.source.snapshot is not None
    settings, iris = graph.source.snapshot.settings, graph.iris
    triples = [f"<{iri}> <{KG}path> {literal(path)} .\n" for iri, path in zip(iris, graph.paths, strict=True)]
    triples += [f"<{iris[a]}> <{KG}linksTo> <{iris[b]}> .\n" for a, b in graph.links]
    view = new_dataset(settings.engine, settings.base)
    view.load("".join(triples), ASSERTED)
    return view.select(named_query(name).text, bindings, graphs=[ASSERTED])


def require_two(graph: NoteGraph, a: int, b: int) -> None:
    if a == b:
        raise Kg2rdfError(f"Both names mean {graph.paths[a]}. Give two different notes.")


def require_count(name: str, value: int) -> None:
    if value < 1:
        raise Kg2rdfError(f"--{name} must be 1 or more, not {value}.")
