"""Search that knows the graph and learns from feedback. docs/search.md describes these names."""

from kg2rdf.search.learning import Feedback, feedback
from kg2rdf.search.searching import Hit, IndexReport, SearchResults, index, search

__all__ = ["Feedback", "Hit", "IndexReport", "SearchResults", "feedback", "index", "search"]
