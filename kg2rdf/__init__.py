"""Validate, query and export a vault of Markdown notes as an RDF graph.

The public API is what `__all__` names here and in the feature packages; docs/python.md describes it.
"""

from typing import TYPE_CHECKING

from kg2rdf.base import lazy
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.version import __version__

if TYPE_CHECKING:
    from kg2rdf.core.export.results import QueryResult
    from kg2rdf.core.validation.findings import Finding
    from kg2rdf.session.explaining import Explanation, Reason
    from kg2rdf.session.vault import Vault

__all__ = ["Explanation", "Finding", "Kg2rdfError", "QueryResult", "Reason", "Vault", "__version__"]

# Worker processes and `--help` import this package too, and need none of these.
__getattr__ = lazy.lazy_exports(
    __name__,
    {
        "Explanation": "session.explaining",
        "Finding": "core.validation.findings",
        "QueryResult": "core.export.results",
        "Reason": "session.explaining",
        "Vault": "session.vault",
    },
)

# The session runs a query, and the analyses compute the rows that its header asks for with `@computed`.
lazy.provide("kg2rdf.analysis.computed", "complete")
# Each feature reads its own table of kg2rdf.toml, for the header's `@setting`.
lazy.provide("kg2rdf.analysis.settings", "graph_settings", "analyze_settings")
lazy.provide("kg2rdf.paper.thresholds", "load_thresholds")
# A query may ask for the notes that a search finds.
lazy.provide("kg2rdf.search.searching", "hits_of")
