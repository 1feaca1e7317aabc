"""An exact similarity join on two sets of words at once, by prefix filtering."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

Words = frozenset[str]

_IN_COMMON = 3
"""Each word more that two prefixes must share makes both a word longer, and chance meetings far rarer."""
_FEW = 64


class Claim(NamedTuple):
    polarity: str
    cause: Words
    effect: Words


class _Index:
    """Two sets that overlap enough must share a few of their rarest words, so only those are indexed."""

    def __init__(self, sets: Sequence[Words], threshold: Fraction, smallest_first: bool):
        frequency = Counter(chain.from_iterable(sets))
        rank = {word: n for n, word in enumerate(sorted(frequency, key=frequency.__getitem__))}
        self._ranked = [sorted(map(rank.__getitem__, words)) for words in sets]
        # A set that is compared only with larger ones must share more of its words, so fewer need indexing.
        indexed = 2 * threshold / (1 + threshold) if smallest_first else threshold
        sizes = set(map(len, sets))
        self._probed = {size: size - math.ceil(threshold * size) + _IN_COMMON for size in sizes}
        self._needed = {size: min(_IN_COMMON, math.ceil(threshold * size)) for size in sizes}
        self._indexed = {size: size - math.ceil(indexed * size) + _IN_COMMON for size in sizes}
        self._anything = threshold == 0
        self._postings: dict[str, dict[int, list[int]]] = {}

    def _prefix(self, number: int, lengths: Mapping[int, int]) -> list[int]:
        ranked = self._ranked[number]
        return [-1] if self._anything else ranked[: lengths[len(ranked)]]

    def add(self, number: int, polarity: str) -> None:
        postings = self._postings.setdefault(polarity, {})
        for word in self._prefix(number, self._indexed):
            postings.setdefault(word, []).append(number)

    def met(self, number: int, polarities: Collection[str]) -> set[int]:
        prefix = self._prefix(number, self._probed)
        tables = [self._postings[polarity] for polarity in polarities if polarity in self._postings]
        shared = Counter(chain.from_iterable([t[word] for t in tables for word in prefix if word in t]))
        needed = self._needed[len(self._ranked[number])]
        return {other for other, count in shared.items() if count >= needed}


def candidates(
    claims: Sequence[Claim], opposed: Mapping[str, Collection[str]], cause: Fraction, effect: Fraction
) -> Iterator[tuple[int, int]]:
    """The pairs of positions that are worth comparing: every match is among them, once."""
    causes = _Index([claim.cause for claim in claims], cause, smallest_first=True)
    effects = _Index([claim.effect for claim in claims], effect, smallest_first=False)
    for number in sorted(range(len(claims)), key=lambda n: len(claims[n].cause)):
        polarity = claims[number].polarity
        if against := opposed.get(polarity):
            near = causes.met(number, against)
            if len(near) > _FEW:  # a few are quicker to compare than to look up
                near &= effects.met(number, against)
            yield from ((number, other) if number < other else (other, number) for other in near)
            causes.add(number, polarity)
            effects.add(number, polarity)


def _jaccard(one: Words, other: Words, threshold: Fraction) -> float | None:
    """None below the threshold, which is tested in whole numbers."""
    common = len(one & other)
    union = len(one) + len(other) - common or 1
    return common / union if common * threshold.denominator >= threshold.numerator * union else None


def similar_claims(
    claims: Sequence[Claim], opposed: Mapping[str, Collection[str]], cause: Fraction, effect: Fraction
) -> list[tuple[int, int, float, float]]:
    """Each pair of opposed polarity that meets both thresholds, with its two similarities."""
    return sorted(
        (a, b, of_cause, of_effect)
        for a, b in candidates(claims, opposed, cause, effect)
        if (of_cause := _jaccard(claims[a].cause, claims[b].cause, cause)) is not None
        if (of_effect := _jaccard(claims[a].effect, claims[b].effect, effect)) is not None
    )
