"""Search results, and the notes whose names match what is being typed."""

import heapq
import itertools
from collections.abc import Container

import anyio
from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.obsidian import ObsidianSettings
from kg2rdf.base.text import fold
from kg2rdf.core.notes.note import name_of
from kg2rdf.search.evidence import Evidence, explained
from kg2rdf.search.words import spans
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.routing import json_route, reading, switch, texts, whole_number
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

_SUGGESTIONS, _GUESSES = 8, 5
_RESULTS, _LISTED, _MOST_RESULTS = 30, 200, 1000


def _suggestion(snapshot: Snapshot, path: str, words: list[str]) -> Json:
    """`also` has the other names that it owes the match to."""
    note, title = snapshot.names.notes[path], snapshot.names.title(path)
    unexplained = [word for word in words if word not in fold(f"{title}\n{name_of(path)}")]
    others = [*(("alias", alias) for alias in note.aliases), ("id", note.id or "")]
    also = []
    for kind, name in sorted(others, key=lambda other: -sum(word in fold(other[1]) for word in unexplained)):
        if any(word in fold(name) for word in unexplained):
            also.append(f"{kind}: {name}")
            unexplained = [word for word in unexplained if word not in fold(name)]
    return {"title": title, "path": path, "also": also}


def suggest(snapshot: Snapshot, typed: str) -> Json:
    """A name that is what was typed comes first, then those that start with it, then the shortest."""
    names, wanted = snapshot.names, fold(typed.strip())
    words, ranked, excluded = wanted.split(), [], snapshot.settings.obsidian.is_excluded
    for path, note in names.notes.items():
        spellings = fold("\n".join(("", note.title or "", name_of(path), *note.aliases, note.id or "", "")))
        # A picker is filled in with a path.
        if (all(word in spellings for word in words) or path == typed.strip()) and not excluded(path):
            fit = f"\n{wanted}\n" not in spellings, f"\n{wanted}" not in spellings
            ranked.append((*fit, len(names.title(path)), path))
    paths = [path for *_, path in heapq.nsmallest(_SUGGESTIONS, ranked)]
    paths = paths or [path for path in names.nearest(typed, _GUESSES) if not excluded(path)]
    return {"notes": [_suggestion(snapshot, path, words) for path in paths], "matching": len(ranked)}


def _pieces(text: str, forms: Container[str]) -> list[str]:
    """The text, cut so that every second piece is a match."""
    cuts = [0, *itertools.chain.from_iterable(spans(text, forms)), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(cuts)]


def _result(found: Evidence, forms: Container[str], obsidian: ObsidianSettings) -> Json:
    hit, marked = found.hit, forms if found.spellings else ()
    return {
        "path": hit.path,
        "title": _pieces(hit.title, marked),
        "snippet": _pieces(hit.snippet, marked) if hit.snippet != hit.title else [],
        "deprecated": hit.deprecated,
        "template": obsidian.is_template(hit.path),
        "line": found.line,
        "mark": found.spellings,
        "held": found.held,
        "lacking": found.lacking,
        "via": found.via and {"path": found.via[0], "title": found.via[1]},
        "replaces": found.replaces,
    }


def _has_a_page(path: str) -> bool:
    """The index also holds skills, which are not notes."""
    return ".skills" not in path.split("/")


def search(vault: Vault, words: str, kind: str, limit: int, include_deprecated: bool) -> Json:
    if limit < 1:
        raise Kg2rdfError("The limit must be 1 or more.")
    found = explained(vault, words, kind, min(limit, _MOST_RESULTS), include_deprecated, _has_a_page)
    obsidian = vault.session.settings().obsidian
    too_many = [f"limit is at most {_MOST_RESULTS:,}, not {limit:,}."] if limit > _MOST_RESULTS else []
    return {
        "results": [_result(result, found.forms, obsidian) for result in found.results],
        "total": found.total,
        "with_all": found.with_all,
        "with_some": found.with_some,
        "deprecated": found.deprecated,
        "uncounted": found.uncounted,
        "unknown": list(found.unknown.items()),
        "notices": found.notices + too_many,
        "next_limit": min(max(2 * limit, _RESULTS), _MOST_RESULTS) if limit < _MOST_RESULTS else None,
    }


def routes(backend: Backend) -> list[Route]:
    one_at_a_time = anyio.CapacityLimiter(1)

    async def results(request: Request) -> Json:
        words, kind = texts(request, "q", "type")
        limit = whole_number(request, "limit", _RESULTS if words.strip() else _LISTED)
        choices = words, kind.strip(), limit, switch(request, "include-deprecated")
        # In this process: the index is on disk, and is shared with `kg2rdf search`.
        return await anyio.to_thread.run_sync(search, backend.vault, *choices, limiter=one_at_a_time)

    return [json_route("/suggest", reading(backend, suggest, "q")), json_route("/search", results)]
