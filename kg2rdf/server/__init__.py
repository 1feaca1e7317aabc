"""A SPARQL endpoint and an explorer for a vault. docs/serve.md describes them."""

from kg2rdf.server.running import serve

__all__ = ["serve"]
