"""The content graph of a book or a long paper: whether it can be read in order, and what to move."""

from kg2rdf.paper.analysis import Analysis, analyze
from kg2rdf.paper.applying import Applied, apply
from kg2rdf.paper.dependents import Impact, impact
from kg2rdf.paper.drawing import Drawings, draw
from kg2rdf.paper.placement import Placement, check
from kg2rdf.paper.proposals import Proposal

__all__ = [
    "Analysis",
    "Applied",
    "Drawings",
    "Impact",
    "Placement",
    "Proposal",
    "analyze",
    "apply",
    "check",
    "draw",
    "impact",
]
