"""The front page's figures, and the notes whose names match what is being typed."""

import heapq

from kg2rdf.base.terms import edge_name
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.server.explorer.lookup import Json, cards, select
from kg2rdf.session.snapshot import Snapshot

_MOST = 12


def overview(snapshot: Snapshot) -> Json:
    linked = [(iri, links) for iri, links in select(snapshot, "most-linked") if snapshot.iris.path(iri)]
    edges = [(edge_name(edge), count) for edge, count in select(snapshot, "edge-types")]
    top = dict(linked[:_MOST]) or {snapshot.iris.of(path): 0 for path in sorted(snapshot.names.notes)[:_MOST]}
    return {
        "notes": len(snapshot.names.notes),
        "links": sum(links for _, links in linked),
        "edges": sum(count for _, count in edges),
        "most_linked": [{**card, "links": top[iri]} for iri, card in cards(snapshot, top).items()],
        "edge_types": edges[:_MOST],
    }


def suggest(snapshot: Snapshot, typed: str) -> list[Json]:
    """Names that start with what was typed come first, then the shortest."""
    names, wanted = snapshot.names, fold(typed.strip())
    words, ranked = wanted.split(), []
    for path, note in names.notes.items():
        spellings = fold("\n".join(("", note.title or "", name_of(path), *note.aliases, note.id or "")))
        if all(word in spellings for word in words):
            ranked.append((f"\n{wanted}" not in spellings, len(names.title(path)), path))
    paths = [path for *_, path in heapq.nsmallest(8, ranked)] or names.nearest(typed, 5)
    return list(cards(snapshot, list(map(snapshot.iris.of, paths))).values())
