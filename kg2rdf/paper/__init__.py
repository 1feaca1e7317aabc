"""The content graph of a book or a long paper: whether it can be read in order, and what to move."""

from kg2rdf.paper.analysis import Analysis, analyze

__all__ = ["Analysis", "analyze"]
