"""The options that every graph analysis takes, and running one on the notes and edges that they choose."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import TypedDict, TypeVar

from kg2rdf.analysis.aside import count_aside, refuse_aside
from kg2rdf.analysis.notegraph import NoteFilter, NoteGraph
from kg2rdf.analysis.remembering import graph_queries, remembered_analysis
from kg2rdf.analysis.settings import graph_settings
from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.paths import in_vault
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, KG, field_iri
from kg2rdf.core.mapping.facts import wanted_type
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.session.notices import on_type_field
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot

T = TypeVar("T")


class Selection(TypedDict, total=False):
    edges: str
    folder: str | Sequence[str]
    tag: str | Sequence[str]
    type: str | Sequence[str]
    tag_edges: bool


def _several(value: str | Sequence[str] | None) -> Sequence[str]:
    return [value] if isinstance(value, str | os.PathLike) else value or ()


def note_filter(settings: Settings, selection: Selection, keep: Sequence[str] = ()) -> NoteFilter:
    if unknown := selection.keys() - Selection.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return NoteFilter(
        choose("value for --edges", selection.get("edges", "all"), ("all", "typed")) == "typed",
        tuple(in_vault(settings.root, folder) for folder in _several(selection.get("folder"))),
        tuple(tag.strip().lstrip("#").rstrip("/").lower() for tag in _several(selection.get("tag"))),
        tuple(map(wanted_type, _several(selection.get("type")))),
        selection.get("tag_edges", False),
        tuple(keep),
    )


def terms_read(settings: Settings) -> frozenset[str]:
    """One scope for all the analyses, so that a second finds the graph in memory as it needs it."""
    own = graph_settings(settings)
    fields = (own.type_field, own.topics_field, own.description_field, *own.date_fields, *own.state_fields)
    named = (iris_in(query.text) for query in graph_queries())
    return frozenset([f"{KG}hasAnchor", *map(field_iri, fields)]).union(*named)


def with_graph(
    session: Session, selection: Selection, job: Callable[..., T], *notes: str, kept_as: object = None
) -> T:
    """`job(graph, *numbers)`, with the number of each of the NOTE arguments.

    For the cache to keep the result of a job that reads only the graph, give its name and arguments as `kept_as`.
    """
    settings = session.settings()
    for notice in on_type_field(settings):
        session.tell(notice)

    def run(snapshot: Snapshot) -> T:
        paths = [snapshot.names.find(os.fspath(name)) for name in notes]
        select = functools.partial(snapshot.dataset(infer=False).select, graphs=[ASSERTED])
        graph = NoteGraph(select, snapshot, note_filter(settings, selection, paths))
        for path in paths:
            if snapshot.iris.of(path) not in graph.number:
                refuse_aside(settings, path)
        if snapshot.names.notes and not graph.paths:
            aside = (
                count_aside(settings, snapshot.names.notes) and ", apart from any template or excluded file"
            )
            progress.notice(f"No note has that folder, tag and type{aside or ''}.")
        progress.step("Analysing")
        return job(graph, *(graph.number[snapshot.iris.of(path)] for path in paths))

    def recall(snapshot: Snapshot) -> T:
        question = kept_as, note_filter(settings, selection), notes
        return remembered_analysis(snapshot, question, lambda: run(snapshot))

    graph_settings(settings)  # a faulty table is refused before any note is read
    terms = functools.cache(lambda: terms_read(settings))
    return session.read(recall if kept_as else run, lambda _: terms())


def require_two(graph: NoteGraph, a: int, b: int) -> None:
    if a == b:
        raise Kg2rdfError(f"Both names mean {graph.paths[a]}. Give two different notes.")


def require_count(name: str, value: int) -> None:
    if value < 1:
        raise Kg2rdfError(f"--{name} must be 1 or more, not {value}.")
