"""Validate, query and export a vault of Markdown notes as an RDF graph.

The public API is what `__all__` names here and in the feature packages; docs/python.md describes it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.version import __version__

if TYPE_CHECKING:
    from kg2rdf.api.explaining import Explanation, Reason
    from kg2rdf.api.vault import Vault
    from kg2rdf.export.results import QueryResult
    from kg2rdf.validation.findings import Finding

__all__ = ["Explanation", "Finding", "Kg2rdfError", "QueryResult", "Reason", "Vault", "__version__"]

# Imported on first use: worker processes and `--help` import this package too.
_HOMES = {
    "Explanation": "api.explaining",
    "Finding": "validation.findings",
    "QueryResult": "export.results",
    "Reason": "api.explaining",
    "Vault": "api.vault",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kg2rdf' has no attribute {name!r}")
    return getattr(importlib.import_module(f"kg2rdf.{_HOMES[name]}"), name)
