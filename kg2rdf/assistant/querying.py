"""The SPARQL tool, and the vocabulary to write its queries from."""

import itertools
import threading
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import anyio
import anyio.to_thread
from pydantic import Field

from kg2rdf.assistant.arguments import Limit, Offset
from kg2rdf.assistant.bounds import Json, bounded
from kg2rdf.assistant.vocabulary import Part, vocabulary
from kg2rdf.session.own_queries import query_called
from kg2rdf.session.sandbox.pool import Budget, Sandbox
from kg2rdf.session.sandbox.queries import answer
from kg2rdf.session.vault import Vault

_AT_ONCE = 2


def _page(
    vault: Vault, query: str, parameters: Mapping[str, Any], infer: bool, as_of: str, limit: int, offset: int
) -> Json:
    """Runs in the sandbox, so that only one page of a huge answer leaves it."""
    if query.split() == [query] and "{" not in query:
        query = query_called(query, vault.session.settings).name
    result = answer(vault, query, parameters, infer, as_of or None)
    hints = {"hints": result.hints} if result.hints else {}
    if result.kind == "ask":
        return {"kind": "ask", "answer": bool(result), **hints}
    rows = list(itertools.islice(result, offset, offset + limit))
    values = {value for row in rows for value in row.values() if isinstance(value, str)}
    notes = vault.session.read(
        lambda snapshot: {iri: path for iri in values if (path := snapshot.iris.path(iri))}
    )
    while True:
        shown = {value for row in rows for value in row.values()}
        page = {
            "kind": result.kind,
            "variables": result.variables,
            "rows": rows,
            "paths": {iri: path for iri, path in sorted(notes.items()) if iri in shown},
            "total": len(result),
            "next_offset": offset + len(rows) if offset + len(rows) < len(result) else None,
            **hints,
        }
        if len(rows) <= 1 or not {"rows", "paths"} & bounded(page).get("truncated", {}).keys():
            return page
        rows = rows[: len(rows) * 2 // 3]


def query_tools(vault: Vault, sandbox: Sandbox, budget: Budget) -> list[Callable[..., Any]]:
    turns = anyio.Semaphore(_AT_ONCE)

    async def sparql(
        query: Annotated[
            str, Field(description="SELECT, ASK, CONSTRUCT or DESCRIBE, or a named query's name.")
        ],
        parameters: Annotated[
            dict[str, str | int | float] | None, Field(description="Values for a named query's parameters.")
        ] = None,
        infer: Annotated[bool, Field(description="False sees only what the notes say.")] = True,
        as_of: Annotated[str, Field(description="YYYY-MM-DD: see what was held on that day.")] = "",
        limit: Limit = 50,
        offset: Offset = 0,
    ) -> Json:
        """Run a read-only SPARQL 1.1 query over the reasoned graph. Call get_vocabulary first; its prefixes need
        no declaring. `paths` gives the file of each note in the rows, and `total` counts all the rows. An empty answer
        may have `hints` that say why. ?today is today's date unless the query binds it."""
        cancel, arguments = threading.Event(), (query.strip(), parameters or {}, infer, as_of, limit, offset)
        async with turns:
            try:
                return await anyio.to_thread.run_sync(
                    lambda: sandbox.run(_page, *arguments, budget=budget, cancel=cancel),
                    abandon_on_cancel=True,
                )
            finally:
                cancel.set()

    def get_vocabulary(
        part: Annotated[
            Part,
            Field(
                description="overview and usage: what this vault uses. The others list all that is defined."
            ),
        ] = "overview",
    ) -> Json:
        """What to write SPARQL from: prefixes, how a note is modelled, example queries, and the classes, edge types
        and fields in use, with counts, kinds and sample values. `usage` has more of the types, fields and tags.
        Other parts describe every edge type, core term and named query."""
        return vault.session.read(lambda snapshot: vocabulary(snapshot, part))

    return [get_vocabulary, sparql]
