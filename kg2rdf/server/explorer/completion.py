"""What the query editor offers for a word that is being typed: terms, tags and notes."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import anyio
import pyoxigraph as ox
from starlette.requests import Request
from starlette.routing import Route

from kg2rdf.base.terms import key_of, prefixed
from kg2rdf.base.text import count, fold
from kg2rdf.core.contents.terms import GRAPH_OF
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.store.sparql import as_sparql
from kg2rdf.core.store.wording import in_query
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json, select
from kg2rdf.server.explorer.routing import KeptReport, json_route, on_snapshot, texts
from kg2rdf.session.snapshot import Snapshot

MOST_OFFERS = 50
_NOTE, _TAG = "note:", '"'


class Offer(NamedTuple):
    text: str
    """What goes into the query."""
    label: str
    detail: str
    opener: str
    """What is typed before its name: a prefix with its colon, or a tag's quote."""
    names: str
    """What it can be found by, folded, each between two line ends."""
    is_aside: bool = False
    """Whether it is a template or an excluded file."""


def _offer(text: str, label: str, detail: str, opener: str, *names: str) -> Offer:
    return Offer(text, label, detail, opener, fold("\n".join(("", *names, ""))))


def _terms(snapshot: Snapshot) -> Iterator[Offer]:
    prefixes = snapshot.prefixes
    for iri in {iri for (iri,) in select(snapshot, "terms")}.union(GRAPH_OF):
        label = prefixed(iri, prefixes)
        prefix, _, local = label.partition(":")
        key = key_of(local)  # as notes write it, where a name cannot hold its characters
        text = in_query(ox.NamedNode(iri), prefixes)
        yield _offer(text, label, key if key != local else "", f"{prefix}:", local, key)


def _notes(snapshot: Snapshot) -> Iterator[Offer]:
    prefixes, sets_aside = snapshot.prefixes, snapshot.settings.obsidian.sets_aside
    for path, note in snapshot.names.notes.items():
        text, title = in_query(ox.NamedNode(snapshot.iris.of(path)), prefixes), snapshot.names.title(path)
        names = title, name_of(path), *note.aliases, note.id or ""
        offer = _offer(text, title, text if text.startswith(_NOTE) else path, _NOTE, *names)
        yield offer._replace(is_aside=sets_aside(path))


def offers_in(snapshot: Snapshot) -> list[Offer]:
    tags = ((as_sparql(str(tag)), str(tag), notes) for tag, notes in select(snapshot, "tags"))
    return [
        *_terms(snapshot),
        *(_offer(text, text, count(notes, "note"), _TAG, tag) for text, tag, notes in tags),
        *_notes(snapshot),
    ]


def fitting(offers: Sequence[Offer], opener: str, typed: str) -> Json:
    """An exact match comes first, then the names that start as typed, then those that hold its words.

    With no `opener`, any sort of offer will do.
    """
    wanted = fold(typed.strip())
    words = wanted.split()

    def rank(offer: Offer) -> tuple[object, ...]:
        misses = offer.text != opener + typed, f"\n{wanted}\n" not in offer.names
        return *misses, offer.is_aside, f"\n{wanted}" not in offer.names, offer.label.casefold(), offer.text

    found = [o for o in offers if opener in ("", o.opener) and all(word in o.names for word in words)]
    best = heapq.nsmallest(MOST_OFFERS, found, key=rank)
    return {
        "offers": [{"text": o.text, "label": o.label, "detail": o.detail} for o in best],
        "count": len(found),
    }


def routes(backend: Backend) -> list[Route]:
    offers = KeptReport(backend, lambda: backend.page(None, on_snapshot, offers_in))

    async def completions(request: Request) -> Json:
        opener, typed = texts(request, "opener", "typed")
        return await anyio.to_thread.run_sync(fitting, await offers.current(), opener, typed)

    return [json_route("/completions", completions)]
