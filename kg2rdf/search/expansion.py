"""What the best matches pass on to the notes that they are joined to."""

import bisect
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kg2rdf.core.notes.links import find_links
from kg2rdf.core.notes.mask import mask
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import CHUNK_BITS, Chunk, read_chunks
from kg2rdf.search.matching import Matches, find_terms
from kg2rdf.search.weights import Weights

Gifts = dict[int, dict[int, float]]
"""For each note, what it gets from each of the best matches."""

_BEFORE, _AFTER = 120, 200
"""How many characters of its line speak of a link. What follows one usually explains it."""
_CHUNKS, _CHARACTERS = 8, 20_000
_MOST_GIVERS = 25


def _shares(catalog: Catalog, giver: int, weights: Weights) -> dict[int, float]:
    shares: dict[int, float] = {}
    for note, typed in (*catalog.links_from(giver).items(), *catalog.links_to(giver).items()):
        shares[note] = max(shares.get(note, 0), weights.edge if typed else weights.link)
    return {note: share / math.sqrt(len(shares)) for note, share in shares.items() if share}


def from_neighbours(catalog: Catalog, seeds: Mapping[int, float], weights: Weights) -> Gifts:
    """Each seed shares its score along typed edges and links, either way, thinned by how many it has.

    For each further hop, the notes that got most pass that on to those that have had nothing.
    """
    gifts: Gifts = {}
    givers = seeds
    for hop in range(weights.hops):
        new: Gifts = defaultdict(dict)
        for giver, score in givers.items():
            for note, share in _shares(catalog, giver, weights).items():
                if not hop or not (note in gifts or note in seeds):
                    new[note][giver] = score * share
        if not new:
            break
        gifts |= new
        got = {note: sum(new[note].values()) for note in new if note not in seeds}
        givers = {
            n: got[n] for n in sorted(got, key=lambda n: (-got[n], catalog.notes[n].path))[:_MOST_GIVERS]
        }
    return gifts


def _described(chunk: Chunk, matches: Matches) -> Iterator[tuple[str, set[str]]]:
    """The name in each link, and the query's terms in it and around it. Other links speak for themselves."""
    text = chunk.text[:_CHARACTERS]
    links = find_links(text, masked=mask(text))
    starts = [link.start for link in links]
    inside: dict[int, set[str]] = defaultdict(set)
    between = []
    for at, terms in find_terms(text, matches) if links else ():
        if (number := bisect.bisect(starts, at) - 1) >= 0 and at < links[number].end:
            inside[number] |= terms
        else:
            between.append((at, terms))
    places = [at for at, _ in between]
    for number, link in enumerate(links):
        start = max(link.start - _BEFORE, 0)
        start = max(start, text.rfind("\n", start, link.start))
        end = text.find("\n", link.end, link.end + _AFTER) % (link.end + _AFTER + 1)
        around = between[bisect.bisect_left(places, start) : bisect.bisect_left(places, end)]
        if terms := inside[number].union(*(terms for _, terms in around)):
            yield link.name, terms


def from_context(catalog: Catalog, seeds: Sequence[int], matches: Matches) -> Gifts:
    """The words around a link describe the note that it leads to, often as that note does not."""
    gifts: Gifts = defaultdict(dict)
    whole = sum(matches.rarity.values())
    for seed in (seed for seed in seeds if not catalog.notes[seed].is_file):
        held = [
            (-value, chunk)
            for chunk in read_chunks(catalog.db, seed)
            if "[" in chunk.text and (value := matches.chunks.get(seed << CHUNK_BITS | chunk.number))
        ]
        for _, chunk in sorted(held)[:_CHUNKS]:
            for name, terms in _described(chunk, matches):
                path = catalog.names.resolve(name, catalog.notes[seed].path).path
                if path and (note := catalog.by_path[path]) != seed:
                    share = sum(matches.rarity[term] for term in sorted(terms)) / whole
                    gifts[note][seed] = max(gifts[note].get(seed, 0), share**2)
    return gifts
