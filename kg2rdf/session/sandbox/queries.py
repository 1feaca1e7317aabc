"""A client's query, run as a sandbox's job."""

from collections.abc import Mapping
from typing import Any

from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.named import find_name, named_query
from kg2rdf.session.querying import QueryRequest, from_text, to_day
from kg2rdf.session.vault import Vault


def answer(
    vault: Vault,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    infer: bool = True,
    as_of: str | None = None,
) -> QueryResult:
    """Like `Vault.query`, but `query` is SPARQL or a shipped query's name, never a file. No SERVICE."""
    found = named_query(query) if find_name(query) else from_text(query)
    request = QueryRequest(found, parameters or {}, infer, to_day(as_of) if as_of else None)
    return request.run(vault.session, is_remote=True)
