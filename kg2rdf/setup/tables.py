"""The tables of kg2rdf.toml that belong to features, each with its defaults."""

from typing import Any


def feature_tables() -> dict[str, tuple[str, Any]]:
    """By name: what the table is for, and a dataclass of its defaults."""
    from kg2rdf.paper.thresholds import Thresholds
    from kg2rdf.search.embedding import _Table

    return {
        "search": (
            "`search --semantic`: a folder that holds a model to use in place of the usual one.",
            _Table(),
        ),
        "paper": ("The thresholds of `kg2rdf paper`.", Thresholds()),
    }
