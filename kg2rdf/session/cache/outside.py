"""Keeps outside data in a vault's store, doing only what a changed file or an edited note calls for.

Each file has a graph of its own, which no query sees. The data graph is what those files add to the vault.
"""

import contextlib
import os
import stat
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, DATA, VOCABULARY, A
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.notes.scan import stamp_of
from kg2rdf.core.reasoning.outside import is_about_property, unfollowed
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.session.cache.freshness import digest, trusted
from kg2rdf.session.cache.state import DataFile, DataState
from kg2rdf.session.cache.stores import GraphStore

_MOST_IDLE = 4  # files that stay cached though this run does not name them
_OWN = (ASSERTED, VOCABULARY)


def _graph_of(path: Path) -> str:
    return f"{DATA}:{digest(os.fsencode(os.path.realpath(path))).hex()[:16]}"


def _look_at(path: Path, known: DataFile | None = None, imported: bytes = b"") -> DataFile:
    """The file as it is now. What only parsing tells is still that of `known`."""
    try:
        now, info = time.time_ns(), os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            raise Kg2rdfError("Data must be in a file, not a folder or a pipe. Name the file.", path)
        stamp = stamp_of(info)
        content = known.digest if known and known.stamp == stamp else digest(path.read_bytes())
        return DataFile(trusted(stamp, now), content, imported, *(known[3:] if known else ({}, 0)))
    except OSError as error:
        raise Kg2rdfError(f"Cannot read the data file: {error.strerror}. Check the path.", path) from None


def _parse(path: Path) -> list[ox.Triple]:
    from kg2rdf.core.store.rdffile import read_rdf

    progress.step(f"Reading {path.name}")
    return read_rdf(
        Path(os.path.realpath(path)), "data file", f"d{_graph_of(path)[-8:]}n", notice=progress.notice
    )


def renamed(triples: Iterable[ox.Triple], iris: Mapping[str, str]) -> Iterator[ox.Triple]:
    """With other IRIs for subjects and objects. A property keeps its own, in the axioms about it too."""
    terms: dict[Any, Any] = {}
    for old, new in iris.items():
        with contextlib.suppress(ValueError):  # a note's `iri` can be any text
            terms[ox.NamedNode(old)] = ox.NamedNode(new)
    for triple in triples:
        if terms and (triple.subject in terms or triple.object in terms) and not is_about_property(triple):
            subject, predicate, value = triple
            triple = ox.Triple(terms.get(subject, subject), predicate, terms.get(value, value))
        yield triple


def _is_of_contents(triple: ox.Triple, base: str) -> bool:
    """Such a triple would be in two graphs, and so give each row twice."""
    subject, predicate, value = (getattr(term, "value", "") for term in triple)
    return subject.startswith(base) and bool(graphs_for([value if f"<{predicate}>" == A else predicate]))


def check_files(paths: Iterable[Path]) -> None:
    """Raise unless each is RDF that can be read."""
    for path in paths:
        _look_at(path)
        _parse(path)


def _is_in(dataset: Dataset, graphs: Iterable[str], *pattern: object) -> bool:
    return any(True for graph in graphs for _ in dataset.triples(graph, *pattern))


def merge(dataset: Dataset, triples: Iterable[ox.Triple]) -> None:
    """Put those that the vault lacks in the data graph."""
    triples = list(triples)
    shared = {subject for subject in {triple.subject for triple in triples} if _is_in(dataset, _OWN, subject)}
    dataset.add_many([t for t in triples if t.subject not in shared or not _is_in(dataset, _OWN, *t)], DATA)


def _settle(dataset: Dataset, files: Sequence[str], triples: Iterable[ox.Triple]) -> None:
    """Make the data graph right about these triples."""
    wanted = {t: _is_in(dataset, files, *t) and not _is_in(dataset, _OWN, *t) for t in triples}
    dataset.remove([triple for triple, is_wanted in wanted.items() if not is_wanted], DATA)
    dataset.add([triple for triple, is_wanted in wanted.items() if is_wanted], DATA)


def _load(dataset: Dataset, data: DataState, parsed: dict[str, list[ox.Triple]], graphs: list[str]) -> None:
    """Make `graphs` the files in use. `parsed` has what each new or changed one holds."""
    kept = [graph for graph in data.used if graph in graphs and graph not in parsed]
    left = [triple for graph in data.used if kept and graph not in kept for triple in dataset.triples(graph)]
    for graph, triples in parsed.items():
        dataset.clear(graph)
        dataset.add_many(triples, graph)
    if kept:
        _settle(dataset, kept, left)
    else:
        dataset.clear(DATA)
    for graph in graphs:
        if graph not in kept:
            merge(dataset, parsed[graph] if graph in parsed else dataset.triples(graph))
    for graph in [graph for graph in data.files if graph not in graphs][:-_MOST_IDLE]:
        dataset.clear(graph)
        del data.files[graph]
    data.used, data.unreasoned = graphs, None


def bring_in(store: GraphStore, paths: Sequence[Path], imported: Mapping[str, str]) -> dict[Path, str]:
    """Make the data graph what these files add to the vault. Returns the graph of each.

    Where a file has an IRI that a note was `imported` from, it gets the note's, so that the two join.
    """
    state = store.state
    assert state is not None
    data, named = state.data, {_graph_of(path): path for path in paths}
    files, parsed, renaming = {}, {}, digest(ascii(sorted(imported.items())))
    for graph, path in named.items():  # before any write, so that a bad file costs no cache
        known = data.files.get(graph)
        files[graph] = _look_at(path, known, renaming)
        if not known or (known.digest, known.imported) != (files[graph].digest, renaming):
            triples, base = list(renamed(_parse(path), imported)), store.readable().prefixes["note"]
            parsed[graph] = kept = [triple for triple in triples if not _is_of_contents(triple, base)]
            files[graph] = files[graph]._replace(
                unfollowed=unfollowed(kept), contents=len(triples) - len(kept)
            )
    edited = list(from_ntriples("".join(data.unmerged or ())))
    is_loaded = not parsed and set(named) == set(data.used) and data.unmerged is not None
    if not is_loaded or any(_is_in(store.readable(), named, *triple) for triple in edited):
        with store.writing() as dataset:
            data.used = [] if data.unmerged is None else data.used
            _settle(dataset, data.used, edited)
            if not is_loaded:
                _load(dataset, data, parsed, list(named))
    state.dirty |= bool(edited) or any(data.files.get(graph) != file for graph, file in files.items())
    # Those in use go last, so that the longest idle is the first to be dropped.
    data.files = {graph: file for graph, file in data.files.items() if graph not in files} | files
    data.unmerged = {}
    return {path: graph for graph, path in named.items()}
