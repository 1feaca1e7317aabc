"""A client's query, run as a sandbox's job."""

from collections.abc import Callable, Mapping
from typing import Any

from kg2rdf.base.settings import Settings
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.named import NamedQuery, find_name, named_query
from kg2rdf.session.own_queries import own_query
from kg2rdf.session.querying import QueryRequest, from_text, is_name, to_day
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault


def client_query(query: str, settings: Callable[[], Settings]) -> NamedQuery:
    """SPARQL or a query's name, and never a file."""
    if find_name(query):
        return named_query(query)
    return (is_name(query) and own_query(query, settings())) or from_text(query)


def answer(
    vault: Vault,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    infer: bool = True,
    as_of: str | None = None,
) -> QueryResult:
    """Like `Vault.query`, but `query` is SPARQL or a query's name, never a file. No SERVICE."""
    found = client_query(query, vault.session.settings)
    request = QueryRequest(found, parameters or {}, infer, to_day(as_of) if as_of else None)
    return request.run(vault.session, is_remote=True)


def on_outside_data(snapshot: Snapshot, infer: bool) -> list[str]:
    """The notices that come with an answer over it. A session gives each only once, and not to a client."""
    notices: list[str] = []
    tell, snapshot.tell = snapshot.tell, notices.append
    try:
        snapshot.with_data(infer)
    finally:
        snapshot.tell = tell
    return notices
