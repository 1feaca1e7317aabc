"""A client's query, run as a sandbox's job."""

from collections.abc import Mapping
from typing import Any

from kg2rdf.base.text import unix_lines
from kg2rdf.core.export.results import QueryResult
from kg2rdf.core.store.named import describe, find_name, named_query
from kg2rdf.core.store.sparql import refuse_update
from kg2rdf.session import history
from kg2rdf.session.querying import run_query, to_day
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault


def answer(
    vault: Vault,
    query: str,
    parameters: Mapping[str, Any] | None = None,
    infer: bool = True,
    as_of: str | None = None,
) -> QueryResult:
    """Like `Vault.query`, but `query` is SPARQL or a shipped query's name, never a file. No SERVICE."""
    found = named_query(query) if find_name(query) else describe("", unix_lines(query).lstrip("\ufeff"))
    refuse_update(found.text)

    def job(snapshot: Snapshot) -> QueryResult:
        dataset = history.as_of(snapshot, to_day(as_of), infer) if as_of else snapshot.dataset(infer)
        return run_query(dataset, found, parameters or {}, snapshot, infer)

    return vault.session.read(job)
