"""`stats`, `orphans` and `density`: the vault in figures."""

import datetime
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from operator import itemgetter
from typing import Unpack
from urllib.parse import unquote

from kg2rdf.analysis.aside import count_aside
from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.history import first_commits
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report, ratio
from kg2rdf.analysis.selection import Selection, with_graph
from kg2rdf.analysis.structure import labelled_clusters
from kg2rdf.base.terms import edge_name, field_iri
from kg2rdf.session.vault import Vault

_DAY = re.compile(r"(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?").fullmatch
_TOP = 5

_Dated = tuple[str, str, str | None]
"""The fields of a `DatedNote`."""


class DatedNote(Note):
    date: str | None


class LinkedNote(Note):
    incoming: int


class Map(Note):
    size: int


class ClusterSize(Report):
    label: str
    size: int


class Stats(Report):
    date: str
    notes: int
    folders: dict[str, int]
    """The root is the empty name."""
    links: int
    mentions: int
    mean_links: float
    orphans: int
    orphan_share: float
    top_hubs: tuple[LinkedNote, ...]
    maps: tuple[Map, ...]
    mean_map_size: float
    clusters: tuple[ClusterSize, ...]
    oldest: DatedNote | None
    newest: DatedNote | None
    set_aside: int = 0
    """How many templates and excluded files the vault has. No other figure counts them."""
    link_fields: dict[str, int] = field(default_factory=dict)
    """How many edges each of the schema's link fields makes, to missing notes too."""


class Orphans(Report):
    orphans: tuple[DatedNote, ...]
    notes: int


class Density(Report):
    notes: int
    links: int
    mean_out: float
    mean_in: float
    median_out: float
    zero_out: int
    zero_in: int
    density: float


def _date_in(text: str) -> str | None:
    if not (found := _DAY.search(text)):
        return text if _YEAR_OR_MONTH(text) else None
    try:
        return datetime.date(*map(int, found.groups())).isoformat()
    except ValueError:
        return None


def _dates_in_fields(graph: NoteGraph, notes: Iterable[int]) -> list[_Dated]:
    """From the first date field that holds one."""
    dates: dict[int, str] = {}
    for key in graph.settings.date_fields:
        for iri, text, is_link in graph.values(field_iri(key)):
            if iri in graph.number and (
                date := _date_in(unquote(text.rpartition("/")[2]) if is_link else text)
            ):
                dates.setdefault(graph.number[iri], date)
    return [(*graph.named(note), dates.get(note)) for note in notes]


def _with_dates_from_git(vault: Vault, notes: Sequence[_Dated]) -> list[_Dated]:
    """A commit changes these and no note, so they are never taken from the cache."""
    commits = {} if all(date for _, _, date in notes) else first_commits(vault.root)
    return [(path, title, date or commits.get(path)) for path, title, date in notes]


def _link_fields(graph: NoteGraph) -> dict[str, int]:
    edges = graph.typed_edges if graph.link_fields else ()
    counts = Counter(
        edge_name(edge) for a, edge, _ in edges if edge in graph.link_fields and a in graph.number
    )
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _orphans(graph: NoteGraph) -> list[int]:
    return [note for (note,) in QueryRun(graph, "graph/orphans").rows("note")]


def orphans(vault: Vault, **selection: Unpack[Selection]) -> Orphans:
    """The notes that no other note links to."""

    def job(graph: NoteGraph) -> tuple[list[_Dated], int]:
        return _dates_in_fields(graph, _orphans(graph)), len(graph)

    found, notes = with_graph(vault.session, selection, job, kept_as="orphans")
    return Orphans(tuple(DatedNote(*note) for note in _with_dates_from_git(vault, found)), notes)


def density(vault: Vault, **selection: Unpack[Selection]) -> Density:
    """How many links there are, of all that there could be."""

    def job(graph: NoteGraph) -> Density:
        rows = QueryRun(graph, "graph/density").rows("outgoing incoming")
        outgoing, incoming = [row[0] for row in rows], [row[1] for row in rows]
        notes, links = len(rows), sum(outgoing)
        mean, median = ratio(links, notes), statistics.median(outgoing or [0])
        share = ratio(links, notes * (notes - 1))
        return Density(notes, links, mean, mean, median, outgoing.count(0), incoming.count(0), share)

    return with_graph(vault.session, selection, job, kept_as="density")


def stats(vault: Vault, **selection: Unpack[Selection]) -> Stats:
    """The vault on one page."""

    def job(graph: NoteGraph) -> tuple[Stats, list[_Dated]]:
        notes, lonely = range(len(graph)), len(_orphans(graph))
        linked = sorted((-len(graph.incoming[note]), note) for note in notes if graph.incoming[note])
        maps = sorted((-len(members), note) for note, members in graph.maps.items())
        undated = Stats(
            "",
            len(notes),
            dict(QueryRun(graph, "graph/stats").rows("folder notes")),
            len(graph.links),
            sum(map(graph.mentions, graph.links)),
            ratio(len(graph.links), len(notes)),
            lonely,
            ratio(lonely, len(notes)),
            tuple(LinkedNote(*graph.named(note), -count) for count, note in linked[:_TOP]),
            tuple(Map(*graph.named(note), -size) for size, note in maps),
            ratio(sum(map(len, graph.maps.values())), len(maps)),
            tuple(ClusterSize(label, len(group)) for label, group in labelled_clusters(graph)),
            None,
            None,
            count_aside(graph.vault_settings, graph.vault.names.notes),
            _link_fields(graph),
        )
        return undated, _dates_in_fields(graph, notes)

    found, notes = with_graph(vault.session, selection, job, kept_as="stats")
    dated = [note for note in _with_dates_from_git(vault, notes) if note[2]]
    oldest, newest = (DatedNote(*end(dated, key=itemgetter(2))) if dated else None for end in (min, max))
    return replace(found, date=datetime.date.today().isoformat(), oldest=oldest, newest=newest)
