"""Search that knows the graph, learns from feedback and guards its ranking. See docs/search.md."""

from typing import TYPE_CHECKING

from kg2rdf.base.lazy import lazy_exports
from kg2rdf.search.learning import Feedback, feedback
from kg2rdf.search.searching import Hit, IndexReport, SearchResults, index, search

if TYPE_CHECKING:
    from kg2rdf.search.reaching import Reach, reach
    from kg2rdf.search.regression import CaseResult, Regression, regress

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

# These load the graph analyses and the cases reader, which a search has no time for.
__getattr__ = lazy_exports(
    __name__,
    dict.fromkeys(("Reach", "reach"), "reaching")
    | dict.fromkeys(("CaseResult", "Regression", "regress"), "regression"),
)
