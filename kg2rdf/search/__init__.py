"""Search that knows the graph, learns from feedback and guards its ranking. See docs/search.md."""

import importlib
from typing import TYPE_CHECKING, Any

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


def __getattr__(name: str) -> Any:
    # These load the graph analyses and the cases reader, which a search has no time for.
    if name not in __all__:
        raise AttributeError(f"module 'kg2rdf.search' has no attribute {name!r}")
    module = "reaching" if name in ("Reach", "reach") else "regression"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
