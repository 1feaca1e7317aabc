"""The front page's figures, and the notes whose names match what is being typed."""

import heapq

from kg2rdf.base.terms import edge_name
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.server.explorer.lookup import Json, cards, select, type_counts
from kg2rdf.session.snapshot import Snapshot

_MOST = 12
_MOST_TYPES = 30


def overview(snapshot: Snapshot) -> Json:
    linked = [(iri, links) for iri, links in select(snapshot, "most-linked") if snapshot.iris.path(iri)]
    edges = [(edge_name(edge), count) for edge, count in select(snapshot, "edge-types")]
    paths = [path for path in snapshot.names.notes if not snapshot.settings.obsidian.sets_aside(path)]
    top = dict(linked[:_MOST]) or {snapshot.iris.of(path): 0 for path in sorted(paths)[:_MOST]}
    return {
        "notes": len(paths),
        "set_aside": len(snapshot.names.notes) - len(paths),
        "links": sum(links for _, links in linked),
        "edges": sum(count for _, count in edges),
        "most_linked": [{**card, "links": top[iri]} for iri, card in cards(snapshot, top).items()],
        "edge_types": edges[:_MOST_TYPES],
        "note_types": sorted(type_counts(snapshot).items(), key=lambda item: (-item[1], item[0]))[
            :_MOST_TYPES
        ],
    }


def suggest(snapshot: Snapshot, typed: str) -> list[Json]:
    """Names that start with what was typed come first, then the shortest."""
    names, wanted = snapshot.names, fold(typed.strip())
    words, ranked, excluded = wanted.split(), [], snapshot.settings.obsidian.is_excluded
    for path, note in names.notes.items():
        spellings = fold("\n".join(("", note.title or "", name_of(path), *note.aliases, note.id or "")))
        if all(word in spellings for word in words) and not excluded(path):
            ranked.append((f"\n{wanted}" not in spellings, len(names.title(path)), path))
    paths = [path for *_, path in heapq.nsmallest(8, ranked)]
    paths = paths or [path for path in names.nearest(typed, 5) if not excluded(path)]
    return list(cards(snapshot, list(map(snapshot.iris.of, paths))).values())
