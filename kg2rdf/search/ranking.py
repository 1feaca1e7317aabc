"""Adds up the signals of each note, and puts the notes in order."""

import heapq
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from kg2rdf.search.catalog import Catalog, read_chunks
from kg2rdf.search.chunks import IDENTITY, Facts
from kg2rdf.search.expansion import from_context, from_neighbours
from kg2rdf.search.learning import Helped, helpfulness
from kg2rdf.search.matching import Matches, exact_names, match
from kg2rdf.search.weights import Weights
from kg2rdf.search.words import Query

_DIVERSE_PLACES = 30
_SAME_TEXT = 0.7
_WORD = re.compile(r"\w+")


@dataclass
class Scored:
    parts: dict[str, float] = field(default_factory=dict)
    via: int | None = None
    """The deprecated note or the neighbour that gave it most."""

    @property
    def score(self) -> float:
        return sum(self.parts.values())


Scores = defaultdict[int, Scored]


def _best(catalog: Catalog, scores: Mapping[int, Scored], how_many: int) -> list[int]:
    return heapq.nsmallest(how_many, scores, lambda n: (-round(scores[n].score, 9), catalog.notes[n].path))


def _add(scores: Scores, part: str, values: Mapping[int, float], weight: float) -> None:
    for note, value in values.items() if weight else ():
        scores[note].parts[part] = value * weight


def _lift_successors(catalog: Catalog, scores: Scores) -> None:
    """A successor ranks at least as high as any note that it replaced."""
    retired = {note: scored for note, scored in scores.items() if catalog.notes[note].deprecated}
    for note in _best(catalog, retired, len(retired)):
        if (heir := catalog.current(note)) is not None:
            lift = retired[note].score - scores[heir].score
            if lift > 0:
                scores[heir].parts["successor"] = scores[heir].parts.get("successor", 0) + lift
                scores[heir].via = note


def _expand(catalog: Catalog, scores: Scores, matches: Matches, weights: Weights) -> None:
    live = {note: scored for note, scored in scores.items() if not catalog.notes[note].deprecated}
    best = _best(catalog, live, 2 * weights.seeds)
    seeds = {note: live[note].score for note in best[: weights.seeds]}
    neighbours = from_neighbours(catalog, seeds, weights) if weights.edge or weights.link else {}
    context = from_context(catalog, best, matches) if weights.context else {}
    for note, gifts in neighbours.items():
        scores[note].parts["graph"] = min(sum(gifts.values()), max(weights.edge, weights.link))
    for note, gifts in context.items():
        scores[note].parts["context"] = weights.context * (1 - 1 / (1 + sum(gifts.values())))
    for note, gifts in (*context.items(), *neighbours.items()):
        if scores[note].via is None:
            scores[note].via = max(gifts, key=gifts.__getitem__)


def _wording(catalog: Catalog, note: int) -> set[tuple[str, str]]:
    chunks = [chunk for chunk in read_chunks(catalog.db, note) if chunk.number != IDENTITY]
    words = _WORD.findall(" ".join([chunk.text for chunk in chunks])[:4000].lower())
    return set(itertools.pairwise(words))


def _diversify(catalog: Catalog, scores: Mapping[int, Scored], weight: float) -> None:
    """A near copy of a better result gives way, unless the query names it or it has helped before."""
    above: list[set[tuple[str, str]]] = []
    for note in _best(catalog, scores, _DIVERSE_PLACES):
        wording, parts = _wording(catalog, note), scores[note].parts
        if len(wording) < 8:
            continue
        alike = max((len(wording & other) / len(wording | other) for other in above), default=0)
        if alike >= _SAME_TEXT and parts.keys().isdisjoint(("name", "feedback", "successor")):
            parts["diversity"] = -weight * alike * scores[note].score
        above.append(wording)


def rank(
    catalog: Catalog,
    query: Query,
    weights: Weights,
    limit: int,
    passes: Callable[[Facts], bool],
    closeness: Mapping[str, float],
    helped: Sequence[Helped] = (),
) -> tuple[dict[int, Scored], Matches]:
    """The best notes that pass, in order. `closeness` is the embedding model's view of each path."""
    matches = match(catalog, query, weights)
    scores: Scores = defaultdict(Scored)
    unit = 1 / max(matches.text.values(), default=1)
    _add(scores, "text", matches.text, unit)
    _add(scores, "phrase", matches.phrase, unit * weights.phrase)
    _add(scores, "name", exact_names(catalog, query, matches), weights.name)
    close = {catalog.by_path[path]: value for path, value in closeness.items() if path in catalog.by_path}
    _add(scores, "semantic", close, weights.semantic)
    _lift_successors(catalog, scores)
    _expand(catalog, scores, matches, weights)
    earned = {note: value for note, value in helpfulness(catalog, query, helped).items() if note in scores}
    _add(scores, "feedback", earned, weights.feedback * (1 + weights.semantic if close else 1))
    kept = {note: scored for note, scored in scores.items() if scored.parts and passes(catalog.notes[note])}
    if weights.diversity:
        _diversify(catalog, kept, weights.diversity)
    return {note: kept[note] for note in _best(catalog, kept, limit)}, matches
