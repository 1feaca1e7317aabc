"""A client's query, run as a sandbox's job."""

from collections.abc import Mapping
from typing import Any

from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.named import find_name, named_query
from kg2rdf.session.own_queries import own_query
from kg2rdf.session.querying import QueryRequest, from_text, is_name, to_day
from kg2rdf.session.vault import Vault


def answer(
    vault: Vault,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    infer: bool = True,
    as_of: str | None = None,
) -> QueryResult:
    """Like `Vault.query`, but `query` is SPARQL or a query's name, never a file. No SERVICE."""
    found = named_query(query) if find_name(query) else None
    found = found or (is_name(query) and own_query(query, vault.session.settings())) or from_text(query)
    request = QueryRequest(found, parameters or {}, infer, to_day(as_of) if as_of else None)
    return request.run(vault.session, is_remote=True)
