"""Search that knows the graph, learns from feedback and guards its ranking. See docs/search.md."""

from typing import TYPE_CHECKING, Any

from kg2rdf.search.learning import Feedback, feedback
from kg2rdf.search.regression import CaseResult, Regression, regress
from kg2rdf.search.searching import Hit, IndexReport, SearchResults, index, search

if TYPE_CHECKING:
    from kg2rdf.search.reaching import Reach, reach

__all__ = [
    "CaseResult",
    "Feedback",
    "Hit",
    "IndexReport",
    "Reach",
    "Regression",
    "SearchResults",
    "feedback",
    "index",
    "reach",
    "regress",
    "search",
]


def __getattr__(name: str) -> Any:
    # These load the graph analyses, which a search has no time for.
    if name not in ("Reach", "reach"):
        raise AttributeError(f"module 'kg2rdf.search' has no attribute {name!r}")
    from kg2rdf.search import reaching

    return getattr(reaching, name)
