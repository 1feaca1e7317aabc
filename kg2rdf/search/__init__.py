"""Search that knows the graph, learns from feedback and guards its ranking. See docs/search.md."""

from kg2rdf.search.learning import Feedback, feedback
from kg2rdf.search.regression import CaseResult, Regression, regress
from kg2rdf.search.searching import Hit, IndexReport, SearchResults, index, search

__all__ = [
    "CaseResult",
    "Feedback",
    "Hit",
    "IndexReport",
    "Regression",
    "SearchResults",
    "feedback",
    "index",
    "regress",
    "search",
]
