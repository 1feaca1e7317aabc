"""`reach`: whether following links from where a search starts gets to the notes that answer it."""

import dataclasses
from collections.abc import Sequence
from typing import Unpack

from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.report import Note, Report
from kg2rdf.analysis.selection import Selection, require_count, with_graph
from kg2rdf.analysis.walks import walk
from kg2rdf.base.paths import PathLike
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.narrowing import Filters, note_filter
from kg2rdf.search.querying import read_query
from kg2rdf.search.ranking import rank
from kg2rdf.search.searching import as_text, compare_meanings
from kg2rdf.search.sync import with_index
from kg2rdf.search.weights import WEIGHTS
from kg2rdf.session.vault import Vault

# A start that was itself found along a link would hide a hop.
_OWN_WORDS = dataclasses.replace(WEIGHTS, edge=0, link=0, context=0)


class Reached(Note):
    hop: int
    """0 for a seed."""
    via: Note | None
    matches: bool


class Placed(Note):
    distance: int | None
    """From the nearest seed, in hops. None if no route joins them."""
    reached: bool


class Reach(Report):
    query: str
    hops: int
    seeds: tuple[Note, ...]
    reached: tuple[Reached, ...]
    """Nearest first, the seeds included."""
    unreachable: tuple[Placed, ...]
    """The expected notes that are out of reach, then the matching ones, best first."""
    omitted: int
    """How many more matching notes are out of reach."""
    expected: tuple[Placed, ...]
    passed: bool


def _nearest(graph: NoteGraph, seeds: Sequence[int]) -> dict[int, tuple[int, int | None]]:
    """For each note that can be got to, the fewest hops and the note before it."""
    found: dict[int, tuple[int, int | None]] = dict.fromkeys(seeds, (0, None))
    for seed in seeds:
        for arrival in walk(graph, seed):
            if arrival.note not in found or arrival.hop < found[arrival.note][0]:
                found[arrival.note] = arrival.hop, arrival.via
    return found


def reach(
    vault: Vault,
    query: str | Sequence[str],
    *,
    expect: str | Sequence[str] = (),
    hops: int = 2,
    seeds: int = 3,
    limit: int = 20,
    semantic: bool = False,
    db: PathLike | None = None,
    **selection: Unpack[Selection],
) -> Reach:
    """What lies within `hops`, either way, of the best `seeds` matches, and which matches do not."""
    require_count("seeds", seeds)
    require_count("limit", limit)
    require_count("hops", hops or 1)
    text = as_text(query)
    [(closeness, _)] = compare_meanings(vault, [text], semantic, db)

    def matching(catalog: Catalog) -> list[str]:
        live = note_filter(catalog, Filters())
        found, _ = rank(catalog, read_query(catalog, text), _OWN_WORDS, len(catalog.notes), live, closeness)
        return [catalog.notes[note].path for note in found]

    paths = with_index(vault, db, matching)

    def job(graph: NoteGraph, *wanted: int) -> Reach:
        number = {path: note for note, path in enumerate(graph.paths)}
        matches = dict.fromkeys(number[path] for path in paths if path in number)
        starts = list(matches)[:seeds]
        nearest = _nearest(graph, starts)
        within = {note: found for note, found in nearest.items() if found[0] <= hops}
        expected = dict.fromkeys(wanted)

        def placed(note: int) -> Placed:
            return Placed(*graph.named(note), nearest[note][0] if note in nearest else None, note in within)

        reached = (
            Reached(*graph.named(note), hop, None if via is None else graph.note(via), note in matches)
            for note, (hop, via) in sorted(within.items(), key=lambda item: (item[1][0], item[0]))
        )
        missed = [note for note in expected if note not in within]
        others = [note for note in matches if note not in within and note not in expected]
        return Reach(
            text,
            hops,
            tuple(graph.note(note) for note in starts),
            tuple(reached),
            tuple(map(placed, missed + others[:limit])),
            len(others[limit:]),
            tuple(map(placed, expected)),
            not missed,
        )

    return with_graph(vault.session, selection, job, *([expect] if isinstance(expect, str) else expect))
