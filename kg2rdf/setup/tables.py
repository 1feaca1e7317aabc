"""The tables of kg2rdf.toml that belong to features, each with its defaults."""

from typing import Any


def feature_tables() -> dict[str, tuple[str, Any]]:
    """By name: what the table is for, and a dataclass of its defaults."""
    from kg2rdf.analysis.settings import AnalyzeSettings, GraphSettings
    from kg2rdf.paper.thresholds import Thresholds
    from kg2rdf.search.embedding import SearchSettings

    return {
        "graph": ("The folders and fields that `kg2rdf graph` goes by.", GraphSettings()),
        "analyze": (
            "How alike causes and effects must be for `kg2rdf analyze` to compare them.",
            AnalyzeSettings(),
        ),
        "search": (
            "`search --semantic`: a folder that holds a model to use in place of the usual one.",
            SearchSettings(),
        ),
        "paper": ("The thresholds of `kg2rdf paper`.", Thresholds()),
    }
