"""The numbers of the ranking. A signal's weight is its share of the best text match, which scores 1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    identity: float = 1.0
    summary: float = 0.6
    """Against the body's 1."""
    heading: float = 3.0
    """A word in a heading counts as this many in the text."""
    saturation: float = 2.0
    length: float = 0.75
    """BM25's k1 and b, for the body."""
    short_saturation: float = 0.6
    short_length: float = 0.3
    """The same for the identity chunk and the summary."""
    related: float = 0.7
    """The share of a word's score for which compounds and words that start alike count too."""
    file: float = 0.8
    """What a match counts in a file that is no note."""
    phrase: float = 0.25
    gap: int = 2
    """How many words may stand between two that count as together."""
    name: float = 1.0
    edge: float = 0.2
    link: float = 0.01
    """Enough to list a neighbour after the matches. More only promotes the notes that everything links to."""
    hops: int = 1
    """How far from the best matches anything is passed on."""
    seeds: int = 5
    """How many of the best matches pass something on to their neighbours. Twice as many give context."""
    context: float = 0.5
    semantic: float = 1.5
    section: float = 0.8
    """The share of closeness in meaning that is the nearest chunk's. The rest is the title's and summary's."""
    feedback: float = 0.5
    diversity: float = 0.3


WEIGHTS = Weights()
