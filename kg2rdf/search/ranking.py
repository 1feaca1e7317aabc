"""Adds up the signals of each note, and puts the notes in order."""

import heapq
import itertools
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import IDENTITY, IndexedNote, read_chunks
from kg2rdf.search.expansion import from_context, from_neighbours
from kg2rdf.search.learning import Outcome, helpfulness
from kg2rdf.search.matching import Matches, match, named_notes
from kg2rdf.search.querying import Query
from kg2rdf.search.weights import Weights

_DIVERSE_PLACES = 30
_SAME_TEXT = 0.7
_WORD = re.compile(r"\w+")


@dataclass
class Scores:
    matches: Matches
    total: dict[int, float] = field(default_factory=dict)
    signals: dict[str, dict[int, float]] = field(default_factory=dict)
    via: dict[int, int] = field(default_factory=dict)
    """For each note, the deprecated note or the neighbour that gave it most."""

    def add(self, signal: str, values: Mapping[int, float], weight: float = 1.0) -> None:
        self.signals[signal] = weighed = {note: value * weight for note, value in values.items() if weight}
        for note, value in weighed.items():
            self.total[note] = self.total.get(note, 0.0) + value

    def parts(self, note: int) -> dict[str, float]:
        return {signal: values[note] for signal, values in self.signals.items() if note in values}


def _best(catalog: Catalog, scores: Scores, notes: Collection[int], how_many: int) -> list[int]:
    """Ties go by path, so that the order does not depend on when a note was indexed."""
    total = scores.total
    floor = min(heapq.nlargest(how_many, map(total.__getitem__, notes)), default=0) - 1e-8
    close = [note for note in notes if total[note] >= floor]
    return sorted(close, key=lambda note: (-round(total[note], 9), catalog.notes[note].path))[:how_many]


def _lift_successors(catalog: Catalog, scores: Scores) -> None:
    """A successor ranks at least as high as any note that it replaced."""
    retired = [note for note in scores.total if catalog.notes[note].deprecated]
    lifts = {}
    for note in _best(catalog, scores, retired, len(retired)):
        heir = catalog.current(note)
        if heir is None or heir in lifts:
            continue
        if (lift := scores.total[note] - scores.total.get(heir, 0)) > 0:
            lifts[heir], scores.via[heir] = lift, note
    scores.add("successor", lifts)


def _expand(catalog: Catalog, scores: Scores, weights: Weights, unwanted: Collection[int]) -> None:
    live = [note for note in scores.total if not (catalog.notes[note].deprecated or note in unwanted)]
    best = _best(catalog, scores, live, 2 * weights.seeds)
    seeds = {note: scores.total[note] for note in best[: weights.seeds]}
    most = max(weights.edge, weights.link)
    neighbours = from_neighbours(catalog, seeds, weights) if most else {}
    context = from_context(catalog, best, scores.matches) if weights.context else {}
    scores.add("graph", {note: min(sum(gifts.values()), most) for note, gifts in neighbours.items()})
    scores.add(
        "context", {n: 1 - 1 / (1 + sum(gifts.values())) for n, gifts in context.items()}, weights.context
    )
    for note, gifts in (*context.items(), *neighbours.items()):
        scores.via.setdefault(note, max(gifts, key=gifts.__getitem__))


def _wording(catalog: Catalog, note: int) -> set[tuple[str, str]]:
    texts = [chunk.text for chunk in read_chunks(catalog.db, note) if chunk.number != IDENTITY]
    return set(itertools.pairwise(_WORD.findall(" ".join(texts)[:4000].lower())))


def _copies(catalog: Catalog, scores: Scores, notes: Collection[int]) -> dict[int, float]:
    """What each near copy of a better result has to lose. One that is there for its own sake is spared."""
    found: dict[int, float] = {}
    above: list[set[tuple[str, str]]] = []
    for note in _best(catalog, scores, notes, _DIVERSE_PLACES):
        if len(wording := _wording(catalog, note)) < 8:
            continue
        shared = [(len(wording & other), len(other)) for other in above]
        alike = max((both / (len(wording) + size - both) for both, size in shared), default=0)
        parts = scores.parts(note)
        if alike >= _SAME_TEXT and parts.get("feedback", 0) <= 0 and "successor" not in parts:
            found[note] = alike * scores.total[note]
        above.append(wording)
    return found


def rank(
    catalog: Catalog,
    query: Query,
    weights: Weights,
    limit: int,
    passes: Callable[[IndexedNote], bool],
    closeness: Mapping[str, float],
    outcomes: Sequence[Outcome] = (),
    unwanted: Collection[int] = (),
) -> tuple[list[int], Scores]:
    """The best notes that pass, in order. `closeness` is the embedding model's view of each path.

    The `unwanted` are left out, and bring in none of their neighbours either.
    """
    matches = match(catalog, query, weights)
    scores = Scores(matches)
    unit = 1 / (max(matches.text.values(), default=0) or 1)
    close = {catalog.by_path[path]: value for path, value in closeness.items() if path in catalog.by_path}
    scale = 1 + weights.semantic if close else 1
    scores.add("text", matches.text, unit)
    scores.add("phrase", matches.phrase, unit * weights.phrase)
    scores.add("name", named_notes(catalog, query, matches), weights.name * scale)
    scores.add("semantic", close, weights.semantic)
    _lift_successors(catalog, scores)
    if weights.hops:
        _expand(catalog, scores, weights, unwanted)
    # A fall is a share of the note's own score, so that no score goes below nothing.
    earned = {
        note: value if value > 0 else value * min(1, scores.total[note] / scale)
        for note, value in helpfulness(catalog, query, outcomes).items()
        if value and note in scores.total
    }
    scores.add("feedback", earned, weights.feedback * scale)
    kept = [note for note in scores.total if note not in unwanted and passes(catalog.notes[note])]
    if weights.diversity:
        scores.add("diversity", _copies(catalog, scores, kept), -weights.diversity)
    return _best(catalog, scores, kept, limit), scores
