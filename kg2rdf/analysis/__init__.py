"""What the graph has to tell its owner: conflicts, topology, connection strength and missing hubs.

docs/analyze.md and docs/graph.md describe these names. Every result has `to_json()`.
"""

from kg2rdf.analysis.comparison import compare
from kg2rdf.analysis.connections import bidirectional, common, path, traverse
from kg2rdf.analysis.drawing import draw
from kg2rdf.analysis.missing_hubs import hubs, write_hub
from kg2rdf.analysis.overview import density, orphans, stats
from kg2rdf.analysis.scoring import strength
from kg2rdf.analysis.structure import bridges, clusters, connectivity, synthesis
from kg2rdf.analysis.summary import analyze

__all__ = [
    "analyze",
    "bidirectional",
    "bridges",
    "clusters",
    "common",
    "compare",
    "connectivity",
    "density",
    "draw",
    "hubs",
    "orphans",
    "path",
    "stats",
    "strength",
    "synthesis",
    "traverse",
    "write_hub",
]
