"""A vault's graph in an outside store: publishing it, and querying it there."""

from kg2rdf.remote.pushing import Pushed, push
from kg2rdf.remote.querying import query

__all__ = ["Pushed", "push", "query"]
