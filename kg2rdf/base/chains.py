"""Where chains end, when each link has one next link at most."""

from collections.abc import Callable
from typing import NamedTuple


class ChainEnd(NamedTuple):
    last: str
    steps: int


class Chains:
    """Each link is followed once, however many chains run through it."""

    def __init__(self, following: Callable[[str], str | None]):
        self._following = following
        self._ends: dict[str, ChainEnd | None] = {}

    def end(self, start: str) -> ChainEnd | None:
        """None if the chain runs into a loop."""
        ends, walked, link = self._ends, [], start
        while link not in ends:
            if (following := self._following(link)) is None:
                ends[link] = ChainEnd(link, 0)
            else:
                ends[link] = None  # stays so if the walk comes back here
                walked.append(link)
                link = following
        if end := ends[link]:
            for steps, link in enumerate(reversed(walked), end.steps + 1):
                ends[link] = ChainEnd(end.last, steps)
        return ends[start]
