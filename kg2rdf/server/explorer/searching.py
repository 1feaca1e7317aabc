"""Search results, and the notes whose names match what is being typed."""

import heapq

import anyio
from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.paths import real_path_inside
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, cards
from kg2rdf.server.explorer.routing import (
    json_route,
    reading,
    texts,
)
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

_MOST_RESULTS = 30
_MOST_LISTED = 200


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


def search(vault: Vault, words: str, kind: str = "") -> Json:
    from kg2rdf.search import search

    most = _MOST_RESULTS if words.strip() else _MOST_LISTED
    found = search(vault, words, type=kind or None, limit=most + 1, notes_only=True)
    # The index also holds skills, which are not notes, and a file can become a symlink after the scan.
    hits = (hit for hit in found.results[:most] if real_path_inside(vault.root, hit.path))
    return {
        "results": [hit.to_json() for hit in hits if ".skills" not in hit.path.split("/")],
        "more": len(found) > most,
    }


def routes(backend: Backend) -> list[Route]:
    one_at_a_time = anyio.CapacityLimiter(1)

    async def results(request: Request) -> Json:
        words, kind = texts(request, "q", "type")
        # In this process: the index is on disk, and is shared with `kg2rdf search`.
        return await anyio.to_thread.run_sync(search, backend.vault, words, kind, limiter=one_at_a_time)

    return [json_route("/suggest", reading(backend, suggest, "q")), json_route("/search", results)]
